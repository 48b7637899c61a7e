"""Damaged files give a valid result or an InputError that names the file, and nothing else."""

import math
import random
import re

import numpy as np
import pytest

from rlga_ray.errors import InputError
from rlga_ray.problem.checker import check
from rlga_ray.problem.library import read_instance
from rlga_ray.problem.limits import MAX_MAGNITUDE
from rlga_ray.problem.metrics import legs
from rlga_ray.problem.rules import Rules
from rlga_ray.problem.solution import Solution, read_solution, write_solution
from tests.problem.samples import MATRIX, PLACES, SOLUTION, STOPS
from tests.problem.test_tsplib import explicit
from tests.support.files import TINY, write

pytestmark = pytest.mark.filterwarnings("error")

ROUNDS = 400
WORDS = [
    *("", "0", "-1", "1", "2", "0.5", "1,5", "1.234", "1e12", "1e999", "1e-320", "nan", "-inf"),
    *("9" * 400, "٣", "²", "é", "\0", '"', "'", ",", ";", ":", "\t", "\n", "\r", "#", "{}", "null"),
    *("EOF", "GEO", "ATT", "EXPLICIT", "DEPOT_SECTION", "VEHICLES", "depot", "id", "x", "Cost"),
]


def damaged(text, rng):
    for _ in range(rng.randint(1, 3)):
        parts = text.splitlines(True) if rng.random() < 0.3 else re.split(r"([\s,;:]+)", text)
        if not parts:
            break
        at, other = rng.randrange(len(parts)), rng.choice(parts)
        word = rng.choice(WORDS)
        parts[at] = rng.choice(["", other, word, word, parts[at] + word, parts[at] * 2])
        text = "".join(parts[: at + 1] if rng.random() < 0.05 else parts)
    return text


def fuzz(path, text, read):
    rng, accepted = random.Random(text), 0
    for _ in range(ROUNDS):
        write(path.parent, path.name, damaged(text, rng))
        try:
            read()
            accepted += 1
        except InputError as error:
            assert str(path.parent) in str(error) and "\n" not in str(error)
    assert 0 < accepted < ROUNDS


def assert_valid(instance):
    nodes = np.arange(instance.customers + 1)
    assert instance.demands.dtype == np.int64 and instance.demands[0] == 0
    assert 0 <= instance.demands.min() <= instance.demands.max() <= instance.capacity
    assert instance.customers >= 1 and 0 < instance.capacity <= MAX_MAGNITUDE
    assert len({instance.own_id(node) for node in nodes}) == len(nodes)
    matrix = legs(instance, nodes[:, None], nodes)
    assert np.isfinite(matrix).all() and matrix.min() == 0
    cost = check(instance, [[customer] for customer in nodes[1:]]).cost
    assert cost == pytest.approx(matrix[0].sum() + matrix[:, 0].sum())


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("a.vrp", TINY),
        ("a.vrp", "DISTANCE: 9000\nSERVICE_TIME: 1\nVEHICLES: 2\n" + TINY.replace("EUC_2D", "GEO")),
        ("a.vrp", TINY.replace("DIMENSION : 5", "DIMENSION : 6").replace("1\n-1", "7 7\n-1")),
        ("a.vrp", "DISTANCE: 12\n" + explicit("UPPER_ROW", "1 2 3\n4 5 6")),
        ("a.csv", STOPS),
        ("a.csv", PLACES.replace(",", ";").replace(".", ",")),
    ],
    ids=["plain", "limits", "depot apart", "matrix", "stops", "places"],
)
def test_instances(tmp_path, name, text):
    rules = Rules(capacity=10 if name == "a.csv" else None)
    fuzz(tmp_path / name, text, lambda: assert_valid(read_instance(tmp_path / name, rules)))


@pytest.mark.parametrize("text", [MATRIX, "0,1,2\n3,0,4\n5,6,0\n"], ids=["labelled", "bare"])
def test_matrices(tmp_path, text):
    stops, rules = write(tmp_path, "p.csv", PLACES), Rules(capacity=1, matrix=tmp_path / "d.csv")
    fuzz(rules.matrix, text, lambda: assert_valid(read_instance(stops, rules)))


@pytest.mark.parametrize("suffix", [".sol", ".csv", ".geojson"])
def test_solutions(tmp_path, suffix):
    instance = read_instance(write(tmp_path, "stops.csv", STOPS), Rules(capacity=10))
    path = tmp_path / f"routes{suffix}"
    routes = read_solution(write(tmp_path, "a.sol", SOLUTION)).routes
    write_solution(Solution(instance, routes, 20), path)

    def judge():
        stated = read_solution(path, instance)
        verdict = check(instance, stated.routes)
        assert verdict.faults or math.isfinite(verdict.cost)
        assert stated.misstates(verdict.cost, "rounded") in (True, False)

    fuzz(path, path.read_text("utf-8"), judge)
