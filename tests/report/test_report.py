"""Whole reports of small experiments."""

import json
import shutil
import subprocess
import sys
from dataclasses import replace
from html.parser import HTMLParser
from types import SimpleNamespace

import numpy as np
import pandas as pd
import pytest
import typer
import vrplib
from typer.testing import CliRunner

from rlga_ray.cli.report import report
from rlga_ray.cluster.launch import Launch, prepare
from rlga_ray.cluster.options import RunOptions
from rlga_ray.errors import InputError
from rlga_ray.experiment.campaign import Failure
from rlga_ray.experiment.coordinates import read_coordinates, store_coordinates
from rlga_ray.experiment.folder import Folder
from rlga_ray.experiment.lease import Lease
from rlga_ray.experiment.loading import load_experiment
from rlga_ray.experiment.results import Results
from rlga_ray.experiment.store import Store
from rlga_ray.problem.instance import Instance
from rlga_ray.report import build
from rlga_ray.report.figures import rendering
from rlga_ray.report.figures.routes import draw_best_routes
from rlga_ray.workflow import run as workflow
from tests.support.files import SMALL_EXPERIMENT, TINY, write
from tests.support.in_process import ANY, InProcess

METHOD, INSTANCE = r"_<script>$\bad{$ ../路", "<img src=x>&$^$"
TWO_METHODS = """\
instances = ["gen-n21-k4-s1"]
runs = 3
stop.generations = 8
[methods.A]
population_factor = 1
[methods.B]
population_factor = 2
"""
OWN_CONTROLLER = """\
from pathlib import Path

from rlga_ray.control.actions import Rates
from rlga_ray.control.base import Controller

Path(MARKER).touch()


class Own(Controller):
    def decide(self, rates, feedback, rng):
        return Rates(rng.random(), 0.25)
"""


class Page(HTMLParser):
    def __init__(self, folder):
        super().__init__()
        self.tags, self.links, self.texts = set(), [], []
        self.feed((folder / "report.html").read_text(encoding="utf-8"))
        self.text = " ".join(self.texts)

    def handle_starttag(self, tag, attributes):
        self.tags.add(tag)
        self.links += [value for name, value in attributes if name in ("src", "href")]

    def handle_data(self, data):
        self.texts += filter(None, [data.strip()])


def started(folder, text=TWO_METHODS):
    return InProcess(write(folder, "e.toml", text), folder / "out")


def rebuilt(out):
    build.rebuild(Folder(out), print)
    return Page(out)


@pytest.fixture
def drawn(monkeypatch):
    """The names of the charts drawn, in place of the slow drawing."""
    names = []
    monkeypatch.setattr(rendering, "_MOST_PROCESSES", 1)
    monkeypatch.setattr(rendering, "render", lambda c: names.append(c.name) or (b"png", b"pdf"))
    return names


@pytest.fixture(scope="module")
def complete(tmp_path_factory):
    folder = tmp_path_factory.mktemp("complete")
    write(folder, f"{INSTANCE}.vrp", TINY)
    text = SMALL_EXPERIMENT.replace("RL-GA", json.dumps(METHOD))
    run = started(folder, text.replace("gen-n41-k5-s4", f"{INSTANCE}.vrp")).finish()
    store_coordinates(run.folder, run.launch.loaded.instances.values())
    build.write_report(run.results, run.table)
    return folder / "out"


def test_the_page_is_self_contained_and_names_stay_text(complete):
    page = Page(complete)
    assert {METHOD, INSTANCE} <= set(page.texts)
    assert not page.tags & {"script", "link"}
    assert all(link.startswith(("#", "data:image/png;")) for link in page.links)
    assert (
        page.text.index("No verdict")
        < page.text.index("Runs planned")
        < page.text.index("run with")
    )


def test_every_figure_is_a_png_and_a_pdf(complete):
    pictures = sorted(complete.glob("figures/*.png"))
    kinds = [picture.stem.split("-")[0] for picture in pictures]
    assert " ".join(kinds) == "decisions gaps pilot pilot q routes routes search search states time"
    for picture in pictures:
        assert picture.read_bytes().startswith(b"\x89PNG")
        assert picture.with_suffix(".pdf").read_bytes().startswith(b"%PDF")


