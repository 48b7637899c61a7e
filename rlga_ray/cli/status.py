"""`rlga status`."""

from rlga_ray.cli import options


def status(results: options.Results) -> None:
    """Show how many trials are done, running, failed and left."""
    from rlga_ray.errors import notify
    from rlga_ray.experiment.folder import Folder
    from rlga_ray.experiment.status import read_status
    from rlga_ray.progress import describe_running

    found = read_status(Folder(results), notify)
    print(
        f"{found.total} trials: {found.done} done, {len(found.running)} running, "
        f"{len(found.failed)} failed, {found.left} left"
    )
    if found.driver:
        print(f"driver: {found.driver}")
    elif found.done < found.total and found.is_submitted:
        print("a submitted job may be further; `rlga submit` again follows it and fetches results")
    elif found.done < found.total:
        print("no driver is at work; run the experiment again to finish it")
    for trial in found.running[:20]:
        print(f"running: {describe_running(trial)}")
    for trial in found.failed[:20]:
        print(f"failed: {describe_running(trial)}: {trial['error'].splitlines()[-1]}")
