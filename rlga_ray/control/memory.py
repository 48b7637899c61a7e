"""A controller's attributes as arrays, so that a trial can be saved and moved without pickle."""

import ast
from typing import Any

import numpy as np
from numpy.typing import NDArray

from rlga_ray.control.base import Controller

_LITERAL = ":literal"
_NUMBER = ":number"


def snapshot(controller: Controller) -> dict[str, NDArray[Any]]:
    arrays = {}
    for name, value in vars(controller).items():
        if name == "settings":
            continue
        if isinstance(value, np.ndarray | np.generic) and not value.dtype.hasobject:
            arrays[name] = np.array(value)
        elif isinstance(value, float):
            arrays[name + _NUMBER] = np.array(value)
        else:
            arrays[name + _LITERAL] = np.array(_literal(name, value))
    return arrays


def restore(controller: Controller, arrays: dict[str, NDArray[Any]]) -> None:
    for key, array in arrays.items():
        if key.endswith(_LITERAL):
            setattr(controller, key.removesuffix(_LITERAL), ast.literal_eval(array.item()))
        elif key.endswith(_NUMBER):
            setattr(controller, key.removesuffix(_NUMBER), array.item())
        else:
            setattr(controller, key, array.copy()[()])


def _literal(name: str, value: object) -> str:
    try:
        if ast.literal_eval(repr(value)) == value:
            return repr(value)
    except (ValueError, SyntaxError):
        pass
    raise TypeError(
        f"the controller's attribute {name!r} cannot be saved: keep to NumPy arrays, numbers, "
        "strings, and lists, tuples or dicts of plain finite numbers and strings"
    )
