"""What `train` does when it is given nothing but a network and data."""

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from sklearn.datasets import load_diabetes, load_digits, load_iris, load_wine
from sklearn.metrics import r2_score
from sklearn.preprocessing import scale

from nnviz import Network, Training, backpropagate, datasets, examples, rules, train
from nnviz.core import defaults

XOR = datasets.xor()
IRIS, SPECIES = load_iris(return_X_y=True)
DIABETES, PROGRESS = load_diabetes(return_X_y=True)
ANGLES = np.linspace(-np.pi, np.pi, 30)[:, None]
CURVED = ["logistic", "bipolar", "tanh", "relu", "arctan", "gaussian"]
RULES = {
    "plain": {},
    "momentum": {"rule": rules.Momentum()},
    "adam": {"rule": rules.Adam()},
    "delta-bar-delta": {"rule": rules.DeltaBarDelta(), "batch_size": None},
}
# inputs, targets, output, an R² that shows learning, and a small part of the default epochs, to be quick
PROBLEMS = {
    "classes": (scale(IRIS), datasets.one_hot(SPECIES), None, 0.8, 40),
    "quantities": (scale(DIABETES), scale(PROGRESS)[:, None], "linear", 0.4, 8),  # a line reaches 0.52
    "curve": (scale(ANGLES), np.sin(ANGLES), "linear", 0.7, 800),
}


@pytest.mark.parametrize("problem", PROBLEMS)
@pytest.mark.parametrize("rule", RULES)
@pytest.mark.parametrize("activation", CURVED)
def test_scaled_data_trains_from_nine_starts_in_ten(activation, rule, problem):
    X, t, output, good, epochs = PROBLEMS[problem]
    starts = Network.random([X.shape[1], 8, t.shape[1]], activation, output, count=10, seed=0)
    if rule == "delta-bar-delta":
        epochs = 200 if len(X) > 30 else 1000
    run = train(starts, X, t, epochs=epochs, **RULES[rule])
    assert sum(r2_score(t, y) > good for y in run.network.predict(X)) >= 9


def test_a_sine_is_learned():
    x = np.linspace(0, 2 * np.pi, 30)
    run = train(Network.random([1, 8, 1], "tanh", "linear", seed=0), x, np.sin(x))
    assert r2_score(np.sin(x), run.network.predict(x)) > 0.97


def test_relu_hidden_units_get_no_relu_outputs():
    net = Network.random([4, 8, 3], "relu", seed=0)
    trained = train(net, scale(IRIS), datasets.one_hot(SPECIES), epochs=30).network
    assert (trained.predict(scale(IRIS)).argmax(1) == SPECIES).mean() > 0.9
    assert net.output_activation.name == "linear"
    for asked in (Network.random([4, 8, 3], "relu", "relu"), Network.random([4, 3], "relu")):
        assert asked.output_activation.name == "relu"


def test_tanh_solves_xor():
    run = train(Network.random([2, 4, 1], "tanh", count=200, seed=0), *XOR, target_error=0.05)
    assert run.converged.mean() >= 0.9


def test_logistic_xor_keeps_its_rate_and_epochs():
    for hidden in (2, 4, 8):
        assert Training(Network.random([2, hidden, 1], count=1000, seed=0), *XOR).learning_rate == 0.5
    run = train(examples.worked(), *XOR)
    assert (run.learning_rate, run.epochs) == (0.5, 5000)


def test_the_recorded_rate_repeats_the_run_and_suits_each_member():
    starts = Network.random([2, 4, 1], "linear", "logistic", init="he", count=5, seed=0)
    run = train(starts, *XOR, epochs=20)
    assert len(set(run.learning_rate)) > 1
    for i in range(5):
        alone = train(starts[i], *XOR, epochs=20)
        again = train(starts[i], *XOR, epochs=20, learning_rate=alone.learning_rate)
        assert alone.learning_rate == run[i].learning_rate
        assert_array_equal(alone.errors, again.errors)
        assert_allclose(alone.errors, run[i].errors)


def test_the_sensitivity_is_the_squared_slope_of_the_output():
    net, X = Network.random([4, 5, 3, 1], "tanh", "linear", seed=0), IRIS[::10]
    slopes = [backpropagate(net, x, net.predict(x) + 1).gradient for x in X]  # a miss of 1
    assert defaults.sensitivity(net, X, "squared") == pytest.approx(max(s @ s for s in slopes))


