"""Rebuilds every derived file of a results folder from its store."""

from rlga_ray.errors import Notify
from rlga_ray.experiment.export import export, write_or_remove
from rlga_ray.experiment.folder import Folder
from rlga_ray.experiment.results import Results
from rlga_ray.experiment.status import read_status
from rlga_ray.report.document import Chart, Text, flatten
from rlga_ray.report.evidence import Evidence
from rlga_ray.report.figures.rendering import add_charts
from rlga_ray.report.formats import to_csv, to_markdown
from rlga_ray.report.latex import to_latex
from rlga_ray.report.outputs import Outputs
from rlga_ray.report.page import to_html
from rlga_ray.report.sections import agents, instances, methods, overview, pilots, provenance
from rlga_ray.report.solutions import best_solutions
from rlga_ray.report.summary import summarise
from rlga_ray.report.table import Table, build_table

REPORT = "report.html"


def write_tables(results: Results) -> Table:
    folder, summary = results.folder, summarise(results)
    table = build_table(results, summary)
    export(results)
    write_or_remove(folder, "summary.parquet", summary)
    folder.write("table.md", to_markdown(table).encode())
    folder.write("table.csv", to_csv(table).encode())
    return table


def write_report(results: Results, table: Table) -> list[str]:
    """Write the page, table.tex, the figures and the solutions. Return the main findings."""
    evidence, solutions = Evidence(results), best_solutions(results)
    sections = {
        "Result": overview.section(evidence, table),
        "Comparison": methods.section(evidence),
        "What the agent did": agents.section(evidence),
        "Pilot": pilots.section(evidence),
        "Instances": instances.section(evidence, solutions),
        "Provenance": provenance.section(results),
    }
    sections = {title: blocks for title, blocks in sections.items() if blocks}
    blocks = [block for section in sections.values() for block in flatten(section)]

    outputs = Outputs(results.folder, results.notify)
    pictures = add_charts([block for block in blocks if isinstance(block, Chart)], outputs)
    for instance, solution in solutions.items():
        outputs.add(f"solutions/{evidence.instance_stems[instance]}.sol", solution.text.encode())
    outputs.add("table.tex", to_latex(table).encode())
    outputs.add(REPORT, to_html(sections, pictures).encode(errors="replace"))
    outputs.commit()
    results.notify(f"the report is {results.folder.describe(REPORT)}")
    return [b.text for b in blocks if isinstance(b, Text) and b.style == "finding"]


def rebuild(folder: Folder, notify: Notify) -> tuple[Table, list[str]]:
    """The table and the findings. Takes no lease, so a driver may be at work."""
    while True:
        results = Results(folder, notify)
        table = write_tables(results)
        findings = write_report(results, table)
        if not _is_overtaken(results):
            return table, findings


def _is_overtaken(results: Results) -> bool:
    """Whether a run ended meanwhile, so that our older files may have replaced its final ones."""
    if len(results.trials) == results.plan.total:
        return False
    now = read_status(results.folder, results.notify)
    has_ended = now.done + len(now.failed) == now.total or not now.driver
    return has_ended and now.done > len(results.trials)
