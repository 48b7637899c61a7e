"""The largest inputs that are accepted."""

MAX_CUSTOMERS = 1_000_000
MAX_MATRIX_CUSTOMERS = 10_000  # where distances are given as a matrix
MAX_MAGNITUDE = 10**12  # of a coordinate, distance or load; sums of them stay within int64
MAX_FILE_BYTES = 2**30
LENGTH_TOLERANCE = 1e-9  # the share by which rounding errors may take a route over its limit


def size_fault(nodes: int, has_matrix: bool) -> str | None:
    most = 1 + (MAX_MATRIX_CUSTOMERS if has_matrix else MAX_CUSTOMERS)
    if 2 <= nodes <= most:
        return None
    return f"{nodes} is outside 2 to {most:,}" + (", the limit for a matrix" if has_matrix else "")
