"""One attempt at finishing an experiment: hands out trials and keeps what comes back."""

from dataclasses import dataclass
from typing import Any

from rlga_ray.errors import Notify
from rlga_ray.experiment.checkpoints import CHECKPOINTS, Checkpoints
from rlga_ray.experiment.estimates import expected_seconds
from rlga_ray.experiment.failures import FAILURES, write_failures
from rlga_ray.experiment.folder import Folder
from rlga_ray.experiment.identity import PlannedTrial, Score
from rlga_ray.experiment.manifest import HISTORY, Manifest
from rlga_ray.experiment.queue import Task, TaskQueue
from rlga_ray.experiment.records import to_table
from rlga_ray.experiment.store import PARTS, Store
from rlga_ray.search.devices import DeviceChoice
from rlga_ray.search.trial import Outcome, TrialState

MAX_ATTEMPTS = 4  # in a row without progress


@dataclass(frozen=True)
class Failure:
    error: str
    is_final: bool = False  # another attempt would end the same way


Reply = TrialState | Outcome | Failure | None  # None: the call ended before this trial's turn


@dataclass(frozen=True)
class Standing:
    total: int
    done: int
    failed: int
    running: list[dict[str, Any]]
    seconds_left: float


class Campaign:
    """Needs the folder's lease for as long as it is used."""

    def __init__(
        self, manifest: Manifest, folder: Folder, checkpoint_seconds: float, notify: Notify
    ) -> None:
        self.plan, self.queue = manifest.plan(), TaskQueue()
        self.done = 0
        self.failures: list[dict[str, Any]] = []
        self._manifest, self._folder, self._notify = manifest, folder, notify
        self._checkpoint_seconds = checkpoint_seconds
        self._finished: list[tuple[PlannedTrial, Outcome]] = []
        self._due: set[Task] = set()
        self._expected_left = self._expected_spent = self._actual_spent = 0.0

        for subfolder in ("", "traces", PARTS, CHECKPOINTS, HISTORY):
            folder.remove_unfinished(subfolder)
        manifest.write(folder)
        folder.delete(FAILURES)  # they get another chance
        self._store, self._checkpoints = Store(folder, notify), Checkpoints(folder, notify)
        self._store.set_damaged_aside()
        self._scores = self._store.scores()
        # Until its pilot decides, a method's trials count as those of the first cell.
        self._undecided = {
            name: sum(map(expected_seconds, self.plan.main_trials(name)))
            if name in self.plan.pilots
            else 0.0
            for name in self.plan.experiment.methods
        }
        self._enqueue(self.plan.pilot_trials)
        self._enqueue_decided()

    @property
    def has_work(self) -> bool:
        return self.queue.unfinished.total() > 0

    @property
    def slice_seconds(self) -> float:
        """How long a worker keeps a trial before it reports; the most that its death costs."""
        return min(2.0, self._checkpoint_seconds)

    def take(self, accepted: frozenset[DeviceChoice], workers: int) -> list[Task]:
        return self.queue.take(accepted, workers, self._pace(prior_seconds=0.01))

    def settle(self, task: Task, reply: Reply) -> None:
        """Note a worker's reply. Nothing is written until `flush`, so the worker need not wait."""
        if isinstance(reply, Outcome):
            self._close(task)
            self._finished.append((task.planned, reply))
            self._expected_spent += task.expected_seconds
            self._actual_spent += reply.progress.seconds
            return
        if isinstance(reply, Failure):
            task.failures += 1
            if reply.is_final or task.failures >= MAX_ATTEMPTS:
                self._give_up(task, reply.error)
                return
        elif reply:
            task.state, task.failures = reply, 0
            if task.seconds + self.slice_seconds - task.saved_seconds > self._checkpoint_seconds:
                self._due.add(task)
        self.queue.put_back(task)

    def flush(self, everything: bool = False) -> None:
        """Store finished trials, and the checkpoints that are due or, if asked, all."""
        if finished := self._finished:
            self._finished = []
            self._store.append(to_table(finished))
            self.done += len(finished)
            for planned, outcome in finished:
                self._scores[planned.key] = Score(outcome.cost, outcome.progress.offspring_to_best)
                self._checkpoints.discard(planned)
            if any(planned.series.phase == "pilot" for planned, _ in finished):
                self._enqueue_decided()
        for task in [*self.queue.out, *self.queue.begun] if everything else self._due:
            self._checkpoint(task)
        self._due.clear()

    def note_hardware(self, description: dict[str, Any]) -> None:
        if description not in self._manifest.hardware["workers"]:
            self._manifest.hardware["workers"].append(description)
            self._manifest.write(self._folder)

    def standing(self, workers: int) -> Standing:
        begun = [task for task in (*self.queue.out, *self.queue.begun) if task.state]
        expected = self._expected_left + sum(self._undecided.values())
        # A few short trials say little about the long ones, so the pace counts only gradually.
        pace = self._pace(prior_seconds=0.01 + 0.02 * expected)
        spent = sum(min(task.seconds, 0.9 * task.expected_seconds * pace) for task in begun)
        left = expected * pace - spent
        sharing = max(1, min(workers, self.plan.total - self.done))
        running = sorted(map(_describe, self.queue.out), key=lambda row: -row["seconds"])
        failed = len(self.failures)
        return Standing(self.plan.total, self.done, failed, running, max(0, left) / sharing)

    def _pace(self, prior_seconds: float) -> float:
        return (self._actual_spent + prior_seconds) / (self._expected_spent + prior_seconds)

    def _enqueue_decided(self) -> None:
        for name in list(self._undecided):
            if trials := self.plan.decided_trials(name, self._scores):
                del self._undecided[name]
                self._enqueue(trials)

    def _enqueue(self, trials: list[PlannedTrial]) -> None:
        for planned in trials:
            if planned.key in self._scores:
                self.done += 1
                self._checkpoints.discard(planned)
                continue
            task = Task(planned, expected_seconds(planned), self._checkpoints.load(planned))
            task.saved_seconds = task.seconds
            self._expected_left += task.expected_seconds
            self.queue.add(task)

    def _checkpoint(self, task: Task) -> None:
        if task.state and task.seconds > task.saved_seconds:
            self._checkpoints.save(task.planned, task.state)
            task.saved_seconds = task.seconds

    def _close(self, task: Task) -> None:
        self.queue.remove(task)
        self._due.discard(task)
        self._expected_left -= task.expected_seconds

    def _give_up(self, task: Task, error: str) -> None:
        self._close(task)
        self._checkpoint(task)
        self.failures.append(_describe(task) | {"attempts": task.failures, "error": error})
        write_failures(self._folder, self.failures)
        self._notify(f"{task.planned} failed (attempt {task.failures}): {error.splitlines()[-1]}")


def _describe(task: Task) -> dict[str, Any]:
    planned, progress = task.planned, task.state and task.state.progress
    return {
        "trial_id": planned.trial_id,
        "method": planned.series.method,
        "instance": planned.instance.name,
        "run": planned.run,
        "seconds": task.seconds,
        "generations": progress.generations if progress else 0,
        "best": progress.best_distance if progress and progress.best is not None else None,
    }
