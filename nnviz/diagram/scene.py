"""What the picture holds: which units and edges, with what text, color and width, but not where."""

import math
from dataclasses import dataclass, field
from numbers import Integral, Real
from typing import Any, NamedTuple

import numpy as np

from ..style import BLUE, FAINT, GRAY, INK, SERIES, WARM, number
from .lettering import extent, wrap
from .spec import (
    MOST_EDGES,
    MOST_PLACES,
    Options,
    Spec,
    activities_of,
    highlighted,
    names_of,
    part,
    per_layer,
)

ELLIPSIS, ALWAYS_ON = -1, -2  # stand among a layer's unit numbers
THIN, THICK = 0.7, 3.4  # line widths, in points
CROWD = 25  # edges between two layers, past which there is no room for all their numbers
PACKED = 400  # and past which they run together, so that no dash or number can be made out
SEARCH = 70_000  # pairs of a number and an edge that may be tried between two layers
BACKWARD = SERIES[2]  # the color of deltas and gradients


class Label(NamedTuple):
    text: str
    color: str = INK
    room: str = ""  # the text that space is kept for
    lit: bool = False


UNWRITTEN = Label("0", GRAY, "0")  # stands for a number that will only be counted as left out


@dataclass
class Unit:
    layer: int
    index: int
    inside: list[Label] = field(default_factory=list)
    outside: dict[str, Label] = field(default_factory=dict)  # "name" and "delta"
    activity: Any = None
    lit: bool = False


class Edge(NamedTuple):
    ends: tuple[int, int]  # places in the list of units
    labels: list[Label]
    color: str
    width: float
    style: str
    rank: float  # the highest get their numbers first, and those under 0 get none
    lit: bool


def written(value: Any, digits: int) -> str:
    if isinstance(value, float) or (isinstance(value, Real) and not isinstance(value, Integral)):
        return number(float(value), digits)
    return "" if value is None else str(value)


def ink(value: Any) -> str:
    if not isinstance(value, float) or math.isnan(value):
        return GRAY if value is None else INK
    return WARM if value > 0 else BLUE if value < 0 else GRAY


def _check_size(drawn: list[int]) -> None:
    edges = sum(a * b for a, b in zip(drawn, drawn[1:]))
    if edges > MOST_EDGES or len(drawn) * max(drawn) > MOST_PLACES:
        raise ValueError(
            f"This would draw {edges:,} edges, in {len(drawn):,} layers of up to {max(drawn):,} units. The "
            f"limits are {MOST_EDGES:,} edges, and {MOST_PLACES:,} for layers × units. Lower max_units, "
            "or draw fewer layers."
        )


