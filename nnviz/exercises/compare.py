"""When two answers are the same, whatever form each was given in."""

from collections import deque
from collections.abc import Callable, Iterator, Mapping, ValuesView
from functools import partial
from itertools import islice
from typing import Any

import numpy as np

from ..core.checks import Array

Closeness = Callable[[Array, Array], Any]  # (got, expected) -> a verdict for each number
LONGEST = 100_000  # items taken from an iterator, which may never end


def plain(value: Any) -> Any:
    """A copy made of Python's own lists, tuples and numbers, from arrays, tensors, frames or iterators."""
    if isinstance(value, Iterator):
        value = list(islice(value, LONGEST))
    if isinstance(value, Mapping):
        return {key: plain(item) for key, item in value.items()}
    if isinstance(value, tuple):
        return tuple(plain(item) for item in value)
    if isinstance(value, list | range | deque | ValuesView):
        return [plain(item) for item in value]
    if isinstance(value, type):
        return value
    if hasattr(value, "tolist"):
        listed = value.tolist()
        return plain(listed) if getattr(value, "dtype", None) == np.dtype(object) else listed
    if hasattr(value, "__array__"):
        return plain(np.asarray(value))
    return value


def numbers(value: Any) -> Array | None:
    """A plain value as one array, if it is real numbers in rows of equal length."""
    if isinstance(value, list | tuple):
        rows = [row for row in map(numbers, value) if row is not None]
        if len(rows) < len(value) or len({row.shape for row in rows}) > 1:
            return None
        return np.array(rows)
    try:
        return np.array(float(value))
    except (TypeError, ValueError, OverflowError):
        return None


def same(got: Any, expected: Any, close: Closeness, exact_shape: bool = False) -> bool:
    """Compare two plain values: numbers by `close`, and text regardless of case and outer spaces."""
    if isinstance(expected, str):
        return str(got).strip().casefold() == expected.strip().casefold()
    if isinstance(expected, dict):
        if not isinstance(got, dict) or got.keys() != expected.keys():
            return False
        return all(same(got[key], expected[key], close, exact_shape) for key in expected)
    if isinstance(expected, set | frozenset):
        if not isinstance(got, set | frozenset | list | tuple) or len(got) != len(expected):
            return False
        return all(any(same(item, wanted, close) for item in got) for wanted in expected)
    a, b = numbers(got), numbers(expected)
    if a is not None and b is not None:
        if not exact_shape:
            a, b = a.squeeze(), b.squeeze()
        return a.shape == b.shape and bool(np.all(close(a, b)))
    if isinstance(expected, list | tuple):
        if not isinstance(got, list | tuple) or len(got) != len(expected):
            return False
        return all(same(item, wanted, close, exact_shape) for item, wanted in zip(got, expected))
    return bool(got == expected)


def within(got: Array, expected: Array, distance: Any) -> Any:
    # The computer's own rounding, in single precision too. It never excuses a count that is off by one.
    slack = np.minimum(3e-7 * np.abs(expected), 0.1 + 1e-14 * np.abs(expected))
    near = np.isfinite(expected) & (np.abs(got - expected) <= distance + slack)
    return near | (got == expected) | (np.isnan(got) & np.isnan(expected))


def to_decimals(decimals: int, units: float = 0.5) -> Closeness:
    """Off by no more than `units` in the last decimal. Rounding explains half a unit."""
    return partial(within, distance=units * 10.0**-decimals)


def exact_or_rounded(got: Array, expected: Array, fewest: int = 2) -> Any:
    """Exact, or correctly rounded to `fewest` or more decimals that keep two significant digits."""
    unit = 10.0 ** -np.arange(fewest, 12)  # of the last decimal; each is tried along a new last axis
    a, b = got[..., None], expected[..., None]
    is_round = within(a, np.round(a / unit) * unit, 0)
    rounded = is_round & within(a, b, unit / 2) & (np.abs(b) >= 10 * unit)
    return within(got, expected, 1e-12) | rounded.any(axis=-1)


roughly = partial(exact_or_rounded, fewest=1)
