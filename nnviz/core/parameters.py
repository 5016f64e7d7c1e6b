"""A network's weights and biases as one flat row, which is how the update rules see them.

The row runs unit by unit: a unit's weights, and then its bias. A population has a row for each network.
"""

from collections.abc import Sequence
from itertools import pairwise

import numpy as np

from .arrays import networks_innermost
from .checks import Array


def parameter_count(sizes: Sequence[int]) -> int:
    return sum(receiving * (sending + 1) for sending, receiving in pairwise(sizes))


def matrices(parameters: Array, sizes: Sequence[int]) -> list[Array]:
    """View flat (..., parameters) as a (..., receiving, sending + 1) matrix for each layer."""
    views, start = [], 0
    for sending, receiving in pairwise(sizes):
        end = start + receiving * (sending + 1)
        views.append(parameters[..., start:end].reshape(*parameters.shape[:-1], receiving, sending + 1))
        start = end
    return views


def unflatten(parameters: Array, sizes: Sequence[int]) -> tuple[list[Array], list[Array]]:
    """Views of each layer's weights W, and of its biases b as a column."""
    layers = matrices(parameters, sizes)
    return [layer[..., :-1] for layer in layers], [layer[..., -1:] for layer in layers]


def flatten(W: list[Array], b: list[Array]) -> Array:
    """The opposite of `unflatten`, in a new array of shape (networks, parameters)."""
    networks = len(W[0]) if W[0].ndim == 3 else 1
    if not networks_innermost(W[0]):
        return np.concatenate([np.concatenate(pair, -1).reshape(networks, -1) for pair in zip(W, b)], 1)
    sizes = [W[0].shape[-1], *(weights.shape[-2] for weights in W)]
    rows = np.empty((networks, parameter_count(sizes)), order="F")  # `concatenate` would lose that order
    for layer, weights, biases in zip(matrices(rows, sizes), W, b):
        layer[..., :-1], layer[..., -1:] = weights, biases
    return rows
