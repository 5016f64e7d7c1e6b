"""Exercises on backpropagation and on local minima."""

from functools import partial
from typing import Any

import numpy as np

from ..core import datasets, examples
from ..core.checks import Array
from ..core.training import train
from .diagnoses import ACTIVATED_TWICE, NO_BIAS, NO_DERIVATIVE, NO_RATE, SIGN, TRANSPOSED, UPDATED_EARLY
from .exercise import Exercise
from .slips import (
    EVERY_LAYER,
    HIDDEN,
    ONE_OF_TWO,
    OUTPUT,
    SLOPE_SLIPS,
    Slips,
    forward,
    logistic,
    made_in,
    slope,
    trial_layers,
    two_layers,
    variants,
)

BIAS_FROZEN = "A bias is never updated. It learns like a weight whose input is 1."
NOT_TRANSPOSED = f"{TRANSPOSED} On the way back, use W.T."
OTHER_SIGN = "The sign is flipped. Many books define δ that way, but ours starts from t − y."
OUTPUT_FIRST = "The deltas are right, but in reverse order. Put the first hidden layer's first."
SOME_OF_MANY = {
    "the output layer": OUTPUT,
    "the hidden layers": HIDDEN,
    "the first hidden layer": slice(1),
    "the last hidden layer": slice(-2, -1),
}


def _updated(W: Array, b: Array, delta: Array, x: Array, eta: float, made: set[str]) -> tuple[Array, Array]:
    step = delta if NO_RATE in made else eta * delta
    if SIGN in made:
        step = -step
    return W + np.outer(step, x), b if BIAS_FROZEN in made else b + step


def _step(*arguments: Any, slips: Slips | None = None) -> tuple[Array, ...]:
    W_h, b_h, W_o, b_o, x, t, eta = arguments
    in_hidden, in_output = made_in(0, 2, slips), made_in(1, 2, slips)
    (z_h, z_o), (h, y) = forward([W_h, W_o], [b_h, b_o], x, slips)
    delta_o = (t - y) * slope(z_o, in_output)
    new_W_o, new_b_o = _updated(W_o, b_o, delta_o, h, eta, in_output)
    back = new_W_o if UPDATED_EARLY in in_hidden else W_o
    if NOT_TRANSPOSED not in in_hidden:
        back = back.T
    delta_h = (back @ delta_o) * slope(z_h, in_hidden)
    return *_updated(W_h, b_h, delta_h, x, eta, in_hidden), new_W_o, new_b_o


def _all_deltas(weights: list[Array], biases: list[Array], x: Array, t: Array, slips: Any = None) -> Any:
    slips = slips or {}
    net_inputs, activities = forward(weights, biases, x, slips)
    arriving = activities[-1] - t if OTHER_SIGN in slips else t - activities[-1]
    deltas: list[Array] = []
    for layer in reversed(range(len(weights))):
        if deltas:
            above = weights[layer + 1]
            arriving = (above if NOT_TRANSPOSED in slips else above.T) @ deltas[-1]
        deltas.append(arriving * slope(net_inputs[layer], made_in(layer, len(weights), slips)))
    return deltas if OUTPUT_FIRST in slips else deltas[::-1]


def _pattern(inputs: int, outputs: int) -> dict[str, Array]:
    return {"x": np.array([0.5, -1.5, 2.0])[:inputs], "t": np.array([0.1, 0.9, 1.0])[:outputs]}


def _deep_trial(*sizes: int) -> dict[str, Any]:
    weights, biases = trial_layers(*sizes)
    return {"weights": weights, "biases": biases} | _pattern(sizes[0], sizes[-1])


def _blame(arriving: float, slope: float) -> list[float]:
    delta = arriving * slope
    return [delta, 0.5 * delta * 0.5]


def _rescued(answer: Any) -> tuple[bool, str]:
    try:
        position, value = map(float, answer)
    except (TypeError, ValueError):
        position = value = np.nan
    if position not in range(9) or not np.isfinite(value):
        return False, "Pass a position from 0 to 8 and one number to put there."
    stuck, (X, t) = examples.stuck(), datasets.xor()
    parameters = np.where(np.arange(9) == position, value, stuck.parameters)
    run = train(stuck.with_parameters(parameters), X, t, learning_rate=0.5, epochs=3000, target_error=0.05)
    if run.converged:
        return True, f"It solves XOR in epoch {run.epochs:,}."
    answers = ", ".join(f"{y:.2f}" for y in run.network.predict(X)[:, 0])
    remark = f"After training it is still stuck, and answers {answers} to 11, 10, 01 and 00."
    return False, f"{remark}\n{_rescue_advice(position)}"


def _rescue_advice(position: float) -> str:
    if position == 0:
        return "x₁ is the input to use. But h₁ holds the output down, so turning it off for 11 is no help."
    if position == 3:
        return "That weight can do it, if it works against x₂ and takes h₂ out of saturation for 11."
    if position in (1, 4):
        return "The merged patterns share their x₂. Which input could part them?"
    if position in (2, 5):
        return "A bias adds the same to both merged patterns. Which input could part them?"
    return "The output unit gets the same activities for 11 and 01. A hidden unit has to part them first."


