"""Puts a learner's inputs, results and errors into words."""

import traceback
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from .compare import numbers, plain

PACKAGE = str(Path(__file__).parent.parent)


def show(value: Any) -> str:
    value = plain(value)
    if isinstance(value, list) and (array := numbers(value)) is not None and array.size > 30:
        return f"an array of shape {array.shape}"
    if isinstance(value, list | tuple):
        items = [show(item) for item in value[:16]]
        if len(value) > 16:
            items.append("…")
        inside = ", ".join(items)
        if isinstance(value, tuple) and len(value) == 1:
            inside += ","
        return f"[{inside}]" if isinstance(value, list) else f"({inside})"
    if isinstance(value, float):
        return f"{value:z.6g}"
    return getattr(value, "__name__", None) or repr(value)


def arguments(trial: Mapping[str, Any]) -> str:
    return "Input:     " + ", ".join(f"{name} = {show(value)}" for name, value in trial.items())


def crash(error: BaseException) -> str:
    """The error, and the last line of the learner's own that led to it."""
    lines = [f"{type(error).__name__}: {error}"]
    for frame in reversed(traceback.extract_tb(error.__traceback__)):
        if not frame.filename.startswith(PACKAGE) and "site-packages" not in frame.filename:
            lines.append(f"Line {frame.lineno}, in {frame.name}:  {frame.line}")
            break
    return "\n".join(lines)


def beside(score: float, goal: float, decimals: int) -> str:
    """A score with enough decimals to tell it from the goal that it is printed beside."""
    while score != goal and round(score, decimals) == goal:
        decimals += 1
    return f"{score:.{decimals}f}"
