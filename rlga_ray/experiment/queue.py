"""Which trials run next: begun ones first, then the longest."""

import heapq
import itertools
import math
from collections import Counter, defaultdict
from collections.abc import Collection, Hashable
from dataclasses import dataclass
from functools import cached_property

from rlga_ray.experiment.identity import Phase, PlannedTrial
from rlga_ray.search.devices import DeviceChoice
from rlga_ray.search.trial import TrialState

BATCH_SECONDS = 0.2  # short trials travel together, to spread the cost of a call
_MAX_BATCH = 256
_MAX_BATCH_BYTES = 128 << 20  # of states, which go to the driver and back between two calls


@dataclass(eq=False)
class Task:
    planned: PlannedTrial
    expected_seconds: float
    state: TrialState | None = None
    saved_seconds: float = 0.0  # the trial's clock at its last checkpoint
    failures: int = 0  # in a row

    @property
    def seconds(self) -> float:
        return self.state.progress.seconds if self.state else 0.0

    @cached_property
    def shape(self) -> Hashable:
        facts = self.planned.instance
        return self.planned.trial.shape(facts.digest, facts.customers)


class TaskQueue:
    def __init__(self) -> None:
        self.unfinished: Counter[DeviceChoice] = Counter()  # waiting or out
        self.out: set[Task] = set()
        self.begun: list[Task] = []
        self._heaps: dict[tuple[Phase, DeviceChoice], list[tuple[float, int, Task]]]
        self._heaps = defaultdict(list)
        self._arrivals = itertools.count()

    def add(self, task: Task) -> None:
        self.unfinished[task.planned.series.device] += 1
        self.put_back(task)

    def put_back(self, task: Task) -> None:
        self.out.discard(task)
        if task.state or task.failures:
            self.begun.append(task)
        else:
            series = task.planned.series
            entry = (-task.expected_seconds, next(self._arrivals), task)
            heapq.heappush(self._heaps[series.phase, series.device], entry)

    def remove(self, task: Task) -> None:
        self.out.remove(task)
        self.unfinished[task.planned.series.device] -= 1

    def take(self, accepted: Collection[DeviceChoice], workers: int, pace: float) -> list[Task]:
        """One worker's next batch. `pace` is actual over expected seconds so far."""
        batch = self._take_begun(accepted) or self._take_new(accepted, workers, pace)
        self.out.update(batch)
        return batch

    def take_alike(self, accepted: Collection[DeviceChoice], gpus: int) -> list[Task]:
        """A GPU's next batch: trials that can share their launches, leaving other GPUs theirs."""
        batch = self._take_begun(accepted) or self._take_new(accepted, gpus, pace=math.inf)
        if batch and not batch[0].failures:
            first, trial = batch[0], batch[0].planned.trial
            share = -(-sum(self.unfinished[choice] for choice in accepted) // gpus)
            state_bytes = trial.settings.state_bytes(first.planned.instance.customers, trial.stop)
            waiting = [*self.begun, *(task for heap in self._heaps.values() for *_, task in heap)]
            alike = (
                task
                for task in waiting
                if task.shape == first.shape
                and task.planned.series.device in accepted
                and not task.failures
            )
            most = min(share, _MAX_BATCH, _MAX_BATCH_BYTES // state_bytes)
            batch += itertools.islice(alike, max(0, most - 1))
            self._withdraw(set(batch))
        self.out.update(batch)
        return batch

    def _withdraw(self, taken: set[Task]) -> None:
        self.begun = [task for task in self.begun if task not in taken]
        for heap in self._heaps.values():
            heap[:] = [entry for entry in heap if entry[2] not in taken]
            heapq.heapify(heap)

    def _take_begun(self, accepted: Collection[DeviceChoice]) -> list[Task]:
        # Latest first, so that a worker gets back the trial that it has just returned. A trial
        # that has failed runs alone, so that it takes no other down with it.
        for task in reversed(self.begun):
            if task.planned.series.device in accepted:
                self.begun.remove(task)
                return [task]
        return []

    def _take_new(
        self, accepted: Collection[DeviceChoice], workers: int, pace: float
    ) -> list[Task]:
        # Pilot trials are short but hold up long ones, so they get half of the workers.
        pilots_out = sum(task.planned.series.phase == "pilot" for task in self.out)
        preferred = "pilot" if 2 * pilots_out <= len(self.out) else "main"
        candidates = [key for key, heap in self._heaps.items() if heap and key[1] in accepted]
        if not candidates:
            return []
        heap = self._heaps[
            min(candidates, key=lambda key: (key[0] != preferred, self._heaps[key][0][:2]))
        ]
        longest = heap[0][2].expected_seconds * pace
        size = min(int(BATCH_SECONDS / longest), len(heap) // (2 * workers), _MAX_BATCH)
        return [heapq.heappop(heap)[2] for _ in range(max(1, size))]
