import copy
import pickle
import tracemalloc

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal

from nnviz import Network, Training, datasets, examples, rules, train

XOR = datasets.xor()
NOISY, HELD_OUT = datasets.split(*datasets.quadrants(30, noise=0.3), 0.5)


def smoothed(gradient, learning_rate, state):
    state["mean"] = 0.5 * state.get("mean", 0) + 0.5 * gradient
    return -learning_rate * state["mean"]


RULES = {
    "plain": (lambda _: None, 4),
    "momentum": (rules.Momentum, 1),
    "delta-bar-delta": (lambda m: rules.DeltaBarDelta(0.02, 0.3, m), None),
    "adam": (lambda m: rules.Adam(beta1=m), 4),
    "own": (lambda _: smoothed, 1),
}
STOPS = {"target": {"target_error": 3.55}, "patience": {"validation": HELD_OUT, "patience": 4}}


@pytest.mark.parametrize("stop", STOPS)
@pytest.mark.parametrize("name", RULES)
def test_each_member_ends_where_it_would_alone(name, stop):
    rule, batch_size = RULES[name]
    nets = Network.random([2, 3, 1], "tanh", "logistic", count=40, seed=0)
    rates, memories, decays = (
        np.geomspace(0.02, 0.8, 40),
        np.linspace(0.8, 0.1, 40),
        np.linspace(0, 0.003, 40),
    )
    rates /= 10 if name == "adam" else 1  # a chaotic run would blow rounding errors up
    options = {"epochs": 90, "batch_size": batch_size, "snapshots": [0, 3, 60], **STOPS[stop]}
    together = train(nets, *NOISY, learning_rate=rates, rule=rule(memories), weight_decay=decays, **options)
    assert len(set(together.epochs)) > 3
    for i in range(0, 40, 3):
        own = {"learning_rate": rates[i], "rule": rule(memories[i]), "weight_decay": decays[i]}
        alone, member = train(nets[i], *NOISY, **own, **options), together[i]
        for field in ("epochs", "converged", "diverged", "best_epoch"):
            assert getattr(member, field) == getattr(alone, field)
        assert_allclose(member.network.parameters, alone.network.parameters, atol=1e-7)
        assert_allclose(member.errors, alone.errors, atol=1e-7)
        assert np.isnan(together.errors[i, alone.epochs :]).all()
        assert member.snapshots.keys() == alone.snapshots.keys()
        for epoch, snapshot in alone.snapshots.items():
            assert_allclose(member.snapshots[epoch].parameters, snapshot.parameters, atol=1e-7)


@pytest.mark.parametrize("count", [3, 40])
@pytest.mark.parametrize("batch_size", [1, 4, None])
def test_plain_descent_equals_the_same_rule_written_by_hand(count, batch_size):
    nets = Network.random([2, 3, 1], "tanh", "logistic", count=count, seed=0)
    options = {"learning_rate": np.linspace(0.05, 0.8, count), "batch_size": batch_size, "epochs": 30}
    built_in = train(nets, *NOISY, **options)
    by_hand = train(nets, *NOISY, rule=lambda gradient, rate, state: -rate * gradient, **options)
    assert_allclose(built_in.network.parameters, by_hand.network.parameters, atol=1e-10)


def test_editing_a_result_leaves_the_training_record_alone():
    training = Training(examples.worked(), *XOR, validation=XOR)
    training.advance(5)
    early = training.result()
    early.errors[:] = early.validation_errors[:] = 0
    training.advance(5)
    whole = train(examples.worked(), *XOR, validation=XOR, epochs=10)
    assert_array_equal(training.result().errors, whole.errors)
    assert_array_equal(training.result().validation_errors, whole.validation_errors)


def test_a_larger_population_extends_a_smaller_one():
    for init in ("uniform", "nguyen_widrow", "glorot"):
        many, one = (Network.random([2, 4, 1], init=init, seed=3, count=count) for count in (1000, None))
        assert many.weights[0].shape == (1000, 4, 2)
        assert_array_equal(many[0].parameters, one.parameters)


def test_glorot_weights_have_the_variance_that_defines_them():
    net = Network.random([200, 100, 1], init="glorot", seed=0)
    assert net.weights[0].var() == pytest.approx(2 / 300, rel=0.03)


def test_he_weights_have_the_variance_that_defines_them():
    assert Network.random([200, 100, 1], init="he", seed=0).weights[0].var() == pytest.approx(
        2 / 200, rel=0.03
    )


def test_patience_hands_back_the_best_weights():
    net = Network.random([2, 8, 1], "tanh", "logistic", seed=0)
    run = train(net, *NOISY, validation=HELD_OUT, patience=20, snapshots=True)
    assert run.epochs == run.best_epoch + 20 == run.validation_errors.argmin() + 21
    assert_array_equal(run.network.parameters, run.snapshots[run.best_epoch].parameters)
    assert run.network.error(*HELD_OUT) == pytest.approx(run.validation_errors.min())


