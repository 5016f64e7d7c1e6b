"""Cases for lessons 01 to 04. Each reference function takes a `slip`, and then makes that mistake."""

from collections.abc import Callable
from functools import partial
from itertools import product
from typing import Any

import numpy as np

from ..core import datasets, examples
from ..core.activations import ACTIVATIONS
from ..core.checks import Array
from ..core.network import Network
from ..core.training import train
from .diagnoses import ACTIVATED_TWICE, BROADCAST, NO_BIAS, NO_DERIVATIVE, SIGN, TRANSPOSED, UPDATED_EARLY
from .exercise import Exercise

f = ACTIVATIONS["logistic"]
BACKWARD_SLIPS = (SIGN, NO_DERIVATIVE, ACTIVATED_TWICE)
HALVED = "That is E, with its factor ½. The total squared error is the plain sum."
OUTPUT_FIRST = "The deltas are right, but in reverse order. Put the first hidden layer's first."


def _each(function: Callable[..., Any], *slips: str) -> dict[str, Any]:
    return {slip: partial(function, slip=slip) for slip in slips}


def _forward(weights: Any, biases: Any, x: Any, slip: str = "") -> list[Array]:
    """The activities of the layers after the inputs."""
    layers = [x]
    for W, b in zip(weights, biases):
        flipped = slip == TRANSPOSED and len(W) == len(W.T)
        layers.append(f(layers[-1] @ (W if flipped else W.T) + (0 if slip == NO_BIAS else b)))
    return layers[1:]


def _delta(arriving: Any, activity: Any, slip: str = "") -> Any:
    slopes = {NO_DERIVATIVE: 1, ACTIVATED_TWICE: f.derivative(activity)}
    return arriving * slopes.get(slip, activity * (1 - activity))


def _neuron_step(slip: str = "") -> Array:
    change = 2 * _delta(f(1.5) if slip == SIGN else -f(1.5), f(1.5), slip)
    return np.array([1 + change, -2, 0.5 + change * (slip != NO_BIAS)])


def _total_error(W_h: Array, b_h: Array, W_o: Array, b_o: Array, X: Array, t: Array, slip: str = "") -> Any:
    y = _forward([W_h, W_o], [b_h, b_o], X, slip)[-1]
    return ((t - (y if slip == BROADCAST else y[:, 0])) ** 2).sum() / (2 if slip == HALVED else 1)


def _step(*arguments: Any, slip: str | tuple[str, ...] = ()) -> tuple[Array, ...]:
    (W_h, b_h, W_o, b_o, x, t, eta), slips = arguments, {slip} if isinstance(slip, str) else set(slip)
    h, y = _forward([W_h, W_o], [b_h, b_o], x)
    delta_o = _delta(y - t if SIGN in slips else t - y, y)
    new_W_o = W_o + eta * np.outer(delta_o, h)
    passed_back = (new_W_o if UPDATED_EARLY in slips else W_o).T @ delta_o
    delta_h = _delta(passed_back, h, min(slips - {UPDATED_EARLY}, default=""))
    return W_h + eta * np.outer(delta_h, x), b_h + eta * delta_h, new_W_o, b_o + eta * delta_o


def _all_deltas(weights: list[Array], biases: list[Array], x: Array, t: Array, slip: str = "") -> list[Array]:
    *hidden, y = _forward(weights, biases, x, slip if slip == NO_BIAS else "")
    deltas = [_delta(y - t if slip == SIGN else t - y, y, slip if slip == ACTIVATED_TWICE else "")]
    for W, h in zip(weights[::-1], hidden[::-1]):
        deltas.append(_delta((W if slip == TRANSPOSED else W.T) @ deltas[-1], h, slip))
    return deltas if slip == OUTPUT_FIRST else deltas[::-1]


def _two_layers(*sizes: int) -> dict[str, Array]:
    net = Network.random(sizes, seed=sum(sizes))
    arrays = net.weights[0], net.biases[0], net.weights[1], net.biases[1]
    return {name: (4 * a).round(1) for name, a in zip(("W_h", "b_h", "W_o", "b_o"), arrays)}


