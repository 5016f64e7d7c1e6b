"""Answers as a learner would write them: right ones in other forms, and the usual mistakes."""

import ast

import numpy as np
import pytest

from nnviz import Network, backpropagate
from nnviz.exercises import check
from nnviz.exercises import diagnoses as named
from nnviz.exercises.checker import NOT_TRIED, RIGHT, WRONG
from tests.exercises.solutions import SOLUTIONS


def f(z):
    return 1 / (1 + np.exp(-z))


def scorer(turn=np.transpose, bias=1, flatten=np.ravel):
    def total_error(W_h, b_h, W_o, b_o, X, t):
        return np.sum((t - flatten(f(f(X @ turn(W_h) + bias * b_h) @ W_o.T + bias * b_o))) ** 2)

    return total_error


def stepper(early=False, slope=lambda h: h * (1 - h)):
    def step(W_h, b_h, W_o, b_o, x, t, eta):
        h = f(W_h @ x + b_h)
        y = f(W_o @ h + b_o)
        delta_o, old = (t - y) * y * (1 - y), W_o.copy()
        W_o += eta * np.outer(delta_o, h)
        delta_h = delta_o @ (W_o if early else old) * slope(h)
        return W_h + eta * np.outer(delta_h, x), b_h + eta * delta_h, W_o, b_o + eta * delta_o

    return step


def deep(turn=np.transpose, sign=1, slope=lambda h: h * (1 - h)):
    def all_deltas(weights, biases, x, t):
        a = f(weights[0] @ x + biases[0])
        if len(weights) == 1:
            return [sign * (t - a) * a * (1 - a)]
        above = all_deltas(weights[1:], biases[1:], a, t)
        return [turn(weights[1]) @ above[0] * slope(a), *above]

    return all_deltas


def deltas_from_nnviz(weights, biases, x, t):
    return backpropagate(Network(weights, biases), x, [t]).deltas


def output_first(*given):
    return deep()(*given)[::-1]


def twice(h):
    return f(h) * (1 - f(h))


COUNTERS = [[10, 10, 10]] * 3, [-5, -15, -25]


@pytest.mark.parametrize(
    ("number", "answer"),
    [
        ("1.1", 0.3775),
        ("1.2", [0.758, -2, 0.258]),
        ("1.3", (np.array([8, 8, -17]), -4)),
        ("2.1", [0.263, 0.164, 0.357]),
        ("2.2", scorer()),
        ("2.3", (*COUNTERS, [[12, -12, 12]], [-6])),
        ("2.2", lambda *given: round(scorer()(*given), 4)),
        ("3.2", stepper()),
        ("3.3", deep()),
        ("3.3", deltas_from_nnviz),
        ("3.3", lambda *given: reversed(output_first(*given))),
        ("4.2", lambda y, t: ((t - y) ** 2 < 0.01).all(1)),
        ("4.2", lambda y, t: ~np.any((y >= t + 0.1) | (y <= t - 0.1), axis=1)),
        ("4.2", lambda y, t: [all(abs(t - row) < 0.1) for row in y]),
        ("4.3", (2, -10)),
    ],
)
def test_other_right_answers_pass(number, answer):
    assert check(number, answer).state == RIGHT


