"""The actors of a run: started as nodes and work appear, replaced when they die, let go if idle."""

import time
from collections import Counter
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from typing import Any

import ray
from ray.exceptions import RayActorError, RayError, RayTaskError

from rlga_ray.cluster.nodes import Nodes
from rlga_ray.cluster.options import RunOptions
from rlga_ray.cluster.staffing import Role, wanted_actors
from rlga_ray.cluster.worker import Introduction, Job, Worker
from rlga_ray.errors import Notify, RunError
from rlga_ray.experiment.campaign import Failure, Reply
from rlga_ray.experiment.queue import Task
from rlga_ray.experiment.spec import Method
from rlga_ray.search.devices import DeviceChoice

IDLE_SECONDS = 5.0
_RemoteWorker: Any = ray.remote(Worker)


@dataclass(eq=False)
class Actor:
    handle: Any
    role: Role
    call: Any  # the reference that is awaited; None while idle
    is_ready: bool = False
    batch: list[Task] = field(default_factory=list)
    since: float = field(default_factory=time.monotonic)

    def send(self, batch: list[Task], jobs: list[Job], seconds: float) -> None:
        self.call = self.handle.advance.remote(jobs, seconds)
        self.batch, self.since = batch, time.monotonic()


class Pool:
    def __init__(
        self,
        options: RunOptions,
        methods: list[Method],
        notify: Notify,
        on_start: Callable[[dict[str, Any]], None],
    ) -> None:
        self._options, self._notify, self._on_start = options, notify, on_start
        self._methods = methods
        self._nodes = Nodes(notify)
        self._actors: list[Actor] = []
        self._last_served = time.monotonic()
        self._has_said_waiting = False

    @property
    def ready(self) -> list[Actor]:
        return [actor for actor in self._actors if actor.is_ready]

    def resize(self, demand: Counter[DeviceChoice]) -> None:
        limit, can_grow = self._options.workers, self._options.address is not None
        wanted = wanted_actors(demand, self._nodes.survey(), limit, can_grow)
        have = Counter(actor.role for actor in self._actors)
        # The latest first: they are the ones still waiting for a place.
        for actor in reversed(self._actors.copy()):
            is_idle = actor.call is None and time.monotonic() - actor.since > IDLE_SECONDS
            if have[actor.role] > wanted[actor.role] and (is_idle or not actor.is_ready):
                have[actor.role] -= 1
                self._release(actor)
        for role in (wanted - have).elements():
            if limit is None or len(self._actors) < limit:
                self._launch(role)
        self._check_patience(demand)

    def replies(self, timeout: float) -> Iterator[tuple[Actor, list[tuple[Task, Reply]]]]:
        """Actors whose call has ended. One that died or hung is gone, and its trials failed."""
        waiting = {actor.call: actor for actor in self._actors if actor.call}
        if not waiting:
            time.sleep(timeout)
            return
        ended, _ = ray.wait(list(waiting), timeout=timeout)
        if ended:
            ended, _ = ray.wait(list(waiting), num_returns=len(waiting), timeout=0)
        now = time.monotonic()
        for actor in (waiting.pop(call) for call in ended):
            yield actor, self._collect(actor)
        patience = self._options.hang_seconds
        for actor in waiting.values():
            if actor.is_ready and now - actor.since > patience:
                yield (
                    actor,
                    self._lose(actor, f"no reply in {patience:g} s, so the actor was ended"),
                )

    def close(self) -> None:
        for actor in self._actors.copy():
            self._release(actor)

    def _launch(self, role: Role) -> None:
        is_gpu = role is Role.GPU
        handle = _RemoteWorker.options(
            num_cpus=int(not is_gpu),
            num_gpus=int(is_gpu),
            label_selector=self._nodes.selector(role),
        ).remote(role.device)
        engines = sorted({m.engine for m in self._methods if m.device in role.accepted})
        self._actors.append(Actor(handle, role, handle.start.remote(engines)))

    def _collect(self, actor: Actor) -> list[tuple[Task, Reply]]:
        try:
            result = ray.get(actor.call)
        except RayError as error:
            failed_to_import = isinstance(error, RayActorError) and error.actor_init_failed
            if not actor.is_ready and (failed_to_import or isinstance(error, RayTaskError)):
                raise RunError(f"a worker could not start: {error}") from None
            return self._lose(actor, f"the actor died: {' '.join(str(error).split())}")
        actor.call, actor.since = None, time.monotonic()
        if not actor.is_ready:
            self._admit(actor, result)
            return []
        batch, actor.batch = actor.batch, []
        return list(zip(batch, result, strict=True))

    def _admit(self, actor: Actor, introduction: Introduction) -> None:
        if self._nodes.admits(actor.role, introduction):
            actor.is_ready = True
            self._on_start(introduction.hardware)
        else:
            self._release(actor)

    def _lose(self, actor: Actor, cause: str) -> list[tuple[Task, Reply]]:
        self._release(actor)
        if actor.batch:
            self._notify(f"lost the actor that ran {actor.batch[0].planned}")
        return [(task, Failure(cause)) for task in actor.batch]

    def _release(self, actor: Actor) -> None:
        actor.is_ready = False
        self._actors.remove(actor)
        ray.kill(actor.handle)

    def _check_patience(self, demand: Counter[DeviceChoice]) -> None:
        if any(demand[choice] for actor in self.ready for choice in actor.role.accepted):
            self._last_served, self._has_said_waiting = time.monotonic(), False
            return
        needed = "a GPU" if demand["cuda"] == demand.total() else "a core"
        waited = time.monotonic() - self._last_served
        if fault := self._nodes.hopeless(needs_gpu=needed == "a GPU"):
            raise RunError(f"no node can run the remaining trials: {fault}")
        if waited > self._options.wait_seconds:
            raise RunError(
                f"no worker with {needed} came up in {self._options.wait_seconds:g} s; "
                f"{self._nodes.describe()}. Add nodes, or raise --wait-seconds"
            )
        if self._options.address and waited > 15 and not self._has_said_waiting:
            self._has_said_waiting = True
            self._notify(f"waiting for a worker with {needed}; {self._nodes.describe()}")
