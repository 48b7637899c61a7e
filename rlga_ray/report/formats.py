"""The comparison table as Markdown, CSV and terminal text. Users' names stay plain text."""

import csv
import io
import re

from rich.cells import cell_len

from rlga_ray.problem.sheet import spreadsheet_text
from rlga_ray.report.table import Group, Table


def to_markdown(table: Table) -> str:
    columns = [(group, column) for group in table.shown_groups() for column in group.columns]
    rows = [
        ["instance", *(f"{group.title} {column.title}".strip() for group, column in columns)],
        *zip(table.instances, *(column.marked_cells() for _, column in columns), strict=True),
    ]
    lines = ["| " + " | ".join(map(_markdown_text, row)) + " |" for row in rows]
    lines.insert(1, "| --- |" + " ---: |" * len(columns))
    return "\n\n".join(["\n".join(lines), *map(_markdown_text, table.notes)]) + "\n"


def to_csv(table: Table) -> str:
    """Marks get columns of their own, so that numbers stay numbers."""
    columns = [["instance", *map(spreadsheet_text, table.instances)]]
    for group in table.groups:
        for column in group.columns:
            title = spreadsheet_text(f"{group.title} {column.title}".strip())
            columns.append([title, *column.cells])
            if column.marks is not None:
                columns.append([f"{title} other fleet", *(str(m).lower() for m in column.marks)])
    text = io.StringIO()
    csv.writer(text, lineterminator="\n").writerows(zip(*columns, strict=True))
    return text.getvalue()


def to_terminal(table: Table, width: int) -> str:
    """Groups that do not fit in `width` continue below, so that no number is cut."""
    names = _justified(["", "instance", *map(printable, table.instances)], left=True)
    blocks = [names]
    for group in table.shown_groups():
        lines = _group_lines(group)
        if blocks[-1] is not names and cell_len(blocks[-1][0]) + cell_len(lines[0]) + 3 > width:
            blocks.append(names)
        blocks[-1] = [f"{left} │ {right}" for left, right in zip(blocks[-1], lines, strict=True)]
    texts = ["\n".join(line.rstrip() for line in block) for block in blocks]
    return "\n\n".join([*texts, "\n".join(map(printable, table.notes))])


def printable(text: str) -> str:
    return "".join(letter if letter.isprintable() else "?" for letter in text)


def _markdown_text(text: str) -> str:
    # An underscore inside a word is not markup.
    return re.sub(r"[\\`*\[\]<>|~&$]|(?<![^\W_])_|_(?![^\W_])", r"\\\g<0>", printable(text))


def _group_lines(group: Group) -> list[str]:
    columns = []
    for column in group.columns:
        cells = column.marked_cells()
        if any(column.marks or []):  # keep the digits in line
            cells = [a if a != b else f"{a} " for a, b in zip(cells, column.cells, strict=True)]
        columns.append(_justified([column.title, *cells]))
    return _justified([group.title, *map("  ".join, zip(*columns, strict=True))], left=True)


def _justified(cells: list[str], left: bool = False) -> list[str]:
    width = max(map(cell_len, cells))
    padded = ((cell, " " * (width - cell_len(cell))) for cell in cells)
    return [cell + space if left else space + cell for cell, space in padded]
