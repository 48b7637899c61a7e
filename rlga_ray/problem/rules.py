"""The rules that a user lays over an instance: distances, fleet and capacity."""

import re
from dataclasses import replace
from pathlib import Path
from typing import Annotated

import numpy as np
from pydantic import AfterValidator, Field

from rlga_ray.errors import InputError
from rlga_ray.problem.catalog import CatalogEntry
from rlga_ray.problem.draft import Draft, assemble
from rlga_ray.problem.feasibility import refuse_impossible
from rlga_ray.problem.instance import Distances, Instance
from rlga_ray.problem.limits import MAX_CUSTOMERS, MAX_MAGNITUDE
from rlga_ray.problem.metrics import legs
from rlga_ray.schema import Schema


def _fleet_rule(text: str) -> str:
    if text in ("free", "published"):
        return text
    sized = re.fullmatch(r"(at-most|exactly): *([0-9]{1,9})", text)
    if not sized or not 1 <= int(sized[2]) <= MAX_CUSTOMERS:
        raise ValueError(
            "should be free, published, at-most:K or exactly:K, "
            f"with K from 1 to {MAX_CUSTOMERS:,} (got {text!r})"
        )
    return f"{sized[1]}:{int(sized[2])}"


Fleet = Annotated[str, AfterValidator(_fleet_rule)]
Capacity = Annotated[float, Field(gt=0, le=MAX_MAGNITUDE)]


class Rules(Schema):
    """What is not given is left to the catalog and the file."""

    distances: Distances | None = None
    fleet: Fleet | None = None
    capacity: Capacity | None = None
    matrix: Annotated[Path, Field(strict=False)] | None = None  # a CSV, for a CSV of stops


NO_RULES = Rules()


def under_rules(draft: Draft, rules: Rules, entry: CatalogEntry | None = None) -> Instance:
    """The instance to solve. `entry` is the draft's place in the catalog."""
    capacity = rules.capacity or draft.capacity
    instance = assemble(replace(draft, capacity=capacity))
    usual = entry.distances if entry else instance.distances
    instance = replace(instance, distances=rules.distances or usual)
    if instance.distances == "rounded" != usual:
        _refuse_flattening(instance, draft.source)
    if entry and (instance.distances, capacity) == (entry.distances, draft.capacity):
        instance = replace(instance, best_known=entry.best_known)
    elif entry:
        instance = replace(instance, changed_from=entry.name)

    fleet = rules.fleet
    if fleet == "published" and entry:
        fleet = f"exactly:{entry.best_known.routes}" if entry.best_known.fixed_fleet else "free"
    if fleet not in (None, "published"):
        kind, _, size = str(fleet).partition(":")
        fewest = int(size) if kind == "exactly" else 0
        instance = replace(instance, fewest_routes=fewest, most_routes=int(size) if size else None)
    refuse_impossible(instance, draft.source)
    return instance


def _refuse_flattening(instance: Instance, source: str) -> None:
    customers = np.arange(1, instance.customers + 1)
    rounded, exact = (
        np.count_nonzero(legs(version, 0, customers))
        for version in (instance, replace(instance, distances="exact"))
    )
    if 2 * rounded < exact:
        raise InputError(
            f"{source}: rounding would make most distances from the depot 0; "
            "use exact distances, or smaller units"
        )
