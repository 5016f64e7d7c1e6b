import re

import pytest


def test_ten_times_the_units_give_a_tenth_of_the_error(stored_output):
    ten, hundred, thousand = map(float, re.findall(r"never off by more than (\S+)", stored_output(10)))
    assert ten / hundred == pytest.approx(10, rel=0.1)
    assert hundred / thousand == pytest.approx(10, rel=0.1)


def test_two_squaring_units_multiply(stored_output):
    assert "6 × 7 = 42\n-1.5 × 200 = -300" in stored_output(10)


def assert_story(text):
    logistic, tanh, glorot = (
        list(map(float, row)) for row in re.findall(r"(\S+) a layer leaves (\S+)", text)
    )
    assert 0.15 <= logistic[0] < 0.2 and logistic[1] < 1e-6
    assert logistic[1] < tanh[1] < 0.1 < glorot[1]

    ranking = re.findall(r"place \d: (.*)", text)
    assert ranking == ["2-30-1, sigmoids", "2-5-1, learned functions", "2-5-1, sigmoids"]


def test_the_gradient_fades_and_learned_functions_come_second(stored_output):
    assert_story(stored_output(10))


def test_the_story_holds_for_other_starts_and_the_pictures_agree_with_the_text(run_lesson):
    then = """
assert medians["2-5-1, learned functions"] < 0.7 * medians["2-5-1, sigmoids"]
assert largest_miss(trained[8]) < largest_miss(by_hand[20])

for name, run in races[3].items():
    assert run.network.parameters.shape == (16, 105), name
typical = {name: np.median(run.solved_at) for name, run in races[3].items()}
assert 0.3 < typical["2-8-8-1"] / typical["2-26-1"] < 0.7
assert races[4]["2-8-8-1"].converged.mean() < 0.7 < 0.9 < races[4]["2-26-1"].converged.mean()

heights, first = learned[0][0], inner_bumps(known)
nudged = [unit(heights + step, first)[0] - unit(heights - step, first)[0] for step in 1e-6 * np.eye(24)]
assert np.allclose(np.transpose(nudged) / 2e-6, unit(heights, first)[1], atol=1e-7)
"""
    assert_story(run_lesson(10, {"seed=0": "seed=1", "seed in range(5)": "seed in range(5, 10)"}, then))
