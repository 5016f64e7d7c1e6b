"""One training step, taken apart into its sums and products."""

import re
import textwrap
from collections.abc import Iterable, Iterator
from itertools import islice
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from ..core import checks
from ..core.checks import Array
from ..core.gradients import backpropagate, numerical_gradient
from ..core.network import Network, one_network
from ..core.parameters import matrices
from ..diagram import DiagramView
from ..style import GRAY, HIGHLIGHT, INK, number, unit_names
from .live import LiveFigure, slider

COLUMNS = ["weight", "before", "∂E/∂w by\nbackprop", "by\nnudging", "after"]
SLOPES = {"logistic": "{0} (1 − {0})", "bipolar": "½ (1 − {0}²)", "tanh": "1 − {0}²"}


class Step(NamedTuple):
    title: str
    working: str
    lit: list[tuple[Any, ...]]  # parts of the diagram, the one whose value this step finds first
    finds: str = ""  # "activity", "delta" or "update"


def fill(formula: str, *values: float) -> str:
    """Put numbers in a formula, the negative ones in brackets unless they stand alone."""
    texts = [re.sub(r"\.0*$|(\.\d+?)0+$", r"\1", number(v, 4)) for v in values]  # no trailing zeros
    return formula.format(*(f"({text})" if text[0] == "−" and len(texts) > 1 else text for text in texts))


def total(terms: Iterable[str]) -> str:
    listed = list(terms)
    return " + ".join(listed if len(listed) <= 5 else [*listed[:3], "…", listed[-1]])


