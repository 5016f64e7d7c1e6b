"""Backpropagation, one calculation at a time."""

import textwrap
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from numpy.typing import ArrayLike

from ..core import checks
from ..core.network import Network, one_network
from ..diagram import DiagramView
from ..style import GRAY, HIGHLIGHT, INK, SERIES, number, unit_names
from .live import LiveFigure, slider
from .stepper_working import Working

COLUMNS = ["weight", "before", "∂E/∂w by\nbackprop", "by\nnudging", "after"]
MOST_UPDATES, LONGEST_NAME = 50, 18
DESCRIPTION = (
    "A network's diagram beside a table of its gradients, with the formula of each step of an update"
)


class Stepper(LiveFigure):
    """`networks` has the start and the result of each update, and `after` is the first of those results."""

    def __init__(self, updates: list[Working]) -> None:
        first, self.updates = updates[0], updates
        self.networks, self.after = [first.net, *(work.after for work in updates)], first.after
        self.steps = [step for work in updates for step in work.steps]
        self.wrapped = [
            "\n".join(textwrap.fill(s, 105) for s in step.working.split("\n")) for step in self.steps
        ]
        crowded, header = (
            max(first.net.sizes) > 2,
            0.85 + 0.2 * max(text.count("\n") for text in self.wrapped),
        )
        height = header + (4.7 if crowded else 3.2)
        super().__init__(2, size=(9.6, height))

        left, right = self.axes
        room = max(1, max(len(label) for label, _, _ in first.rows) / 11)  # for the table's first column
        width = 0.074 * (4.1 + room)
        left.set_position((0, 0, 0.99 - width, 1 - header / height))
        right.set_position((0.995 - width, 0.01, width, 1 - (header + 0.1) / height))
        scale = max(float(np.abs(net.parameters).max(initial=1)) for net in self.networks[:2])
        options = {"names": first.names, "digits": 2 if crowded else 3, "scale": scale, "key": not crowded}
        self.diagram = DiagramView(
            first.net, left, steady=True, activities=first.a, deltas=first.delta, **options
        )
        text: dict[str, Any] = {"va": "top", "color": INK, "parse_math": False}
        self.title = self.figure.text(0.012, 1 - 0.1 / height, "", size=13, weight="bold", **text)
        self.count = self.figure.text(0.99, 1 - 0.12 / height, "", size=10, ha="right", va="top", color=GRAY)
        self.working = self.figure.text(0.012, 1 - 0.42 / height, "", size=11.5, **text)
        self._draw_table(
            right, room, rows=min(17 if crowded else 12, len(first.rows)), lines=17 if crowded else 12
        )

        control = slider("step", range(len(self.steps)), buttons=True)
        last_delta = max(n for n, step in enumerate(first.steps) if step.finds == "delta")
        self.still_at = {"step": last_delta}
        self.show(self._redraw, DESCRIPTION, step=control)

    def _draw_table(self, ax: Axes, room: float, rows: int, lines: int) -> None:
        ax.set(xlim=(-room, 4.1), ylim=(lines - 0.4, -2.3))
        ax.set_axis_off()
        for column, heading in enumerate(COLUMNS):
            ax.text(column, -0.8, heading, ha="right", va="bottom", size=9, color=GRAY)
        ax.axhline(-0.6, color=GRAY, lw=0.6)
        self.marker = ax.axhspan(0, 1, color=HIGHLIGHT, alpha=0.6, lw=0)
        cell: dict[str, Any] = {"ha": "right", "va": "center", "size": 9, "parse_math": False}
        self.cells = [[ax.text(column, row, "", **cell) for column in range(5)] for row in range(rows)]

    def _redraw(self, step: int) -> None:
        update, n = divmod(step, len(self.updates[0].steps))
        work = self.updates[update]
        now, blamed, done = work.steps[n], work.found("delta", n), len(work.found("update", n))
        self.title.set_text(now.title)
        self.count.set_text(f"update {update + 1} of {len(self.updates)}")
        self.working.set_text(self.wrapped[step])

        parameters, changed = work.net.parameters, [place for _, place, _ in work.rows[:done]]
        parameters[changed] = work.after.parameters[changed]
        self.diagram.update(work.net.with_parameters(parameters), highlight=now.lit, **work.on_units(n))
        if now.finds == "delta":
            self._draw_blame(work.steps[: n + 1])

        reached = done or sum(unit in blamed for _, _, unit in work.rows)
        first = max(0, reached - len(self.cells))  # a long table scrolls
        for row, texts in enumerate(self.cells, first):
            label, place, unit = work.rows[row]
            known = 4 if row < done else 3 if unit in blamed else 1
            values = [number(value, 4) for value in work.table[place, :known]] + ["·"] * (4 - known)
            for text, value in zip(texts, [label, *values]):
                if value != text.get_text():
                    text.set(text=value, color=GRAY if value == "·" else INK)
        self.marker.set(y=done - first - 1.55, visible=now.finds == "update")

    def _draw_blame(self, steps: list[Any]) -> None:
        """An arrowhead wherever a delta has come back along a connection."""
        places, radius = self.diagram.positions, self.diagram.radius
        head = {"arrowstyle": "-|>", "color": SERIES[2], "mutation_scale": 17, "shrinkA": 0, "shrinkB": 0}
        for _, k, receiver, sender in (part for s in steps if s.finds == "delta" for part in s.lit[1:]):
            center = places[k][sender]
            along = places[k + 1][receiver] - center
            rim = along / np.hypot(*(along / radius))
            if abs(rim[1] / radius[1]) > 0.75:  # a steep one would end on the unit's name or delta
                center = center + 0.9 * rim
            if np.isfinite(rim).all():  # a wide layer has units that are not drawn
                self.axes[0].annotate("", center + rim, center + 1.3 * rim, arrowprops=head)


