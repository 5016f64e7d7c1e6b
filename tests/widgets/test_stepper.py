"""The stepper's numbers are those of `train`, and its written sums add up."""

import re

import numpy as np
import pytest

from nnviz import Network, examples, train
from nnviz.widgets import backprop_stepper

CASES = {
    "worked": (examples.worked(), [0, 1], 1),
    "all zero": (Network.random([2, 4, 1], "bipolar", init="zeros"), [1, -1], 1),
    "one neuron": (Network([[[0.3]]], [[-0.2]], "linear"), 2, 5),
    "deep": (Network.random([2, 3, 2, 2], "relu", "softmax", seed=3), [0.5, -1], [0, 1]),
    "own activation": (Network.random([1, 2, 1], (np.sin, np.cos), seed=0), [0.4], [0.5]),
    "wide": (Network.random([1, 18, 1], "tanh", seed=0), [0.4], [0.5]),
}


def texts(stepper):
    return [text.get_text() for ax in stepper.axes for text in ax.texts]


def table(stepper):
    """The table's rows, without its headings."""
    return np.reshape([text.get_text() for text in stepper.axes[1].texts], (-1, 5))[1:].tolist()


@pytest.mark.parametrize("case", CASES)
def test_every_step_has_its_own_picture_and_the_last_agrees_with_train(case):
    net, x, target = CASES[case]
    before = net.parameters
    stepper = backprop_stepper(net, x, target, learning_rate=0.3)
    control, pictures = stepper.controls["step"], []
    for control.index in range(len(stepper.steps)):
        assert stepper.error is None
        pictures.append(tuple(stepper.canvas.frame()))
    assert len(set(pictures)) == 2 + 3 * sum(net.sizes[1:]) + 1 + before.size
    control.index = 1
    assert tuple(stepper.canvas.frame()) == pictures[1]  # going back leaves nothing behind
    trained = train(net, x, target, learning_rate=0.3, epochs=1).network
    np.testing.assert_allclose(stepper.after.parameters, trained.parameters, atol=1e-14)
    np.testing.assert_array_equal(net.parameters, before)


@pytest.mark.parametrize("case", ["worked", "all zero", "one neuron", "deep", "own activation"])
def test_the_written_arithmetic_is_true(case):
    net, x, target = CASES[case]
    python = str.maketrans({"−": "-", "×": "*", "[": "(", "]": ")", "²": "**2", "½": "0.5"})
    checked = 0
    for step in backprop_stepper(net, x, target).steps:
        sides = [side.translate(python).strip() for side in re.split(r"=|\n(?=\S)", step.working)]
        sums = [bool(re.fullmatch(r"[-+*() .\de]+", side)) for side in sides]
        for n in np.flatnonzero(np.logical_and(sums[:-1], sums[1:])):
            assert eval(sides[n]) == pytest.approx(eval(sides[n + 1]), abs=5e-4), step
            checked += 1
    assert checked == 2 * sum(net.sizes[1:]) + 1 + 2 * net.parameters.size


def test_the_worked_step_shows_nothing_before_it_is_found():
    stepper = backprop_stepper(*CASES["worked"])
    assert not {"0.218", "0.339", "δ 0.148", "−0.5044"} & set(texts(stepper))
    stepper.controls["step"].index = [step.title for step in stepper.steps].index(
        "Update: the weight x₂ → h₁"
    )
    assert {"0.218", "0.339", "δ 0.148", "δ −0.028", "−0.504", "−0.239"} <= set(texts(stepper))
    assert table(stepper)[4] == ["x₂ → h₁", "−0.5015", "0.0058", "0.0058", "−0.5044"]
    assert table(stepper)[5] == ["bias of h₁", "−0.7752", "·", "·", "·"]


def test_a_long_table_scrolls_to_the_weight_at_work():
    stepper = backprop_stepper(*CASES["deep"])
    stepper.controls["step"].index = len(stepper.steps) - 2
    assert table(stepper)[-1][0] == "bias of h₃"
    assert all(by_backprop == by_nudging for _, _, by_backprop, by_nudging, _ in table(stepper))


@pytest.mark.parametrize(
    ("net", "x", "target", "rate", "message"),
    [
        (Network.random([2, 2, 1], count=3), [0, 1], 1, 0.5, "one Network"),
        (Network.random([64, 32, 1]), np.zeros(64), 1, 0.5, "at most 500"),
        (examples.worked(), [[0, 1], [1, 1]], [1, 0], 0.5, "one pattern"),
        (examples.worked(), [0, 1], 1, [0.1, 0.2], "one rate"),
        (examples.worked(), [0, 1], -1, 0.5, "stays between"),
        (examples.worked(), [0, 1], 1, -0.5, "not negative"),
    ],
)
def test_mistakes_are_named(net, x, target, rate, message):
    with pytest.raises(ValueError, match=message):
        backprop_stepper(net, x, target, learning_rate=rate)
