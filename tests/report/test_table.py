import csv
import json
import statistics
from dataclasses import replace

import pandas as pd
import pytest

from rlga_ray.experiment.results import Results
from rlga_ray.report.build import write_tables
from rlga_ray.report.formats import to_markdown, to_terminal
from tests.support.files import SMALL_EXPERIMENT, write
from tests.support.in_process import InProcess


def finished(tmp_path, text):
    return InProcess(write(tmp_path, "e.toml", text), tmp_path / "out").finish()


def test_the_files_agree_with_each_other(tmp_path):
    finished(tmp_path, SMALL_EXPERIMENT)
    out = tmp_path / "out"
    trials = pd.read_parquet(out / "trials.parquet")
    table = pd.read_csv(out / "table.csv", index_col="instance")
    for row in pd.read_parquet(out / "summary.parquet").itertuples():
        costs = trials[(trials["instance"] == row.instance) & (trials["method"] == row.method)][
            "cost"
        ]
        expected = [2, min(costs), statistics.mean(costs), statistics.stdev(costs)]
        assert [row.runs, row.best, row.mean, row.std] == pytest.approx(expected)
        shown = [
            table.loc[row.instance, f"{row.method} {c}"] for c in ("runs", "best", "mean", "std")
        ]
        assert shown == pytest.approx(expected, abs=0.006)

    chosen = pd.read_parquet(out / "pilot.parquet").query("chosen")
    rates = ["crossover_rate", "mutation_rate"]
    used = trials.query("method == 'DOE-GA'")[rates].drop_duplicates()
    assert used.to_numpy().tolist() == chosen[rates].to_numpy().tolist()
    last = pd.read_parquet(out / "traces").groupby("trial_id")["best"].last()
    assert last.to_dict() == trials.set_index("trial_id")["cost"].to_dict()
    assert pd.read_parquet(out / "q_tables").groupby("trial_id")["visits"].sum().tolist() == [5] * 4
    manifest = json.loads((out / "manifest.json").read_text())
    assert manifest["experiment"]["methods"]["RL-GA"]["gamma"] == 0.1


def test_names_stay_text(tmp_path):
    name = "=1+1|<b>*[red]"
    run = finished(tmp_path, SMALL_EXPERIMENT.replace("RL-GA", json.dumps(name)))
    assert r"| =1+1\|\<b\>\*\[red\] best |" in (tmp_path / "out/table.md").read_text()
    with (tmp_path / "out/table.csv").open() as file:
        assert f"'{name} best" in next(csv.reader(file))
    assert name in to_terminal(run.table, 200)


def test_a_narrow_terminal_loses_no_number(tmp_path):
    table = finished(tmp_path, SMALL_EXPERIMENT).table
    narrow, wide = to_terminal(table, 50), to_terminal(table, 500)
    assert narrow.count("instance") == 2
    assert set(narrow.split()) == set(wide.split())


def test_another_fleet_is_marked_and_the_paper_stands_beside_us(shared, tmp_path):
    text = 'instances = ["P-n22-k8", "P-n20-k2"]\nruns = 2\nstop.generations = 150\n[methods.GA]\n'
    finished(tmp_path, text)
    rows = (tmp_path / "out/table.md").read_text().splitlines()
    assert rows[2].startswith("| P-n22-k8 | 603 | 590† | 590.00† | 0.00 | 603 | 590 | 592 | 590 |")
    assert "†" not in rows[3]
    summary = pd.read_parquet(tmp_path / "out/summary.parquet")
    assert summary["gap_best"][0] == pytest.approx(100 * (590 - 603) / 603)


def test_a_fleet_rule_is_shown(shared, tmp_path):
    text = 'instances = ["P-n22-k8"]\nstop.generations = 1\n[methods.GA]\n'
    run = InProcess(write(tmp_path, "e.toml", text), tmp_path / "out")
    manifest, tables = run.launch.manifest, {}
    for fleet in ("free", "exactly:8", "at-most:9"):
        manifest.instances["P-n22-k8"] = replace(manifest.instances["P-n22-k8"], fleet=fleet)
        manifest.write(run.folder)
        tables[fleet] = to_markdown(write_tables(Results(run.folder, print)))
    assert "fleet" not in tables["free"]
    assert "| P-n22-k8 | 603 | exactly:8 |" in tables["exactly:8"]
    assert "another fleet rule" not in tables["exactly:8"]
    assert "another fleet rule on P-n22-k8" in tables["at-most:9"]
