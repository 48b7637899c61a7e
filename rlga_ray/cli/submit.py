"""`rlga submit`, and the hidden command that its jobs run."""

import sys
from pathlib import Path
from typing import Annotated

import typer

from rlga_ray.cli import options
from rlga_ray.cli.run import print_table


def submit(
    experiment: options.Experiment,
    address: Annotated[str, typer.Option(metavar="URL", help="The head's dashboard.")],
    out: options.Out,
    detach: Annotated[bool, typer.Option("--detach", help="Return once the job is sent.")] = False,
    stop: Annotated[
        bool, typer.Option("--stop", help="End the running job and fetch what it has.")
    ] = False,
    workers: options.Workers = None,
    device: options.Device = "auto",
    checkpoint_seconds: options.CheckpointSeconds = 60,
    hang_seconds: options.HangSeconds = 600,
    wait_seconds: options.WaitSeconds = 900,
) -> None:
    """Run an experiment as a Ray job. The same command again reattaches to it."""
    from rlga_ray.cluster.jobs import Jobs
    from rlga_ray.cluster.launch import prepare
    from rlga_ray.cluster.submission import Submission
    from rlga_ray.errors import notify
    from rlga_ray.experiment.loading import load_experiment
    from rlga_ray.workflow.run import collect

    fault = ""
    if stop:
        submission = Submission(Jobs(address), out, notify)
        submission.stop()
    else:
        limits = checkpoint_seconds, hang_seconds, wait_seconds
        chosen = options.run_options(workers, device, "auto", *limits)
        launch = prepare(load_experiment(experiment), chosen)
        submission = Submission(jobs := Jobs(address), out, notify)
        job_id = submission.start(launch)
        farewell = "the job goes on; the same command reattaches, and --stop ends it"
        if detach:
            notify(farewell)
            return
        try:
            jobs.follow(job_id, sys.stderr.write)
            fault = jobs.wait(job_id)
        except KeyboardInterrupt:
            notify(farewell)
            raise
    if fault:
        notify(fault)
    print_table(collect(submission, out, notify, None if stop else launch))
    notify(f"results are in {submission.folder.label}")
    raise typer.Exit(int(bool(fault)))


def job() -> None:
    from rlga_ray.cluster.submission import carry_out
    from rlga_ray.errors import notify
    from rlga_ray.experiment.folder import is_uri
    from rlga_ray.progress import ProgressDisplay
    from rlga_ray.workflow.run import run_to_table

    if work := carry_out(Path.cwd(), notify):
        launch, folder = work
        with ProgressDisplay() as display:
            # Results that are fetched from the head get their report where they arrive.
            ending = run_to_table(launch, folder, notify, display.show, is_uri(folder.label))
        if ending.problem:
            notify(ending.problem)
        raise typer.Exit(ending.exit_status)
