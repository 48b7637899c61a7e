import pytest
import typer
from typer.testing import CliRunner

from rlga_ray.cli.check import check
from rlga_ray.errors import InputError
from tests.problem.samples import MATRIX, PLACES, SOLUTION
from tests.support.files import TINY, write

app = typer.Typer()
app.command()(check)


def run(*arguments):
    done = CliRunner().invoke(app, list(map(str, arguments)), catch_exceptions=False)
    return done.exit_code, done.output


@pytest.mark.parametrize(
    ("text", "options", "status", "shown"),
    [
        (SOLUTION, [], 0, "rounded distances, fleet free\nfeasible: cost 20, 2 routes"),
        (SOLUTION.replace("Cost 20", ""), [], 0, "feasible: cost 20"),
        (SOLUTION.replace("20", "21"), [], 1, "the file states 21, and its routes cost 20"),
        (SOLUTION, ["--capacity", 8.5], 1, "route 1 carries 9, above the capacity 8.5"),
        (SOLUTION, ["--fleet", "exactly:3"], 1, "the fleet is exactly:3"),
        (SOLUTION.replace("3 4", "4 5"), [], 1, "customers are numbered 1 to 4"),
        ("Route #1: 1 3\nRoute #2: 2 4\nCost 22.61", [], 1, "right with --distances exact"),
        ("Route #1: 1 3\nRoute #2: 2 4\nCost 22.61", ["--distances", "exact"], 0, "cost 22.60555"),
    ],
)
def test_verdicts(tmp_path, text, options, status, shown):
    code, output = run(write(tmp_path, "a.vrp", TINY), write(tmp_path, "a.sol", text), *options)
    assert code == status and shown in output


def test_a_spreadsheet_with_a_matrix_and_routes_by_id(tmp_path):
    stops, matrix = write(tmp_path, "p.csv", PLACES), write(tmp_path, "d.csv", MATRIX)
    for visits, status, shown in [
        ("A,Bonn\nA,Düren", 0, "cost 132.75"),
        ("A,Düren\nA,Bonn", 0, "cost 130,"),
        ("A,Bonn", 1, "not visited: 2 (id 'Düren')"),
    ]:
        routes = write(tmp_path, "r.csv", f"Route,ID\n{visits}")
        code, output = run(stops, routes, "--capacity", 0.3, "--matrix", matrix)
        assert code == status and shown in output


def test_a_bad_rule_is_bad_input():
    with pytest.raises(InputError, match="options: fleet: should be free"):
        run("gen-n21-k4-s1", "a.sol", "--fleet", "5")


WRONG = {
    "B-n50-k8": "customers not visited: 3\ninfeasible: customers visited more than once: 2",
    "B-n57-k7": "states 1153, and its routes cost 1155",
    "E-n30-k3": "states 534, and its routes cost 537",
    "ulysses-n16-k3": "states 30492, and its routes cost 9517",
}


def test_every_public_solution(shared):
    solutions = [*shared.glob("instances/*.sol"), *shared.glob("formats/*.[so][op][lt]")]
    assert len(solutions) > 190
    for path in solutions:
        code, output = run(path.with_suffix(".vrp"), path, "--fleet", "published")
        assert code == (path.stem in WRONG), output
        assert WRONG.get(path.stem, "\nfeasible") in output
