"""Exercises on activations and data, initial weights, and update rules."""

from collections.abc import Mapping
from itertools import accumulate
from typing import Any

import numpy as np

from ..core import datasets, rules
from ..core.activations import ACTIVATIONS
from ..core.checks import Array
from ..core.network import Network
from ..core.run import Run
from ..core.training import train
from .diagnoses import ACTIVATED_TWICE, FORGETFUL_MOMENTUM, NO_DERIVATIVE, SIGN
from .exercise import Exercise, filled

logistic, bipolar = ACTIVATIONS["logistic"], ACTIVATIONS["bipolar"]
BIPOLAR_XOR = datasets.xor("bipolar")
LOGISTIC_SLOPE = "That uses the logistic slope y(1 − y). The bipolar sigmoid's is ½(1 + y)(1 − y)."
NO_HALF = "The bipolar sigmoid's slope has a factor ½. Without it, (1 + y)(1 − y) is the slope of tanh."


def _bipolar_step(slope: float) -> Array:
    return 0.5 * (-0.8 - 0.6) * slope * np.array([-1, 0, 1])


def _silu_slope(z: Array) -> Array:
    return logistic(z) + z * logistic.derivative(z)


def _tells_the_time(encode: Any) -> tuple[bool, str]:
    if not callable(encode):
        return False, "Pass the function itself, by its name and without calling it."
    codes = [np.ravel(filled(encode(hour))) for hour in range(24)]
    if {len(code) for code in codes} not in ({1}, {2}):
        return False, "Return one or two numbers, and equally many for every hour."
    on_duty = (np.arange(24)[:, None] - np.arange(24)) % 24 < 8  # (hour, shift)
    neurons = Network.random([len(codes[0]), 24], seed=0)
    trained = train(neurons, codes, on_duty, learning_rate=0.5, epochs=300).network
    answers = trained.predict(codes) > 0.5
    learned = (answers == on_duty).all(axis=0).sum()
    remark = f"The neurons learned {learned} of the 24 shifts."
    if learned < 24 and np.abs(codes).max() > 3:
        remark += " Your inputs are large enough to saturate them: keep to about ±1."
    elif learned < 24:
        remark += " Can one straight line cut off any eight neighboring hours, such as 20 to 3?"
    return learned == 24, remark


def _second_step(y: float, slope: float) -> list[float]:
    return [y, (1 - y) * slope, 0.5 + (1 - y) * slope, 0]


def patients() -> dict[str, Run]:
    """The clinic's five runs. Reading on gives the diagnoses away."""
    ordinary = Network.random([2, 2, 1], seed=0)
    cases = {  # start, learning rate, epochs
        "A": (Network([[[9, 7], [-8, -11]], [[6, -7]]], [[8, -9], [-5]]), 0.5, 1000),
        "B": (ordinary, 0.5, 300),
        "C": (Network.random([2, 2, 1], "linear", "logistic", seed=0), 0.1, 1000),
        "D": (Network.random([2, 2, 1], count=4, seed=0)[3], 2, 1500),
        "E": (ordinary.with_parameters(np.full(9, 0.3)), 0.5, 1000),
    }
    return {
        name: train(net, *datasets.xor(), learning_rate=rate, epochs=epochs, shuffle=False)
        for name, (net, rate, epochs) in cases.items()
    }


# For each patient, what speaks against each wrong diagnosis. The one that is missing is right.
OBJECTIONS = {
    "A": {
        "symmetry": "its two hidden units have weights of opposite signs, so they are no copies.",
        "linear": "with those weights, a linear unit's activity for (1, 1) would be over 20.",
        "local minimum": "it never learned any part of the task. All four answers are the same.",
        "impatience": "a network that is just setting out has small weights, and activities near 0.5.",
    },
    "B": {
        "symmetry": "its two hidden units have different weights.",
        "saturation": "its weights are small, and its hidden activities are far from 0 and 1.",
        "linear": "the upper hidden unit has a negative net input, yet its activity is positive.",
        "local minimum": "it has no pattern right yet, and its weights are small. Count its epochs.",
    },
    "C": {
        "symmetry": "its two hidden units have different weights.",
        "saturation": "its weights are all small.",
        "local minimum": "it never learned any part of the task. Look at the sign of its hidden activities.",
        "impatience": "no wait would help. Could a logistic unit have those hidden activities?",
    },
    "D": {
        "symmetry": "its two hidden units have different weights.",
        "saturation": "its weights are large now, but its error fell a long way, so it began able to learn.",
        "linear": "with those weights, linear hidden units would have activities far below 0 for (1, 1).",
        "impatience": "it has left the first plateau already, and has been level ever since.",
    },
    "E": {
        "saturation": "its weights are small, and its hidden activities are far from 0 and 1.",
        "linear": "the upper hidden unit has a negative net input, yet its activity is positive.",
        "local minimum": "it has no pattern right, and its weights are small. Compare its hidden units.",
        "impatience": "it might move on, but it could never solve XOR. Compare its hidden units.",
    },
}


