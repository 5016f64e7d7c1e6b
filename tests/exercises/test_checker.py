import copy
import itertools
import re
import sys
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
import torch
from hypothesis import given
from hypothesis import strategies as st

from nnviz.exercises import Exercise, check
from nnviz.exercises.checker import NOT_TRIED, RIGHT, WRONG, catalog

CATALOG = catalog()


@pytest.mark.parametrize("number", [number for number in CATALOG if CATALOG[number].mistakes])
def test_no_known_mistake_is_taken_for_another(number):
    for diagnosis, mistaken in CATALOG[number].mistakes.items():
        result = check(number, mistaken)
        assert (result.state, result.message.splitlines()[0]) == (WRONG, diagnosis)


@pytest.mark.parametrize("number", CATALOG)
def test_nonsense_is_never_right_and_never_raises(number):
    exercise = CATALOG[number]
    for nonsense in ("what?", 12345.6, [], {}, object(), np.ones((7, 7)), lambda: 0, lambda *_: 0):
        assert check(number, nonsense).state == WRONG
    if exercise.inputs:
        constant = exercise.expected(*copy.deepcopy(exercise.inputs[0]).values())
        assert check(number, lambda *_: constant).state == WRONG


@pytest.fixture
def double():
    trials = [{"x": np.array([1.0, 2.0])}, {"x": np.array([-3.0, 0.5])}]
    exercise = Exercise(lambda x: 2 * x, trials, starter=lambda x: x, name="0.1")
    return lambda answer: check(exercise, answer)


def test_any_correct_form_passes(double):
    def in_place(x):
        x *= 2
        return x

    for answer in (in_place, in_place, lambda v: [2 * n for n in v], lambda x: (x + x)[:, None]):
        assert double(answer).state == RIGHT


def test_untouched_answers_are_not_tried(double):
    for answer in (..., None, lambda x: ..., lambda x: x * ..., lambda x: [..., 1], lambda x: x):
        assert double(answer).state == NOT_TRIED


def test_a_wrong_answer_shows_input_result_and_expectation(double, capsys):
    double(lambda x: 2 * np.abs(x))
    lines = [" ".join(line.split()) for line in capsys.readouterr().out.splitlines()]
    assert lines == [
        "✗ Exercise 0.1: not right yet.",
        "Input: x = [-3, 0.5]",
        "Got: [6, 1]",
        "Expected: [-6, 1]",
    ]


def test_a_wrong_answer_by_hand_says_where_to_look_and_keeps_the_answer_back():
    message = check("2.1", [0.26, 0.9, 0.36]).message
    assert "Look again at the second hidden unit." in message
    assert "0.16" not in message


def test_the_part_of_a_result_that_is_wrong_is_named():
    def no_output_bias(*arguments):
        return *CATALOG["3.2"].expected(*arguments)[:3], arguments[3]

    assert "Expected:  b_o = " in check("3.2", no_output_bias).message


def test_an_exception_is_shown_with_its_line(double):
    def broken(x):
        return x[5]

    message = double(broken).message
    assert "IndexError" in message
    assert f"Line {broken.__code__.co_firstlineno + 1}, in broken:  return x[5]" in message
    assert double(lambda x: sys.exit()).state == WRONG


def test_an_unknown_exercise_lists_the_choices():
    with pytest.raises(ValueError, match="Choose one of: 1.1, 1.2"):
        check("0.2", 1)


def raises_its_own(x):
    raise ValueError("no ellipsis here")


@pytest.mark.parametrize(
    "answer", [lambda x: x[0.5], lambda x: x["a"], lambda x: x[..., ...], raises_its_own]
)
def test_an_error_that_only_speaks_of_an_ellipsis_is_shown(double, answer):
    result = double(answer)
    assert result.state == WRONG and "ellipsis" in result.message


@pytest.mark.parametrize(
    "answer", [lambda x: np.exp(...), lambda x: (...).T, lambda x: float(...), lambda x: x @ [..., ...]]
)
def test_computing_with_a_blank_is_not_tried(double, answer):
    assert double(answer).state == NOT_TRIED


def test_a_function_that_is_blank_in_some_trials_only_is_wrong(double):
    assert double(lambda x: 2 * x if x[0] > 0 else None).state == WRONG


def test_the_container_does_not_matter():
    table = [[1.5, 2, 3], [4, 5, 6]]
    tensor = torch.tensor(table, requires_grad=True)
    for answer in (
        pd.DataFrame(table),
        tensor,
        list(tensor),
        reversed([table[1], table[0]]),
        map(pd.Series, table),
    ):
        assert check(Exercise(table), answer)
    for answer in (np.transpose(table), np.ravel(table), np.add(table, 1j), itertools.count(), table * 2):
        assert not check(Exercise(table), answer)
    assert not check(Exercise([0, 1]), {0: 5, 1: 6})


