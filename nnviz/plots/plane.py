"""Patterns and a network's answers, over the plane of two inputs."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from contourpy import contour_generator
from matplotlib.axes import Axes
from matplotlib.colors import ListedColormap, hsv_to_rgb, to_rgb
from numpy.typing import ArrayLike

from ..core import checks
from ..core.checks import Array
from ..core.network import Network, one_network
from ..style import (
    BLUE,
    INK,
    PAPER,
    SERIES,
    SURFACE,
    WARM,
    label_axes,
    new_axes,
    unit_names,
)

INPUTS = ("input x₁", "input x₂")
CLASS_COLORS = (BLUE, WARM, *SERIES[1:], "#d6608f", "#6b8e23", INK)
CLASS_MARKERS = "os^DvP<X>*"


def _points(X: ArrayLike) -> Array:
    points = checks.table("X", X)
    if points.shape[1] != 2:
        raise ValueError(f"This plot is of a plane, but X has {points.shape[1]} columns. Give it two.")
    return points


def _extent(points: Array) -> tuple[float, float, float, float]:
    low, high = points.min(0), points.max(0)
    margin = np.where(high > low, high - low, 1) * (0.25 if len(points) <= 8 else 0.06)
    return low[0] - margin[0], high[0] + margin[0], low[1] - margin[1], high[1] + margin[1]


def _class_color(k: int) -> Any:
    """Past the palette, hues a golden section apart, so that no two are alike."""
    return to_rgb(CLASS_COLORS[k]) if k < len(CLASS_COLORS) else tuple(hsv_to_rgb((0.618 * k % 1, 0.9, 0.6)))


def patterns(
    X: ArrayLike,
    t: ArrayLike,
    *,
    ax: Axes | None = None,
    names: Sequence[str] | None = None,
    legend: bool = True,
    quantities: bool = False,
) -> Axes:
    """Two-column data: blue circles for the low target and warm squares for the high one.

    More than ten different targets are taken for `quantities`, and shown by a color scale.
    """
    points, targets = _points(X), checks.table("t", t, 1)
    checks.one_for_each(len(points), len(targets), "t")
    ax, size = new_axes(ax, 4.6, 3.6), np.clip(70 / len(points) ** 0.5, 2, 11)
    if targets.shape[1] > 1:  # a class keeps its column's color, whichever others are present
        values, word = targets.argmax(1), "class"
        classes = {k: k for k in np.unique(values)}
    else:
        values, word = targets[:, 0], "target"
        levels = np.unique(values)
        only_high = len(levels) == 1 and levels[0] > 0.5
        classes = dict(enumerate(levels, start=1 if only_high else 0))
        quantities = quantities or len(levels) > len(CLASS_COLORS)
    if quantities:
        ax.scatter(points[:, 0], points[:, 1], size**2, values, cmap=SURFACE, ec=INK, lw=0.4, zorder=3)
    else:
        look: dict[str, Any] = {"ms": size, "mec": PAPER, "mew": size / 10, "zorder": 3}
        for k, level in classes.items():
            marker, name = CLASS_MARKERS[k % len(CLASS_MARKERS)], f"{word} {level:g}".replace("-", "−")
            ax.plot(*points[values == level].T, marker, color=_class_color(k), label=name, **look)
        if legend:
            ax.legend(loc="upper left", bbox_to_anchor=(1, 1), frameon=False, handletextpad=0.1)
    left, right, bottom, top = _extent(points)
    ax.set(xlim=(left, right), ylim=(bottom, top), box_aspect=1)
    if len(points) <= 8 and (points == points.round()).all():
        ax.set(xticks=np.unique(points[:, 0]), yticks=np.unique(points[:, 1]))
    label_axes(ax, (checks.column_names(X) or INPUTS) if names is None else names)
    return ax


class Surface:
    """A heat map over the plane of `X`, with a line where the answer flips. `show` repaints it."""

    def __init__(self, ax: Axes, X: ArrayLike, resolution: int = 64) -> None:
        left, right, bottom, top = extent = _extent(_points(X))
        centers = (np.arange(resolution) + 0.5) / resolution
        self.across, self.up = left + (right - left) * centers, bottom + (top - bottom) * centers
        self.grid = np.stack(np.meshgrid(self.across, self.up), -1).reshape(-1, 2)
        self.image = ax.imshow([[0]], SURFACE, extent=extent, origin="lower", aspect="auto")
        self.image.set_interpolation("bilinear")
        (self.boundary,) = ax.plot([], [], color=INK, lw=1.2)
        ax.set_box_aspect(1)

    def show(self, net: Network, targets: Array | None = None) -> None:
        """Paint what `net` answers, with the line halfway between the lowest and the highest target."""
        if net.sizes[0] != 2:
            raise ValueError(f"A surface shows a network with two inputs, not {net}.")
        outputs, f = net.predict(self.grid), net.output_activation
        low, high = (f.low, f.high) if f.bounded else (outputs.min(), outputs.max())
        if targets is not None and np.ptp(targets):
            centered = f.bounded and np.isclose(targets.min() + targets.max(), low + high)
            if not centered:
                low, high = targets.min(), targets.max()
        self.paint(outputs, low, high)

    def paint(self, outputs: Array, low: float = 0, high: float = 1) -> None:
        """Paint any values computed on `grid`. With several columns, the largest one's class is shown."""
        values, line = outputs.reshape(len(self.up), len(self.across), -1), np.empty((0, 2))
        if (classes := values.shape[2]) > 1:
            pale = 0.65 + 0.35 * np.array([_class_color(k) for k in range(classes)])
            self.image.set(cmap=ListedColormap(pale), clim=(-0.5, classes - 0.5))
            self.image.set(data=values.argmax(2), interpolation="nearest")
        else:
            self.image.set_data(values[..., 0])
            self.image.set_clim(low, high)
            contours = contour_generator(self.across, self.up, values[..., 0], line_type="ChunkCombinedNan")
            found: Any = contours.lines((low + high) / 2)[0][0]
            line = line if found is None else found
        self.boundary.set_data(*line.T)


