"""Each instance and method in one row."""

import math

import pandas as pd

from rlga_ray.experiment.results import Results

WORK = ["generations", "offspring", "seconds"]
COLUMNS = [
    "instance",
    "method",
    "runs",
    "best",
    "mean",
    "std",
    "best_known",
    "gap_best",
    "gap_mean",
]


def summarise(results: Results) -> pd.DataFrame:
    """Cells without a finished run have a row too, with `runs` 0."""
    experiment, facts = results.plan.experiment, results.plan.facts
    trials = results.main.sort_values("cost", kind="stable")
    assumed = {
        name: known.routes
        for name in experiment.instances
        if (known := facts[name].best_known) and known.fixed_fleet
    }
    assumed_routes = trials["instance"].map(assumed)
    trials = trials.assign(other=assumed_routes.notna() & (trials["route_count"] != assumed_routes))
    cells = pd.MultiIndex.from_product(
        [experiment.instances, list(experiment.methods)], names=["instance", "method"]
    )
    summary = (
        trials.groupby(["instance", "method"])
        .agg(
            runs=("cost", "size"),
            best=("cost", "min"),
            mean=("cost", "mean"),
            std=("cost", "std"),
            best_routes=("route_count", "first"),
            best_other_fleet=("other", "first"),
            runs_other_fleet=("other", "sum"),
            **{unit: (unit, "mean") for unit in WORK},
        )
        .reindex(cells)
        .fillna({"runs": 0, "runs_other_fleet": 0, "best_other_fleet": False})
        .astype({"runs": int, "runs_other_fleet": int, "best_other_fleet": bool})
        .astype({"best_routes": "Int64"})
        .reset_index()
    )
    known_costs = {n: f.best_known.cost if f.best_known else math.nan for n, f in facts.items()}
    known_cost = summary["best_known"] = summary["instance"].map(known_costs)
    for column in ("best", "mean"):
        summary[f"gap_{column}"] = 100 * (summary[column] - known_cost) / known_cost
    summary["distances"] = summary["instance"].map(lambda name: facts[name].distances)
    return summary[[*COLUMNS, *summary.columns.difference(COLUMNS, sort=False)]]