class Working:
    """The numbers of one update, and the steps that lead to them."""

    def __init__(self, net: Network, x: Array, t: Array, rate: float) -> None:
        self.net, self.x, self.t, self.rate, self.names = net, x, t, rate, unit_names(net.sizes)
        trace = backpropagate(net, [x], [t])
        layers = trace.activities, trace.net_inputs, trace.deltas
        self.a, self.z, self.delta = ([v[0] for v in values] for values in layers)
        self.after = net.with_parameters(net.parameters - rate * trace.gradient)
        nudged = numerical_gradient(net, [x], [t]).round(9)  # beyond that it is rounding noise
        self.table = np.column_stack([net.parameters, trace.gradient, nudged, self.after.parameters])
        self.labels: dict[int, str] = {}  # by place in the table, in the order of the updates
        self.steps = [*self.forward(), *self.backward(), *self.updates()]

    def forward(self) -> Iterator[Step]:
        x, t = (", ".join(fill("{}", v) for v in values) for values in (self.x, self.t))
        text = f"The input is ({x}), the target is {t}, and the learning rate η is {self.rate:g}.\n"
        text += "Activity will flow forward and blame backward, and then each weight will get its update."
        yield Step("One step of backpropagation", text, [("unit", 0, i) for i in range(len(self.x))])
        for k, (W, b, f) in enumerate(zip(self.net.weights, self.net.biases, self.net.functions)):
            for j, name in enumerate(self.names[k + 1]):
                symbols = total(f"w({sender}→{name}) {sender}" for sender in self.names[k])
                numbers = total(fill("{} × {}", *pair) for pair in zip(W[j], self.a[k]))
                z, unit = fill("{}", self.z[k][j]), ("unit", k + 1, j)
                text = f"z = {symbols} + b\n   = {numbers} + {fill('{}', b[j], 0)}\n   = {z}"
                edges = [("weight", k, j, i) for i in range(W.shape[1])]
                yield Step(f"Forward: the net input of {name}", text, [unit, ("bias", k, j), *edges])
                z = f"{z} among the outputs' net inputs" if f.name == "softmax" else z
                text = f"{name} = f(z)\n     = {f.name}({z})\n     = {fill('{}', self.a[k + 1][j])}"
                yield Step(f"Forward: the activity of {name}", text, [unit], "activity")

    def backward(self) -> Iterator[Step]:
        last, y, t = len(self.z), self.a[-1], self.t
        misses = total(fill("({} − {})²", *pair) for pair in zip(t, y))
        text = f"E = ½ {'Σ ' * (len(y) > 1)}(t − y)²\n   = ½ × [{misses}]"
        text += f"\n   = {fill('{}', ((t - y) ** 2).sum() / 2)}"
        yield Step("The error", text, [("unit", last, j) for j in range(len(y))])
        for k in range(last, 0, -1):
            f = self.net.functions[k - 1]
            for j, (name, slope) in enumerate(zip(self.names[k], f.derivative(self.z[k - 1]))):
                lit: list[tuple[Any, ...]] = [("unit", k, j)]
                if k < last:
                    symbols = total(f"w({name}→{to}) δ({to})" for to in self.names[k + 1])
                    pairs = zip(self.net.weights[k][:, j], self.delta[k])
                    numbers = total(fill("{} × {}", *pair) for pair in pairs)
                    lit += [("weight", k, to, j) for to in range(len(self.delta[k]))]
                else:
                    symbols, numbers = f"t − {name}", fill("{} − {}", t[j], y[j])
                factor = "f′(z)" + f",   where f′(z) = {SLOPES.get(f.name, '').format(name)}" * (
                    f.name in SLOPES
                )
                if f.name == "softmax":  # each output depends on all the net inputs
                    symbols, factor, slope = f"{symbols} − Σ y (t − y)", name, y[j]
                    numbers += f" − {fill('{}', y @ (t - y), 0)}"
                text = f"δ({name}) = [{symbols}] {factor}\n         = [{numbers}] × {fill('{}', slope, 0)}"
                text += f"\n         = {fill('{}', self.delta[k - 1][j])}"
                yield Step(f"Backward: the delta of {name}", text, lit, "delta")

    def updates(self) -> Iterator[Step]:
        places = matrices(np.arange(len(self.table), dtype=float), self.net.sizes)
        for k in reversed(range(len(places))):
            for (j, i), place in np.ndenumerate(places[k].astype(int)):
                (before, slope, nudged, after), to = self.table[place], self.names[k + 1][j]
                delta, bias = self.delta[k][j], i == len(self.a[k])
                w, sender, sent = ("b", "1", 1) if bias else ("w", self.names[k][i], self.a[k][i])
                text = (
                    f"∂E/∂{w} = −δ({to}) × {sender} = {fill('−{} × {}', delta, sent)} = {fill('{}', slope)}\n"
                    f"Nudging {w} both ways and watching E gives {fill('{}', nudged)}\n"
                    f"{w} ← {w} + η δ({to}) × {sender} = "
                    f"{fill('{} + {} × {} × {}', before, self.rate, delta, sent)} = {fill('{}', after)}"
                )
                self.labels[place] = f"bias of {to}" if bias else f"{sender} → {to}"
                title = f"the {'' if bias else 'weight '}{self.labels[place]}"
                yield Step(
                    f"Update: {title}", text, [("bias", k, j) if bias else ("weight", k, j, i)], "update"
                )
        outputs = self.after.predict([self.x])[0]
        old, new = (((self.t - y) ** 2).sum() / 2 for y in (self.a[-1], outputs))
        moves = (fill(f"{n} from {{}} to {{}}", *ys) for n, *ys in zip(self.names[-1], self.a[-1], outputs))
        text = f"Run forward again, the new weights take {', '.join(islice(moves, 3))}.\n"
        text += f"The error E goes from {fill('{}', old)} to {fill('{}', new)}."
        yield Step("The same pattern again", text, [("unit", len(self.z), j) for j in range(len(outputs))])

    def known(self, step: int) -> tuple[list[Any], list[Any], list[int]]:
        """The activities and deltas found up to this step, and the table's rows that are done."""
        found = {(s.finds, s.lit[0]) for s in self.steps[: step + 1]}
        activities, deltas = (
            [[v if (what, ("unit", k, j)) in found else None for j, v in enumerate(layer)]
             for k, layer in enumerate(layers, 1)]
            for what, layers in (("activity", self.a[1:]), ("delta", self.delta))
        )  # fmt: skip
        if step == len(self.steps) - 1:
            return self.after.activities([self.x]), [None] * len(deltas), list(self.labels)
        return [self.x, *activities], deltas, list(self.labels)[: sum(what == "update" for what, _ in found)]


