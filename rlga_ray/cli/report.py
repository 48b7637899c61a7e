"""`rlga report`."""

from rlga_ray.cli import options
from rlga_ray.cli.run import print_table


def report(results: options.Results) -> None:
    """Rebuild the tables, figures and report.html from stored results, even during a run."""
    from rlga_ray.errors import notify
    from rlga_ray.experiment.folder import Folder
    from rlga_ray.report.build import rebuild

    table, findings = rebuild(Folder(results), notify)
    print_table(table)
    print("", *findings, sep="\n")
