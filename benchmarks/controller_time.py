"""The share of a trial's time that the learned controller and its inputs take.

Usage: python benchmarks/controller_time.py
"""

import time

from rlga_ray.problem.generator import generate
from rlga_ray.search.backend import Backend
from rlga_ray.search.fixed_point import FixedPoint
from rlga_ray.search.runner import Batch
from rlga_ray.search.settings import Settings
from rlga_ray.search.stop import Stop
from rlga_ray.search.trial import Trial


class TimedBatch(Batch):
    deciding = 0.0

    def _decide(self, due: list) -> None:
        """Measuring diversity and distance, writing the trace, and the decision itself."""
        started = time.perf_counter()
        super()._decide(due)
        self.deciding += time.perf_counter() - started


if __name__ == "__main__":
    for engine in ("paper", "memetic"):
        for customers in (30, 100, 300):
            problem = FixedPoint(generate(customers, seed=200)[0], Backend())
            settings = Settings(engine=engine, controller="learned", keeps_learning=True)
            batch = TimedBatch(problem, [Trial(settings, Stop(seconds=2), seed=1)])
            batch.work(60)
            share = batch.deciding / batch.runs[0].progress.seconds
            print(f"{engine} engine, {customers} customers: {share:.2%}")