def _deep(*sizes: int) -> dict[str, Any]:
    net = Network.random(sizes, seed=len(sizes))
    net = net.with_parameters((4 * net.parameters).round(1))
    x, t = np.resize([1, 0.5, -1], sizes[0]), np.resize([1.0, 0.0], sizes[-1])
    return {"weights": net.weights, "biases": net.biases, "x": x, "t": t}


XOR, XOR_TARGETS = datasets.xor()
TRIPLES = np.array(list(product([0.0, 1.0], repeat=3)))
ODD = TRIPLES.sum(1) % 2


def _built(sizes: list[int], X: Array, t: Array, answer: Any) -> tuple[bool, str]:
    """Judge a network made by hand, given as each layer's weights and then its biases."""
    try:
        net = Network([np.atleast_2d(w) for w in answer[::2]], answer[1::2])
    except (TypeError, ValueError, LookupError):
        net = None
    if net is None or net.count or net.sizes != sizes:
        shape = "-".join(map(str, sizes))
        return False, f"Pass the weights and biases of a {shape} network, in the form that the cell shows."
    error, y = net.error(X, t), net.predict(X)[:, 0]
    if error < 0.01:
        return True, "The total squared error is under 0.01."
    worst = np.abs(t - y).argmax()
    advice = "Every answer is on the right side of 0.5, so make them firmer."
    return False, (
        f"The total squared error is {error:.3f}, and the goal is under 0.01.\n"
        f"The worst pattern is {tuple(map(int, X[worst]))}: output {y[worst]:.2f}, target {t[worst]:.0f}.\n"
        f"{advice if abs(t - y)[worst] < 0.5 else ''}"
    )


def _rescued(answer: Any) -> tuple[bool, str]:
    try:
        position, value = map(float, answer)
    except (TypeError, ValueError):
        position = value = np.nan
    if position not in range(9) or not np.isfinite(value):
        return False, "Pass a position from 0 to 8 and one number to put there."
    stuck = examples.stuck()
    parameters = np.where(np.arange(9) == position, value, stuck.parameters)
    run = train(stuck.with_parameters(parameters), XOR, XOR_TARGETS, epochs=3000, target_error=0.05)
    if run.converged:
        return True, f"It solves XOR in epoch {run.epochs:,}."
    answers = ", ".join(f"{y:.2f}" for y in run.network.predict(XOR)[:, 0])
    advice = "\nThe merged patterns share their x₂. Which input could part them?" * (position in (1, 4))
    return False, f"After training it is still stuck, and answers {answers} to 11, 10, 01 and 00.{advice}"


WORKED = examples.worked()
ANSWERS = np.array(
    [[0.05, 0.93, 0.96, 0.02], [0.02, 0.99, 0.8, 0.01], [0.5, 0.98, 0.5, 0.02], [0.3, 1, 1, 0]]
)

