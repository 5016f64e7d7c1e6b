"""One pass laid open for inspection, and the slow way to the same gradient, for checking it."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from . import checks
from .backprop import backward, forward, gradient
from .checks import Array
from .losses import loss_for
from .network import Network


@dataclass(frozen=True)
class Trace:
    """Lists run over the layers. Values on units are (patterns, units); only `activities` has the inputs."""

    activities: list[Array]
    net_inputs: list[Array]
    deltas: list[Array]  # δ = −∂E/∂z, which is (t − y)·f′(z) at an output
    weight_gradients: list[Array]  # ∂E/∂w, the mean over the patterns
    bias_gradients: list[Array]
    gradient: Array  # both, flat, in the order of `Network.parameters`


@np.errstate(all="ignore")
def backpropagate(net: Network, X: ArrayLike, t: ArrayLike, loss: str = "squared") -> Trace:
    """Run patterns forward and their errors backward, and show all the working. No weight changes."""
    inputs, targets = net.patterns(X, t)
    checks.afford(4.0 * (net.count or 1) * sum(net.sizes) * len(inputs), "Use fewer networks or patterns.")
    (W, b), f = net.layers(), net.functions
    z, h = forward(W, b, f, inputs.T)
    _, delta_o = loss_for(loss, f[-1])(f[-1], z[-1], h[-1], targets.T)
    delta = backward(W, f, z, h, delta_o)
    slopes = net.with_parameters(gradient(delta, h).reshape(net.parameters.shape) + 0.0)  # never a −0
    return Trace(
        activities=[layer.mT.copy() for layer in h],
        net_inputs=[layer.mT for layer in z],
        deltas=[layer.mT + 0.0 for layer in delta],
        weight_gradients=slopes.weights,
        bias_gradients=slopes.biases,
        gradient=slopes.parameters,
    )


def numerical_gradient(
    net: Network, X: ArrayLike, t: ArrayLike, loss: str = "squared", nudge: float = 1e-5
) -> Array:
    """`Trace.gradient` by finite differences: nudge each parameter both ways and watch the error."""
    inputs, targets = net.patterns(X, t)
    center = net.parameters
    slopes = np.empty_like(center)
    for k in range(center.shape[-1]):
        step = np.zeros(center.shape[-1])
        step[k] = nudge
        up, down = (net.with_parameters(center + side).error(inputs, targets, loss) for side in (step, -step))
        slopes[..., k] = (up - down) / (2 * nudge)
    return slopes / len(inputs) / (2 if loss == "squared" else 1)