def test_the_best_solution_reads_with_vrplib(complete):
    trials = pd.read_parquet(complete / "trials.parquet").query("instance == 'gen-n31-k4-s3'")
    best = trials.loc[trials["cost"].idxmin()]
    solution = vrplib.read_solution(complete / "solutions/gen-n31-k4-s3.sol")
    assert solution["cost"] == best["cost"]
    assert solution["routes"] == [route.tolist() for route in best["routes"]]
    assert len(list(complete.glob("solutions/*.sol"))) == 2


def test_the_pilots_intervals_are_those_of_statsmodels(complete):
    from statsmodels.formula.api import ols

    trials = pd.read_parquet(complete / "trials.parquet").query("phase == 'pilot'")
    trials = trials.assign(
        gap=100 * (trials["cost"] / trials["cost"].min() - 1),
        a=(trials["crossover_rate"] - 0.6) / 0.3,
        b=(trials["mutation_rate"] - 0.35) / 0.25,
    )
    expected = 2 * ols("gap ~ C(run) + a * b", trials).fit().conf_int().loc["a:b"]
    cells = Page(complete).texts
    shown = cells[cells.index("AB") + 2].replace("−", "-").split(" to ")
    assert list(map(float, shown)) == pytest.approx(expected.tolist(), rel=0.006)


def test_a_copy_is_rebuilt_alike_without_drawing_or_importing_matplotlib(complete, tmp_path):
    copy = shutil.copytree(complete, tmp_path / "copy")
    (copy / "report.html").unlink()
    script = (
        "import sys; from rlga_ray.cli.report import report; report(sys.argv[1]); "
        "assert not {'matplotlib', 'ray'} & sys.modules.keys()"
    )
    subprocess.run([sys.executable, "-c", script, copy.as_uri()], check=True)
    assert (copy / "report.html").read_bytes() == (complete / "report.html").read_bytes()


def test_only_what_changed_is_drawn_again(tmp_path, drawn):
    out = tmp_path / "out"
    started(tmp_path).finish()
    assert "No coordinates are stored" in rebuilt(out).text
    mine = [write(out / "figures", "mine.png", ""), write(out / "traces", "part-mine.parquet", "")]
    drawn.clear()
    started(tmp_path, TWO_METHODS.replace('["gen', '["gen-n26-k5-s2", "gen')).finish()
    rebuilt(out)
    assert drawn == ["gaps", "time-to-target", "search-gen-n26-k5-s2"]
    started(tmp_path).finish()
    rebuilt(out)
    assert not list(out.glob("*/*gen-n26*"))
    assert all(file.exists() for file in mine)


def test_the_command_prints_the_table_and_findings_beside_a_driver(tmp_path, drawn):
    run, app = started(tmp_path).finish(), typer.Typer()
    app.command()(report)
    with Lease(run.folder, print):
        result = CliRunner().invoke(app, [str(tmp_path / "out")])
    assert "gen-n21-k4-s1 │" in result.stdout
    assert "No verdict: too few runs" in result.stdout
    assert isinstance(CliRunner().invoke(app, [str(tmp_path)]).exception, InputError)


def test_a_run_without_results_yet(tmp_path):
    started(tmp_path, SMALL_EXPERIMENT)
    text = rebuilt(tmp_path / "out").text
    assert "Missing: 16 of 16 trials" in text
    assert "The pilot of DOE-GA has 0 of 8 trials" in text


def test_an_experiment_in_which_everything_ties(tmp_path):
    write(tmp_path, "tiny.vrp", TINY)
    text = (
        'instances = ["tiny.vrp"]\nruns = 7\nstop.generations = 1\n'
        'pilot = {instances = ["tiny.vrp"], factors.mutation_rate = [0.1, 0.6]}\n'
        '[methods.A]\n[methods.B]\n[methods.DOE]\ncontroller = "doe"\n'
    )
    started(tmp_path, text).finish()
    page = rebuilt(tmp_path / "out")
    assert "No method won: all tie on each of 7 runs" in page.text
    assert "It ties with 1 other cell on cost, so work decided" in page.text
    assert "nan" not in page.text.split()


def test_failed_runs_are_visible(tmp_path):
    run = started(tmp_path, TWO_METHODS.replace("generations = 8", "generations = 1"))
    failure = Failure("Traceback\nValueError: <no luck>")
    run.finish(lambda t: failure if t.planned.key[0] == "B" or t.planned.run > 1 else run.reply(t))
    text = rebuilt(tmp_path / "out").text
    assert "Provisional, as runs are missing. Only A has finished runs" in text
    assert "Missing: 5 of 6 trials, of which 5 failed" in text
    assert "gen-n21-k4-s1 B 3 ValueError: <no luck>" in text


