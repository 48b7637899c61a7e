"""What produced the results."""

import json
from collections.abc import Iterator
from importlib import metadata
from typing import Any

from rlga_ray.experiment.environment import versions
from rlga_ray.experiment.manifest import HISTORY
from rlga_ray.experiment.results import Results
from rlga_ray.report.document import Block, Fold, Grid, Text
from rlga_ray.report.wording import amount


def section(results: Results) -> list[Block]:
    manifest, trials = results.manifest, results.trials
    devices = trials["device"].value_counts().to_pylist()
    endings = results.main["stopped_by"].value_counts()
    reporter = {name: versions()[name] for name in ("rlga-ray", "rlga-ray source")}
    facts = {
        "last started": manifest.started,
        "seed": str(manifest.experiment.seed),
        "limits": _pairs(manifest.experiment.stop.model_dump()),
        "trials": f"{len(trials):,} of {results.plan.total:,}",
        "seconds of search": amount(trials["seconds"].to_numpy().sum()),
        "trials by device": _pairs({entry["values"]: entry["counts"] for entry in devices}),
        "main runs ended by": _pairs(endings.to_dict()),
        "driver": _pairs(manifest.hardware["driver"]),
        **{f"workers, kind {n}": _pairs(w) for n, w in enumerate(manifest.hardware["workers"], 1)},
        "run with": _pairs(manifest.versions),
        "report made with": _pairs(reporter | {"matplotlib": metadata.version("matplotlib")}),
    }
    if (count := len(results.folder.sizes(HISTORY))) > 1:
        facts["history"] = f"{HISTORY}/ has {count} manifests; trials may stem from any of them"
    instances = [[f.name, f.distances, f.fleet, f.digest] for f in manifest.instances.values()]
    resolved = "\n".join(_assignments(manifest.experiment.resolved()))
    return [
        Grid("", ["item", "value"], list(facts.items()), 2),
        Fold(
            "Instance checksums",
            [Grid("", ["instance", "distances", "fleet", "SHA-256"], instances, 4)],
        ),
        Fold("The experiment, with every default", [Text(resolved, "listing")]),
    ]


def _assignments(values: dict[str, Any], prefix: str = "") -> Iterator[str]:
    for key, value in values.items():
        if isinstance(value, dict):
            yield from _assignments(value, f"{prefix}{key}.")
        elif value is not None:
            yield f"{prefix}{key} = {json.dumps(value, ensure_ascii=False)}"


def _pairs(values: dict[Any, Any]) -> str:
    return ", ".join(f"{name} {value}" for name, value in values.items() if value)
