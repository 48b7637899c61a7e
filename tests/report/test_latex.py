import shutil
import string
import subprocess

import pytest

from rlga_ray.report.latex import latex_text, to_latex
from rlga_ray.report.table import Column, Group, Table

NAMES = [r"\input{absent}", "[1cm]", "*x", "50% & $more_", "a--b", "Zürich ε 路 🚚", "^^41\t\n"]


def table_of(instances, methods):
    count = len(instances)
    columns = [
        Column(title, ["1234.50"] * count, [True] * count) for title in ("best", "mean", "std")
    ]
    return Table(instances, [Group(method, columns) for method in methods], ["† " + NAMES[0]])


def compiled_log(table, folder):
    if not shutil.which("pdflatex"):
        pytest.skip("needs pdflatex and the booktabs package")
    (folder / "table.tex").write_text(to_latex(table), encoding="ascii")
    (folder / "paper.tex").write_text(
        r"\documentclass{article}\usepackage{booktabs}\setlength{\textwidth}{7in}"
        r"\begin{document}\input{table}\end{document}"
    )
    command = [
        "pdflatex",
        "-interaction=nonstopmode",
        "-halt-on-error",
        "-no-shell-escape",
        "paper",
    ]
    done = subprocess.run(command, cwd=folder, capture_output=True, text=True, errors="replace")
    assert done.returncode == 0, done.stdout
    return (folder / "paper.log").read_text(errors="replace")


def test_names_stay_text():
    assert latex_text(r"\x{é}_1%") == r"\textbackslash{}x\{\'{e}\}\_1\%"
    assert latex_text("ε路") == r"$\varepsilon${[}U+8DEF{]}"


def test_any_names_compile(tmp_path):
    letters = "".join(map(chr, [*range(0xA0, 0x180), *range(0x391, 0x3CA)]))
    log = compiled_log(table_of([*NAMES, *string.punctuation, letters], NAMES), tmp_path)
    assert "Missing character" not in log


def test_a_large_table_fits_its_pages(tmp_path):
    table = table_of([f"X-n{n}-k25" for n in range(100)], [f"GA {n}" for n in range(7)])
    assert "Overfull" not in compiled_log(table, tmp_path)
    assert to_latex(table).count("1234.50") == 100 * 7 * 3
