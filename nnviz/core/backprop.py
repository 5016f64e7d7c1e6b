"""Backpropagation: lesson 03's `step`, for any number of layers.

W, b and f are lists with an entry for each layer after the inputs. As in the lesson, `W[k][j, i]` is the
weight to unit j from unit i. Several patterns can go through at once, side by side as the columns of x.

Read `dot(A, B)` as `A @ B`, and `A.mT` as `A.T`. They differ only for a population, whose arrays have one
more axis in front, so that one network and a thousand take the same code.
"""

from .activations import Activation
from .arrays import dot, sum_columns
from .checks import Array
from .parameters import flatten


def forward(W: list[Array], b: list[Array], f: list[Activation], x: Array) -> tuple[list[Array], list[Array]]:
    """Each layer's net inputs z and activities h. `h[0]` is the input x, and `h[-1]` is the output y."""
    z, h = [], [x]
    for k in range(len(W)):
        z.append(dot(W[k], h[k]) + b[k])
        h.append(f[k].function(z[k]))
    return z, h


def backward(
    W: list[Array], f: list[Activation], z: list[Array], h: list[Array], delta_o: Array
) -> list[Array]:
    """Each layer's δ = −∂E/∂z, given the output's, which for squared error is (t − y) f′(z)."""
    delta = [delta_o]
    for k in reversed(range(len(W) - 1)):
        blame = dot(W[k + 1].mT, delta[0])  # the deltas of the layer above, sent back along the same weights
        delta.insert(0, blame * f[k].slope(z[k], h[k + 1]))
    return delta


def gradient(delta: list[Array], h: list[Array]) -> Array:
    """∂E/∂W = −δ hᵀ and ∂E/∂b = −δ, averaged over the patterns, in the order of `Network.parameters`."""
    for_weights, for_biases = [], []
    for k in range(len(delta)):
        for_weights.append(dot(delta[k], h[k].mT))
        for_biases.append(sum_columns(delta[k]))
    slopes, patterns = flatten(for_weights, for_biases), h[0].shape[-1]
    slopes *= -1 / patterns
    return slopes
