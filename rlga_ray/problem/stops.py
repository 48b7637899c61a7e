"""Instances from a table of stops: a CSV file or a DataFrame."""

import math
import re
from collections.abc import Callable, Sequence
from itertools import islice
from pathlib import Path

import numpy as np

from rlga_ray.errors import InputError
from rlga_ray.problem.columns import count_roles, find_columns, plain
from rlga_ray.problem.draft import Draft
from rlga_ray.problem.files import read_text
from rlga_ray.problem.instance import Metric
from rlga_ray.problem.limits import MAX_CUSTOMERS, size_fault
from rlga_ray.problem.matrix_sheet import read_matrix
from rlga_ray.problem.metrics import Floats
from rlga_ray.problem.notation import Notation
from rlga_ray.problem.sheet import Record, find_table

SUFFIXES = (".csv", ".tsv")
MatrixFor = Callable[[Sequence[str]], Floats]  # the distances between the stops with these ids

_TOTALS = ("total", "totals", "grandtotal", "sum")
_YES, _NO = ("1", "1.0", "true", "yes", "y", "x", "depot"), ("", "0", "0.0", "false", "no", "n")


def read_stops(path: Path, matrix: Path | None) -> Draft:
    sheet = find_table(read_text(path), str(path), count_roles)
    if sheet is None:
        raise InputError(
            f"{path}: no header row such as id,x,y,demand or id,latitude,longitude,demand"
        )
    header, *rows = islice(sheet, MAX_CUSTOMERS + 3)
    rows = [row for row in rows if row.cells != header.cells]  # as where files were joined
    matrix_for = None if matrix is None else lambda ids: read_matrix(matrix, ids)
    return draft_stops(path.stem, str(path), header, rows, matrix_for, sheet.separator == ",")


def draft_stops(
    name: str,
    source: str,
    header: Record,
    rows: list[Record],
    matrix_for: MatrixFor | None,
    point_is_usual: bool,
    default_ids: list[str] | None = None,
) -> Draft:
    columns = find_columns(header.cells, header.place, has_matrix=matrix_for is not None)
    if fault := size_fault(len(rows), has_matrix=matrix_for is not None):
        raise InputError(f"{source}: the number of stops with the depot, {fault}")
    for row in rows:
        if len(row.cells) > len(header.cells):
            raise InputError(
                f"{row.place}: {len(row.cells)} cells under {len(header.cells)} headings; "
                "a cell that holds the separator needs quotes"
            )
    cells = {role: [row.cell(column) for row in rows] for role, column in columns.items()}
    is_degrees = "latitude" in columns
    axes = [role for role in ("x", "y", "latitude", "longitude") if role in columns]
    notation = Notation(
        lambda: (cell for role in (*axes, "demand") for cell in cells[role]), point_is_usual
    )

    def numbers(role: str, texts: list[str]) -> Floats:
        is_angle = is_degrees and role in axes
        placed = zip(texts, rows, strict=True)
        return np.array([notation.read(text, row.place, role, is_angle) for text, row in placed])

    demands = numbers("demand", [cell or "0" for cell in cells["demand"]])
    if _is_total(rows[-1], demands):
        default_ids = default_ids and default_ids[:-1]
        return draft_stops(name, source, header, rows[:-1], matrix_for, point_is_usual, default_ids)
    ids = cells.get("id") or default_ids or [str(number) for number in range(len(rows))]
    coordinates = np.column_stack([numbers(axis, cells[axis]) for axis in axes]) if axes else None
    depot = _depot(source, rows, cells, demands)
    for index, cell in enumerate(cells["demand"]):
        if not cell and index != depot:
            raise InputError(f"{rows[index].place}: demand is empty; write 0 if there is none")

    metric: Metric = "EXPLICIT" if matrix_for else "GREAT_CIRCLE" if is_degrees else "EUC_2D"
    points = matrix_for(ids) if matrix_for else coordinates
    assert points is not None
    return Draft(
        name,
        source,
        lambda index: f"{rows[index].place}: stop {ids[index]!r}",
        metric,
        points,
        demands,
        depot,
        ids=ids,
        positions=coordinates if matrix_for else None,
        positions_are_degrees=is_degrees and matrix_for is not None,
    )


def _is_total(last_row: Record, demands: Floats) -> bool:
    is_named = any(plain(cell) in _TOTALS for cell in last_row.cells)
    return is_named and demands[-1] > 0 and math.isclose(demands[-1], demands[:-1].sum())


def _depot(source: str, rows: list[Record], cells: dict[str, list[str]], demands: Floats) -> int:
    """The row that is marked or named as the depot, else the first or only one without demand."""
    marked = {index for index, cell in enumerate(cells.get("type", ())) if plain(cell) == "depot"}
    for index, cell in enumerate(cells.get("depot", ())):
        if cell.lower() in _YES:
            marked.add(index)
        elif cell.lower() not in _NO:
            raise InputError(
                f"{rows[index].place}: depot {cell!r} is neither yes nor no; "
                "several depots are not supported"
            )
    idle: list[int] = np.flatnonzero(demands == 0).tolist()
    named = [i for i in idle if any(re.fullmatch(r"depot\w?\d*", plain(c)) for c in rows[i].cells)]
    depots = sorted(marked) or named
    if len(depots) > 1:
        raise InputError(
            f"{rows[depots[1]].place}: several depots are not supported "
            f"(the first is in {rows[depots[0]].place})"
        )
    if depots or len(idle) == 1 or idle[:1] == [0]:
        return (depots or idle)[0]
    raise InputError(
        f"{source}: which stop is the depot? Put it first with demand 0, or give it the id 'depot'"
    )
