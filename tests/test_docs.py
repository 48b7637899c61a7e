"""The manual's examples. Those of docs/python.md that need Ray are in tests/cluster."""

import re
import shlex

import pytest
import typer
from typer.testing import CliRunner

from rlga_ray.cli.app import app
from rlga_ray.experiment.loading import load_experiment
from tests.support.files import ROOT, write

PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
each_page = pytest.mark.parametrize("page", PAGES, ids=lambda page: page.stem)


def blocks(page, language):
    return re.findall(rf"```{language}\n(.*?)```", page.read_text(), re.DOTALL)


def commands(page):
    lines = (line for block in blocks(page, "sh") for line in block.splitlines())
    return [shlex.split(line, comments=True)[1:] for line in lines if line.startswith("rlga ")]


def is_synopsis(words):
    return any(word.isupper() for word in words[:2])


def invoke(words):
    result = CliRunner().invoke(app, words, catch_exceptions=False)
    assert result.exit_code == 0, (words, result.output)


@each_page
def test_links_and_options_exist(page):
    for target in re.findall(r"\]\((?!http)([^)]+)\)", page.read_text()):
        path, _, anchor = target.partition("#")
        linked = page.parent / path if path else page
        assert linked.exists(), target
        if anchor:
            headings = re.findall("^#+ (.*)", linked.read_text().lower(), re.MULTILINE)
            assert anchor in [
                re.sub(r"[^\w-]", "", heading.replace(" ", "-")) for heading in headings
            ]
    for name, *words in commands(page):
        known = {o for p in typer.main.get_command(app).commands[name].params for o in p.opts}
        assert set(re.findall(r"--[\w-]+", " ".join(words))) <= known


@each_page
def test_solves_and_checks_run_as_written(page, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for block in blocks(page, "csv")[:1]:
        write(tmp_path, "stops.csv", block)
    for words in commands(page):
        if words[0] in ("solve", "check") and not is_synopsis(words) and "cuda" not in words:
            invoke(words)


@each_page
def test_experiments_are_planned_as_written(page, shared, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for words in commands(page):
        if words[0] in ("run", "submit", "train") and not is_synopsis(words):
            invoke(["run", str(ROOT / words[1]) if "/" in words[1] else words[1], "--dry-run"])


@pytest.mark.parametrize("name", ["experiments", "controllers"])
def test_experiment_files_load(name, tmp_path):
    for block in blocks(ROOT / f"docs/{name}.md", "toml"):
        assert load_experiment(write(tmp_path, "e.toml", block)).experiment.methods
