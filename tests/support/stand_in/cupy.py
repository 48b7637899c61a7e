"""With this folder on PYTHONPATH and NUMBA_ENABLE_CUDASIM=1, a process has a simulated GPU."""

import sys

from rlga_ray.kernels import cuda_compiler
from tests.support import numpy_as_cupy

cuda_compiler.view = numpy_as_cupy.view
sys.modules["cupy"] = numpy_as_cupy
