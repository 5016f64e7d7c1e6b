"""Exercises on a single neuron and on the hidden layer."""

from functools import partial
from itertools import product
from typing import Any

import numpy as np

from ..core import datasets, examples
from ..core.checks import Array
from ..core.network import Network
from .diagnoses import BROADCAST, NO_BIAS, NO_RATE, SIGN, TRANSPOSED
from .exercise import Exercise
from .report import beside
from .slips import (
    HIDDEN,
    NO_ACTIVATION,
    ONE_OF_TWO,
    SLOPE_SLIPS,
    Slips,
    forward,
    logistic,
    slope,
    two_layers,
    variants,
)

XOR, XOR_TARGETS = datasets.xor()
TRIPLES = np.array(list(product([0.0, 1.0], repeat=3)))
ODD = TRIPLES.sum(axis=1) % 2
HALVED = "That is E, with its factor ½. The total squared error is the plain sum."
AVERAGED = "That is the mean over the patterns. The total squared error is their sum."
SQUARED_LAST = "The misses were added up and then squared, so they cancel. Square each one first."


def _neuron_step(slip: str = "") -> list[float]:
    z = 1.5
    change = 2 * (0 - logistic(z)) * slope(z, {slip})
    if slip == SIGN:
        change = -change
    if slip == NO_RATE:
        change = change / 2
    return [1 + change, -2, 0.5 if slip == NO_BIAS else 0.5 + change]


def _second_pattern(slips: Slips | None = None) -> Array:
    net = examples.worked()
    _, activities = forward(net.weights, net.biases, np.array([1, 0]), slips)
    return np.concatenate(activities)


def _total_error(
    W_h: Array, b_h: Array, W_o: Array, b_o: Array, X: Array, t: Array, slips: Any = None
) -> Any:
    slips = slips or {}
    _, (_, y) = forward([W_h, W_o], [b_h, b_o], X, slips)
    misses = t - y if BROADCAST in slips else t - y[:, 0]
    if SQUARED_LAST in slips:
        return np.sum(misses) ** 2
    if AVERAGED in slips:
        return np.mean(misses**2)
    if HALVED in slips:
        return np.sum(misses**2) / 2
    return np.sum(misses**2)


def _built_by_hand(sizes: list[int], X: Array, t: Array, answer: Any) -> tuple[bool, str]:
    """Judge a network that is given as each layer's weights and then its biases."""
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
    misses = np.abs(t - y)
    worst = misses.argmax()
    remarks = [
        f"The total squared error is {beside(error, 0.01, 3)}, and the goal is under 0.01.",
        f"The worst pattern is {tuple(map(int, X[worst]))}: output {y[worst]:.2f}, target {t[worst]:.0f}.",
    ]
    if misses[worst] < 0.5:
        remarks.append("Every answer is on the right side of 0.5, so make them firmer.")
    return False, "\n".join(remarks)


EXERCISES = {
    "1.1": Exercise(
        logistic(-0.5),
        mistakes={
            NO_BIAS: logistic(-1),
            "That is the net input z. Now put it through the logistic function.": -0.5,
            "Mind the two minus signs: when z is negative, the exponent −z is positive.": logistic(0.5),
        },
        decimals=2,
    ),
    "1.2": Exercise(
        _neuron_step(),
        mistakes={slip: _neuron_step(slip) for slip in (SIGN, *SLOPE_SLIPS, NO_BIAS, NO_RATE)}
        | {
            "Each weight's step is multiplied by its own input, and x₂ is 0.": [0.756, -2.244, 0.256],
            "Those are the changes. Add them to the old values.": [-0.244, 0, -0.244],
        },
        decimals=2,
        parts=("w₁", "w₂", "the bias"),
    ),
    "1.3": Exercise(goal=partial(_built_by_hand, [3, 1], np.c_[XOR, XOR.prod(axis=1)], XOR_TARGETS[:, 0])),
    "2.1": Exercise(
        _second_pattern(),
        mistakes={
            diagnosis: mistaken()
            for diagnosis, mistaken in variants(_second_pattern, [NO_BIAS, NO_ACTIVATION], ONE_OF_TWO).items()
        }
        | {
            TRANSPOSED: _second_pattern({TRANSPOSED: HIDDEN}),
            "Those are the net inputs. Put each through the logistic function.": [-1.03, -1.63, -0.59],
            "That is the pattern (0, 1) again. This time x₁ is on and x₂ is off.": [0.218, 0.255, 0.339],
        },
        decimals=2,
        parts=("the first hidden unit", "the second hidden unit", "the output"),
    ),
    "2.2": Exercise(
        _total_error,
        inputs=[
            two_layers(2, 2, 1) | {"X": XOR, "t": XOR_TARGETS[:, 0]},
            two_layers(2, 4, 1) | {"X": XOR[:3] - 0.4, "t": np.array([0.9, 0.2, 0.1])},
            two_layers(3, 2, 1) | {"X": TRIPLES, "t": ODD},
        ],
        mistakes=variants(_total_error, [BROADCAST, HALVED, AVERAGED, SQUARED_LAST])
        | variants(_total_error, [NO_BIAS, NO_ACTIVATION], ONE_OF_TWO)
        | {TRANSPOSED: partial(_total_error, slips={TRANSPOSED: HIDDEN})},
    ),
    "2.3": Exercise(goal=partial(_built_by_hand, [3, 3, 1], TRIPLES, ODD)),
}
