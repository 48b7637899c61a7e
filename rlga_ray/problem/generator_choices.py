"""The generator's design choices, apart from it so that `rlga --help` needs no NumPy."""

from typing import Literal

Depot = Literal["central", "eccentric", "random"]
Layout = Literal["random", "clustered", "mixed"]
Demand = Literal["unit", "1-10", "5-10", "1-100", "50-100", "quadrant", "many-small"]
