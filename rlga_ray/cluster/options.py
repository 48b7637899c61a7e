"""Where and how an experiment runs. None of this changes a result."""

from pydantic import Field

from rlga_ray.schema import Schema
from rlga_ray.search.devices import DeviceChoice


class RunOptions(Schema):
    workers: int | None = Field(None, ge=1)
    device: DeviceChoice = "auto"
    address: str | None = None
    checkpoint_seconds: float = Field(60.0, gt=0)
    hang_seconds: float = Field(600.0, gt=0)
    wait_seconds: float = Field(900.0, gt=0)