def test_the_same_call_gives_the_same_run_and_changes_nothing():
    net, rule, (X, y) = examples.worked(), rules.Momentum(0.9), datasets.xor()
    first, second, other = (train(net, X, y, rule=rule, epochs=30, seed=seed) for seed in (0, 0, 1))
    assert_array_equal(first.errors, second.errors)
    assert not np.allclose(first.errors, other.errors)
    assert_array_equal(net.parameters, examples.worked().parameters)
    assert_array_equal(np.hstack([X, y]), np.hstack(XOR))
    assert rule == rules.Momentum(0.9)


def test_stepping_and_checkpoints_follow_train_exactly():
    options = {"rule": rules.Adam(), "learning_rate": 0.05}
    training = Training(examples.worked(), *XOR, **options)
    training.advance(7)
    checkpoint = copy.deepcopy(training)
    for stepped in (training, checkpoint):
        for _ in range(70):
            stepped.advance()
        assert_array_equal(
            stepped.result().errors, train(examples.worked(), *XOR, epochs=77, **options).errors
        )


def test_the_rate_can_change_between_epochs():
    training = Training(examples.worked(), *XOR, shuffle=False)
    training.advance(5)
    expected = train(training.network, *XOR, learning_rate=3, shuffle=False, epochs=5).network
    training.learning_rate = 3
    training.advance(5)
    assert_array_equal(training.network.parameters, expected.parameters)


@pytest.mark.parametrize("rule", [None, smoothed])
def test_a_diverging_member_stops_and_disturbs_no_other(rule):
    net = Network.random([2, 3, 1], "linear", seed=0)
    run = train(net, *XOR, learning_rate=[0.05, 8, 1e200], rule=rule, epochs=200, target_error=1e-9)
    assert run.diverged.tolist() == [False, True, True]
    assert not run.converged.any()
    assert (run.epochs[1:] < 10).all()
    assert np.isfinite(run.network.parameters).all()
    assert_allclose(run[0].errors, train(net, *XOR, learning_rate=0.05, rule=rule, epochs=200).errors)


def test_a_run_that_blows_up_under_the_target_has_not_converged():
    run = train(examples.worked(), *XOR, learning_rate=1e300, batch_size=None, target_error=10)
    assert (run.diverged, run.converged) == (True, False)


def test_large_targets_are_not_mistaken_for_divergence():
    run = train(Network.random([1, 1], "linear", seed=0), [0, 1], [2e9, 5e9], target_error=1)
    assert run.converged


def test_an_interrupt_leaves_the_network_as_it_was():
    def impatient(gradient, learning_rate, state):
        if state.setdefault("steps", []).append(1) or len(state["steps"]) > 9:
            raise KeyboardInterrupt
        return -gradient

    net = examples.worked()
    with pytest.raises(KeyboardInterrupt):
        train(net, *XOR, rule=impatient)
    assert_array_equal(net.parameters, examples.worked().parameters)


def test_epochs_that_are_not_run_cost_no_memory():
    tracemalloc.start()
    run = train(examples.worked(), *XOR, epochs=10**12, target_error=1.2)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert run.converged
    assert peak < 2e6


def test_zero_epochs_is_the_start():
    run = train(examples.worked(), *XOR, epochs=0)
    assert (run.epochs, run.errors.shape) == (0, (0,))
    assert_array_equal(run.network.parameters, examples.worked().parameters)


def test_a_run_survives_pickling():
    run = train(Network.random([2, 3, 1], "tanh", "logistic"), *XOR, epochs=3)
    assert_array_equal(pickle.loads(pickle.dumps(run)).network.predict(XOR[0]), run.network.predict(XOR[0]))


def test_prediction_in_pieces_matches_plain_numpy():
    net, X = Network.random([3, 500, 2], "tanh", seed=0), np.random.default_rng(0).normal(size=(1001, 3))
    expected = np.tanh(np.tanh(X @ net.weights[0].T + net.biases[0]) @ net.weights[1].T + net.biases[1])
    assert_allclose(net.predict(X), expected, atol=1e-12)
    assert net.error(X, np.zeros((1001, 2))) == pytest.approx((expected**2).sum())


def test_the_summary_counts_failures_and_leaves_them_out_of_the_median():
    rates = [0.01, 0.5, 1, 2]
    run = train(examples.worked(), *XOR, learning_rate=rates, shuffle=False, epochs=1500, target_error=0.05)
    assert run.summary().split() == ["3", "of", "4", "solved", "median", "645", "epochs"]
    assert run[1].summary() == "solved in epoch 1,264"
    assert run[0].summary().startswith("not solved after 1,500 epochs")