def _names(net: Network, given: Any) -> list[list[str]]:
    names = unit_names(net.sizes)
    if given is None:
        given = [net.columns] + [None] * (len(names) - 1)
    if isinstance(given, str) or len(given) != len(names):
        raise ValueError(f"names must have a list of names, or None, for each of the {len(names)} layers.")
    for k, layer in enumerate(given):
        if layer is None:
            continue
        listed = [str(name) for name in np.array(layer, object, ndmin=1)]
        if len(listed) != net.sizes[k]:
            raise ValueError(
                f"names[{k}] has {len(listed)} name(s), but that layer has {net.sizes[k]} unit(s)."
            )
        names[k] = [name if len(name) <= LONGEST_NAME else name[: LONGEST_NAME - 1] + "…" for name in listed]
    return names


def backprop_stepper(
    net: Network,
    x: ArrayLike,
    target: ArrayLike,
    *,
    learning_rate: float = 0.5,
    names: Any = None,
    loss: str = "squared",
    updates: int | None = None,
) -> Stepper:
    """Go through the `updates` that one pattern makes, or a table's in turn. `net` is left as it is."""
    one_network(net)
    if net.parameters.size > 500:
        raise ValueError(f"The stepper shows at most 500 weights and biases, and {net} has more.")
    if checks.setting("learning_rate", learning_rate).ndim:
        raise ValueError("The stepper takes one rate, as in learning_rate=0.5.")
    (X, t), names = net.patterns(x, target), _names(net, names)
    if updates is None:
        updates = 3 if len(X) == 1 else min(len(X), 4)
    if checks.whole_number("updates", updates) > MOST_UPDATES:
        raise ValueError(f"The stepper shows at most {MOST_UPDATES} updates. Use train for more.")
    workings, net = [], net.copy()
    with np.errstate(all="ignore"):
        for n in range(updates):
            workings.append(Working(net, X[n % len(X)], t[n % len(X)], learning_rate, loss, names))
            net = workings[-1].after
            if not np.isfinite(net.parameters).all():
                raise ValueError(f"The weights overflow in update {n + 1}. Lower the learning_rate.")
    return Stepper(workings)
