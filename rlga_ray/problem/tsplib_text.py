"""The syntax of TSPLIB files: keys and sections, each remembering its line for error messages."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from rlga_ray.errors import InputError
from rlga_ray.problem.limits import MAX_MAGNITUDE

_KEYWORD = re.compile(r"(?!(?:nan|inf)\b)([a-z_][a-z_0-9]*)\s*:?\s*(.*)", re.IGNORECASE)


class Row(NamedTuple):
    line: int
    text: str  # split on demand, because the words of a large matrix would fill the memory

    @property
    def words(self) -> list[str]:
        return self.text.split()


@dataclass
class Entry:
    """A key with its value, or a section with its rows."""

    line: int
    value: str
    rows: list[Row] = field(default_factory=list)


class Document:
    def __init__(self, text: str, source: str) -> None:
        self.source = source
        self.entries: dict[str, Entry] = {}
        self.has_end_mark = False
        section: Entry | None = None
        for number, raw in enumerate(re.split(r"\r\n|\r|\n", text), start=1):
            line = raw.strip()
            if not line or line.startswith("#"):
                continue
            if self.has_end_mark:
                raise self.error(number, f"text after EOF: {line[:40]!r}")
            if keyword := _KEYWORD.fullmatch(line):
                section = self._open(number, keyword[1].upper(), keyword[2])
            elif section is not None:
                section.rows.append(Row(number, line))
            else:
                raise self.error(number, f"expected a TSPLIB key in UTF-8, found {line[:40]!r}")

    def _open(self, line: int, name: str, value: str) -> Entry | None:
        if name == "EOF":
            self.has_end_mark = True
            return None
        if name in self.entries and name != "COMMENT":
            raise self.error(line, f"{name} was already given on line {self.entries[name].line}")
        entry = self.entries[name] = Entry(line, value)
        if not name.endswith("_SECTION"):
            return None
        if value:
            entry.rows.append(Row(line, value))
        return entry

    def error(self, line: int, problem: str) -> InputError:
        return InputError(f"{self.source}, line {line}: {problem}")

    def __contains__(self, name: str) -> bool:
        return name in self.entries

    def __getitem__(self, name: str) -> Entry:
        if name not in self.entries:
            raise InputError(f"{self.source}: {name} is missing")
        return self.entries[name]

    def choice(self, key: str, choices: Sequence[str]) -> str:
        entry = self[key]
        if entry.value.upper() not in choices:
            problem = f"{key} {entry.value!r} is not supported, only {', '.join(choices)}"
            raise self.error(entry.line, problem)
        return entry.value.upper()

    def number(self, line: int, word: str, what: str) -> float:
        try:
            value = float(word)
        except ValueError:
            raise self.error(line, f"{what} {word!r} is not a number") from None
        if not abs(value) <= MAX_MAGNITUDE:
            raise self.error(line, f"{what} {word} is not within ±{MAX_MAGNITUDE:.0e}")
        return value

    def whole_number(self, line: int, word: str, what: str) -> int:
        value = self.number(line, word, what)
        if not value.is_integer():
            raise self.error(line, f"{what} {word} is not a whole number")
        return int(value)

    def numbers(self, rows: list[Row], what: str) -> NDArray[np.float64]:
        """Every number of `rows`, in order, however they are wrapped."""
        values = (self.number(row.line, word, what) for row in rows for word in row.words)
        return np.fromiter(values, dtype=np.float64)
