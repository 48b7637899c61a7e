import pytest

from rlga_ray.control.actions import Rates, action_count, action_of, rates_of
from rlga_ray.control.settings import ControlSettings
from rlga_ray.control.states import STATE_NAMES, assess, first_state

PAPER = ControlSettings()


def test_table_1():
    table = {
        500: [200, 150, 100, 50, 25],
        900: [150, 112.5, 75, 37.5, 18.75],
        980: [100, 75, 50, 25, 12.5],
        999: [50, 37.5, 25, 12.5, 6.25],
        1000: [0, 0, -10, -20, -30],
        1001: [-1000, -1500, -2000, -2500, -3000],
    }
    for best, rewards in table.items():
        assert [assess(PAPER, 1000, best, d).reward for d in (0.9, 0.7, 0.5, 0.3, 0.1)] == rewards


@pytest.mark.parametrize(
    ("best", "level"),
    [
        *[(10001, "Increased"), (10000, "Stalled"), (9999, "VLC"), (9901, "VLC"), (9900, "LC")],
        *[(9501, "LC"), (9500, "HC"), (7501, "HC"), (7500, "VHC"), (0, "VHC")],
    ],
)
def test_change_boundaries(best, level):
    assert STATE_NAMES[assess(PAPER, 10000, best, 1).state] == f"{level}/VHD"


@pytest.mark.parametrize(
    ("unique", "level"),
    [
        *[(1, "VLD"), (200, "VLD"), (201, "LD"), (400, "LD"), (401, "MD")],
        *[(600, "MD"), (601, "HD"), (800, "HD"), (801, "VHD"), (1000, "VHD")],
    ],
)
def test_diversity_boundaries(unique, level):
    assert STATE_NAMES[assess(PAPER, 5, 5, unique / 1000).state] == f"Stalled/{level}"


def test_thirty_states_and_a_hundred_actions():
    assert (len(set(STATE_NAMES)), STATE_NAMES[first_state(PAPER)]) == (30, "VHC/VHD")
    tenths = [step / 10 for step in range(1, 11)]
    actions = [rates_of(PAPER, action) for action in range(action_count(PAPER))]
    assert actions == [Rates(crossover, mutation) for mutation in tenths for crossover in tenths]
    assert [action_of(PAPER, rates) for rates in actions] == list(range(100))
    assert action_of(PAPER, Rates(0.65, 0.3)) is None
