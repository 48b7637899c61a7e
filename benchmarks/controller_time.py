"""The share of a trial's time that the learned controller and its inputs take.

Usage: python benchmarks/controller_time.py
"""

import time
from collections import Counter

from rlga_ray.control.learned import Learned
from rlga_ray.problem.generator import generate
from rlga_ray.search.backend import Backend
from rlga_ray.search.fixed_point import FixedPoint
from rlga_ray.search.runner import Batch
from rlga_ray.search.settings import Settings
from rlga_ray.search.stop import Stop
from rlga_ray.search.trial import Trial


def timed(owner: type, name: str, totals: Counter) -> None:
    method = getattr(owner, name)

    def wrapper(*arguments: object) -> object:
        started = time.perf_counter()
        result = method(*arguments)
        totals[owner] += time.perf_counter() - started
        return result

    setattr(owner, name, wrapper)


if __name__ == "__main__":
    totals = Counter()
    timed(Learned, "decide", totals)
    timed(Batch, "_decide", totals)  # with the diversity, distance and trace that all trials have
    for engine in ("paper", "memetic"):
        for customers in (30, 100, 300):
            problem = FixedPoint(generate(customers, seed=200)[0], Backend())
            settings = Settings(engine=engine, controller="learned", keeps_learning=True)
            batch = Batch(problem, [Trial(settings, Stop(seconds=2), seed=1)])
            totals.clear()
            batch.work(60)
            own, whole = (totals[key] / batch.runs[0].progress.seconds for key in (Learned, Batch))
            print(f"{engine} engine, {customers} customers: {own:.2%}, or {whole:.2%} in all")
