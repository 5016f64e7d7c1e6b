"""Turn a laid-out scene into matplotlib artists, and keep them right as the network or the Axes changes."""

import math
from collections.abc import Callable
from typing import Any

import numpy as np
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.collections import LineCollection, PathCollection
from matplotlib.patches import Rectangle
from matplotlib.path import Path
from matplotlib.text import Text
from matplotlib.transforms import Affine2D, ScaledTranslation, TransformedPatchPath

from ..autodiff import Tensor
from ..core.checks import Array
from ..style import BLUE, GRAY, HIGHLIGHT, INK, PAPER, SURFACE, WARM
from . import labels
from .adapters import as_spec
from .figure import own_axes
from .graph import draw_graph
from .layout import SAMPLE, Layout, arrange
from .lettering import QuickText, extent, families
from .scene import ALWAYS_ON, ELLIPSIS, THICK, THIN, Label, Scene
from .spec import options_from

CIRCLE = Path.unit_circle()
DASHES = {"solid": "solid", "dashed": (0, (3.2, 1.3)), "dotted": (0, (1, 1.2))}
SAMPLES = {"solid": (WARM, [2.0]), "dashed": (BLUE, [2.0]), "dotted": (INK, [2.2])}
SAMPLES["blue"] = SAMPLES["dashed"]  # but drawn solid
SAMPLES["widths"] = GRAY, np.linspace(THIN, THICK, 6).tolist()
CENTERING = ("StandardScaler", "RobustScaler", "PCA", "Normalization")  # steps that put the average at 0
TINTS = [0.26, 0.74]  # the part of the color map that is pale enough to write on


def draw(model: Any, *, ax: Axes | None = None, **options: Any) -> Axes:
    """Draw layer sizes, a Network, a Diagram, or a scikit-learn, PyTorch or Keras model.

    The options, which docs/diagrams.md explains:
      text      names, captions, digits, numbers, key, math, font_size
      values    biases, activities, deltas, gradients, bias_gradients
      emphasis  path, highlight, focus, prune, scale
      shape     direction, max_units, radius

    An autodiff Tensor is drawn as its computation graph, with the options in docs/autodiff.md.
    """
    if isinstance(model, Tensor):
        return draw_graph(model, ax, **options)
    return DiagramView(model, ax, **options).ax


class _Paper(Rectangle):
    """A white ground for dark themes. Being drawn first, it can tell the view of a resize in time."""

    before_drawing: Callable[[], None]

    def draw(self, renderer: Any) -> None:
        self.before_drawing()
        super().draw(renderer)


