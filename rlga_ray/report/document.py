"""What a report is made of, before any output format. All strings are plain text."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from typing import Any

from rlga_ray.report.table import Table


@dataclass(frozen=True)
class Text:
    text: str
    style: str = "plain"  # or finding, warning, heading, listing


@dataclass(frozen=True)
class Grid:
    caption: str
    header: Sequence[str]
    rows: Sequence[Sequence[str]]
    text_columns: int = 1  # the first ones; the rest hold numbers


@dataclass(frozen=True)
class Chart:
    """`draw(figure, *data)` may depend on nothing else, so equal data need no second drawing."""

    name: str  # of its files
    caption: str
    draw: Callable[..., None]
    data: tuple[Any, ...]


@dataclass(frozen=True)
class Fold:
    title: str
    blocks: "list[Block]"
    is_open: bool = False


Block = Text | Grid | Chart | Fold | Table


def flatten(blocks: list[Block]) -> Iterator[Block]:
    for block in blocks:
        yield from flatten(block.blocks) if isinstance(block, Fold) else [block]
