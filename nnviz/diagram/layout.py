"""Where everything goes, in points from the lower left corner of the Axes."""

import math
from itertools import compress
from typing import Any

import numpy as np

from ..core.checks import Array
from ..style import FAINT
from . import labels
from .lettering import extent
from .scene import CROWD, ELLIPSIS, THICK, Label, Scene, Unit

PAD = 4.0
SAMPLE = 2.6  # the room for a line in the key, in font sizes
KEY_WIDTH = 41  # enough for the usual key to take one row
NOWHERE = np.full(2, np.nan)


class Layout:
    """The scene in a box of `size`, or else in one of its own choosing, enlarged by `growth`.

    `spots` has a center for each of the scene's labels, NaN if it is left out, and then one for the note.
    """

    def __init__(self, scene: Scene, size: Array | None, font: float, note: bool, growth: float = 1) -> None:
        self.scene, self.font, self.up = scene, font, scene.options.direction == "up"
        self.small = max(0.85 * font, min(font, 8))  # for the key and the note
        self.along, self.across = along, across = (1, 0) if self.up else (0, 1)
        self.layers = np.array([unit.layer for unit in scene.units])
        self.rows = np.bincount(self.layers)
        self.grid, gaps = self._grid()
        most = self.rows.max()

        # What the scene would like: units that hold their text, and room for every number.
        needed = max(self._circle(unit.inside) for unit in scene.units)
        radius = scene.options.radius or max(needed, font * (1.5 if most < 7 else 1.0))
        radius = radius if size is None else min(radius, 0.5 * size[across] / most)
        margins, band, breadth = self._margins(radius)
        span = self._span(gaps, breadth, growth)
        wanted = max(span[0] + margins[:, 0].sum(), KEY_WIDTH * self.small if scene.key else 0)
        width, height = (wanted, np.inf) if size is None else size
        key, self.floor = self._key(width, height, note)
        margins[0, 1] += self.floor
        self.size = np.array([width, span[1] + margins[:, 1].sum()]) if size is None else size

        # What it gets.
        room = np.maximum(self.size - margins.sum(0), 1)
        self.span = np.minimum(room, 1.7 * span)
        self.origin = margins[0] + (room - self.span) / 2
        self.centers = self.origin + self.grid * self.span
        pitch = self.span[across] / (most - 1) if most > 1 else np.inf
        self.radius = min(radius, 0.46 * pitch, 0.36 * self.span[along] * gaps.min() / gaps.sum())
        ends = np.array([edge.ends for edge in scene.edges], int).reshape(-1, 2)
        self.lines = self.centers[ends]

        spots, taken = self._unit_labels()
        spots += self._edge_labels(self.layers[ends[:, 0]], taken)
        self.left_out = [a for a, spot in zip(scene.labels, spots) if a.room and np.isnan(spot[0])]
        self.left_out += scene.unplaced
        low, high = self.origin - margins[0], self.origin + self.span + margins[1]
        captions = self.centers[self.rows.cumsum() - 1]
        captions[:, across] = low[0] + band / 2 if self.up else high[1] - band / 2
        self.spots = np.array([*spots, *captions, *(spot + (0, low[1]) for spot in key)])

    def _grid(self) -> tuple[Array, Array]:
        """Each unit's place in the unit square, and the distance between layers in font sizes."""
        few, many = np.sort([self.rows[1:], self.rows[:-1]], 0)
        gaps = np.minimum(np.where(few == 1, 10 + 0.6 * many, 5 + 2.4 * (few + many)), 23)
        depths, grid = np.append(0, gaps.cumsum()) / gaps.sum(), []
        for depth, n in zip(depths, self.rows):  # a narrow layer spreads out, which parts its edges
            pitch = min(1 / max(n - 1, 1), max(1.5 / max(self.rows.max() - 1, 1), 0.45 / max(n - 1, 1)))
            offsets = (np.arange(n) - (n - 1) / 2) * pitch
            grid += [(0.5 + v, depth) if self.up else (depth, 0.5 - v) for v in offsets]
        return np.array(grid), gaps

    def _margins(self, radius: float) -> tuple[Array, float, float]:
        """The margins (low or high, x or y), the captions' share, and the breadth of a labelled unit."""
        reach = np.array([self._reach(unit, radius) for unit in self.scene.units])
        reach = np.maximum.reduceat(reach, self.rows.cumsum() - self.rows)  # by layer
        captions = np.array([self._half([caption]) for caption in self.scene.captions])
        margins = reach.max(0) + PAD / 2
        ends = np.maximum([reach[0, 0], reach[-1, 1]], captions[[0, -1]])
        margins[:, self.along] = ends[:, self.along] + PAD
        band = 2 * (captions[:, self.across].max() + PAD) if captions.any() else 0
        margins[0 if self.up else 1, self.across] += band
        named = any("name" in unit.outside for unit in self.scene.units)
        gap = 1.3 if self.up and named else 0.3  # names side by side must not read as one
        return margins, band, reach[:, :, self.across].sum(1).max() + gap * self.font

    def _span(self, gaps: Array, breadth: float, growth: float) -> Array:
        """The width and height from the first unit's center to the last's. The factors were set by eye."""
        step = self.font * growth * (1.3 if any(len(edge.labels) > 1 for edge in self.scene.edges) else 1)
        crossing = np.minimum(self.rows[1:], self.rows[:-1]).max() > 1
        pitch = (
            step * np.interp(self.rows.max(), [2, 5, 8, 12], [8.5, 6.4, 4.4, 3]) * (1 if crossing else 0.62)
        )
        widest = max([3, *(w for edge in self.scene.edges for w, _ in self._sizes(edge.labels))])
        across = max(breadth, pitch * (0.39 * widest if self.up else 1)) * max(self.rows.max() - 1, 0.01)
        along = step * gaps.sum() * (0.62 if self.up else 1) + len(gaps) * (breadth - 2.5 * self.font)
        return np.array([across, along] if self.up else [along, across])

    def _sizes(self, stack: list[Label]) -> list[tuple[float, float]]:
        return [self.scene.extents[label.room] for label in stack]

    def _half(self, stack: list[Label]) -> Array:
        """Half the width and height of labels set one under another."""
        widths, heights = zip((0, 0), *self._sizes(stack))
        return np.array([max(widths) * 1.03, sum(heights)]) * (self.font / 2)

    def _stack(self, stack: list[Label], center: Any) -> list[Any]:
        heights = [height * self.font for _, height in self._sizes(stack)]
        x, top = center[0], center[1] + sum(heights) / 2
        return [(x, top - sum(heights[:n]) - h / 2) for n, h in enumerate(heights)]

    def _circle(self, stack: list[Label]) -> float:
        """The radius that holds these labels."""
        lines = zip(self._sizes(stack), self._stack(stack, (0, 0)))
        corners = [math.hypot(w * self.font / 2, abs(y) + 0.42 * h * self.font) for (w, h), (_, y) in lines]
        return max(corners, default=0) + 3

    def _beside(self, unit: Unit, kind: str, radius: float) -> tuple[Array, Array]:
        """The center, from the unit's own, and the half size of its name or delta."""
        half, last = self._half([unit.outside[kind]]), len(self.scene.rows) - 1
        if kind == "delta":
            side = (1, 0) if self.up else (0, -1)
        elif 0 < unit.layer < last:
            side = (-1, 0) if self.up else (0, 1)
        else:
            side = (0, 1 if unit.layer else -1) if self.up else (1 if unit.layer else -1, 0)
        return side * (radius + half + (5, 2.5)), half

    def _reach(self, unit: Unit, radius: float) -> Array:
        reach = np.full((2, 2), radius + 2.0)  # with room for a highlight
        for at, half in (self._beside(unit, kind, radius) for kind in unit.outside):
            reach = np.maximum(reach, [half - at, half + at])
        return reach

    def _unit_labels(self) -> tuple[list[Array], Array]:
        spots, taken = [], np.empty((0, 2, 2))
        for unit, center in zip(self.scene.units, self.centers):
            kept = list(unit.inside)
            while kept and self._circle(kept) > self.radius + 2:
                kept.pop()
            spots += self._stack(kept, center) + [NOWHERE] * (len(unit.inside) - len(kept))
            for kind in unit.outside:
                at, half = self._beside(unit, kind, self.radius)
                at = at + center
                clear: Any = (labels.apart(at, half + (3, 0), taken[:, 0], taken[:, 1]) > 0).all()
                clear &= labels.from_circles(at, half, self.centers, self.radius) > 0
                clear &= (at >= half).all() and (at + half <= self.size).all()
                spots.append(at if clear else NOWHERE)
                taken = np.append(taken, [[at, half]], 0) if clear else taken
        return spots, taken

    def _edge_labels(self, layers: Array, taken: Array) -> list[Array]:
        scene, centers = self.scene, np.full((len(layers), 2), np.nan)
        solid = np.array([edge.color != FAINT for edge in scene.edges], bool)  # faint edges give way
        numbered = np.array([bool(edge.labels) for edge in scene.edges], bool)
        widths = np.array([THICK if scene.steady else edge.width for edge in scene.edges])
        for k in set(layers[numbered]):
            (crowd,) = np.nonzero((layers == k) & solid)
            (own,) = np.nonzero(numbered[crowd])
            chosen = crowd[own]
            edges, lines = [scene.edges[n] for n in chosen], self.lines[chosen]
            halves = np.array([self._half(edge.labels) for edge in edges])
            spots = lines[:, :1] + labels.STOPS[:, None] * (lines[:, 1:] - lines[:, :1])
            near = [u.layer in (k, k + 1) and u.index != ELLIPSIS for u in scene.units]
            space = labels.from_circles(spots, halves[:, None], self.centers[near], self.radius + 4)
            from_edges = labels.clearance(spots, halves + (1.2, 0), own, self.lines[crowd], widths[crowd])
            space = np.minimum(space, from_edges - 0.3)
            low, high = np.array([0, self.floor]), self.size.copy()  # nor may it reach past a layer
            low[self.along], high[self.along] = lines[0, :, self.along]
            space = np.minimum(space, (np.minimum(spots - low, high - spots) - halves[:, None]).min(2))
            for at, half in taken:
                space = np.minimum(space, labels.apart(spots, halves[:, None], at, half + 2))
            centers[chosen] = labels.place(spots, halves, space, np.array([edge.rank for edge in edges]))
        placed = zip(compress(scene.edges, numbered), centers[numbered])
        return [spot for edge, at in placed for spot in self._stack(edge.labels, at)]

    def _key(self, width: float, height: float, note: bool) -> tuple[list[Array], float]:
        """Centers for the key's entries, flowed into centered rows, and for the note; then their height."""
        rows: list[list[tuple[float, float]]] = []
        entries = len(self.scene.key) - len(self.scene.notes)
        for n, (line, label) in enumerate(self.scene.key):
            text = self.small * extent(label.room)[0]
            whole = 1.03 * text + self.small * (1.2 + SAMPLE if line else 1.2)
            if not rows or n >= entries or sum(w for w, _ in rows[-1]) + whole > width:
                rows.append([])
            rows[-1].append((whole, text))
        step, key_rows = 1.5 * self.small, len(rows) - len(self.scene.notes)
        spots: list[Array] = []
        if step * key_rows > height / 4:  # a thumbnail has no room for a key, but keeps what is not drawn
            rows, spots = rows[key_rows:], [NOWHERE] * entries
        lines = len(rows) + 1 if note else len(rows)
        for n, row in enumerate(rows):
            right = (width - sum(whole for whole, _ in row)) / 2 - 0.6 * self.small
            for whole, text in row:
                right += whole
                spots.append(np.array([right - text / 2, step * (lines - n - 0.4)]))
        return [*spots, np.array([width / 2, 0.6 * step])], step * (lines + 0.4) if lines else 0


def arrange(scene: Scene, size: Array | None) -> Layout:
    """Show every number if a larger figure, or in a given box slightly smaller type, makes that possible."""
    font = scene.options.font_size
    numbered = np.bincount([scene.units[edge.ends[0]].layer for edge in scene.edges if edge.labels], None, 1)
    if size is None:
        tries = [(font, growth) for growth in (1, 1.15, 1.3, 1.5, 1.75, 2.1, 2.5)]
    else:
        tries = [(font * shrink, 1) for shrink in (1, 0.9, 0.8)]
    if numbered.max() <= CROWD and not scene.unplaced:
        for smaller, growth in tries:
            if not (layout := Layout(scene, size, smaller, False, growth)).left_out:
                return layout
    return Layout(scene, size, 0.8 * font, True, 1.1)
