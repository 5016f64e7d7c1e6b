"""Exercises for lessons 08 to 11: generalization, local units, depth and digits."""

from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np

from ..core import datasets, examples, rules
from ..core.activations import ACTIVATIONS
from ..core.checks import Array
from ..core.network import Network
from ..core.training import train
from .diagnoses import ACTIVATED_TWICE, FORGETFUL_MOMENTUM, NO_DERIVATIVE, SIGN
from .exercise import Exercise, filled

logistic, softmax = ACTIVATIONS["logistic"], ACTIVATIONS["softmax"]
SENT_LATE = (
    "The weight was updated before the message had used it. Send back with the old weight, then learn."
)


def _fitted(fit: Any, X: Array, t: Array) -> Network | None:
    """What the learner's `fit(X, t)` returns, if that is one network that suits the patterns."""
    net = filled(fit(X.copy(), t.copy())) if callable(fit) else None
    if not isinstance(net, Network) or net.count:
        return None
    return net if (net.sizes[0], net.sizes[-1]) == (X.shape[1], t.shape[1]) else None


def stop(errors: list[float], patience: int, reset: bool = True, keep_best: bool = True) -> int:
    best, waited = 0, 0
    for k in range(1, len(errors)):
        best, waited = (k, 0 if reset else waited) if errors[k] < errors[best] else (best, waited + 1)
        if waited == patience:
            break
    return 1 + (best if keep_best else k)


def generalizes(fit: Any) -> tuple[bool, str]:
    shares = []
    for seed in range(6):  # each cloud is turned its own way, so it has to be learned from its patterns
        X, t = datasets.quadrants(2060, noise=0.3, seed=seed)
        X = X @ [[np.cos(seed), np.sin(seed)], [-np.sin(seed), np.cos(seed)]]
        if (net := _fitted(fit, X[:60], t[:60])) is None:
            return False, "Pass a function fit(X, t) that returns one Network with 2 inputs and 1 output."
        shares.append(np.mean((net.predict(X[60:]) > 0.5) != t[60:]))
    share = float(np.mean(shares))
    advice = "\nIs it memorizing? Or did it learn from too few of the 60 patterns?" * (share >= 0.23)
    return share < 0.23, f"It gets {share:.1%} of the new patterns wrong. The goal is under 23%.{advice}"


def _synapse(w: float, z: float, delta: float, eta: float, early: bool = False, twice: bool = False) -> Any:
    new_w = w + eta * delta * logistic(z)
    return delta * (new_w if early else w) * logistic.derivative(logistic(z) if twice else z), new_w


def _learn(eta: float, m: float, forgetful: bool = False, sign: int = 1) -> Array:
    def last_gradient_only(gradient: Array, rate: Array, state: rules.State) -> Array:
        before, state["step"] = state.get("step", 0.0), -rate * gradient
        return state["step"] + m * before

    def momentum(gradient: Array, rate: Array, state: rules.State) -> Array:
        return rules.Momentum(m)(sign * gradient, rate, state)

    rule = last_gradient_only if forgetful else momentum
    run = train(examples.worked(), *datasets.xor(), learning_rate=eta, rule=rule, shuffle=False, epochs=5)
    return run.network.parameters


def one_hidden_unit(functions: Any) -> tuple[bool, str]:
    if not (isinstance(functions, list | tuple) and len(functions) == 3 and all(map(callable, functions))):
        return False, "Pass the three functions themselves: (inner_1, inner_2, outer)."
    inner_1, inner_2, outer = functions
    for x1, x2 in [(2.0, 4.0), (3.0, 0.5), (0.1, 1.0), (7.0, 3.0), (2.0, 0.3)]:
        got, expected = filled(outer(inner_1(x1) + inner_2(x2))), x1**2 / x2
        if not np.isclose(got, expected):
            return False, f"For x₁ = {x1:g} and x₂ = {x2:g} it gives {got:.6g}, not {expected:.6g}."
    return True, "It passed all 5 trials."


def deep_spiral(net: Any) -> tuple[bool, str]:
    if not isinstance(net, Network) or net.count or net.sizes != [2, *[8] * 8, 1]:
        return False, "Pass one trained Network, such as run.network, with eight hidden layers of 8 units."
    X, t = datasets.spiral(100)
    right = int((np.abs(net.predict(X) - t) < 0.5).sum())
    advice = "\nIf the deltas do reach the first layer, try a smaller rate or more starts." * (right < len(X))
    return right == len(X), f"It gets {right} of the {len(X)} patterns right.{advice}"


def reads_shifted_digits(fit: Any) -> tuple[bool, str]:
    from sklearn.datasets import load_digits  # the course has scikit-learn; nnviz alone does without

    pixels, labels = load_digits(return_X_y=True)
    training, (X, t), _ = datasets.split(pixels / 16, datasets.one_hot(labels), 0.15, 0.2)
    if (net := _fitted(fit, *training)) is None:
        return False, "Pass a function fit(X, t) that returns one Network with 64 inputs and 10 outputs."
    padded = np.pad(X.reshape(-1, 8, 8), [(0, 0), (0, 0), (1, 1)])
    answers = [net.predict(padded[..., k : k + 8].reshape(-1, 64)).argmax(1) for k in (2, 1, 0)]
    left, still, right = scores = np.mean(np.equal(answers, t.argmax(1)), axis=1)
    report = f"Moved left {left:.1%}, unmoved {still:.1%}, moved right {right:.1%}."
    return bool(scores.min() >= 0.9), f"{report} The goal is 90% on each."


