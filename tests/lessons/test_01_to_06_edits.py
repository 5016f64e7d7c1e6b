"""Lessons 01 to 06 with other seeds and numbers, and with each edit that their text invites."""

import re

import numpy as np
import pytest

# Whatever a later cell or an exercise does to the lesson's names, the live figures must go on working.
FORGET_THE_LESSON_AND_DRAG = """
from nnviz.widgets.live import OPEN as _figures

for _name, _value in list(globals().items()):
    _imported = callable(_value) and getattr(_value, "__module__", "__main__") != "__main__"
    if not (_name.startswith("_") or _imported or type(_value).__name__ == "module"):
        del globals()[_name]

for _figure in _figures:
    for _slider in _figure.controls.values():
        for _end in 0, len(_slider.options) - 1:
            _slider.index = _end
            assert _figure.error is None, (_figure.description, _figure.error)
print(len(_figures), "live figures still work")
"""


def numbers(pattern, text):
    found = re.findall(pattern, text)
    assert found, pattern
    return np.array([float(number.replace(",", "")) for number in found])


def titles(axes):
    return f"print([ax.get_title() for ax in {axes}])\n"


def test_01_with_another_neuron_and_another_rule(run_lesson):
    edits = {
        "np.array([4.0, -2.0]), -3.0": "np.array([-9.0, 1.5]), 2.0",
        "x = np.array([1, 1])": "x = np.array([0.3, 1])",
        "t, nudge = 1, 0.0001": "t, nudge = 0, 0.1",
        '"XOR": XOR}': '"XOR": XOR, "NAND": 1 - AND}',
        "eta=0.5": "eta=7",
        "eta, epochs = 0.5, 5": "eta, epochs = 7, 20",
        "steps=40": "steps=15",
        "([1, 1], -1)]": "([1, 1], -1), ([0, 3], 2)]",
    }
    walk = "from nnviz.widgets.live import OPEN\n" + titles("OPEN[0].axes") + titles("OPEN[1].axes")
    text = run_lesson(1, edits, walk + FORGET_THE_LESSON_AND_DRAG)
    assert "net input: 0.8" in text and "error after 15 steps" in text
    assert "w₁ = −9    w₂ = 1.5    b = 2" in text  # the sliders start at the reader's own neuron
    assert (numbers(r"total squared error ([\d.]+)", text) >= 1).tolist() == [True] * 3
    assert "3 live figures still work" in text


def test_02_with_another_solution_and_flat_targets(run_lesson):
    edits = {
        "X, t = datasets.xor()": "X, t = datasets.xor()[0], np.array([0, 1, 1, 0])",
        "(20, 20, -10)]": "(20, 20, -10), (-20, 20, -10)]",
        "examples.worked()": "Network.random([2, 3, 1], seed=5)",
        "x1, x2 = 0, 1": "x1, x2 = 1, 1",
        "[[10, 10], [10, 10]], [bias_1": "[[10, -10], [-10, 10]], [bias_1",
        "[[10, -10]], [-5]": "[[10, 10]], [-5]",
        "two_lines(-5, -15)": "two_lines(-5, -5)",
    }
    score = """
from nnviz.widgets.live import OPEN
OPEN[0].controls["bias_1"].value = OPEN[0].controls["bias_2"].value = -5
print(OPEN[0].axes[2].get_title(), built.predict(X).round().ravel())
"""
    text = run_lesson(2, edits, score + FORGET_THE_LESSON_AND_DRAG)
    assert "output y: 4 of 4 right [0. 1. 1. 0.]" in text
    assert "2 live figures still work" in text


@pytest.mark.parametrize(
    "edits",
    [
        {
            "examples.worked()": "Network.random([2, 2, 1], seed=1)",
            "np.array([2]), np.array([1, 0])": "np.array([2]), np.array([1, 1])",
            "[2, 2, 3, 2], seed=2": "[2, 2, 3, 2], seed=7",
        },
        {
            "examples.worked()": "Network.random([2, 3, 1], seed=2)",
            "np.array([0, 1]), 1": "np.array([1, 1]), 0",
            "eta = 0.5": "eta = 40",
            "[[2], [3]]": "[[2], [0]]",
            "[2, 2, 3, 2], seed=2": "[2, 3, 2, 2, 2], seed=0",
        },
    ],
    ids=["as the text invites", "wider and too fast"],
)
def test_03_calculus_agrees_with_nudges_for_other_networks(run_lesson, edits):
    text = run_lesson(3, edits, "gradient_check(my_step, net, x, target)" + FORGET_THE_LESSON_AND_DRAG)
    assert numbers(r"from that delta: +(\S+)", text) == numbers(r"by nudging: +(\S+)", text)
    right, out_of = numbers(r"(\d+) of \d+ slopes", text), numbers(r"of (\d+) slopes", text)
    assert (right == out_of).tolist() == [True, True, False]  # the exercise's two bugs are caught
    assert "4 live figures still work" in text


def test_04_tells_the_same_story_with_other_seeds(run_lesson):
    wild = """
usual, high, highest = (fresh_runs[rate].converged.mean() for rate in (5, 20, 50))
assert highest < 0.15 < high < usual
"""
    edits = {"seed=0": "seed=1", "default_rng(0)": "default_rng(1)"}
    text = run_lesson(4, edits, wild + FORGET_THE_LESSON_AND_DRAG)
    assert "Success!" in text and "in 200 of 200 sequences" in text
    two, three, four = numbers(r"hidden units +([\d,]+) of", text)
    assert 820 < two < 880 and 975 < three < four and four > 995
    kinds = set(re.findall(r"(\(.*\)) +\d+ networks", text))
    assert kinds >= {"(0.5, 1.0, 0.5, 0.0)", "(0.5, 0.5, 1.0, 0.0)", "(0.7, 0.7, 0.7, 0.0)"}
    assert numbers(r"frees +(\d+)", text).max() < 0.1 * (1000 - two)
    assert numbers(r"(\d+) of 200 solved", text).max() < 190
    assert "2 live figures still work" in text


