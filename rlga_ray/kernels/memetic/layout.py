"""The arrays of one trial, grouped by role. `nodes` counts node 0, customers and route depots."""

from typing import NamedTuple

from rlga_ray.kernels.compiler import portable
from rlga_ray.kernels.network import Array

UNSERVED = 0  # the route of a customer that is in none; it counts as too full to join
OVERFULL = 1 << 61
NO_COST = 1 << 60

# Places in Chain.tally.
COST, OVERLOAD, OVERTIME, EMPTY_ROUTES = 0, 1, 2, 3  # the totals, which `undo` restores
TOTALS = 4
LOGGED, REMOVED, GAPS, SPARE_ROUTE, UNSAVED, FOCUSED, BEST_COST = 8, 9, 10, 11, 12, 13, 14
TALLY_SIZE = 16  # places 4 to 7 hold the totals at the last commit

# Places in Chain.prices: what one unit of excess costs.
LOAD_PRICE, TIME_PRICE = 0, 1


class Neighbourhood(NamedTuple):
    nearest: Array  # uint32 (n + 1, k): each customer's nearest others, nearest first
    distances: Array  # int32 (n + 1, k): to them
    thresholds: Array  # float64 (1024,): quantiles of the exponential distribution


class Tactics(NamedTuple):
    mean_removed: int
    longest_string: int
    insertion_neighbours: int
    reconnection_slack: int  # the distance that a reconnection may add, in the hope of a repair
    repairable_load: int  # and the overload
    feasible_share: float
    price_step: float  # a power of two, so that 1 + x * price_step is the same fused or not
    lowest_price: float
    highest_price: float


class Chain(NamedTuple):
    """One solution under change. The host holds these arrays with a row for each lane."""

    successors: Array  # uint32 (nodes,)
    predecessors: Array  # uint32 (nodes,)
    routes: Array  # uint32 (nodes,)
    legs: Array  # int32 (nodes,): the distance to the successor
    loads: Array  # int64 (nodes,), by route
    lengths: Array  # int64 (nodes,), by route; kept only if the network is constrained
    sizes: Array  # int32 (nodes,), by route
    tally: Array  # int64 (TALLY_SIZE,)
    prices: Array  # float64 (2,)
    log: Array  # uint32 (5 * entries,): a node and its four fields before each change
    removed: Array  # uint32 (nodes,)
    gaps: Array  # uint32 (nodes,): the node before each removed string
    keys: Array  # int64 (nodes,): scratch
    marks: Array  # uint8 (nodes,): scratch, all zero between uses
    focus: Array  # uint32 (nodes,): the customers around which annealing works
    unsaved: Array  # uint32 (nodes + 1,): nodes changed since the best was saved
    is_unsaved: Array  # uint8 (nodes,)


class Pool(NamedTuple):
    """The population's rows come first; those of its children follow."""

    best: Array  # uint32 (rows, nodes): the best feasible solution of each
    costs: Array  # int64 (rows,): NO_COST if there is none yet
    current: Array  # uint32 (population, nodes): the members; a founder may be infeasible
    prices: Array  # float64 (population, 2)


class Breeding(NamedTuple):
    is_founding: int  # 1 while the members are annealed as they are, and no child is made
    crossover_chance: int
    mutation_chance: int
    brood: int  # exchanges tried for one child
    most_routes: int  # in one exchange
    least_focus: int


class Schedule(NamedTuple):
    steps: int
    temperature: float
    cooling: float  # the factor a step


@portable
def chain_of(lanes: Chain, lane: int) -> Chain:
    return Chain(
        lanes.successors[lane],
        lanes.predecessors[lane],
        lanes.routes[lane],
        lanes.legs[lane],
        lanes.loads[lane],
        lanes.lengths[lane],
        lanes.sizes[lane],
        lanes.tally[lane],
        lanes.prices[lane],
        lanes.log[lane],
        lanes.removed[lane],
        lanes.gaps[lane],
        lanes.keys[lane],
        lanes.marks[lane],
        lanes.focus[lane],
        lanes.unsaved[lane],
        lanes.is_unsaved[lane],
    )
