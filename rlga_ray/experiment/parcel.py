"""A loaded experiment as files that need nothing from the machine that wrote them."""

import json
from dataclasses import asdict
from pathlib import Path
from typing import Any

import numpy as np

from rlga_ray.experiment.loading import LoadedExperiment
from rlga_ray.experiment.spec import Experiment
from rlga_ray.problem.instance import BestKnown, Instance


def pack(loaded: LoadedExperiment, folder: Path) -> None:
    instances = []
    for number, instance in enumerate(loaded.instances.values()):
        fields = asdict(instance)
        arrays: dict[str, Any] = {k: v for k, v in fields.items() if isinstance(v, np.ndarray)}
        np.savez_compressed(folder / f"instance-{number}.npz", **arrays)
        instances.append({name: value for name, value in fields.items() if name not in arrays})
    content = {"experiment": loaded.experiment.resolved(), "instances": instances}
    (folder / "experiment.json").write_text(json.dumps(content))


def unpack(folder: Path) -> LoadedExperiment:
    content = json.loads((folder / "experiment.json").read_text())
    instances = {}
    for number, fields in enumerate(content["instances"]):
        known = fields["best_known"] and BestKnown(**fields["best_known"])
        restored = {"best_known": known, "ids": fields["ids"] and tuple(fields["ids"])}
        with np.load(folder / f"instance-{number}.npz") as arrays:
            instances[fields["name"]] = Instance(**fields | restored, **arrays)
    return LoadedExperiment(Experiment.parse(content["experiment"], str(folder)), instances)
