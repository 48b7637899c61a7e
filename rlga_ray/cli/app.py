"""The commands of `rlga`, and how errors end them."""

import sys

import typer

from rlga_ray import __version__
from rlga_ray.cli import check, doctor, instances, report, run, solve, status, submit, train
from rlga_ray.errors import InputError, RunError, notify

app = typer.Typer(
    help="Experiments with genetic algorithms on the capacitated vehicle routing problem.",
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
)
app.command()(run.run)
app.command()(solve.solve)
app.command()(check.check)
app.command()(train.train)
app.command()(submit.submit)
app.command(hidden=True)(submit.job)
app.command()(status.status)
app.command()(report.report)
app.command()(doctor.doctor)
app.add_typer(instances.app, name="instances")


def _show_version(asked: bool) -> None:
    if asked:
        print(f"rlga-ray {__version__}")
        raise typer.Exit


@app.callback()
def _options(
    _version: bool = typer.Option(
        False, "--version", callback=_show_version, is_eager=True, help="Show the version."
    ),
) -> None:
    pass


def main() -> None:
    try:
        app(prog_name="rlga")
    except (InputError, RunError) as error:
        notify(str(error))
        sys.exit(2 if isinstance(error, InputError) else 1)
