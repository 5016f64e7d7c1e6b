"""A network, or a population of networks of one shape: weights, biases and activation functions."""

import copy
from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from . import checks
from .activations import Activation, ActivationLike, as_activation
from .backprop import Pass
from .checks import Array
from .initializers import INITIALIZERS
from .losses import check_reachable, loss_for
from .parameters import matrices, parameter_count


class Network:
    """Layers of units. `weights[k]` has shape (receiving, sending) and `biases[k]` has (receiving,).

    A population has one more axis in front of both, and `net[i]` picks a member.
    """

    def __init__(
        self,
        weights: Sequence[ArrayLike],
        biases: Sequence[ArrayLike],
        activation: ActivationLike = "logistic",
        output_activation: ActivationLike | None = None,
    ) -> None:
        try:
            self.weights: list[Array] = [np.array(w, dtype=float) for w in weights]
            self.biases: list[Array] = [np.array(b, dtype=float, ndmin=1) for b in biases]
        except (TypeError, ValueError) as error:
            raise ValueError(
                f"Give weights and biases as lists with an array of numbers a layer: {error}"
            ) from None
        self.activation = as_activation(activation)
        self.output_activation = as_activation(output_activation) if output_activation else self.activation
        self._check()

    def _check(self) -> None:
        if not self.weights or len(self.weights) != len(self.biases):
            raise ValueError(
                f"Got {len(self.weights)} weight matrices and {len(self.biases)} bias vectors. Give one of "
                "each for every layer after the inputs; a single neuron is Network([[[w1, w2]]], [[b]])."
            )
        for k, (w, b) in enumerate(zip(self.weights, self.biases)):
            if w.ndim not in (2, 3) or not w.size or w.shape[:-2] != self.weights[0].shape[:-2]:
                raise ValueError(
                    f"weights[{k}] has shape {w.shape}. Give a row for each unit, as in [[1, -1]]."
                )
            if w.shape[:-1] != b.shape or (k and w.shape[-1] != self.weights[k - 1].shape[-2]):
                expected = (*b.shape, self.weights[k - 1].shape[-2] if k else "inputs")
                raise ValueError(
                    f"weights[{k}] has shape {w.shape}, but its biases and inputs call for {expected}. "
                    "Give a row and a bias for each receiving unit. Is the matrix transposed?"
                )
        if any(f.name == "softmax" for f in self.functions[:-1]):
            raise ValueError('Softmax is for the output layer: pass it as output_activation="softmax".')
        if self.output_activation.name == "softmax" and self.sizes[-1] == 1:
            raise ValueError('A lone softmax output is always 1. Use output_activation="logistic".')

    @classmethod
    def random(
        cls,
        sizes: Sequence[int],
        activation: ActivationLike = "logistic",
        output_activation: ActivationLike | None = None,
        *,
        init: str = "uniform",
        seed: int | None = None,
        count: int | None = None,
    ) -> "Network":
        """A new network, or `count` of them. With one seed, a larger population extends a smaller one."""
        if np.ndim(sizes) != 1 or len(sizes) < 2:
            raise ValueError(f"sizes must list the units in each layer, such as [2, 4, 1], not {sizes!r}.")
        sizes = [checks.whole_number("A layer's size", size) for size in sizes]
        initialize = checks.choose("init", init, INITIALIZERS)
        members = () if count is None else (checks.whole_number("count", count),)
        checks.afford(3.0 * (count or 1) * parameter_count(sizes), "Use fewer or smaller networks.")
        drawn = np.random.default_rng(seed).uniform(-0.5, 0.5, (*members, parameter_count(sizes)))
        layers = [
            initialize(m[..., :-1], m[..., -1], hidden=k < len(sizes) - 2)
            for k, m in enumerate(matrices(drawn, sizes))
        ]
        return cls([w for w, _ in layers], [b for _, b in layers], activation, output_activation)

    @property
    def sizes(self) -> list[int]:
        return [self.weights[0].shape[-1], *(w.shape[-2] for w in self.weights)]

    @property
    def count(self) -> int | None:
        """How many members a population has, or None for a single network."""
        return len(self.weights[0]) if self.weights[0].ndim == 3 else None

    @property
    def functions(self) -> list[Activation]:
        """The activation function of each layer after the inputs."""
        return [self.activation] * (len(self.weights) - 1) + [self.output_activation]

    @property
    def parameters(self) -> Array:
        """A flat copy of everything that learns: unit by unit, its weights and then its bias."""
        layers = [np.concatenate([w, b[..., None]], -1) for w, b in zip(self.weights, self.biases)]
        return np.concatenate([m.reshape(*m.shape[:-2], -1) for m in layers], -1)

    def with_parameters(self, parameters: ArrayLike) -> "Network":
        """A network like this one with other `parameters`. Several rows of them make a population."""
        flat, sizes = np.array(parameters, dtype=float, order="C"), self.sizes
        if flat.ndim > 2 or flat.shape[-1:] != (parameter_count(sizes),) or not flat.size:
            raise ValueError(f"Expected rows of {parameter_count(sizes)} parameters, not shape {flat.shape}.")
        other, layers = copy.copy(self), matrices(flat, sizes)
        other.weights, other.biases = [m[..., :-1] for m in layers], [m[..., -1] for m in layers]
        return other

    def copy(self) -> "Network":
        return self.with_parameters(self.parameters)

    def __getitem__(self, members: Any) -> "Network":
        if self.count is None:
            raise TypeError("This is one network. Network.random(..., count=n) makes a population to index.")
        weights, biases = [w[members] for w in self.weights], [b[members] for b in self.biases]
        if not weights[0].size:
            raise ValueError("That picks none of the population's networks. Test a mask with .any() first.")
        return Network(weights, biases, self.activation, self.output_activation)

    def __repr__(self) -> str:
        names = " → ".join(dict.fromkeys(f.name for f in self.functions))
        many = "" if self.count is None else f", {self.count} members"
        return f"<Network {'-'.join(map(str, self.sizes))}, {names}{many}>"

    def patterns(self, X: ArrayLike, y: ArrayLike, role: str = "") -> tuple[Array, Array]:
        """X and y as tables, once they are found to suit this network."""
        inputs = checks.inputs(X, self.sizes[0], f"{role}X")
        targets = checks.targets(y, len(inputs), self.sizes[-1], f"{role}y")
        check_reachable(targets, self.output_activation)
        return inputs, targets

    def passes(self, X: Array) -> Iterator[tuple[slice, Pass]]:
        """Run a checked table forward, in pieces that fit the processor's cache."""
        parameters, sizes, work = np.atleast_2d(self.parameters), self.sizes, None
        step = max(16, 60_000 // (len(parameters) * max(sizes)))
        checks.afford(4.0 * len(parameters) * sum(sizes) * min(step, len(X)), "Use fewer networks.")
        for start in range(0, len(X), step):
            piece = X[start : start + step]
            if work is None or work.patterns != len(piece):
                work = Pass(parameters, sizes, self.functions, len(piece))
            work.forward(piece.T)
            yield slice(start, start + step), work

    @np.errstate(all="ignore")
    def _activities(self, X: Array, first_layer: int) -> list[Array]:
        count, sizes = self.count or 1, self.sizes[1:][first_layer:]
        checks.afford(float(count) * len(X) * sum(sizes), "Use fewer networks or patterns at a time.")
        results = [np.empty((count, len(X), size)) for size in sizes]
        for rows, work in self.passes(X):
            for result, layer in zip(results, work.layers[first_layer:]):
                result[:, rows] = layer.activity.mT
        return results if self.count else [result[0] for result in results]

    def activities(self, X: ArrayLike) -> list[Array]:
        """Every layer's activities, the inputs first, each (patterns, units)."""
        inputs = checks.inputs(X, self.sizes[0])
        return [inputs.copy(), *self._activities(inputs, 0)]

    def predict(self, X: ArrayLike) -> Array:
        """The outputs: (patterns, outputs), or (networks, patterns, outputs) for a population."""
        return self._activities(checks.inputs(X, self.sizes[0]), -1)[0]

    @np.errstate(all="ignore")
    def error(self, X: ArrayLike, y: ArrayLike, loss: str = "squared") -> Any:
        """Σ(t − y)², or the cross-entropy, over all the patterns: a number for each network."""
        score, (inputs, targets) = loss_for(loss, self.output_activation), self.patterns(X, y)
        total = np.zeros(self.count or 1)
        for rows, work in self.passes(inputs):
            top = work.layers[-1]
            total += score(top.f, top.net_input, top.activity, targets[rows].T)[0].sum((1, 2))
        return total if self.count else float(total[0])


def one_network(net: object) -> None:
    """For what can show only a single network."""
    if not isinstance(net, Network) or net.count:
        raise ValueError(f"Expected one Network, such as run.network or a population's net[i], not {net!r}.")
