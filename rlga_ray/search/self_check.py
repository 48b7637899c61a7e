"""Small trials that load an engine's kernels and show whether a device computes as a CPU does."""

import math

from rlga_ray.problem.generator import generate
from rlga_ray.search.backend import Backend
from rlga_ray.search.fixed_point import FixedPoint
from rlga_ray.search.runner import Batch, or_raise
from rlga_ray.search.settings import EngineName, Settings
from rlga_ray.search.stop import Stop
from rlga_ray.search.trial import Outcome, Trial

_SMALL: dict[str, dict[str, object]] = {
    "paper": {"population_factor": 1},
    "memetic": {"population_size": 2, "founding_share": 0.5, "education_steps": 20, "brood": 2},
}


def small_trials(backend: Backend, engine: EngineName) -> list[Outcome]:
    """Two in one batch, with selection, crossover, mutation and a decision in each."""
    instance, _ = generate(customers=14, seed=0, layout="random", route_size=4)
    settings = Settings.parse({"engine": engine, "controller": "random"} | _SMALL[engine], engine)
    trials = [Trial(settings, Stop(generations=6), seed) for seed in (1, 2)]
    batch = Batch(FixedPoint(instance, backend), trials)
    batch.work(math.inf)
    return [or_raise(batch.endings[run]) for run in batch.runs]


def difference_from_cpu(backend: Backend, engine: EngineName) -> str:
    """Empty if routes and traces are the same."""
    expected = small_trials(Backend(), engine)
    try:
        found = small_trials(backend, engine)
    except Exception as error:  # a wrong solution, or any fault of the driver or the compiler
        return f"the {engine} engine fails on {backend.describe()}: {type(error).__name__}: {error}"
    if [outcome.timeless() for outcome in found] == [outcome.timeless() for outcome in expected]:
        return ""
    costs, right = ([outcome.cost for outcome in outcomes] for outcomes in (found, expected))
    return (
        f"the {engine} engine's routes or traces differ between {backend.describe()} "
        f"(costs {costs}) and the CPU (costs {right})"
    )
