"""NumPy in CuPy's place, for the CUDA simulator.

It offers only what has been checked against CuPy's documentation, refuses host arrays as CuPy
does, and counts what is read back.
"""

import functools
from types import SimpleNamespace

import numpy as np

FUNCTIONS = ["arange", "concatenate", "copyto", "minimum", "sort", "stack", "where", "zeros"]
traffic = SimpleNamespace(reads=0, bytes=0)
memory = SimpleNamespace(free=1 << 40)


def _on_host(value):
    if isinstance(value, list | tuple):
        return type(value)(map(_on_host, value))
    if isinstance(value, np.ndarray) and not isinstance(value, DeviceArray):
        raise TypeError("a host array has met a device array")
    return value.view(np.ndarray) if isinstance(value, DeviceArray) else value


def _on_device(function):
    def call(*arguments, **options):
        result = function(*_on_host(arguments), **{k: _on_host(v) for k, v in options.items()})
        return None if result is None else np.asarray(result).view(DeviceArray)

    return call


def _reading(method):
    def read(array):
        traffic.reads, traffic.bytes = traffic.reads + 1, traffic.bytes + array.nbytes
        return method(_on_host(array))

    return read


class DeviceArray(np.ndarray):
    def __array_ufunc__(self, ufunc, method, *inputs, **options):
        return _on_device(getattr(ufunc, method))(*inputs, **options)

    def __getitem__(self, index):
        return _on_device(np.ndarray.__getitem__)(self, index)

    def __setitem__(self, index, value):
        _on_device(np.ndarray.__setitem__)(self, index, value)

    take = _on_device(np.ndarray.take)
    tolist = _reading(np.ndarray.tolist)
    __int__, __float__, __bool__ = map(_reading, (int, float, bool))


def asarray(values):
    return np.array(values).view(DeviceArray)


asnumpy = _reading(functools.partial(np.array, order="C"))
globals().update({name: _on_device(getattr(np, name)) for name in FUNCTIONS})

cuda = SimpleNamespace(
    runtime=SimpleNamespace(
        getDeviceCount=lambda: 1,
        getDevice=lambda: 0,
        getDeviceProperties=lambda _: {
            "name": b"simulator",
            "major": 9,
            "minor": 0,
            "totalGlobalMem": 1 << 40,
        },
        memGetInfo=lambda: (memory.free, 1 << 40),
        driverGetVersion=lambda: 13000,
        runtimeGetVersion=lambda: 13000,
    )
)


def get_default_memory_pool():
    return SimpleNamespace(free_bytes=lambda: 0, free_all_blocks=lambda: None)


def view(argument):
    """In place of `cuda_compiler.view`: simulated kernels take plain arrays."""
    if hasattr(argument, "_fields"):
        return type(argument)(*map(view, argument))
    return _on_host(argument)
