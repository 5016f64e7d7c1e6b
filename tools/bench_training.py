"""The same training runs in nnviz, scikit-learn, PyTorch and JAX, all in double precision."""

import warnings
from collections.abc import Callable
from functools import partial
from typing import Any

import jax
import numpy as np
import torch
from sklearn.datasets import load_digits
from sklearn.exceptions import ConvergenceWarning
from sklearn.neural_network import MLPClassifier

from nnviz import Network, datasets, train
from nnviz.widgets import learning_rate_slider

jax.config.update("jax_enable_x64", True)
warnings.simplefilter("ignore", ConvergenceWarning)
X, T = datasets.xor()
PIXELS, LABELS = load_digits(return_X_y=True)


def xor_nnviz(epochs: int, count: int | None = None, **options: Any) -> object:
    return train(
        Network.random([2, 4, 1], seed=0, count=count), X, T, epochs=epochs, shuffle=False, **options
    )


def fit_sklearn(inputs: Any, labels: Any, hidden: int, batch_size: int, epochs: int) -> object:
    plain = {"solver": "sgd", "momentum": 0, "alpha": 0, "learning_rate_init": 0.5, "shuffle": batch_size > 1}
    stop = {"max_iter": epochs, "n_iter_no_change": epochs}
    return MLPClassifier((hidden,), "logistic", batch_size=batch_size, **plain, **stop).fit(inputs, labels)


def xor_torch(epochs: int) -> None:
    nn = torch.nn
    model = nn.Sequential(nn.Linear(2, 4), nn.Sigmoid(), nn.Linear(4, 1), nn.Sigmoid()).double()
    optimizer, pairs = torch.optim.SGD(model.parameters(), 0.25), list(zip(torch.tensor(X), torch.tensor(T)))
    for x, t in pairs * epochs:
        optimizer.zero_grad()
        nn.functional.mse_loss(model(x), t).backward()
        optimizer.step()


def xor_jax(epochs: int, count: int) -> Callable[[], object]:
    """A new `vmap` of a `scan`, which compiles on its first call."""

    def error(p: Any, x: Any, t: Any) -> Any:
        return ((jax.nn.sigmoid(p[1] @ jax.nn.sigmoid(p[0] @ x + p[2]) + p[3]) - t) ** 2).sum() / 2

    def step(p: Any, pattern: Any) -> Any:
        value, gradient = jax.value_and_grad(error)(p, *pattern)
        return [w - 0.5 * g for w, g in zip(p, gradient)], 2 * value

    def epoch(p: Any, _: None) -> Any:
        p, errors = jax.lax.scan(step, p, (X, T))
        return p, errors.sum()

    nets = Network.random([2, 4, 1], seed=0, count=count)
    run = jax.jit(jax.vmap(lambda p: jax.lax.scan(epoch, p, length=epochs)))
    return lambda: jax.block_until_ready(run(nets.weights + nets.biases))


def jax_first_call(epochs: int, count: int) -> object:
    return xor_jax(epochs, count)()


def digits_nnviz(pixels: Any, labels: Any) -> object:
    net = Network.random([64, 32, 10], "logistic", "softmax", init="glorot", seed=0)
    return train(
        net,
        pixels,
        datasets.one_hot(labels),
        learning_rate=0.5,
        loss="cross_entropy",
        batch_size=32,
        epochs=50,
    )


def cases() -> dict[str, dict[str, Callable[[], object]]]:
    found: dict[str, dict[str, Callable[[], object]]] = {}
    for epochs in (2000, 20_000):
        found[f"One XOR network, {epochs:,} epochs"] = {
            "nnviz": partial(xor_nnviz, epochs),
            "scikit-learn": partial(fit_sklearn, X, T.ravel(), 4, 1, epochs),
            "PyTorch": partial(xor_torch, epochs),
            "JAX first call": partial(jax_first_call, epochs, 1),
            "JAX compiled": xor_jax(epochs, 1),
        }
    for count in (1000, 10_000):
        found[f"{count:,} XOR networks, 2,000 epochs"] = {
            "nnviz": partial(xor_nnviz, 2000, count),
            "PyTorch on just one of them": partial(xor_torch, 2000),
            "JAX first call": partial(jax_first_call, 2000, count),
            "JAX compiled": xor_jax(2000, count),
        }
    for copies in (1, 10):
        digits = np.tile(PIXELS / 16, (copies, 1)), np.tile(LABELS, copies)
        found[f"Digits 64-32-10, {len(digits[0]):,} patterns, 50 epochs"] = {
            "nnviz": partial(digits_nnviz, *digits),
            "scikit-learn": partial(fit_sklearn, *digits, 32, 32, 50),
        }
    for epochs in (10**4, 10**12):
        found[f"XOR to an error of 0.05, epochs={epochs:,}"] = {
            "nnviz": partial(xor_nnviz, epochs, target_error=0.05)
        }
    for epochs in (500, 5000):
        net = Network.random([2, 4, 1], seed=0)
        found[f"Slider to its first picture, 41 rates, {epochs:,} epochs"] = {
            "nnviz": partial(learning_rate_slider, net, X, T, epochs=epochs),
            "PyTorch at just one rate": partial(xor_torch, epochs),
        }
    return found
