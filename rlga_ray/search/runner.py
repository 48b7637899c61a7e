"""The loop of a batch of trials: evolve them together, then let each observe, decide and stop."""

import math
from collections.abc import Sequence
from typing import TypeVar

from rlga_ray.errors import NoSolutionError
from rlga_ray.search.engine import make_engine
from rlga_ray.search.fixed_point import FixedPoint
from rlga_ray.search.run import Run
from rlga_ray.search.trial import Outcome, Trial, TrialState

Ending = Outcome | NoSolutionError
Reply = TypeVar("Reply")


def advance(
    problem: FixedPoint,
    trial: Trial,
    state: TrialState | None = None,
    seconds: float = math.inf,
) -> TrialState | Outcome:
    """Start or continue one trial for about `seconds`, and for at least one generation."""
    return or_raise(*Batch(problem, [trial], [state]).advance(seconds))


def or_raise(reply: Reply | NoSolutionError) -> Reply:
    if isinstance(reply, NoSolutionError):
        raise reply
    return reply


class Batch:
    """Trials of one shape that share their launches, and nothing else."""

    def __init__(
        self, problem: FixedPoint, trials: list[Trial], states: Sequence[TrialState | None] = ()
    ) -> None:
        self._backend = problem.backend
        started = self._backend.now()
        self.engine = make_engine(problem, trials)
        states = states or [None] * len(trials)
        self.runs = [
            Run(problem, trial, self.engine, slot, state, started, len(trials))
            for slot, (trial, state) in enumerate(zip(trials, states, strict=True))
        ]
        self.endings: dict[Run, Ending] = {}
        self._populate([run for run, state in zip(self.runs, states, strict=True) if not state])

    def advance(self, seconds: float) -> list[TrialState | Ending]:
        self.work(seconds)
        return [self.endings.get(run) or run.state() for run in self.runs]

    def work(self, seconds: float) -> bool:
        """For about `seconds`, and at least one generation. True once every trial has ended."""
        pause_at = self._backend.now() + seconds
        while active := [run for run in self.runs if run not in self.endings]:
            self._evolve(active)
            if due := [run for run in active if run.is_due]:
                self._decide(due)
            if self._backend.now() >= pause_at:
                break
        return len(self.endings) == len(self.runs)

    def _evolve(self, active: list[Run]) -> None:
        """As many generations as need nothing from the host; then their best costs come back."""
        stretch, history = self._backend.longest_stretch, []
        if stretch > 1:
            stretch = min(stretch, *(run.horizon for run in active))
        for ahead in range(stretch):
            orders = [None if run in self.endings else run.order(ahead) for run in self.runs]
            self.engine.evolve(orders)
            history.append(self.engine.best_costs())
        for costs in self._backend.read(history):
            for run in active:
                run.count_generation(costs[run.slot])

    def _decide(self, due: list[Run]) -> None:
        readings, restarting = self.engine.survey(is_new=False), []
        for run in due:
            limit = run.limit
            run.decide(readings[run.slot])
            if limit and (reason := run.reason_to_finish(limit)):
                try:
                    self.endings[run] = run.finish(reason)
                except NoSolutionError as error:
                    self.endings[run] = error
            elif limit:
                run.end_episode()
                restarting.append(run)
        self._populate(restarting)

    def _populate(self, runs: list[Run]) -> None:
        if not runs:
            return
        self.engine.populate([run.key("populate") if run in runs else None for run in self.runs])
        [costs], readings = self._backend.read([self.engine.best_costs()]), self.engine.survey(True)
        for run in runs:
            run.begin_episode(costs[run.slot], readings[run.slot])
