"""The arrays of a batch, grouped by role. `nodes` counts node 0, customers and route depots."""

from typing import NamedTuple

from rlga_ray.kernels.compiler import portable
from rlga_ray.kernels.integers import int64
from rlga_ray.kernels.network import Array

UNSERVED = 0  # the route of a customer that is in none
NO_COST = 1 << 60
VECTOR = 8  # hot loops run a multiple of this, since a remainder is several times as slow

# Places in Chain.tally.
COST, OVERLOAD, OVERTIME, EMPTY_ROUTES, LOAD_CHARGES = range(5)  # the totals, which `undo` restores
TOTALS = 5  # the next five places hold them as of the last commit
LOGGED, ROUTES_LOGGED, REMOVED, RUINED, UNSAVED, FOCUSED = range(10, 16)  # the lengths of lists
SPARE_ROUTE, BEST_COST, FEWEST_ROUTES = range(16, 19)
# The part of the tariff that all routes share; see `tariff`.
LOAD_SHIFT, CREDITED_ROOM, MILD_OVERLOAD, STEEP_PRICE, FEE = range(19, 24)
TALLY_SIZE = 24

NODE_ENTRY, ROUTE_ENTRY = 3, 4  # words in Chain.log and Chain.route_log

# Places in a member's prices.
SEVERITY, TIME_PRICE = 0, 1

# What a member does in a generation.
IDLE, FOUNDING, BREEDING = range(3)


class Neighbourhood(NamedTuple):
    nearest: Array  # uint32 (n + 1, k): each customer's nearest others, nearest first
    distances: Array  # int32 (n + 1, k): to them
    thresholds: Array  # float64 (1024,): quantiles of the exponential distribution


class Tactics(NamedTuple):
    """What holds for all generations and trials of a batch."""

    population: int
    longest_string: int
    first_neighbours: int  # always tried; derived in the kernel, it would halve the vectors
    insertion_neighbours: int
    scanned_routes: int  # at whose ends a customer is tried
    reconnection_slack: int  # the distance that a reconnection may add, in the hope of a repair
    repairable_load: int  # and the overload
    brood: int  # exchanges tried for one child
    most_routes: int  # in one exchange
    leg_reward: int  # in choosing among them, for each leg that one changes
    least_focus: int
    load_shift: int  # prices are for 2**load_shift units of demand
    credited_room: int
    mild_overload: int
    steep_price: int
    feasible_share: float  # of the steps, under a length limit
    price_step: float  # a power of two, so that 1 + x * price_step is the same fused or not
    highest_time_price: float


class Task(NamedTuple):
    """One trial's generation. It travels as a row of floats."""

    phase: int
    stages: int = 1  # the tariff is set anew for each
    steps: int = 0  # in a stage
    mean_removed: int = 1
    temperature: float = 0.0
    cooling: float = 1.0  # the factor a step
    base_price: float = 0.0  # of overload, times the member's severity
    radial_price: float = 0.0  # of overload, in the worth of capacity where the route lies
    radial_credit: float = 0.0  # for spare room, in the same
    fee: float = 0.0  # for any overload at all, times the severity
    surcharge_growth: float = 0.0
    surcharge_decay: float = 0.0
    crossover_chance: int = 0
    mutation_chance: int = 0
    least_difference: float = 0.0  # as a share of the founders' spread
    entrants: int = 1  # in the tournament for a parent


class Chain(NamedTuple):
    """One solution under change. The host holds these arrays with a row for each lane."""

    links: Array  # int64 (nodes,): successor, predecessor and route; see `links`
    legs: Array  # int64 (nodes,): the distances to the first two
    loads: Array  # int64 (nodes,), by route
    lengths: Array  # int64 (nodes,), by route; kept only if the network is constrained
    sizes: Array  # int32 (nodes,), by route
    tariffs: Array  # int64 (nodes,), by route: its price and its credit; see `tariff`
    tally: Array  # int64 (TALLY_SIZE,)
    prices: Array  # float64 (2,)
    log: Array  # int64 (NODE_ENTRY * entries,): a node, its links and its legs before each change
    route_log: Array  # int64 (ROUTE_ENTRY * entries,): a route, its load, size and length
    removed: Array  # uint32 (nodes,)
    ruined: Array  # uint32 (nodes + VECTOR,): the routes that `recreate` is sure to try
    keys: Array  # int64 (nodes,): scratch
    marks: Array  # uint8 (nodes,): scratch, all zero between uses
    focus: Array  # uint32 (nodes,): the customers around which annealing works
    unsaved: Array  # uint32 (nodes + 1,): nodes changed since the best was saved
    is_unsaved: Array  # uint8 (nodes,)


class Pool(NamedTuple):
    """A row for each member, one trial's after another's. An individual is its successors."""

    current: Array  # uint32 (rows, nodes): a founder may be infeasible
    objectives: Array  # int64 (rows,): of `current`, under the last tariff
    best: Array  # uint32 (rows, nodes): the best feasible state of each
    costs: Array  # int64 (rows,): of `best`; NO_COST if there is none yet
    prices: Array  # float64 (rows, 2)
    surcharges: Array  # int64 (rows, routes)
    spreads: Array  # int64 (rows,): the mean difference between the trial's founders
    parents: Array  # int64 (rows,): the member that each row's child comes from
    children: Array  # uint32 (rows, nodes)
    child_costs: Array  # int64 (rows,)
    is_admitted: Array  # bool (rows,): whether the child may replace its parent


@portable
def task_of(tasks: Array, trial: int) -> Task:
    return Task(
        int64(tasks[trial, 0]),
        int64(tasks[trial, 1]),
        int64(tasks[trial, 2]),
        int64(tasks[trial, 3]),
        tasks[trial, 4],
        tasks[trial, 5],
        tasks[trial, 6],
        tasks[trial, 7],
        tasks[trial, 8],
        tasks[trial, 9],
        tasks[trial, 10],
        tasks[trial, 11],
        int64(tasks[trial, 12]),
        int64(tasks[trial, 13]),
        tasks[trial, 14],
        int64(tasks[trial, 15]),
    )


@portable
def chain_of(lanes: Chain, lane: int) -> Chain:
    return Chain(
        lanes.links[lane],
        lanes.legs[lane],
        lanes.loads[lane],
        lanes.lengths[lane],
        lanes.sizes[lane],
        lanes.tariffs[lane],
        lanes.tally[lane],
        lanes.prices[lane],
        lanes.log[lane],
        lanes.route_log[lane],
        lanes.removed[lane],
        lanes.ruined[lane],
        lanes.keys[lane],
        lanes.marks[lane],
        lanes.focus[lane],
        lanes.unsaved[lane],
        lanes.is_unsaved[lane],
    )
