"""What every controller does, and the two that do not learn."""

from random import Random

from rlga_ray.control.actions import Intensity, Rates, action_count, rates_of
from rlga_ray.control.settings import ControlSettings
from rlga_ray.control.states import Feedback


class Controller:
    """Holds the rates of the settings fixed. Subclasses decide otherwise.

    A trial may move to another process between any two calls. The controller's attributes move
    with it (see `memory`), and `rng` is seeded anew for each decision.
    """

    def __init__(self, settings: ControlSettings) -> None:
        self.settings = settings

    def begin_episode(self) -> Rates:
        return Rates(self.settings.crossover_rate, self.settings.mutation_rate)

    def decide(self, rates: Rates, feedback: Feedback, rng: Random) -> Rates:
        """The next rates, given the ones that were just used and what came of them."""
        return rates

    def intensity(self) -> Intensity:
        """What goes with the rates that were decided last."""
        return Intensity()

    def has_converged(self) -> bool:
        """Whether further episodes would teach it nothing."""
        return False


class RandomRates(Controller):
    def decide(self, rates: Rates, feedback: Feedback, rng: Random) -> Rates:
        return rates_of(self.settings, pick(rng, action_count(self.settings)))


def pick(rng: Random, count: int) -> int:
    # Of Random's methods, only random() is promised to stay the same in later Pythons.
    return int(rng.random() * count)
