"""Pictures of data, decisions and errors. Each takes `ax=None` and returns the Axes."""

from collections.abc import Mapping, Sequence
from itertools import cycle, pairwise
from typing import Any

import numpy as np
from contourpy import contour_generator
from matplotlib.axes import Axes
from matplotlib.collections import LineCollection
from matplotlib.colors import ListedColormap, to_rgb
from matplotlib.ticker import FuncFormatter, LogLocator, MaxNLocator, NullFormatter
from numpy.typing import ArrayLike

from .core import checks
from .core.checks import Array
from .core.network import Network, one_network
from .core.run import Run
from .style import BLUE, GRAY, INK, LANDSCAPE, PAPER, SERIES, SURFACE, WARM, new_axes, number, unit_names

INPUTS = ("input x₁", "input x₂")
ERROR_NAMES = {"squared": "total squared error", "cross_entropy": "total cross-entropy"}
CLASS_COLORS = (BLUE, WARM, *SERIES[1:], "#d6608f", "#6b8e23", INK)


def _label(ax: Axes, names: Sequence[str]) -> None:
    ax.set_xlabel(names[0], parse_math=False)
    ax.set_ylabel(names[1], parse_math=False)


def _points(X: ArrayLike) -> Array:
    points = checks.table("X", X)
    if points.shape[1] != 2:
        raise ValueError(f"This plot is of a plane, but X has {points.shape[1]} columns. Give it two.")
    return points


def _extent(points: Array) -> tuple[float, float, float, float]:
    low, high = points.min(0), points.max(0)
    margin = np.where(high > low, high - low, 1) * (0.25 if len(points) <= 8 else 0.06)
    return low[0] - margin[0], high[0] + margin[0], low[1] - margin[1], high[1] + margin[1]


def patterns(
    X: ArrayLike, y: ArrayLike, *, ax: Axes | None = None, names: Sequence[str] = INPUTS, legend: bool = True
) -> Axes:
    """Two-column data: blue circles for the low target and warm squares for the high one."""
    points, targets = _points(X), checks.table("y", y, 1)
    checks.targets(targets, len(points), targets.shape[1])
    values = targets[:, 0] if targets.shape[1] == 1 else targets.argmax(1)
    ax, size, levels = new_axes(ax, 4.6, 3.6), np.clip(70 / len(points) ** 0.5, 2, 11), np.unique(values)
    if len(levels) > len(CLASS_COLORS):  # quantities, not classes
        ax.scatter(points[:, 0], points[:, 1], size**2, values, cmap=SURFACE, ec=INK, lw=0.4, zorder=3)
    else:
        first = int(len(levels) == 1 and levels[0] > 0.5)
        for level, color, marker in zip(levels, CLASS_COLORS[first:], "os^DvP<X>*"[first:]):
            name = f"{'target' if targets.shape[1] == 1 else 'class'} {level:g}".replace("-", "−")
            edge: dict[str, Any] = {"mec": PAPER, "mew": size / 10, "zorder": 3}
            ax.plot(*points[values == level].T, marker, color=color, ms=size, label=name, **edge)
        if legend:
            ax.legend(loc="upper left", bbox_to_anchor=(1, 1), frameon=False, handletextpad=0.1)
    left, right, bottom, top = _extent(points)
    ax.set(xlim=(left, right), ylim=(bottom, top), box_aspect=1)
    if len(points) <= 8 and (points == points.round()).all():
        ax.set(xticks=np.unique(points[:, 0]), yticks=np.unique(points[:, 1]))
    _label(ax, names)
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
        """Paint what `net` answers. An unbounded output is colored over the range of `targets`."""
        if net.sizes[0] != 2:
            raise ValueError(f"A surface shows a network with two inputs, not {net}.")
        outputs, f = net.predict(self.grid), net.output_activation
        shown = outputs if targets is None else targets
        limits = (f.low, f.high) if f.bounded else (shown.min(), shown.max())
        self.paint(outputs, *limits)

    def paint(self, outputs: Array, low: float = 0, high: float = 1) -> None:
        """Paint any values computed on `grid`. With several columns, the largest one's class is shown."""
        values, line = outputs.reshape(len(self.up), len(self.across), -1), np.empty((0, 2))
        if (classes := values.shape[2]) > 1:
            pale = 0.65 + 0.35 * np.array([to_rgb(color) for color in CLASS_COLORS])
            self.image.set(cmap=ListedColormap(np.resize(pale, (classes, 3))), clim=(-0.5, classes - 0.5))
            self.image.set(data=values.argmax(2), interpolation="nearest")
        else:
            self.image.set_data(values[..., 0])
            self.image.set_clim(low, high)
            contours = contour_generator(self.across, self.up, values[..., 0], line_type="ChunkCombinedNan")
            found: Any = contours.lines((low + high) / 2)[0][0]
            line = line if found is None else found
        self.boundary.set_data(*line.T)


