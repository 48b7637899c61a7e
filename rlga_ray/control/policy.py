"""A policy: a weight for each feature of the search and each thing it steers, and its file."""

import functools
import json
import math
from pathlib import Path
from typing import Any

from rlga_ray.errors import InputError, read_input

FORMAT, FORMAT_VERSION = "rlga-ray policy", 1
FEATURES = ("constant", "budget", "stall", "distance", "size")
OUTPUTS = ("crossover", "mutation", "ruin", "effort")
STEERED = {"paper": OUTPUTS[:2], "memetic": OUTPUTS}
Weights = dict[str, list[float]]  # for each thing steered, in the order of FEATURES


def blank_policy(engine: str, crossover: float, mutation: float) -> Weights:
    """One that holds these rates, whatever happens."""
    constants = {"crossover": crossover, "mutation": mutation}
    return {
        name: [constants.get(name, 0.0), *[0.0] * (len(FEATURES) - 1)] for name in STEERED[engine]
    }


@functools.cache
def shipped_policy(engine: str) -> Weights:
    return read_policy(Path(__file__).parent / "policies" / f"{engine}.json", engine)


def read_policy(path: Path, engine: str) -> Weights:
    try:
        values = json.loads(read_input(path))
    except (json.JSONDecodeError, UnicodeDecodeError) as error:
        raise InputError(f"{path}: not a policy file: {error}") from None
    if not isinstance(values, dict) or values.get("format") != FORMAT:
        raise InputError(f"{path}: not a policy file; `rlga train` writes those")
    if (version := values.get("format_version")) != FORMAT_VERSION:
        raise InputError(
            f"{path} is a policy of format {version}, and this rlga-ray reads format "
            f"{FORMAT_VERSION}; upgrade it"
        )
    if values.get("engine") != engine:
        raise InputError(f"{path} is a policy for the {values.get('engine')} engine, not {engine}")
    return {
        name: [_weight(path, values, name, feature) for feature in FEATURES]
        for name in STEERED[engine]
    }


def format_policy(weights: Weights, engine: str, provenance: dict[str, Any]) -> str:
    named = {name: dict(zip(FEATURES, row, strict=True)) for name, row in weights.items()}
    head = {"format": FORMAT, "format_version": FORMAT_VERSION, "engine": engine}
    return json.dumps(head | {"weights": named, "training": provenance}, indent=2) + "\n"


def _weight(path: Path, values: dict[str, Any], name: str, feature: str) -> float:
    try:
        if math.isfinite(weight := values["weights"][name][feature]):
            return float(weight)
    except (KeyError, TypeError, OverflowError):
        pass
    raise InputError(f"{path}: weights.{name}.{feature} must be a finite number")
