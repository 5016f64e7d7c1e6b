"""Exercises on automatic differentiation, deep networks and shared weights."""

from typing import Any

import numpy as np

from ..autodiff import unbroadcast
from ..core.checks import Array
from .exercise import Exercise, filled

rng = np.random.default_rng(14)


def distance_shares(a: float, b: float, g: float) -> Array:
    return g * np.array([a, b]) / np.hypot(a, b)


def leaky_spread(fan_in: int, leak: float) -> float:
    return np.sqrt(2 / (1 + leak**2) / fan_in)


def grows_gently(gentle_gain: Any) -> tuple[bool, str]:
    for layers in (1, 2, 5, 19, 100, 1000):
        gain = float(filled(gentle_gain(layers)))
        if not gain > 0:
            return (
                False,
                f"For layers={layers} the gain is {gain:g}. It sets a variance, so it must be positive.",
            )
        with np.errstate(over="ignore"):
            growth = np.power(1 + gain / 2, layers)
        if not 1.5 <= growth <= 3:
            verdict = "more than 3" if growth > 3 else "less than 1.5"
            return (
                False,
                f"For layers={layers} the variance grows by a factor of {growth:.6g}, which is {verdict}.",
            )
    return True, "From 1 layer to 1,000, the variance grows by a factor between 1.5 and 3."


def last_use_only(w: Array, g: Array) -> Array:
    shares = np.zeros(len(g) + len(w) - 1)
    for position, slope in enumerate(g):
        shares[position : position + len(w)] = slope * w
    return shares


def shares_in_time(w: float, xs: Array, tanh_slope: bool = True, through_w: bool = True) -> list[float]:
    """What each step of h = tanh(w·h + x) adds to the last h's slope for w, from the last step back."""
    hs = [0.0]
    for x in xs:
        hs.append(np.tanh(w * hs[-1] + x))
    shares, g = [], 1.0
    for step in range(len(xs), 0, -1):
        if tanh_slope:
            g *= 1 - hs[step] ** 2
        shares.append(g * hs[step - 1])
        if through_w:
            g *= w
    return shares


BROADCASTS = [
    ((4, 3), (3,)), ((4, 3), (4, 1)), ((2, 5), (1, 5)), ((3, 2), ()), ((3, 3), (3,)), ((2, 3), (2, 3)),
    ((2, 4, 3), (4, 1)), ((5, 2, 3), (1, 2, 1)), ((2, 3, 4, 2), (2,)), ((1, 3), (3,)), ((3, 2, 4), (3, 1, 4)),
]  # fmt: skip

