"""A network's weights and biases as one flat row, which is how the update rules see them."""

from collections.abc import Sequence
from itertools import pairwise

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
