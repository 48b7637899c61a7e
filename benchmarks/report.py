"""Time, memory and size of a report, on many instances and on many runs.

The trials are made up, with traces as long as those of the `paper` experiment.

Usage: python benchmarks/report.py [instances] [runs]
"""

import os
import subprocess
import sys
import tempfile
import time
from concurrent.futures import ProcessPoolExecutor
from dataclasses import replace
from pathlib import Path

import numpy as np

from rlga_ray.control.states import STATE_NAMES
from rlga_ray.experiment.coordinates import store_coordinates
from rlga_ray.experiment.folder import Folder
from rlga_ray.experiment.identity import InstanceFacts, PlannedTrial
from rlga_ray.experiment.manifest import Manifest
from rlga_ray.experiment.records import to_table
from rlga_ray.experiment.spec import Experiment
from rlga_ray.experiment.store import Store
from rlga_ray.problem.generator import generate
from rlga_ray.search.trace import ROW
from rlga_ray.search.trial import Outcome, Progress

METHODS = {"RL-GA": "q-learning", "Fixed-GA": "fixed", "Random-GA": "random"}
CASES = {"instances": (100, 3, 5, 700), "runs": (1, 1, 50_000, 3)}  # the arguments of `fill`
REPORT = "import sys, rlga_ray.cli.report as command; command.report(sys.argv[1])"
BROOD = 2000


def made_up(planned: PlannedTrial, decisions: int) -> Outcome:
    rng = np.random.default_rng(int(planned.trial_id, 16))
    count = round(decisions * rng.uniform(0.75, 1.25))
    trace, steps = np.zeros(count, ROW), np.arange(count)
    improves = rng.random(count) < 10 / (10 + steps**1.3)
    falls = np.cumsum(improves * rng.exponential(100 / (1 + steps)))
    trace["decision"], trace["generation"], trace["offspring"] = steps, 4 * steps, 4 * BROOD * steps
    trace["seconds"] = 0.002 + steps * rng.uniform(0.01, 0.02)
    trace["best"] = trace["mean"] = np.round(rng.normal(1000, 5) + falls[-1] - falls)
    trace["diversity"] = rng.beta(9, 1.5, count)
    trace["state"] = np.where(improves, 15, 20) + (trace["diversity"] < 0.8)
    trace["reward"] = np.where(steps, 50 * improves, np.nan)
    controller = planned.series.settings.controller
    for rate in ("crossover_rate", "mutation_rate"):
        trace[rate] = 0.5 if controller == "fixed" else rng.integers(1, 11, count) / 10
    visits = np.zeros((len(STATE_NAMES), 100), int)
    np.add.at(visits, (trace["state"], rng.integers(100, size=count)), 1)
    memory = {"q": visits * rng.random(), "visits": visits} if controller == "q-learning" else {}

    tour = 1 + rng.permutation(planned.instance.customers)
    routes = [route.tolist() for route in np.array_split(tour, len(tour) // 10)]
    last = trace[-1]
    progress = Progress(int(last["generation"]), int(last["offspring"]), float(last["seconds"]))
    progress.devices = ["cpu"]
    return Outcome(progress, float(last["best"]), routes, "stall", memory, trace)


def fill(path: Path, instance_count: int, methods: int, runs: int, decisions: int) -> None:
    instances = [
        replace(generate(30 + number, seed=number)[0], name=f"made-up-{number}")
        for number in range(instance_count)
    ]
    values = {
        "instances": [instance.name for instance in instances],
        "runs": runs,
        "stop": {"stall": 2000},
        "methods": {name: {"controller": METHODS[name]} for name in list(METHODS)[:methods]},
    }
    facts = {instance.name: InstanceFacts.of(instance) for instance in instances}
    manifest, folder = Manifest(Experiment.parse(values, "benchmark"), facts), Folder(path)
    manifest.write(folder)
    store_coordinates(folder, instances)
    store, trials = Store(folder, print), manifest.plan().known_trials({})
    batch = max(50, len(trials) // 50)
    for start in range(0, len(trials), batch):
        store.append(to_table([(t, made_up(t, decisions)) for t in trials[start : start + batch]]))


def timed_report(path: Path) -> tuple[float, float, float]:
    """Seconds, CPU seconds and peak MiB of a fresh process."""
    start = time.perf_counter()
    process = subprocess.Popen([sys.executable, "-c", REPORT, path], stdout=subprocess.DEVNULL)
    _, status, usage = os.wait4(process.pid, 0)
    assert status == 0
    return time.perf_counter() - start, usage.ru_utime + usage.ru_stime, usage.ru_maxrss / 1024


def measure(case: str) -> str:
    with tempfile.TemporaryDirectory() as name:
        path = Path(name)
        with ProcessPoolExecutor(1) as pool:  # a child would inherit our peak memory
            pool.submit(fill, path, *CASES[case]).result()
        (seconds, cpu, peak), (again, _, _) = timed_report(path), timed_report(path)
        page = (path / "report.html").stat().st_size
        others = [path / "table.tex", *path.glob("figures/*"), *path.glob("solutions/*")]
        total = page + sum(file.stat().st_size for file in others)
    size = " × ".join(f"{count:,}" for count in CASES[case][:3])
    return (
        f"| {size} | {seconds:.1f} s | {cpu:.1f} s | {again:.1f} s | {peak:.0f} MiB "
        f"| {page / 2**20:.1f} MiB | {total / 2**20:.1f} MiB |"
    )


if __name__ == "__main__":
    print("| instances × methods × runs | time | CPU | again | memory | report.html | all files |")
    print("| ---: " * 7 + "|")
    for chosen in sys.argv[1:] or CASES:
        print(measure(chosen), flush=True)