def _are_quantities(targets: Array) -> bool:
    """A single output tells at most two classes apart."""
    return targets.shape[1] == 1 and len(np.unique(targets)) > 2


def decision_surface(
    net: Network,
    X: ArrayLike = ((0, 0), (1, 1)),
    t: ArrayLike | None = None,
    *,
    ax: Axes | None = None,
    names: Sequence[str] | None = None,
    colorbar: bool = True,
) -> Axes:
    """The network's output over the region around `X`, with the patterns on top if `t` is given."""
    one_network(net)
    X = checks.by_name(X, net.columns)
    targets = None if t is None else checks.targets(t, len(_points(X)), net.sizes[-1])
    ax = new_axes(ax, 4.6, 3.6)
    surface = Surface(ax, X, resolution=120)
    surface.show(net, targets)
    if targets is not None:
        earlier = len(ax.collections)
        patterns(X, targets, ax=ax, legend=False, quantities=_are_quantities(targets))
        for dots in ax.collections[earlier:]:  # quantities share the surface's colors
            dots.set_norm(surface.image.norm)
    if colorbar and net.sizes[-1] == 1:
        ax.figure.colorbar(surface.image, cax=ax.inset_axes((1.04, 0, 0.05, 1)), label="output")
    label_axes(ax, (net.columns or checks.column_names(X) or INPUTS) if names is None else names)
    return ax


def hidden_space(net: Network, X: ArrayLike, t: ArrayLike, *, ax: Axes | None = None) -> Axes:
    """The patterns where the last hidden layer's two units put them, and the output unit's line."""
    one_network(net)
    if len(net.sizes) < 3 or net.sizes[-2] != 2:
        raise ValueError(f"hidden_space needs one network whose last hidden layer has two units, not {net}.")
    (inputs, *_, moved, _), f = net.activities(X), net.activation
    targets = checks.targets(t, len(moved), net.sizes[-1])
    region = np.array([[f.low] * 2, [f.high] * 2]) if f.bounded else moved
    names = [f"hidden unit {name}" for name in unit_names(net.sizes)[-2]]
    ax = patterns(moved, targets, ax=ax, names=names, legend=False, quantities=_are_quantities(targets))
    surface = Surface(ax, region)
    surface.show(Network(net.weights[-1:], net.biases[-1:], net.output_activation), targets)
    ax.axis(surface.image.get_extent())
    ax.locator_params(nbins=4)
    if len(inputs) <= 8:  # say which is which; patterns that land together share a label
        near = np.abs(moved[:, None] - moved).max(2) <= 0.14 * np.ptp(region, axis=0).max()
        groups = np.linalg.matrix_power(near, len(near)).argmax(1)
        for group in np.unique(groups):
            spots, middle = moved[groups == group], region.mean(0)
            top_down = inputs[groups == group][np.argsort(-spots[:, 1])]
            text = "\n".join(f"({', '.join(f'{x:g}' for x in row)})" for row in top_down)
            side = 1 if spots[:, 0].mean() < middle[0] else -1
            anchor = side * (side * spots[:, 0]).max(), spots[:, 1].mean()
            place: dict[str, Any] = {"ha": "left" if side > 0 else "right", "va": "center", "size": 9}
            place["bbox"] = {"fc": PAPER, "alpha": 0.75, "lw": 0, "pad": 1}  # the boundary may run under it
            ax.annotate(text.replace("-", "−"), anchor, (9 * side, 0), textcoords="offset points", **place)
    return ax
