import numpy as np
import pytest
import vrplib

from rlga_ray import bundled
from rlga_ray.errors import InputError
from rlga_ray.problem.library import read_instance
from tests.problem.samples import parse_tsplib
from tests.support.files import TINY, write


def parse(text):
    return parse_tsplib(text, "tiny", "tiny.vrp")


def assert_agrees_with_vrplib(path):
    ours, theirs = read_instance(path), vrplib.read_instance(path, compute_edge_weights=False)
    points = theirs["edge_weight" if ours.metric == "EXPLICIT" else "node_coord"]
    assert np.array_equal(ours.points, points), path
    assert np.array_equal(ours.demands, theirs["demand"]), path
    assert ours.capacity == theirs["capacity"], path


def test_bundled_files_agree_with_vrplib():
    for path in bundled.INSTANCES.glob("*.vrp"):
        assert_agrees_with_vrplib(path)


def test_public_files_agree_with_vrplib(shared):
    for path in (shared / "instances").glob("*.vrp"):
        assert_agrees_with_vrplib(path)


@pytest.mark.parametrize(
    "resave",
    [
        lambda text: "\ufeff" + text.replace("\n", "\r\n"),
        lambda text: text.replace("\n", "\r"),
        lambda text: text.replace(" ", "\t").replace("\n", " \n\n"),
        lambda text: text.lower(),
        lambda text: text.replace(" : ", ":").replace("_SECTION", "_SECTION :"),
        lambda text: text.replace("2 3 0\n3 3 4\n", "3 3 4\n2 3.0 -0.0\n"),
        lambda text: text.replace("CAPACITY : 10\n", "").replace("EOF", "CAPACITY : 10"),
        lambda text: "COMMENT : café, no EOF here\n" + text,
    ],
)
def test_a_resaved_file_is_the_same_instance(tmp_path, resave):
    assert read_instance(write(tmp_path, "a.vrp", resave(TINY))).digest == parse(TINY).digest


def test_any_node_can_be_the_depot():
    text = TINY.replace("1 0\n2 4\n3 5", "1 5\n2 4\n3 0").replace("1\n-1", "3\n-1")
    instance = parse(text)
    assert instance.points.tolist() == [[3, 4], [0, 0], [3, 0], [0, 4], [0, 2]]
    assert instance.demands.tolist() == [0, 5, 4, 6, 3]


def test_fractional_coordinates_make_distances_exact():
    assert parse(TINY).distances == "rounded"
    assert parse(TINY.replace("2 3 0", "2 3.5 0")).distances == "exact"


def explicit(layout, weights):
    return (
        f"DIMENSION: 4\nCAPACITY: 9\nEDGE_WEIGHT_TYPE: EXPLICIT\nEDGE_WEIGHT_FORMAT: {layout}\n"
        f"EDGE_WEIGHT_SECTION\n{weights}\nDEMAND_SECTION\n1 0\n2 1\n3 1\n4 1\nEOF\n"
    )


