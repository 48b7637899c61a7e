"""Several actors, or a GPU's threads, on one instance."""

import time
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, closing, contextmanager
from dataclasses import replace
from functools import partial
from threading import Event
from typing import TYPE_CHECKING

from rlga_ray.cluster.connection import connect
from rlga_ray.errors import NoSolutionError, RunError
from rlga_ray.kernels.network import INFEASIBLE
from rlga_ray.problem.solution import Solution
from rlga_ray.search.fixed_point import FixedPoint
from rlga_ray.search.memetic.parts import Crew, Found, PartedSearch, anneal_parts, can_be_parted
from rlga_ray.search.runner import Batch
from rlga_ray.search.stop import Stop
from rlga_ray.search.trial import Trial
from rlga_ray.solving.options import WRAP_UP_SECONDS, SolveOptions, Watcher

if TYPE_CHECKING:
    from rlga_ray.cluster.team import Team

_GPU_CHAINS = 4096  # a few threads in each warp that a large GPU keeps at work
_MOST_GPU_PARTS = 256  # the host's work in a round grows with their number
_MOST_MEMBERS_FOR_PARTS = 2  # a budget that feeds a larger population goes to islands
_ROUND_SECONDS = 1.0
_HEAD_START_ROUND_SECONDS = 0.3


def gpu_chains(problem: FixedPoint, trial: Trial) -> int:
    """How many solutions a GPU anneals at once."""
    alone = trial.settings.model_copy(update={"population_size": 1})
    state_bytes = alone.state_bytes(problem.instance.customers, trial.stop)
    return min(_GPU_CHAINS, problem.backend.capacity(state_bytes))


class ParallelSearch:
    def __init__(self, problem: FixedPoint, trial: Trial, watcher: Watcher, deadline: float):
        self._problem, self._trial, self._watcher = problem, trial, watcher
        # The start is the answer until a better one comes, and building it loads the kernels.
        first = Batch(problem, [replace(trial, stop=Stop(generations=1))])
        self._best: Found = INFEASIBLE, []
        if (cost := first.runs[0].progress.best) is not None:
            self._best = cost, first.engine.best_routes(0)
        self._parted = PartedSearch(problem, trial, deadline + problem.backend.compiling_seconds)

    def on_gpu(self) -> Solution:
        chains = gpu_chains(self._problem, self._trial)
        parts = min(self._parted.most_parts, _MOST_GPU_PARTS, chains)
        crew = partial(anneal_parts, self._problem, copies=chains // parts)
        self._anneal_to_the_end(crew, lambda: parts)
        return self._solution()

    def on_actors(self, options: SolveOptions) -> Solution:
        instance, trial = self._problem.instance, self._trial
        is_parted = (
            trial.settings.members(instance.customers, trial.stop) <= _MOST_MEMBERS_FOR_PARTS
            and can_be_parted(instance)
            and self._parted.most_parts >= options.workers
        )
        try:
            with ExitStack() as stack:
                with self._head_start(is_parted):
                    team = self._gather_team(options, stack)
                if is_parted:
                    self._anneal_to_the_end(team.anneal, team.__len__)
                else:
                    deadline, interrupted = self._parted.deadline, self._watcher.interrupted
                    for found in team.islands(trial, deadline, interrupted):
                        self._keep(found)
        except RunError as error:
            self._watcher.notify(f"{error}; keeping the best so far")
            if is_parted and not self._parted.is_over:
                self._parted.deadline = time.monotonic() + WRAP_UP_SECONDS
                self._anneal_to_the_end(partial(anneal_parts, self._problem), lambda: 1)
        return self._solution()

    def _gather_team(self, options: SolveOptions, stack: ExitStack) -> "Team":
        stack.enter_context(connect(options.address, options.workers, gpus=0))
        from rlga_ray.cluster.team import Team

        team = Team(self._problem.instance, options.workers, self._watcher.notify)
        stack.enter_context(closing(team))
        # Given routes, the actors need not compute savings to load their kernels.
        compiling = team.prepare(replace(self._trial, start=self._best[1] or None))
        self._parted.deadline += compiling
        return team

    @contextmanager
    def _head_start(self, is_wanted: bool) -> Iterator[None]:
        """This process anneals the whole solution for as long as the actors take to start."""
        has_team, crew = Event(), partial(anneal_parts, self._problem)

        def work() -> None:
            while is_wanted and not (has_team.is_set() or self._parted.is_over):
                self._keep(self._parted.advance(crew, 1, _HEAD_START_ROUND_SECONDS))

        with ThreadPoolExecutor(1) as thread:
            working = thread.submit(work)
            try:
                yield
            finally:
                has_team.set()
            working.result()

    def _anneal_to_the_end(self, crew: Crew, parts: Callable[[], int]) -> None:
        parted = self._parted
        while not parted.is_over:
            if self._watcher.interrupted.is_set():
                parted.deadline = min(parted.deadline, time.monotonic() + WRAP_UP_SECONDS)
            self._keep(parted.advance(crew, parts(), _ROUND_SECONDS))

    def _keep(self, found: Found | None) -> None:
        self._best = min(self._best, found or self._best)
        cost, routes = self._best
        self._watcher.show_cost(cost / self._problem.scale if routes else float("inf"))

    def _solution(self) -> Solution:
        instance, (cost, routes) = self._problem.instance, self._best
        if not routes:
            raise NoSolutionError.of(instance.name)
        return Solution(instance, routes, self._problem.checked_cost(routes, cost))
