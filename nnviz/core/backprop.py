"""The forward pass and the backward pass: the whole algorithm is `Pass.forward` and `Pass.backward`.

Every array here has the networks on its first axis, so one network and a thousand take the same code.
Patterns are columns, and a bias is the weight from an extra unit that is always on.
"""

from collections.abc import Callable, Sequence
from functools import partial
from itertools import pairwise
from typing import Literal

import numpy as np

from .activations import Activation
from .checks import Array
from .losses import Loss
from .parameters import matrices, parameter_count


def memory_order(networks: int, sizes: Sequence[int], patterns: int) -> Literal["C", "F"]:
    """NumPy is quick along long runs of memory. With many tiny matrices, the long axis is the networks."""
    return "F" if networks >= 24 and parameter_count(sizes) * patterns <= 100 * len(sizes) else "C"


def matrix_product(order: str, inner: int, shared: bool = False) -> Callable[..., Array]:
    """`a @ b` for each network, in whichever of NumPy's spellings is quickest."""
    if inner == 1:
        return np.multiply
    if order == "C":
        return np.matmul
    if shared:  # they all have the same `b`, so the networks can stand in for the rows of `a`
        return partial(np.matmul, axes=[(0, 2), (1, 2), (0, 2)])
    return partial(np.einsum, "nij,njk->nik")


class Layer:
    """One layer's arrays. They are made once, because making an array costs as much as using it."""

    def __init__(self, f: Activation, weights: Array, gradient: Array, sending: Array, rows: Array) -> None:
        order = "C" if rows.flags.c_contiguous else "F"
        self.sum_over_senders = matrix_product(order, weights.shape[2], shared=len(sending) == 1)
        self.sum_over_units = matrix_product(order, weights.shape[1])
        self.sum_over_patterns = matrix_product(order, rows.shape[2], shared=len(sending) == 1)
        self.f, self.weights, self.gradient = f, weights, gradient
        self.sending, self.sending_T = sending, sending.mT  # what comes in, the always-on unit included
        self.weights_T = weights[..., :-1].mT  # no blame travels back to the always-on unit
        self.activity = rows[:, :-1]
        self.net_input = np.empty_like(self.activity)
        self.blame = self.net_input  # ∂E/∂z, which is the lessons' δ with its sign turned


class Pass:
    """Runs batches of `patterns` patterns through `parameters`, (networks, parameters), which it views."""

    def __init__(
        self, parameters: Array, sizes: Sequence[int], activations: Sequence[Activation], patterns: int
    ) -> None:
        order: Literal["C", "F"] = "C" if parameters.flags.c_contiguous else "F"
        self.gradient = np.empty_like(parameters)
        self.patterns = patterns
        rows = [np.ones((1, sizes[0] + 1, patterns))]  # all the networks share their inputs
        rows += [np.ones((len(parameters), size + 1, patterns), order=order) for size in sizes[1:]]
        self.inputs = rows[0][:, :-1]
        parts = activations, matrices(parameters, sizes), matrices(self.gradient, sizes), rows, rows[1:]
        self.layers = [Layer(*layer) for layer in zip(*parts)]
        self.backwards = list(pairwise(reversed(self.layers)))

    def forward(self, x: Array) -> None:
        self.inputs[...] = x
        for layer in self.layers:
            layer.sum_over_senders(layer.weights, layer.sending, out=layer.net_input)
            layer.f.function(layer.net_input, out=layer.activity)

    def backward(self, target: Array, loss: Loss, scale: Array | float) -> Array:
        """After `forward`: return each output's error, and put the batch's summed gradient in `gradient`.

        The sum comes out times `scale`, since every step below is linear in the output's blame.
        """
        top = self.layers[-1]
        error, blame = loss(top.f, top.net_input, top.activity, target)
        top.blame = scale * blame
        for above, layer in self.backwards:
            layer.blame = above.sum_over_units(above.weights_T, above.blame)
            layer.blame *= layer.f.slope(layer.net_input, layer.activity)
        for layer in self.layers:
            layer.sum_over_patterns(layer.blame, layer.sending_T, out=layer.gradient)
        return error
