"""One start trained at many learning rates at once, and sliders to look through the results."""

from collections.abc import Callable, Sequence
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from numpy.typing import ArrayLike

from .. import plots
from ..core import checks
from ..core.checks import Array
from ..core.loop import Training
from ..core.network import Network, one_network
from ..core.run import Run
from ..core.training import check_options, train
from ..diagram import DiagramView
from ..style import FAINT, GRAY, HERE, INK, WARM, number, unit_names
from .live import LiveFigure, slider

SIZE = (9.8, 3.3)
STEPS = (1, 1.25, 1.6, 2, 2.5, 3.2, 4, 5, 6.3, 8)  # round numbers, evenly spaced on a log scale
RATES = np.array([float(f"{step}e{power}") for power in range(-2, 2) for step in STEPS] + [100])


def learning_rate_slider(
    net: Network,
    X: ArrayLike,
    t: ArrayLike,
    *,
    learning_rate: float | None = None,
    rates: ArrayLike | None = None,
    epochs: int | None = None,
    **options: Any,
) -> LiveFigure:
    """The error curve, the answers and the weights, under sliders for the learning rate and the epoch.

    The slider starts at `learning_rate`, or at the rate that `train` would pick, and runs over `rates`.
    `epochs` defaults to about 20,000 updates. Other options go to `train`. The result's `run` has a member
    for each rate.
    """
    one_network(net)
    if "snapshots" in options:
        raise ValueError("The slider takes its own snapshots. Leave out snapshots=.")
    inputs, targets = net.patterns(X, t)
    check_options(options)
    if learning_rate is None:
        learning_rate = Training(net, X, t, **options).learning_rate
    start = checks.setting("learning_rate", learning_rate)
    if np.ndim(start):
        raise ValueError("Give a list of rates as rates=, and each other setting as one number.")
    if rates is None:
        rates = _rates_around(float(start))
    rates = np.unique(checks.setting("rates", rates))
    if epochs is None:
        batch_size = checks.whole_number("batch_size", options.get("batch_size", 1) or len(inputs))
        epochs = int(np.clip(20_000 * batch_size // len(inputs), 20, 5000))
    stops = np.unique([0, *np.geomspace(1, checks.whole_number("epochs", epochs), 80).round().astype(int)])
    run = train(net, X, t, learning_rate=rates, epochs=epochs, snapshots=stops, **options)

    live: Any = LiveFigure(3, size=SIZE, width_ratios=[1, 1, 1.7])
    live.run, live.rates = run, rates
    return live.show(
        panels(live.axes, run, rates, inputs, targets, early_stopping=bool(options.get("patience"))),
        "Error curve, answers and weights of a network, under sliders for learning rate and epoch",
        member=slider("learning rate η", rates, float(start), index=True),
        epoch=slider("epoch", np.unique(np.minimum(stops, run.epochs.max())), epochs, play=True),
    )


def _rates_around(start: float) -> Array:
    """0.01 to 100, or a hundredth of that, and so on, until there is room below `start`."""
    rates = RATES
    while 0 < start < 5 * rates[0]:
        rates = np.array([float(f"{rate / 100:.3g}") for rate in rates])
    return np.append(rates, start)


def panels(
    axes: Sequence[Axes], run: Run, rates: Array, inputs: Array, targets: Array, early_stopping: bool = False
) -> Callable[[int, int], None]:
    """Draw the fixed parts, and return the function that shows one member of `run` after some epoch."""
    start = run.snapshots[0][0]
    names = [str(name) for name in start.columns or unit_names(start.sizes)[0]]
    show_error = _error_panel(axes[0], run, rates, top=3.2 * start.error(inputs, targets, run.loss) or 1)
    show_answers = _answer_panel(axes[1], inputs, targets, start.columns)
    diagram = DiagramView(start, axes[2], names=[names, *[None] * len(start.weights)], steady=True, key=False)
    axes[2].set_title("weights, with biases inside the units")
    scale = max(np.median(np.abs(run.network.parameters).max(1)), np.abs(start.parameters).max(), 1)

    def redraw(member: int, epoch: int) -> None:
        if epoch < run.epochs[member]:
            shown = run.snapshots[epoch][member]
        else:  # what `train` hands back
            shown = run.network[member]
            epoch = run.best_epoch[member] if early_stopping else run.epochs[member] - run.diverged[member]
        show_error(member, epoch, shown.error(inputs, targets, run.loss))
        show_answers(shown)
        diagram.update(shown, scale=scale)
        axes[1].title.set_text(f"answers after {epoch:,} {'epoch' if epoch == 1 else 'epochs'}")

    return redraw


def _error_panel(ax: Axes, run: Run, rates: Array, top: float) -> Any:
    """Every rate's curve in gray, and a function that brings one of them forward."""
    epochs, curves = plots.thin(run.errors, log_epochs=True, bins=150)
    curves = np.minimum(curves, 2 * top)
    some = np.unique(np.geomspace(1, epochs[-1], 60).round().astype(int))  # more would be a gray blur
    ax.plot(some, np.minimum(run.errors[:, some - 1], 2 * top).T, color=FAINT, lw=0.6, zorder=1)
    plots.log_axis(ax.xaxis)
    ax.set(xlim=(1, max(epochs[-1], 2)), ylim=(0, top), xlabel="epoch", ylabel=plots.ERROR_NAMES[run.loss])
    (curve,) = ax.plot([], [], color=INK, lw=1.8)
    (dot,) = ax.plot([], [], **HERE)
    verdict = ax.text(0.97, 0.97, "", transform=ax.transAxes, ha="right", va="top", size=9)

    def show(member: int, epoch: int, error: float) -> None:
        """`error` is that of the network on show. The curve's was added up while the weights moved."""
        curve.set_data(epochs, curves[member])
        dot.set_data([max(epoch, 1)], [min(error, top)])
        ax.title.set_text(f"η = {rates[member]:.3g}   error {number(error, 3)}")
        if run.diverged[member]:
            verdict.set(text=f"diverged\nin epoch {run.epochs[member]:,}", color=WARM)
        elif run.converged[member]:
            verdict.set(text=f"reached the target\nin epoch {run.epochs[member]:,}", color=INK)
        else:
            verdict.set_text("")

    return show


def _spread(rows: int, most: int) -> Any:
    """Rows from all over a table, which may be sorted by class."""
    return np.linspace(0, rows - 1, min(rows, most)).astype(int)


def _answer_panel(ax: Axes, inputs: Array, targets: Array, columns: Any) -> Any:
    """A decision surface for two inputs; otherwise the outputs against the one input, or the targets."""
    if inputs.shape[1] == 2:
        surface = plots.Surface(ax, inputs)
        some = _spread(len(inputs), 2000)
        plots.patterns(inputs[some], targets[some], ax=ax, names=columns, legend=False)
        ax.set_box_aspect(None)  # line up with the other panels
        return lambda net: surface.show(net, targets)
    sample = _spread(len(inputs), 600 // targets.shape[1] + 1)
    inputs, targets, single = inputs[sample], targets[sample], inputs.shape[1] == 1
    across = np.broadcast_to(inputs if single else targets, targets.shape).ravel()
    ax.plot(across, targets.ravel(), "o", color=GRAY, mfc="none", ms=6)
    (answers,) = ax.plot([], [], ".", color=INK, ms=4)
    if single:
        ax.set_xlabel(str(columns[0]) if columns else "input", parse_math=False)
    else:
        ax.set_xlabel("target")
    ax.set(ylabel="target ○ and output •", ymargin=0.15)
    return lambda net: answers.set_data(across, net.predict(inputs).ravel())