EXERCISES = {
    "14.1": Exercise(
        [9, 3],
        parts=("a_grad", "b_grad"),
        mistakes={
            "c passed on its gradient before the share from d had arrived.": [5, -1],
            "c is used twice, by d and by e. The share that comes straight from e is missing.": [10, 4],
            "a is used twice, by c and by d. The share from c is missing.": [6, 3],
            "a is used twice, by c and by d. The share from d is missing.": [3, 3],
            "c is subtracted in e = d − c, so the local slope on that arrow is −1.": [11, 5],
            "The two are swapped. The gradient of a comes first.": [3, 9],
        },
    ),
    "14.2": Exercise(
        distance_shares,
        inputs=[{"a": a, "b": b, "g": g} for a, b, g in [(3, 4, 2), (-1.5, 0.7, 0.6), (0.2, -0.3, -1.7)]],
        parts=("the share of a", "the share of b"),
        decimals=4,
        mistakes={
            "Those are the local slopes. Multiply each by g.": lambda a, b, g: distance_shares(a, b, 1),
            "The two shares are swapped.": lambda a, b, g: distance_shares(b, a, g),
            "The slope of √u is 1 / (2√u), and its 2 is missing.": (
                lambda a, b, g: distance_shares(a, b, 2 * g)
            ),
            "The slope of a² is 2a, and its 2 is missing.": lambda a, b, g: distance_shares(a, b, g / 2),
            "Those are the shares for a² + b². The root has a slope too.": lambda a, b, g: [
                2 * a * g,
                2 * b * g,
            ],
        },
    ),
    "14.3": Exercise(
        unbroadcast,
        inputs=[{"g": rng.normal(size=wide).round(1), "shape": shape} for wide, shape in BROADCASTS],
        decimals=4,
        exact_shape=True,
        mistakes={
            "That is the mean. A value that is used several times gets the sum of the shares.": (
                lambda g, shape: unbroadcast(g, shape) * np.prod(shape) / g.size
            ),
            "The first axis is not always the one to sum. Compare g.shape with shape to find which are.": (
                lambda g, shape: g.sum(axis=0)
            ),
            "The added axes are summed, but not those that were stretched from a length of 1.": (
                lambda g, shape: g.sum(axis=tuple(range(g.ndim - len(shape))))
            ),
            "The sums are right, but an axis of length 1 is gone. Use keepdims=True.": (
                lambda g, shape: unbroadcast(g, shape).squeeze()
            ),
        },
    ),
    "15.1": Exercise(
        [0.1, 32],
        parts=("he_spread", "growth"),
        mistakes={
            "2 / n is the variance. The standard deviation is its square root.": [0.01, 32],
            "The variance grows by 1,024. The typical size is its square root.": [0.1, 1024],
            "Each layer multiplies the size, so the five factors are multiplied and not added.": [0.1, 10],
            "That is the growth in one layer. There are five.": [0.1, 2],
            "That is the growth in four layers. Each of the five doubles the size.": [0.1, 16],
        },
    ),
    "15.2": Exercise(
        leaky_spread,
        inputs=[
            {"fan_in": n, "leak": leak} for n, leak in [(32, 0.2), (5, 0.7), (200, 0), (3, 1), (7, 0.45)]
        ],
        decimals=4,
        mistakes={
            "That is the variance. Return its square root.": lambda n, leak: leaky_spread(n, leak) ** 2,
            "The leak multiplies z, so it multiplies z² by leak².": lambda n, leak: leaky_spread(
                n, leak**0.5
            ),
            "That is right for a plain ReLU, but the negative half now adds something too.": (
                lambda n, leak: leaky_spread(n, 0)
            ),
            "Each half of the net inputs counts for only one half of the mean square.": (
                lambda n, leak: leaky_spread(2 * n, leak)
            ),
        },
    ),
    "15.3": Exercise(goal=grows_gently),
    "16.1": Exercise(
        [5, 19],
        parts=("the first weight's gradient", "the second weight's gradient"),
        mistakes={
            "Those are the shares from the last position alone. Add those of all three.": [6, 15],
            "Those are the shares from the first position alone. Add those of all three.": [2, 6],
            "That is the mean of the three shares. A shared weight gets their sum.": [5 / 3, 19 / 3],
            "Those are sums of pixels. Multiply each pixel by its unit's gradient first.": [6, 10],
            "The two are swapped. The first weight meets the left pixel of each pair.": [19, 5],
            "A weight's local slope is the pixel that it multiplies, and its own value plays no part.": [
                10,
                -19,
            ],
        },
    ),
    "16.2": Exercise(
        np.convolve,
        inputs=[
            {"w": rng.normal(size=size).round(2), "g": rng.normal(size=positions).round(2)}
            for size, positions in [(2, 3), (3, 5), (4, 2), (1, 3), (3, 1)]
        ],
        decimals=4,
        mistakes={
            "Each position overwrites the shares of the one before. Add them up.": last_use_only,
            "The filter is turned around. At position p, w[k] meets pixel p + k.": (
                lambda w, g: np.convolve(w[::-1], g)
            ),
        },
    ),
    "16.3": Exercise(
        lambda w, xs: sum(shares_in_time(w, xs)),
        inputs=[
            {"w": w, "xs": rng.uniform(-0.8, 0.8, steps).round(2)}
            for w, steps in [(0.8, 3), (-1.3, 5), (1.2, 8), (0.5, 2), (0.7, 1)]
        ],
        decimals=4,
        mistakes={
            "That is the last step's share alone. w is used at every step, and gets the sum.": (
                lambda w, xs: shares_in_time(w, xs)[0]
            ),
            "The slope of tanh, 1 − h², is missing.": lambda w, xs: sum(
                shares_in_time(w, xs, tanh_slope=False)
            ),
            "On its way to the step before, the gradient passes through w, and is multiplied by it.": (
                lambda w, xs: sum(shares_in_time(w, xs, through_w=False))
            ),
        },
    ),
}
