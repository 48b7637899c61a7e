"""All GPU tests and benchmarks, within eight minutes, written to a file with the hardware.

Usage: python -m benchmarks.gpu [--out FILE] [--without-ray] [--device cpu]

Each step is a process of its own and ends when its time is up. `--device cpu` rehearses the steps
on a machine without a GPU.
"""

import argparse
import shutil
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from joblib import cpu_count

from rlga_ray.problem.generator import generate
from rlga_ray.problem.library import load_instances
from rlga_ray.search.devices import open_backend
from rlga_ray.search.fixed_point import FixedPoint
from rlga_ray.search.runner import Batch
from rlga_ray.search.settings import Settings
from rlga_ray.search.stop import Stop
from rlga_ray.search.trial import Trial

RLGA = [sys.executable, "-m", "rlga_ray"]
TOTAL_SECONDS = 470
LARGE = ["solve", "Ghent1", "--seconds", "60"]


def pace(
    device: str, instance, settings: Settings, trials: int, seconds: float
) -> tuple[float, int]:
    """Seconds a generation of a batch, and the children in one."""
    problem = FixedPoint(instance, open_backend(device))
    batch = Batch(problem, [Trial(settings, Stop(seconds=1e6), seed) for seed in range(trials)])
    batch.work(0.2)  # CuPy compiles its own kernels on first use
    progress = batch.runs[0].progress
    before = progress.seconds, progress.generations
    batch.work(seconds)
    each = (progress.seconds - before[0]) / (progress.generations - before[1])
    return each, trials * batch.engine.children


def time_kernels(device: str) -> None:
    agent = Settings(controller="q-learning")
    for customers in (50, 200):
        instance, _ = generate(customers, seed=110, route_size=10)
        paces = pace("cpu", instance, agent, 1, 1), pace(device, instance, agent, 15, 1)
        core, gpu = (children / each for each, children in paces)
        print(
            f"{customers} customers, 15 trials: {gpu:,.0f} children a second, "
            f"{gpu / core:.1f} times one core"
        )
    [instance] = load_instances(["X-n856-k95"])
    each, children = pace(device, instance, agent, 1, 2)
    print(f"X-n856-k95, a population of {children // 2:,}: {each:.4f} s a generation")


def steps(device: str, with_ray: bool, scratch: Path) -> list[tuple[str, int, list]]:
    """A title, the most seconds, and a command. Those that compile come first."""
    tests = [
        sys.executable,
        "-m",
        "pytest",
        "-q",
        Path(__file__).parents[1] / "tests/cuda/test_on_gpu.py",
    ]
    sanitizer = [shutil.which("compute-sanitizer") or "compute-sanitizer", "--error-exitcode", "1"]
    large = [*RLGA, *LARGE, "--out", scratch / "large.sol"]
    listed = [
        ("Hardware and self-check", 90, [*RLGA, "doctor"]),
        ("Equal results", 150, [*tests, *([] if with_ray else ["-k", "not experiment"])]),
        ("compute-sanitizer", 45, [*sanitizer, *RLGA, "doctor"]),
        ("Kernels", 40, [sys.executable, "-m", "benchmarks.gpu", "--kernels", "--device", device]),
        ("Ghent1 on the device", 80, [*large, "--device", device]),
    ]
    with_actors = [
        (f"Ghent1 on {cpu_count()} cores", 80, [*large, "--workers", str(cpu_count())]),
        (
            "The paper experiment",
            150,
            [*RLGA, "run", "paper", "--device", device, "--out", scratch / "paper"],
        ),
    ]
    return listed + with_actors * with_ray


def run_step(command: list, seconds: float) -> tuple[bool, str]:
    started = time.monotonic()
    try:
        process = subprocess.Popen(
            command, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True
        )
    except FileNotFoundError:
        return False, f"{command[0]} is not installed."
    try:
        printed, _ = process.communicate(timeout=seconds)
    except subprocess.TimeoutExpired:
        process.terminate()  # not kill, so that a private Ray is taken down
        printed = process.communicate()[0] + "\nStopped: its time was up."
    tail = "\n".join(printed.strip().splitlines()[-30:])
    took = f"Exit status {process.returncode} after {time.monotonic() - started:.0f} s."
    return process.returncode == 0, f"{took}\n\n```\n{tail}\n```"


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--out", type=Path, default=Path("gpu-figures.md"))
    parser.add_argument("--without-ray", action="store_true")
    parser.add_argument("--device", choices=["cuda", "cpu"], default="cuda")
    parser.add_argument("--kernels", action="store_true", help="only time the kernels, and print")
    asked = parser.parse_args()
    if asked.kernels:
        time_kernels(asked.device)
        sys.exit()

    deadline, sections, failures = (
        time.monotonic() + TOTAL_SECONDS,
        [f"# Device: {asked.device}"],
        0,
    )
    with tempfile.TemporaryDirectory() as folder:
        for title, most, command in steps(asked.device, not asked.without_ray, Path(folder)):
            left = min(most, deadline - time.monotonic())
            has_passed, text = run_step(command, left) if left > 0 else (False, "No time was left.")
            failures += not has_passed
            sections.append(f"## {title}\n\n{text}")
            asked.out.write_text("\n\n".join(sections) + "\n")
            print(sections[-1], flush=True)
    sys.exit(failures > 0)
