"""Exercises for lessons 08 to 11: generalization, local units, depth and digits."""

from collections.abc import Callable, Collection
from functools import partial
from typing import Any

import numpy as np

from ..core import datasets, examples, rules
from ..core.activations import ACTIVATIONS
from ..core.checks import Array
from ..core.gradients import backpropagate
from ..core.network import Network
from ..core.run import Run
from ..core.training import train
from .diagnoses import ACTIVATED_TWICE, FORGETFUL_MOMENTUM, NO_DERIVATIVE, NO_RATE, SIGN
from .exercise import Exercise, filled
from .report import beside
from .slips import SLOPE_SLIPS, slope

logistic, softmax = ACTIVATIONS["logistic"], ACTIVATIONS["softmax"]
SENT_LATE = (
    "The weight was updated before the message had used it. Send back with the old weight, then learn."
)


def _fitted(fit: Any, X: Array, t: Array) -> Network | str:
    """The network that the learner's `fit(X, t)` returns, or what to tell them if it does not suit."""
    net = filled(fit(X.copy(), t.copy())) if callable(fit) else None
    if isinstance(net, Run):
        return "Your function returns the whole run. Return its trained network: train(...).network."
    inputs, outputs = X.shape[1], t.shape[1]
    if isinstance(net, Network) and not net.count and (net.sizes[0], net.sizes[-1]) == (inputs, outputs):
        return net
    ends = f"{inputs} inputs and {outputs} {'output' if outputs == 1 else 'outputs'}"
    return f"Pass a function fit(X, t) that returns one Network with {ends}."


def _epoch_to_keep(
    errors: list[float], patience: int, reset: bool = True, keep_best: bool = True, ties: bool = False
) -> int:
    best, waited, last = 0, 0, 0
    for last in range(1, len(errors)):
        if errors[last] < errors[best] or (ties and errors[last] == errors[best]):
            best = last
            if reset:
                waited = 0
        else:
            waited += 1
        if waited == patience:
            break
    return 1 + (best if keep_best else last)


def _generalizes(fit: Any) -> tuple[bool, str]:
    percentages = []
    for seed in range(6):  # each cloud is turned its own way, so it has to be learned from its patterns
        # With this much noise, early stopping leaves 20% to 22% wrong and memorizing 25% to 27%.
        X, t = datasets.quadrants(2060, noise=0.29, seed=seed)
        X = X @ [[np.cos(seed), np.sin(seed)], [-np.sin(seed), np.cos(seed)]]
        net = _fitted(fit, X[:60], t[:60])
        if isinstance(net, str):
            return False, net
        percentages.append(100 * np.mean((net.predict(X[60:]) > 0.5) != t[60:]))
    # The median, since a sound method can be let down once by a validation set of twenty noisy patterns.
    median = float(np.median(percentages))
    each = ", ".join(f"{percentage:.0f}%" for percentage in percentages)
    remark = f"It gets {each} of the new patterns wrong.\n"
    remark += f"The median is {beside(median, 23, 1)}%, and the goal is under 23%."
    if median >= 23:
        remark += "\nIs it memorizing? Or did it learn from too few of the 60 patterns?"
    return median < 23, remark


def _synapse(w: float, z: float, delta: float, eta: float, slips: Collection[str] = ()) -> tuple[Any, Any]:
    """The message that goes back, and the new weight."""
    change = delta * logistic(z) if NO_RATE in slips else eta * delta * logistic(z)
    new_w = w - change if SIGN in slips else w + change
    return delta * (new_w if SENT_LATE in slips else w) * slope(z, set(slips)), new_w


def _learn(eta: float, m: float, forgetful: bool = False, sign: int = 1) -> Array:
    def last_gradient_only(gradient: Array, rate: Array, state: rules.State) -> Array:
        before, state["step"] = state.get("step", 0.0), -rate * gradient
        return state["step"] + m * before

    def momentum(gradient: Array, rate: Array, state: rules.State) -> Array:
        return rules.Momentum(m)(sign * gradient, rate, state)

    rule = last_gradient_only if forgetful else momentum
    run = train(examples.worked(), *datasets.xor(), learning_rate=eta, rule=rule, shuffle=False, epochs=5)
    return run.network.parameters


def _learn_from_net_inputs(eta: float, m: float) -> Array:
    """With z in place of f(z). Only the two hidden-to-output weights notice: the others' f is linear."""
    net, change = examples.worked(), np.zeros(9)
    for _ in range(5):
        for x, t in zip(*datasets.xor()):
            trace = backpropagate(net, [x], [t])
            downhill = -trace.gradient
            downhill[6:8] = trace.deltas[1][0] * trace.net_inputs[0][0]
            change = eta * downhill + m * change
            net = net.with_parameters(net.parameters + change)
    return net.parameters


