"""Read any supported model into a Spec."""

from typing import Any

import numpy as np

from ..core.checks import Array, by_name, whole_number
from ..core.network import Network, one_network
from .from_keras import from_keras
from .from_sklearn import from_sklearn
from .from_torch import from_torch
from .spec import Spec, blank, is_a, one_input


def as_spec(model: Any, example: Any = None) -> Spec:
    """`example` may be an input, which tells the shape that a PyTorch or Keras model expects."""
    if isinstance(model, Network):
        return _from_network(model)
    if is_a(model, "nnviz", "Diagram"):
        return model.spec()
    if is_a(model, "sklearn", "BaseEstimator"):
        return from_sklearn(model)
    if is_a(model, "keras", "Layer"):  # before PyTorch, since a Keras model can be a PyTorch module too
        return from_keras(model, example)
    if is_a(model, "torch", "Module"):
        return from_torch(model, example)
    if isinstance(model, list | tuple | np.ndarray) and np.iterable(model) and len(model) > 1:
        sizes = [whole_number("A layer's size", size) for size in model]
        return Spec([blank(*shape) for shape in zip(sizes[1:], sizes)], [blank(n) for n in sizes[1:]])
    raise TypeError(
        "Expected two or more layer sizes, a Network (such as run.network), a Diagram, or a scikit-learn, "
        f"PyTorch or Keras model, not this {type(model).__name__}."
    )


def _from_network(net: Network) -> Spec:
    def forward(row: Any) -> list[Array]:
        return net.activities(one_input(by_name(row, net.columns, "activities"), net.sizes[0])[None])

    one_network(net)
    signed = [f.low < 0 for f in net.functions]
    return Spec(net.weights, net.biases, forward, {0: net.columns}, signed)
