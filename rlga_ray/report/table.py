"""The comparison table in the layout of the paper's Table 2, before any output format."""

import csv
import functools
from dataclasses import dataclass
from typing import Any

import pandas as pd

from rlga_ray import bundled
from rlga_ray.experiment.results import Results

MARK = "†"
_PAPER_COLUMNS = {
    "published_optimal": "optimum",
    "gpu_ga": "GPU-GA",
    "cpu_ga": "CPU-GA",
    "rl_ga": "RL-GA",
    "rl_ga_mean": "mean",
    "rl_ga_std": "std",
}


@dataclass(frozen=True)
class Column:
    title: str
    cells: list[str]  # empty where there is no value
    marks: list[bool] | None = None
    is_detail: bool = False  # says nothing surprising, so only the CSV has it

    def marked_cells(self) -> list[str]:
        marks = self.marks or [False] * len(self.cells)
        return [cell + MARK * marked for cell, marked in zip(self.cells, marks, strict=True)]


@dataclass(frozen=True)
class Group:
    title: str
    columns: list[Column]


@dataclass(frozen=True)
class Table:
    instances: list[str]
    groups: list[Group]
    notes: list[str]

    def shown_groups(self) -> list[Group]:
        shown = (Group(g.title, [c for c in g.columns if not c.is_detail]) for g in self.groups)
        return [group for group in shown if group.columns]


def build_table(results: Results, summary: pd.DataFrame) -> Table:
    experiment = results.plan.experiment
    facts = [results.plan.facts[name] for name in experiment.instances]
    known = [number(f.best_known.cost) if f.best_known else "" for f in facts]
    rules = [f.distances for f in facts]
    fleets = [f.fleet for f in facts]
    about = [
        Column("best known", known, is_detail=not any(known)),
        Column("distances", rules, is_detail=len(set(rules)) == 1),
        *([Column("fleet", fleets)] if set(fleets) != {"free"} else []),
    ]
    groups = [Group("", about)]
    # As in the paper, the tuned baseline comes first.
    for method in sorted(experiment.methods, key=lambda name: name not in experiment.doe_methods):
        groups.append(_method_group(method, summary[summary["method"] == method], experiment.runs))
    paper_rows = [_table_2().get(f.best_known.catalog_name if f.best_known else "") for f in facts]
    if any(paper_rows):
        columns = [
            Column(title, [row[key] if row else "" for row in paper_rows])
            for key, title in _PAPER_COLUMNS.items()
        ]
        groups.append(Group("paper", columns))
    return Table(experiment.instances, groups, _notes(results, summary, set(rules)))


def number(value: Any, decimals: int | None = None) -> str:
    """To `decimals` places; by default a whole number as it is, any other to two or more."""
    if pd.isna(value):
        return ""
    if decimals is None and float(value).is_integer():
        decimals = 0
    elif 0 < abs(value) < 0.1:
        return f"{value:.3g}"
    return f"{value:.{2 if decimals is None else decimals}f}"


def _method_group(method: str, rows: pd.DataFrame, runs: int) -> Group:
    other_fleet = rows["runs_other_fleet"].gt(0).tolist()
    columns = [
        Column("best", [number(v) for v in rows["best"]], rows["best_other_fleet"].tolist()),
        Column("mean", [number(v, 2) for v in rows["mean"]], other_fleet),
        Column("std", [number(v, 2) for v in rows["std"]]),
        Column("runs", [str(v) for v in rows["runs"]], is_detail=bool(rows["runs"].eq(runs).all())),
    ]
    return Group(method, columns)


def _notes(results: Results, summary: pd.DataFrame, rules: set[str]) -> list[str]:
    runs = results.plan.experiment.runs
    missing = int((runs - summary["runs"]).sum())
    notes = [
        f"Runs planned for each cell: {runs}." + f" Missing in all: {missing}." * bool(missing)
    ]
    if len(rules) == 1:
        notes[0] += f" Distances are {rules.pop()}."
    if summary["runs_other_fleet"].any():
        notes.append(
            f"{MARK} Has another number of routes than the best known assumes (a mean: in at "
            "least one run), so a lower cost is no new record."
        )
    facts = [results.plan.facts[name] for name in results.plan.experiment.instances]
    if other := [
        f.name for f in facts if f.best_known and f.fleet != "free" and not f.is_comparable
    ]:
        notes.append(f"The best known assumes another fleet rule on {', '.join(other)}.")
    for name, pilot in results.plan.pilots.items():
        if pilot.is_finished(results.scores):
            levels = pilot.cells[pilot.winner(results.scores)].items()
            notes.append(f"The pilot gave {name} {', '.join(f'{k} = {v}' for k, v in levels)}.")
        else:
            notes.append(f"{name} waits for its pilot.")
    if len(results.superseded):
        notes.append(
            f"Stored trials from other settings are left out: {len(results.superseded)}, "
            "in superseded.parquet."
        )
    return notes


@functools.cache
def _table_2() -> dict[str, dict[str, str]]:
    with (bundled.EXPERIMENTS / "table2.csv").open(encoding="utf-8", newline="") as file:
        return {row["instance"]: row for row in csv.DictReader(file)}
