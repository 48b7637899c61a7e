"""Integer casts for kernels, typed loosely because compiled code mixes them freely with int.

The CUDA simulator runs kernels as plain Python, where NumPy scalars keep their width: widen with
`int64` before doing arithmetic. `unsigned` spares the check for a negative index;
its result must not meet a signed number in arithmetic.
"""

from collections.abc import Callable
from typing import Any

import numpy as np

int64: Callable[[Any], int] = np.int64  # type: ignore[assignment]
uint16: Callable[[Any], int] = np.uint16  # type: ignore[assignment]
uint64 = np.uint64
unsigned: Callable[[Any], int] = np.uint64  # type: ignore[assignment]