def _one_hidden_unit(functions: Any) -> tuple[bool, str]:
    if not (isinstance(functions, list | tuple) and len(functions) == 3 and all(map(callable, functions))):
        return False, "Pass the three functions themselves: (inner_1, inner_2, outer)."
    inner_1, inner_2, outer = functions
    for x1, x2 in [(2.0, 4.0), (3.0, 0.5), (0.1, 1.0), (70.0, 3.0), (2.0, 300.0)]:
        got, expected = filled(outer(inner_1(x1) + inner_2(x2))), x1**2 / x2
        if not np.isclose(got, expected):
            return False, f"For x₁ = {x1:g} and x₂ = {x2:g} it gives {got:.6g}, not {expected:.6g}."
    return True, "It passed all 5 trials."


def _deep_spiral(net: Any) -> tuple[bool, str]:
    if not isinstance(net, Network) or net.count or net.sizes != [2, *[8] * 8, 1]:
        return False, "Pass one trained Network, such as run.network, with eight hidden layers of 8 units."
    X, t = datasets.spiral(100)
    y = net.predict(X)
    right = int(np.where(t == 1, y > 0.5, y < 0.5).sum())
    remark = f"It gets {right} of the {len(X)} patterns right."
    if right < len(X):
        remark += "\nIf the deltas do reach the first layer, try a smaller rate or more starts."
    return right == len(X), remark


def _reads_shifted_digits(fit: Any) -> tuple[bool, str]:
    from sklearn.datasets import load_digits  # the course has scikit-learn; nnviz alone does without

    pixels, labels = load_digits(return_X_y=True)
    training, (X, t), _ = datasets.split(pixels / 16, datasets.one_hot(labels), 0.15, 0.2)
    net = _fitted(fit, *training)
    if isinstance(net, str):
        return False, net
    padded = np.pad(X.reshape(-1, 8, 8), [(0, 0), (0, 0), (1, 1)])
    answers = [net.predict(padded[..., k : k + 8].reshape(-1, 64)).argmax(1) for k in (2, 1, 0)]
    left, still, right = scores = np.mean(np.equal(answers, t.argmax(1)), axis=1)
    report = f"Moved left {left:.1%}, unmoved {still:.1%}, moved right {right:.1%}."
    return bool(scores.min() >= 0.9), f"{report} The goal is 90% on each."


def _softmax(z: Array, shift: Callable[[Array], Any] = np.zeros_like, axis: int | None = 1) -> Array:
    grown = np.exp(z - shift(z))
    return grown / grown.sum(axis, keepdims=True)


def _row_maximum(z: Array) -> Array:
    return z.max(axis=1, keepdims=True)


CURVES = [
    {"errors": [9, 7, 8, 6, 7, 5, 6, 7, 8, 1], "patience": 2},
    {"errors": [5, 4, 6, 7, 8, 3], "patience": 3},  # a better epoch comes just too late
    {"errors": [5, 4, 6, 7, 8, 3, 4], "patience": 4},  # and just in time
    {"errors": [0.2, 0.5, 0.4, 0.3, 0.1], "patience": 3},  # falling, but no new best
    {"errors": [0.7, 0.4, 0.4, 0.3], "patience": 1},  # a tie is no new best
    {"errors": [3100, 2500, 2499.5], "patience": 1},
]
NET_INPUTS = [
    [[0, 1, 2], [3, 3, 0]],
    [[1000, 1001, 999]],
    [[900, 901], [-900, -902], [0, 0]],
    [[1000, 0], [-1, 1]],
    [[0, 50_000, -3, 49_999], [2, 0.5, -1, 1], [-1000, -3000, -1001, -999]],
]
OUTPUTS = np.array([1, 2, 5]) / 8
DELTAS = np.array([0, 1, 0]) - OUTPUTS

