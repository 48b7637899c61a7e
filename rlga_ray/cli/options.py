"""Arguments that several commands share."""

from typing import TYPE_CHECKING, Annotated

from typer import Argument, Option

from rlga_ray.search.devices import DeviceChoice

if TYPE_CHECKING:
    from rlga_ray.cluster.options import RunOptions

Experiment = Annotated[str, Argument(help="A TOML file, or a bundled name such as quick or paper.")]
Results = Annotated[str, Argument(metavar="DIR", help="A results folder or URI.")]
Out = Annotated[
    str, Option(metavar="DIR", help="A folder, or an s3:// or gs:// URI. Its trials are reused.")
]
Workers = Annotated[
    int | None, Option(min=1, help="The most actors.  [default: one a GPU, else one a core]")
]
Device = Annotated[DeviceChoice, Option(help="For methods that name no device.")]
Address = Annotated[str | None, Option(help="Join the Ray cluster at HOST:PORT, or auto.")]
CheckpointSeconds = Annotated[float, Option(help="How often a long trial is saved.")]
HangSeconds = Annotated[float, Option(help="An actor that is silent for this long is replaced.")]
WaitSeconds = Annotated[float, Option(help="How long to wait while no worker can be had.")]


def run_options(
    workers: int | None,
    device: DeviceChoice,
    address: str | None,
    checkpoint_seconds: float,
    hang_seconds: float,
    wait_seconds: float,
) -> "RunOptions":
    values = dict(locals())
    from rlga_ray.cluster.options import RunOptions

    return RunOptions.parse(values, "options")
