"""`rlga check`."""

from pathlib import Path
from typing import Annotated

import typer

from rlga_ray.cli import rules


def check(
    instance: rules.Reference,
    solution: Annotated[Path, typer.Argument(help="A .sol, .csv or .geojson file.")],
    distances: rules.Distances = None,
    fleet: rules.Fleet = None,
    capacity: rules.Capacity = None,
    matrix: rules.Matrix = None,
) -> None:
    """Recompute a solution's cost. Exit with 1 if it is infeasible or misstates its cost."""
    import math
    from dataclasses import replace

    from rlga_ray.problem import checker
    from rlga_ray.problem.solution import read_solution
    from rlga_ray.problem.stated import cost_text

    problem = rules.load(instance, distances, fleet, capacity, matrix)
    stated = read_solution(solution, problem)
    verdict = checker.check(problem, stated.routes)
    typer.echo(rules.describe(problem))
    for fault in verdict.faults:
        typer.echo(f"infeasible: {fault}")
    if math.isnan(verdict.cost):
        typer.echo(f"customers are numbered 1 to {problem.customers}, without the depot")
        raise typer.Exit(1)

    cost, count = cost_text(verdict.cost), sum(map(bool, stated.routes))
    typer.echo(
        f"{'' if verdict.faults else 'feasible: '}cost {cost}, {count} route{'s' * (count != 1)}"
    )
    is_misstated = stated.misstates(verdict.cost, problem.distances)
    if is_misstated:
        typer.echo(f"misstated: the file states {stated.cost_text}, and its routes cost {cost}")
        other = replace(problem, distances="exact" if problem.distances == "rounded" else "rounded")
        if not stated.misstates(checker.check(other, stated.routes).cost, other.distances):
            typer.echo(f"the stated cost is right with --distances {other.distances}")
    if verdict.faults or is_misstated:
        raise typer.Exit(1)
