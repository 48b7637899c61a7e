"""A report as one HTML file that needs nothing else."""

import base64
from pathlib import Path

from rlga_ray.report.document import Block
from rlga_ray.report.table import MARK


def to_html(sections: dict[str, list[Block]], pictures: dict[str, bytes]) -> str:
    """`pictures` has each chart's PNG."""
    import jinja2

    environment = jinja2.Environment(
        loader=jinja2.FileSystemLoader(Path(__file__).parent),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    return environment.get_template("page.html").render(
        sections=sections,
        pictures={name: base64.b64encode(png).decode() for name, png in pictures.items()},
        widths={name: int.from_bytes(png[16:20]) for name, png in pictures.items()},
        kind=lambda block: type(block).__name__,
        mark=MARK,
    )
