import re

import pytest


def figures(text, start):
    """The numbers on the line that begins with `start`."""
    (line,) = [line for line in text.splitlines() if line.startswith(start)]
    return [float(n.replace(",", "")) for n in re.findall(r"\d[\d,]*\.?\d*", line.removeprefix(start))]


def test_momentum_allows_higher_rates_and_is_best_in_between(stored_output):
    rows = {m: figures(stored_output(7), f"m = {m:.2f}") for m in (0, 0.3, 0.6, 0.9)}
    for m, (highest_rate, _) in rows.items():
        assert highest_rate == pytest.approx(0.35 * (1 + m), abs=0.025)  # the limit of stability
    assert 3 * rows[0.6][1] < rows[0][1] < rows[0.9][1]


def test_the_published_start(stored_output):
    text = stored_output(7)
    assert "plain descent: 387 epochs    momentum 0.9: 38 epochs" in text
    assert "one fixed rate: 335 epochs    delta-bar-delta: 65 epochs" in text
    assert figures(text, "Adam solves XOR")[0] < 65
    assert figures(text, "The rates end")[0] > 5 * 0.8


def test_adam_steps_too_far_until_it_is_corrected(stored_output):
    text = stored_output(7)
    assert re.search(r"\n +1 +0.100 +0.001 +3.16\n +2 +0.190 ", text)
    assert text.count("[-0.2 -0.2 -0.2]") == 2


def assert_comparisons(text):
    plain, heavy = (figures(text, f"{name:25}") for name in ("plain descent", "momentum"))
    assert 8.5 < plain[2] / heavy[2] < 10.5 and 430 < heavy[0] < 570
    assert figures(text, "momentum, Nguyen-Widrow")[0] == 1000

    names = "plain descent", "momentum", "delta-bar-delta", "Adam"
    plain, heavy, adaptive, adam = (figures(text, f"{name:16} η")[3] for name in names)
    assert 10 < heavy < 18 and 10 < adam < 18
    assert 35 < adaptive < plain and 50 < plain < 70

    assert figures(text, "η = 0.001")[0] == 0
    assert figures(text, "η = 0.1 ")[0] > 950
    assert figures(text, "η = 5 ")[0] < 500


def test_the_comparisons(stored_output):
    assert_comparisons(stored_output(7))


def test_the_comparisons_hold_for_other_starts_and_the_pictures_agree_with_the_text(run_lesson):
    then = """
assert max(scores["delta-bar-delta"][:10]) < 100 and rates[9] == 10

failed = [run.network for (eta, _), run in tried.items() if eta > 0.2 and not run.converged]
assert np.mean([np.abs(net.weights[0]).max() < 0.01 for net in failed]) > 0.7

assert train(start, X, t, rule=sign_rule, learning_rate=5, batch_size=None, epochs=60).errors[-1] < 0.05

for gentle in lambda g, eta, _: -eta * np.tanh(g), lambda g, eta, _: -eta * np.clip(g, -0.01, 0.01):
    tries = try_rates(starts[:50], X, t, [0.1, 5], rule=gentle, epochs=200, **batch)
    assert tries[0.1].converged.mean() < 0.1 and tries[5].converged.mean() > 0.9

bare, damped = roll(0.4, 0, 2), roll(0.4, 0.5, 2)
climb = neuron.with_parameters(bare).error(*line)
assert climb[0] < climb[1] < climb[2]
assert np.allclose(bare[1], damped[1]) and neuron.with_parameters(damped[2]).error(*line) < climb[0]
"""
    assert_comparisons(run_lesson(7, {"seed=1)": "seed=3)", "seed=0)": "seed=2)"}, then))