def _naive_softmax(z: Array, shift: Callable[[Array], Any] = np.zeros_like, axis: int | None = 1) -> Array:
    return np.exp(z - shift(z)) / np.exp(z - shift(z)).sum(axis, keepdims=True)


CURVES = [
    {"errors": [9, 7, 8, 6, 7, 5, 6, 7, 8, 1], "patience": 2},
    {"errors": [5, 4, 6, 7, 8, 3], "patience": 3},
    {"errors": [5, 4, 6, 7, 8, 3, 4], "patience": 4},
]
NET_INPUTS = [[[0, 1, 2], [3, 3, 0]], [[1000, 1001, 999]], [[900, 901], [-900, -902], [0, 0]]]

EXERCISES = {
    "8.1": Exercise(
        expected=[67, 1340],
        mistakes={
            "The biases learn too, so they count: one for each hidden unit and each output.": [60, 1200],
            "Input units have no biases.": [77, 1540],
            "Divide by the error as a fraction: 5% is 0.05.": [67, 13.4],
            "Divide by the test error that you want. Half of it is the aim for training.": [67, 2680],
        },
    ),
    "8.2": Exercise(
        expected=stop,
        inputs=CURVES,
        starter=partial(stop, reset=False, keep_best=False),
        mistakes={
            "It stops at the right time, but hands back the last epoch.": partial(stop, keep_best=False),
            "The wait has to start again from 0 after every new best.": partial(stop, reset=False),
            "Epochs count from 1.": lambda errors, patience: stop(errors, patience) - 1,
            "It looks at epochs that would never have been run.": lambda errors, _: np.argmin(errors) + 1,
        },
    ),
    "8.3": Exercise(goal=generalizes),
    "9.1": Exercise(
        expected=[1.0, 0.1, 2.05],
        mistakes={
            NO_DERIVATIVE: [1.0, 0.4, 2.05],
            ACTIVATED_TWICE: [1.0, 0.094, 2.05],
            SENT_LATE: [1.0, 0.1025, 2.05],
            SIGN: [1.0, 0.1, 1.95],
            "The weight multiplies the activity f(z), not z itself.": [0.0, 0.1, 2.0],
        },
    ),
    "9.2": Exercise(
        expected=_synapse,
        inputs=[{"w": 2, "z": 1, "delta": 0.5, "eta": 1}, {"w": -1, "z": -2, "delta": -0.3, "eta": 0.5}],
        starter=partial(_synapse, early=True, twice=True),
        mistakes={
            SENT_LATE: partial(_synapse, early=True),
            ACTIVATED_TWICE: partial(_synapse, twice=True),
            NO_DERIVATIVE: lambda w, z, d, eta: (d * w, w + eta * d * logistic(z)),
        },
    ),
    "9.3": Exercise(
        expected=_learn,
        inputs=[{"eta": 0.5, "m": 0.9}, {"eta": 2.0, "m": 0.5}],
        mistakes={
            FORGETFUL_MOMENTUM: partial(_learn, forgetful=True),
            f"{SIGN} Here δ already points downhill, so add η δ f(z).": partial(_learn, sign=-1),
            "There is no momentum yet. Keep each change in self.change.": lambda eta, m: _learn(eta, 0.0),
            "The learning rate is missing. The plain step is η δ f(z).": lambda eta, m: _learn(1.0, m),
        },
    ),
    "10.1": Exercise(
        expected=[-10, -30, 3, -3],
        mistakes={
            "A step sits where wx + b = 0, so its bias is −w times its position.": [10, 30, 3, -3],
            "The bias is not the position: multiply the position by −w.": [0.2, 0.6, 3, -3],
            "The bias has to grow with the weight: b = −w times the position.": [-0.2, -0.6, 3, -3],
            "That is a staircase. The second step has to undo the first.": [-10, -30, 3, 3],
            "That is a dip. The earlier step goes up and the later one down.": [-10, -30, -3, 3],
        },
    ),
    "10.2": Exercise(goal=one_hidden_unit),
    "10.3": Exercise(goal=deep_spiral),
    "11.1": Exercise(
        expected=[[0.125, 0.25, 0.625], [-0.125, 0.75, -0.625]],
        mistakes={
            "The sign is flipped: δ is t − y.": [[0.125, 0.25, 0.625], [0.125, -0.75, 0.625]],
            "With cross-entropy the slope cancels, so δ has no factor y(1 − y).": [
                [0.125, 0.25, 0.625],
                [-0.0137, 0.1406, -0.1465],
            ],
            "The wrong classes have deltas too, with a target of 0.": [[0.125, 0.25, 0.625], [0, 0.75, 0]],
        },
    ),
    "11.2": Exercise(
        expected=softmax,
        inputs=[{"z": np.array(z, dtype=float)} for z in NET_INPUTS],
        starter=partial(_naive_softmax, axis=None),
        mistakes={
            "The exponential overflows. Subtract each row's largest net input first.": _naive_softmax,
            "Subtract each row's own maximum, or a far lower row turns into 0 / 0.": partial(
                _naive_softmax, shift=np.max
            ),
            "The sum runs over the whole table. Each row has to add up to 1 by itself.": partial(
                _naive_softmax, shift=lambda z: z.max(1, keepdims=True), axis=None
            ),
            "The columns add up to 1. A pattern is a row here, so use axis=1.": lambda z: softmax(z.T).T,
        },
    ),
    "11.3": Exercise(goal=reads_shifted_digits),
}