def test_axes_of_length_one_count_only_on_request():
    assert check(Exercise([1, 2]), [[1], [2]])
    assert not check(Exercise([1, 2], exact_shape=True), [[1], [2]])


def test_words_dictionaries_and_sets():
    exercise = Exercise({"unit": "ReLU", "dead": {1, 3}, "slope": 0})
    assert check(exercise, {"slope": 0.0, "unit": " relu", "dead": [3, 1]})
    assert not check(exercise, {"slope": 0, "unit": "tanh", "dead": [3, 1]})
    assert not check(exercise, {"slope": 0, "unit": "ReLU", "dead": [3, 3]})
    assert not check(exercise, {"slope": 0, "unit": "ReLU"})


@given(st.floats(-50, 50), st.integers(0, 4), st.sampled_from([-1, 1]))
def test_the_tolerance_is_half_a_unit_in_the_last_decimal_asked_for(value, decimals, side):
    exercise, unit = Exercise(value, decimals=decimals), 10.0**-decimals
    assert check(exercise, round(value, decimals))
    assert check(exercise, value + side * 0.49 * unit)
    assert "That is close" in check(exercise, value + side * 0.7 * unit).message
    assert "That is close" not in check(exercise, value + side * 20 * unit + side * 0.06).message


@pytest.mark.parametrize(
    ("expected", "right", "wrong"),
    [
        (0.675, [0.675, 0.68, 0.67], [0.7, 0.676, 0.69]),
        (0.02, [0.1 * 0.2], [0.016, 0.0201, 0]),
        (1.234e-6, [1.2e-6], [0, 1e-6]),
        (123_456_789, [123_456_789.0], [123_456_790, 123_456_788]),
        (np.inf, [np.inf], [-np.inf, 1e300, np.nan]),
    ],
)
def test_with_no_decimals_an_answer_is_exact_or_correctly_rounded(expected, right, wrong):
    assert all(check(Exercise(expected), answer) for answer in right)
    assert not any(check(Exercise(expected), answer) for answer in wrong)


def test_a_goal_returns_a_verdict_with_or_without_a_remark():
    assert check(Exercise(goal=lambda rate: np.float64(rate) < 1), 0.5)
    assert check(Exercise(goal=lambda rate: (rate < 1, "Too fast.")), 2).message == "Too fast."
    assert check(Exercise(goal=lambda f: f(1) > 0), lambda x: ...).state == NOT_TRIED
    assert "True or False" in check(Exercise(goal=lambda rate: "Too fast."), 2).message


@pytest.mark.parametrize(
    ("options", "advice"),
    [
        ({}, "either expected= or goal="),
        ({"expected": 1, "goal": bool}, "not both"),
        ({"expected": abs}, "give inputs"),
        ({"expected": 1, "inputs": [{"z": 1}]}, "has to be a function"),
        ({"expected": abs, "inputs": [1, 2]}, "a dictionary of arguments"),
        ({"expected": abs, "inputs": {"z": 1}}, "a dictionary of arguments"),
        ({"expected": abs, "inputs": [{"z": 1}], "mistakes": {"Sign.": -1}}, "'Sign.' has to be a function"),
        ({"expected": 1, "mistakes": {-1: "Sign."}}, "the words first"),
        ({"expected": 1, "decimals": 0.01}, "count of digits"),
        ({"expected": [1, 2], "parts": ["a", "b", "c"]}, "3 parts"),
        ({"goal": bool, "mistakes": {"Sign.": -1}}, "judges by itself"),
        ({"expected": lambda z: 1 / z, "inputs": [{"z": 0}]}, "own expected= fails"),
        ({"expected": lambda z: None, "inputs": [{"z": 0}]}, "returns nothing"),
    ],
)
def test_a_fault_in_the_exercise_is_raised_and_not_blamed_on_the_learner(options, advice):
    with pytest.raises((TypeError, ValueError), match=advice):
        check(Exercise(**options), abs)


def test_the_manual_prints_what_it_shows(capsys):
    page = (Path(__file__).parents[2] / "docs/exercises.md").read_text(encoding="utf-8")
    examples, namespace = re.findall(r"```python\n(.*?)```\s*```text\n(.*?)```", page, re.DOTALL), {}
    assert len(examples) == page.count("```python") > 0
    for code, shown in examples:
        exec(code, namespace)
        assert capsys.readouterr().out == shown


def test_a_shape_with_one_axis_is_shown_as_python_writes_it(capsys):
    check(Exercise(expected=lambda shape: len(shape), inputs=[{"shape": (3,)}]), lambda shape: 0)
    assert "shape = (3,)" in capsys.readouterr().out
