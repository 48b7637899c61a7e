"""A distance matrix from a CSV file. Rows are origins and columns are destinations."""

import unicodedata
from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import islice
from pathlib import Path

import numpy as np

from rlga_ray.errors import InputError
from rlga_ray.problem.files import read_text
from rlga_ray.problem.limits import MAX_MAGNITUDE
from rlga_ray.problem.metrics import Floats
from rlga_ray.problem.notation import Notation
from rlga_ray.problem.sheet import Record, Sheet, find_table


def read_matrix(path: Path, ids: Sequence[str]) -> Floats:
    """The distances in the order of `ids`, which is the file's order if it has no labels."""
    stops = len(ids)
    sheet = find_table(read_text(path), str(path), lambda cells: len(cells) >= stops)
    if sheet is None:
        raise InputError(f"{path}: no row has a distance for each of the {stops} stops")
    has_header, row_labels, column_labels = _layout(sheet, ids)
    columns = places_of(
        ids, column_labels, f"{path}: the {'header' if has_header else 'first column'}"
    )
    rows = places_of(ids, row_labels or column_labels, f"{path}: the first column")
    size = len(column_labels)

    def body() -> Iterator[Record]:
        for row in islice(sheet, has_header, None):
            yield Record(row.place, row.cells[1:] if row_labels else row.cells)

    notation = Notation(lambda: (c for row in body() for c in row.cells), sheet.separator == ",")
    origins = {row: origin for origin, row in enumerate(rows)}
    matrix = np.zeros((stops, stops))
    for number, row in enumerate(body()):
        if len(row.cells) > size:
            raise InputError(f"{row.place}: {len(row.cells)} distances for {size} columns")
        if (origin := origins.get(number)) is not None:
            cells = [row.cell(column) for column in columns]
            cells[origin] = "0"  # the diagonal is often empty, a dash or a large number
            matrix[origin] = _distances(cells, row.place, notation)
    return matrix


def _layout(sheet: Sheet, ids: Sequence[str]) -> tuple[bool, list[str] | None, Sequence[str]]:
    """Whether there is a header, the rows' labels if there are any, and the columns' labels."""
    stops = len(ids)
    first_cells = [row.cells[0] for row in sheet]
    top, *second = islice(sheet, 2)
    if len(first_cells) <= stops:
        if len(first_cells) < stops or len(top.cells) > stops + 1:
            raise InputError(
                f"{top.place}: the matrix has {len(first_cells)} rows and {len(top.cells)} "
                f"columns; it needs a row and a column for each of the {stops} stops"
            )
        if any(len(row.cells) > stops for row in (top, *second)):
            return False, first_cells, first_cells
        return False, None, ids
    labels = first_cells[1:]
    if len(second[0].cells) > len(top.cells) and set(top.cells) == set(labels):
        return True, labels, top.cells  # R writes no cell for the corner
    if len(top.cells) == len(labels) == stops:
        return True, None, top.cells
    return True, labels, top.cells[1:]


def places_of(ids: Sequence[str], labels: Sequence[str], where: str) -> list[int]:
    """Where each id is among the labels. Case matters only if the ids need it."""
    needs_case = len({own_id.casefold() for own_id in ids}) < len(ids)

    def key(label: str) -> str:
        return unicodedata.normalize("NFC", label if needs_case else label.casefold())

    places = defaultdict(list)
    for place, label in enumerate(labels):
        places[key(label)].append(place)
    for own_id in ids:
        if len(places[key(own_id)]) > 1:
            raise InputError(f"{where} has the id {own_id!r} twice")
        if not places[key(own_id)]:
            raise InputError(f"{where} lacks the stop {own_id!r}")
    return [places[key(own_id)][0] for own_id in ids]


def _distances(cells: list[str], place: str, notation: Notation) -> Floats:
    values = np.array([notation.read(cell, place, "a distance") for cell in cells])
    if (is_wrong := (values < 0) | (values > MAX_MAGNITUDE)).any():
        wrong = cells[is_wrong.argmax()]
        raise InputError(f"{place}: the distance {wrong} is outside 0 to {MAX_MAGNITUDE:g}")
    return values
