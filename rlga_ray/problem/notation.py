"""Numbers as spreadsheets write them: with a decimal point or comma, and grouped thousands."""

import re
from collections.abc import Callable, Iterable
from functools import cached_property

from rlga_ray.errors import InputError


def _pattern(mark: str, other: str) -> re.Pattern[str]:
    grouped = rf"[1-9]\d{{0,2}}(?:[{other} '’\xa0\u202f\u2009]\d{{3}})+"
    return re.compile(
        rf"([-+]?(?:\d+|{grouped}|(?=[{mark}]\d)))(?:[{mark}](\d*))?([eE][-+]?\d+)?", re.ASCII
    )


# Most cells are like this, and quick to read: three decimals could be a group of thousands.
_PLAIN = re.compile(r"-?\d+(?:\.(?:\d\d?|\d{4,}))?", re.ASCII)
_BY_DECIMAL_MARK = {".": _pattern(".", ","), ",": _pattern(",", ".")}


class Notation:
    """Reads a table's numbers. What 1,234 or 1.234 means is settled by its other numbers."""

    def __init__(self, cells: Callable[[], Iterable[str]], point_is_usual: bool) -> None:
        self._cells, self._point_is_usual = cells, point_is_usual

    def read(self, cell: str, place: str, what: str, is_below_1000: bool = False) -> float:
        if _PLAIN.fullmatch(cell):
            return float(cell)
        readings = _readings(cell)
        if not readings:
            problem = f"{cell[:40]!r} is not a number" if cell else "is empty"
            raise InputError(f"{place}: {what} {problem}")
        if len(set(readings.values())) == 1 or is_below_1000:
            return min(readings.values(), key=abs)
        if self._decimal_mark:
            return readings[self._decimal_mark]
        small, large = sorted(readings.values(), key=abs)
        raise InputError(
            f"{place}: {what} {cell!r} may mean {small:g} or {large:.0f}; "
            f"write {cell}0 for the first or {large:.0f} for the second"
        )

    @cached_property
    def _decimal_mark(self) -> str | None:
        marks: set[str] = set()
        for cell in self._cells():
            if len(readings := _readings(cell)) == 1:
                marks |= readings.keys()
        if not marks and self._point_is_usual and not any("," in c for c in self._cells()):
            return "."
        return marks.pop() if len(marks) == 1 else None


def _readings(cell: str) -> dict[str, float]:
    """The value under each decimal mark with which the cell is a number."""
    readings = {}
    for mark, pattern in _BY_DECIMAL_MARK.items():
        if parts := pattern.fullmatch(cell.replace("−", "-")):
            whole = re.sub(r"[^-\d]", "", parts[1])
            readings[mark] = float(f"{whole}.{parts[2] or 0}{parts[3] or ''}")
    return readings
