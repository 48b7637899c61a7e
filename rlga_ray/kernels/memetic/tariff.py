"""What each route pays for overload and earns for spare room.

Capacity is worth more the farther from the depot it is used, so one price for all routes is too
high near the depot, where it forbids overload, or too low far away, where overload never ends.
A credit for room, at nearly the same worth, makes it cheap to pass a customer from one full route
to the next, and so lets chains of such moves form step by step.
"""

from rlga_ray.kernels.compiler import portable, subroutine
from rlga_ray.kernels.integers import int64, unsigned
from rlga_ray.kernels.memetic.layout import (
    CREDITED_ROOM,
    EMPTY_ROUTES,
    FEE,
    FEWEST_ROUTES,
    LOAD_CHARGES,
    LOAD_SHIFT,
    MILD_OVERLOAD,
    SEVERITY,
    STEEP_PRICE,
    Chain,
    Tactics,
    Task,
)
from rlga_ray.kernels.memetic.links import successor
from rlga_ray.kernels.network import DEPOT, Array, Network, distance

HIGHEST_PRICE = float(1 << 31)
_CREDIT_BITS = 30  # the low ones of a route's tariff; its price, a sum of three, is above them
_HIGHEST_CREDIT = (1 << _CREDIT_BITS) - 1


@portable
def room_credit(chain: Chain, route: int) -> int:
    return int64(chain.tariffs[unsigned(route)] & _HIGHEST_CREDIT)


@portable
def load_price(chain: Chain, route: int) -> int:
    return int64(chain.tariffs[unsigned(route)] >> _CREDIT_BITS)


@portable
def added_charge(chain: Chain, route: int, old_excess: int, new_excess: int) -> int:
    """As the load over capacity changes. Beyond a mild overload the price is steep everywhere."""
    tally = chain.tally
    shift, mild, credited = tally[LOAD_SHIFT], tally[MILD_OVERLOAD], -tally[CREDITED_ROOM]
    rounding = (1 << shift) - 1
    old, new = (old_excess + rounding) >> shift, (new_excess + rounding) >> shift
    overload = max(new, 0) - max(old, 0)
    charge = load_price(chain, route) * overload
    charge += room_credit(chain, route) * (max(new, credited) - max(old, credited) - overload)
    charge += tally[STEEP_PRICE] * (max(new, mild) - max(old, mild))
    return int64(charge + tally[FEE] * int64(new > 0) - tally[FEE] * int64(old > 0))


@subroutine
def set_tariff(
    network: Network, tactics: Tactics, task: Task, chain: Chain, surcharges: Array
) -> None:
    """From where the routes lie now. One that stays overloaded gets a growing surcharge."""
    tally, first_route = chain.tally, len(network.demands)
    tally[LOAD_SHIFT], tally[CREDITED_ROOM] = tactics.load_shift, tactics.credited_room
    tally[MILD_OVERLOAD], tally[STEEP_PRICE] = tactics.mild_overload, tactics.steep_price
    tally[FEE] = _capped(task.fee * chain.prices[SEVERITY])
    base = _capped(task.base_price * chain.prices[SEVERITY])
    tally[LOAD_CHARGES] = demand = 0
    for route in range(first_route, len(chain.links)):
        worth = _round_trip(network, chain, route) // max(network.capacity >> tactics.load_shift, 1)
        excess, surcharge = chain.loads[route] - network.capacity, surcharges[route - first_route]
        if excess > 0:
            surcharge += _capped((surcharge + worth + base) * task.surcharge_growth)
        else:
            surcharge -= int64(surcharge * task.surcharge_decay)
        surcharge = surcharges[route - first_route] = min(surcharge, int64(HIGHEST_PRICE))
        price = base + surcharge + _capped(worth * task.radial_price)
        credit = min(_capped(worth * task.radial_credit), _HIGHEST_CREDIT)
        chain.tariffs[route] = (price << _CREDIT_BITS) | credit
        tally[LOAD_CHARGES] += added_charge(chain, route, 0, excess)
        demand += chain.loads[route]
    # Closing a route that the demand needs would pay at once, and be hard to take back.
    in_use = len(chain.links) - first_route - tally[EMPTY_ROUTES]
    needed = min((demand + network.capacity - 1) // network.capacity, in_use)
    tally[FEWEST_ROUTES] = max(network.fewest_routes, needed)


@portable
def _round_trip(network: Network, chain: Chain, route: int) -> int:
    """To the route's average customer."""
    total, customer = 0, successor(chain, route)
    while customer != route:
        total += distance(network, DEPOT, customer)
        customer = successor(chain, customer)
    return 2 * total // max(int64(chain.sizes[route]), 1)


@portable
def _capped(product: float) -> int:
    # A lone product is the same on every device; one with a sum might be fused.
    return int64(min(product, HIGHEST_PRICE))
