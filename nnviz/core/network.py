"""A network, or a population of networks of one shape: weights, biases and activation functions."""

import copy
from collections.abc import Iterable, Iterator, Sequence
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from . import checks
from .activations import Activation, ActivationLike, as_activation
from .backprop import forward
from .checks import Array
from .initializers import INITIALIZERS
from .losses import Loss, check_reachable, loss_for
from .parameters import flatten, parameter_count, unflatten


class Network:
    """Layers of units. `weights[k]` has shape (receiving, sending) and `biases[k]` has (receiving,).

    A population has one more axis in front of both, and `net[i]` picks a member. `columns` names the
    inputs, as training on a data frame does, and any frame that the network is given is then read by name.
    """

    columns: list[Any] | None = None

    def __init__(
        self,
        weights: Sequence[ArrayLike],
        biases: Sequence[ArrayLike],
        activation: ActivationLike = "logistic",
        output_activation: ActivationLike | None = None,
        *,
        columns: Iterable[Any] | None = None,
    ) -> None:
        try:
            self.weights: list[Array] = [np.array(w, dtype=float) for w in weights]
            self.biases: list[Array] = [np.array(b, dtype=float, ndmin=1) for b in biases]
        except (TypeError, ValueError) as error:
            raise ValueError(
                f"Give weights and biases as lists with an array of numbers a layer: {error}"
            ) from None
        for k, (w, b) in enumerate(zip(self.weights, self.biases)):
            if b.shape == (*w.shape[:-1], 1):  # some books write the biases as a column
                self.biases[k] = b[..., 0]
        self.activation: Any = activation
        self.output_activation: Any = output_activation or self.activation
        self.columns = None if columns is None else [c.item() if hasattr(c, "item") else c for c in columns]
        self._check()

    def __setattr__(self, name: str, value: Any) -> None:
        """An activation may be given by its name, also later on: `net.activation = "tanh"`."""
        is_activation = name in ("activation", "output_activation")
        super().__setattr__(name, as_activation(value) if is_activation else value)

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
                senders = f", and the layer before has {self.weights[k - 1].shape[-2]} unit(s)" if k else ""
                raise ValueError(
                    f"weights[{k}] has shape {w.shape}, but biases[{k}] has shape {b.shape}{senders}. "
                    "Give a row and a bias for each receiving unit. Is the matrix transposed?"
                )
        if self.columns is not None and len(self.columns) != self.sizes[0]:
            raise ValueError(f"Got {len(self.columns)} columns for {self.sizes[0]} input(s). Name each one.")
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
            initialize(W, b[..., 0], hidden=k < len(sizes) - 2)
            for k, (W, b) in enumerate(zip(*unflatten(drawn, sizes)))
        ]
        activation = as_activation(activation)
        if output_activation is None and activation.name == "relu" and len(sizes) > 2:
            output_activation = "linear"  # a ReLU output that falls below 0 never learns again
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
        rows = flatten(*self.layers())
        return rows if self.count else rows[0]

    def layers(self) -> tuple[list[Array], list[Array]]:
        """W and b as `backprop` takes them, with each layer's biases as a column."""
        return self.weights, [np.asarray(b)[..., None] for b in self.biases]

    def with_parameters(self, parameters: ArrayLike) -> "Network":
        """A network like this one with other `parameters`. Several rows of them make a population."""
        flat, sizes = np.array(parameters, dtype=float, order="C"), self.sizes
        if flat.ndim > 2 or flat.shape[-1:] != (parameter_count(sizes),) or not flat.size:
            raise ValueError(f"Expected rows of {parameter_count(sizes)} parameters, not shape {flat.shape}.")
        other, (W, b) = copy.copy(self), unflatten(flat, sizes)
        other.weights, other.biases = W, [column[..., 0] for column in b]
        return other

    def copy(self) -> "Network":
        return self.with_parameters(self.parameters)

    def __getitem__(self, members: Any) -> "Network":
        if self.count is None:
            raise TypeError("This is one network. Network.random(..., count=n) makes a population to index.")
        weights, biases = [w[members] for w in self.weights], [b[members] for b in self.biases]
        if not weights[0].size:
            raise ValueError("That picks none of the population's networks. Test a mask with .any() first.")
        return Network(weights, biases, self.activation, self.output_activation, columns=self.columns)

    def __repr__(self) -> str:
        names = " → ".join(dict.fromkeys(f.name for f in self.functions))
        many = "" if self.count is None else f", {self.count} members"
        return f"<Network {'-'.join(map(str, self.sizes))}, {names}{many}>"

    def inputs(self, X: Any, what: str = "X") -> Array:
        """X as a table with a column for each input, matched by name where both have names."""
        return checks.inputs(checks.by_name(X, self.columns, what), self.sizes[0], what)

    def patterns(self, X: ArrayLike, t: ArrayLike, role: str = "") -> tuple[Array, Array]:
        """X and t as tables, once they are found to suit this network."""
        inputs = self.inputs(X, f"{role}X")
        targets = checks.targets(t, len(inputs), self.sizes[-1], f"{role}t")
        check_reachable(targets, self.output_activation)
        return inputs, targets

    def in_pieces(self, X: Array) -> Iterator[tuple[slice, list[Array], list[Array]]]:
        """Run a checked table forward in pieces that fit the processor's cache. Yields the rows, z and h."""
        (W, b), f = self.layers(), self.functions
        step = max(4, 60_000 // ((self.count or 1) * max(self.sizes)))
        for start in range(0, len(X), step):
            rows = slice(start, start + step)
            yield rows, *forward(W, b, f, X[rows].T)

    @np.errstate(all="ignore")
    def _activities(self, X: Array, layers: int) -> list[Array]:
        """Those of the last few layers."""
        members, sizes = self.weights[0].shape[:-2], self.sizes[-layers:]
        checks.afford(
            float(self.count or 1) * len(X) * sum(sizes), "Use fewer networks or patterns at a time."
        )
        results = [np.empty((*members, len(X), size)) for size in sizes]
        for rows, _, h in self.in_pieces(X):
            for result, activity in zip(results, h[-layers:]):
                result[..., rows, :] = activity.mT
        return results

    def activities(self, X: ArrayLike) -> list[Array]:
        """Every layer's activities, the inputs first, each (patterns, units)."""
        inputs = self.inputs(X)
        return [inputs.copy(), *self._activities(inputs, len(self.weights))]

    def predict(self, X: ArrayLike) -> Array:
        """The outputs: (patterns, outputs), or (networks, patterns, outputs) for a population."""
        return self._activities(self.inputs(X), 1)[0]

    def error(self, X: ArrayLike, t: ArrayLike, loss: str = "squared") -> Any:
        """Σ(t − y)², or the cross-entropy, over all the patterns: a number for each network."""
        score = loss_for(loss, self.output_activation)
        total = total_error(self, *self.patterns(X, t), score)
        return total if self.count else float(total)


@np.errstate(all="ignore")
def total_error(net: Network, X: Array, t: Array, loss: Loss) -> Any:
    """`Network.error` for tables that have been checked already."""
    total = 0.0
    for rows, z, h in net.in_pieces(X):
        error, _ = loss(net.output_activation, z[-1], h[-1], t[rows].T)
        total += error.sum((-2, -1))
    return total


def one_network(net: object) -> None:
    """For what can show only a single network."""
    if not isinstance(net, Network) or net.count:
        raise ValueError(f"Expected one Network, such as run.network or a population's net[i], not {net!r}.")
