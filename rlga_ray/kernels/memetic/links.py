"""A node's place in its route, packed into two words.

Trying a customer beside a node needs all of it. Gathers are the slowest part of that, and a wide
word costs no more to gather than a narrow one.
"""

from rlga_ray.kernels.compiler import portable
from rlga_ray.kernels.integers import int64, unsigned
from rlga_ray.kernels.memetic.layout import Chain
from rlga_ray.kernels.network import Array

NODE_BITS = 21
NODE_MASK = (1 << NODE_BITS) - 1
_ROUTE_SHIFT = 2 * NODE_BITS
_LEG_BITS = 32
_LEG_MASK = (1 << _LEG_BITS) - 1


@portable
def successor(chain: Chain, node: int) -> int:
    return int64(chain.links[unsigned(node)] & NODE_MASK)


@portable
def predecessor(chain: Chain, node: int) -> int:
    return int64((chain.links[unsigned(node)] >> NODE_BITS) & NODE_MASK)


@portable
def route_of(chain: Chain, node: int) -> int:
    return int64((chain.links[unsigned(node)] >> _ROUTE_SHIFT) & NODE_MASK)


@portable
def departure(chain: Chain, node: int) -> int:
    """The distance to the successor."""
    return int64(chain.legs[unsigned(node)] & _LEG_MASK)


@portable
def arrival(chain: Chain, node: int) -> int:
    """The distance from the predecessor."""
    return int64((chain.legs[unsigned(node)] >> _LEG_BITS) & _LEG_MASK)


@portable
def set_route(chain: Chain, node: int, route: int) -> None:
    neighbours = chain.links[unsigned(node)] & ((1 << _ROUTE_SHIFT) - 1)
    chain.links[unsigned(node)] = neighbours | (int64(route) << _ROUTE_SHIFT)


@portable
def join(chain: Chain, origin: int, destination: int, leg: int) -> None:
    start, end = unsigned(origin), unsigned(destination)
    chain.links[start] = (chain.links[start] & ~NODE_MASK) | int64(destination)
    chain.links[end] = (chain.links[end] & ~(NODE_MASK << NODE_BITS)) | (int64(origin) << NODE_BITS)
    chain.legs[start] = (chain.legs[start] & ~_LEG_MASK) | leg
    chain.legs[end] = (chain.legs[end] & _LEG_MASK) | (leg << _LEG_BITS)


@portable
def store(chain: Chain, successors: Array) -> None:
    for node in range(len(chain.links)):
        successors[node] = successor(chain, node)
