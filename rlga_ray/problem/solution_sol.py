"""CVRPLIB's solution files."""

import re
from pathlib import Path

from rlga_ray.errors import InputError
from rlga_ray.problem.files import read_limited
from rlga_ray.problem.stated import StatedSolution, cost_text, without_depot_at_ends

_ROUTE = re.compile(r"route\s*#?\s*\d*\s*:(.*)", re.IGNORECASE)
_COST = re.compile(r"(?:total\s+)?cost\b\s*[:=]?(.*)", re.IGNORECASE)
_NUMBER = re.compile(r"\d{1,30}(\.\d{0,30})?([eE][-+]?\d{1,2})?", re.ASCII)
# Solvers add lines such as "Time 12.3".
_REMARK = re.compile(r"#|(?!route\b|route\d)[^\W\d]", re.IGNORECASE)


def read(path: Path) -> StatedSolution:
    routes, cost = [], None
    text = read_limited(path).decode("utf-8-sig", errors="replace")
    for number, raw in enumerate(re.split(r"\r\n|\r|\n", text), start=1):
        line, place = raw.strip(), f"{path}, line {number}"
        if route := _ROUTE.fullmatch(line):
            routes.append(_customers(route[1], place))
        elif stated := _COST.fullmatch(line):
            if cost is not None:
                raise InputError(f"{place}: a second cost; a file holds one solution")
            cost = stated[1].strip()
            if not _NUMBER.fullmatch(cost):
                raise InputError(f"{place}: cost {cost[:40]!r} is not a number such as 1234.5")
        elif line and not _REMARK.match(line):
            raise InputError(f"{place}: expected 'Route #1: 3 1 2' in UTF-8, found {line[:40]!r}")
    if not routes:
        raise InputError(f"{path}: no line such as 'Route #1: 3 1 2'; is it a solution file?")
    return StatedSolution(routes, cost)


def format_routes(routes: list[list[int]], cost: float) -> str:
    lines = [f"Route #{n}: {' '.join(map(str, route))}" for n, route in enumerate(routes, start=1)]
    return "\n".join([*lines, f"Cost {cost_text(cost)}\n"])


def _customers(text: str, place: str) -> list[int]:
    words = text.replace(",", " ").split()
    for word in words:
        if not re.fullmatch(r"-?[0-9]{1,18}", word):
            raise InputError(f"{place}: {word[:40]!r} is not a customer's number")
    return without_depot_at_ends([int(word) for word in words])
