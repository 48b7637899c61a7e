import json
import signal

import pytest

from tests.support.commands import in_background, rlga, wait_for
from tests.support.files import TINY, write

NAME = "gen-n61-k7-s5"


def test_a_solution_passes_the_checker_repeats_and_starts_another(tmp_path):
    best = tmp_path / "best.sol"
    assert "rounded distances" in rlga("solve", NAME, "--generations", 20, "--out", best).stdout
    rlga("check", NAME, best)
    assert rlga("solve", NAME, "--generations", 20).stdout == best.read_text()
    continued = rlga("solve", NAME, "--generations", 1, "--start", best).stdout
    assert int(continued.split()[-1]) <= int(best.read_text().split()[-1])


def test_a_spreadsheet_gives_routes_by_id_and_a_picture(tmp_path):
    rows = "id;lat;lon;demand\nDépôt;48,85;2,35;0\nLyon;45,76;4,84;0,1\nNîmes;43,84;4,36;0,2\n"
    out, plot = tmp_path / "routes.geojson", tmp_path / "routes.png"
    stops = write(tmp_path, "stops.csv", rows)
    shown = rlga("solve", stops, "--capacity", 0.3, "--seconds", 0.1, "--out", out, "--plot", plot)
    assert "1 routes" in shown.stdout
    assert "Nîmes" in str(json.loads(out.read_text()))
    assert plot.read_bytes().startswith(b"\x89PNG")


def test_without_a_feasible_solution_nothing_is_written(tmp_path):
    tight = TINY.replace(
        "2 4\n3 5\n4 6\n5 3", "2 4\n3 4\n4 4\n5 7"
    )  # 19 fits 2 vehicles only in sum
    arguments = write(tmp_path, "t.vrp", tight), "--fleet", "at-most:2", "--generations", 5
    refusal = rlga("solve", *arguments, "--out", tmp_path / "a.sol", status=1).stderr
    assert "no feasible solution" in refusal
    assert not (tmp_path / "a.sol").exists()


def test_ctrl_c_keeps_the_best_so_far(tmp_path):
    best = tmp_path / "best.sol"
    with in_background(tmp_path / "log", "solve", NAME, "--seconds", 999, "--out", best) as run:
        wait_for(lambda: " s  best " in run.log.read_text())
        run.process.send_signal(signal.SIGINT)
        run.finish(status=130)
    rlga("check", NAME, best)


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ([NAME, "--seconds", 0], "seconds: should be greater than 0"),
        ([NAME, "--out", "best.txt"], "must end in .sol"),
        ([NAME, "--start", "short.sol"], "customers not visited"),
        ([NAME, "--workers", 2, "--generations", 5], "several workers need"),
    ],
)
def test_bad_input_is_refused_before_the_search(tmp_path, arguments, message):
    write(tmp_path, "short.sol", "Route #1: 1 2\nCost 5\n")
    assert message in rlga("solve", *arguments, status=2, cwd=tmp_path).stderr


def test_the_paper_engine_refuses_what_cannot_fit(tmp_path):
    rlga(
        "instances",
        "generate",
        "--customers",
        60_000,
        "--layout",
        "random",
        "--out",
        tmp_path / "a.vrp",
    )
    assert "GiB" in rlga("solve", tmp_path / "a.vrp", "--engine", "paper", status=2).stderr
