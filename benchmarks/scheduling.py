"""The cost of running trials: rlga beside Ray Tune and a process pool, and at scale.

Usage: python benchmarks/scheduling.py [peers] [scale]      (needs `pip install 'ray[tune]'`)

Rates and shares of time are taken between the first trial's end and the last one's, so start-up
is left out for all three. Only rlga stores its results.
"""

import functools
import subprocess
import sys
import tempfile
import time
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path

import pandas as pd
import psutil

from rlga_ray.cluster.connection import private_ray
from rlga_ray.cluster.launch import prepare
from rlga_ray.cluster.options import RunOptions
from rlga_ray.experiment.folder import Folder
from rlga_ray.experiment.loading import load_experiment
from rlga_ray.search.stop import Stop
from rlga_ray.workflow.run import run_to_table

WORKERS = 2
INSTANCE = "gen-n21-k4-s1"
TINY, ONE_SECOND = {"generations": 1}, {"seconds": 1.0}


def experiment_file(folder: Path, runs: int, stop: dict) -> Path:
    [(limit, value)] = stop.items()
    path = folder / "experiment.toml"
    path.write_text(
        f'instances = ["{INSTANCE}"]\nruns = {runs}\nstop.{limit} = {value}\n'
        '[methods.RL-GA]\ncontroller = "q-learning"\npopulation_factor = 5\n'
    )
    return path


def one_trial(seed: int, stop: dict) -> tuple[float, float]:
    """When the trial ended, and its own seconds."""
    from rlga_ray.problem import library
    from rlga_ray.search import backend, fixed_point, runner, self_check, settings, trial

    cpu = backend.Backend()
    if not hasattr(runner, "benchmark_problem"):  # once a process; Tune copies our globals
        self_check.small_trials(cpu, "paper")
        [instance] = library.load_instances([INSTANCE])
        runner.benchmark_problem = fixed_point.FixedPoint(instance, cpu)
    chosen = settings.Settings(controller="q-learning", population_factor=5)
    planned = trial.Trial(chosen, Stop(**stop), seed)
    seconds = runner.advance(runner.benchmark_problem, planned).progress.seconds
    return time.time(), seconds


def with_rlga(runs: int, stop: dict, folder: Path) -> list[tuple[float, float]]:
    ends: list[float] = []
    loaded = load_experiment(experiment_file(folder, runs, stop))
    launch = prepare(loaded, RunOptions(workers=WORKERS, device="cpu"))

    def note(standing) -> None:
        ends.extend([time.time()] * (standing.done - len(ends)))

    run_to_table(launch, Folder(folder / "out"), print, note)
    return list(zip(ends, pd.read_parquet(folder / "out/trials.parquet")["seconds"], strict=True))


def with_pool(runs: int, stop: dict, _folder: Path) -> list[tuple[float, float]]:
    with ProcessPoolExecutor(WORKERS) as pool:
        return list(pool.map(functools.partial(one_trial, stop=stop), range(runs)))


def with_tune(runs: int, stop: dict, folder: Path) -> list[tuple[float, float]]:
    with private_ray(WORKERS, gpus=0):
        from ray import tune

        grid = tune.Tuner(
            lambda config: {"timing": one_trial(config["seed"], stop)},
            param_space={"seed": tune.grid_search(list(range(runs)))},
            tune_config=tune.TuneConfig(reuse_actors=True),
            run_config=tune.RunConfig(storage_path=str(folder), verbose=0),
        ).fit()
        return [result.metrics["timing"] for result in grid]


def compare_with_peers() -> None:
    print("| runner | tiny trials a second | busy on one-second trials |\n| --- | ---: | ---: |")
    runners = [("rlga", with_rlga, 10_000), ("process pool", with_pool, 10_000)]
    for name, runner, tiny_runs in [*runners, ("Ray Tune", with_tune, 300)]:
        figures = []
        for runs, stop in [(tiny_runs, TINY), (40, ONE_SECOND)]:
            with tempfile.TemporaryDirectory() as folder:
                timings = sorted(runner(runs, stop, Path(folder)))[WORKERS - 1 :]
            span = timings[-1][0] - timings[0][0]
            busy = sum(seconds for _, seconds in timings[1:]) / (WORKERS * span)
            figures.append(((len(timings) - 1) / span, busy))
        print(f"| {name} | {figures[0][0]:,.0f} | {figures[1][1]:.1%} |", flush=True)


def timed(*arguments: object) -> tuple[float, float]:
    """Seconds, and the peak MiB of the command's own process."""
    command, peak = [sys.executable, "-m", "rlga_ray", *map(str, arguments)], 0
    start = time.perf_counter()
    process = psutil.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
    while process.poll() is None:
        peak = max(peak, process.memory_info().rss)
        time.sleep(0.02)
    assert process.returncode == 0, command
    return time.perf_counter() - start, peak / 2**20


def measure_scale() -> None:
    print("| trials | run | driver's peak | resumed | with its report | status |")
    print("| ---: " * 6 + "|")
    for runs in (5_000, 50_000):
        with tempfile.TemporaryDirectory() as name:
            out = Path(name, "out")
            run = "run", experiment_file(Path(name), runs, TINY), "--out", out
            (seconds, peak), (status, _) = timed(*run), timed("status", out)
            experiment_file(Path(name), runs + 1, TINY)  # one trial left, so that Ray starts
            started = time.time()
            again, second_peak = timed(*run)
            resumed = max(part.stat().st_mtime for part in out.glob("store/parts/*")) - started
        times = " | ".join(f"{value:.1f} s" for value in (resumed, again, status))
        print(f"| {runs:,} | {seconds:.1f} s | {max(peak, second_peak):.0f} MiB | {times} |")


if __name__ == "__main__":
    for part in sys.argv[1:] or ["peers", "scale"]:
        {"peers": compare_with_peers, "scale": measure_scale}[part]()
