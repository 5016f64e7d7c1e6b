"""What the text of lessons 01 to 06 says about their own numbers, in print or under a slider."""

import re

import nbformat
import numpy as np
import pytest

from nnviz import Network, backpropagate, datasets, examples, train, try_rates
from tools.refresh import NOTEBOOKS

X, XOR = datasets.xor()
_, AND = datasets.gate("and")

QUOTED = {
    1: [
        "output: 0.269",
        "AND: [0.95 0.05 0.05 0. ]",
        "their product is -0.144, and the nudge measured -0.144",
        "output 0.269 -> 0.313",
        "η = 0.5: solved in epoch 386 η = 5: solved in epoch 40 η = 100: not solved",
        "outputs [0. 0.9 0. 0.1]",
        "outputs [0.5 0.5 0.5 0.5]",
    ],
    2: [
        "h1 = 0.218, h2 = 0.255, y = 0.34",
        "z_h [-1.277 -1.07 ] h [0.218 0.255] z_o [-0.666] y [0.339]",
        "[1 1] 1.00 0.99 0.01 [1 0] 0.99 0.01 0.99 [0 1] 0.99 0.01 0.99 [0 0] 0.01 0.00 0.01",
    ],
    3: [
        "weight x₁ → h₁ 0.0000 weight x₂ → h₁ 0.0058",
        "weight h₁ → y -0.0323",
        "factors [-0.661 0.224 -0.229 0.171 1. ], product 0.0058",
        "weights into h1 [-0.2512 -0.5015] -> [-0.2512 -0.5044]",
        "weights into h2 [-0.8019 -0.2395] -> [-0.8019 -0.2533]",
        "output [0.339] -> [0.359]",
        "nudging [-0.00578 -0.02758] from the old weights [-0.00578 -0.02758]",
        "error: [-0.106 0.439] slope of the whole error: 0.333",
        "deltas [ 0.0529 -0.1463] send back [ 0.106 -0.439] the hidden unit's delta is -0.083",
        "from that delta: 0.167 slope of its weight, by nudging: 0.167",
        "9 of 9 slopes agree with the nudges 32 of 32",
        "stopped after 1,264 epochs",
        "η = 0.5: solved in epoch 1,264",
        "η = 5: solved in epoch 170",
    ],
    4: [
        "0.52 before, 0.50 after",
        "[1 1] h 0.9999 1.0000 delta_o -0.1250 delta_h 0.0001 0.0000",
        "the lowest error on any of these cuts: 0.51",
        "epoch 10,000 error 0.50085 largest weight 9.97",
        "Success!",
        "success in 200 of 200 sequences",
        "847 of 1,000 solved",
        "153 of 153 failures",
        "rates that free our stuck network: none",
        "4 hidden units 1,000 of 1,000",
    ],
    5: [
        "logistic True bipolar True tanh True arctan True gaussian True relu True",
        "linear 0% 0% 0% 0%",
        "targets ±0.8: w reaches 2.20",
        "one neuron numbered 0 of 100",
        "one neuron centered 0 of 100",
        "as they are 0 of 100",
        "divided by 35 0 of 100",
        "as they are: the run diverged from −1 to 1: 30 °C is 86.0 °F",
    ],
    6: [
        "1 of the 17 parameters",
        "lengths after: [1.4 1.4 1.4 1.4]",
        "binary 2,891 epochs bipolar 387 epochs bipolar, ±0.8 264 epochs bipolar, ±0.8, Nguyen-Widrow 127",
        "bipolar 198 epochs bipolar, ±0.8 235 epochs",
        "batch_size=None 1,000 of 1,000",
        "init=nguyen_widrow 1,000 of 1,000 solved median 226",
        "4 0.6 1.0 40 1.8 1.0 400 5.8 1.0",
    ],
}


def numbers(pattern, text):
    found = re.findall(pattern, text)
    assert found, pattern
    return np.array([float(number.replace(",", "")) for number in found])


def percents(name, text):
    return numbers(r"(\d+)%", re.search(rf"(?m)^{name} +\d+%.*", text)[0])


@pytest.mark.parametrize("lesson", QUOTED)
def test_the_numbers_that_the_text_quotes_are_printed(stored_output, lesson):
    text = " ".join(stored_output(lesson).split())
    assert [line for line in QUOTED[lesson] if line not in text] == []


@pytest.mark.parametrize("path", NOTEBOOKS[:6], ids=lambda path: path.stem)
def test_ideas_are_short_and_drawing_is_folded(path):
    code = [cell for cell in nbformat.read(path, as_version=4).cells if cell.cell_type == "code"]
    folded = [cell for cell in code if "hide-input" in cell.metadata.get("tags", [])]
    on_show = [cell.source for cell in code if cell not in folded]
    assert all(cell.source.startswith(("# Picture: ", "# Live picture: ")) for cell in folded)
    assert not [source for source in on_show if re.search(r"plt\.|plots\.\w+\(.*ax=|LiveFigure\(", source)]
    assert np.mean([len(source.splitlines()) < 15 for source in on_show]) >= 0.9


