"""`rlga solve`."""

import math
import sys
import time
from pathlib import Path
from typing import Annotated, Literal

import typer
from typer import Option

from rlga_ray.cli import rules
from rlga_ray.errors import notify

_PLAIN_SECONDS = 5.0


class _CostLine:
    """The best cost so far: one changing line on a terminal, a line now and then elsewhere."""

    def __init__(self, started: float) -> None:
        self._started = self._shown_at = started
        self._is_open = False

    def show(self, cost: float) -> None:
        now = time.monotonic()
        best = f"best {cost:.10g}" if math.isfinite(cost) else "nothing feasible yet"
        line = f"{now - self._started:6.1f} s  {best}"
        if sys.stderr.isatty():
            print(f"\r{line}\x1b[K", end="", file=sys.stderr, flush=True)
            self._is_open = True
        elif now - self._shown_at >= _PLAIN_SECONDS:
            print(line, file=sys.stderr, flush=True)
            self._shown_at = now

    def clear(self) -> None:
        if self._is_open:
            print("\r\x1b[K", end="", file=sys.stderr, flush=True)
            self._is_open = False

    def notify(self, message: str) -> None:
        self.clear()
        notify(message)


def solve(
    instance: rules.Reference,
    seconds: Annotated[
        float | None,
        Option(help="Reading and set-up included.  [default: customers / 20, from 2 to 60]"),
    ] = None,
    generations: Annotated[int | None, Option(help="A budget that repeats exactly.")] = None,
    seed: int = 1,
    workers: Annotated[int, Option(help="Ray actors that work on the instance together.")] = 1,
    address: Annotated[str | None, Option(help="Take them from the Ray at HOST:PORT.")] = None,
    device: Literal["cpu", "cuda"] = "cpu",
    engine: Literal["memetic", "paper"] = "memetic",
    start: Annotated[Path | None, Option(help="A solution to start from.")] = None,
    out: Annotated[
        Path | None, Option(help="A .sol, .csv or .geojson file.  [default: print a .sol]")
    ] = None,
    plot: Annotated[Path | None, Option(help="Draw the routes: .png, .svg or .pdf.")] = None,
    distances: rules.Distances = None,
    fleet: rules.Fleet = None,
    capacity: rules.Capacity = None,
    matrix: rules.Matrix = None,
) -> None:
    """Solve one instance. Ctrl-C keeps the best solution so far."""
    from rlga_ray.cluster.interrupts import Interrupt
    from rlga_ray.problem.plot import plot_solution, require_plottable
    from rlga_ray.problem.solution import read_solution, require_writable, write_solution
    from rlga_ray.problem.solution_sol import format_routes
    from rlga_ray.problem.stated import cost_text
    from rlga_ray.search.settings import Settings
    from rlga_ray.solving import solve as solving
    from rlga_ray.solving.options import SolveOptions, Watcher

    started = time.monotonic()
    budget = {"seconds": seconds, "generations": generations}
    team = {"workers": workers, "address": address, "device": device}
    options = SolveOptions.parse(budget | team | {"seed": seed}, "options")
    problem = rules.load(instance, distances, fleet, capacity, matrix)
    if out:
        require_writable(problem, out)
    if plot:
        require_plottable(problem, plot)
    routes = read_solution(start, problem).routes if start else None

    line = _CostLine(started)
    with Interrupt() as interrupt:
        watcher = Watcher(line.notify, line.show, interrupt)
        try:
            best = solving.solve(
                problem, options, Settings(engine=engine), routes, watcher, started
            )
        finally:
            line.clear()
        summary = (
            f"Cost {cost_text(best.cost)}, {len(best.routes)} routes; {rules.describe(problem)}"
        )
        is_written = False
        try:
            if out:
                write_solution(best, out)
                is_written = True
        finally:  # also if the file cannot be written after all, so that the search is not lost
            if not is_written:
                print(format_routes(best.routes, best.cost), end="")
        print(summary, file=sys.stdout if out else sys.stderr)
    if plot:
        plot_solution(best, plot)
    if interrupt.is_set():
        raise typer.Exit(128 + interrupt.signal_number)
