import csv
import json

import pytest
import vrplib
from matplotlib.figure import Figure

from rlga_ray.errors import InputError
from rlga_ray.problem.arrays import from_arrays
from rlga_ray.problem.library import read_instance
from rlga_ray.problem.plot import draw_routes, plot_solution
from rlga_ray.problem.rules import Rules
from rlga_ray.problem.solution import Solution, read_solution, require_writable, write_solution
from rlga_ray.problem.stated import StatedSolution, cost_text
from tests.problem.samples import PLACES, SOLUTION, STOPS
from tests.support.files import write

ROUTES = [[1, 2], [3, 4]]


@pytest.fixture
def solution(tmp_path):
    instance = read_instance(write(tmp_path, "stops.csv", STOPS), Rules(capacity=10))
    return Solution(instance, ROUTES, 20.0)


@pytest.mark.parametrize("suffix", [".sol", ".CSV", ".geojson"])
def test_routes_survive_their_file(solution, tmp_path, suffix):
    path = tmp_path / f"new/routes{suffix}"
    for _ in range(2):
        write_solution(solution, path)
    assert read_solution(path, solution.instance).routes == ROUTES
    assert list(path.parent.iterdir()) == [path]


def test_vrplib_reads_our_sol_file(solution, tmp_path):
    write_solution(solution, tmp_path / "a.sol")
    assert vrplib.read_solution(tmp_path / "a.sol") == {"routes": ROUTES, "cost": 20}


def test_csv_keeps_ids_as_text_and_runs_no_formula(solution, tmp_path):
    write_solution(solution, tmp_path / "a.csv")
    rows = list(csv.DictReader((tmp_path / "a.csv").read_text("utf-8-sig").splitlines()))
    assert [row["id"] for row in rows] == ["Café Noël", "007", "'=1+1", "Smith, J"]
    assert list(rows[1].values()) == ["1", "2", "007", "3", "4", "5", "9", "12"]


def test_geojson_puts_longitude_first_and_loads_in_the_users_units(tmp_path):
    instance = read_instance(write(tmp_path, "p.csv", PLACES), Rules(capacity=0.3))
    write_solution(Solution(instance, [[2, 1]], 103.5), tmp_path / "a.geojson")
    line = json.loads((tmp_path / "a.geojson").read_bytes())["features"][0]
    assert line["geometry"]["coordinates"][:2] == [[6.9603, 50.9375], [6.4931, 50.8036]]
    assert (line["properties"]["stops"], line["properties"]["load"]) == (["Düren", "Bonn"], 0.3)


@pytest.mark.parametrize(
    ("name", "message"),
    [
        ("a.txt", "must end in .sol, .csv or .geojson"),
        ("stops.csv", "holds something other than routes"),
        ("stops.csv/a.sol", "is not a folder"),
        ("folder.sol", "it is a folder"),
        ("a.geojson", "GeoJSON needs coordinates"),
    ],
)
def test_a_bad_place_is_refused_in_advance(tmp_path, name, message):
    write(tmp_path, "stops.csv", STOPS)
    (tmp_path / "folder.sol").mkdir()
    instance = from_arrays(matrix=[[0, 1], [1, 0]], demands=[0, 1], capacity=1)
    with pytest.raises(InputError, match=message):
        require_writable(instance, tmp_path / name)


@pytest.mark.parametrize(
    "text",
    [
        "\ufeff" + SOLUTION.replace("\n", " \r\n\r\n").replace(" ", "\t"),
        SOLUTION.upper().replace(" #", "").replace("COST", "COST:"),
        "Solution of tiny\nRoute 1 : 0 1 2 0\nRoute 2 : 0, 3, 4, 0\nCost 20\nTime 0.3",
    ],
)
def test_a_resaved_solution_reads_the_same(tmp_path, text):
    stated = read_solution(write(tmp_path, "a.sol", text))
    assert (stated.routes, stated.cost) == (ROUTES, 20)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (SOLUTION.replace("3 4", "3 4.5"), "line 2: '4.5' is not a customer's number"),
        (SOLUTION.replace("#2:", "#2"), "line 2: expected 'Route #1"),
        (SOLUTION.replace("20", "1,020"), "line 3: cost '1,020' is not a number"),
        (SOLUTION * 2, "line 6: a second cost"),
        ("", "no line such as"),
    ],
)
def test_a_damaged_solution_is_refused(tmp_path, text, message):
    with pytest.raises(InputError, match=message):
        read_solution(write(tmp_path, "a.sol", text))


@pytest.mark.parametrize(
    ("stated", "true", "is_wrong"),
    [
        ("555.43", 555.4302, False),
        ("555.4", 555.4302, False),
        ("555.44", 555.4302, True),
        ("555.4310", 555.4302, True),
        ("579.702026", 579.702138, False),
        ("4000000.00", 4000000.5, True),
    ],
)
def test_a_cost_is_judged_at_its_stated_precision(stated, true, is_wrong):
    assert StatedSolution([], stated).misstates(true, "exact") == is_wrong


@pytest.mark.parametrize("cost", [0, 1e-9 / 3, 555.430236, 1e13 + 0.25, 1e18])
def test_our_own_costs_are_never_misstated(cost):
    assert not StatedSolution([], cost_text(cost)).misstates(cost, "exact")
    assert float(cost_text(cost)) == pytest.approx(cost, rel=1e-6, abs=0)


def test_a_plot_shows_every_leg(solution, tmp_path):
    axes = Figure().add_subplot()
    draw_routes(axes, solution)
    at_depot, between = ([s.tolist() for s in c.get_segments()] for c in axes.collections[:2])
    assert at_depot == [[[3, 0], [0, 0], [3, 4]], [[0, 4], [0, 0], [0, 2]]]
    assert between == [[[3, 0], [3, 4]], [[0, 4], [0, 2]]]
    plot_solution(solution, tmp_path / "a.png")
    assert (tmp_path / "a.png").read_bytes().startswith(b"\x89PNG")
    with pytest.raises(InputError, match="must end in"):
        plot_solution(solution, tmp_path / "a.doc")
