import pandas as pd
import pytest

import rlga_ray
from tests.support.files import SMALL_EXPERIMENT, write
from tests.support.in_process import InProcess


def test_arrays_and_frames_give_the_same_solution():
    stops = {"id": list("dabc"), "x": [0, 3, 3, 0], "y": [0, 0, 4, 4], "demand": [0, 1, 1, 1]}
    frame = pd.DataFrame(stops)
    arrays = rlga_ray.from_arrays(
        coordinates=frame[["x", "y"]], demands=frame["demand"], capacity=3
    )
    assert rlga_ray.solve(arrays, generations=2).cost == 14
    solution = rlga_ray.solve(rlga_ray.from_frame(frame, capacity=3), generations=2, engine="paper")
    assert solution.routes_by_id in ([["a", "b", "c"]], [["c", "b", "a"]])


def test_settings_are_checked_like_a_files():
    with pytest.raises(rlga_ray.InputError, match="did you mean 'mutation_rate'"):
        rlga_ray.solve("gen-n21-k4-s1", mutaton_rate=0.5)
    with pytest.raises(rlga_ray.InputError, match='split is no setting of engine "memetic"'):
        rlga_ray.solve("gen-n21-k4-s1", split="greedy")


def test_results_load_as_the_frames_of_their_files(tmp_path):
    InProcess(write(tmp_path, "e.toml", SMALL_EXPERIMENT), tmp_path / "out").finish()
    results = rlga_ray.load_results(tmp_path / "out")
    for name in ("trials.parquet", "summary.parquet", "pilot.parquet", "traces", "q_tables"):
        frame, stored = (
            getattr(results, name.split(".")[0]),
            pd.read_parquet(tmp_path / "out" / name),
        )
        assert (len(frame), list(frame)) == (len(stored), list(stored))
    first = results.trials.iloc[0]
    assert (
        rlga_ray.check(rlga_ray.load_instance(first["instance"]), first["routes"]).cost
        == first["cost"]
    )
