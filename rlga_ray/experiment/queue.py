"""Which trials run next: begun ones first, then the longest."""

import heapq
import itertools
from collections import Counter, defaultdict
from collections.abc import Collection
from dataclasses import dataclass

from rlga_ray.experiment.identity import Phase, PlannedTrial
from rlga_ray.search.devices import DeviceChoice
from rlga_ray.search.trial import TrialState

BATCH_SECONDS = 0.2  # short trials travel together, to spread the cost of a call
_MAX_BATCH = 256


@dataclass(eq=False, slots=True)
class Task:
    planned: PlannedTrial
    expected_seconds: float
    state: TrialState | None = None
    saved_seconds: float = 0.0  # the trial's clock at its last checkpoint
    failures: int = 0  # in a row

    @property
    def seconds(self) -> float:
        return self.state.progress.seconds if self.state else 0.0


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
