"""From a controller's name to its class."""

import functools
import hashlib
import sys
from types import ModuleType

from rlga_ray.control.base import Controller, RandomRates
from rlga_ray.control.learned import Learned
from rlga_ray.control.settings import ControlSettings
from rlga_ray.control.tabular import QLearning, Sarsa
from rlga_ray.errors import InputError, suggestion

_BUILT_IN = {
    "fixed": Controller,
    "doe": Controller,  # the plan has already put the pilot's choice into the settings
    "random": RandomRates,
    "q-learning": QLearning,
    "sarsa": Sarsa,
    "learned": Learned,
}


def make_controller(settings: ControlSettings) -> Controller:
    if settings.controller_source is None:
        return _BUILT_IN[settings.controller](settings)
    return own_controller(settings.controller, settings.controller_source)(settings)


@functools.cache
def own_controller(reference: str, source: str) -> type[Controller]:
    """A user's class, from its file's text: that travels, so workers need no copy of the file."""
    file_name, _, class_name = reference.rpartition(":")
    module = ModuleType(f"rlga_controller_{hashlib.sha256(source.encode()).hexdigest()[:12]}")
    sys.modules[module.__name__] = module  # dataclasses look their module up
    try:
        exec(compile(source, file_name, "exec"), vars(module))
    except Exception as error:
        raise InputError(f"{file_name} does not load: {type(error).__name__}: {error}") from error
    classes = {
        name: value
        for name, value in vars(module).items()
        if isinstance(value, type) and issubclass(value, Controller)
    }
    if class_name not in classes:
        hint = suggestion(class_name, classes)
        raise InputError(f"{file_name} has no subclass of Controller named {class_name!r}{hint}")
    return classes[class_name]
