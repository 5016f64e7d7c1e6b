import sys

import numpy as np
import pytest

from nnviz.exercises import check, checker
from nnviz.exercises.checker import NOT_TRIED, RIGHT, WRONG, catalog
from nnviz.exercises.exercise import Exercise

CATALOG = catalog()
MISTAKES = [(n, diagnosis) for n, exercise in CATALOG.items() for diagnosis in exercise.mistakes]


@pytest.mark.parametrize(("number", "diagnosis"), MISTAKES, ids=lambda text: text[:24])
def test_each_known_mistake_is_named(number, diagnosis):
    result = check(number, CATALOG[number].mistakes[diagnosis])
    assert result.state == WRONG
    assert diagnosis in result.message


@pytest.mark.parametrize("number", CATALOG)
def test_nonsense_is_never_right_and_never_raises(number):
    exercise = CATALOG[number]
    for nonsense in ("what?", 12345.6, [], {}, object(), np.ones((7, 7)), lambda: 0, lambda *_: 0):
        assert check(number, nonsense).state == WRONG
    if exercise.inputs:
        constant = checker._outcomes(exercise, exercise.expected)[0]
        assert check(number, lambda *_: constant).state == WRONG


@pytest.fixture
def double(monkeypatch):
    trials = [{"x": np.array([1.0, 2.0])}, {"x": np.array([-3.0, 0.5])}]
    exercise = Exercise(lambda x: 2 * x, trials, starter=lambda x: x)
    monkeypatch.setattr(checker, "catalog", lambda: {"0.1": exercise})
    return lambda answer: check("0.1", answer)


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


def test_an_unknown_exercise_lists_the_choices(double):
    with pytest.raises(ValueError, match="Choose one of: 0.1"):
        check("0.2", 1)