def decision_surface(
    net: Network,
    X: ArrayLike = ((0, 0), (1, 1)),
    y: ArrayLike | None = None,
    *,
    ax: Axes | None = None,
    names: Sequence[str] = INPUTS,
    colorbar: bool = True,
) -> Axes:
    """The network's output over the region around `X`, with the patterns on top if `y` is given."""
    one_network(net)
    targets = None if y is None else checks.targets(y, len(_points(X)), net.sizes[-1])
    ax = new_axes(ax, 4.6, 3.6)
    surface = Surface(ax, X, resolution=120)
    surface.show(net, targets)
    if targets is not None:
        earlier = len(ax.collections)
        patterns(X, targets, ax=ax, legend=False)
        for dots in ax.collections[earlier:]:  # quantities share the surface's colors
            dots.set_norm(surface.image.norm)
    if colorbar and net.sizes[-1] == 1:
        ax.figure.colorbar(surface.image, cax=ax.inset_axes((1.04, 0, 0.05, 1)), label="output")
    _label(ax, names)
    return ax


def hidden_space(net: Network, X: ArrayLike, y: ArrayLike, *, ax: Axes | None = None) -> Axes:
    """The patterns where the last hidden layer's two units put them, and the output unit's line."""
    one_network(net)
    if len(net.sizes) < 3 or net.sizes[-2] != 2:
        raise ValueError(f"hidden_space needs one network whose last hidden layer has two units, not {net}.")
    (inputs, *_, moved, _), f = net.activities(X), net.activation
    targets = checks.targets(y, len(moved), net.sizes[-1])
    region = np.array([[f.low] * 2, [f.high] * 2]) if f.bounded else moved
    ax = patterns(moved, targets, ax=ax, names=("hidden unit h₁", "hidden unit h₂"), legend=False)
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


def thin(errors: Array, log_epochs: bool = False, bins: int = 300) -> tuple[Array, Array]:
    """(epochs, errors) with no more points than can be seen. Each stretch keeps its highest and lowest."""
    length = errors.shape[-1]
    if length <= 2 * bins:
        return np.arange(1.0, length + 1), errors
    starts = np.unique((np.geomspace if log_epochs else np.linspace)(1, length, bins).astype(int))
    ends = np.append(starts[1:] - 1, length)
    extremes = [extreme.reduceat(errors, starts - 1, axis=-1) for extreme in (np.fmax, np.fmin)]
    return np.stack([starts, ends], -1).ravel(), np.stack(extremes, -1).reshape(*errors.shape[:-1], -1)


def log_axis(axis: Any) -> None:
    """Make an axis logarithmic, with plain numbers: they are easier to read, and need no mathtext."""
    getattr(axis.axes, f"set_{axis.axis_name}scale")("log")
    axis.set_major_formatter(FuncFormatter(lambda v, _: f"{v:,g}" if 1e-4 <= v < 1e6 else number(v)))
    axis.set_minor_formatter(NullFormatter())
    axis.set_major_locator(_LogTicks())


class _LogTicks(LogLocator):
    def tick_values(self, vmin: float, vmax: float) -> Any:
        """Powers of ten, with more in between when the range is too short to hold two of them."""
        if vmax < 3 * vmin:
            return MaxNLocator(5).tick_values(vmin, vmax)
        return LogLocator(subs=(1, 2, 5) if vmax < 60 * vmin else (1,), numticks=7).tick_values(vmin, vmax)


def _literal(label: str) -> str:
    """A legend reads $…$ as mathematics, and hides a label that starts with an underscore."""
    return " " * label.startswith("_") + label.replace("$", r"\$")