def test_01_rates_on_the_landscape():
    def last_errors(eta):
        w, errors = np.array([4.0, -2.0]), []
        for _ in range(40):
            w = w - eta * len(X) * backpropagate(Network([[w]], [[-3]]), X, AND).gradient[:2]
            errors.append(Network([[w]], [[-3]]).error(X, AND))
        return np.array(errors[-4:])

    assert last_errors(0.2).min() > 0.5
    assert all((last_errors(eta).round(2) == 0.22).all() for eta in (2, 3, 5, 8))
    assert all(last_errors(eta).max() > 0.25 for eta in (12, 16, 20, 25, 30, 40))
    assert np.allclose(last_errors(60), 1, atol=0.01)  # out on the plain


def test_03_rates_under_the_slider():
    rates = [0.05, 0.1, 12.5, 16, 20, 25, 32, 40, 50, 63, 80, 100]
    runs = try_rates(examples.worked(), X, XOR, rates, epochs=5000, target_error=0.05, shuffle=False)
    solved = [run.converged for run in runs.values()]
    assert not any(solved[:2]) and not solved[-1]
    assert 0 < sum(solved[2:-1]) < len(solved[2:-1])  # a matter of luck


def test_04_bowls_and_plains_under_the_slider():
    stuck, changes = examples.stuck(), np.linspace(-12, 12, 49)
    cuts = [
        stuck.with_parameters(stuck.parameters + np.outer(changes, row)).error(X, XOR) for row in np.eye(9)
    ]
    for bowl in cuts[6:]:
        assert abs(changes[bowl.argmin()]) < 1 and min(bowl[0], bowl[-1]) > 1
    for plain in cuts[1], cuts[4]:
        assert np.ptp(plain[changes >= 0]) < 0.001 and plain[0] > 0.9


def test_04_a_higher_rate_is_faster_and_no_more_reliable(stored_output):
    text = stored_output(4)
    assert 0 < numbers(r"frees +(\d+) of 153", text).max() < 8
    slowest, _, *usual = numbers(r"(\d+) of 200 solved", text) / 2
    assert slowest < 5 and all(80 < share < 85 for share in usual)
    assert (np.diff(numbers(r"of 200 solved +median +([\d,]+)", text)[:5]) < 0).all()
    assert 980 <= numbers(r"3 hidden units +(\d+)", text) <= 995


def test_05_the_races(stored_output):
    text = stored_output(5)
    assert percents("gaussian", text).min() > 95 and 60 < percents("relu", text).max() < 90
    assert percents("bipolar", text).max() < 40 and percents("logistic", text)[1] < 5
    assert all((np.diff(percents(name, text)) < 0).all() for name in ("tanh", "arctan"))
    binary, centered, spread, bipolar = numbers(r"AND, inputs.*median +(\d+)", text)
    assert binary > 5 * bipolar and binary > max(centered, spread)
    binary, centered, spread, bipolar = numbers(r"XOR, inputs.*median +(\d+)", text)
    assert 1.8 < binary / bipolar < 2.2 and centered >= binary and spread <= bipolar
    *numbered, one_hot = numbers(r"a hidden layer.*median +(\d+)", text)
    assert min(numbered) > 9 * one_hot
    at_the_limit, pulled_in = numbers(r"positive for (\d+)", text)
    assert at_the_limit > 4 * pulled_in


def test_06_the_best_range_and_the_leak(stored_output):
    text = stored_output(6)
    percent = percents("solved", text)
    assert percent[:4].max() == 0 and set(percent.argsort()[-2:]) == {6, 7} and percent[-2:].max() < 20
    assert numbers(r"largest hidden weight ([\d.]+)", text).max() < 0.1
    assert numbers(r"as before +(\d+)", text) < numbers(r"shuffle=True +(\d+)", text) < 500
    assert np.allclose(numbers(r"online ([\d.]+)%", text), numbers(r"predicted ([\d.]+)%", text), rtol=0.1)
    assert not numbers(r"batch ([\d.]+)%", text).any()


def hidden_growth(starts, **options):
    after = train(starts, X, XOR, **options).network
    return np.median(
        np.linalg.norm(after.weights[0], axis=(1, 2)) / np.linalg.norm(starts.weights[0], axis=(1, 2))
    )


@pytest.mark.parametrize("activation", ["bipolar", "tanh", "arctan"])
def test_06_the_leak_explains_the_failures_of_05(activation):
    starts = Network.random([2, 4, 1], activation, "logistic", count=100, seed=0)
    assert hidden_growth(starts, learning_rate=2, epochs=1200) < 0.1


def test_06_the_binary_network_is_spared():
    starts = Network.random([2, 4, 1], count=100, seed=0)
    tiny = starts.with_parameters(starts.parameters / 50)
    assert hidden_growth(tiny, learning_rate=0.2, epochs=100, shuffle=False) > 1