class DiagramView:
    """A diagram to update in place. With `steady`, each number keeps its spot whatever its value."""

    def __init__(self, model: Any, ax: Axes | None = None, *, steady: bool = False, **options: Any) -> None:
        checked = options_from(options)
        self.options, self.scene = options, Scene(as_spec(model, checked.activities), checked, steady)
        layout = None
        if ax is None:
            layout = arrange(self.scene, None)
            ax = own_axes(layout.size)
        elif not isinstance(ax, Axes):
            raise TypeError(f"ax must be one matplotlib Axes, not a {type(ax).__name__}.")
        self.ax = ax
        ax.set_axis_off()
        corner = ScaledTranslation(0, 0, ax.transAxes)  # type: ignore[arg-type]
        self._points = Affine2D().scale(1 / 72) + ax.figure.dpi_scale_trans + corner
        self._frame = TransformedPatchPath(ax.patch)
        paper = _Paper((0, 0), 1, 1, transform=ax.transAxes, facecolor=PAPER, linewidth=0, zorder=-1)
        paper.before_drawing = self._fit
        ax.add_artist(paper).set_in_layout(False)
        self._glow = self._add(LineCollection([], colors=HIGHLIGHT, linewidths=THICK + 4.5, zorder=1))
        self._lines = {
            name: self._add(LineCollection([], linestyles=d, zorder=1.2)) for name, d in DASHES.items()
        }
        self._units = self._add(PathCollection([], zorder=1.5))
        self._marks = self._add(LineCollection([], colors=HIGHLIGHT, capstyle="round", zorder=1.7))
        self._texts: list[Text] = []
        self._shown: dict[Artist, Any] = {}
        self._show(layout or arrange(self.scene, self._size()))

    @property
    def artists(self) -> list[Artist]:
        """Everything that `update` can change, in drawing order."""
        return [self._glow, *self._lines.values(), self._units, self._marks, *self._texts]

    @property
    def positions(self) -> list[Array]:
        """Each layer's (units, 2) centers in data coordinates, NaN if not drawn. A resize keeps them."""
        positions = [np.full((n, 2), np.nan) for n in self.scene.sizes]
        for unit, place in zip(self.scene.units, self.layout.grid):
            if unit.index >= 0:
                positions[unit.layer][unit.index] = place
        return positions

    @property
    def radius(self) -> Array:
        """A unit's radius in data coordinates, along x and along y, at the Axes' present size."""
        self._fit()
        return self.layout.radius / self.layout.span

    def update(self, model: Any = None, **options: Any) -> None:
        """Show another network of the same sizes, other options, or both. Options stay until changed."""
        old, options = self.scene, self.options | options
        checked = options_from(options)
        new = Scene(old.spec if model is None else as_spec(model, checked.activities), checked, old.steady)
        if new.sizes != old.sizes:
            raise ValueError(f"This view shows layers of {old.sizes}, not {new.sizes}. Make a new view.")
        self.options, self.scene = options, new
        self._show(self.layout if new.steady and _needs(new) == _needs(old) else arrange(new, self._size()))

    def _add(self, artist: Any) -> Any:
        artist.set_transform(self._points)
        artist.set_in_layout(False)
        artist.set_clip_on(False)
        artist.set_clip_path(self._frame)  # unused, but matplotlib would make each artist one of its own
        artist.set_snap(False)
        return self.ax.add_artist(artist)

    def _size(self) -> Array:
        return np.array(self.ax.bbox.size) * 72 / self.ax.figure.dpi

    def _fit(self) -> None:
        if np.abs(self._size() - self.layout.size).max() > 0.5:
            self._show(arrange(self.scene, self._size()))

    def _show(self, layout: Layout) -> None:
        scene = self.scene
        # Texts cannot be added while a figure is drawn or blitted, so there are enough from the start.
        spare = 5 * len(scene.units) + 2 * len(scene.labels) if scene.steady and not self._texts else 0
        for _ in range(max(len(scene.labels) + 1, spare) - len(self._texts)):
            self._texts.append(
                self._add(QuickText(ha="center", va="center", multialignment="center", usetex=False))
            )
        if layout is not getattr(self, "layout", None):
            self.layout = layout
            low, high = -layout.origin / layout.span, (layout.size - layout.origin) / layout.span
            self.ax.set_xlim(low[0], high[0])
            self.ax.set_ylim(low[1], high[1])
            self._shown.clear()
            for n, text in enumerate(self._texts):
                text.set_text("")
                text.set_fontsize(layout.font if n < len(scene.labels) - len(scene.key) else layout.small)
                text.set_parse_math(scene.options.math)
        self._show_edges(*self._show_labels())
        self._show_units()

    def _changed(self, artist: Artist, content: Any) -> bool:
        """A live figure redraws every artist that is touched, so those with nothing new are left alone."""
        previous, self._shown[artist] = self._shown.get(artist), content
        return content != previous

    def _show_labels(self) -> tuple[Array, Array]:
        """Set the texts, and return the centers and half sizes of the gaps that they need."""
        layout, missing = self.layout, self.layout.left_out
        noun = (
            "number" if all(label.room[-1].isdigit() and label.color != INK for label in missing) else "label"
        )
        plural = "s" if len(missing) > 1 else ""
        note = Label(f"{len(missing):,} {noun}{plural} left out" if missing else "", GRAY)
        boxes, marks = [], []
        for label, (x, y), text in zip([*self.scene.labels, note], layout.spots.tolist(), self._texts):
            string = "" if math.isnan(x) else label.text
            if self._changed(text, string and label):
                text.set_text(string)
                if string:
                    text.set_position((x, y))
                    text.set_color(label.color)
                    text.set_fontfamily(families(string))
            if string:
                w, h = extent(string, self.scene.options.math)
                w, h = w * layout.font / 2, h * layout.font / 2
                boxes.append([(x, y), (w, h + 0.1)])
                if label.lit:
                    marks.append([(x - w + h / 2, y), (x + w - h / 2, y)])
        if self._changed(self._marks, marks):
            self._marks.set_segments(marks)
            self._marks.set_linewidth(1.25 * layout.font)
        centers, halves = np.reshape(boxes, (-1, 2, 2)).swapaxes(0, 1)
        return centers, halves

    def _show_edges(self, centers: Array, halves: Array) -> None:
        scene, layout = self.scene, self.layout
        along = layout.lines[:, 1] - layout.lines[:, 0]
        rim = along * layout.radius / np.hypot(*along.T)[:, None]
        lines = layout.lines + np.stack([rim, -rim], 1) * 0.95
        strokes: dict[str, list[Any]] = {name: [] for name in [*DASHES, "glow"]}
        for edge, pieces in zip(scene.edges, labels.cut(lines, centers, halves)):
            strokes[edge.style] += [
                (piece.tolist(), edge.color, edge.width) for piece in pieces if edge.width
            ]
            if edge.lit:
                strokes["glow"] += [piece.tolist() for piece in pieces]
        for (kind, label), (x, y) in zip(scene.key, layout.spots[-1 - len(scene.key) :]):
            if kind and not math.isnan(x):
                color, widths = SAMPLES[kind]
                left = x - layout.small * (extent(label.room)[0] / 2 + SAMPLE)
                xs = np.linspace(left, left + (SAMPLE - 0.5) * layout.small, len(widths) + 1)
                sample = [
                    ([(a, y), (b, y)], color, width * scene.pen) for a, b, width in zip(xs, xs[1:], widths)
                ]
                strokes[kind if kind in DASHES else "solid"] += sample
        for name, collection in self._lines.items():
            if self._changed(collection, strokes[name]):
                segments, colors, pens = zip(*strokes[name]) if strokes[name] else ([], [], [1])
                collection.set_segments(segments)
                collection.set_color(colors)
                collection.set_linewidth(pens)
        if self._changed(self._glow, strokes["glow"]):
            self._glow.set_segments(strokes["glow"])

    def _show_units(self) -> None:
        scene, layout, r = self.scene, self.layout, self.layout.radius
        tinted = {
            (u.layer, u.index): u.activity
            for u in scene.units
            if isinstance(u.activity, float) and math.isfinite(u.activity)
        }
        signed = {k for (k, _), activity in tinted.items() if activity < 0}  # their tints run from −1, not 0
        signed |= {k for k, known in enumerate(scene.spec.signed, 1) if known}
        signed |= {k for step, k in scene.spec.undrawn if step in CENTERING}
        discs = []  # center, radius, fill, outline, its width
        for unit, center in zip(scene.units, layout.centers):
            if unit.index == ELLIPSIS:
                step = np.array([0.5 * r, 0] if layout.up else [0, 0.5 * r])
                discs += [(center + n * step, min(1.5, r / 7), INK, INK, 0.0) for n in (-1, 0, 1)]
                continue
            if unit.lit:
                discs.append((center, r + 3.5, HIGHLIGHT, HIGHLIGHT, 0.0))
            fill: Any = PAPER
            if (unit.layer, unit.index) in tinted:
                fill = SURFACE(np.interp(unit.activity, [-1 if unit.layer in signed else 0, 1], TINTS))
            discs.append((center, r, fill, GRAY if unit.index == ALWAYS_ON else INK, 1.1))
        if not self._changed(self._units, [disc[1:] for disc in discs]):
            return
        centers, radii, fills, outlines, widths = zip(*discs)
        self._units.set_paths([Path(CIRCLE.vertices * r + at, CIRCLE.codes) for at, r in zip(centers, radii)])
        self._units.set_facecolor(fills)
        self._units.set_edgecolor(outlines)
        self._units.set_linewidth(widths)


def _needs(scene: Scene) -> list[Any]:
    """All that a layout depends on."""
    o = scene.options
    return [
        scene.rows,
        scene.focus,
        o.direction,
        o.font_size,
        o.radius,
        o.math,
        [a.room for a in scene.labels],
        [(edge.ends, len(edge.labels)) for edge in scene.edges],
        len(scene.unplaced),
    ]
