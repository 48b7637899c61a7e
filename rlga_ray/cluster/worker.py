"""What runs inside an actor: one device, advancing the trials that it is handed."""

import itertools
import math
import os
import time
import traceback
from dataclasses import dataclass
from typing import Any, NamedTuple

from rlga_ray.errors import NoSolutionError, RunError
from rlga_ray.experiment.campaign import Failure, Reply
from rlga_ray.experiment.environment import hardware, versions
from rlga_ray.problem.instance import Instance
from rlga_ray.search.devices import Device, find_gpus, open_backend
from rlga_ray.search.settings import EngineName
from rlga_ray.search.trial import Trial, TrialState


class Job(NamedTuple):
    instance: Instance
    trial: Trial
    state: TrialState | None

    @property
    def shape(self) -> object:
        return self.trial.shape(self.instance.digest, self.instance.customers)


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
        self._most_bytes = math.inf  # of states in one batch, once memory has run out

    def start(self, engines: list[EngineName]) -> Introduction:
        """Open the device and compile, so that no call seems to hang for it."""
        from rlga_ray.search.self_check import difference_from_cpu, small_trials

        machine: dict[str, Any] = hardware()
        gpus = find_gpus() if self._device == "cuda" else None
        fault = gpus.why_none if gpus and not gpus.found else ""
        if not fault:
            self._backend = open_backend(self._device)
            for engine in engines:
                if not gpus:
                    small_trials(self._backend, engine)
                elif difference := difference_from_cpu(self._backend, engine):
                    raise RunError(f"{difference}. Run `rlga doctor` there, or use --device cpu")
            machine |= {"device": self._backend.describe()}
        visible = os.environ.get("CUDA_VISIBLE_DEVICES", "")
        return Introduction(_node_id(), versions(), machine, visible, fault)

    def advance(self, jobs: list[Job], seconds: float) -> list[Reply]:
        """Work through `jobs` for about `seconds` in all, and reply to each."""
        deadline = time.monotonic() + seconds
        replies: list[Reply] = []
        while (waiting := jobs[len(replies) :]) and (time.monotonic() < deadline or not replies):
            batch, state_bytes = self._next_batch(waiting)
            try:
                replies += self._advance(batch, deadline - time.monotonic())
                continue
            except MemoryError:  # CuPy's too
                if len(batch) > 1:
                    self._most_bytes = len(batch) // 2 * state_bytes
                else:
                    replies.append(Failure(traceback.format_exc()))
            except Exception:
                replies += [Failure(traceback.format_exc())] * len(batch)
            self._backend.release()  # only here has the traceback let go of the arrays
        return replies + [None] * len(waiting)

    def _next_batch(self, jobs: list[Job]) -> tuple[list[Job], int]:
        """The first jobs, as far as they are alike and fit, and the bytes of each one's state."""
        first = jobs[0]
        state_bytes = first.trial.settings.state_bytes(first.instance.customers, first.trial.stop)
        room = int(min(self._backend.capacity(state_bytes), self._most_bytes / state_bytes))
        alike = itertools.takewhile(lambda job: job.shape == first.shape, jobs[1 : max(room, 1)])
        return [first, *alike], state_bytes

    def _advance(self, jobs: list[Job], seconds: float) -> list[Reply]:
        from rlga_ray.search.fixed_point import FixedPoint
        from rlga_ray.search.runner import Batch

        if self._problem is None or self._problem.instance.digest != jobs[0].instance.digest:
            self._problem = FixedPoint(jobs[0].instance, self._backend)
        batch = Batch(self._problem, [job.trial for job in jobs], [job.state for job in jobs])
        return [
            Failure(str(reply), is_final=True) if isinstance(reply, NoSolutionError) else reply
            for reply in batch.advance(seconds)
        ]


def _node_id() -> str:
    import ray

    return str(ray.get_runtime_context().get_node_id())
