"""What a run says about itself."""

import itertools
import os
import subprocess
import sys

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from sklearn.datasets import load_iris

from nnviz import Network, Training, datasets, examples, rules, train, try_rates

XOR = datasets.xor()


@pytest.mark.parametrize("patience", [None, 50])
def test_converged_speaks_of_the_network_that_comes_back(patience):
    X, species = load_iris(return_X_y=True)
    t, starts = datasets.one_hot(species), Network.random([4, 8, 3], "logistic", "softmax", count=5, seed=0)
    options = {"learning_rate": 0.5, "shuffle": False, "epochs": 20, "validation": (X, t)}
    run = train(starts, X, t, target_error=20, patience=patience, **options)
    assert (np.nanmin(run.errors, axis=1) < 20).all()  # sorted rows flatter the running error
    assert_allclose(run.final_error, run.network.error(X, t))
    assert (run.final_error > 50).all() and not run.converged.any()


def test_best_weights_that_miss_the_target_have_not_converged():
    X, t = datasets.gate("or")
    run = train(examples.worked(), X, t, target_error=0.05, validation=(X, 1 - t), patience=5000)
    assert run.epochs < 5000 and run.final_error > 0.05 and not run.converged


def test_a_summary_says_what_happened():
    net = Network.random([2, 3, 1], "linear", seed=0)
    run = train(net, *XOR, learning_rate=[0.05, 8], epochs=20)
    error = f"{run.network[0].error(*XOR):.3g}"
    assert run.summary() == f"2 trained   median error {error}   1 diverged"
    assert repr(run) == f"<Run: 2 trained, median error {error}, 1 diverged>"
    assert run[0].summary() == f"stopped after 20 epochs, with an error of {error}"
    assert repr(run[1]) == f"<Run: diverged in epoch {run.epochs[1]}>"


def test_solved_at_is_the_epoch_or_infinity():
    run = train(
        examples.worked(), *XOR, learning_rate=[0.01, 0.5], shuffle=False, epochs=1300, target_error=0.05
    )
    assert run.solved_at.tolist() == [run[0].solved_at, run[1].solved_at] == [np.inf, 1264]


@pytest.mark.parametrize("count", [None, 3])
def test_every_start_is_tried_at_every_rate(count):
    starts = Network.random([2, 4, 1], count=count, seed=0)
    options = {"epochs": 400, "target_error": 0.05, "rule": rules.Momentum(0.5)}
    runs = try_rates(starts, *XOR, (rate for rate in [3, 0.1]), **options)
    assert list(runs) == [3, 0.1]
    for rate, run in runs.items():
        alone = train(starts, *XOR, learning_rate=rate, **options)
        assert_array_equal(run.solved_at, alone.solved_at)
        assert_allclose(run.network.parameters, alone.network.parameters)


def test_a_new_rate_takes_effect_under_delta_bar_delta():
    moves = []
    for rate in (None, 0.8, 50):
        training = Training(
            examples.worked(), *XOR, learning_rate=0.8, rule=rules.DeltaBarDelta(), batch_size=None
        )
        training.advance(5)
        before = training.network.parameters
        if rate:
            training.learning_rate = rate
        training.advance()
        moves.append(np.abs(training.network.parameters - before).sum())
    assert moves[0] == moves[1] < moves[2] / 10


def test_a_checkpoint_carries_on_by_itself_and_takes_new_weights():
    training = Training(examples.worked(), *XOR, shuffle=False)
    training.advance(5)
    checkpoint = training.checkpoint()
    training.network = examples.stuck()
    for each in (training, checkpoint):
        each.advance(3)
    assert_array_equal(
        checkpoint.result().errors, train(examples.worked(), *XOR, shuffle=False, epochs=8).errors[5:]
    )
    assert_array_equal(
        training.result().errors[5:], train(examples.stuck(), *XOR, shuffle=False, epochs=3).errors
    )
    with pytest.raises(ValueError, match="cannot take the weights"):
        training.network = examples.published()


def test_snapshots_beyond_the_run_cost_nothing():
    assert list(train(examples.worked(), *XOR, epochs=10, snapshots=range(10**9)).snapshots) == [*range(11)]
    with pytest.raises(ValueError, match="Give a range"):
        train(examples.worked(), *XOR, epochs=10, snapshots=itertools.count())


@pytest.mark.parametrize(
    ("setup", "streams"),
    [
        ("", []),
        ("loop.PROGRESS_DELAY = 0", ["stderr"]),
        ("import ipykernel; loop.PROGRESS_DELAY = 0", ["stdout"]),
    ],
    ids=["short", "long", "long, in Jupyter"],
)
def test_only_a_long_run_shows_a_progress_bar(setup, streams):
    code = f"from nnviz import *\nfrom nnviz.core import loop\n{setup}\n"
    code += "train(examples.worked(), *datasets.xor(), epochs=3)"
    bar_on = {name: value for name, value in os.environ.items() if name != "TQDM_DISABLE"}
    done = subprocess.run(
        [sys.executable, "-c", code], env=bar_on, capture_output=True, text=True, check=True
    )
    assert [stream for stream in ("stdout", "stderr") if "epoch" in getattr(done, stream)] == streams
