"""failures.json: the trials that the last attempt at an experiment gave up on."""

import json
from typing import Any

from rlga_ray.errors import Notify
from rlga_ray.experiment.folder import Folder

FAILURES = "failures.json"


def write_failures(folder: Folder, failures: list[dict[str, Any]]) -> None:
    folder.write(FAILURES, json.dumps(failures, indent=2).encode())


def read_failures(folder: Folder, notify: Notify) -> list[dict[str, Any]]:
    try:
        return list(json.loads(folder.read(FAILURES) or b"[]"))
    except ValueError:
        notify(f"{folder.describe(FAILURES)} is damaged; failed trials count as not yet run")
        return []
