"""From an experiment to its table and report."""

from collections.abc import Callable
from contextlib import ExitStack, suppress
from dataclasses import dataclass

from rlga_ray.cluster.interrupts import Interrupt
from rlga_ray.cluster.launch import Launch
from rlga_ray.cluster.submission import Submission
from rlga_ray.errors import InputError, Notify, RunError
from rlga_ray.experiment.campaign import Campaign, Standing
from rlga_ray.experiment.coordinates import store_coordinates
from rlga_ray.experiment.failures import FAILURES
from rlga_ray.experiment.folder import Folder, is_uri
from rlga_ray.experiment.identity import Key, Score
from rlga_ray.experiment.lease import Lease
from rlga_ray.experiment.manifest import earlier_manifest
from rlga_ray.experiment.results import Results
from rlga_ray.report.build import write_report, write_tables
from rlga_ray.report.summary import summarise
from rlga_ray.report.table import Table, build_table

_RESUME = "Stored results are intact, and the same command continues from them"


@dataclass(frozen=True)
class Ending:
    table: Table
    scores: dict[Key, Score]
    problem: str = ""
    exit_status: int = 0


def run_to_table(
    launch: Launch,
    folder: Folder,
    notify: Notify,
    show: Callable[[Standing], None],
    has_report: bool = True,
) -> Ending:
    earlier = earlier_manifest(folder, notify)
    if earlier:
        launch.manifest.hardware["workers"] = earlier.hardware["workers"]
    with ExitStack() as stack:
        try:
            lease = stack.enter_context(Lease(folder, notify))
        except RunError as error:
            raise InputError(str(error)) from None
        interrupt = stack.enter_context(Interrupt())
        campaign = Campaign(launch.manifest, folder, launch.options.checkpoint_seconds, notify)
        store_coordinates(folder, launch.loaded.instances.values())
        if campaign.done:
            notify(f"reusing {campaign.done} of {campaign.plan.total} trials")
        try:
            if campaign.has_work:
                launch.run(campaign, lease, interrupt, notify, show)
            results = Results(folder, notify)
            table = write_tables(results)
        except RunError as error:
            with suppress(RunError):
                write_tables(Results(folder, notify))
            raise RunError(f"{error}\n{_RESUME}") from error

    # Only now, so that a signal ends the drawing at once.
    if has_report and not interrupt.is_set():
        write_report(results, table)
    if campaign.done == campaign.plan.total:
        return Ending(table, results.scores)
    if interrupt.is_set():
        return Ending(
            table, results.scores, f"interrupted. {_RESUME}", 128 + interrupt.signal_number
        )
    failed = f"trials that failed: {len(campaign.failures)}; see {folder.describe(FAILURES)}"
    return Ending(table, results.scores, failed, 1)


def collect(submission: Submission, out: str, notify: Notify, launch: Launch | None) -> Table:
    """The table of a job that has ended, once its results have been brought to `out`.

    A job that was stopped comes without its `launch`, and gets only the tables.
    """
    folder = submission.folder
    if is_uri(out):  # the job has written everything there
        results = Results(folder, notify)
        return build_table(results, summarise(results))
    with Lease(folder, notify):
        submission.fetch()
        results = Results(folder, notify)
        table = write_tables(results)
    if launch:
        store_coordinates(folder, launch.loaded.instances.values())
        write_report(results, table)
    return table
