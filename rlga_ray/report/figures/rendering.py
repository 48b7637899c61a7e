"""Charts as PNG and PDF, drawn only if their data or the code have changed."""

import functools
import hashlib
import io
import json
import warnings
from importlib import metadata
from typing import Any

import joblib
import numpy as np

from rlga_ray.experiment.environment import versions
from rlga_ray.report.document import Chart
from rlga_ray.report.outputs import Outputs

_DPI = 150
_CHARTS_A_PROCESS, _MOST_PROCESSES = 10, 8  # each takes a second and 200 MiB to start
_STYLE: dict[str, Any] = {
    "text.parse_math": False,  # a $ in a name is a $
    "pdf.fonttype": 42,  # publishers refuse Type 3 fonts
    # STIX ships with matplotlib, suits a paper in Times, and is much quicker to embed.
    "font.family": ["STIXGeneral", "DejaVu Sans"],
    "font.size": 8.5,
    "axes.titlesize": 9,
    "axes.titley": 1.0,  # placing it automatically is slow
    "axes.linewidth": 0.6,
    "axes.spines.top": False,
    "axes.spines.right": False,
    "axes.formatter.useoffset": False,
    "lines.linewidth": 1.2,
    "lines.markersize": 3.5,
    "legend.frameon": False,
}


def add_charts(charts: list[Chart], outputs: Outputs) -> dict[str, bytes]:
    """Returns each one's PNG, by name."""
    recipes = {chart.name: _recipe(chart) for chart in charts}
    drawings = {
        name: [outputs.earlier(file, recipe) or b"" for file in _files(name)]
        for name, recipe in recipes.items()
    }
    stale = [chart for chart in charts if not all(drawings[chart.name])]
    for chart, contents in zip(stale, _render_all(stale), strict=True):
        drawings[chart.name] = list(contents)
    for name, recipe in recipes.items():
        for file, content in zip(_files(name), drawings[name], strict=True):
            outputs.add(file, content, recipe)
    return {name: png for name, (png, _) in drawings.items()}


def _files(name: str) -> tuple[str, str]:
    return f"figures/{name}.png", f"figures/{name}.pdf"


def _render_all(charts: list[Chart]) -> list[tuple[bytes, bytes]]:
    # joblib's processes, unlike multiprocessing's, do not run the caller's script again.
    processes = min(joblib.cpu_count(), len(charts) // _CHARTS_A_PROCESS, _MOST_PROCESSES)
    parallel = joblib.Parallel(max(processes, 1), max_nbytes=None, idle_worker_timeout=1)
    return list(parallel(map(joblib.delayed(render), charts)))


def render(chart: Chart) -> tuple[bytes, bytes]:
    from matplotlib import style
    from matplotlib.backends.backend_agg import FigureCanvasAgg
    from matplotlib.figure import Figure
    from PIL import Image

    png, pdf = io.BytesIO(), io.BytesIO()
    with style.context(["default", _STYLE]), warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Glyph .* missing")  # the page has the name as text
        figure = Figure(dpi=_DPI)
        chart.draw(figure, *chart.data)
        pixels, size = FigureCanvasAgg(figure).print_to_buffer()  # type: ignore[no-untyped-call]
        figure.savefig(pdf, format="pdf", metadata={"CreationDate": None})
    # A palette makes the file a third of the size.
    picture = Image.frombytes("RGBA", size, pixels).convert("RGB")
    picture = picture.quantize(method=Image.Quantize.FASTOCTREE)
    palette = np.reshape(picture.getpalette() or [], (-1, 3))
    palette[palette.min(axis=1) > 250] = 255  # averaging has greyed the background
    picture.putpalette(palette.ravel().tolist())
    picture.save(png, "png", dpi=(_DPI, _DPI))
    return png.getvalue(), pdf.getvalue()


def _recipe(chart: Chart) -> str:
    def checksum(value: Any) -> str:
        return hashlib.sha256(np.ascontiguousarray(value).tobytes()).hexdigest()

    text = json.dumps([_code_version(), chart.draw.__name__, chart.data], default=checksum)
    return hashlib.sha256(text.encode()).hexdigest()[:32]


@functools.cache
def _code_version() -> str:
    return f"{versions()['rlga-ray source']} {metadata.version('matplotlib')}"
