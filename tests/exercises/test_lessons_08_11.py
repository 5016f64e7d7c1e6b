"""Lessons 08 to 11: other methods that reach each goal, and near misses and shortcuts that do not."""

import ast

import numpy as np
import pytest
import scipy.special

from nnviz import Network, datasets, rules, train
from nnviz.exercises import check
from nnviz.exercises.checker import NOT_TRIED, RIGHT, WRONG, catalog
from tests.exercises.solutions import SOLUTIONS

SETTINGS = {"learning_rate": 2, "rule": rules.Momentum(0.9), "batch_size": None}
START = Network.random([2, 16, 1], "tanh", "logistic", seed=0)
DEEP = [2, *[8] * 8, 1]


@pytest.mark.parametrize("number", ["8.3", "11.3"])
def test_fit_must_return_one_network_of_the_right_shape(number):
    assert check(number, lambda X, t: ...).state == NOT_TRIED
    for answer in (
        START,
        lambda X, t: Network.random([3, 2]),
        lambda X, t: Network.random([X.shape[1], t.shape[1]], count=2),
    ):
        assert "returns one Network" in check(number, answer).message
    whole_run = check(number, lambda X, t: train(Network.random([X.shape[1], t.shape[1]]), X, t, epochs=1))
    assert whole_run.state == WRONG and ".network" in whole_run.message


def test_the_repaired_stop_is_the_one_that_train_uses():
    training, validation = datasets.split(*datasets.circle(80, noise=0.2), 0.5)
    errors = train(START, *training, validation=validation, epochs=300, **SETTINGS).validation_errors
    for patience in (1, 3, 40):
        run = train(START, *training, validation=validation, patience=patience, epochs=300, **SETTINGS)
        assert catalog()["8.2"].expected(errors, patience) == run.best_epoch


@pytest.mark.parametrize(
    ("options", "state"),
    [
        ({"epochs": 2000}, WRONG),
        ({"epochs": 500, "weight_decay": 0.01}, WRONG),
        ({"epochs": 500, "weight_decay": 0.001}, RIGHT),
    ],
)
def test_generalizing_lies_between_memorizing_and_underfitting(options, state):
    assert check("8.3", lambda X, t: train(START, X, t, **SETTINGS, **options).network).state == state


@pytest.mark.parametrize("seed", range(4))
def test_early_stopping_generalizes_however_the_patterns_are_split(seed):
    def fit(X, t):
        training, validation = datasets.split(X, t, 1 / 3, seed=seed)
        return train(START, *training, validation=validation, patience=100, epochs=5000, **SETTINGS).network

    assert check("8.3", fit).state == RIGHT


def test_a_heavy_synapse_that_learns_from_z_is_told_so():
    solution = SOLUTIONS["9.3"]
    source = "\n".join(map(ast.unparse, solution.code)).replace("self.f(self.z)", "self.z")
    result = check("9.3", solution.answer(ast.parse(source).body))
    assert result.state == WRONG and "uses z itself" in result.message


def test_a_network_trained_on_other_data_does_not_pass():
    net = train(START, *datasets.quadrants(500, noise=0.3), epochs=200, **SETTINGS).network
    assert check("8.3", lambda X, t: net).state == WRONG


@pytest.mark.parametrize(
    ("functions", "state"),
    [
        ((lambda x: 2 * np.log2(x), lambda x: -np.log2(x), lambda z: 2**z), RIGHT),
        ((np.log, lambda x: -np.log(x), np.exp), WRONG),
        ((lambda x: x**2, lambda x: 1 / x, lambda z: z), WRONG),
        ((np.log, np.log, lambda z: 1), WRONG),
        ((np.log, np.exp), WRONG),
        ((np.log, np.log, lambda z: ...), NOT_TRIED),
    ],
)
def test_one_hidden_unit(functions, state):
    assert check("10.2", functions).state == state


def test_the_spiral_must_be_solved_by_a_deep_network():
    X, t = datasets.spiral(100)
    start = Network.random([2, 26, 1], "tanh", "logistic", init="nguyen_widrow", seed=0)
    shallow = train(start, X, t, rule=rules.Adam(), learning_rate=0.1, batch_size=None, target_error=0.1)
    assert shallow.converged
    assert "eight hidden layers" in check("10.3", shallow.network).message
    asleep = train(Network.random(DEEP, seed=0), X, t, epochs=50).network
    assert "It gets 50 of the 100" in check("10.3", asleep).message
    assert check("10.3", asleep.with_parameters(asleep.parameters * np.nan)).state == WRONG


def test_a_linear_output_may_overshoot_its_target_on_the_right_side():
    net = SOLUTIONS["10.3"].answer()
    weights, biases = net.weights, [*net.biases[:-1], net.biases[-1] + 0.5]
    assert check("10.3", Network(weights, biases, "tanh", "linear")).state == RIGHT


def softmax_after(shift, total=lambda grown: grown.sum(axis=1, keepdims=True)):
    return lambda z: np.exp(z - shift(z)) / total(np.exp(z - shift(z)))


@pytest.mark.parametrize(
    ("answer", "remark"),
    [
        (softmax_after(lambda z: z.min(axis=1)[:, None]), "minimum"),
        (softmax_after(lambda z: z.mean(axis=1)[:, None]), "mean"),
        (softmax_after(np.max), "each row's own maximum"),
        (softmax_after(np.max, np.sum), "One maximum and one sum"),
        (softmax_after(lambda z: z[:, :1]), "Expected"),
        (lambda z: scipy.special.softmax(np.clip(z, -700, 700), axis=1), "Expected"),
    ],
)
def test_a_softmax_that_can_still_fail_is_wrong(answer, remark):
    result = check("11.2", answer)
    assert result.state == WRONG and remark in result.message


def test_other_safe_softmaxes_are_right():
    assert check("11.2", lambda z: scipy.special.softmax(z, axis=1))
    assert check("11.2", lambda z: np.exp(z - np.logaddexp.reduce(z, axis=1, keepdims=True)))
    assert check("11.2", lambda z: 1 / np.exp(z[:, None, :] - z[:, :, None]).sum(axis=2))


@pytest.mark.parametrize(("steps", "state"), [([0], WRONG), ([0, 1], WRONG), ([-1, 0, 1], RIGHT)])
def test_digits_must_be_read_after_a_shift_either_way(steps, state):
    def fit(X, t):
        moved = np.vstack([np.roll(X.reshape(-1, 8, 8), step, axis=2).reshape(-1, 64) for step in steps])
        start = Network.random([64, 32, 10], "tanh", "softmax", init="glorot", seed=0)
        targets = np.tile(t, (len(steps), 1))
        return train(start, moved, targets, loss="cross_entropy", batch_size=32, epochs=30).network

    assert check("11.3", fit).state == state
