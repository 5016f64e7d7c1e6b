"""Update rules: from a gradient to a change of the weights.

A rule is any function `rule(gradient, learning_rate, state)` that returns the change. `gradient` has a row
for each network and a column for each parameter. `state` is a dict, empty when a run starts, in which the
rule keeps what it wants to remember; the rule itself remembers nothing.
"""

import copy
from collections.abc import Callable
from dataclasses import dataclass
from inspect import signature
from typing import Any

import numpy as np

from .checks import Array, setting

State = dict[str, Any]
Rule = Callable[[Array, Array, State], Array]


class BuiltInRule:
    """A rule whose settings may hold one value for each network, and which can drop finished networks."""

    def __post_init__(self) -> None:
        for name, value in vars(self).items():
            setting(name, value, below=np.inf if name == "increase" else 1)

    def map(self, function: Callable[[Any], Array]) -> Any:
        """The same rule with `function` applied to each of its settings."""
        other = copy.copy(self)
        vars(other).update({name: function(value) for name, value in vars(self).items()})
        return other


@dataclass
class GradientDescent(BuiltInRule):
    """Step straight downhill."""

    def __call__(self, gradient: Array, learning_rate: Array, state: State) -> Array:
        return -learning_rate * gradient


@dataclass
class Momentum(BuiltInRule):
    """Step downhill, and repeat a share of the last change."""

    momentum: Any = 0.9

    def __call__(self, gradient: Array, learning_rate: Array, state: State) -> Array:
        state["change"] = self.momentum * state.get("change", 0.0) - learning_rate * gradient
        return state["change"]


@dataclass
class DeltaBarDelta(BuiltInRule):
    """Give each weight its own rate, which grows while its gradient keeps its sign (Jacobs, 1988)."""

    increase: Any = 0.14
    decrease: Any = 0.333
    memory: Any = 0.7

    def __call__(self, gradient: Array, learning_rate: Array, state: State) -> Array:
        mean, rates = state.get("mean", 0.0), state.get("rates", learning_rate)
        agreement = np.sign(gradient) * np.sign(mean)
        state["rates"] = np.where(
            agreement < 0, rates * (1 - self.decrease), rates + self.increase * agreement
        )
        state["mean"] = (1 - self.memory) * gradient + self.memory * mean
        return -state["rates"] * gradient


@dataclass
class Adam(BuiltInRule):
    """Step along the mean gradient, in units of the gradient's typical size (Kingma and Ba, 2015)."""

    beta1: Any = 0.9
    beta2: Any = 0.999
    epsilon: Any = 1e-8

    def __call__(self, gradient: Array, learning_rate: Array, state: State) -> Array:
        steps = state["steps"] = state.get("steps", 0) + 1
        mean = state["mean"] = self.beta1 * state.get("mean", 0.0) + (1 - self.beta1) * gradient
        square = state["square"] = self.beta2 * state.get("square", 0.0) + (1 - self.beta2) * gradient**2
        size = np.sqrt(square / (1 - self.beta2**steps))  # both averages start at 0, and are corrected for it
        return -learning_rate / (1 - self.beta1**steps) * mean / (size + self.epsilon)


def checked(rule: Any, whole_set: bool) -> Rule:
    if rule is None:
        return GradientDescent()
    if not callable(rule) or isinstance(rule, type):
        raise ValueError(
            f"Unknown rule {rule!r}. Choose rules.GradientDescent(), rules.Momentum(0.9), rules.Adam(), "
            "rules.DeltaBarDelta(), or your own function rule(gradient, learning_rate, state)."
        )
    if isinstance(rule, DeltaBarDelta) and not whole_set:
        raise ValueError("DeltaBarDelta compares gradients of the whole training set. Pass batch_size=None.")
    return rule


def settings(rule: Any) -> dict[str, Any]:
    return vars(rule) if isinstance(rule, BuiltInRule) else {}


def try_out(rule: Rule, learning_rate: Array, shape: tuple[int, int]) -> None:
    """Call a learner's rule once, with the shapes that the run will use, and name what is wrong with it."""
    if isinstance(rule, BuiltInRule):
        return
    try:
        signature(rule).bind("gradient", "learning_rate", "state")
    except TypeError:
        raise ValueError("Your rule must take three arguments: (gradient, learning_rate, state).") from None
    gradient = np.ones(shape)
    gradient[:-1] = np.nan  # the other networks' NaNs must not reach the last one
    try:
        change = rule(gradient, learning_rate.copy(), {})
    except Exception as error:
        rate = "a column with a rate for each network" if learning_rate.ndim else "one number"
        error.add_note(f"Your rule was given a gradient of shape {shape}, and as learning_rate {rate}.")
        raise
    if np.shape(change) != shape:
        raise ValueError("Your rule must return the change to make: an array in the shape of the gradient.")
    if len(gradient) > 1 and np.isnan(change[-1]).any():
        raise ValueError(
            "Your rule mixes the networks' gradients. Each row is one network, so give any sum, norm or "
            "maximum axis=-1, keepdims=True."
        )
