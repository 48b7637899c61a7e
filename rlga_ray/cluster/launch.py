"""Runs an experiment into a folder, on a private Ray or on a cluster."""

import math
from collections.abc import Callable
from dataclasses import dataclass
from threading import Event

import psutil

from rlga_ray.cluster.connection import connect, is_ray_running, require_listener
from rlga_ray.cluster.options import RunOptions
from rlga_ray.errors import InputError, Notify
from rlga_ray.experiment.campaign import Campaign, Standing
from rlga_ray.experiment.estimates import peak_memory
from rlga_ray.experiment.identity import InstanceFacts
from rlga_ray.experiment.lease import Lease
from rlga_ray.experiment.loading import LoadedExperiment
from rlga_ray.experiment.manifest import Manifest
from rlga_ray.experiment.spec import Method
from rlga_ray.search.devices import DeviceChoice, find_gpus
from rlga_ray.search.settings import EngineName

_ACTOR_BYTES = 300 << 20  # the interpreter and its libraries


@dataclass(frozen=True)
class Launch:
    """An experiment that has passed every check that needs no Ray."""

    loaded: LoadedExperiment
    manifest: Manifest
    options: RunOptions
    cores: int  # of the private Ray
    gpus: int
    device_note: str = ""  # what `auto` came to, and why

    def run(
        self,
        campaign: Campaign,
        lease: Lease,
        interrupted: Event,
        notify: Notify,
        show: Callable[[Standing], None],
    ) -> None:
        def publish(standing: Standing) -> None:
            lease.running = standing.running
            show(standing)

        if self.device_note:
            notify(self.device_note)
        cores = min(self.cores, campaign.plan.total - campaign.done)
        with connect(self.options.address, cores, self.gpus):
            from rlga_ray.cluster.driver import drive

            drive(campaign, self.loaded.instances, self.options, interrupted, notify, publish)


def prepare(loaded: LoadedExperiment, options: RunOptions) -> Launch:
    if is_ray_running() and not options.address:
        options = options.model_copy(update={"address": "auto"})
    given = loaded.experiment.methods
    methods = {
        name: method.model_copy(update={"device": _device_of(method, options.device)})
        for name, method in given.items()
    }
    facts = {name: InstanceFacts.of(instance) for name, instance in loaded.instances.items()}
    manifest = Manifest(loaded.experiment.model_copy(update={"methods": methods}), facts)
    memory = math.inf if options.address else psutil.virtual_memory().total
    per_actor = peak_memory(manifest.plan(), loaded.instances, memory) + _ACTOR_BYTES
    automatic = {m.engine for m in given.values() if m.device == options.device == "auto"}
    if options.address:
        require_listener(options.address)
        note = _describe_auto(automatic, "the cluster's GPUs, and cores of nodes that have none")
        return Launch(loaded, manifest, options, 0, 0, note)

    gpus, why_none = 0, ""
    if options.device != "cpu" or any(method.device == "cuda" for method in methods.values()):
        gpus, why_none = find_gpus()
        asking = ["--device cuda"] if options.device == "cuda" else []
        asking += [f'methods.{n}.device = "cuda"' for n, m in methods.items() if m.device == "cuda"]
        if asking and not gpus:
            raise InputError(f"{asking[0]} needs a GPU, but {why_none}")
    note = _describe_auto(automatic, f"the {gpus} GPU{'s' * (gpus > 1)} that CUDA sees")
    if automatic and not gpus:
        note = f"device auto: the CPU, because {why_none}"
    import joblib

    cores = options.workers or max(1, min(joblib.cpu_count(), int(memory // per_actor)))
    return Launch(loaded, manifest, options, cores, gpus, note)


def _device_of(method: Method, asked: DeviceChoice) -> DeviceChoice:
    if method.device != "auto":
        return method.device
    return "cpu" if asked == "auto" and method.engine == "memetic" else asked


def _describe_auto(engines: set[EngineName], gpus: str) -> str:
    choices = {
        "paper": f"the paper engine runs on {gpus}",
        "memetic": "the memetic engine runs on cores, which are faster for one trial",
    }
    chosen = "; ".join(choice for engine, choice in choices.items() if engine in engines)
    return chosen and f"device auto: {chosen}"