def error_curves(
    runs: Run | Mapping[str, Run], *, ax: Axes | None = None, log: bool = False, log_epochs: bool = False
) -> Axes:
    """Error against epoch for a run, or for several by name. A population gets a faint line a member."""
    named = runs if isinstance(runs, Mapping) else {"": runs}
    if not named or not all(isinstance(run, Run) for run in named.values()):
        raise TypeError('error_curves takes what train returns, or a dict of such: {"name": run}.')
    ax = new_axes(ax, 6, 3.6)
    for (name, run), color, dashes in zip(named.items(), cycle(SERIES), cycle(["-", "--", "-.", ":"])):
        curves: list[Any] = [(str(name), run.errors, color, dashes)]
        if run.validation_errors is not None:
            second = (color, (0, (1, 1))) if name else (SERIES[1], "--")
            curves = [
                (f"{name} training", *curves[0][1:]),
                (f"{name} validation", run.validation_errors, *second),
            ]
        for label, errors, shade, line in curves:
            epochs, shown = thin(errors, log_epochs)
            shown = np.where(shown < 1e100, shown, np.nan)
            if shown.ndim == 2:
                members = np.stack(np.broadcast_arrays(epochs, shown), -1)
                alpha = np.clip(2 / len(shown) ** 0.5, 0.04, 0.8)
                ax.add_collection(LineCollection(list(members), colors=shade, lw=0.8, alpha=alpha))
                epochs, shown = epochs[:0], shown[0, :0]
            label += " (diverged)" if np.all(run.diverged) else ""
            ax.plot(epochs, shown, color=shade, ls=line, lw=1.8, label=_literal(label.strip()))
    if ax.get_xscale() == "linear":
        ax.locator_params("x", integer=True)
        ax.xaxis.set_major_formatter("{x:,.0f}")
    for axis in [ax.xaxis] * log_epochs + [ax.yaxis] * log:
        log_axis(axis)
    ax.autoscale_view()
    if not log:
        ax.set_ylim(bottom=0, auto=None)
    _label(ax, ("epoch", ERROR_NAMES[run.loss]))
    if ax.get_legend_handles_labels()[1]:
        ax.legend(frameon=False, loc="upper right" if len(named) > 6 or run.network.count else "best")
    return ax


def parameter_names(net: Network) -> list[str]:
    """A name for each entry of `net.parameters`."""
    units, names = unit_names(net.sizes), []
    if units[1:] == [["y"]]:  # a lone neuron
        return [*(f"weight w{x[1:]}" for x in units[0]), "bias b"]
    for senders, receivers in pairwise(units):
        for to in receivers:
            names += [*(f"weight {sender} → {to}" for sender in senders), f"bias of {to}"]
    return names


def error_landscape(
    net: Network,
    X: ArrayLike,
    y: ArrayLike,
    *,
    ax: Axes | None = None,
    vary: tuple[int, int] = (0, 1),
    limits: tuple[float, float, float, float] = (-10, 10, -10, 10),
    path: Run | None = None,
    loss: str = "squared",
    colorbar: bool = True,
) -> Axes:
    """The error as two of `net.parameters` vary and the rest stay put. `path` is a run with snapshots."""
    one_network(net)
    start, side = net.parameters, 61
    if len(set(vary)) != 2 or not all(0 <= k < len(start) for k in vary):
        raise ValueError(f"vary must be two different numbers from 0 to {start.shape[-1] - 1}.")
    if path is not None and (path.network.count or not path.snapshots):
        raise ValueError("path must be one network's run, trained with snapshots=True.")
    across, up = np.linspace(*limits[:2], side), np.linspace(*limits[2:], side)
    errors, band = np.empty((side, side)), np.tile(start, (side, 1))
    for row, height in enumerate(up):
        band[:, vary[0]], band[:, vary[1]] = across, height
        errors[row] = net.with_parameters(band).error(X, y, loss)
    ax = new_axes(ax, 5, 3.8)
    filled = ax.contourf(across, up, errors, 14, cmap=LANDSCAPE)
    ax.contour(across, up, errors, filled.levels, colors=GRAY, linewidths=0.4)
    if colorbar:
        ax.figure.colorbar(filled, cax=ax.inset_axes((1.04, 0, 0.05, 1)), label=ERROR_NAMES[loss])
    if path is not None:
        steps = np.array([snapshot.parameters[list(vary)] for snapshot in path.snapshots.values()])
        ax.plot(*steps.T, ".-", color=INK, ms=4, lw=1.2)
        ax.plot(*steps[0], "o", color=PAPER, mec=INK, ms=7)
    ax.set(xlim=limits[:2], ylim=limits[2:], box_aspect=1)
    _label(ax, [parameter_names(net)[k] for k in vary])
    return ax
