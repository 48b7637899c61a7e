"""`rlga solve` on large instances: time to a first solution, memory, and a second worker.

Usage: python benchmarks/scale.py [size] [flanders] [workers]
"""

import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from rlga_ray.problem.catalog import catalog

RLGA = [sys.executable, "-m", "rlga_ray"]


def solve(*arguments: object) -> tuple[float, float, float]:
    """The cost, the seconds of the whole command, and its peak MiB."""
    start = time.perf_counter()
    command = [*RLGA, "solve", *map(str, arguments)]
    process = subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL)
    printed = process.stdout.read()
    _, status, usage = os.wait4(process.pid, 0)
    assert status == 0, command
    return float(printed.split()[-1]), time.perf_counter() - start, usage.ru_maxrss / 1024


def gap(name: str, cost: float) -> str:
    return f"{100 * (cost / catalog()[name].best_known.cost - 1):.3f}%"


def size() -> None:
    with tempfile.TemporaryDirectory() as folder:
        for customers in (10_000, 100_000):
            path = Path(folder, f"{customers}.vrp")
            generate = ["instances", "generate", f"--customers={customers}", f"--out={path}"]
            subprocess.run([*RLGA, *generate], check=True, capture_output=True)
            if customers == 10_000:
                solve(path, "--seconds", 0.001)  # compiles, if need be
            _, seconds, memory = solve(path, "--seconds", 0.001)
            print(f"{customers:,} customers: a solution in {seconds:.1f} s, {memory:.0f} MiB")


def flanders() -> None:
    cost, seconds, memory = solve("Flanders2", "--seconds", 60)
    print(f"Flanders2: {gap('Flanders2', cost)} in {seconds:.1f} s, {memory:.0f} MiB")


def workers() -> None:
    """In 60% of the time that `peers.py` gives one worker."""
    for seed in (1, 2, 3):
        cost, seconds, _ = solve("Ghent1", "--seconds", 36, "--workers", 2, "--seed", seed)
        print(f"Ghent1, two workers, seed {seed}: {gap('Ghent1', cost)} in {seconds:.1f} s")


if __name__ == "__main__":
    for part in sys.argv[1:] or ["size", "flanders", "workers"]:
        {"size": size, "flanders": flanders, "workers": workers}[part]()
