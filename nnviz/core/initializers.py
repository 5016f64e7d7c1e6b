"""Starting weights. Each initializer reshapes one layer's draw from the uniform range ±0.5."""

import numpy as np

from .checks import Array


def uniform(weights: Array, biases: Array, hidden: bool = True) -> tuple[Array, Array]:
    return weights, biases


def nguyen_widrow(weights: Array, biases: Array, hidden: bool = True) -> tuple[Array, Array]:
    """Give every hidden unit's weights the length β, and spread the biases over ±β."""
    if not hidden:
        return weights, biases
    receiving, sending = weights.shape[-2:]
    beta = 0.7 * receiving ** (1 / sending)
    return beta * weights / np.linalg.norm(weights, axis=-1, keepdims=True), 2 * beta * biases


def glorot(weights: Array, biases: Array, hidden: bool = True) -> tuple[Array, Array]:
    """Scale to the layer's size, so that signals neither swell nor fade on their way through."""
    return 2 * np.sqrt(6 / sum(weights.shape[-2:])) * weights, np.zeros_like(biases)


def he(weights: Array, biases: Array, hidden: bool = True) -> tuple[Array, Array]:
    """Variance 2 ÷ fan-in, which makes up for the half of each signal that a ReLU drops."""
    return 2 * np.sqrt(6 / weights.shape[-1]) * weights, np.zeros_like(biases)


def zeros(weights: Array, biases: Array, hidden: bool = True) -> tuple[Array, Array]:
    return np.zeros_like(weights), np.zeros_like(biases)


INITIALIZERS = {init.__name__: init for init in (uniform, nguyen_widrow, glorot, he, zeros)}
