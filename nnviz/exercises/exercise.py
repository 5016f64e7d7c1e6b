"""What an exercise expects, and what counts as not having tried it."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import KW_ONLY, dataclass, field
from numbers import Integral
from typing import Any

import numpy as np


@dataclass(frozen=True)
class Exercise:
    """Asks for a value, for a function (give `inputs`), or for anything that passes a `goal`.

    expected:    the right value, or a function that is right.
    inputs:      the trials of a function. Each is a dictionary of its arguments, in order.
    mistakes:    {what to tell the learner: the value or function that this mistake leads to}.
    starter:     for a repair, the broken thing as you hand it over. It counts as not tried.
    goal:        in place of `expected`, a function from the answer to `reached` or `(reached, remark)`.
    decimals:    how many you asked for. Without it, an answer is exact or correctly rounded.
    parts:       names for the items of an answer that is several things.
    exact_shape: whether shapes (n,), (n, 1) and (1, n) count as different.
    name:        what follows the word "Exercise" in the verdict.
    """

    expected: Any = None
    inputs: Sequence[Mapping[str, Any]] = ()
    mistakes: Mapping[str, Any] = field(default_factory=dict)
    _: KW_ONLY
    starter: Any = None
    goal: Callable[[Any], Any] | None = None
    decimals: int | None = None
    parts: Sequence[str] = ()
    exact_shape: bool = False
    name: str = ""

    def __post_init__(self) -> None:
        if (self.expected is None) == (self.goal is None):
            raise ValueError("An Exercise needs either expected= or goal=, and not both.")
        if not isinstance(self.mistakes, Mapping) or not all(isinstance(key, str) for key in self.mistakes):
            raise TypeError('mistakes is a dictionary with the words first: {"The bias is missing.": 0.27}.')
        if not isinstance(self.inputs, Sequence) or not all(isinstance(one, Mapping) for one in self.inputs):
            raise TypeError('inputs is a list with a dictionary of arguments for each trial: [{"z": 0.5}].')
        if self.decimals is not None and not (isinstance(self.decimals, Integral) and self.decimals >= 0):
            raise ValueError(f"decimals is a count of digits, such as 2, not {self.decimals!r}.")
        if self.goal is None:
            self._check_answers()
        elif not callable(self.goal):
            raise TypeError("goal is a function that gets the answer, such as lambda rate: rate < 0.1.")
        elif self.inputs or self.mistakes or self.starter is not None or self.decimals is not None:
            raise ValueError("A goal judges by itself. Leave out inputs, mistakes, starter and decimals.")

    def _check_answers(self) -> None:
        answers = {"expected": self.expected} | {f"The mistake {k!r}": v for k, v in self.mistakes.items()}
        if self.starter is not None:
            answers["starter"] = self.starter
        for what, answer in answers.items():
            if self.inputs and not callable(answer):
                raise TypeError(f"{what} has to be a function, since there are inputs to try it on.")
            if callable(answer) and not self.inputs:
                raise TypeError(f'{what} is a function, so give inputs to try it on: inputs=[{{"z": 0.5}}].')


def blank(value: Any) -> bool:
    """Whether a `...` or a None is left anywhere in it."""
    if isinstance(value, Mapping):
        return blank(list(value.values()))
    if isinstance(value, np.ndarray) and value.dtype == object:
        return blank(value.tolist())
    if isinstance(value, list | tuple | set):
        return any(blank(item) for item in value)
    return value is None or value is ...


def filled(result: Any) -> Any:
    """For a goal: what the learner's code returned, unless that is blank, which counts as not tried."""
    if blank(result):
        raise NotImplementedError
    return result
