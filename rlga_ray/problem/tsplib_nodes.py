"""The sections of a TSPLIB file that have a row for each node, and its depot."""

import numpy as np

from rlga_ray.errors import InputError
from rlga_ray.problem.metrics import Floats
from rlga_ray.problem.tsplib_text import Document, Row


class Nodes:
    """Nodes are indexed in the order of their ids. A depot given as coordinates comes first."""

    def __init__(self, document: Document, dimension: int) -> None:
        self._document, self._dimension = document, dimension
        rows = document["DEPOT_SECTION"].rows if "DEPOT_SECTION" in document else []
        self._depot_numbers = document.numbers(rows, "depot").tolist()
        if self._depot_numbers[-1:] == [-1]:
            self._depot_numbers.pop()
        demand_rows = document["DEMAND_SECTION"].rows
        # Two numbers are a place, not two depots, only if exactly one node has no rows.
        self._depot_is_apart = (
            len(self._depot_numbers) == 2
            and len(demand_rows) == dimension - 1
            and "EDGE_WEIGHT_SECTION" not in document
        )
        first = 0 if any(row.words[0] == "0" for row in demand_rows) else 1
        self._ids = range(first, first + dimension - self._depot_is_apart)

    def coordinates(self, section: str) -> Floats:
        points = self._values(section, "coordinate", 2)
        return np.vstack([self._depot_numbers, points]) if self._depot_is_apart else points

    def amounts(self, section: str, what: str) -> Floats:
        amounts = self._values(section, what, 1)[:, 0]
        return np.insert(amounts, 0, 0) if self._depot_is_apart else amounts

    def depot(self) -> int:
        document, listed = self._document, self._depot_numbers
        if "DEPOT_SECTION" not in document and not document.has_end_mark:
            raise InputError(f"{document.source}: no DEPOT_SECTION and no EOF; is it cut short?")
        if "DEPOT_SECTION" not in document or self._depot_is_apart:
            return 0
        line = document["DEPOT_SECTION"].line
        if len(listed) > 1:
            raise document.error(line, "several depots are not supported")
        if not listed or not listed[0].is_integer() or int(listed[0]) not in self._ids:
            raise document.error(line, "DEPOT_SECTION does not name one of the nodes")
        return self._ids.index(int(listed[0]))

    def own_ids(self, depot: int) -> list[str] | None:
        if self._depot_is_apart:
            return ["depot", *map(str, self._ids)]
        return None if (depot, self._ids.start) == (0, 1) else list(map(str, self._ids))

    def describe(self, index: int) -> str:
        index -= self._depot_is_apart
        if index < 0:
            return f"{self._document.source}: the depot"
        line = self._rows("DEMAND_SECTION", 1)[index].line
        return f"{self._document.source}, line {line}: node {self._ids[index]}"

    def _values(self, section: str, what: str, count: int) -> Floats:
        rows = self._rows(section, count)
        return self._document.numbers(rows, what).reshape(len(rows), count + 1)[:, 1:]

    def _rows(self, name: str, values: int) -> list[Row]:
        document, ids = self._document, self._ids
        dimension = f"DIMENSION {self._dimension}"
        found: dict[int, Row] = {}
        for row in document[name].rows:
            words = row.words
            if len(words) != values + 1:
                problem = f"a row of {name} needs {values + 1} numbers, this one has {len(words)}"
                raise document.error(row.line, problem)
            node = document.whole_number(row.line, words[0], "node id")
            if node not in ids:
                raise document.error(row.line, f"node {node} is outside {dimension}")
            if node in found:
                raise document.error(row.line, f"node {node} is also on line {found[node].line}")
            found[node] = row
        if len(found) < len(ids):
            missing = next(node for node in ids if node not in found)
            problem = f"{name} has {len(found)} rows for {dimension}: node {missing} is missing"
            raise document.error(document[name].line, problem)
        return [found[node] for node in ids]
