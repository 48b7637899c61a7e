"""The syntax of CSV files: separators and rows, each remembering its line for error messages."""

import csv
import io
from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import dataclass
from itertools import islice
from typing import NamedTuple

from rlga_ray.errors import InputError

# The comma is last because it also occurs inside the numbers of files with another separator.
_SEPARATORS = "\t;|,"
_MOST_TITLE_ROWS = 50


class Record(NamedTuple):
    place: str  # such as "stops.csv, line 4"
    cells: list[str]  # stripped, and without the empty ones at the end

    def cell(self, column: int) -> str:
        return self.cells[column] if column < len(self.cells) else ""


@dataclass(frozen=True)
class Sheet:
    text: str
    source: str
    separator: str
    title_rows: int = 0

    def __iter__(self) -> Iterator[Record]:
        """The rows that hold something, from the first one of the table on."""
        return islice(self._records(), self.title_rows, None)

    def _records(self) -> Iterator[Record]:
        lines = io.StringIO(self.text, newline="")
        reader = csv.reader(lines, delimiter=self.separator, skipinitialspace=True)
        line = 1
        try:
            for row in reader:
                cells = [cell.strip() for cell in row]
                while cells and not cells[-1]:
                    cells.pop()
                if cells and not (len(cells) == 1 and cells[0].startswith("#")):
                    yield Record(f"{self.source}, line {line}", cells)
                line = reader.line_num + 1
        except csv.Error as error:
            raise InputError(f"{self.source}, line {line}: {error}; is a quote open?") from None


def find_table(text: str, source: str, likeness: Callable[[list[str]], int]) -> Sheet | None:
    """The separator and the first row that `likeness` rates highest; None if it rates all 0."""
    best, found = 0, None
    for separator in _SEPARATORS:
        with suppress(InputError):  # quotes may make no sense under the wrong separator
            rows = islice(Sheet(text, source, separator), _MOST_TITLE_ROWS + 1)
            for title_rows, row in enumerate(rows):
                if (rating := likeness(row.cells)) > best:
                    best, found = rating, Sheet(text, source, separator, title_rows)
    return found


def spreadsheet_text(text: str) -> str:
    """Keeps a spreadsheet from running the text as a formula."""
    return f"'{text}" if text.startswith(("=", "+", "-", "@", "\t", "\r")) else text
