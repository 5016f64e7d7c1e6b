"""Slide each number along its edge to a clear spot, and cut the gap for it. Lengths are in points."""

from typing import Any

import numpy as np

from ..core.checks import Array

AIR = 2.5  # between a number and the ends of its edge, which must not pass for a minus sign
STOPS = np.linspace(0.06, 0.94, 67)  # the places along an edge that a number may take
BATCH = 256  # lines that are cut at a time, so that memory stays small


def apart(centers: Array, halves: Array, other_centers: Array, other_halves: Array) -> Array:
    """The space between boxes, given by their centers and half sizes. It is negative where they overlap."""
    space = np.abs(centers - other_centers) - halves - other_halves
    return np.maximum(space[..., 0], space[..., 1])


def from_circles(centers: Array, halves: Array, units: Array, radius: float) -> Array:
    """The space between each box and the nearest unit."""
    x, y = (np.maximum(np.abs(centers[..., d, None] - units[:, d]) - halves[..., d, None], 0) for d in (0, 1))
    return np.sqrt((x * x + y * y).min(-1)) - radius


def clearance(spots: Array, halves: Array, own: Any, lines: Array, widths: Array) -> Array:
    """How far each box, at each of its spots, is from the nearest line but its `own`: (boxes, stops)."""
    along = lines[:, 1] - lines[:, 0]
    normals = along[:, ::-1] * (1, -1) / np.hypot(*along.T)[:, None]
    reach = halves @ np.abs(normals).T + widths / 2
    reach[np.arange(len(own)), own] = -np.inf
    offsets = (lines[:, 0] * normals).sum(1)
    return np.array([(np.abs(at @ normals.T - offsets) - near).min(1) for at, near in zip(spots, reach)])


def place(spots: Array, halves: Array, space: Array, ranks: Array) -> Array:
    """A center for each number, or NaN, given the `space` around it at each of its `spots`."""
    free = space > 0
    # Numbers read best in a column, so each keeps as near as it can to the stop that suits the most.
    comfort = np.where(free, 8 + np.minimum(space, 16), 0)
    column = STOPS[np.argmax(comfort.sum(0) - 4 * np.abs(STOPS - 0.47))]
    costs = np.where(free, 12 * np.abs(STOPS - column) - np.minimum(space, 6), np.inf)
    attempts = []
    for order in (np.argsort(-ranks, kind="stable"), np.argsort(free.sum(1), kind="stable")):
        centers, cost = np.full((len(spots), 2), np.nan), costs.copy()
        for n in order[free[order].any(1)]:
            if cost[n].min() < np.inf:
                centers[n] = spots[n, cost[n].argmin()]
                cost[apart(spots, halves[:, None], centers[n], halves[n] + (6, 0.5)) < 0] = np.inf
        attempts.append(centers)
        if not np.isnan(centers).any():
            return centers
        if not free.any(1).all():
            break  # some number fits nowhere, so it is no use letting the most cramped choose first
    return attempts[0]


def cut(lines: Array, centers: Array, halves: Array) -> list[list[Array]]:
    """The pieces of each line that lie outside all the boxes."""
    if len(lines) > BATCH:
        batches = np.array_split(lines, len(lines) // BATCH + 1)
        return [pieces for batch in batches for pieces in cut(batch, centers, halves)]
    start, along = lines[:, None, 0], lines[:, None, 1] - lines[:, None, 0]
    step = np.where(along == 0, 1e-9, along)
    middle, spread = (centers - start) / step, halves / np.abs(step)
    enter, leave = (middle - spread).max(2), (middle + spread).min(2)
    stops = [[0.0] for _ in lines]
    hit = np.nonzero((enter < leave) & (enter < 1) & (leave > 0))
    air = AIR / np.hypot(along[..., 0], along[..., 1])
    enter, leave = enter - air, leave + air
    for n, first, last in sorted(zip(hit[0].tolist(), enter[hit].tolist(), leave[hit].tolist())):
        stops[n] += [first, max(last, stops[n][-1])]
    spans = [(n, a, b) for n, ts in enumerate(stops) for a, b in zip(ts[::2], [*ts[1::2], 1]) if a < b]
    owner, *ends = np.reshape(spans, (-1, 3)).T
    pieces: list[list[Array]] = [[] for _ in lines]
    index = owner.astype(int)
    for n, piece in zip(index, start[index] + np.stack(ends, 1)[..., None] * along[index]):
        pieces[n].append(piece)
    return pieces