# Misses on both sides of 0.1, and of the target. More networks than patterns, then fewer, then as many.
POPULATIONS = [
    (
        [
            [0.05, 0.93, 0.96, 0.02],
            [0.02, 0.99, 0.8, 0.01],
            [0.5, 0.98, 0.5, 0.02],
            [0.09, 0.91, 0.91, 0.09],
            [0.35, 1, 1, 0],
            [0, 1, 1, 0.1],
        ],
        [0, 1, 1, 0],
    ),
    (
        [[0.8, -0.8, 0.8, -0.8, 0.699], [0.701, -0.701, 0.899, -0.899, 0.8], [0.8, -0.699, 0.8, -0.8, 0.8]],
        [0.8, -0.8, 0.8, -0.8, 0.8],
    ),
    ([[0.9001, 0.0999, 0], [0.8999, 0, 0], [1, 0.02, 0.03]], [1, 0, 0]),
]
POPULATION_MISTAKES = {
    "An average lets easy patterns hide a hard one. Test the worst.": lambda y, t: abs(t - y).mean(1) < 0.1,
    "One good pattern is not enough: all must be close.": lambda y, t: (abs(t - y) < 0.1).any(1),
    "That gives a verdict for each pattern. A network is a row, so work along axis=1.": (
        lambda y, t: (abs(t - y) < 0.1).all(0)
    ),
    "That is one verdict for them all. Give one for each row, with axis=1.": (
        lambda y, t: (abs(t - y) < 0.1).all()
    ),
    "That judges each answer. Now combine each row's verdicts into one.": lambda y, t: abs(t - y) < 0.1,
    "A miss can have either sign. Take its absolute value.": lambda y, t: (y - t < 0.1).all(1),
    "A miss can be negative too. Take its absolute value.": lambda y, t: (t - y < 0.1).all(1),
    "A miss of exactly 0.1 is not less than 0.1.": lambda y, t: (abs(t - y) <= 0.1).all(1),
    "Rounding forgives a miss of up to 0.5. Compare each miss with 0.1.": (
        lambda y, t: (np.round(y) == t).all(1)
    ),
    "Rounding forgives a miss of up to 0.5. Compare each miss with 0.1, and give one verdict a row.": (
        lambda y, t: np.round(y) == t
    ),
    "Several small misses can add up, though each is under 0.1. Test the worst, not the sum.": (
        lambda y, t: ((t - y) ** 2).sum(1) < 0.01
    ),
    "Each miss has to be under 0.1, not their sum.": lambda y, t: abs(t - y).sum(1) < 0.1,
    "A squared miss under 0.1 can be a miss of 0.3.": lambda y, t: ((t - y) ** 2 < 0.1).all(1),
}

EXERCISES = {
    "3.1": Exercise(
        _blame(0.5, 0.16),
        mistakes={
            SIGN: _blame(-0.5, 0.16),
            NO_DERIVATIVE: _blame(0.5, 1),
            ACTIVATED_TWICE: _blame(0.5, float(logistic.derivative(0.8))),
            "Blame comes back from both outputs. Add the second one's share.": _blame(0.2, 0.16),
            "Blame comes back from both outputs. Add the first one's share.": _blame(0.3, 0.16),
            "Mind the signs: a negative weight times a negative delta is positive.": _blame(-0.1, 0.16),
            "Each delta comes back through its own weight. Multiply, and then add.": _blame(-0.2, 0.16),
            "The delta is right. The change is η δ x, with all three.": [0.08, 0.04],
            "The change is η δ x, where x is the input that comes in, not the activity.": [0.08, 0.032],
        },
        parts=("the delta", "the change"),
    ),
    "3.2": Exercise(
        _step,
        inputs=[
            two_layers(2, 3, 1) | _pattern(2, 1) | {"eta": 0.5},
            two_layers(3, 4, 2) | _pattern(3, 2) | {"eta": 2.0},
            # With a square matrix, a missing transpose gives a wrong result that can be recognized.
            two_layers(3, 2, 2) | _pattern(3, 2) | {"eta": 1.5},
        ],
        mistakes=variants(_step, [UPDATED_EARLY, NOT_TRANSPOSED])
        | variants(_step, [SIGN, *SLOPE_SLIPS, NO_BIAS, BIAS_FROZEN, NO_RATE], ONE_OF_TWO),
        starter=partial(_step, slips={UPDATED_EARLY: EVERY_LAYER, ACTIVATED_TWICE: HIDDEN}),
        decimals=4,
        parts=("W_h", "b_h", "W_o", "b_o"),
    ),
    "3.3": Exercise(
        _all_deltas,
        inputs=[
            _deep_trial(2, 3, 1),
            _deep_trial(3, 2, 2, 2),  # square on the way back, as in 3.2
            _deep_trial(2, 4, 3, 2, 3),
            _deep_trial(1, 2, 3, 4, 3, 2),
        ],
        mistakes=variants(_all_deltas, [OTHER_SIGN, NOT_TRANSPOSED, OUTPUT_FIRST])
        | variants(_all_deltas, [*SLOPE_SLIPS, NO_BIAS], SOME_OF_MANY),
        decimals=4,
    ),
    "4.1": Exercise(
        13,
        mistakes={
            "Nearly: twelve starts all fail 1.4% of the time. Round up.": 12,
            "That is where the chance crosses 1%. Starts come in whole numbers, so round up.": (
                np.log(0.01) / np.log(0.7)
            ),
            "That is enough, but fewer will do.": 14,
            "Four starts all succeed less than 1% of the time. You want the chance that all fail.": 4,
        },
    ),
    "4.2": Exercise(
        lambda y, t: (abs(t - y) < 0.1).all(1),
        inputs=[{"y": np.array(y), "t": np.array(t)} for y, t in POPULATIONS],
        mistakes=POPULATION_MISTAKES,
    ),
    "4.3": Exercise(goal=_rescued),
}
