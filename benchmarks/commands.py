"""Every command and API call, on a usual input and on one ten times as large.

Usage: python -m benchmarks.commands

Instances are generated from seeds that nothing was tuned on. Quick calls are the best of three.
"""

from tests.support import isolation  # isort: skip (`submit` needs a Ray that reaches nothing)

import contextlib
import io
import os
import sys
import tempfile
import time
from collections.abc import Callable, Iterator
from pathlib import Path

import pandas as pd

import rlga_ray
from tests.support.cluster import LoopbackCluster
from tests.support.commands import rlga

SIZES = (100, 1_000, 10_000)
INSTANCE_COUNTS = (4, 40)
EXPERIMENT = """
instances = ["{count}/*.vrp"]
stop.generations = 20
methods.RL.controller = "q-learning"
methods.Random.controller = "random"
methods.Fixed = {{}}
"""
TRAINING = """
instances = ["{count}/*.vrp"]
runs = 1
stop.generations = 20
training.rounds = 1
methods.Learned.controller = "learned"
"""
Row = tuple[str, float]


def seconds(call: Callable[[], object], repeats: int = 3) -> float:
    times = []
    for _ in range(repeats):
        started = time.perf_counter()
        with contextlib.redirect_stderr(io.StringIO()):
            call()
        times.append(time.perf_counter() - started)
    return min(times)


def command(*arguments: object, repeats: int = 3, **options: object) -> float:
    return seconds(lambda: rlga(*arguments, **options), repeats)


def without_input() -> Iterator[Row]:
    for engine in ("paper", "memetic"):
        empty_cache = os.environ | {"NUMBA_CACHE_DIR": tempfile.mkdtemp(dir=".")}
        solve = "solve", "gen-n21-k4-s1", "--engine", engine, "--generations", 1
        yield f"first `solve`, {engine} engine", command(*solve, repeats=1, env=empty_cache)
    for arguments in (["--help"], ["instances", "list"], ["doctor"]):
        yield f"`{' '.join(arguments)}`", command(*arguments)


def on_an_instance(customers: int) -> Iterator[Row]:
    path, routes = Path(f"{customers}.vrp"), Path(f"{customers}.sol")
    generate = "instances", "generate", "--customers", customers, "--seed", 77, "--out", path
    yield "`instances generate`", command(*generate)
    yield "`solve --seconds 1`", command("solve", path, "--seconds", 1, "--out", routes)
    yield "`check`", command("check", path, routes)
    yield "`load_instance()`", seconds(lambda: rlga_ray.load_instance(path))
    instance = rlga_ray.load_instance(path)
    arrays = {"coordinates": instance.points, "demands": instance.demands}
    yield (
        "`from_arrays()`",
        seconds(lambda: rlga_ray.from_arrays(**arrays, capacity=instance.capacity)),
    )
    frame = pd.DataFrame(instance.points, columns=["x", "y"]).assign(demand=instance.demands)
    yield "`from_frame()`", seconds(lambda: rlga_ray.from_frame(frame, instance.capacity))
    yield "`solve(seconds=1)`", seconds(lambda: rlga_ray.solve(instance, seconds=1), repeats=2)
    solution = rlga_ray.solve(instance, generations=1)
    yield "`check()`", seconds(lambda: rlga_ray.check(instance, solution.routes))
    yield "`write_solution()`", seconds(lambda: rlga_ray.write_solution(solution, routes))


def on_an_experiment(count: int) -> Iterator[Row]:
    Path(f"{count}").mkdir()
    for seed in range(100, 100 + count):
        rlga("instances", "generate", "--customers", 50, "--seed", seed, "--out", count)
    experiment, training, out = Path(f"{count}.toml"), Path(f"t{count}.toml"), f"out-{count}"
    experiment.write_text(EXPERIMENT.format(count=count))
    training.write_text(TRAINING.format(count=count))
    yield "`run --dry-run`", command("run", experiment, "--dry-run")
    yield "`run`", command("run", experiment, "--out", out, repeats=1)
    yield "`run`, with nothing left to do", command("run", experiment, "--out", out, repeats=1)
    yield "`status`", command("status", out)
    yield "`report`", command("report", out, repeats=1)
    yield "`train`, one round", command("train", training, "--out", f"{count}.json", repeats=1)
    yield "`run()`", seconds(lambda: rlga_ray.run(experiment, f"api-{count}"), repeats=1)
    yield "`load_results().traces`", seconds(lambda: rlga_ray.load_results(out).traces)
    with LoopbackCluster() as cluster:
        cluster.start_head(dashboard=True)
        cluster.add_node(cores=2)
        for turn in ("first", "next"):
            submit = "submit", experiment, "--address", cluster.url, "--out", f"{turn}-{count}"
            yield f"`submit`, a cluster's {turn} job", command(*submit, repeats=1)


def show(title: str, columns: dict[str, Iterator[Row]]) -> None:
    table = pd.DataFrame({name: dict(rows) for name, rows in columns.items()})
    print(f"\n| {title} | {' | '.join(table)} |\n| --- |{' ---: |' * len(columns)}")
    for name, row in table.iterrows():
        cells = (f"{value:.2g}" if value < 1 else f"{value:.1f}" for value in row)
        print(f"| {name} | {' | '.join(cells)} |", flush=True)


if __name__ == "__main__":
    if not isolation.IS_ISOLATED:
        sys.exit("this needs a network namespace, because Ray's own commands contact the outside")
    with tempfile.TemporaryDirectory() as folder, contextlib.chdir(folder):
        os.environ["XDG_DATA_HOME"] = folder
        show("without input", {"seconds": without_input()})
        show("customers", {f"{size:,}": on_an_instance(size) for size in SIZES})
        show("trials", {f"{15 * count}": on_an_experiment(count) for count in INSTANCE_COUNTS})
