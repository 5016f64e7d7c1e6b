"""Tries a learner's answer and says how it went, whatever the answer does."""

import copy
import re
import textwrap
from collections.abc import Callable
from dataclasses import dataclass
from functools import cache
from importlib import import_module
from pathlib import Path
from typing import Any

import numpy as np

from ..core import checks
from . import report
from .compare import Closeness, exact_or_rounded, numbers, plain, roughly, same, to_decimals
from .exercise import Exercise, blank

NOT_TRIED, WRONG, RIGHT = "not tried yet", "not right yet", "right"
MARKS = {NOT_TRIED: "○", WRONG: "✗", RIGHT: "✓"}


@dataclass(frozen=True)
class Result:
    state: str
    message: str = ""

    def __bool__(self) -> bool:
        return self.state == RIGHT

    def _ipython_display_(self) -> None:
        """Show nothing: `check` has printed it."""


UNFINISHED = Result(NOT_TRIED, "Replace each ... with your code, and run the cell again.")


@cache
def catalog() -> dict[str, Exercise]:
    """The lessons' exercises by number, from every lessons_*.py beside this file."""
    exercises: dict[str, Exercise] = {}
    for file in sorted(Path(__file__).parent.glob("lessons_*.py")):
        exercises |= import_module(f".{file.stem}", __package__).EXERCISES
    return exercises


def check(number: str | Exercise, answer: Any) -> Result:
    """Print whether `answer` is not tried yet, not right yet, or right.

    `number` names one of the lessons' exercises, such as "3.2", or is an `Exercise` of your own.
    """
    if isinstance(number, Exercise):
        exercise, name = number, number.name
    else:
        exercise, name = checks.choose("exercise", str(number), catalog()), number
    with np.errstate(all="ignore"):
        result = _judge(exercise, answer)
    title = f"Exercise {name}".strip()
    print(f"{MARKS[result.state]} {title}: {result.state}.")
    for line in result.message.splitlines():
        indent = " " * (13 if line.startswith(("Input:", "Got:", "Expected:")) else 2)
        print(textwrap.fill(line, 100, initial_indent="  ", subsequent_indent=indent))
    return result


def _judge(exercise: Exercise, answer: Any) -> Result:
    if blank(answer):
        return Result(NOT_TRIED, "Replace each ... with your answer, and run the cell again.")
    if exercise.goal:
        return _judge_goal(exercise.goal, answer)
    if exercise.inputs and not callable(answer):
        return Result(WRONG, "Pass the function itself, by its name and without calling it.")
    expected = _expected(exercise)
    got = _outcomes(exercise, answer)
    if any(_unfinished(outcome) for outcome in got):
        return UNFINISHED
    if all(blank(outcome) for outcome in got):
        return Result(NOT_TRIED, "Replace each ... with your code, and make sure that it returns a result.")
    misses = [k for k in range(len(got)) if not _agree(exercise, got[k], expected[k])]
    if not misses:
        return Result(RIGHT, f"It passed all {len(got)} trials." if len(got) > 1 else "")
    if exercise.starter is not None and _same_slip(
        exercise, got, _outcomes(exercise, exercise.starter), expected
    ):
        return Result(NOT_TRIED, "It still behaves as it did when you got it.")
    if exercise.inputs:
        evidence = _show_trial(exercise, misses[0], got[misses[0]], expected[misses[0]])
    else:
        evidence = _point_at(exercise, got[0], expected[0])
    known = {diagnosis: _outcomes(exercise, mistaken) for diagnosis, mistaken in exercise.mistakes.items()}
    for close in (None, roughly):  # a mistake is still that mistake when it is given with too few digits
        for diagnosis, mistaken in known.items():
            if _same_slip(exercise, got, mistaken, expected, close):
                return Result(WRONG, f"{diagnosis}\n{evidence}")
    return Result(WRONG, evidence)


def _judge_goal(goal: Callable[[Any], Any], answer: Any) -> Result:
    try:
        verdict = goal(answer)
        reached, remark = verdict if isinstance(verdict, tuple) else (verdict, "")
        if not isinstance(plain(reached), bool):
            raise TypeError(f"The goal has to return True or False, and it returned {report.show(reached)}.")
    except (Exception, SystemExit) as error:
        return UNFINISHED if _unfinished(error) else Result(WRONG, report.crash(error))
    return Result(RIGHT if reached else WRONG, str(remark))