@pytest.mark.parametrize(
    ("number", "answer", "remark"),
    [
        ("1.1", 0.27, named.NO_BIAS),
        ("1.2", [1.24, -2, 0.74], named.SIGN),
        ("1.2", [-0.64, -2, -1.14], named.NO_DERIVATIVE),
        ("1.2", [0.65, -2, 0.15], named.ACTIVATED_TWICE),
        ("1.2", [0.76, -2, 0.5], named.NO_BIAS),
        ("1.3", ([2, 2, -4], -1), "firmer"),
        ("1.3", ([10, 10, 0], -5), "(1, 1, 1)"),
        ("1.3", ([10, 10], -5), "3-1 network"),
        ("1.3", ([np.nan] * 3, 0), "goal"),
        ("2.1", [0.26, 0.21, 0.35], named.TRANSPOSED),
        ("2.2", scorer(flatten=np.asarray), named.BROADCAST),
        ("2.2", scorer(turn=np.asarray), named.TRANSPOSED),
        ("2.2", scorer(bias=0), named.NO_BIAS),
        ("2.2", lambda *_: 1.0, "Expected"),
        ("2.3", (*COUNTERS, [10, -10, 0], -5), "(1, 1, 1)"),
        ("2.3", "parity", "3-3-1 network"),
        ("2.3", 7, "3-3-1 network"),
        ("3.1", [0.5, 0.125], named.NO_DERIVATIVE),
        ("3.2", stepper(early=True), named.UPDATED_EARLY),
        ("3.2", stepper(slope=twice), named.ACTIVATED_TWICE),
        ("3.2", stepper(slope=np.ones_like), named.NO_DERIVATIVE),
        ("3.3", deep(turn=np.asarray), named.TRANSPOSED),
        ("3.3", deep(sign=-1), "Many books"),
        ("3.3", deep(slope=np.ones_like), named.NO_DERIVATIVE),
        ("4.2", lambda y, t: abs(t - y).mean(1) < 0.1, "average"),
        ("4.2", lambda y, t: (t - y).max(1) < 0.1, "absolute value"),
        ("1.1", 0.37, "That is close"),
        ("1.1", [0.38, 0.38], "Give one number"),
        ("1.3", ([5.888, 5.888, -11.776], -2.944), "is 0.01001, and the goal is under 0.01"),
        ("3.1", [0.08, 0.016], "Look again at the change"),
        ("4.1", 12.91, "whole numbers"),
        ("4.1", 12.9, "whole numbers"),
        ("4.2", lambda y, t: ((t - y) ** 2).sum(1) < 0.01, "small misses can add up"),
        ("4.2", lambda y, t: [all(abs(t - y[k]) < 0.1) for k in range(len(t))], "Expected"),
        ("4.2", lambda y, t: (np.round(y) == t).all(1), "Rounding"),
        ("4.2", lambda y, t: np.round(y) == t, "Rounding"),
        ("4.3", (3, 4.3), "still stuck"),
        ("4.3", (8, 5), "still stuck"),
        ("4.3", (0, -9), "h₁ holds the output down"),
        ("4.3", (3, 0), "works against x₂"),
        ("4.3", (4, 0), "share their x₂"),
        ("4.3", (5, -9), "A bias adds the same"),
        ("4.3", (8, 0), "A hidden unit has to part them"),
        ("2.1", [0.9, 0.9, 0.9], "the first hidden unit, the second hidden unit and the output."),
        ("4.3", (9, 1), "position from 0 to 8"),
        ("4.3", ([0, 3], [5, -10]), "one number"),
        ("4.3", (3, np.inf), "one number"),
    ],
)
def test_wrong_answers_are_explained(number, answer, remark):
    result = check(number, answer)
    assert result.state == WRONG and remark in result.message


@pytest.mark.parametrize(
    ("number", "old", "new", "slip", "place"),
    [
        ("2.2", " + b_o", "", named.NO_BIAS, "the output layer"),
        ("3.2", "W_h @ x + b_h", "W_h @ x", named.NO_BIAS, "the hidden layer"),
        ("3.2", "W_o @ h + b_o", "W_o @ h", named.NO_BIAS, "the output layer"),
        ("3.2", " * logistic_slope(z_o)", "", named.NO_DERIVATIVE, "the output layer"),
        ("3.2", "logistic_slope(z_o)", "logistic_slope(y)", named.ACTIVATED_TWICE, "the output layer"),
        ("3.2", "logistic_slope(z_h)", "z_h * (1 - z_h)", named.SLOPE_FROM_Z, "the hidden layer"),
        ("3.2", "b_o + eta * delta_o", "b_o", "never updated", "the output layer"),
        ("3.2", "W_o.T", "W_o", named.TRANSPOSED, "use W.T"),
        ("3.3", " * y * (1 - y)", "", named.NO_DERIVATIVE, "the output layer"),
        ("3.3", " * h * (1 - h)", "", named.NO_DERIVATIVE, "the hidden layers"),
    ],
)
def test_a_mistake_in_one_layer_is_named_with_its_layer(number, old, new, slip, place):
    solution = SOLUTIONS[number]
    source = "\n".join(map(ast.unparse, solution.code))
    assert old in source
    diagnosis = check(number, solution.answer(ast.parse(source.replace(old, new)).body)).message.splitlines()[
        0
    ]
    assert slip in diagnosis and place in diagnosis


def test_a_repair_with_both_bugs_left_in_is_not_tried():
    assert check("3.2", stepper(early=True, slope=twice)).state == NOT_TRIED