EXERCISES = {
    "1.1": Exercise(
        f(-0.5),
        mistakes={
            NO_BIAS: f(-1),
            "That is the net input z. Now put it through the logistic function.": -0.5,
            "Mind the two minus signs: when z is negative, the exponent −z is positive.": f(0.5),
        },
        decimals=2,
    ),
    "1.2": Exercise(
        _neuron_step(),
        mistakes={slip: _neuron_step(slip) for slip in (*BACKWARD_SLIPS, NO_BIAS)}
        | {
            "Each weight's step is multiplied by its own input, and x₂ is 0.": [0.756, -2.244, 0.256],
            "The learning rate is left out: each step is η δ x.": [0.878, -2, 0.378],
            "Those are the changes. Add them to the old values.": [-0.244, 0, -0.244],
        },
        decimals=2,
    ),
    "1.3": Exercise(goal=partial(_built, [3, 1], np.c_[XOR, XOR.prod(1)], XOR_TARGETS[:, 0])),
    "2.1": Exercise(
        np.concatenate(WORKED.activities([1, 0])[1:], axis=None),
        mistakes={
            slip: np.concatenate(_forward(WORKED.weights, WORKED.biases, XOR[1], slip))
            for slip in (NO_BIAS, TRANSPOSED)
        }
        | {
            "Those are the net inputs. Put each through the logistic function.": [-1.03, -1.63, -0.59],
            "That is the pattern (0, 1) again. This time x₁ is on and x₂ is off.": [0.218, 0.255, 0.339],
        },
        decimals=2,
    ),
    "2.2": Exercise(
        _total_error,
        [
            _two_layers(2, 2, 1) | {"X": XOR, "t": XOR_TARGETS[:, 0]},
            _two_layers(2, 2, 1) | {"X": XOR[:3] / 2, "t": np.array([1.0, 0, 0])},
            _two_layers(3, 3, 1) | {"X": TRIPLES, "t": ODD},
        ],
        _each(_total_error, BROADCAST, TRANSPOSED, NO_BIAS, HALVED),
    ),
    "2.3": Exercise(goal=partial(_built, [3, 3, 1], TRIPLES, ODD)),
    "3.1": Exercise(
        np.array([0.08, 0.02]),
        mistakes={slip: _delta(0.5, 0.8, slip) * np.array([1, 0.25]) for slip in BACKWARD_SLIPS[1:]}
        | {SIGN: [-0.08, -0.02], "The delta is right. The change is η δ x, with all three.": [0.08, 0.04]},
    ),
    "3.2": Exercise(
        _step,
        [
            _two_layers(*sizes) | {"x": np.array(x), "t": np.array(t), "eta": eta}
            for sizes, x, t, eta in [
                ((2, 2, 1), [0.0, 1], [1.0], 0.5),
                ((2, 3, 1), [1.0, 1], [0.0], 2),
                ((3, 4, 2), [1, 0.5, -1], [1.0, 0], 1),
            ]
        ],
        _each(_step, UPDATED_EARLY, *BACKWARD_SLIPS),
        starter=partial(_step, slip=(UPDATED_EARLY, ACTIVATED_TWICE)),
        parts=("W_h", "b_h", "W_o", "b_o"),
    ),
    "3.3": Exercise(
        _all_deltas,
        # Square matrices above the first layer let a missing transpose be named instead of crashing.
        [_deep(2, 2, 2), _deep(3, 2, 2, 2), _deep(2, 3, 3, 3, 3)],
        _each(_all_deltas, *BACKWARD_SLIPS, TRANSPOSED, NO_BIAS, OUTPUT_FIRST),
    ),
    "4.1": Exercise(
        13,
        mistakes={
            "Nearly: twelve starts all fail 1.4% of the time. Round up.": 12,
            "Four starts all succeed less than 1% of the time. You want the chance that all fail.": 4,
        },
    ),
    "4.2": Exercise(
        lambda y, t: (np.abs(t - y) < 0.1).all(1),
        [{"y": ANSWERS, "t": XOR_TARGETS[:, 0]}, {"y": 1 - ANSWERS[[2, 0, 0], :3], "t": np.array([1, 0, 0])}],
        {
            "An average lets easy patterns hide a hard one. Test the worst.": (
                lambda y, t: np.abs(t - y).mean(1) < 0.1
            ),
            "One good pattern is not enough: all must be close.": lambda y, t: (np.abs(t - y) < 0.1).any(1),
            "That gives a verdict for each pattern. A network is a row, so work along axis=1.": (
                lambda y, t: (np.abs(t - y) < 0.1).all(0)
            ),
            "A miss can have either sign. Take its absolute value.": lambda y, t: (y - t < 0.1).all(1),
            "A miss can be negative too. Take its absolute value.": lambda y, t: (t - y < 0.1).all(1),
        },
    ),
    "4.3": Exercise(goal=_rescued),
}
