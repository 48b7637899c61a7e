"""Kernels compiled without a GPU. `python -m tests.cuda.compilation` reports on every variant."""

import re
import subprocess
import tempfile
from dataclasses import replace
from pathlib import Path
from types import SimpleNamespace
from unittest.mock import patch

from rlga_ray.control.actions import Rates
from rlga_ray.problem.generator import generate
from rlga_ray.search.cuda_backend import CudaBackend
from rlga_ray.search.engine import Order, make_engine
from rlga_ray.search.fixed_point import FixedPoint
from rlga_ray.search.settings import Settings
from rlga_ray.search.stop import Stop
from rlga_ray.search.trial import Trial
from tests.cuda.cases import without_a_matrix
from tests.support import numpy_as_cupy

ARCHITECTURES = ("sm_80", "sm_90")


def launches(instance, engine_name):
    """Every kernel of an engine, with the arguments that the CUDA back end gives it."""
    seen = {}

    class Recording(CudaBackend):
        def launch(self, kernel, count, *arguments):
            seen[kernel] = tuple(map(numpy_as_cupy.view, arguments))

    trial = Trial(Settings(engine=engine_name), Stop(generations=9), seed=0)
    engine = make_engine(FixedPoint(instance, Recording(numpy_as_cupy)), [trial])
    engine.populate([0])
    engine.evolve([Order(0, Rates(1, 1))])
    engine.survey(is_new=False)
    return seen


def to_ptx(kernel, arguments):
    from numba import cuda, int64, typeof

    from rlga_ray.kernels.cuda_compiler import for_cuda

    device = SimpleNamespace(compute_capability=(8, 0))
    with patch("numba.cuda.dispatcher.get_current_device", lambda: device):
        loop = for_cuda(kernel, arguments[0].variant()).py_func
        return cuda.compile_ptx(loop, (int64, int64, typeof(arguments)), cc=(8, 0))[0]


def assemble(ptx, architecture):
    """The registers of a thread and the bytes spilled."""
    from cuda.pathfinder import find_nvidia_binary_utility

    with tempfile.TemporaryDirectory() as folder:
        Path(folder, "kernel.ptx").write_text(ptx)
        command = [find_nvidia_binary_utility("ptxas"), "-v", f"-arch={architecture}", "kernel.ptx"]
        report = subprocess.run(command, cwd=folder, capture_output=True, text=True, check=True)
    [registers] = re.findall(r"Used (\d+) registers", report.stderr)
    return int(registers), sum(map(int, re.findall(r"(\d+) bytes spill", report.stderr)))


if __name__ == "__main__":
    plain, _ = generate(customers=20, seed=0)
    limited = replace(plain, max_length=3000.0)
    cases = [(instance, name) for name in ("paper", "memetic") for instance in (plain, limited)]
    for instance, name in [*cases, *((instance, "memetic") for instance in without_a_matrix())]:
        for kernel, arguments in launches(instance, name).items():
            ptx = to_ptx(kernel, arguments)
            found = [(arch, *assemble(ptx, arch)) for arch in ARCHITECTURES]
            figures = "; ".join("{}: {} registers, {} bytes spilled".format(*row) for row in found)
            print(f"{kernel.__name__}, variant {arguments[0].variant()}: {figures}", flush=True)
