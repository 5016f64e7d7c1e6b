import re

import numpy as np


def numbers(pattern, text):
    return [float(number) for number in re.findall(pattern, text)]


def test_likelihood_and_its_delta(stored_output):
    text = stored_output(11)
    assert numbers(r"the likelihood (\S+)", text) == [0.294, 0.0098]
    assert "By nudging, δ = 0.982, and t − y = 0.982.\nUnder squared error, δ = 0.017." in text


def test_the_numbers_that_the_text_quotes(stored_output):
    text = stored_output(11)
    assert "1168 for training" in text and "2,410 weights" in text and "36 test rows" in text
    assert "with 8 of 359 digits wrong" in text
    splits = numbers(r"\d\d\.\d", re.search("Test accuracies: .*", text)[0])
    assert len(splits) == 12 and np.mean(splits) < numbers(r"Test accuracy: (\S+)%, with", text)[0]


def assert_story(text):
    entropy_first, entropy_last, squared_first, squared_last = numbers(r"a median of (\d+)%", text)
    assert 85 <= entropy_first <= 92 and squared_first < entropy_first
    assert abs(entropy_last - squared_last) <= 2
    assert 96 <= numbers(r"Their mean: (\d+)%", text)[0] <= 98

    untouched, noisy, right, left = numbers(r"noise \S+ (\d+)% right", text)
    assert 4 <= untouched - noisy <= 14
    assert 35 <= right <= 60 and 35 <= left <= 60

    assert abs(numbers(r"(\S+)% for nnviz", text)[0] - numbers(r"(\S+)% for scikit", text)[0]) < 2

    wine, leaking, honest = numbers(r"Right on (\d+)%", text)
    assert wine > numbers(r"' gets (\d+)%", text)[0] + 30
    assert numbers(r"Off by (\S+)", text)[0] < 0.8 * numbers(r"is off by (\S+)\.", text)[0]
    assert leaking >= 90 and honest < 65
    assert "'Unnamed: 0' looks like a row number" in text


def test_the_story(stored_output):
    assert_story(stored_output(11))


def test_the_story_holds_for_another_seed(run_lesson):
    assert_story(run_lesson(11, {"seed=0": "seed=1", "default_rng(0)": "default_rng(1)"}))
