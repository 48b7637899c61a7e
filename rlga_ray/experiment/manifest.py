"""manifest.json: what a results folder is about, and what produced it."""

import hashlib
import json
from dataclasses import asdict, dataclass, field
from datetime import UTC, datetime
from typing import Any, Self

from rlga_ray.errors import InputError, Notify, RunError
from rlga_ray.experiment.environment import hardware, versions
from rlga_ray.experiment.folder import Folder
from rlga_ray.experiment.identity import InstanceFacts
from rlga_ray.experiment.plan import Plan
from rlga_ray.experiment.spec import Experiment
from rlga_ray.problem.instance import BestKnown
from rlga_ray.search.settings import ALGORITHM_VERSIONS, unused_settings

MANIFEST = "manifest.json"
HISTORY = "store/manifests"
FORMAT = "rlga-ray results"
FORMAT_VERSION = 1
_FIRST_ALGORITHMS = {"paper": 1, "memetic": 1}  # of a manifest that names none


@dataclass
class Manifest:
    experiment: Experiment
    instances: dict[str, InstanceFacts]
    versions: dict[str, str] = field(default_factory=versions)
    hardware: dict[str, Any] = field(default_factory=lambda: {"driver": hardware(), "workers": []})
    started: str = field(default_factory=lambda: datetime.now(UTC).isoformat(timespec="seconds"))
    # Stored trials are found under the ids that they were given, whatever has changed since.
    algorithms: dict[str, int] = field(default_factory=ALGORITHM_VERSIONS.copy)

    def plan(self) -> Plan:
        return Plan(self.experiment, self.instances, self.algorithms)

    @classmethod
    def read(cls, folder: Folder) -> Self:
        values = _read_json(folder)
        if values is None:
            raise InputError(f"{folder.label} holds no results: it has no {MANIFEST} of rlga-ray")
        instances = {}
        for facts in values["instances"]:
            known = facts["best_known"] and BestKnown(**facts["best_known"])
            instances[facts["name"]] = InstanceFacts(**facts | {"best_known": known})
        for method in values["experiment"]["methods"].values():
            # These hold the defaults of their day, which need not be today's.
            for name in unused_settings(method.get("engine", "paper")):
                method.pop(name, None)
        return cls(
            Experiment.parse(values["experiment"], folder.describe(MANIFEST)),
            instances,
            **{key: values[key] for key in ("versions", "hardware", "started")},
            algorithms=values.get("algorithms", _FIRST_ALGORITHMS),
        )

    def write(self, folder: Folder) -> None:
        """Also keep a copy, so that a later run with other settings overwrites no provenance."""
        subject = {
            "format": FORMAT,
            "format_version": FORMAT_VERSION,
            "experiment": self.experiment.resolved(),
            "instances": [asdict(facts) for facts in self.instances.values()],
            "versions": self.versions,
            "algorithms": self.algorithms,
        }
        values = subject | {"hardware": self.hardware, "started": self.started}
        content = json.dumps(values, indent=2, ensure_ascii=False).encode() + b"\n"
        digest = hashlib.sha256(json.dumps(subject).encode()).hexdigest()[:12]
        folder.write(f"{HISTORY}/{digest}.json", content)
        folder.write(MANIFEST, content)


def earlier_manifest(folder: Folder, notify: Notify) -> Manifest | None:
    """The manifest of a folder that we may write to. A folder of anything else is refused."""
    try:
        names = {name for name in folder.sizes() if name not in (".DS_Store", "lost+found")}
        in_store = set(folder.sizes("store"))
    except RunError as error:
        raise InputError(str(error)) from None
    if MANIFEST in names and _read_json(folder):
        return Manifest.read(folder)
    if "manifests" in in_store:
        if MANIFEST in names:
            notify(f"{folder.describe(MANIFEST)} is damaged, and is written anew")
    elif names and not (names == {"store"} and in_store <= {"drivers"}):
        raise InputError(
            f"{folder.label} holds something other than rlga-ray results ({min(names)}); "
            "choose a new or empty folder"
        )
    return None


def _read_json(folder: Folder) -> dict[str, Any] | None:
    try:
        values = json.loads(folder.read(MANIFEST) or b"")
    except (ValueError, RunError):
        return None
    if not isinstance(values, dict) or values.get("format") != FORMAT:
        return None
    if values["format_version"] > FORMAT_VERSION:
        raise InputError(
            f"{folder.label} has results of format {values['format_version']}, and this "
            f"rlga-ray reads up to format {FORMAT_VERSION}; upgrade it"
        )
    return values
