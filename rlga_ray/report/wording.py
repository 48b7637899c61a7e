"""Numbers and lists as they read in a sentence or a cell."""

import math
from collections.abc import Sequence

from rlga_ray.report.inference import Floats, bootstrap_interval


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}"


def listed(items: Sequence[str]) -> str:
    return " and ".join(filter(None, [", ".join(items[:-1]), *items[-1:]]))


def amount(value: float) -> str:
    """Three digits, without an exponent for large values; empty for NaN."""
    if math.isnan(value):
        return ""
    text = f"{value:,.0f}" if abs(value) >= 100 else f"{value + 0.0:#.3g}".rstrip(".")
    return text.replace("-", "−")


def signed(value: float) -> str:
    return f"{round(value, 3) + 0.0:+.3f}".replace("-", "−")


def p_value(p: float) -> str:
    if math.isnan(p):
        return ""
    return "< 0.001" if p < 0.001 else f"{p:.3f}"


def p_is(p: float) -> str:
    return f"p {'= ' * (p >= 0.001)}{p_value(p)}"


def interval_of_mean(values: Floats) -> str:
    interval = bootstrap_interval(values)
    return " to ".join(map(signed, interval)) if interval else "too few"
