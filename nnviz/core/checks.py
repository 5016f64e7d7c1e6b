"""Checks made once, at the public door, so that the mathematics behind it can stay bare."""

from collections import Counter
from collections.abc import Mapping, Sequence
from numbers import Integral, Real
from typing import Any, TypeVar

import numpy as np
from numpy.typing import ArrayLike, NDArray

Array = NDArray[np.float64]
Choice = TypeVar("Choice")
MEMORY_LIMIT = 4e9  # bytes


def choose(what: str, name: object, choices: Mapping[str, Choice]) -> Choice:
    if not isinstance(name, str) or name not in choices:
        raise ValueError(f"Unknown {what} {name!r}. Choose one of: {', '.join(choices)}.")
    return choices[name]


def whole_number(what: str, value: Any, least: int = 1) -> int:
    if isinstance(value, bool) or not isinstance(value, Integral) or int(value) < least:
        raise ValueError(f"{what} must be a whole number, {least} or more, not {value!r}.")
    return int(value)


def setting(what: str, value: Any, below: float = np.inf) -> Array:
    """A rate or the like: one number, or a flat array with a number for each network."""
    array = np.array(value)
    if array.dtype.kind not in "iuf" or array.ndim > 1 or not array.size:
        raise ValueError(f"{what} must be a number, or a flat list with one for each network, not {value!r}.")
    if (wrong := array[~((array >= 0) & (array < below))]).size:
        allowed = "finite and not negative" if below == np.inf else f"at least 0 and below {below:g}"
        raise ValueError(f"{what} must be {allowed}, not {wrong[0]:g}.")
    return array.astype(float)


def afford(numbers: float, fix: str) -> None:
    """Refuse to hold this many floats, before any is allocated."""
    if 8 * numbers > MEMORY_LIMIT:
        raise MemoryError(
            f"This needs {8 * numbers / 1e9:,.1f} GB, over the limit of {MEMORY_LIMIT / 1e9:g} GB. {fix}"
        )


def is_missing(value: Any) -> bool:
    return value is None or str(value) == "<NA>" or bool(np.any(value != value))


def table(what: str, data: ArrayLike, columns: int | None = None) -> Array:
    """`data` as floats, a row for each pattern. Flat data is one row, or one column if `columns` is 1."""
    if isinstance(data, Mapping):
        raise ValueError(f"{what} is a dict, whose order means nothing here. Pass pd.DataFrame({what}).")
    if isinstance(data, np.ma.MaskedArray):
        data = np.ma.filled(data.astype(float), np.nan)
    try:
        cells = np.asarray(data)
    except ValueError:
        raise ValueError(
            f"The rows of {what} differ in length. Give each the same number of values."
        ) from None
    if not cells.size:
        raise ValueError(f"{what} is empty. Give at least one pattern.")
    if cells.ndim > 2:
        raise ValueError(
            f"{what} has shape {cells.shape}. Give one flat row a pattern: reshape(len({what}), -1)."
        )
    shape = cells.shape if cells.ndim == 2 else (-1, 1) if columns == 1 else (1, -1)

    def place(row: int, column: int) -> str:
        label = f" ({data.columns[column]!r})" if hasattr(data, "columns") else ""
        return f"row {row}, column {column}{label}, counting from 0"

    if cells.dtype.kind not in "biuf":
        cells = np.array(data, dtype=object).reshape(shape)
        for (row, column), cell in np.ndenumerate(cells):
            if is_missing(cell):
                cells[row, column] = np.nan
            elif not isinstance(cell, Real | np.bool_):
                kind = "text" if isinstance(cell, str) else f"a {type(cell).__name__}"
                raise ValueError(
                    f"{what} holds {kind} ({cell!r:.40}) at {place(row, column)}. "
                    "Drop that column, or make numbers of it, as datasets.one_hot does."
                )
    values = np.ascontiguousarray(cells.reshape(shape), dtype=float)
    if (bad := ~np.isfinite(values)).any():
        row, column = np.argwhere(bad)[0]
        kind = "an infinite" if np.isinf(values[row, column]) else "a missing"
        raise ValueError(f"{what} has {kind} value at {place(row, column)}. Fill it in or drop the row.")
    return values


def column_names(X: Any) -> list[Any] | None:
    """A data frame's labels. The 0, 1, 2, … that pandas gives to a bare array are positions, not names."""
    labels = list(getattr(X, "columns", []))
    return None if labels == list(range(len(labels))) else labels


def by_name(X: Any, columns: Sequence[Any] | None, what: str = "X") -> Any:
    """A frame, or a row with labels, put in the order of `columns`. Data without names is left alone."""
    if columns is None:
        return X
    labels = column_names(X)
    is_row = hasattr(X, "keys") and not hasattr(X, "columns")  # a pandas Series, or a dict
    if is_row and any(isinstance(label, str) for label in X.keys()):  # noqa: SIM118 (a Series yields values)
        labels = list(X.keys())
        if len(columns) == 1 and columns[0] not in labels and hasattr(X, "index"):
            return X  # the only input's column, whose labels are those of the patterns
    if labels is None or (labels == list(columns) and not is_row):
        return X
    counts = Counter(labels)
    for name in columns:
        if counts[name] != 1:
            problem = "no column" if counts[name] == 0 else "more than one column"
            raise ValueError(
                f"{what} has {problem} named {name!r}. The network's inputs are {list(columns)!r:.300}. "
                f"Give it those, or pass np.asarray({what}) to go by position."
            )
    if is_row:
        return np.array([X[name] for name in columns], dtype=object).T
    return X[list(columns)]


def inputs(X: ArrayLike, width: int, what: str = "X") -> Array:
    values = table(what, X, width)
    if values.shape[1] != width:
        fix = (
            f"It looks transposed: pass {what}.T" if len(values) == width else "Give a column for each input"
        )
        raise ValueError(
            f"The network has {width} input(s), but {what} has {values.shape[1]} column(s). {fix}."
        )
    return values


def one_for_each(patterns: int, rows: int, what: str) -> None:
    if rows != patterns:
        raise ValueError(f"There are {patterns} pattern(s), but {what} has {rows} row(s). Give one for each.")


def targets(t: ArrayLike, patterns: int, width: int, what: str = "t") -> Array:
    values = table(what, t, width if patterns == 1 else 1)
    if values.shape == (patterns, width):
        return values
    if values.shape == (width, patterns):
        raise ValueError(f"{what} has shape {values.shape} and looks transposed: pass {what}.T.")
    one_for_each(patterns, len(values), what)
    fix = (
        "For class numbers, use datasets.one_hot(t)"
        if values.shape[1] == 1
        else "Give a column for each output"
    )
    raise ValueError(f"The network has {width} output(s), but {what} has {values.shape[1]} column(s). {fix}.")
