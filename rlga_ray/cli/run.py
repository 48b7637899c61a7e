"""`rlga run`."""

import shutil
import sys
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from rlga_ray.cli import options

if TYPE_CHECKING:
    from rlga_ray.report.table import Table


def run(
    experiment: options.Experiment,
    out: Annotated[
        str | None,
        typer.Option(metavar="DIR", help="A folder or URI. Trials found there are reused."),
    ] = None,
    workers: options.Workers = None,
    device: options.Device = "auto",
    address: options.Address = None,
    dry_run: Annotated[bool, typer.Option("--dry-run", help="Show the plan and stop.")] = False,
    checkpoint_seconds: options.CheckpointSeconds = 60,
    hang_seconds: options.HangSeconds = 600,
    wait_seconds: options.WaitSeconds = 900,
) -> None:
    """Run an experiment, or finish one, and print its table."""
    from rlga_ray.cli.plan import describe_plan
    from rlga_ray.cluster.launch import prepare
    from rlga_ray.errors import notify
    from rlga_ray.experiment.folder import Folder
    from rlga_ray.experiment.loading import load_experiment

    limits = checkpoint_seconds, hang_seconds, wait_seconds
    chosen = options.run_options(workers, device, address, *limits)
    launch = prepare(load_experiment(experiment), chosen)
    folder = Folder(out or Path("results", Path(experiment).stem))
    if dry_run:
        print(describe_plan(launch, folder))
        return
    from rlga_ray.progress import ProgressDisplay
    from rlga_ray.workflow.run import run_to_table

    with ProgressDisplay() as display:
        ending = run_to_table(launch, folder, notify, display.show)
    print_table(ending.table)
    notify(f"results are in {folder.label}")
    if ending.problem:
        notify(ending.problem)
    raise typer.Exit(ending.exit_status)


def print_table(table: "Table") -> None:
    from rlga_ray.report.formats import to_terminal

    width = shutil.get_terminal_size().columns if sys.stdout.isatty() else sys.maxsize
    print(to_terminal(table, width), flush=True)