def test_04_runs_when_nothing_is_stuck(run_lesson):
    edits = {
        "examples.stuck()": "Network.random([2, 3, 1], seed=0)",
        "[2, 2, 1], count=1000": "[2, 6, 1], count=50",
        "count=1000": "count=20",
        "[[-0.05], [0.2]]": "[[-1.8], [0.5], [1.4]]",
        "20_000": "500",
    }
    text = run_lesson(4, edits)
    assert "0 of 0 failures" in text and "6 hidden units 50 of 50 solved" in text


def test_05_with_functions_of_your_own_and_other_seeds(run_lesson):
    edits = {
        "# name: (f, its slope)": '\n    "sine": (np.sin, np.cos),',
        "z / (1 + np.abs(z))": "np.where(z > 0, z, 0.1 * z)",
        "1 / (1 + np.abs(z)) ** 2": "np.where(z > 0, 1, 0.1)",
        "seed=0": "seed=1",
    }
    silu = """
pair = silu, lambda z: logistic(z) + silu(z) * (1 - logistic(z))
learning_rate_slider(Network.random([2, 4, 1], pair, "logistic", seed=0), X, t, epochs=100).close()
"""
    text = run_lesson(5, edits, silu + FORGET_THE_LESSON_AND_DRAG)
    assert re.search(r"sine +True", text) and "agrees with a nudge: True" in text
    best = {name: numbers(r"(\d+)%", row).max() for name, row in re.findall(r"(?m)^(\w+) +(\d+%.*)", text)}
    assert best["gaussian"] == 100 and 60 < best["relu"] < 90 and best["bipolar"] < 40 and best["linear"] == 0
    assert "sine" in best
    binary, centered, spread, bipolar = numbers(r"XOR, inputs.*median +(\d+)", text)
    assert centered > 0.9 * binary and max(spread, bipolar) < 0.6 * binary
    raw, divided, _, around_zero = numbers(r"(?m)^(?:as they|divided|from).*? (\d+) of 100", text)
    assert raw == divided == 0 and around_zero > 95
    assert "3 live figures still work" in text


def test_05_with_other_data(run_lesson):
    edits = {
        "z / (1 + np.abs(z))": "np.sin(z)",
        "1 / (1 + np.abs(z)) ** 2": "np.cos(z)",
        '"green", "blue"]': '"green", "blue", "yellow"]',
        "np.arange(15.0, 36, 2)": "np.arange(5.0, 41, 5)",
        "for size in 1, 0.8": "for size in 1, 0.9, 0.5",
        "[0.2, 0.5, 1, 2]": "[0.3, 5]",
        "count=100": "count=10",
        '[1, 4, 1], "tanh"': '[1, 4, 1], "relu"',
    }
    then = """
from nnviz.widgets.live import OPEN
OPEN[-1].controls["name"].index = OPEN[-1].controls["epoch"].index = 0
left = OPEN[-1].axes[0]
assert 1.1 < max(line.get_ydata().max() for line in left.lines) < left.get_ylim()[1]
print("ends:", *(scale(degrees)[[0, -1], 0] for scale in list(scalings.values())[1:]))
"""
    text = run_lesson(5, edits, then)
    assert "divided by 40" in text and "ends: [0.125 1.   ] [0. 1.] [-1.  1.]" in text
    assert "targets ±0.5: w reaches 1.10" in text  # where the bipolar sigmoid is 0.5
    assert "[0. 0. 0. 1.]" in text


def test_06_tells_the_same_story_with_other_seeds(run_lesson):
    edits = {
        "seed=0": "seed=1",
        "default_rng(0)": "default_rng(1)",
        "[2, 4, 1], 0": "[3, 7, 1], 4",
        "train(blank,": "train(blank.with_parameters(blank.parameters + 0.3),",
    }
    rows = "print('rows alike:', np.allclose(twins.weights[0], twins.weights[0][0]))"
    text = run_lesson(6, edits, rows + FORGET_THE_LESSON_AND_DRAG)
    assert "rows alike: True" in text
    percent = numbers(r"(\d+)%", re.search(r"(?m)^solved .*", text)[0])
    assert percent[:4].max() < 5 and percent[6:8].min() > 90 and percent[-2:].max() < 25
    binary, bipolar, _, reshaped, _, shuffled, slower, batch, *_ = numbers(r"([\d,]+) of 1,000", text)
    assert min(binary, reshaped, batch) > 990 and max(bipolar, shuffled) < 500 < slower
    assert np.allclose(numbers(r"online ([\d.]+)%", text), numbers(r"predicted ([\d.]+)%", text), rtol=0.2)
    assert "3 live figures still work" in text


@pytest.mark.parametrize("rate", [0.01, 20])
def test_06_runs_at_rates_that_solve_nothing(run_lesson, rate):
    edits = {'"learning_rate": 0.2': f'"learning_rate": {rate}', "count=1000": "count=20", "10_000": "2000"}
    assert re.search(r"bipolar +inf epochs", run_lesson(6, edits))
