import io

import numpy as np
import pandas as pd
import pytest

from rlga_ray.errors import InputError
from rlga_ray.problem.arrays import from_arrays, from_frame
from tests.problem.samples import MATRIX, PLACES, STOPS, parse_tsplib
from tests.support.files import TINY

GIVEN = {
    "coordinates": [(3, 0), (0, 0), (3, 4), (0, 4), (0, 2)],
    "demands": [4, 0, 5, 6, 3],
    "capacity": np.int64(10),
    "depot": 1,
}


def test_arrays_frames_and_files_give_one_instance():
    expected = parse_tsplib("DISTANCE: 30\nSERVICE_TIME: 2\nVEHICLES: 3\n" + TINY, "", "").digest
    limits = {"max_length": 30, "service_times": 2, "fleet": "at-most:3"}
    assert from_arrays(**GIVEN, **limits).digest == expected
    assert from_frame(pd.read_csv(io.StringIO(STOPS)), 10, **limits).digest == expected
    assert from_arrays(**GIVEN).ids == ("1", "0", "2", "3", "4")


@pytest.mark.parametrize("dtype", [np.float64, np.float32])
def test_floats_count_as_the_decimals_that_they_show(dtype):
    demands = np.array([0, 0.1, 0.1 + 0.2, 1.234], dtype)
    frame = pd.DataFrame({"x": range(4), "y": 0, "demand": demands})
    for instance in (
        from_frame(frame, 2),
        from_arrays(coordinates=frame[["x", "y"]], demands=demands, capacity=2),
    ):
        assert (instance.demands.tolist(), instance.capacity) == ([0, 100, 300, 1234], 2000)


def test_a_frames_index_gives_ids_and_a_labelled_matrix_is_matched_by_them():
    stops, matrix = (pd.read_csv(io.StringIO(text), index_col=0) for text in (PLACES, MATRIX))
    instance = from_frame(stops, 1, matrix=matrix.iloc[[2, 0, 1], ::-1])
    assert instance.ids == ("Köln", "Bonn", "Düren")
    assert instance.points.tolist() == matrix.to_numpy().tolist()


def test_the_callers_arrays_are_neither_changed_nor_shared():
    matrix = np.full((2, 2), 7.0)
    instance = from_arrays(matrix=matrix, demands=[0, 1], capacity=1)
    assert matrix[0, 0] == 7 and not np.shares_memory(matrix, instance.points)


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"demands": [4, 0, 5, 6]}, r"coordinates should have the shape \(4, 2\), not \(5, 2\)"),
        ({"demands": [4, 0, 5, 6, np.nan]}, "node 4 has demand nan"),
        ({"demands": [4, 0, 5, 6, "many"]}, "demands should be numbers"),
        ({"depot": 0}, "node 0 is the depot but has demand 4"),
        ({"depot": 5}, "depot 5 is not an index"),
        ({"coordinates": None}, "give coordinates or a matrix"),
        ({"coordinates": np.full((5, 2), np.inf)}, "node 0 has x inf"),
        ({"matrix": -np.ones((5, 5))}, "has the distance -1"),
        ({"metric": "euclid"}, "metric 'euclid' is none of"),
        ({"capacity": 0}, "capacity: should be greater than 0"),
        ({"max_length": -1}, "the length limit must be above 0"),
        ({"ids": "abcda"}, "node 4 repeats an id"),
    ],
)
def test_bad_arrays_are_refused(change, message):
    with pytest.raises(InputError, match=message):
        from_arrays(**GIVEN | change)


def test_a_missing_value_is_refused_by_its_row():
    frame = pd.DataFrame({"x": [0, None], "y": [0, 1], "demand": [0, 1]}, index=["a", "b"])
    with pytest.raises(InputError, match="row b: x is empty"):
        from_frame(frame, 1)
