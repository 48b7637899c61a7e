"""The verdict, the table, and whatever is missing from them."""

from rlga_ray.experiment.failures import FAILURES, read_failures
from rlga_ray.report.document import Block, Fold, Grid, Text
from rlga_ray.report.evidence import Evidence
from rlga_ray.report.table import Table
from rlga_ray.report.verdict import mean_gaps, verdict
from rlga_ray.report.wording import counted, listed

_MOST_FAILURES = 50


def section(evidence: Evidence, table: Table) -> list[Block]:
    comparison = evidence.comparison
    sentences = [verdict(comparison)]
    if not comparison.blocks.values.empty:
        sentences.append(mean_gaps(comparison))
    if comparison.pairs and comparison.blocks.unit == "run":
        sentences.append(f"This holds for {evidence.gaps.index[0][0]} alone.")
    if len(evidence.results.trials) < evidence.results.plan.total:
        sentences.insert(0, "Provisional, as runs are missing.")
    return [Text(" ".join(sentences), "finding"), table, *_shortfall(evidence)]


def _shortfall(evidence: Evidence) -> list[Block]:
    results = evidence.results
    total, missing = results.plan.total, results.plan.total - len(results.trials)
    if not missing:
        return []
    failures = read_failures(results.folder, results.notify)
    warning = (
        f"Missing: {missing:,} of {counted(total, 'trial')}, of which {len(failures):,} failed. "
        "The table shows all finished runs; tests use only the seeds that every method finished."
    )
    if absent := [method for method in evidence.methods if method not in evidence.gaps]:
        warning += f" Left out of the tests for want of any run: {listed(absent)}."
    blocks: list[Block] = [Text(warning, "warning")]
    if failures:
        failures.sort(key=lambda trial: (trial["instance"], trial["method"], trial["run"]))
        rows = [
            [f["instance"], f["method"], str(f["run"]), f["error"].strip().split("\n")[-1][:200]]
            for f in failures[:_MOST_FAILURES]
        ]
        grid = Grid(
            f"{FAILURES} has every error in full.", ["instance", "method", "run", "error"], rows, 4
        )
        blocks.append(Fold("Failed trials", [grid], is_open=True))
    return blocks
