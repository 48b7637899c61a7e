"""Rebuilds every derived file of a results folder from its store."""

from rlga_ray.experiment.export import export, write_or_remove
from rlga_ray.experiment.results import Results
from rlga_ray.report.formats import to_csv, to_markdown
from rlga_ray.report.summary import summarise
from rlga_ray.report.table import Table, build_table


def write_tables(results: Results) -> Table:
    folder, summary = results.folder, summarise(results)
    table = build_table(results, summary)
    export(results)
    write_or_remove(folder, "summary.parquet", summary)
    folder.write("table.md", to_markdown(table).encode())
    folder.write("table.csv", to_csv(table).encode())
    return table
