"""`rlga instances`."""

from pathlib import Path
from typing import Annotated

import typer

from rlga_ray.errors import InputError
from rlga_ray.problem.generator_choices import Demand, Depot, Layout

app = typer.Typer(help="List, download and generate instances.", no_args_is_help=True)
Patterns = Annotated[
    list[str] | None, typer.Argument(help="Names, sets such as X or XXL, or globs such as 'P-n2*'.")
]


@app.command("list")
def list_instances(patterns: Patterns = None) -> None:
    """List the bundled instances and the catalog."""
    from rlga_ray import bundled
    from rlga_ray.problem.catalog import catalog
    from rlga_ray.problem.library import find_by_name, matching_names, read_instance

    row = "{:<22}{:<10}{:>10}  {:<10}{:>12}  {:<7}{}".format
    names = matching_names(patterns or ["*"])
    print(row("name", "set", "customers", "distances", "best known", "fleet", "file"))
    for name in names:
        if entry := catalog().get(name):
            known = entry.best_known
            fleet = known.routes if known.fixed_fleet else "free"
            where = find_by_name(name) or "not downloaded"
            cost = f"{known.cost:.10g}"
            print(row(name, entry.set, entry.customers, entry.distances, cost, fleet, where))
        else:
            own = read_instance(path := bundled.INSTANCES / f"{name}.vrp")
            print(row(name, "bundled", own.customers, own.distances, "", "", path))


@app.command()
def fetch(patterns: Patterns = None) -> None:
    """Download catalog instances (by default all) and verify their checksums."""
    from rlga_ray.problem.library import locate, matching_names

    for path in locate(matching_names(patterns or ["*"])):
        print(path)


@app.command()
def generate(
    customers: Annotated[int, typer.Option(min=1, max=1_000_000)] = 100,
    seed: Annotated[int, typer.Option(min=0)] = 1,
    out: Annotated[
        Path, typer.Option(help="A .vrp file, or a folder to put it in.  [default: here]")
    ] = Path(),
    depot: Depot | None = None,
    layout: Layout | None = None,
    demand: Demand | None = None,
    route_size: Annotated[
        float | None, typer.Option(min=1, max=1_000_000, help="Mean customers a route.")
    ] = None,
) -> None:
    """Write a random instance in the style of the X set. The seed decides what is not given."""
    from rlga_ray.problem import generator
    from rlga_ray.problem.tsplib import format_tsplib

    instance, comment = generator.generate(customers, seed, depot, layout, demand, route_size)
    path = out if out.suffix and not out.is_dir() else out / f"{instance.name}.vrp"
    content = format_tsplib(instance, comment).encode()
    try:
        if path.exists() and path.read_bytes() != content:
            raise InputError(f"{path} exists and holds something else")
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content)
    except OSError as error:
        raise InputError(f"cannot write {path}: {error.strerror}") from None
    print(path)