def backprop_stepper(
    net: Network, x: ArrayLike, target: ArrayLike, *, learning_rate: float = 0.5
) -> LiveFigure:
    """Go forward and back through the update that one pattern makes. `net` is left as it is."""
    one_network(net)
    if net.parameters.size > 500:
        raise ValueError(f"The stepper shows at most 500 weights and biases, and {net} has more.")
    inputs, targets = net.patterns(x, target)
    if len(inputs) > 1 or checks.setting("learning_rate", learning_rate).ndim:
        raise ValueError(
            "The stepper takes one pattern and one rate, as in backprop_stepper(net, X[0], t[0])."
        )
    with np.errstate(all="ignore"):
        work = Working(net.copy(), inputs[0], targets[0], learning_rate)

    crowded = max(net.sizes) > 2
    height, rows = (5.9, 17) if crowded else (4.4, 12)
    live: Any = LiveFigure(2, size=(9.6, height))
    live.steps, live.after, (left, right) = work.steps, work.after, live.axes
    left.set_position((0, 0, 0.615, 1 - 1.2 / height))
    right.set(position=(0.62, 0.01, 0.375, 1 - 1.3 / height), xlim=(-1, 4.1), ylim=(rows - 0.4, -2.3))
    right.set_axis_off()
    scale = float(np.abs(work.table[:, [0, 3]]).max(initial=1))
    options = {"names": work.names, "digits": 3 - crowded, "scale": scale, "key": not crowded}
    diagram = DiagramView(net, left, steady=True, activities=work.a, deltas=work.delta, **options)
    title = live.figure.text(0.012, 1 - 0.1 / height, "", va="top", size=13, weight="bold", color=INK)
    working = live.figure.text(0.012, 1 - 0.42 / height, "", va="top", size=11.5, color=INK)
    for column, heading in enumerate(COLUMNS):
        right.text(column, -0.8, heading, ha="right", va="bottom", size=9, color=GRAY)
    right.axhline(-0.6, color=GRAY, lw=0.6)
    marker = right.axhspan(0, 1, color=HIGHLIGHT, alpha=0.6, lw=0)
    cell: dict[str, Any] = {"ha": "right", "va": "center", "size": 9, "color": INK}
    cells = [[right.text(column, row, "", **cell) for column in range(5)] for row in range(rows)]

    def redraw(step: int) -> None:
        now, (activities, deltas, done) = work.steps[step], work.known(step)
        parameters = work.table[:, 0].copy()
        parameters[done] = work.table[done, 3]
        diagram.update(
            work.net.with_parameters(parameters), activities=activities, deltas=deltas, highlight=now.lit
        )
        title.set_text(now.title)
        working.set_text("\n".join(textwrap.fill(line, 105) for line in now.working.split("\n")))
        first = max(0, len(done) - rows)  # a long table scrolls
        for texts, (place, label) in zip(cells, list(work.labels.items())[first:]):
            values = [
                number(v, 4) if place in done or not n else "·" for n, v in enumerate(work.table[place])
            ]
            for text, value in zip(texts, [label, *values]):
                text.set(text=value, color=GRAY if value == "·" else INK)
        marker.set(y=len(done) - first - 1.55, visible=now.finds == "update")

    control = slider("step", range(len(work.steps)), buttons=True)
    description = (
        "A network's diagram beside a table of its gradients, with the formula of each step of one update"
    )
    return live.show(redraw, description, step=control)
