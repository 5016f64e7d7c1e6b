"""What `train` does when it is not told: a rate and a length that suit the job, and no silent failure."""

from dataclasses import replace
from typing import Any

import numpy as np

from .backprop import backward, forward
from .checks import Array
from .network import Network
from .parameters import parameter_count
from .rules import Adam, DeltaBarDelta, Momentum, Rule

LARGEST_RATE, LARGEST_ADAM_RATE = 0.5, 0.01
LARGEST_COLUMN = 10


def epochs(net: Network, patterns: int, batch_size: int) -> int:
    """As many as one network gets through in a few seconds. Work is counted in updates of a small network."""
    work = patterns / batch_size + patterns * parameter_count(net.sizes) / 10_000
    return int(np.clip(160_000 / work, 10, 5000))


def rate_and_rule(
    net: Network, X: Array, t: Array, loss: str, rule: Rule, batch_size: int
) -> tuple[Array, Rule]:
    """For each network, a rate at which one pattern's update removes at most a fifth of an output's miss."""
    rate = 0.2 / np.maximum(sensitivity(net, X, loss), 1e-9)
    if len(net.sizes) > 2:
        # Outputs steeper than a logistic chase each pattern, and the hidden weights leak away (lesson 06).
        steepest = np.nanmax(np.abs(net.output_activation.derivative(np.linspace(-2, 2, 9))))
        if steepest > 0.25:
            rate = np.minimum(rate, 0.016 / steepest**2)
        rate = rate / max(1, _size(t).max()) ** 1.5  # large targets need large weights, which are sensitive
    rate = rate * min(np.sqrt(batch_size), 4)  # a mean over several patterns is steadier than any one
    if isinstance(rule, Momentum):
        rate = rate * (1 - np.asarray(rule.momentum))  # repeats make a change 1 / (1 − m) times as large
    rate = np.minimum(rate, LARGEST_ADAM_RATE if isinstance(rule, Adam) else LARGEST_RATE)
    rate = np.vectorize(lambda value: float(f"{value:.2g}"))(rate)  # a number that one might have typed
    if isinstance(rule, DeltaBarDelta):  # or its first increase would swamp a small rate
        rule = replace(rule, increase=np.asarray(rule.increase) * rate / LARGEST_RATE)
    return rate, rule


@np.errstate(all="ignore")
def sensitivity(net: Network, X: Array, loss: str) -> Any:
    """The largest Σ(∂y/∂w)² of any output and pattern. An update moves an output by η × its miss × this."""
    (W, b), f = net.layers(), net.functions
    z, h = forward(W, b, f, _sample(X).T)
    slope = f[-1].slope(z[-1], h[-1])
    if loss == "cross_entropy":  # its δ lacks one of the two factors f′ in that sum
        slope = np.sqrt(slope)
    largest = 0.0
    for output in np.unique(np.linspace(0, net.sizes[-1] - 1, 10).astype(int)):
        delta_o = np.zeros_like(slope)
        delta_o[..., output, :] = slope[..., output, :]
        layers = zip(backward(W, f, z, h, delta_o), h)
        squares = sum((delta**2).sum(-2) * ((sent**2).sum(-2) + 1) for delta, sent in layers)  # + 1: the bias
        largest = np.fmax(largest, np.max(squares, -1))
    return largest


def _size(table: Array) -> Array:
    """The root of each column's mean square."""
    return np.sqrt((table**2).mean(0))


def _sample(X: Array) -> Array:
    """Forty patterns from the largest to the smallest, so that an outlier is not missed."""
    by_size = np.argsort(np.einsum("ij,ij->i", X, X))
    return X[by_size[np.linspace(len(X) - 1, 0, min(len(X), 40)).astype(int)]]


@np.errstate(all="ignore")
def check_scale(net: Network, X: Array, t: Array) -> None:
    """Refuse data on a scale at which units saturate or die, whatever the rate."""
    anyway = "To train on it as it is, name a learning_rate."
    size = _size(X)
    net_inputs = _sample(X) @ net.weights[0].T
    many_at_once = size.max() > 3 and np.median(np.abs(net_inputs)) > 6
    if size.max() > LARGEST_COLUMN or many_at_once:
        k = int(size.argmax())
        name = repr(net.columns[k]) if net.columns else f"{k} (counting from 0)"
        raise ValueError(
            f"Column {name} of X runs from {X[:, k].min():,g} to {X[:, k].max():,g}, which swamps the units "
            "that it feeds. Scale the inputs to about ±1, as (X - X.mean(0)) / X.std(0) does, or divide "
            f"pixels by the brightest. {anyway}"
        )
    too_narrow = 0 < np.ptp(t) < 0.1 and not net.output_activation.bounded
    if len(net.sizes) > 2 and (too_narrow or _size(t).max() > LARGEST_COLUMN):
        raise ValueError(
            f"The targets run from {t.min():,g} to {t.max():,g}, a scale that hidden units learn badly. "
            "Bring them to about ±1, as (t - t.mean(0)) / t.std(0) does, and scale the answers back. "
            f"{anyway}"
        )


@np.errstate(all="ignore")
def is_constant(net: Network, X: Array, t: Array) -> Any:
    """For each network, whether its answers span less than a hundredth of what the targets do."""
    low, high = np.inf, -np.inf
    for _, _, h in net.in_pieces(X):
        low, high = np.minimum(low, h[-1].min(-1)), np.maximum(high, h[-1].max(-1))
    return np.max(high - low, -1) < 0.01 * np.ptp(t, axis=0).max()


def divergence(epoch: int, rate: float) -> RuntimeError:
    return RuntimeError(
        f"Training diverged in epoch {epoch:,}, at the learning rate of {rate:g} that was picked for it. "
        f"Scale the inputs and targets to about ±1, or try learning_rate={rate / 10:g}."
    )


def one_answer(rate: float) -> RuntimeError:
    return RuntimeError(
        'The trained network answers the same to everything. Try another seed, init="glorot" or a wider '
        "hidden layer, and see that the inputs span about ±1. To get the run anyway, pass "
        f"learning_rate={rate:g}."
    )
