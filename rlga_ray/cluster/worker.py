"""What runs inside an actor: one device, advancing the trials that it is handed."""

import os
import time
import traceback
from dataclasses import dataclass
from typing import Any, NamedTuple

from rlga_ray.errors import NoSolutionError
from rlga_ray.experiment.campaign import Failure, Reply
from rlga_ray.experiment.environment import hardware, versions
from rlga_ray.problem.instance import Instance
from rlga_ray.search.devices import Device, find_gpus, open_backend
from rlga_ray.search.trial import Trial, TrialState


class Job(NamedTuple):
    instance: Instance
    trial: Trial
    state: TrialState | None


@dataclass(frozen=True)
class Introduction:
    node: str
    versions: dict[str, str]
    hardware: dict[str, Any]
    visible_gpus: str
    gpu_fault: str  # why a GPU actor cannot use its GPU; empty if it can


class Worker:
    def __init__(self, device: Device) -> None:
        self._device = device
        self._problem: Any = None

    def start(self, engines: list[Any]) -> Introduction:
        """Open the device and compile, so that no call seems to hang for it."""
        import ray

        from rlga_ray.search.warm_up import warm_up

        machine: dict[str, Any] = hardware()
        gpus = find_gpus() if self._device == "cuda" else None
        fault = gpus.why_none if gpus and not gpus.found else ""
        if not fault:
            self._backend = open_backend(self._device)
            for engine in engines:
                warm_up(self._backend, engine)
            machine |= {"device": self._backend.describe()}
        node = ray.get_runtime_context().get_node_id()
        visible = os.environ.get("CUDA_VISIBLE_DEVICES", "")
        return Introduction(node, versions(), machine, visible, fault)

    def advance(self, jobs: list[Job], seconds: float) -> list[Reply]:
        """Work through `jobs` for about `seconds` in all, and reply to each."""
        deadline = time.monotonic() + seconds
        replies: list[Reply] = []
        for job in jobs:
            left = deadline - time.monotonic()
            replies.append(self._advance(job, left) if left > 0 or not replies else None)
        return replies

    def _advance(self, job: Job, seconds: float) -> Reply:
        from rlga_ray.search.fixed_point import FixedPoint
        from rlga_ray.search.runner import advance

        try:
            if self._problem is None or self._problem.instance.digest != job.instance.digest:
                self._problem = FixedPoint(job.instance, self._backend)
            return advance(self._problem, job.trial, job.state, seconds)
        except NoSolutionError as error:
            return Failure(str(error), is_final=True)
        except Exception:
            return Failure(traceback.format_exc())