def _expected(exercise: Exercise) -> list[Any]:
    """The right outcomes. A fault in them is the author's, so it is raised."""
    outcomes = _outcomes(exercise, exercise.expected)
    if all(outcome is None for outcome in outcomes):
        raise ValueError("The exercise's own expected= returns nothing. Is a return missing?")
    for outcome in outcomes:
        if isinstance(outcome, BaseException):
            raise ValueError("The exercise's own expected= fails on one of its inputs.") from outcome
        if exercise.parts and not (isinstance(outcome, list | tuple) and len(outcome) == len(exercise.parts)):
            raise ValueError(f"The exercise names {len(exercise.parts)} parts, so expected= needs as many.")
    return outcomes


def _outcomes(exercise: Exercise, answer: Any) -> list[Any]:
    """What an answer comes to in each trial: a plain value, or the error that it raised."""
    outcomes: list[Any] = []
    for trial in exercise.inputs or [{}]:
        try:
            value = answer(*copy.deepcopy(list(trial.values()))) if exercise.inputs else answer
            outcomes.append(plain(value))
        except (Exception, SystemExit) as error:
            outcomes.append(error)
    return outcomes


def _unfinished(error: Any) -> bool:
    """Whether this error came of computing with a `...`. An IndexError may speak of one that isn't there."""
    if isinstance(error, NotImplementedError):
        return True
    if isinstance(error, TypeError | AttributeError) and re.search(r"(['\"]|type )ellipsis\b", str(error)):
        return True
    return isinstance(error, BaseException) and _unfinished(error.__context__)


def _agree(exercise: Exercise, got: Any, expected: Any, close: Closeness | None = None) -> bool:
    if close is None:
        close = exact_or_rounded if exercise.decimals is None else to_decimals(exercise.decimals)
    return same(got, expected, close, exercise.exact_shape)


def _same_slip(
    exercise: Exercise,
    got: list[Any],
    mistaken: list[Any],
    expected: list[Any],
    close: Closeness | None = None,
) -> bool:
    """Whether `got` goes wrong just as `mistaken` does, in the trials that `mistaken` could run."""
    trials = [k for k in range(len(got)) if not isinstance(mistaken[k], BaseException)]
    if not all(_agree(exercise, got[k], mistaken[k], close) for k in trials):
        return False
    return not all(_agree(exercise, got[k], expected[k], close) for k in trials)


def _wrong_places(exercise: Exercise, got: Any, expected: Any) -> list[int]:
    if not (isinstance(got, list | tuple) and isinstance(expected, list | tuple)):
        return []
    if len(got) != len(expected):
        return []
    return [k for k in range(len(got)) if not _agree(exercise, got[k], expected[k])]


def _show_trial(exercise: Exercise, trial: int, got: Any, expected: Any) -> str:
    """A function's failed trial, in full."""
    given = report.arguments(exercise.inputs[trial])
    if isinstance(got, BaseException):
        return f"{report.crash(got)}\n{given}"
    name = ""
    places = _wrong_places(exercise, got, expected)
    if places and exercise.parts:
        name, got, expected = f"{exercise.parts[places[0]]} = ", got[places[0]], expected[places[0]]
    return f"{given}\nGot:       {name}{report.show(got)}\nExpected:  {name}{report.show(expected)}"


def _point_at(exercise: Exercise, got: Any, expected: Any) -> str:
    """Working by hand, a learner is told only where to look again."""
    if isinstance(got, BaseException):
        return report.crash(got)
    lines = [f"Got:       {report.show(got)}"]
    if places := _wrong_places(exercise, got, expected):
        names = exercise.parts or [f"no. {k + 1}" for k in range(len(expected))]
        *others, final = [names[k] for k in places]
        listed = f"{', '.join(others)} and {final}" if others else final
        lines.append(f"Look again at {listed}.")
    given, wanted = numbers(got), numbers(expected)
    if wanted is not None and (given is None or given.size != wanted.size):
        lines.append("Give one number." if wanted.size == 1 else f"Give {wanted.size} numbers.")
    short = _agree(exercise, got, expected, roughly)
    if exercise.decimals is None:
        if short:
            lines.append("That is close. Give more digits.")
    elif short or _agree(exercise, got, expected, to_decimals(exercise.decimals, units=1.5)):
        last = f"{10.0**-exercise.decimals:.{exercise.decimals}f}"
        lines.append(f"That is close. Keep more digits as you work, then round to the nearest {last}.")
    return "\n".join(lines)
