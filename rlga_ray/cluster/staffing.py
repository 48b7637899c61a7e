"""How many actors of which kind the waiting trials call for."""

from collections import Counter
from dataclasses import dataclass
from enum import Enum

from rlga_ray.search.devices import Device, DeviceChoice

# Actors asked for beyond what the cluster has. They wait, which is what an autoscaler acts on,
# and more follow as they are placed.
HEADROOM = 32


class Role(Enum):
    GPU = "a GPU"
    CORE = "a core of a node without GPUs"
    SPARE_CORE = "a spare core of a GPU node"

    @property
    def device(self) -> Device:
        return "cuda" if self is Role.GPU else "cpu"

    @property
    def accepted(self) -> frozenset[DeviceChoice]:
        return frozenset({"cpu"} if self is Role.SPARE_CORE else {self.device, "auto"})


@dataclass(frozen=True)
class Node:
    cores: int
    gpus: int  # those that actors can use


def wanted_actors(
    demand: Counter[DeviceChoice], nodes: list[Node], limit: int | None, can_grow: bool
) -> Counter[Role]:
    places = {
        Role.GPU: sum(node.gpus for node in nodes),
        Role.CORE: sum(node.cores for node in nodes if not node.gpus),
        Role.SPARE_CORE: sum(
            min(node.cores, max(1, node.cores - node.gpus)) for node in nodes if node.gpus
        ),
    }
    wanted: Counter[Role] = Counter()
    unserved = demand.copy()

    def staff(role: Role, room: int, choices: list[DeviceChoice]) -> None:
        for choice in choices:
            count = min(unserved[choice], room, limit - wanted.total() if limit else room)
            wanted[role] += count
            unserved[choice] -= count
            room -= count

    for role, room in places.items():
        staff(role, room, sorted(role.accepted, reverse=True))  # "auto" comes last
    if can_grow:
        # Where no GPU has been seen, asking for one on behalf of "auto" might be in vain.
        staff(Role.GPU, HEADROOM, ["cuda", "auto"] if places[Role.GPU] else ["cuda"])
        staff(Role.CORE, HEADROOM, ["cpu", "auto"])
    return +wanted
