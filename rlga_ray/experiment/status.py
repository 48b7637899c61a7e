"""How far a results folder has got, read without disturbing a driver."""

from dataclasses import dataclass
from typing import Any

from rlga_ray.errors import Notify
from rlga_ray.experiment.failures import read_failures
from rlga_ray.experiment.folder import Folder
from rlga_ray.experiment.lease import live_driver
from rlga_ray.experiment.manifest import Manifest
from rlga_ray.experiment.store import Store

JOB_LINK = "store/job"  # names the folder on a cluster's head that a submitted job writes to


@dataclass(frozen=True)
class Status:
    total: int
    done: int
    running: list[dict[str, Any]]
    failed: list[dict[str, Any]]
    driver: str | None
    is_submitted: bool

    @property
    def left(self) -> int:
        return self.total - self.done - len(self.running) - len(self.failed)


def read_status(folder: Folder, notify: Notify) -> Status:
    plan = Manifest.read(folder).plan()
    driver = live_driver(folder)
    scores = Store(folder, notify).scores()
    done = sum(planned.key in scores for planned in plan.known_trials(scores))
    failed = read_failures(folder, notify)
    ended = scores.keys() | {(trial["method"], trial["trial_id"]) for trial in failed}
    announced = driver["running"] if driver else []
    running = [trial for trial in announced if (trial["method"], trial["trial_id"]) not in ended]
    where = f"process {driver['pid']} on {driver['host']}" if driver else None
    return Status(plan.total, done, running, failed, where, bool(folder.read(JOB_LINK)))