EXERCISES = {
    "8.1": Exercise(
        expected=[67, 1340],
        mistakes={
            "The biases learn too, so they count: one for each hidden unit and each output.": [60, 1200],
            "Input units have no biases.": [77, 1540],
            "Divide by the error as a fraction: 5% is 0.05.": [67, 13.4],
            "Divide by the test error that you want. Half of it is the aim for training.": [67, 2680],
        },
        parts=("the parameters", "the patterns"),
    ),
    "8.2": Exercise(
        expected=_epoch_to_keep,
        inputs=CURVES,
        starter=partial(_epoch_to_keep, reset=False, keep_best=False),
        mistakes={
            "It stops at the right time, but hands back the last epoch.": (
                partial(_epoch_to_keep, keep_best=False)
            ),
            "The wait has to start again from 0 after every new best.": partial(_epoch_to_keep, reset=False),
            "An error that only ties the best is not a new best.": partial(_epoch_to_keep, ties=True),
            "Epochs count from 1.": lambda errors, patience: _epoch_to_keep(errors, patience) - 1,
            "It waits one epoch too long.": lambda errors, patience: _epoch_to_keep(errors, patience + 1),
            "It looks at epochs that would never have been run.": lambda errors, _: np.argmin(errors) + 1,
        },
    ),
    "8.3": Exercise(goal=_generalizes),
    "9.1": Exercise(
        expected=[1.0, 0.1, 2.05],
        mistakes={
            slip: [1.0, *_synapse(2, 0, 0.2, 0.5, [slip])]
            for slip in (NO_DERIVATIVE, ACTIVATED_TWICE, SENT_LATE, SIGN, NO_RATE)
        }
        | {"The weight multiplies the activity f(z), not z itself.": [0.0, 0.1, 2.0]},
        parts=("what goes forward", "what goes back", "the new weight"),
    ),
    "9.2": Exercise(
        expected=_synapse,
        inputs=[
            {"w": 2.0, "z": 1.5, "delta": 0.5, "eta": 0.8},
            {"w": -1.5, "z": -2.0, "delta": -0.3, "eta": 0.5},
            {"w": 0.4, "z": -0.7, "delta": 1.2, "eta": 3.0},
        ],
        starter=partial(_synapse, slips=[SENT_LATE, ACTIVATED_TWICE]),
        mistakes={slip: partial(_synapse, slips=[slip]) for slip in (SENT_LATE, *SLOPE_SLIPS, SIGN, NO_RATE)},
        decimals=4,
        parts=("the message", "the new weight"),
    ),
    "9.3": Exercise(
        expected=_learn,
        inputs=[{"eta": 0.5, "m": 0.9}, {"eta": 2.0, "m": 0.5}],
        mistakes={
            FORGETFUL_MOMENTUM: partial(_learn, forgetful=True),
            f"{SIGN} Here δ already points downhill, so add η δ f(z).": partial(_learn, sign=-1),
            "There is no momentum yet. Keep each change in self.change.": lambda eta, m: _learn(eta, 0.0),
            "The learning rate is missing. The plain step is η δ f(z).": lambda eta, m: _learn(1.0, m),
            "The step uses z itself. The weight multiplies f(z), so the plain step is η δ f(z).": (
                _learn_from_net_inputs
            ),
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
        parts=("the first bias", "the second bias", "the first output weight", "the second output weight"),
    ),
    "10.2": Exercise(goal=_one_hidden_unit),
    "10.3": Exercise(goal=_deep_spiral),
    "11.1": Exercise(
        expected=[OUTPUTS, DELTAS],
        mistakes={
            "The sign is flipped: δ is t − y.": [OUTPUTS, -DELTAS],
            "With cross-entropy the slope cancels, so δ has no factor y(1 − y).": (
                [OUTPUTS, DELTAS * OUTPUTS * (1 - OUTPUTS)]
            ),
            "The wrong classes have deltas too, with a target of 0.": [OUTPUTS, [0, 0.75, 0]],
        },
        parts=("the outputs", "the deltas"),
    ),
    "11.2": Exercise(
        expected=softmax,
        inputs=[{"z": np.array(z, dtype=float)} for z in NET_INPUTS],
        starter=partial(_softmax, axis=None),
        mistakes={
            "The exponential overflows. Subtract each row's largest net input first.": _softmax,
            "Subtract each row's own maximum, or a far lower row turns into 0 / 0.": (
                partial(_softmax, shift=np.max)
            ),
            "One maximum and one sum serve the whole table. Each row needs its own of both.": (
                partial(_softmax, shift=np.max, axis=None)
            ),
            "With the minimum subtracted, a row such as (1000, 0) still overflows. Subtract the maximum.": (
                partial(_softmax, shift=lambda z: z.min(axis=1, keepdims=True))
            ),
            "With the mean subtracted, a widely spread row still overflows. Subtract the maximum.": (
                partial(_softmax, shift=lambda z: z.mean(axis=1, keepdims=True))
            ),
            "The sum runs over the whole table. Each row has to add up to 1 by itself.": (
                partial(_softmax, shift=_row_maximum, axis=None)
            ),
            "The columns add up to 1. A pattern is a row here, so use axis=1.": lambda z: softmax(z.T).T,
        },
        decimals=4,
    ),
    "11.3": Exercise(goal=_reads_shifted_digits),
}
