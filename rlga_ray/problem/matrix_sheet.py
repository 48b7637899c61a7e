"""A distance matrix from a CSV file. Rows are origins and columns are destinations."""

import unicodedata
from collections.abc import Iterator, Sequence
from itertools import islice
from pathlib import Path

import numpy as np

from rlga_ray.errors import InputError
from rlga_ray.problem.files import read_text
from rlga_ray.problem.limits import MAX_MAGNITUDE
from rlga_ray.problem.metrics import Floats
from rlga_ray.problem.notation import Notation
from rlga_ray.problem.sheet import Record, find_table


def read_matrix(path: Path, ids: Sequence[str]) -> Floats:
    """The distances in the order of `ids`, which is the file's order if it has no labels."""
    stops = len(ids)
    sheet = find_table(read_text(path), str(path), lambda cells: len(cells) >= stops)
    if sheet is None:
        raise InputError(f"{path}: no row has a distance for each of the {stops} stops")
    first_cells = [row.cells[0] for row in sheet]
    top, *below = islice(sheet, 2)
    has_header = len(first_cells) > stops
    size = len(first_cells) - has_header
    has_row_labels = any(len(row.cells) > size for row in (top, *below))
    if size < stops or not size <= len(top.cells) <= size + 1:
        raise InputError(
            f"{top.place}: the matrix has {len(first_cells)} rows and {len(top.cells)} columns; "
            f"it must be square, with a row for each of the {stops} stops"
        )
    row_labels = first_cells[has_header:] if has_row_labels else None
    column_labels = top.cells[-size:] if has_header else row_labels or ids
    columns = places_of(ids, column_labels, f"{top.place}: the header" if has_header else str(path))
    rows = places_of(ids, row_labels or column_labels, f"{path}: the first column")

    def body() -> Iterator[Record]:
        for row in islice(sheet, has_header, None):
            yield Record(row.place, row.cells[has_row_labels:])

    notation = Notation(lambda: (c for row in body() for c in row.cells), sheet.separator == ",")
    origins = {row: origin for origin, row in enumerate(rows)}
    matrix = np.zeros((stops, stops))
    for number, row in enumerate(body()):
        if len(row.cells) > size:
            raise InputError(f"{row.place}: {len(row.cells)} distances in a matrix of {size} rows")
        if (origin := origins.get(number)) is not None:
            cells = [row.cell(column) for column in columns]
            cells[origin] = "0"  # the diagonal is often empty, a dash or a large number
            matrix[origin] = _distances(cells, row.place, notation)
    return matrix


def places_of(ids: Sequence[str], labels: Sequence[str], where: str) -> list[int]:
    """Where each id is among the labels, which may name more stops."""
    places: dict[str, int] = {}
    for place, label in enumerate(labels):
        if places.setdefault(unicodedata.normalize("NFC", label), place) != place:
            raise InputError(f"{where} has the id {label!r} twice")
    wanted = [unicodedata.normalize("NFC", own_id) for own_id in ids]
    if missing := [own_id for own_id in wanted if own_id not in places]:
        raise InputError(f"{where} lacks the stop {missing[0]!r}")
    return [places[own_id] for own_id in wanted]


def _distances(cells: list[str], place: str, notation: Notation) -> Floats:
    values = np.array([notation.read(cell, place, "a distance") for cell in cells])
    if (is_wrong := (values < 0) | (values > MAX_MAGNITUDE)).any():
        wrong = cells[is_wrong.argmax()]
        raise InputError(f"{place}: the distance {wrong} is outside 0 to {MAX_MAGNITUDE:g}")
    return values
