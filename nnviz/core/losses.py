"""Ways to score an output, each beside the δ = −∂E/∂z that it gives the output units."""

from collections.abc import Callable

import numpy as np

from .activations import Activation
from .checks import Array, choose

# (activation, net inputs, outputs, targets) -> (error, delta), with a column for each pattern
Loss = Callable[[Activation, Array, Array, Array], tuple[Array, Array]]


def squared(f: Activation, z: Array, y: Array, t: Array) -> tuple[Array, Array]:
    """Reports (t − y)², and descends on half of it, so that no stray 2 is left in the derivative."""
    miss = t - y
    if f.name == "softmax":
        return miss * miss, y * (miss - (miss * y).sum(-2, keepdims=True))
    return miss * miss, miss * f.slope(z, y)


def cross_entropy(f: Activation, z: Array, y: Array, t: Array) -> tuple[Array, Array]:
    """Worked out from z, since a y that has rounded to 0 has no logarithm. The slope f′ cancels."""
    if f.name == "softmax":
        log_total = z.max(-2, keepdims=True) - np.log(y.max(-2, keepdims=True))
        return t * (log_total - z), t - y
    return np.logaddexp(0, z) - t * z, t - y


def loss_for(name: str, output: Activation) -> Loss:
    if name == "cross_entropy" and output.name not in ("logistic", "softmax"):
        raise ValueError(
            f"Cross-entropy scores probabilities, and a {output.name} output is not one. "
            'Use output_activation="logistic" or "softmax", or loss="squared".'
        )
    return choose("loss", name, {"squared": squared, "cross_entropy": cross_entropy})


def check_reachable(targets: Array, output: Activation) -> None:
    """Refuse targets that would train quietly to nonsense."""
    low, high, rounding = targets.min(), targets.max(), 1e-6
    if low < output.low - rounding or high > output.high + rounding:
        fix = 'Rescale them, or use output_activation="linear" for quantities.'
        if low == -1 and high <= 1:
            fix = 'Use output_activation="bipolar", or turn the targets into 0 and 1.'
        elif low >= 0 and (targets == targets.round()).all():
            fix += " If they are class numbers, use datasets.one_hot(t) and an output for each class."
        raise ValueError(
            f"The targets run from {low:g} to {high:g}, but a {output.name} output stays between "
            f"{output.low:.3g} and {output.high:.3g}. {fix}"
        )
    if output.name == "softmax" and not np.allclose(targets.sum(1), 1):
        raise ValueError(
            "Softmax outputs add up to 1, so each row of targets must too. Use datasets.one_hot(t), "
            'or output_activation="logistic" if a pattern can be in several classes.'
        )
