"""The cells whose centres lie in an area, as runs. Cells are numbered row by row, and a run stops before its end."""

from collections.abc import Sequence

import numpy as np

from skirmish.geometry import rays
from skirmish.geometry.grid import Grid

# Where the first run starts and stops, then the second, and so on.
Runs = rays.Indices


def runs_within(rings: Sequence[rays.Spots], grid: Grid) -> Runs:
    """The rings are filled by the even-odd rule."""
    if not rings:
        return np.empty(0, np.intp)
    a, b = rays.edges_of(rings).T
    firsts = grid.centres(np.zeros(grid.rows, np.intp), np.arange(grid.rows))
    top, bottom = (np.searchsorted(firsts.imag, end(a.imag, b.imag)) for end in (np.minimum, np.maximum))
    edge, row = rays.ranges(top, bottom - top)
    a, b, first = a[edge], b[edge], firsts[row]
    x = a.real + (b - a).real * (first - a).imag / (b - a).imag
    return np.sort(row * grid.cols + np.ceil((x - first.real) / grid.cell_m).clip(0, grid.cols).astype(np.intp))


def numbers_in(runs: Runs) -> rays.Indices:
    return rays.ranges(runs[::2], runs[1::2] - runs[::2])[1]


def are_in(runs: Runs, numbers: rays.Indices) -> rays.Flags:
    return np.asarray(runs.searchsorted(numbers, "right") & 1, dtype=bool)
