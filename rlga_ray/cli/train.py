"""`rlga train`."""

from pathlib import Path
from typing import Annotated

import typer

from rlga_ray.cli import options


def train(
    experiment: options.Experiment,
    out: Annotated[Path, typer.Option(metavar="POLICY", help="The JSON file to write.")],
    trials: Annotated[
        str | None,
        typer.Option(
            metavar="DIR", help="Where its trials are kept and reused.  [default: POLICY.trials]"
        ),
    ] = None,
    workers: options.Workers = None,
    device: options.Device = "auto",
    address: options.Address = None,
) -> None:
    """Learn a policy for the learned controller, or finish learning one."""
    from rlga_ray.cluster.options import RunOptions
    from rlga_ray.errors import notify
    from rlga_ray.experiment.loading import load_experiment
    from rlga_ray.progress import ProgressDisplay
    from rlga_ray.workflow.train import train_policy

    chosen = RunOptions.parse({"workers": workers, "device": device, "address": address}, "options")
    loaded = load_experiment(experiment)
    with ProgressDisplay() as display:
        ending = train_policy(loaded, chosen, out, trials or f"{out}.trials", notify, display.show)
    notify(ending.problem or f"the policy is in {out}")
    raise typer.Exit(ending.exit_status)
