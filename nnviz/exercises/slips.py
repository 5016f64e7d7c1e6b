"""A logistic network that makes a chosen mistake, or slip, in chosen layers."""

from collections.abc import Callable, Mapping, Sequence
from functools import partial
from typing import Any

import numpy as np

from ..core.activations import ACTIVATIONS
from ..core.checks import Array
from .diagnoses import ACTIVATED_TWICE, NO_BIAS, NO_DERIVATIVE, SLOPE_FROM_Z, TRANSPOSED

logistic = ACTIVATIONS["logistic"]

Slips = Mapping[str, slice]  # each mistake, and the layers of weights that it is made in
EVERY_LAYER, HIDDEN, OUTPUT = slice(None), slice(None, -1), slice(-1, None)
ONE_OF_TWO = {"the output layer": OUTPUT, "the hidden layer": HIDDEN}
SLOPE_SLIPS = (NO_DERIVATIVE, ACTIVATED_TWICE, SLOPE_FROM_Z)
NO_ACTIVATION = "A net input was passed on as it is. Put it through the logistic function first."


def made_in(layer: int, depth: int, slips: Slips | None) -> set[str]:
    return {slip for slip, layers in (slips or {}).items() if layer in range(depth)[layers]}


def variants(
    function: Callable[..., Any], slips: Sequence[str], places: Mapping[str, slice] | None = None
) -> dict[str, Any]:
    """An exercise's mistakes: `function` with each slip made everywhere, then in each place alone."""
    mistakes = {}
    for slip in slips:
        mistakes[slip] = partial(function, slips={slip: EVERY_LAYER})
        for name, layers in (places or {}).items():
            mistakes[f"{slip} Look at {name}."] = partial(function, slips={slip: layers})
    return mistakes


def forward(weights: Any, biases: Any, x: Any, slips: Slips | None = None) -> tuple[list[Array], list[Array]]:
    """The net inputs and the activities of the layers after the inputs."""
    net_inputs, activities = [], [x]
    for layer, (W, b) in enumerate(zip(weights, biases)):
        made = made_in(layer, len(weights), slips)
        z = activities[-1] @ (W if TRANSPOSED in made else W.T)
        if NO_BIAS not in made:
            z = z + b
        net_inputs.append(z)
        activities.append(z if NO_ACTIVATION in made else logistic(z))
    return net_inputs, activities[1:]


def slope(z: Any, made: set[str]) -> Any:
    if NO_DERIVATIVE in made:
        return 1
    if ACTIVATED_TWICE in made:
        return logistic.derivative(logistic(z))
    if SLOPE_FROM_Z in made:
        return z * (1 - z)
    return logistic.derivative(z)


def trial_layers(*sizes: int) -> tuple[list[Array], list[Array]]:
    """Weights and biases that are short to print. None is 0 or ±1, which could hide a factor."""
    rng = np.random.default_rng(sizes)
    choices = [-1.8, -1.5, -1.2, -0.7, -0.4, 0.3, 0.6, 0.8, 1.3, 1.6, 1.9]
    weights = [rng.choice(choices, (receiving, sending)) for sending, receiving in zip(sizes, sizes[1:])]
    return weights, [rng.choice(choices, size) for size in sizes[1:]]


def two_layers(*sizes: int) -> dict[str, Array]:
    (W_h, W_o), (b_h, b_o) = trial_layers(*sizes)
    return {"W_h": W_h, "b_h": b_h, "W_o": W_o, "b_o": b_o}
