"""One update, taken apart into its sums and products."""

import re
from collections.abc import Iterable, Iterator
from typing import Any, NamedTuple

import numpy as np

from ..core.checks import Array
from ..core.gradients import backpropagate, numerical_gradient
from ..core.network import Network
from ..core.parameters import matrices
from ..style import number

SLOPES = {"logistic": "{0} (1 − {0})", "bipolar": "½ (1 − {0}²)", "tanh": "1 − {0}²"}


class Step(NamedTuple):
    title: str
    working: str
    lit: list[tuple[Any, ...]]  # parts of the diagram, the one whose value this step finds first
    finds: str = ""  # "activity", "delta" or "update"


def fill(formula: str, *values: float) -> str:
    """Put numbers in a formula, the negative ones in brackets unless they stand alone."""
    texts = [re.sub(r"\.0*$|(\.\d+?)0+$", r"\1", number(v, 4)) for v in values]  # no trailing zeros
    return formula.format(*(f"({text})" if text[0] == "−" and formula != "{}" else text for text in texts))


def show(value: float) -> str:
    return fill("{}", value)


def total(terms: Iterable[str]) -> str:
    listed = list(terms)
    return " + ".join(listed if len(listed) <= 5 else [*listed[:3], "…", listed[-1]])


class Working:
    """The numbers of one update, and the steps that lead to them."""

    def __init__(self, net: Network, x: Array, t: Array, rate: float, loss: str, names: Any) -> None:
        self.net, self.x, self.t, self.rate, self.loss, self.names = net, x, t, rate, loss, names
        trace = backpropagate(net, [x], [t], loss)
        layers = trace.activities, trace.net_inputs, trace.deltas
        self.a, self.z, self.delta = ([v[0] for v in values] for values in layers)
        self.after = net.with_parameters(net.parameters - rate * trace.gradient)
        nudged = numerical_gradient(net, [x], [t], loss).round(9)  # beyond that it is rounding noise
        self.table = np.column_stack([net.parameters, trace.gradient, nudged, self.after.parameters])
        self.rows: list[tuple[str, int, Any]] = []  # for each update: a label, a place in `table`, the unit
        self.outputs = [("unit", len(self.z), j) for j in range(len(t))]
        self.steps = [*self.forward(), self.error_step(), *self.backward(), *self.updates(), self.outcome()]

    def error(self, net: Network) -> str:
        error = net.error([self.x], [self.t], self.loss)
        return show(error / 2 if self.loss == "squared" else error)

    def forward(self) -> Iterator[Step]:
        x, t = ", ".join(map(show, self.x)), ", ".join(map(show, self.t))
        text = f"The input is ({x}), the target is {t}, and the learning rate η is {self.rate:g}.\n"
        text += "Activity will flow forward and blame backward, and then each weight will get its update."
        yield Step("One step of backpropagation", text, [("unit", 0, i) for i in range(len(self.x))])
        for k, (W, b, f) in enumerate(zip(self.net.weights, self.net.biases, self.net.functions)):
            for j, name in enumerate(self.names[k + 1]):
                symbols = total(f"w({sender}→{name}) {sender}" for sender in self.names[k])
                numbers = total(fill("{} × {}", *pair) for pair in zip(W[j], self.a[k]))
                z, unit = show(self.z[k][j]), ("unit", k + 1, j)
                text = f"z = {symbols} + b\n   = {numbers}{fill(' + {}', b[j])}\n   = {z}"
                edges = [("weight", k, j, i) for i in range(W.shape[1])]
                yield Step(f"Forward: the net input of {name}", text, [unit, ("bias", k, j), *edges])
                z = f"{z} among the outputs' net inputs" if f.name == "softmax" else z
                text = f"{name} = f(z)\n     = {f.name}({z})\n     = {show(self.a[k + 1][j])}"
                yield Step(f"Forward: the activity of {name}", text, [unit], "activity")

    def error_step(self) -> Step:
        pairs, each = list(zip(self.t, self.a[-1])), "Σ " if len(self.t) > 1 else ""
        if self.loss == "squared":
            symbols, factor = f"½ {each}(t − y)²", "½ × "
            terms = [fill("({} − {})²", t, y) for t, y in pairs]
        elif self.net.output_activation.name == "softmax":
            symbols, factor = "−Σ t ln(y)", "−"
            terms = [fill("{} × ln({})", t, y) for t, y in pairs if t]
        else:
            symbols, factor = f"−{each}[t ln(y) + (1 − t) ln(1 − y)]", "−"
            terms = [fill("{} × ln({}) + {} × ln({})", t, y, 1 - t, 1 - y) for t, y in pairs]
        text = f"E = {symbols}\n   = {factor}[{total(terms)}]\n   = {self.error(self.net)}"
        return Step("The error", text, self.outputs)

    def backward(self) -> Iterator[Step]:
        last, y, t = len(self.z), self.a[-1], self.t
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
                if k == last and self.loss == "cross_entropy":
                    symbols += ",   since the logarithm's slope cancels f′(z)"
                elif f.name == "softmax":  # each output depends on all the net inputs
                    symbols = f"[{symbols} − Σ y (t − y)] {name}"
                    numbers = f"[{numbers}" + fill(" − {}] × {}", y @ (t - y), y[j])
                else:
                    symbols, numbers = f"[{symbols}] f′(z)", f"[{numbers}]" + fill(" × {}", slope)
                    if f.name in SLOPES:
                        symbols += f",   where f′(z) = {SLOPES[f.name].format(name)}"
                text = f"δ({name}) = {symbols}\n         = {numbers}\n         = {show(self.delta[k - 1][j])}"
                text += f".   Each weight into {name} now has its slope: −δ × its sender's activity."
                yield Step(f"Backward: the delta of {name}", text, lit, "delta")

    def updates(self) -> Iterator[Step]:
        places = matrices(np.arange(len(self.table), dtype=float), self.net.sizes)
        for k in reversed(range(len(places))):
            for (j, i), place in np.ndenumerate(places[k].astype(int)):
                (before, slope, nudged, after), to = self.table[place], self.names[k + 1][j]
                delta, bias = self.delta[k][j], i == len(self.a[k])
                w, sender, sent = ("b", "1", 1) if bias else ("w", self.names[k][i], self.a[k][i])
                text = (
                    f"∂E/∂{w} = −δ({to}) × {sender} = {fill('−{} × {}', delta, sent)} = {show(slope)}\n"
                    f"Nudging {w} both ways and watching E gives {show(nudged)}\n"
                    f"{w} ← {w} + η δ({to}) × {sender} = "
                    f"{fill('{} + {} × {} × {}', before, self.rate, delta, sent)} = {show(after)}"
                )
                label = f"bias of {to}" if bias else f"{sender} → {to}"
                self.rows.append((label, place, ("unit", k + 1, j)))
                if bias:
                    yield Step(f"Update: the {label}", text, [("bias", k, j)], "update")
                else:
                    yield Step(f"Update: the weight {label}", text, [("weight", k, j, i)], "update")

    def outcome(self) -> Step:
        changes = zip(self.names[-1][:3], self.a[-1], self.after.predict([self.x])[0])
        moves = ", ".join(f"{name} from {show(old)} to {show(new)}" for name, old, new in changes)
        text = f"Run forward again, the new weights take {moves}.\n"
        text += f"The error E goes from {self.error(self.net)} to {self.error(self.after)}."
        return Step("The same pattern again", text, self.outputs)

    def found(self, what: str, step: int) -> list[tuple[Any, ...]]:
        """The parts whose activity, delta or update is known by this step."""
        return [s.lit[0] for s in self.steps[: step + 1] if s.finds == what]

    def on_units(self, step: int) -> dict[str, Any]:
        """The activities and deltas to draw, with None for those that are still to be found."""
        if step == len(self.steps) - 1:
            return {"activities": self.after.activities([self.x]), "deltas": [None] * len(self.delta)}

        def known(what: str, layers: list[Array]) -> list[Any]:
            shown: list[Any] = [[None] * len(layer) for layer in layers]
            for _, k, j in self.found(what, step):
                shown[k - 1][j] = layers[k - 1][j]
            return shown

        return {"activities": [self.x, *known("activity", self.a[1:])], "deltas": known("delta", self.delta)}
