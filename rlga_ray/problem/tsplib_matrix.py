"""The layouts of TSPLIB's EDGE_WEIGHT_SECTION."""

import numpy as np

from rlga_ray.problem.metrics import Floats
from rlga_ray.problem.tsplib_text import Document

# Layout: (whether rows fill the lower triangle, whether the diagonal is included).
_TRIANGLES = {
    "LOWER_ROW": (True, False),
    "UPPER_COL": (True, False),
    "LOWER_DIAG_ROW": (True, True),
    "UPPER_DIAG_COL": (True, True),
    "UPPER_ROW": (False, False),
    "LOWER_COL": (False, False),
    "UPPER_DIAG_ROW": (False, True),
    "LOWER_DIAG_COL": (False, True),
}


def read_weights(document: Document, nodes: int) -> Floats:
    layout = document.choice("EDGE_WEIGHT_FORMAT", ["FULL_MATRIX", *_TRIANGLES])
    section = document["EDGE_WEIGHT_SECTION"]
    weights = document.numbers(section.rows, "edge weight")
    lower, diagonal = _TRIANGLES.get(layout, (False, False))
    expected = nodes**2 if layout == "FULL_MATRIX" else nodes * (nodes - 1) // 2 + diagonal * nodes
    if len(weights) != expected:
        problem = f"{layout} of DIMENSION {nodes} needs {expected} weights, not {len(weights)}"
        raise document.error(section.line, problem)

    if layout == "FULL_MATRIX":
        return weights.reshape(nodes, nodes)
    triangle = np.tri(nodes, k=diagonal - 1, dtype=bool)
    matrix = np.zeros((nodes, nodes))
    matrix[triangle if lower else triangle.T] = weights
    return matrix + matrix.T
