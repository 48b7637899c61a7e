"""The loop of one trial: evolve, observe, decide, stop."""

import copy
import hashlib
import math
import time
from random import Random

import numpy as np

from rlga_ray.control import memory
from rlga_ray.control.actions import Rates, action_of
from rlga_ray.control.registry import make_controller
from rlga_ray.control.states import Feedback, assess, first_state
from rlga_ray.errors import NoSolutionError
from rlga_ray.kernels.network import INFEASIBLE
from rlga_ray.problem.checker import check
from rlga_ray.search import trace
from rlga_ray.search.engine import make_engine
from rlga_ray.search.fixed_point import FixedPoint
from rlga_ray.search.trial import Outcome, Progress, Trial, TrialState


def advance(
    problem: FixedPoint,
    trial: Trial,
    state: TrialState | None = None,
    seconds: float = math.inf,
) -> TrialState | Outcome:
    """Start or continue a trial for about `seconds`, and for at least one generation."""
    return Run(problem, trial, state).advance(seconds)


class Run:
    def __init__(self, problem: FixedPoint, trial: Trial, state: TrialState | None = None) -> None:
        self._problem, self._trial = problem, trial
        self._progress = copy.deepcopy(state.progress) if state else Progress()
        self._clock_zero = self._now() - self._progress.seconds
        self._progress.devices = sorted({*self._progress.devices, problem.backend.name})
        self.engine = make_engine(problem, trial)
        self._controller = make_controller(trial.settings)
        self._earlier_trace = state.trace if state else np.empty(0, trace.ROW)
        self._decisions: list[trace.Decision] = []
        if state:
            self.engine.restore(state.engine)
            memory.restore(self._controller, state.controller)
        else:
            self._begin_episode()

    def advance(self, seconds: float) -> TrialState | Outcome:
        progress, settings = self._progress, self._trial.settings
        pause_at = progress.seconds + seconds
        while True:
            self._evolve()
            limit = self._trial_limit() or self._episode_limit()
            age = progress.generations - progress.episode_start
            if limit or age % settings.decision_interval == 0:
                self._decide()
            if limit:
                if limit := self._reason_to_finish(limit):
                    return self.finish(limit)
                self._next_episode()
            if progress.seconds >= pause_at:
                arrays = self.engine.snapshot(), memory.snapshot(self._controller)
                return TrialState(progress, *arrays, self._trace())

    @property
    def _rates(self) -> Rates:
        return Rates(self._progress.crossover_rate, self._progress.mutation_rate)

    def _now(self) -> float:
        return time.perf_counter() - self._problem.backend.loading_seconds

    def _key(self, purpose: str) -> int:
        """Randomness that depends on where the trial stands, not on how it was paused."""
        place = f"{self._trial.seed} {purpose} {self._progress.generations}"
        return int.from_bytes(hashlib.blake2b(place.encode(), digest_size=8).digest())

    def _begin_episode(self) -> None:
        progress = self._progress
        self.engine.populate(np.uint64(self._key("populate")))
        progress.episode_start = progress.last_improvement = progress.generations
        self._adopt(self._controller.begin_episode())
        self._take_stock()
        no_feedback = Feedback(first_state(self._trial.settings), math.nan)
        self._record(no_feedback, self.engine.diversity(generation=0))

    def _next_episode(self) -> None:
        if self._progress.best is not None:
            self._progress.earlier_routes = self._best_routes()
        self._progress.episode += 1
        self._begin_episode()

    def _evolve(self) -> None:
        progress, before = self._progress, self.engine.best_cost
        key = np.uint64(self._key("evolve"))
        progress.offspring += self.engine.evolve(key, self._rates, self._budget_used())
        progress.generations += 1
        if self.engine.best_cost < before:
            progress.last_improvement = progress.generations
        self._take_stock()

    def _take_stock(self) -> None:
        progress, cost = self._progress, self.engine.best_cost
        progress.seconds = self._now() - self._clock_zero
        if cost < (INFEASIBLE if progress.best is None else progress.best):
            progress.best, progress.best_distance = cost, cost / self._problem.scale
            progress.offspring_to_best = progress.offspring
            progress.seconds_to_best = progress.seconds
            progress.earlier_routes = None

    def _decide(self) -> None:
        progress = self._progress
        age = progress.generations - progress.episode_start
        diversity = self.engine.diversity(age)
        feedback = assess(
            self._trial.settings, progress.best_at_last_decision, self.engine.best_cost, diversity
        )._replace(
            generations=age,
            stalled=progress.generations - progress.last_improvement,
            budget_used=self._budget_used(),
        )
        self._record(feedback, diversity)
        self._adopt(self._controller.decide(self._rates, feedback, Random(self._key("decide"))))

    def _adopt(self, rates: Rates) -> None:
        if not (
            isinstance(rates, Rates) and 0 <= rates.crossover <= 1 and 0 <= rates.mutation <= 1
        ):
            raise ValueError(f"a controller must return Rates between 0 and 1, not {rates!r}")
        self._progress.crossover_rate, self._progress.mutation_rate = map(float, rates)

    def _budget_used(self) -> float:
        progress, stop = self._progress, self._trial.stop
        shares = (
            (progress.generations - progress.episode_start) / (stop.generations or math.inf),
            progress.offspring / (stop.offspring or math.inf),
            progress.seconds / (stop.seconds or math.inf),
        )
        return min(1.0, max(shares))

    def _record(self, feedback: Feedback, diversity: float) -> None:
        progress, action = self._progress, action_of(self._trial.settings, self._rates)
        row = trace.Decision(
            decision=progress.decisions,
            episode=progress.episode,
            generation=progress.generations,
            offspring=progress.offspring,
            seconds=progress.seconds,
            best=self.engine.best_cost / self._problem.scale,
            mean=self.engine.mean_cost() / self._problem.scale,
            diversity=diversity,
            state=feedback.state,
            action=trace.NO_ACTION if action is None else action,
            crossover_rate=progress.crossover_rate,
            mutation_rate=progress.mutation_rate,
            reward=feedback.reward,
        )
        if self.engine.best_cost < INFEASIBLE:
            self._decisions.append(row)
        progress.decisions += 1
        progress.best_at_last_decision = self.engine.best_cost

    def _trial_limit(self) -> str | None:
        progress, stop, target = self._progress, self._trial.stop, self._trial.target
        if target is not None and progress.best_distance <= target:
            return "at_best_known"
        if stop.offspring and progress.offspring >= stop.offspring:
            return "offspring"
        if stop.seconds and progress.seconds >= stop.seconds:
            return "seconds"
        return None

    def _episode_limit(self) -> str | None:
        progress, stop = self._progress, self._trial.stop
        if stop.generations and progress.generations - progress.episode_start >= stop.generations:
            return "generations"
        if stop.stall and progress.generations - progress.last_improvement >= stop.stall:
            return "stall"
        return None

    def _reason_to_finish(self, limit: str) -> str | None:
        if self._trial_limit() or self._progress.episode + 1 == self._trial.settings.episodes:
            return limit
        return "q_tolerance" if self._controller.has_converged() else None

    def _best_routes(self) -> list[list[int]]:
        return self._progress.earlier_routes or self.engine.best_routes()

    def _trace(self) -> np.ndarray:
        self._earlier_trace = trace.extend(self._earlier_trace, self._decisions)
        self._decisions = []
        return self._earlier_trace

    def finish(self, stopped_by: str) -> Outcome:
        """The best solution so far, checked."""
        if self._progress.best is None:
            raise NoSolutionError(
                f"no feasible solution of {self._problem.instance.name} was found"
            )
        routes, best = self._best_routes(), self._progress.best
        verdict = check(self._problem.instance, routes)
        if verdict.faults or not self._problem.agrees(best, verdict.cost):
            claim = f"it costs {verdict.cost}, not {self._progress.best_distance}"
            raise RuntimeError(f"the checker rejects the solution: {verdict.faults or claim}")
        learned = memory.snapshot(self._controller)
        return Outcome(self._progress, verdict.cost, routes, stopped_by, learned, self._trace())