def _diagnosed(answer: Any) -> tuple[bool, str]:
    if not isinstance(answer, Mapping) or answer.keys() != OBJECTIONS.keys():
        return False, 'Give a dictionary with a diagnosis for each of "A" to "E".'
    known, remarks = sorted(set().union(*OBJECTIONS.values())), []
    for patient, objections in OBJECTIONS.items():
        diagnosis = str(answer[patient]).strip().lower().replace("_", " ")
        if diagnosis not in known:
            remarks.append(f"{patient}: {answer[patient]!r} is not among {known}.")
        elif diagnosis in objections:
            remarks.append(f'{patient} is not "{diagnosis}": {objections[diagnosis]}')
    return not remarks, "\n".join(remarks)


def _beats_nguyen_widrow(answer: Any) -> tuple[bool, str]:
    try:
        W_h, b_h = answer
        net = Network([W_h, np.zeros((1, 4))], [b_h, [0]], "bipolar")
        net.patterns(*BIPOLAR_XOR)
    except (TypeError, ValueError):
        return False, "Give (W_h, b_h): a row of two weights for each of four hidden units, and four biases."
    if not np.abs(net.parameters).max() <= 2:
        return False, "Keep every weight and bias between −2 and 2."
    run = train(net, *BIPOLAR_XOR, learning_rate=0.2, shuffle=False, target_error=0.05, epochs=1000)
    if not run.converged:
        return False, "It did not solve XOR in 1,000 epochs. Are the units different, and their biases not 0?"
    remark = f"It solved XOR in {run.epochs} epochs, and the goal is 140 or fewer."
    if run.epochs <= 140:
        return True, remark
    if np.abs(net.weights[0]).min() < 2:
        return False, f"{remark}\nSteeper units tell the patterns apart better, and ±2 is allowed."
    return False, f"{remark}\nNow look at where the lines lie. Does each unit single out a different pattern?"


def _changes(gradients: list[float], eta: Any, m: float) -> list[Array]:
    rule, state = rules.Momentum(m), dict[str, Any]()
    return [rule(np.array(g), eta, state) for g in gradients]


def _finds_its_rate(rule: Any) -> tuple[bool, str]:
    if not callable(rule):
        return False, "Pass the rule itself, by its name and without calling it."
    starts = Network.random([2, 4, 1], "bipolar", count=100, seed=0)
    filled(rule(np.ones_like(starts.parameters), np.array(0.01), {}))

    def solved(scale: float) -> int:
        def scaled(gradient: Array, learning_rate: Array, state: rules.State) -> Array:
            return rule(scale * gradient, learning_rate, state)

        options: dict[str, Any] = {"learning_rate": 0.01, "batch_size": None, "target_error": 0.05}
        return train(starts, *BIPOLAR_XOR, rule=scaled, epochs=55, **options).converged.sum()

    usual, faint = solved(1), solved(0.001)
    remark = f"In 55 epochs it solved {usual} of 100, and {faint} with faint gradients. Both must reach 90."
    if min(usual, faint) < 90:
        return False, remark
    memory: rules.State = {}
    first, *later = (rule(np.ones((1, 17)), np.array(0.01), memory).mean() for _ in range(10))
    if np.allclose(later, first, atol=0):
        return False, "That works, but you tuned it: on a steady slope its step never changes. Let it adapt."
    return True, remark


