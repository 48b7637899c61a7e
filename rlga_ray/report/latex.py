"""The comparison table for LaTeX. It is pure ASCII and needs only the booktabs package."""

import unicodedata

from rlga_ray.report.table import MARK, Column, Group, Table

_MOST_COLUMNS, _MOST_ROWS = 10, 45  # of one tabular, which cannot break across lines or pages
_ACCENTS = dict(
    zip(
        "\u0300\u0301\u0302\u0303\u0304\u0306\u0307\u0308\u030a\u030b\u030c\u0327",
        "`'^~=u.\"rHvc",
        strict=True,
    )
)
_GREEK = "alpha beta gamma delta varepsilon zeta eta theta iota kappa lambda mu nu xi"
_GREEK_REST = "pi rho varsigma sigma tau upsilon varphi chi psi omega"
_ESCAPES = {
    **{sign: f"\\{sign}" for sign in "#$%&_{}"},
    # These would join the letter before them, or the \\ of the row above.
    **{sign: f"{{{sign}}}" for sign in "[]*"},
    **{sign: f"\\texttt{{\\char{ord(sign)}}}" for sign in '"^~'},
    **{chr(ord("α") + i): f"$\\{name}$" for i, name in enumerate(_GREEK.split())},
    **{chr(ord("π") + i): f"$\\{name}$" for i, name in enumerate(_GREEK_REST.split())},
    **{
        a: f"\\{b}{{}}"
        for a, b in zip("ßæÆøØłŁ", ["ss", "ae", "AE", "o", "O", "l", "L"], strict=True)
    },
    "\\": r"\textbackslash{}",
    "<": r"\textless{}",
    ">": r"\textgreater{}",
    "|": r"\textbar{}",
    "`": r"{\kern0pt}`{\kern0pt}",
    MARK: r"$^\dagger$",
}


def to_latex(table: Table) -> str:
    lines = [
        r"% Needs \usepackage{booktabs}",
        r"\begingroup\footnotesize\setlength{\tabcolsep}{3.5pt}",
    ]
    for groups in _side_by_side(table.shown_groups()):
        for start in range(0, len(table.instances), _MOST_ROWS):
            lines += _tabular(table.instances, groups, slice(start, start + _MOST_ROWS))
    lines += [rf"\noindent {latex_text(note)}\par" for note in table.notes]
    return "\n".join([*lines, r"\endgroup", ""])


def latex_text(text: str) -> str:
    escaped = "".join(map(_letter, unicodedata.normalize("NFC", text)))
    return escaped.replace("--", r"-\kern0pt-\kern0pt{}").replace("''", r"'\kern0pt'\kern0pt{}")


def _letter(letter: str) -> str:
    if letter in _ESCAPES:
        return _ESCAPES[letter]
    if letter.isascii() and letter.isprintable():
        return letter
    base, *accents = list(unicodedata.normalize("NFD", letter))
    if base.isascii() and base.isalpha() and len(accents) == 1 and accents[0] in _ACCENTS:
        return f"\\{_ACCENTS[accents[0]]}{{{base}}}"
    return f"{{[}}U+{ord(letter):04X}{{]}}"  # pdfLaTeX stops at a letter that it has no font for


def _side_by_side(groups: list[Group]) -> list[list[Group]]:
    rows: list[list[Group]] = [[]]
    for group in groups:
        if rows[-1] and sum(len(g.columns) for g in [*rows[-1], group]) > _MOST_COLUMNS:
            rows.append([])
        rows[-1].append(group)
    return rows


def _tabular(instances: list[str], groups: list[Group], rows: slice) -> list[str]:
    columns = [column for group in groups for column in group.columns]
    titles, rules, first = [""], [], 2
    for group in groups:
        width = len(group.columns)
        titles.append(rf"\multicolumn{{{width}}}{{c}}{{{latex_text(group.title)}}}")
        if group.title:
            rules.append(rf"\cmidrule(lr){{{first}-{first + width - 1}}}")
        first += width
    names = map(latex_text, instances[rows])
    body = zip(names, *(_cells(column)[rows] for column in columns), strict=True)
    return [
        rf"\noindent\begin{{tabular}}{{l{'r' * len(columns)}}}",
        r"\toprule",
        " & ".join(titles) + r" \\",
        " ".join(rules),
        " & ".join(["instance", *(latex_text(column.title) for column in columns)]) + r" \\",
        r"\midrule",
        *(" & ".join(row) + r" \\" for row in body),
        r"\bottomrule",
        r"\end{tabular}\par\medskip",
    ]


def _cells(column: Column) -> list[str]:
    """A mark takes no width, which keeps the digits in line."""
    marks = column.marks or [False] * len(column.cells)
    mark = rf"\rlap{{{_ESCAPES[MARK]}}}"
    return [latex_text(c) + mark * marked for c, marked in zip(column.cells, marks, strict=True)]
