"""The stepper's numbers are those of `train`, and its written sums add up."""

import re

import numpy as np
import pytest

from nnviz import Network, datasets, examples, train
from nnviz.widgets import backprop_stepper

CASES = {
    "worked": (examples.worked(), [0, 1], 1),
    "all zero": (Network.random([2, 4, 1], "bipolar", init="zeros"), [1, -1], 1),
    "one neuron": (Network([[[0.3]]], [[-0.2]], "linear"), 2, 5),
    "deep": (Network.random([2, 3, 2, 2], "relu", "softmax", seed=3), [0.5, -1], [0, 1]),
    "own activation": (Network.random([1, 2, 1], (np.sin, np.cos), seed=0), [0.4], [0.5]),
    "wide": (Network.random([1, 18, 1], "tanh", seed=0), [0.4], [0.5]),
    "two outputs": (Network.random([2, 2, 2], seed=0), [1, 0.5], [1, 0]),
}
WITH_LOSSES = [(case, "squared") for case in CASES if case != "wide"]
WITH_LOSSES += [(case, "cross_entropy") for case in ("worked", "deep", "two outputs")]


def texts(stepper):
    return [text.get_text() for ax in stepper.axes for text in ax.texts]


def table(stepper):
    """The table's rows, without its headings."""
    return np.reshape([text.get_text() for text in stepper.axes[1].texts], (-1, 5))[1:].tolist()


@pytest.mark.parametrize("case", CASES)
def test_every_step_has_its_own_picture_whatever_was_shown_before(case):
    net, x, target = CASES[case]
    stepper = backprop_stepper(net, x, target, learning_rate=0.3, updates=1)

    def frame(step):
        stepper.draw(step=step)
        return "".join(stepper.canvas.frame())

    frames = [frame(step) for step in range(len(stepper.steps))]
    assert len(set(frames)) == 2 + 3 * sum(net.sizes[1:]) + 1 + net.parameters.size
    for step in (1, len(frames) - 2, stepper.still_at["step"]):
        assert frame(step) == frames[step]


@pytest.mark.parametrize(("case", "loss"), WITH_LOSSES)
def test_the_updates_are_those_of_train(case, loss):
    net, x, target = CASES[case]
    before, options = net.parameters, {"learning_rate": 0.3, "loss": loss}
    stepper = backprop_stepper(net, x, target, **options)
    for epochs, shown in [(1, stepper.after), (3, stepper.networks[3])]:
        trained = train(net, x, target, epochs=epochs, **options).network
        np.testing.assert_allclose(shown.parameters, trained.parameters, atol=1e-13)
    np.testing.assert_array_equal(net.parameters, before)


def test_a_tables_patterns_are_taken_in_turn():
    X, t = datasets.xor()
    stepper = backprop_stepper(examples.worked(), X, t, updates=8)
    trained = train(examples.worked(), X, t, learning_rate=0.5, epochs=2, shuffle=False).network
    np.testing.assert_allclose(stepper.networks[-1].parameters, trained.parameters, atol=1e-13)
    stepper.controls["step"].index = len(stepper.steps) // 8
    assert stepper.count.get_text() == "update 2 of 8" and "input is (1, 0)" in stepper.working.get_text()
    assert float(table(stepper)[0][1].replace("−", "-")) == round(stepper.after.weights[1][0, 0], 4)


@pytest.mark.parametrize(("case", "loss"), WITH_LOSSES)
def test_the_written_arithmetic_is_true(case, loss):
    net, x, target = CASES[case]
    python = str.maketrans({"−": "-", "×": "*", "[": "(", "]": ")", "²": "**2", "½": "0.5"})
    checked = 0
    for step in backprop_stepper(net, x, target, loss=loss, updates=2).steps:
        sides = [side.translate(python).strip() for side in re.split(r"=|\n(?=\S)|\.  ", step.working)]
        sums = [bool(re.fullmatch(r"[-+*() .\deln]+", side)) for side in sides]
        for n in np.flatnonzero(np.logical_and(sums[:-1], sums[1:])):
            assert eval(sides[n], {"ln": np.log}) == pytest.approx(eval(sides[n + 1]), abs=1e-3), step
            checked += 1
    assert checked == 2 * (2 * sum(net.sizes[1:]) + 1 + 2 * net.parameters.size)


def test_the_still_shows_every_delta_and_the_way_that_it_came():
    stepper = backprop_stepper(*CASES["two outputs"])
    assert stepper.controls["step"].index == 0
    stepper.draw(**stepper.still_at)
    arrows = [text for text in stepper.axes[0].texts if getattr(text, "arrow_patch", None)]
    assert len(arrows) == 4 and all(arrow.xy[0] < arrow.xyann[0] for arrow in arrows)
    assert sum(bool(re.fullmatch(r"δ −?\d.*", text)) for text in texts(stepper)) == 4
    assert "·" not in np.array(table(stepper))[:, 2]
    assert "w(h₂→y₁) δ(y₁) + w(h₂→y₂) δ(y₂)" in stepper.working.get_text()


def test_names_reach_the_diagram_the_table_and_the_working_as_plain_text():
    stepper = backprop_stepper(*CASES["worked"], names=[["$rain$", r"$\sun{"], None, "wet"])
    stepper.controls["step"].index = 1
    stepper.png()
    assert "$rain$" in texts(stepper) and table(stepper)[0][0] == "h₁ → wet"
    assert "w($rain$→h₁) $rain$" in stepper.working.get_text()


def test_the_worked_step_shows_nothing_before_it_is_found():
    stepper = backprop_stepper(*CASES["worked"])
    assert not {"0.218", "0.339", "δ 0.148", "−0.5044"} & set(texts(stepper))
    stepper.controls["step"].index = [step.title for step in stepper.steps].index(
        "Update: the weight x₂ → h₁"
    )
    assert {"0.218", "0.339", "δ 0.148", "δ −0.028", "−0.504", "−0.239"} <= set(texts(stepper))
    assert table(stepper)[4] == ["x₂ → h₁", "−0.5015", "0.0058", "0.0058", "−0.5044"]
    assert table(stepper)[5] == ["bias of h₁", "−0.7752", "0.0058", "0.0058", "·"]


def test_a_long_table_scrolls_to_the_weight_at_work():
    stepper = backprop_stepper(*CASES["deep"])
    stepper.controls["step"].index = len(stepper.steps) - 2
    assert table(stepper)[-1][0] == "bias of h₃"
    assert all(by_backprop == by_nudging for _, _, by_backprop, by_nudging, _ in table(stepper))


@pytest.mark.parametrize(
    ("changes", "message"),
    [
        ({"net": Network.random([2, 2, 1], count=3)}, "one Network"),
        ({"net": Network.random([64, 32, 1])}, "at most 500"),
        ({"learning_rate": [0.1, 0.2]}, "one rate"),
        ({"learning_rate": -0.5}, "not negative"),
        ({"target": -1}, "stays between"),
        ({"updates": 10**9}, "at most 50 updates"),
        ({"net": Network([[[1, 1]]], [[1]], "linear"), "learning_rate": 1e200}, "overflow in update 2"),
        ({"loss": "hinge"}, "cross_entropy"),
        ({"names": ["a", "b"]}, "each of the 3 layers"),
        ({"names": [["a"], None, None]}, "has 2 unit"),
    ],
)
def test_mistakes_are_named(changes, message):
    with pytest.raises(ValueError, match=message):
        backprop_stepper(**{"net": examples.worked(), "x": [0, 1], "target": 1} | changes)
