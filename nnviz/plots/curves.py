"""The course of a run, epoch by epoch."""

from collections.abc import Mapping
from itertools import cycle
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.collections import LineCollection
from matplotlib.ticker import FuncFormatter, LogLocator, MaxNLocator, NullFormatter

from ..core.checks import Array
from ..core.run import Run
from ..style import SERIES, label_axes, new_axes, number

ERROR_NAMES = {"squared": "total squared error", "cross_entropy": "total cross-entropy"}
DASHES = ("-", "--", "-.", ":")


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
    label = label.strip().replace("$", r"\$")
    return f" {label}" if label.startswith("_") else label


def _named(runs: Run | Mapping[Any, Run]) -> dict[str, Run]:
    """The runs by name. A number, as `try_rates` gives them, stands as it is."""
    named = runs if isinstance(runs, Mapping) else {"": runs}
    if not named or not all(isinstance(run, Run) for run in named.values()):
        raise TypeError('Expected what train returns, or a dict of such: {"name": run}.')
    return {str(name): run for name, run in named.items()}


def _epoch_axis(ax: Axes, log_epochs: bool) -> None:
    if log_epochs:
        log_axis(ax.xaxis)
    elif ax.get_xscale() == "linear":
        ax.locator_params("x", integer=True)
        ax.xaxis.set_major_formatter("{x:,.0f}")


def _curve(ax: Axes, errors: Array, log_epochs: bool, label: str, color: str, dashes: Any) -> None:
    epochs, shown = thin(errors, log_epochs)
    shown = np.where(shown < 1e100, shown, np.nan)
    if shown.ndim == 2:  # a faint line for each member, and an empty one for the legend
        members = np.stack(np.broadcast_arrays(epochs, shown), -1)
        alpha = np.clip(2 / len(shown) ** 0.5, 0.04, 0.8)
        ax.add_collection(LineCollection(list(members), colors=color, lw=0.8, alpha=alpha))
        epochs, shown = epochs[:0], shown[0, :0]
    ax.plot(epochs, shown, color=color, ls=dashes, lw=1.8, label=_literal(label))


def error_curves(
    runs: Run | Mapping[Any, Run], *, ax: Axes | None = None, log: bool = False, log_epochs: bool = False
) -> Axes:
    """Error against epoch for a run, or for several by name. A population gets a faint line a member."""
    named, ax = _named(runs), new_axes(ax, 6, 3.6)
    losses = list(dict.fromkeys(ERROR_NAMES[run.loss] for run in named.values()))
    for (name, run), color, dashes in zip(named.items(), cycle(SERIES), cycle(DASHES)):
        note = f" ({ERROR_NAMES[run.loss].removeprefix('total ')})" if len(losses) > 1 else ""
        if np.all(run.diverged):
            note += " (diverged)"
        if run.validation_errors is None:
            _curve(ax, run.errors, log_epochs, name + note, color, dashes)
        else:
            second: Any = (color, (0, (1, 1))) if name else (SERIES[1], "--")
            _curve(ax, run.errors, log_epochs, f"{name} training{note}", color, dashes)
            _curve(ax, run.validation_errors, log_epochs, f"{name} validation{note}", *second)
    if not 0 < ax.dataLim.ymax < np.inf:  # nothing but NaN or 0, for which a log axis has no place
        ax.update_datalim([(1, 0.1), (10, 10)])
    _epoch_axis(ax, log_epochs)
    if log:
        log_axis(ax.yaxis)
    ax.autoscale_view()
    if ax.get_yscale() == "linear":
        ax.set_ylim(bottom=0, auto=None)
    earlier = [name for name in ERROR_NAMES.values() if name in ax.get_ylabel()]
    label_axes(ax, ("epoch", " or\n".join(dict.fromkeys(earlier + losses))))
    if ax.get_legend_handles_labels()[1]:
        crowded = len(named) > 6 or any(run.network.count for run in named.values())
        ax.legend(frameon=False, loc="upper right" if crowded else "best")  # "best" is slow in a crowd
    return ax


def solved_curves(runs: Run | Mapping[Any, Run], *, ax: Axes | None = None, log_epochs: bool = False) -> Axes:
    """The share of starts that are solved by each epoch, for a run or for several by name."""
    named = _named(runs)
    if any(run.target_error is None for run in named.values()):
        raise ValueError("A start counts as solved when it reaches the target: train with target_error=.")
    ax = new_axes(ax, 6, 3.6)
    last = max(2, *(np.max(run.epochs) for run in named.values()))
    for (name, run), color, dashes in zip(named.items(), cycle(SERIES), cycle(DASHES)):
        solved_at = np.sort(run.solved_at, axis=None)
        # Past its own last epoch nothing is known about a run, unless none of its networks was still going.
        end = last if np.all(run.converged | run.diverged) else np.max(run.epochs)
        epochs = np.unique([1, *solved_at[np.isfinite(solved_at)], end])
        percent = 100 * np.searchsorted(solved_at, epochs, side="right") / len(solved_at)
        ax.step(epochs, percent, where="post", color=color, ls=dashes, lw=1.8, label=_literal(name))
    _epoch_axis(ax, log_epochs)
    ax.set_ylim(-3, 103)
    label_axes(ax, ("epoch", "starts solved (%)"))
    if ax.get_legend_handles_labels()[1]:
        ax.legend(frameon=False, handlelength=2.6)
    return ax
