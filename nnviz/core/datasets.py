"""Small problems to learn, and ways to prepare a table. Each problem is (X, t), a row for each pattern."""

from collections.abc import Iterable
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from . import checks
from .checks import Array

Data = tuple[Array, Array]


def gate(name: str, coding: str = "binary") -> Data:
    """The truth table of "and", "or" or "xor", in the order 11, 10, 01, 00. "bipolar" writes −1 for 0."""
    answers = checks.choose("gate", name, {"and": [1, 0, 0, 0], "or": [1, 1, 1, 0], "xor": [0, 1, 1, 0]})
    off = checks.choose("coding", coding, {"binary": 0.0, "bipolar": -1.0})
    return np.where([[1, 1], [1, 0], [0, 1], [0, 0]], 1.0, off), np.where(answers, 1.0, off)[:, None]


def xor(coding: str = "binary") -> Data:
    return gate("xor", coding)


# The clouds below lie in about ±1, with targets from 0 to 1. `noise` jitters the points after labeling them.


def _start(count: int, seed: int | None) -> tuple[np.random.Generator, Array]:
    checks.afford(10.0 * checks.whole_number("count", count), "Use fewer patterns.")
    return np.random.default_rng(seed), np.resize([0.0, 1.0], count)


def _jitter(X: Array, t: ArrayLike, noise: float, rng: np.random.Generator) -> Data:
    return X + rng.normal(0, checks.setting("noise", noise), X.shape), np.array(t, dtype=float)[:, None]


def _polar(radius: Array, angle: Array) -> Array:
    return radius[:, None] * np.column_stack([np.cos(angle), np.sin(angle)])


def quadrants(count: int = 200, noise: float = 0.0, seed: int | None = 0) -> Data:
    """XOR as a cloud: 1 where the two inputs differ in sign."""
    rng, _ = _start(count, seed)
    X = rng.uniform(0.06, 1, (count, 2)) * rng.choice([-1, 1], (count, 2))
    return _jitter(X, X[:, 0] * X[:, 1] < 0, noise, rng)


def circle(count: int = 200, noise: float = 0.0, seed: int | None = 0) -> Data:
    """A disk of 1s inside a ring of 0s."""
    rng, t = _start(count, seed)
    radius = np.where(t, 0.5 * np.sqrt(rng.random(count)), rng.uniform(0.7, 1, count))
    return _jitter(_polar(radius, rng.uniform(0, 2 * np.pi, count)), t, noise, rng)


def blobs(count: int = 200, noise: float = 0.0, seed: int | None = 0) -> Data:
    """Two clusters that a line can separate."""
    rng, t = _start(count, seed)
    return _jitter(rng.normal(0.9 * (t[:, None] - 0.5), 0.18, (count, 2)), t, noise, rng)


def spiral(count: int = 200, noise: float = 0.0, seed: int | None = 0) -> Data:
    """Two arms that wind around each other one and a half times."""
    rng, t = _start(count, seed)
    along = np.linspace(0.08, 1, count)
    return _jitter(_polar(along, np.pi * (3 * along + t)), t, noise, rng)


def hills(count: int = 200, noise: float = 0.0, seed: int | None = 0) -> Data:
    """A smooth surface with a hill and a hollow, for regression."""
    rng, _ = _start(count, seed)
    X = rng.uniform(-1, 1, (count, 2))
    return _jitter(X, 0.5 + 0.45 * np.sin(np.pi * X[:, 0]) * np.cos(1.5 * X[:, 1]), noise, rng)


def one_hot(labels: ArrayLike, classes: Iterable[Any] | None = None) -> Array:
    """A column for each of `classes` (by default the labels found, sorted), with a 1 in the label's own."""
    found = _plain_labels("labels", labels)
    if classes is None:
        names = sorted(set(found), key=lambda label: (isinstance(label, str), label))  # numbers, then text
    else:
        names = list(dict.fromkeys(_plain_labels("classes", list(classes))))
    column = {name: k for k, name in enumerate(names)}
    if unknown := [label for label in found if label not in column]:
        raise ValueError(f"The label {unknown[0]!r} is not among the classes {names}. Add it to them.")
    checks.afford(float(len(found)) * len(names), "Are these labels really classes?")
    table = np.zeros((len(found), len(names)))
    table[np.arange(len(found)), [column[label] for label in found]] = 1
    return table


def _plain_labels(what: str, labels: Any) -> list[Any]:
    """As Python's own numbers and strings, since two tensors of one value would count as two classes."""
    values = np.asarray(labels, dtype=object)
    if not values.size or values.size != len(np.atleast_1d(values)):
        raise ValueError(f"{what} has shape {values.shape}. Give a flat list of labels.")
    plain = [label.item() if hasattr(label, "item") else label for label in values.ravel()]
    for row, label in enumerate(plain):
        if checks.is_missing(label):
            raise ValueError(f"{what} has a missing value at row {row}. Fill it in or drop the row.")
    return plain


def split(X: Any, t: Any, *held_out: float, seed: int | None = 0) -> list[tuple[Any, Any]]:
    """Shuffle, and cut into a training pair followed by a pair for each share in `held_out`.

    Data frames, series and text stay what they are. Other data becomes a table of numbers.
    """
    X, t = _rows("X", X), _rows("t", t)
    checks.one_for_each(len(X), len(t), "t")
    counts = [round(share * len(X)) for share in held_out]
    if not counts or min(counts) < 1 or sum(counts) >= len(X):
        raise ValueError(
            f"Shares of {held_out} leave a set of the {len(X)} patterns empty. "
            "Give one share for each held-out set, none of them 0, as in split(X, t, 0.2)."
        )
    cuts = np.cumsum([len(X) - sum(counts), *counts[:-1]])
    parts = np.split(np.random.default_rng(seed).permutation(len(X)), cuts)
    return [(getattr(X, "iloc", X)[rows], getattr(t, "iloc", t)[rows]) for rows in parts]


def _rows(what: str, data: Any) -> Any:
    if hasattr(data, "columns") or hasattr(data, "iloc"):
        return data
    if not isinstance(data, np.ndarray) or data.dtype.kind not in "biuf":
        cells = np.asarray(data, dtype=object)
        if any(isinstance(cell, str) for cell in cells.flat):
            return cells
    return checks.table(what, data, 1)
