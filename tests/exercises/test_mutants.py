"""For every exercise in the notebooks: its printed solution is right in any form, and no slip in it is.

A mutant that `check` calls right needs an excuse. One is that it gives the solution's own result, for a
function on fresh random inputs. The others are in the files evidence_*.py, each a dictionary by exercise:

SECOND_OPINIONS  for a goal, a judge of the answer that was written apart from it
EQUIVALENT       {a mutant's label: why it is right}, which is the only excuse for moving a threshold
SAMPLES          for an exercise that trains, how many of its mutants to try
"""

import copy
import random
import re
import runpy
import signal
import time
from contextlib import contextmanager, suppress
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest

from nnviz.exercises import check
from nnviz.exercises.checker import RIGHT, catalog
from tests.exercises.mutants import mutants
from tests.exercises.solutions import SOLUTIONS

pytestmark = pytest.mark.filterwarnings("ignore")  # a learner's warnings do not stop their code either
each_exercise = pytest.mark.parametrize("number", SOLUTIONS)

EVIDENCE = [runpy.run_path(str(path)) for path in Path(__file__).parent.glob("evidence_*.py")]
SECOND_OPINIONS, EQUIVALENT, SAMPLES = (
    {number: entry for file in EVIDENCE for number, entry in file.get(name, {}).items()}
    for name in ("SECOND_OPINIONS", "EQUIVALENT", "SAMPLES")
)


class Endless(BaseException):
    pass


@contextmanager
def processor_seconds(limit):
    def give_up(*_):
        raise Endless

    before = signal.signal(signal.SIGVTALRM, give_up)
    signal.setitimer(signal.ITIMER_VIRTUAL, limit)
    try:
        yield
    finally:
        signal.setitimer(signal.ITIMER_VIRTUAL, 0)
        signal.signal(signal.SIGVTALRM, before)


def decimals_asked(number):
    asked = re.search(r"(one|two|three|four)\s+decimal", SOLUTIONS[number].question, re.IGNORECASE)
    return asked and ["one", "two", "three", "four"].index(asked[1].lower()) + 1


def alike(a, b, distance=0):
    if isinstance(b, dict):
        return a.keys() == b.keys() and alike([a[key] for key in b], list(b.values()), distance)
    if isinstance(b, list | tuple):
        return len(a) == len(b) and all(alike(*pair, distance) for pair in zip(a, b))
    if isinstance(b, str):
        return a == b
    a, b = np.squeeze(a), np.squeeze(b)
    return a.shape == b.shape and np.allclose(a, b, rtol=1e-7, atol=distance + 1e-12, equal_nan=True)


def redrawn(value, draw):
    """An argument of the same shape with other numbers. Counts, shapes and indices stay."""
    if isinstance(value, float):
        return draw(()).item()
    if isinstance(value, np.ndarray) and value.dtype.kind == "f":
        return draw(value.shape)
    if isinstance(value, list):
        return [redrawn(item, draw) for item in value]
    return value


def fresh_inputs(trials):
    rng = np.random.default_rng(0)
    draws = [
        lambda shape: rng.normal(0, 1, shape),
        lambda shape: rng.normal(0, 1000, shape),
        lambda shape: rng.random(shape),
        lambda shape: rng.integers(-2, 3, shape) / 1,
    ]
    return [[redrawn(value, draw) for value in trial.values()] for trial in trials for draw in draws * 3]


def excused(number, mutant, answer, solution):
    exercise = catalog()[number]
    if mutant.label in EQUIVALENT.get(number, {}):
        return True
    if number in SECOND_OPINIONS:
        return SECOND_OPINIONS[number](answer)
    if not exercise.inputs:
        decimals = decimals_asked(number)
        return alike(answer, solution, 0.5 * 10**-decimals if decimals else 0)
    if mutant.moves_threshold:  # random inputs would seldom land on it
        return False
    return all(
        alike(answer(*copy.deepcopy(arguments)), solution(*copy.deepcopy(arguments)))
        for arguments in fresh_inputs(exercise.inputs)
    )


@each_exercise
def test_no_slip_in_the_printed_solution_is_called_right(number):
    solution = SOLUTIONS[number]
    printed, candidates = solution.answer(), list(mutants(solution.code))
    exercise = replace(catalog()[number], mistakes={})  # naming them takes time, and changes no verdict
    began = time.process_time()
    assert check(exercise, solution.answer()).state == RIGHT
    patience = 0.2 + 20 * (time.process_time() - began)
    if exercise.goal:
        assert SECOND_OPINIONS[number](printed)
    assert set(EQUIVALENT.get(number, {})) <= {mutant.label for mutant in candidates}, "a stale excuse"
    if number in SAMPLES:
        candidates = random.Random(0).sample(candidates, min(SAMPLES[number], len(candidates)))
    passed = []
    for mutant in candidates:
        with suppress(Endless), processor_seconds(patience):
            try:
                answer = solution.answer(mutant.code)
            except Exception:
                continue  # the learner's cell would stop before `check`
            if check(exercise, answer).state == RIGHT:
                passed.append((mutant, answer))
    assert len(passed) < len(candidates)
    assert check(exercise, solution.answer()).state == RIGHT, "a mutant spoiled the lesson's variables"
    unexcused = [mutant.label for mutant, answer in passed if not excused(number, mutant, answer, printed)]
    assert not unexcused, "\n".join(unexcused)


def each_array(value, change):
    if isinstance(value, dict):
        return {key: each_array(item, change) for key, item in value.items()}
    if isinstance(value, list | tuple):
        return [each_array(item, change) for item in value]
    return change(np.asarray(value)) if np.asarray(value).dtype.kind in "biuf" else value


FORMS = {
    "lists": lambda value: each_array(value, np.ndarray.tolist),
    "arrays": lambda value: each_array(value, np.array),
    "single precision": lambda value: each_array(value, lambda array: array.astype(np.float32)),
    "four decimals": lambda value: each_array(value, lambda array: np.round(array / 1, 4)),
    "a tuple": lambda value: tuple(value) if isinstance(value, list) else value,
    "an iterator": lambda value: iter(value) if isinstance(value, list | tuple) else value,
}


@pytest.mark.parametrize("number", [number for number in SOLUTIONS if not catalog()[number].goal])
def test_the_printed_solution_is_right_in_other_forms(number):
    printed = SOLUTIONS[number].answer()
    for name, form in FORMS.items():
        answer = (lambda *given, form=form: form(printed(*given))) if callable(printed) else form(printed)
        assert check(number, answer).state == RIGHT, name


@each_exercise
def test_an_answer_by_hand_is_held_to_the_digits_that_its_question_asks_for(number):
    exercise = catalog()[number]
    assert exercise.inputs or exercise.decimals == decimals_asked(number)


def test_the_catalog_and_the_notebooks_have_the_same_exercises():
    assert sorted(catalog()) == sorted(SOLUTIONS)
