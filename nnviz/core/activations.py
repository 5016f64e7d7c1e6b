"""Activation functions, each beside its derivative."""

from collections.abc import Callable
from dataclasses import dataclass, field, replace
from functools import partial
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from .checks import Array, choose

Function = Callable[[Array], Array]
ONE = np.array(1.0)  # NumPy would convert a plain 1 anew at every step of training


@dataclass(frozen=True)
class Activation:
    """`function(z)` gives the activity h. `slope(z, h)` gets both, since many slopes are simplest from h."""

    name: str
    function: Function = field(repr=False)
    slope: Callable[[Array, Array], Array] = field(repr=False)
    low: float = -np.inf
    high: float = np.inf
    trusted: bool = field(
        default=True, repr=False
    )  # otherwise training first compares the slope with a nudge

    @property
    def bounded(self) -> bool:
        """Whether its range is narrow enough to serve as a color scale."""
        return self.high - self.low < 10

    @np.errstate(over="ignore")
    def __call__(self, net_input: ArrayLike) -> Array:
        """Takes a row for each pattern, and hands each to `function` as a column, as a layer does."""
        return self.function(np.array(net_input, dtype=float)[..., None])[..., 0][()]

    @np.errstate(over="ignore")
    def derivative(self, net_input: ArrayLike) -> Array:
        return self.slope(np.asarray(net_input, dtype=float), self(net_input))

    def __reduce_ex__(self, protocol: Any) -> Any:
        """Pickle a built-in activation by its name, since its lambdas cannot be."""
        built_in = ACTIVATIONS.get(self.name) is self
        return (as_activation, (self.name,)) if built_in else super().__reduce_ex__(protocol)


def softmax(z: Array) -> Array:
    grown = np.exp(z - z.max(-2, keepdims=True))  # each pattern is a column
    return grown / grown.sum(-2, keepdims=True)


ACTIVATIONS = {
    activation.name: activation
    for activation in [
        Activation("logistic", lambda z: ONE / (ONE + np.exp(-z)), lambda z, h: h * (ONE - h), 0, 1),
        # tanh(z / 2) is 2 / (1 + exp(-z)) - 1, in fewer steps.
        Activation("bipolar", lambda z: np.tanh(0.5 * z), lambda z, h: 0.5 * (ONE - h * h), -1, 1),
        Activation("tanh", np.tanh, lambda z, h: ONE - h * h, -1, 1),
        Activation("relu", lambda z: np.maximum(z, 0.0), lambda z, h: np.sign(h), 0),
        Activation("linear", lambda z: z, lambda z, h: np.ones_like(z)),
        Activation("arctan", np.arctan, lambda z, h: 1.0 / (1.0 + z * z), -np.pi / 2, np.pi / 2),
        Activation("gaussian", lambda z: np.exp(-z * z), lambda z, h: -2.0 * z * h, 0, 1),
        # Each softmax output also depends on the others' net inputs: `losses` accounts for that.
        Activation("softmax", softmax, lambda z, h: h * (ONE - h), 0, 1),
    ]
}
ActivationLike = str | Activation | tuple[Function, Function]


def as_activation(choice: ActivationLike) -> Activation:
    """Look up a name, or wrap a learner's `(function, derivative)`, both functions of the net input."""
    if isinstance(choice, Activation):
        return choice
    if callable(choice):
        raise ValueError("An activation of your own needs its derivative: pass (function, derivative).")
    if isinstance(choice, tuple | list) and len(choice) == 2 and all(map(callable, choice)):
        return replace(surrogate(*choice), trusted=False)
    return choose("activation", choice, ACTIVATIONS | {"sigmoid": ACTIVATIONS["logistic"]})


def surrogate(function: Function, derivative: Function) -> Activation:
    """An activation whose `derivative` need not be the true one, such as a step with a made-up slope."""
    forward, slope = partial(_apply, function), partial(_apply, derivative)
    probe = np.linspace(-1, 1, 6).reshape(1, 2, 3)
    far = np.geomspace(1e-3, 1e12, 300)
    try:
        with np.errstate(all="ignore"):
            forward(probe), slope(probe)
            reach = forward(np.concatenate([-far, [0], far]))
    except (TypeError, ValueError) as error:
        raise ValueError(
            "Your activation and its derivative must each take one array of net inputs and work on every "
            f"element: use np.where for `if`, and np.exp for math.exp. Trying them gave: {error}"
        ) from error
    low, high = np.nanmin(reach), np.nanmax(reach)  # its limits, as far as a wide sweep can tell
    margin = 0.01 * min(high - low, 1)
    name = getattr(function, "__name__", "custom").replace("<lambda>", "custom")
    return Activation(
        f"your {name}" if name in ACTIVATIONS else name, forward, slope, low - margin, high + margin
    )


def _apply(function: Function, z: Array, _h: Array | None = None) -> Array:
    """A learner's function may return booleans or a single number, or write into its argument."""
    result = np.empty_like(z)
    result[...] = function(z.copy(order="K"))
    return result


@np.errstate(all="ignore")
def check_derivative(f: Activation) -> None:
    """Refuse a derivative that disagrees with nudging. One miss is forgiven, since it may lie on a corner."""
    z = np.linspace(-2.93, 3.07, 25)
    nudged = (f(z + 1e-3) - f(z - 1e-3)) / 2e-3

    def misses(slope: Array) -> Array:
        return np.where(np.isfinite(nudged), ~np.isclose(slope, nudged, rtol=0.01, atol=1e-3), False)

    wrong = np.flatnonzero(misses(f.derivative(z)))
    if len(wrong) > 1:
        k = wrong[len(wrong) // 2]
        fix = "Check its formula."
        if not misses(f.derivative(f(z))).any():
            fix = "It is written in terms of the output: make it a function of the net input z."
        raise ValueError(
            f"The derivative does not belong to the activation {f.name!r}: at z = {z[k]:.2f} it gives "
            f"{f.derivative(z)[k]:.3g}, but nudging z gives {nudged[k]:.3g}. {fix} "
            "To use another slope on purpose, pass nnviz.surrogate(function, derivative)."
        )
