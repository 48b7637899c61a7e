"""What a user asks of a solve, and how it answers while it works."""

from collections.abc import Callable
from dataclasses import dataclass
from threading import Event

from pydantic import Field

from rlga_ray.errors import Notify
from rlga_ray.schema import Schema
from rlga_ray.search.devices import Device

WRAP_UP_SECONDS = 1.0  # after an interrupt, to cool a hot solution and make it feasible


class SolveOptions(Schema):
    seconds: float | None = Field(None, gt=0)
    generations: int | None = Field(None, ge=1)
    seed: int = Field(1, ge=0)
    workers: int = Field(1, ge=1, le=10_000)
    address: str | None = None
    device: Device = "cpu"


@dataclass
class Watcher:
    notify: Notify
    show_cost: Callable[[float], None]
    interrupted: Event