Y = float(bipolar(0.5))  # the second step's output
S = float(logistic(0.5))  # what the logistic function would give in its place
EXERCISES = {
    "5.1": Exercise(
        _bipolar_step(0.32),
        mistakes={
            SIGN: -_bipolar_step(0.32),
            NO_DERIVATIVE: _bipolar_step(1),
            LOGISTIC_SLOPE: _bipolar_step(0.24),
            "A factor ½ is missing: either η, or the one in the bipolar slope ½(1 + y)(1 − y).": (
                _bipolar_step(0.64)
            ),
            "The slope was taken at z = 0.6, but 0.6 is the output. From the output it is ½(1 + y)(1 − y).": (
                _bipolar_step(float(bipolar.derivative(0.6)))
            ),
        },
        decimals=3,
        parts=("the first weight", "the second weight", "the bias"),
    ),
    "5.2": Exercise(
        _silu_slope,
        inputs=[{"z": np.array([-2.0, 0.0, 1.0])}, {"z": np.array([-20.0, -6.0, -0.5, 0.3, 4.0, 20.0])}],
        mistakes={
            "The product rule has two terms, and z times the slope of s is missing.": logistic,
            "The product rule has two terms, and s times the slope of z is missing.": (
                lambda z: z * logistic.derivative(z)
            ),
            "That is the logistic's slope alone. Use the product rule on z times s(z).": logistic.derivative,
            "The slope of s is s(1 − s), from its value, not z(1 − z).": (
                lambda z: logistic(z) + z * z * (1 - z)
            ),
            ACTIVATED_TWICE: lambda z: logistic(z) + z * logistic.derivative(logistic(z)),
        },
        decimals=4,
    ),
    "5.3": Exercise(goal=_tells_the_time),
    "6.1": Exercise(
        _second_step(Y, (1 - Y * Y) / 2),
        mistakes={
            "That is the logistic function. These units are bipolar: f(z) = 2 / (1 + exp(−z)) − 1.": (
                _second_step(S, S * (1 - S))
            ),
            "That output is the logistic function's. These units are bipolar, with f(0) = 0.": (
                _second_step(S, (1 - S * S) / 2)
            ),
            "The output is the bias passed through f, not the bias itself.": _second_step(0.5, 0.375),
            "The slope is 0.5 only where y is 0. Work it out again from the new output.": _second_step(
                Y, 0.5
            ),
            "The hidden activities and the output weights are still 0, so the output weights cannot move.": (
                [*_second_step(Y, (1 - Y * Y) / 2)[:3], 4]
            ),
            LOGISTIC_SLOPE: _second_step(Y, Y * (1 - Y)),
            NO_HALF: _second_step(Y, 1 - Y * Y),
            NO_DERIVATIVE: _second_step(Y, 1),
        },
        decimals=3,
        parts=("the output", "its delta", "the new bias", "how many others change"),
    ),
    "6.2": Exercise(goal=_diagnosed),
    "6.3": Exercise(goal=_beats_nguyen_widrow),
    "7.1": Exercise(
        _changes,
        inputs=[
            {"gradients": [1.0, 0.0, 0.0], "eta": 0.1, "m": 0.5},
            {"gradients": [2.0, 2.0, -1.0, 0.5], "eta": 0.5, "m": 0.9},
            {"gradients": [-3.0, 1.0], "eta": 0.2, "m": 0.0},
            {"gradients": [-1.5, 0.0, 4.0, -0.5, -2.0, 3.0], "eta": 2.0, "m": 0.7},
        ],
        mistakes={
            FORGETFUL_MOMENTUM: lambda gs, eta, m: [-eta * (g + m * old) for g, old in zip(gs, [0, *gs])],
            "There is no momentum: each change has forgotten the last step. Keep it, and add m times it.": (
                lambda gs, eta, m: _changes(gs, eta, 0)
            ),
            SIGN: lambda gs, eta, m: _changes(gs, -eta, m),
            "That is a running mean, as in Adam. Momentum adds the whole new step, with no factor 1 − m.": (
                lambda gs, eta, m: _changes(gs, eta * (1 - m), m)
            ),
            "Those are the changes added up. Return each step's own change.": (
                lambda gs, eta, m: list(accumulate(_changes(gs, eta, m)))
            ),
            "That is the last change alone. Collect them all in a list.": (
                lambda gs, eta, m: _changes(gs, eta, m)[-1]
            ),
        },
        decimals=4,
    ),
    "7.2": Exercise(
        [1, 1.2, 0.9, 0.675],
        mistakes={
            "Compare each gradient with the running mean, not with the last gradient.": [1, 1.2, 0.9, 1.1],
            "Compare with the mean from before the step, and update it afterward.": [1.2, 1.4, 1.05, 1.25],
            "A mean of 0 has no sign, so the first step leaves the rate alone.": [1.2, 1.4, 1.05, 0.7875],
            "A cut multiplies the rate by 1 − decrease. It does not subtract.": [1, 1.2, 0.95, 0.7],
            "A cut takes a quarter off the rate, and leaves three quarters.": [1, 1.2, 0.3, 0.075],
            "Each step uses the new rate, from after the comparison.": [1, 1, 1.2, 0.9],
        },
        parts=("step 1", "step 2", "step 3", "step 4"),
    ),
    "7.3": Exercise(goal=_finds_its_rate),
}
