"""Runs an experiment into a folder, on a private Ray or on a cluster."""

import math
from collections.abc import Callable
from dataclasses import dataclass
from threading import Event

import psutil

from rlga_ray.cluster.connection import connect, is_ray_running, local_cores, require_listener
from rlga_ray.cluster.options import RunOptions
from rlga_ray.errors import InputError
from rlga_ray.experiment.campaign import Campaign, Standing
from rlga_ray.experiment.estimates import peak_memory
from rlga_ray.experiment.identity import InstanceFacts
from rlga_ray.experiment.lease import Lease
from rlga_ray.experiment.loading import LoadedExperiment
from rlga_ray.experiment.manifest import Manifest
from rlga_ray.experiment.store import Notify
from rlga_ray.search.devices import find_gpus

_ACTOR_BYTES = 300 << 20  # the interpreter and its libraries


@dataclass(frozen=True)
class Launch:
    """An experiment that has passed every check that needs no Ray."""

    loaded: LoadedExperiment
    manifest: Manifest
    options: RunOptions
    cores: int  # of the private Ray
    gpus: int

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

        cores = min(self.cores, campaign.plan.total - campaign.done)
        with connect(self.options.address, cores, self.gpus):
            from rlga_ray.cluster.driver import drive

            drive(campaign, self.loaded.instances, self.options, interrupted, notify, publish)


def prepare(loaded: LoadedExperiment, options: RunOptions) -> Launch:
    if is_ray_running() and not options.address:
        options = options.model_copy(update={"address": "auto"})
    methods = {
        name: method.model_copy(update={"device": options.device})
        if method.device == "auto"
        else method
        for name, method in loaded.experiment.methods.items()
    }
    facts = {name: InstanceFacts.of(instance) for name, instance in loaded.instances.items()}
    manifest = Manifest(loaded.experiment.model_copy(update={"methods": methods}), facts)
    memory = math.inf if options.address else psutil.virtual_memory().total
    per_actor = peak_memory(manifest.plan(), loaded.instances, memory) + _ACTOR_BYTES
    if options.address:
        require_listener(options.address)
        return Launch(loaded, manifest, options, cores=0, gpus=0)

    gpus = 0
    if options.device == "cuda" or any(method.device != "cpu" for method in methods.values()):
        gpus, why_none = find_gpus()
        asking = ["--device cuda"] if options.device == "cuda" else []
        asking += [f'methods.{n}.device = "cuda"' for n, m in methods.items() if m.device == "cuda"]
        if asking and not gpus:
            raise InputError(f"{asking[0]} needs a GPU, but {why_none}")
    cores = options.workers or max(1, min(local_cores(), int(memory // per_actor)))
    return Launch(loaded, manifest, options, cores, gpus)
