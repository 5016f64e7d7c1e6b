"""Train on the digits with nnviz.autodiff, with eager PyTorch, and a number at a time."""

import math
from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np
import torch
from sklearn.datasets import load_digits

from nnviz import Network, datasets
from nnviz.autodiff import Tensor

PIXELS, LABELS = load_digits(return_X_y=True)
X, T = PIXELS / 16, datasets.one_hot(LABELS)
RATE = 0.5


def start(hidden: int) -> list[Any]:
    net = Network.random([64, hidden, 10], "tanh", "softmax", init="glorot", seed=0)
    return [net.weights[0], net.biases[0], net.weights[1], net.biases[1]]


def batches(rows: int, size: int, epochs: int) -> list[slice]:
    return [slice(first, min(first + size, rows)) for _ in range(epochs) for first in range(0, rows, size)]


def loss(x: Any, t: Any, W_h: Any, b_h: Any, W_o: Any, b_o: Any) -> Any:
    z = (x @ W_h.T + b_h).tanh() @ W_o.T + b_o
    return (z.exp().sum(axis=1).log() - (z * t).sum(axis=1)).mean()


def with_nnviz(hidden: int, schedule: list[slice]) -> list[Any]:
    parameters = [Tensor(array) for array in start(hidden)]
    for rows in schedule:
        loss(X[rows], T[rows], *parameters).backward()
        for p in parameters:
            p.data -= RATE * p.grad
    return [p.data for p in parameters]


def with_torch(hidden: int, schedule: list[slice]) -> list[Any]:
    parameters: list[Any] = [torch.tensor(array, requires_grad=True) for array in start(hidden)]
    x, t = torch.tensor(X), torch.tensor(T)
    for rows in schedule:
        loss(x[rows], t[rows], *parameters).backward()
        for p in parameters:
            p.data -= RATE * p.grad
            p.grad = None
    return [p.data.numpy() for p in parameters]


def with_torch_modules(hidden: int, schedule: list[slice]) -> list[Any]:
    """As PyTorch is usually written, with its fused layers and loss."""
    nn = torch.nn
    model = nn.Sequential(nn.Linear(64, hidden), nn.Tanh(), nn.Linear(hidden, 10))
    for p, array in zip(model.parameters(), start(hidden)):
        p.data = torch.tensor(array)
    x, labels, optimizer = torch.tensor(X), torch.tensor(LABELS), torch.optim.SGD(model.parameters(), RATE)
    for rows in schedule:
        optimizer.zero_grad()
        nn.functional.cross_entropy(model(x[rows]), labels[rows]).backward()
        optimizer.step()
    return [p.data.numpy() for p in model.parameters()]


class Number:
    """Lesson 14's first engine, cut down to what this network needs."""

    def __init__(self, data: float, *inputs: tuple["Number", float]) -> None:
        self.data, self.inputs, self.grad = data, inputs, 0.0
        self.level: int = 1 + max((source.level for source, _ in inputs), default=-1)

    def __add__(self, other: "Number") -> "Number":
        return Number(self.data + other.data, (self, 1), (other, 1))

    def __mul__(self, other: "Number") -> "Number":
        return Number(self.data * other.data, (self, other.data), (other, self.data))

    def tanh(self) -> "Number":
        y = math.tanh(self.data)
        return Number(y, (self, 1 - y**2))

    def exp(self) -> "Number":
        y = math.exp(self.data)
        return Number(y, (self, y))

    def log(self) -> "Number":
        return Number(math.log(self.data), (self, 1 / self.data))

    def backward(self) -> None:
        found, seen = [self], {self}
        for node in found:
            for source, _ in node.inputs:
                if source not in seen:
                    seen.add(source)
                    found.append(source)
        self.grad = 1
        for node in sorted(found, key=lambda node: -node.level):
            for source, slope in node.inputs:
                source.grad += node.grad * slope


def with_numbers(hidden: int, schedule: list[slice]) -> list[Any]:
    numbers, arrays = np.vectorize(Number), start(hidden)
    for rows in schedule:
        W_h, b_h, W_o, b_o = parameters = [numbers(array) for array in arrays]
        z = np.tanh(numbers(X[rows]) @ W_h.T + b_h) @ W_o.T + b_o  # NumPy calls each Number's own methods
        losses = np.log(np.exp(z).sum(axis=1)) + (z * numbers(-T[rows])).sum(axis=1)
        (losses.sum() * Number(1 / len(losses))).backward()
        for array, p in zip(arrays, parameters):
            array -= RATE * np.vectorize(lambda number: number.grad)(p)
    return arrays


def cases() -> dict[str, dict[str, Callable[[], object]]]:
    peers = {
        "nnviz": with_nnviz,
        "PyTorch, the same lines": with_torch,
        "PyTorch modules": with_torch_modules,
    }
    found: dict[str, dict[str, Callable[[], object]]] = {}
    for hidden, size in [(32, 32), (32, 1), (512, 256)]:
        schedule = batches(len(X), size, epochs=1 if size == 1 else 10)
        name = f"Digits 64-{hidden}-10, {len(schedule):,} batches of {size}"
        found[name] = {who: partial(work, hidden, schedule) for who, work in peers.items()}
    found["Digits 64-32-10, 2 batches of 32"] = {
        "nnviz": partial(with_nnviz, 32, batches(64, 32, epochs=1)),
        "A number at a time": partial(with_numbers, 32, batches(64, 32, epochs=1)),
    }
    return found
