"""The error as a landscape over two of a network's parameters."""

from itertools import pairwise

import numpy as np
from matplotlib.axes import Axes
from numpy.typing import ArrayLike

from ..core.network import Network, one_network
from ..core.run import Run
from ..style import GRAY, INK, LANDSCAPE, PAPER, label_axes, new_axes, unit_names
from .curves import ERROR_NAMES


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
    t: ArrayLike,
    *,
    ax: Axes | None = None,
    vary: tuple[int, int] = (0, 1),
    limits: tuple[float, float, float, float] = (-10, 10, -10, 10),
    path: Run | None = None,
    loss: str | None = None,
    colorbar: bool = True,
) -> Axes:
    """The error as two of `net.parameters` vary and the rest stay put. `path` is a run with snapshots."""
    one_network(net)
    start, side = net.parameters, 61
    if len(set(vary)) != 2 or not all(0 <= k < len(start) for k in vary):
        raise ValueError(f"vary must be two different numbers from 0 to {start.shape[-1] - 1}.")
    if path is not None and (path.network.count or not path.snapshots):
        raise ValueError("path must be one network's run, trained with snapshots=True.")
    if loss is None:
        loss = "squared" if path is None else path.loss
    X, t = net.patterns(X, t)
    across, up = np.linspace(*limits[:2], side), np.linspace(*limits[2:], side)
    errors, band = np.empty((side, side)), np.tile(start, (side, 1))
    for row, height in enumerate(up):
        band[:, vary[0]], band[:, vary[1]] = across, height
        errors[row] = net.with_parameters(band).error(X, t, loss)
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
    label_axes(ax, [parameter_names(net)[k] for k in vary])
    return ax
