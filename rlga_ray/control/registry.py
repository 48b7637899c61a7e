"""From a controller's name to its class."""

from rlga_ray.control.base import Controller, RandomRates
from rlga_ray.control.settings import ControlSettings
from rlga_ray.control.tabular import QLearning, Sarsa

_CONTROLLERS = {
    "fixed": Controller,
    "doe": Controller,  # the plan has already put the pilot's choice into the settings
    "random": RandomRates,
    "q-learning": QLearning,
    "sarsa": Sarsa,
}


def make_controller(settings: ControlSettings) -> Controller:
    return _CONTROLLERS[settings.controller](settings)
