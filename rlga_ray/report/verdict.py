"""A comparison in plain words."""

from rlga_ray.report.comparison import Comparison
from rlga_ray.report.inference import fewest_untied
from rlga_ray.report.wording import counted, listed, p_is


def verdict(comparison: Comparison) -> str:
    values, unit, pairs = comparison.blocks.values, comparison.blocks.unit, comparison.pairs
    if values.shape[1] == 1:
        return f"Only {values.columns[0]} has finished runs, so there is nothing to compare."
    if not pairs:
        return "No verdict: there is no run yet that every method has finished."
    blocks, untied = counted(len(values), unit), max(pair.test.untied for pair in pairs)
    if untied == 0:
        return f"No method won: all tie on {'each of ' * (len(values) > 1)}{blocks}."
    if not comparison.is_testable:
        return (
            f"No verdict: too few {unit}s tell the methods apart. Any two differ on at most "
            f"{untied} of {blocks}, and a test needs {fewest_untied(len(pairs))}."
        )
    decided = [pair for pair in pairs if pair.is_significant]
    test = "Wilcoxon with Holm's correction" if comparison.overall else "Wilcoxon"
    if not decided:
        least = min(pair.adjusted_p for pair in pairs)
        evidence = f"{test}, {'at best ' * (len(pairs) > 1)}{p_is(least)}"
        if comparison.overall:
            evidence = f"Friedman {p_is(comparison.overall.p)}; {evidence}"
        return f"No method won: over {blocks}, the differences could be chance ({evidence})."
    for method in values.columns:
        beaten = [pair for pair in decided if pair.first == method]
        if len(beaten) == values.shape[1] - 1:
            largest = max(pair.adjusted_p for pair in beaten)
            return (
                f"{method} won: over {blocks}, its costs are lower than those of "
                f"{listed([pair.second for pair in beaten])} "
                f"({test}, {'at worst ' * (len(beaten) > 1)}{p_is(largest)})."
            )
    outcomes = listed([f"{p.first} beat {p.second} ({p_is(p.adjusted_p)})" for p in decided])
    return f"No method beat all the others. Over {blocks}, {outcomes}, by {test}."


def mean_gaps(comparison: Comparison) -> str:
    means = comparison.blocks.values.mean().sort_values(kind="stable")
    gaps = ", ".join(f"{method} {gap:.2f}%" for method, gap in means.items())
    return f"Mean gap to the least cost known or found: {gaps}."
