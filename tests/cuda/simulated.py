"""Tests that `test_without_gpu` runs in a process with a simulated GPU."""

import math
import time
from threading import Event

import cupy
import pytest

from rlga_ray.cluster.worker import Job, Worker
from rlga_ray.errors import RunError
from rlga_ray.problem.generator import generate
from rlga_ray.search.backend import Backend
from rlga_ray.search.cuda_backend import CudaBackend
from rlga_ray.search.fixed_point import FixedPoint
from rlga_ray.search.paper import engine as paper_engine
from rlga_ray.search.runner import Batch, advance
from rlga_ray.search.settings import Settings
from rlga_ray.search.stop import Stop
from rlga_ray.search.trial import Trial
from rlga_ray.solving import solve as solving
from rlga_ray.solving.options import SolveOptions, Watcher
from tests.cuda.cases import MEMETIC, assert_equal_to_cpu

INSTANCE, _ = generate(12, seed=2, route_size=4)
TRIALS = [Trial(Settings(population_factor=1), Stop(generations=5), seed) for seed in range(4)]
JOBS = [Job(INSTANCE, trial, None) for trial in TRIALS]


@pytest.fixture
def worker(monkeypatch):
    monkeypatch.setattr("rlga_ray.cluster.worker._node_id", lambda: "here")
    return Worker("cuda")


def test_batches_equal_the_cpu():
    assert_equal_to_cpu(CudaBackend(cupy, max_lanes=8), 15, population_factor=1, generations=9)


@pytest.mark.parametrize("settings", [{"population_factor": 1}, MEMETIC])
def test_only_a_few_numbers_come_back_and_only_for_a_decision(settings):
    trial = Trial(Settings(**settings, decision_interval=8), Stop(generations=9), seed=1)
    batch = Batch(FixedPoint(INSTANCE, CudaBackend(cupy, max_lanes=4)), [trial])
    cupy.traffic.reads = cupy.traffic.bytes = 0
    batch.work(0)
    assert batch.runs[0].progress.generations == 8
    assert cupy.traffic.reads == 2  # the best costs, and the survey
    assert cupy.traffic.bytes <= 12 * 8


def test_a_batch_fits_the_free_memory_and_shrinks_when_that_runs_out(worker, monkeypatch):
    worker.start([])
    expected = [advance(FixedPoint(INSTANCE, Backend()), trial).timeless() for trial in TRIALS]

    def sizes():
        outcomes = worker.advance(JOBS, math.inf)
        assert [outcome.timeless() for outcome in outcomes] == expected
        return [outcome.progress.batch_size for outcome in outcomes]

    assert sizes() == [4, 4, 4, 4]
    with monkeypatch.context() as scarce:
        scarce.setattr(cupy.memory, "free", 200 * TRIALS[0].settings.state_bytes(12, Stop(stall=1)))
        assert sizes() == [3, 3, 3, 1]

    sort = cupy.sort

    def sort_up_to_two_rows(array):
        if len(array) > 2:
            raise MemoryError
        return sort(array)

    monkeypatch.setattr(cupy, "sort", sort_up_to_two_rows)
    assert sizes() == [2, 2, 2, 2]


def test_an_actor_refuses_a_gpu_that_differs(worker, monkeypatch):
    choose = paper_engine.choose_survivors
    monkeypatch.setattr(
        paper_engine,
        "choose_survivors",
        lambda xp, *given: choose(xp, *given)[:, :: -1 if xp is cupy else 1],
    )
    with pytest.raises(RunError, match="differ between simulator"):
        worker.start(["paper"])


@pytest.mark.parametrize("matrix_nodes", [10, 2000], ids=["parts", "population"])
def test_solve_fills_the_gpu(monkeypatch, matrix_nodes):
    instance, _ = generate(24, seed=1, route_size=3, layout="random")
    monkeypatch.setattr(solving, "MATRIX_NODES", matrix_nodes)
    monkeypatch.setattr("rlga_ray.solving.parallel._GPU_CHAINS", 4)
    counts, launch = set(), CudaBackend.launch

    def counting(backend, kernel, count, *arguments):
        counts.add(count)
        launch(backend, kernel, count, *arguments)

    monkeypatch.setattr(CudaBackend, "launch", counting)
    options, watcher = SolveOptions(seconds=0.5, device="cuda"), Watcher(print, print, Event())
    settings = Settings(engine="memetic", education_steps=10, brood=2)
    found = solving.solve(instance, options, settings, None, watcher, time.monotonic())
    assert sorted(customer for route in found.routes for customer in route) == [*range(1, 25)]
    assert max(counts) == 4