def test_traces_are_found_after_a_driver_has_merged_their_parts(tmp_path, drawn):
    run = started(tmp_path).finish()
    expected, results = rebuilt(tmp_path / "out").text, Results(run.folder, print)
    store = Store(run.folder, print)
    assert len(store.parts()) > 1
    store._merge(list(store.parts()))
    shutil.rmtree(tmp_path / "out/traces")
    build.write_report(results, build.write_tables(results))
    assert Page(tmp_path / "out").text == expected
    assert pd.read_parquet(tmp_path / "out/traces")["trial_id"].nunique() == 6


def test_a_slow_report_does_not_bury_the_final_one(tmp_path, drawn, monkeypatch):
    run, write_tables = started(tmp_path), build.write_tables
    monkeypatch.setattr(build, "write_tables", lambda old: run.finish() and write_tables(old))
    assert "Missing" not in rebuilt(tmp_path / "out").text
    assert len(pd.read_parquet(tmp_path / "out/trials.parquet")) == 6


def test_an_own_controller_is_shown_but_never_run(tmp_path):
    marker = tmp_path / "executed"
    write(tmp_path, "own.py", OWN_CONTROLLER.replace("MARKER", repr(str(marker))))
    started(tmp_path, TWO_METHODS + 'controller = "own.py:Own"\n').finish()
    marker.unlink()
    script = "import sys; from rlga_ray.cli.report import report; report(sys.argv[1])"
    subprocess.run([sys.executable, "-c", script, tmp_path / "out"], check=True)
    assert not marker.exists()
    assert (tmp_path / "out/figures/decisions-B.png").exists()
    assert not list(tmp_path.glob("out/figures/q-table*"))


def test_coordinates_are_optional_and_mended(tmp_path):
    launch = started(tmp_path).launch
    [instance], folder = launch.loaded.instances.values(), Folder(tmp_path / "out")
    explicit = replace(instance, metric="EXPLICIT")
    folder.write(f"store/instances/{instance.digest}.npz", b"PK\x03\x04 torn")
    assert read_coordinates(folder, instance.digest) is None
    store_coordinates(folder, [instance, explicit])
    assert read_coordinates(folder, instance.digest).points.tolist() == instance.points.tolist()
    assert read_coordinates(folder, explicit.digest) is None


def test_degrees_are_drawn_with_longitude_across(tmp_path):
    from matplotlib.figure import Figure

    points, ids = np.array([[48.0, 2], [49, 3], [48.5, 4]]), ("depot", METHOD, INSTANCE)
    instance = Instance("x", np.arange(3), 9, "GREAT_CIRCLE", points, "exact", ids=ids)
    store_coordinates(folder := Folder(tmp_path), [instance])
    draw_best_routes(figure := Figure(), "x", read_coordinates(folder, instance.digest), [[1, 2]])
    assert [(text.get_text(), list(text.xy)) for text in figure.axes[0].texts] == [
        ("depot", [2, 48]),
        (METHOD, [3, 49]),
        (INSTANCE, [4, 48.5]),
    ]


@pytest.mark.parametrize("is_interrupted", [False, True])
def test_a_run_ends_with_a_report_unless_interrupted(tmp_path, drawn, monkeypatch, is_interrupted):
    def without_ray(launch, campaign, _lease, interrupt, *_):
        while campaign.has_work and not interrupt.is_set():
            for task in campaign.take(ANY, workers=1):
                campaign.settle(task, InProcess.reply(SimpleNamespace(launch=launch), task))
            campaign.flush()
            if is_interrupted:
                interrupt.set()

    monkeypatch.setattr(Launch, "run", without_ray)
    launch = prepare(load_experiment(write(tmp_path, "e.toml", TWO_METHODS)), RunOptions())
    workflow.run_to_table(launch, Folder(tmp_path / "out"), print, print)
    assert (tmp_path / "out/table.md").exists()
    assert (tmp_path / "out/report.html").exists() != is_interrupted
    assert ("routes-gen-n21-k4-s1" in drawn) != is_interrupted


def test_a_collected_job_gets_a_report_unless_stopped(tmp_path, drawn):
    run, out = started(tmp_path), tmp_path / "out"
    submission = SimpleNamespace(folder=run.folder, fetch=run.finish)
    workflow.collect(submission, str(out), print, None)
    assert not (out / "report.html").exists()
    workflow.collect(submission, str(out), print, run.launch)
    assert "routes-gen-n21-k4-s1" in drawn