@pytest.mark.parametrize(
    ("layouts", "weights"),
    [
        (["FULL_MATRIX"], "999 1 2 3 1\n999 4 5 2 4 999\n6 3 5 6 999"),
        (["UPPER_ROW", "LOWER_COL"], "1 2 3 4\n5 6"),
        (["LOWER_ROW", "UPPER_COL"], "1\n2 4 3 5 6"),
        (["UPPER_DIAG_ROW", "LOWER_DIAG_COL"], "0 1 2 3 0 4 5 0 6 0"),
        (["LOWER_DIAG_ROW", "UPPER_DIAG_COL"], "0 1 0 2 4 0 3 5 6 0"),
    ],
)
def test_matrix_layouts(layouts, weights):
    for layout in layouts:
        matrix = parse(explicit(layout, weights)).points.tolist()
        assert matrix == [[0, 1, 2, 3], [1, 0, 4, 5], [2, 4, 0, 6], [3, 5, 6, 0]]


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("4 0 4\n", "", "line 6: .*4 rows for DIMENSION 5: node 4 is missing"),
        ("4 0 4\n", "3 0 4\n", "line 10: node 3 is also on line 9"),
        ("4 0 4\n", "9 0 4\n", "line 10: node 9 is outside DIMENSION 5"),
        ("4 0 4\n", "4 0\n", "line 10: .*needs 3 numbers"),
        ("4 0 4\n", "4 0 4,5\n", "line 10: coordinate '4,5' is not a number"),
        ("4 0 4\n", "4 0 nan\n", "line 10: coordinate nan"),
        ("4 6\n", "4 11\n", "line 16: node 4 has demand 11, above CAPACITY 10"),
        ("4 6\n", "4 -1\n", "line 16: node 4 has a negative demand"),
        ("1 0\n2", "1 2\n2", "line 13: node 1 is the depot"),
        ("1\n-1", "1\n2\n-1", "several depots"),
        ("1\n-1", "1 2\n-1", "several depots"),
        ("EOF", "VEHICLES : 2.5", "line 21: VEHICLES 2.5 is not a whole number"),
        ("EOF", "DISTANCE : 0", "line 21: DISTANCE must be positive"),
        ("EOF", "SERVICE_TIME : -1", "line 21: SERVICE_TIME -1 is negative"),
        ("EOF", "EDGE_WEIGHT_SECTION\n1", "line 21: .*needs EDGE_WEIGHT_TYPE EXPLICIT"),
        ("4 6\n", "4 1e-13\n", "line 16: node 4 has demand 1e-13; round loads to 11 decimals"),
        ("CAPACITY : 10\n", "", "CAPACITY is missing"),
        ("CAPACITY", "CAPACTY", "line 5: CAPACTY .*did you mean 'CAPACITY'"),
        ("CVRP", "VRPTW", "line 2: TYPE 'VRPTW' is not supported"),
        ("EOF", "TIME_WINDOW_SECTION\n1 0 9", r"line 21: .*time windows\) is not supported"),
        ("EUC_2D", "XRAY1", "EDGE_WEIGHT_TYPE 'XRAY1' is not supported"),
        ("DIMENSION : 5", "DIMENSION : 1000000000", "line 3: DIMENSION 1000000000 is outside"),
        ("DEPOT_SECTION\n1\n-1\nEOF\n", "", "cut short"),
        ("EOF", "EOF\nNAME : second", "line 22: text after EOF"),
    ],
)
def test_a_damaged_file_is_refused_with_its_cause(old, new, message):
    with pytest.raises(InputError, match=f"tiny.vrp.*{message}"):
        parse(TINY.replace(old, new))


def test_a_matrix_of_the_wrong_size_is_refused():
    with pytest.raises(InputError, match="needs 6 weights, not 5"):
        parse(explicit("UPPER_ROW", "1 2 3 4 5"))


def test_a_matrix_too_large_is_refused_before_it_is_read():
    with pytest.raises(InputError, match=r"line 1: DIMENSION 500000 .*the limit for a matrix"):
        parse(explicit("UPPER_ROW", "1").replace("DIMENSION: 4", "DIMENSION: 500000"))


def test_an_asymmetric_matrix_keeps_its_directions_when_the_depot_moves():
    text = explicit("FULL_MATRIX", "0 1 2 3  4 0 5 6  7 8 0 9  10 11 12 0")
    instance = parse(
        text.replace("1 0\n2 1\n3 1", "1 1\n2 1\n3 0").replace("EOF", "DEPOT_SECTION 3")
    )
    assert instance.points.tolist() == [[0, 7, 8, 9], [2, 0, 1, 3], [5, 4, 0, 6], [12, 10, 11, 0]]
    assert instance.ids == ("3", "1", "2", "4")


def test_a_depot_given_as_coordinates():
    text = TINY.replace("DIMENSION : 5", "DIMENSION : 6").replace("1\n-1", "7.5 -1\n-1")
    instance = parse(text.replace("1 0\n2", "1 2\n2"))
    assert instance.points[:2].tolist() == [[7.5, -1], [0, 0]]
    assert instance.demands.tolist() == [0, 2, 4, 5, 6, 3]


def test_limits_of_length_and_fleet():
    each = parse("DISTANCE : 30.5\nSERVICE_TIME : 2\nVEHICLES : 3\n" + TINY)
    assert (each.max_length, each.fewest_routes, each.most_routes) == (30.5, 0, 3)
    assert each.service_times.tolist() == [0, 2, 2, 2, 2]
    listed = parse("DISTANCE : 30\nSERVICE_TIME_SECTION\n5 4\n1 0\n2 1\n3 2\n4 3\n" + TINY)
    assert listed.service_times.tolist() == [0, 1, 2, 3, 4]


def test_decimal_loads_become_whole_exactly():
    text = TINY.replace("CAPACITY : 10", "CAPACITY : 0.3")
    instance = parse(text.replace("2 4\n3 5\n4 6\n5 3", "2 0.1\n3 0.2\n4 0.07\n5 0.29"))
    assert (instance.demands.tolist(), instance.capacity) == ([0, 10, 20, 7, 29], 30)
    assert instance.load_text(29) == "0.29"


def test_the_rarer_public_forms(shared):
    apart = read_instance(shared / "formats/G-n400-k10.vrp")
    assert (apart.customers, apart.points[0].tolist()) == (400, [0, 0])
    with pytest.raises(InputError, match="node 19 is missing"):
        read_instance(shared / "formats/P-n19-k2-missing-row.vrp")
