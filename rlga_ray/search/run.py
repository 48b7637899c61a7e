"""The books of one trial: its counters, limits, decisions and trace."""

import copy
import hashlib
import math
from random import Random

import numpy as np

from rlga_ray.control import memory
from rlga_ray.control.actions import Rates, action_of
from rlga_ray.control.registry import make_controller
from rlga_ray.control.states import Feedback, assess, first_state
from rlga_ray.errors import NoSolutionError
from rlga_ray.kernels.network import INFEASIBLE
from rlga_ray.search import trace
from rlga_ray.search.engine import Engine, Order, Reading
from rlga_ray.search.fixed_point import FixedPoint
from rlga_ray.search.trial import Outcome, Progress, Routes, Trial, TrialState


class Run:
    def __init__(
        self,
        problem: FixedPoint,
        trial: Trial,
        engine: Engine,
        slot: int,
        state: TrialState | None,
        started: float,
        batch_size: int,
    ) -> None:
        self._problem, self._trial, self._engine, self.slot = problem, trial, engine, slot
        self.progress = progress = copy.deepcopy(state.progress) if state else Progress()
        self._clock_zero = started - progress.seconds
        self._time_zero, self._time_span = 0.0, trial.stop.seconds or math.inf
        progress.devices = sorted({*progress.devices, problem.backend.name})
        progress.batch_size = max(progress.batch_size, batch_size)
        self._controller = make_controller(trial.settings)
        self._earlier_trace = state.trace if state else np.empty(0, trace.ROW)
        self._decisions: list[trace.Decision] = []
        self._best_cost = INFEASIBLE  # of this episode
        if state:
            engine.restore(slot, state.engine)
            memory.restore(self._controller, state.controller)
            self._best_cost = int(state.engine["best_cost"])

    def key(self, purpose: str, ahead: int = 0) -> int:
        """Randomness that depends on where the trial stands, not on how it was paused."""
        place = f"{self._trial.seed} {purpose} {self.progress.generations + ahead}"
        return int.from_bytes(hashlib.blake2b(place.encode(), digest_size=8).digest())

    def order(self, ahead: int) -> Order:
        """For the generation that follows `ahead` others which are not yet counted."""
        steering = self._rates, self._controller.intensity()
        place = self._age + ahead + 1, self._budget_used(ahead + 1)
        return Order(self.key("evolve", ahead), *steering, *place)

    @property
    def horizon(self) -> int:
        """The generations that can run before a decision is due or a count reaches its limit."""
        stop, interval = self._trial.stop, self._trial.settings.decision_interval
        if self._trial.target is not None:
            return 1
        left = [interval - self._age % interval]
        if stop.generations:
            left.append(stop.generations - self._age)
        if stop.stall:
            left.append(stop.stall - self._stalled)
        if stop.offspring:
            left.append(-((self.progress.offspring - stop.offspring) // self._engine.children))
        return min(left)

    @property
    def is_due(self) -> bool:
        return self._age % self._trial.settings.decision_interval == 0 or bool(self.limit)

    @property
    def limit(self) -> str | None:
        return self._trial_limit() or self._episode_limit()

    @property
    def is_founding(self) -> bool:
        return 0 < self._age == self._engine.founding_generations(self.slot)

    def allow(self, seconds: float, is_fresh: bool) -> None:
        """End after `seconds` more. They hold the whole search, or else what is left of it."""
        used = 0.0 if is_fresh else min(self._budget_used(), 0.999)
        self.progress.seconds = self._problem.backend.now() - self._clock_zero
        self._time_span = seconds / (1 - used)
        self._time_zero = self.progress.seconds - used * self._time_span

    def begin_episode(self, best_cost: int, reading: Reading) -> None:
        progress = self.progress
        progress.episode_start = progress.last_improvement = progress.generations
        self._adopt(self._controller.begin_episode())
        self._take_stock(best_cost)
        self._record(Feedback(first_state(self._trial.settings), math.nan), reading)

    def end_episode(self) -> None:
        if self.progress.best is not None:
            self.progress.earlier_routes = self._best_routes()
        self.progress.episode += 1

    def count_generation(self, best_cost: int) -> None:
        progress = self.progress
        progress.offspring += self._engine.children
        progress.generations += 1
        if best_cost < self._best_cost:
            progress.last_improvement = progress.generations
        self._take_stock(best_cost)

    def decide(self, reading: Reading) -> None:
        settings, before = self._trial.settings, self.progress.best_at_last_decision
        feedback = assess(settings, before, self._best_cost, reading.diversity)._replace(
            generations=self._age,
            stalled=self._stalled,
            budget_used=self._budget_used(),
            distance=reading.distance,
            customers=self._problem.instance.customers,
            work=self._engine.work(self._rates, self._controller.intensity()),
        )
        self._record(feedback, reading)
        self._adopt(self._controller.decide(self._rates, feedback, Random(self.key("decide"))))

    def reason_to_finish(self, limit: str) -> str | None:
        if self._trial_limit() or self.progress.episode + 1 == self._trial.settings.episodes:
            return limit
        return "q_tolerance" if self._controller.has_converged() else None

    def state(self) -> TrialState:
        arrays = self._engine.snapshot(self.slot) | {"best_cost": np.array(self._best_cost)}
        return TrialState(self.progress, arrays, memory.snapshot(self._controller), self._trace())

    def finish(self, stopped_by: str) -> Outcome:
        """The best solution so far, checked."""
        if self.progress.best is None:
            raise NoSolutionError.of(self._problem.instance.name)
        routes = self._best_routes()
        cost = self._problem.checked_cost(routes, self.progress.best)
        learned = memory.snapshot(self._controller)
        return Outcome(self.progress, cost, routes, stopped_by, learned, self._trace())

    @property
    def _rates(self) -> Rates:
        return Rates(self.progress.crossover_rate, self.progress.mutation_rate)

    @property
    def _age(self) -> int:
        return self.progress.generations - self.progress.episode_start

    @property
    def _time_used(self) -> float:
        return (self.progress.seconds - self._time_zero) / self._time_span

    @property
    def _stalled(self) -> int:
        breeding = self._age - self._engine.founding_generations(self.slot)
        return max(0, min(self.progress.generations - self.progress.last_improvement, breeding))

    def _take_stock(self, best_cost: int) -> None:
        progress, self._best_cost = self.progress, best_cost
        progress.seconds = self._problem.backend.now() - self._clock_zero
        if best_cost < (INFEASIBLE if progress.best is None else progress.best):
            progress.best, progress.best_distance = best_cost, best_cost / self._problem.scale
            progress.offspring_to_best = progress.offspring
            progress.seconds_to_best = progress.seconds
            progress.earlier_routes = None

    def _adopt(self, rates: Rates) -> None:
        if not (
            isinstance(rates, Rates) and 0 <= rates.crossover <= 1 and 0 <= rates.mutation <= 1
        ):
            raise ValueError(f"a controller must return Rates between 0 and 1, not {rates!r}")
        self.progress.crossover_rate, self.progress.mutation_rate = map(float, rates)

    def _budget_used(self, ahead: int = 0) -> float:
        progress, stop = self.progress, self._trial.stop
        shares = (
            (self._age + ahead) / (stop.generations or math.inf),
            (progress.offspring + ahead * self._engine.children) / (stop.offspring or math.inf),
            self._time_used,
        )
        return min(1.0, max(shares))

    def _record(self, feedback: Feedback, reading: Reading) -> None:
        progress, action = self.progress, action_of(self._trial.settings, self._rates)
        row = trace.Decision(
            decision=progress.decisions,
            episode=progress.episode,
            generation=progress.generations,
            offspring=progress.offspring,
            seconds=progress.seconds,
            best=self._best_cost / self._problem.scale,
            mean=reading.mean_cost / self._problem.scale,
            diversity=reading.diversity,
            state=feedback.state,
            action=trace.NO_ACTION if action is None else action,
            crossover_rate=progress.crossover_rate,
            mutation_rate=progress.mutation_rate,
            reward=feedback.reward,
        )
        if self._best_cost < INFEASIBLE:
            self._decisions.append(row)
        progress.decisions += 1
        progress.best_at_last_decision = self._best_cost

    def _trial_limit(self) -> str | None:
        progress, stop, target = self.progress, self._trial.stop, self._trial.target
        if target is not None and progress.best_distance <= target:
            return "at_best_known"
        if stop.offspring and progress.offspring >= stop.offspring:
            return "offspring"
        if self._time_used >= 1:
            return "seconds"
        return None

    def _episode_limit(self) -> str | None:
        stop = self._trial.stop
        if stop.generations and self._age >= stop.generations:
            return "generations"
        if stop.stall and self._stalled >= stop.stall:
            return "stall"
        return None

    def _best_routes(self) -> Routes:
        return self.progress.earlier_routes or self._engine.best_routes(self.slot)

    def _trace(self) -> np.ndarray:
        self._earlier_trace = trace.extend(self._earlier_trace, self._decisions)
        self._decisions = []
        return self._earlier_trace
