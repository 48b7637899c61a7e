"""Children a second of the paper's GA on one core, selection and survival included.

Usage: python benchmarks/children.py
"""

import resource
import statistics

from rlga_ray.problem.generator import generate
from rlga_ray.search.backend import Backend
from rlga_ray.search.fixed_point import FixedPoint
from rlga_ray.search.runner import advance
from rlga_ray.search.self_check import small_trials
from rlga_ray.search.settings import Settings
from rlga_ray.search.stop import Stop
from rlga_ray.search.trial import Trial

GENERATIONS = 300  # the early ones, which are the slowest
ROUTE_SIZES = (5, 10, 20)


def microseconds_a_child(customers: int, route_size: int, split: str) -> float:
    instance, _ = generate(customers, seed=100 + route_size, route_size=route_size)
    trial = Trial(Settings(controller="q-learning", split=split), Stop(generations=GENERATIONS), 1)
    progress = advance(FixedPoint(instance, Backend()), trial).progress
    return 1e6 * progress.seconds / progress.offspring


if __name__ == "__main__":
    small_trials(Backend(), "paper")
    print("| customers | split | µs a child | range | children a second | peak MiB |")
    print("| ---: | --- | ---: | ---: | ---: | ---: |")
    for customers in (20, 50, 100, 200, 400):
        for split in ("optimal", "greedy") if customers in (50, 200) else ("optimal",):
            times = [microseconds_a_child(customers, size, split) for size in ROUTE_SIZES]
            mean, peak = statistics.mean(times), resource.getrusage(resource.RUSAGE_SELF).ru_maxrss
            print(
                f"| {customers} | {split} | {mean:.2f} | {min(times):.2f}–{max(times):.2f} "
                f"| {round(1e6 / mean, -3):,.0f} | {peak / 1024:.0f} |",
                flush=True,
            )
