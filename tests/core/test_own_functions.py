"""Activations and rules that a learner wrote."""

import pickle

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from scipy.special import expit

from nnviz import Network, datasets, examples, surrogate, train

XOR = datasets.xor()
TRUE_PAIRS = {
    "sine": (np.sin, np.cos),
    "leaky": (lambda z: np.where(z > 0, z, 0.01 * z), lambda z: np.where(z > 0, 1, 0.01)),
    "clipped": (lambda z: np.clip(z, -1, 1), lambda z: np.abs(z) < 1),
    "steep": (lambda z: np.tanh(20 * z), lambda z: 20 / np.cosh(20 * z) ** 2),
    "constant slope": (lambda z: 2 * z, lambda z: 2),
    "in place": (lambda z: np.tanh(z, out=z), lambda z: 1 - np.tanh(z) ** 2),
    "step": (lambda z: z > 0, lambda z: 0 * z),
}


@pytest.mark.parametrize("pair", TRUE_PAIRS.values(), ids=TRUE_PAIRS)
def test_a_true_derivative_is_accepted(pair):
    run = train(Network.random([2, 3, 1], pair, "logistic", seed=0), *XOR, epochs=3)
    assert np.isfinite(run.errors).all()


@pytest.mark.parametrize(
    ("pair", "message"),
    [
        ((expit, lambda v: v * (1 - v)), "in terms of the output"),
        ((np.sin, lambda z: -np.cos(z)), "Check its formula"),
        ((lambda z: np.maximum(z, 0.1 * z), lambda z: z > 0), "gives 0, but nudging z gives 0.1"),
        ((lambda z: z > 0, np.ones_like), r"surrogate\(function, derivative\)"),
    ],
)
def test_a_false_derivative_is_named_before_training(pair, message):
    with pytest.raises(ValueError, match=message):
        train(Network.random([2, 3, 1], pair), *XOR, learning_rate=0.5)


def test_a_surrogate_slope_makes_a_perceptron():
    net = Network.random([2, 1], surrogate(lambda z: z > 0, np.ones_like), seed=0)
    X, t = datasets.gate("and")
    assert_array_equal(train(net, X, t, target_error=0.5).network.predict(X), t)


def test_a_network_with_its_own_activation_survives_pickling():
    net = Network.random([2, 3, 1], (np.sin, np.cos), seed=0)
    errors = [train(each, *XOR, epochs=3).errors for each in (net, pickle.loads(pickle.dumps(net)))]
    assert_array_equal(*errors)


def test_an_activation_can_be_assigned_by_name():
    net = examples.published()
    net.activation = net.output_activation = "tanh"
    assert_array_equal(net.predict(XOR[0]), examples.published("tanh").predict(XOR[0]))
    with pytest.raises(ValueError, match="Unknown activation"):
        net.activation = "swish"


def test_other_books_spellings_are_accepted():
    net = examples.worked()
    same = Network(net.weights, [b[:, None] for b in net.biases], "sigmoid")
    assert_array_equal(same.predict(X=XOR[0]), net.predict(XOR[0]))
    assert train(same, X=XOR[0], t=XOR[1], epochs=1).epochs == 1


def rprop(keep):
    def rule(gradient, learning_rate, state):
        agreement = gradient * state.get("last", 0)
        factor = np.select([agreement > 0, agreement < 0], [1.2, 0.5], 1)
        state["steps"] = np.clip(state.get("steps", learning_rate) * factor, 1e-6, 50)
        state["last"] = keep(gradient)
        return -state["steps"] * np.sign(gradient)

    return rule


def test_a_rule_may_keep_the_gradient():
    starts = Network.random([2, 4, 1], "bipolar", count=100, seed=0)
    options = {"learning_rate": 0.1, "batch_size": None, "epochs": 200, "target_error": 0.05}
    kept, copied = (
        train(starts, *datasets.xor("bipolar"), rule=rprop(keep), **options) for keep in (np.asarray, np.copy)
    )
    assert kept.converged.sum() >= 90
    assert_array_equal(kept.solved_at, copied.solved_at)


@pytest.mark.parametrize("count", [None, 3])
def test_a_rule_is_tried_with_the_shapes_of_the_run(count):
    net = Network.random([2, 3, 1], count=count, seed=0)
    own = train(net, *XOR, rule=lambda gradient, rate, _: -float(rate) * gradient, epochs=3)
    assert_allclose(own.errors, train(net, *XOR, epochs=3).errors)


def test_a_rule_that_cannot_take_many_rates_is_told_what_it_got():
    with pytest.raises(TypeError, match="a column with a rate for each network"):
        train(examples.worked(), *XOR, learning_rate=[1, 2], rule=lambda g, rate, _: -float(rate) * g)