def test_one_outlying_row_does_not_blow_training_up():
    X = np.random.default_rng(0).normal(size=(500, 3))
    X[123] = 90
    run = train(Network.random([3, 8, 1], "relu", seed=0), X, np.tanh(X[:, 0]), epochs=5)
    assert run.errors[-1] < run.errors[0]


def test_a_larger_job_gets_fewer_epochs():
    small, large = Network.random([10, 8, 1]), Network.random([784, 100, 10])
    assert defaults.epochs(small, 30, 1) == defaults.epochs(small, 200, 200) == 5000
    assert 200 < defaults.epochs(small, 500, 1) < 400
    assert defaults.epochs(large, 500, 1) < 50


def test_unscaled_data_is_refused_with_its_column():
    X, labels = load_wine(return_X_y=True, as_frame=True)
    net, t = Network.random([13, 8, 3], seed=0), datasets.one_hot(labels)
    with pytest.raises(ValueError, match=r"'proline' of X runs from 278 to 1,680.*X\.std"):
        train(net, X, t)
    with pytest.raises(ValueError, match=r"Column 12 \(counting from 0\)"):
        train(net, X.to_numpy(), t)
    x = np.linspace(0, 100, 20)
    with pytest.raises(ValueError, match="Column 0 .* from 0 to 100"):
        train(Network.random([1, 4, 1], "tanh", "linear"), x, x / 2)
    with pytest.raises(ValueError, match=r"targets run from 25 to 346.*t\.std"):
        train(Network.random([10, 8, 1], "relu"), scale(DIABETES), PROGRESS)
    with pytest.raises(ValueError, match=r"targets run from 0.0025 to 0.0346"):
        train(Network.random([10, 8, 1], "relu"), scale(DIABETES), PROGRESS / 1e4)


def test_targets_of_a_moderate_size_get_a_gentler_rate():
    X, t = scale(DIABETES), 9 * scale(PROGRESS)
    run = train(Network.random([10, 8, 1], "gaussian", "linear", count=10, seed=0), X, t, epochs=30)
    assert all(r2_score(t, y) > 0.4 for y in run.network.predict(X))


def test_bipolar_units_do_not_leak_away():
    x, t = scale(ANGLES), scale(ANGLES**2)
    run = train(Network.random([1, 8, 1], "bipolar", "linear", count=20, seed=0), x, t, epochs=1500)
    assert sum(r2_score(t, y) > 0.9 for y in run.network.predict(x)) >= 18
    starts = Network.random([2, 4, 1], "bipolar", count=200, seed=0)
    assert train(starts, *datasets.xor("bipolar"), target_error=0.05).converged.mean() >= 0.9


def test_many_moderate_columns_are_refused_too():
    X = np.random.default_rng(0).uniform(0, 10, (50, 100))
    with pytest.raises(ValueError, match="swamps"):
        train(Network.random([100, 8, 1], seed=0), X, X[:, 0] > 5)
    pixels, labels = load_digits(return_X_y=True)
    assert Training(Network.random([64, 32, 10], seed=0), pixels / 16, datasets.one_hot(labels)).epoch == 0


def test_whoever_experiments_gets_the_run_and_is_told():
    X, labels = load_wine(return_X_y=True)
    starts, t = Network.random([13, 8, 3], count=3, seed=0), datasets.one_hot(labels)
    one, many = train(starts[0], X, t, learning_rate=0.5, epochs=5), train(starts, X, t, epochs=40)
    assert "answers the same to everything" in one.summary()
    assert "answers the same to everything" in repr(one)
    assert many.constant.tolist() == (np.ptp(many.network.predict(X), axis=1).max(1) < 0.01).tolist()
    assert "the same to everything" in repr(many)


def test_failure_with_no_rate_given_is_an_error():
    net = Network.random([2, 3, 1], "linear", seed=0)
    with pytest.raises(RuntimeError, match=r"diverged in epoch \d+.*learning_rate="):
        train(net, *XOR, weight_decay=1000)
    with pytest.raises(RuntimeError, match="same to everything.*learning_rate="):
        train(Network.random([2, 3, 1], "tanh", "logistic", init="zeros"), *XOR, batch_size=None)
    assert train(net, *XOR, weight_decay=1000, learning_rate=0.1).diverged
