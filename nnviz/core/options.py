"""Checks of what `train` is given."""

import copy
from typing import Any

import numpy as np

from . import checks
from .activations import check_derivative
from .checks import Array
from .network import Network


def start(net: object, X: Any) -> Network:
    """A copy of the network to train, which takes its columns' names from `X` if it has none yet."""
    if not isinstance(net, Network):
        raise TypeError(f"Expected a Network, such as Network.random([2, 4, 1]), not {type(net).__name__}.")
    if not np.isfinite(net.parameters).all():
        raise ValueError("The network has a NaN or infinite weight. Start from finite weights.")
    for f in set(net.functions):
        if not f.trusted:
            check_derivative(f)
    copied = net.copy()
    copied.columns = net.columns or checks.column_names(X)
    return copied


def validation(net: Network, pair: Any, patience: int | None) -> tuple[Array, Array] | None:
    if patience is not None:
        checks.whole_number("patience", patience)
        if pair is None:
            raise ValueError("patience watches the validation error, so it needs validation=(X, t) too.")
    if pair is None:
        return None
    if not (isinstance(pair, tuple | list) and len(pair) == 2):
        raise ValueError("validation must be a pair of held-out inputs and targets: validation=(X, t).")
    return copy.deepcopy(net.patterns(pair[0], pair[1], "validation's "))


def batch_size(size: int | None, patterns: int) -> int:
    if size is None:
        return patterns
    if checks.whole_number("batch_size", size) > patterns:
        raise ValueError(f"batch_size is {size}, but there are {patterns} patterns. Use None for all.")
    return int(size)


def target_error(value: Any) -> float | None:
    if np.ndim(value):
        raise ValueError("target_error must be one number, the same for all the networks.")
    return None if value is None else float(checks.setting("target_error", value))


def population_size(net: Network, settings: dict[str, Any]) -> int | None:
    """How many networks there are to train, or None for a single one with no array among its settings."""
    given = {name: checks.setting(name, value) for name, value in settings.items() if value is not None}
    lengths = {name: len(value) for name, value in given.items() if value.ndim}
    if net.count:
        lengths["the population"] = net.count
    if len(set(lengths.values()) - {1}) > 1:
        found = ", ".join(f"{name} has {length}" for name, length in lengths.items())
        raise ValueError(f"Each array needs one value for each network, but {found}.")
    return max(lengths.values(), default=None)
