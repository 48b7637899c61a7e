"""The instance and its rules, as `solve` and `check` take them."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Literal

from typer import Argument, Option

if TYPE_CHECKING:
    from rlga_ray.problem.instance import Instance

Reference = Annotated[
    str, Argument(metavar="INSTANCE", help="A .vrp file, a .csv of stops, or a catalog name.")
]
Distances = Annotated[
    Literal["rounded", "exact"] | None,
    Option(help="[default: the catalog's rule, else rounded if all coordinates are integers]"),
]
Fleet = Annotated[
    str | None,
    Option(
        metavar="RULE",
        help="free, published, at-most:K or exactly:K.  [default: the file's VEHICLES, else free]",
    ),
]
Capacity = Annotated[
    float | None, Option(metavar="Q", help="Needed for a CSV; replaces a file's CAPACITY.")
]
Matrix = Annotated[
    Path | None, Option(metavar="CSV", help="The distances between the stops of a CSV.")
]


def load(
    reference: str,
    distances: str | None,
    fleet: str | None,
    capacity: float | None,
    matrix: Path | None,
) -> "Instance":
    from rlga_ray.problem.library import load_instances
    from rlga_ray.problem.rules import Rules

    values = {"distances": distances, "fleet": fleet, "capacity": capacity, "matrix": matrix}
    return load_instances([reference], Path(), Rules.parse(values, "options"))[0]


def describe(instance: "Instance") -> str:
    """The rules that a result was obtained under."""
    unit = " in great-circle kilometres" if instance.metric == "GREAT_CIRCLE" else ""
    limit = f", length limit {instance.max_length:.12g}" if instance.max_length else ""
    return (
        f"{instance.name}: {instance.customers} customers, "
        f"capacity {instance.load_text(instance.capacity)}{limit}, "
        f"{instance.distances} distances{unit}, fleet {instance.fleet}"
    )