class Scene:
    def __init__(self, spec: Spec, options: Options, steady: bool) -> None:
        self.spec, self.options, self.steady, self.sizes = spec, options, steady, spec.sizes
        sizes, focus = self.sizes, options.focus
        _check_size([n if n <= options.max_units else 7 for n in sizes])
        self.lit = highlighted(options, sizes)
        self.focus = None if focus is None else part("focus", ("unit", *np.ravel(focus).tolist()), sizes)[1:]
        self.names = names_of(spec, options.names)
        self.activities = activities_of(spec, options.activities, self.names)
        self.deltas = per_layer("deltas", options.deltas, [b.shape for b in spec.biases])
        self.gradients = per_layer("gradients", options.gradients, [w.shape for w in spec.weights])
        self.bias_gradients = per_layer(
            "bias_gradients", options.bias_gradients, [b.shape for b in spec.biases]
        )

        values = np.abs(spec.numbers())
        self.broken = int((~np.isfinite(values)).sum())
        usable = values[np.isfinite(values) & (values > 0)]
        self.largest = float(usable.max(initial=0))
        # One huge weight must not flatten all the others.
        self.scale = options.scale or (
            min(self.largest, 6 * float(np.quantile(usable, 0.5, method="lower"))) if usable.size else 1
        )

        self.rows = [self._row(k) for k in range(len(sizes))]
        self.counts = [len(a) * len(b) for a, b in zip(self.rows, self.rows[1:])]
        self.packed = max(self.counts) > PACKED and not self.focus and options.prune is None
        crowding = 1 if self.focus else np.clip(max(self.counts) / CROWD, 1, 30 if self.packed else 5)
        self.pen = float(crowding**-0.6)  # a crowd of edges gets finer lines
        self.units = [unit for k in range(len(sizes)) for unit in self._units(k)]
        place = {(unit.layer, unit.index): n for n, unit in enumerate(self.units)}
        self.unplaced: list[Label] = []  # numbers for which no spot is even sought
        edges = [edge for k in range(len(sizes) - 1) for edge in self._edges(k, place)]
        self.edges = sorted(edges, key=lambda edge: edge.color != FAINT)
        if self.packed and not steady:  # the strongest go on top, whatever their sign
            self.edges.sort(key=lambda edge: edge.width)
        self.captions = self._captions()
        self.notes = [line for note in spec.notes() for line in wrap(note, 56).split("\n")]
        self.key = self._key(bool(values.size)) + [("", Label(line, INK, line)) for line in self.notes]
        self.labels = [label for u in self.units for label in (*u.inside, *u.outside.values())]
        self.labels += [label for edge in self.edges for label in edge.labels]
        self.labels += self.captions + [label for _, label in self.key]
        self.extents = {room: extent(room, options.math) for room in {label.room for label in self.labels}}

    def _row(self, k: int) -> list[int]:
        """The units of a layer that get drawn."""
        n, most = self.sizes[k], self.options.max_units
        shown = set(range(n) if n <= most else [*range(min(most // 2, 3)), *range(n - min(most // 2, 3), n)])
        for kind, layer, *index in [*self.lit, *([("unit", *self.focus)] if self.focus else [])]:
            shown |= {i for at, i in zip((layer + (kind != "unit"), layer), index) if at == k}
        row: list[int] = []
        for i in sorted(shown):
            row += [ELLIPSIS, i] if row and i > row[-1] + 1 else [i]
        if self.options.biases == "units" and k < len(self.sizes) - 1 and self._biased(k):
            row.append(ALWAYS_ON)
        return row

    def _biased(self, k: int) -> bool:
        biases = self.spec.biases[k]
        return any(biases.strides) and any(b is not None for b in biases)  # `blank` has no strides

    def _number(self, value: Any, prefix: str = "", color: str = "", lit: bool = False) -> Label:
        digits = self.options.digits
        text = room = written(value, digits)
        if self.steady and not isinstance(value, str):
            room = number(-88.0, max(digits, 2))
            longest = len(room) - 1 if "e" in text else len(room)  # an exponent's minus sign is wide
            if value is not None and len(text) > longest:  # give up digits, not the place
                text = number(float(f"{value:.0e}"), digits) if "e" in text else number(value, 0)
        return Label(text and prefix + text, color or ink(value), room and prefix + room, lit)

    def _words(self, value: Any, color: str = INK) -> Label:
        text = written(value, self.options.digits)
        if not (self.options.math and "$" in text):
            text = wrap(text, 14 if self.options.direction == "up" else 24)
        return Label(text, color, text)

    def _units(self, k: int) -> list[Unit]:
        o, names = self.options, {i: self._words(self.names[k][i]) for i in self.rows[k] if i >= 0}
        long = any("\n" in name.text or extent(name.text, o.math)[0] > 3.15 for name in names.values())
        return [self._unit(k, i, names.get(i), long or o.activities is not None) for i in self.rows[k]]

    def _unit(self, k: int, i: int, name: Label | None, name_outside: bool) -> Unit:
        o, unit = self.options, Unit(k, i, lit=("unit", k, i) in self.lit or (k, i) == self.focus)
        if name is None:
            unit.inside = [Label("+1", GRAY, "+1")] if i == ALWAYS_ON else []
            return unit
        if name.text and name_outside:
            unit.outside["name"] = name
        else:
            unit.inside.append(name)
        if active := o.activities is not None:
            unit.activity = self.activities[k][i]
            unit.inside.append(self._number(unit.activity, color=INK))
        if k and o.biases in ("inside", True) and (bias := self.spec.biases[k - 1][i]) is not None:
            unit.inside.append(self._number(bias, "b " if active else "", lit=("bias", k - 1, i) in self.lit))
            if o.bias_gradients is not None:
                unit.inside.append(self._number(self.bias_gradients[k - 1][i], "∇ ", BACKWARD))
        if k and o.deltas is not None:
            unit.outside["delta"] = self._number(self.deltas[k - 1][i], "δ ", BACKWARD)
        unit.inside = [label for label in unit.inside if label.room]
        return unit

    def _edges(self, k: int, place: dict[tuple[int, int], int]) -> list[Edge]:
        """The edges that leave layer k. In a dense crowd, only the strongest keep their labels."""
        pairs = [(j, i) for j in self.rows[k + 1] for i in self.rows[k] if j >= 0 and i != ELLIPSIS]
        edges = [self._edge(k, j, i, (place[k, i], place[k + 1, j])) for j, i in pairs]
        edges = [edge for edge in edges if edge.width or self.steady]
        solid = sum(edge.color != FAINT for edge in edges)
        numbered = sorted((edge for edge in edges if edge.labels), key=lambda edge: -edge.rank)
        for n, edge in enumerate(numbered):
            if edge.rank < 0 or (n >= CROWD and n * solid > SEARCH):
                self.unplaced += edge.labels
                edge.labels.clear()
        return edges

    def _edge(self, k: int, j: int, i: int, ends: tuple[int, int]) -> Edge:
        o, bias = self.options, i == ALWAYS_ON
        value = self.spec.biases[k][j] if bias else self.spec.weights[k][j, i]
        lit = (("bias", k, j) if bias else ("weight", k, j, i)) in self.lit
        size = abs(value) if isinstance(value, float) else None
        color, width, style, rank = ink(value), 1.0, "solid", 0.0
        if size is not None:
            rank = size if math.isfinite(size) else math.inf
            width = THIN + (THICK - THIN) * min(size / self.scale, 1) if rank < math.inf else 2.2
            if rank == math.inf:
                style = "dotted"
            elif value < 0 and not self.packed:
                style = "dashed"
        width, labels = max(width * self.pen, 0.1 if self.packed else 0.45), []
        if self.focus not in (None, (k, i), (k + 1, j)):
            color, width, style = FAINT, THIN, "solid" if rank < math.inf else style
        elif (o.numbers or self.focus) and value is not None:
            unwritten = self.packed and not lit and size is not None and rank < math.inf
            labels.append(UNWRITTEN if unwritten else self._number(value, lit=lit))
            if (o.bias_gradients if bias else o.gradients) is not None:
                slope = self.bias_gradients[k][j] if bias else self.gradients[k][j, i]
                if slope is not None or self.steady:
                    labels.append(self._number(slope, "∇ ", BACKWARD))
        if size is not None and o.prune is not None and size <= o.prune:
            width, labels = 0, [label._replace(text="") for label in labels]
        sample = self.counts[k] > CROWD and ELLIPSIS in self.rows[k] + self.rows[k + 1]
        if (sample or self.packed) and rank < math.inf and not self.focus:
            rank = -1  # a few numbers out of thousands would be clutter
        return Edge(ends, labels, color, width, style, math.inf if lit else rank, lit)

    def _captions(self) -> list[Label]:
        given, hidden = self.options.captions, len(self.sizes) - 2
        if given is True:
            given = [
                "input",
                *(f"hidden {k + 1}" if hidden > 1 else "hidden" for k in range(hidden)),
                "output",
            ]
        elif given is None or given is False:
            given = [None] * len(self.sizes)
        if np.shape(given) != (len(self.sizes),):
            raise ValueError(f"captions must be True or a list of {len(self.sizes)}, one for each layer.")
        counts = [f"\n{n:,} units" if ELLIPSIS in row else "" for n, row in zip(self.sizes, self.rows)]
        return [self._words((written(text, 2) + count).strip()) for text, count in zip(given, counts)]

    def _key(self, weighted: bool) -> list[tuple[str, Label]]:
        """The entries under the picture, each with the kind of line that goes before it."""
        o, entries = self.options, []
        if o.key and weighted:
            top = self._number(float(self.scale), "size 0 to ")
            more = "+" if self.largest > self.scale else ""
            entries += [("solid", "positive", ""), ("blue" if self.packed else "dashed", "negative", "")]
            if self.largest or self.steady:
                entries.append(("widths", top.text + more, top.room + "+"))
        if o.key:
            within = [] if o.activities is None else ["activity"]
            if o.biases in ("inside", True) and any(map(self._biased, range(len(self.spec.biases)))):
                within.append("bias b" if within else "bias")
            if within:
                entries.append(("", f"in a unit: {', '.join(within)}", ""))
            if o.deltas is not None:
                entries.append(("", "δ delta", ""))
            if o.gradients is not None or o.bias_gradients is not None:
                entries.append(("", "∇ gradient", ""))
        if self.broken and (o.key or not self.steady):
            entries.append(("dotted", f"{self.broken:,} NaN or infinite", ""))
        return [(line, Label(s, BACKWARD if s[0] in "δ∇" else GRAY, room or s)) for line, s, room in entries]
