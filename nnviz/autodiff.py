"""Automatic differentiation: lesson 14's engine, for numbers and arrays.

Each operation records its inputs, with a rule for each. A rule is given g, the gradient of the operation's
result, and returns that input's share of it. `backward` applies the rules from the last result to the first.
"""

from __future__ import annotations

import operator
from collections.abc import Callable, Iterator
from typing import Any, NoReturn

import numpy as np

Rule = Callable[[Any], Any]
Axis = int | tuple[int, ...] | None
OPERATORS: dict[np.ufunc, Callable[[Tensor, Any], Tensor]] = {
    np.add: operator.add,
    np.subtract: operator.sub,
    np.multiply: operator.mul,
    np.divide: operator.truediv,
    np.power: operator.pow,
    np.matmul: operator.matmul,
}


def swapped(operation: Callable[[Tensor, Any], Tensor]) -> Callable[[Tensor, Any], Tensor]:
    return lambda tensor, other: operation(Constant(other), tensor)


class Tensor:
    """A number or an array that remembers how it was computed. `name` labels it in pictures."""

    __pandas_priority__ = 5000  # makes pandas leave `frame * tensor` to us

    def __init__(self, data: Any, name: str = "") -> None:
        numbers = np.asarray(data)
        if numbers.dtype.kind not in "biuf":
            raise TypeError(f"A Tensor needs a real number or an array of them, not {data!r:.60}.")
        self.data: Any = numbers.astype(float)  # a copy, so that training leaves the caller's array alone
        self.grad: Any = None
        self.name, self.operation = name, ""
        self.inputs: tuple[tuple[Tensor, Rule], ...] = ()
        self.level = 0  # higher than that of any of its inputs

    def backward(self) -> None:
        """Set `grad` afresh, to the slope of this number, in every tensor that it was computed from."""
        if self.data.size != 1:
            raise ValueError(f"backward needs one number, not shape {self.shape}. Take its sum() or mean().")
        tensors = [tensor for tensor in graph(self) if not isinstance(tensor, Constant)]
        for tensor in tensors:
            tensor.grad = np.zeros(tensor.shape)
        self.grad = np.ones(self.shape)
        for tensor in reversed(tensors):
            for source, rule in tensor.inputs:
                if not isinstance(source, Constant):
                    source.grad += unbroadcast(rule(tensor.grad), source.shape)

    def __add__(self, other: Any) -> Tensor:
        other = as_tensor(other)
        return record(self.data + other.data, "+", (self, lambda g: g), (other, lambda g: g))

    def __sub__(self, other: Any) -> Tensor:
        other = as_tensor(other)
        return record(self.data - other.data, "−", (self, lambda g: g), (other, lambda g: -g))

    def __neg__(self) -> Tensor:
        return record(-self.data, "−", (self, lambda g: -g))

    def __mul__(self, other: Any) -> Tensor:
        other = as_tensor(other)
        a, b = self.data, other.data
        return record(a * b, "×", (self, lambda g: g * b), (other, lambda g: g * a))

    def __truediv__(self, other: Any) -> Tensor:
        other = as_tensor(other)
        a, b = self.data, other.data
        return record(a / b, "÷", (self, lambda g: g / b), (other, lambda g: -g * a / b**2))

    def __pow__(self, other: Any) -> Tensor:
        other = as_tensor(other)
        a, b = self.data, other.data
        y = a**b
        return record(
            y,
            "^",
            (self, lambda g: g * b * a ** np.where(b == 0, 0, b - 1)),  # a⁰ is flat, even at a = 0
            (other, lambda g: g * y * np.log(np.where(a == 0, 1, a))),  # and so is 0ᵇ
        )

    def __matmul__(self, other: Any) -> Tensor:
        other = as_tensor(other)
        a, b = self.data, other.data
        if b.ndim == 1:  # matrix @ vector
            return record(a @ b, "@", (self, lambda g: g[..., None] * b), (other, lambda g: g[..., None] * a))
        if a.ndim == 1:  # vector @ matrix
            to_a, to_b = lambda g: np.vecdot(b, g[..., None, :]), lambda g: a[:, None] * g[..., None, :]
            return record(a @ b, "@", (self, to_a), (other, to_b))
        return record(a @ b, "@", (self, lambda g: g @ b.mT), (other, lambda g: a.mT @ g))

    def exp(self) -> Tensor:
        y = np.exp(self.data)
        return record(y, "exp", (self, lambda g: g * y))

    def log(self) -> Tensor:
        a = self.data
        return record(np.log(a), "log", (self, lambda g: g / a))

    def tanh(self) -> Tensor:
        y = np.tanh(self.data)
        return record(y, "tanh", (self, lambda g: g * (1 - y**2)))

    def relu(self) -> Tensor:
        y = np.maximum(self.data, 0)
        return record(y, "relu", (self, lambda g: g * (y > 0)))

    def sum(self, axis: Axis = None, keepdims: bool = False) -> Tensor:
        y = self.data.sum(axis, keepdims=True)
        slope = np.ones(self.shape)
        return record(y if keepdims else y.squeeze(axis), "sum", (self, lambda g: g.reshape(y.shape) * slope))

    def mean(self, axis: Axis = None, keepdims: bool = False) -> Tensor:
        y = self.data.mean(axis, keepdims=True)
        each = np.full(self.shape, y.size / self.data.size)
        return record(y if keepdims else y.squeeze(axis), "mean", (self, lambda g: g.reshape(y.shape) * each))

    def max(self, axis: Axis = None, keepdims: bool = False) -> Tensor:
        y = self.data.max(axis, keepdims=True)
        won = self.data == y

        def rule(g: Any) -> Any:  # only the largest matters, and those that tie for it share
            return won * (g.reshape(y.shape) / won.sum(axis, keepdims=True))

        return record(y if keepdims else y.squeeze(axis), "max", (self, rule))

    def __getitem__(self, index: Any) -> Tensor:
        def rule(g: Any) -> Any:
            shares = np.zeros(self.shape)
            np.add.at(shares, index, g)  # `shares[index] += g` would count a repeated index only once
            return shares

        return record(self.data[index], "index", (self, rule))

    def reshape(self, *shape: Any) -> Tensor:
        return record(self.data.reshape(*shape), "reshape", (self, lambda g: g.reshape(self.shape)))

    @property
    def T(self) -> Tensor:
        return record(self.data.T, "transpose", (self, lambda g: g.T))

    # Python calls these for `2 - tensor` and the like.
    __radd__, __rsub__, __rmul__ = swapped(__add__), swapped(__sub__), swapped(__mul__)
    __rtruediv__, __rpow__, __rmatmul__ = swapped(__truediv__), swapped(__pow__), swapped(__matmul__)

    def __iadd__(self, other: Any) -> Tensor:
        if self.grad is not None and not self.inputs:  # the network would go on using the old tensor
            raise TypeError("+= and -= make a new Tensor. To update a weight, write W.data -= eta * W.grad.")
        return self + other

    def __isub__(self, other: Any) -> Tensor:
        return self.__iadd__(-as_tensor(other))

    @property
    def shape(self) -> tuple[int, ...]:
        return self.data.shape

    def item(self) -> float:
        return self.data.item()

    def __iter__(self) -> Iterator[Tensor]:
        return (self[k] for k in range(len(self.data)))

    def __array_ufunc__(self, function: np.ufunc, method: str, *inputs: Any, **options: Any) -> Tensor:
        """NumPy calls this for `array * tensor`, which we can record, and for `np.exp(tensor)`."""
        if function in OPERATORS and method == "__call__" and not options:
            return OPERATORS[function](as_tensor(inputs[0]), inputs[1])
        raise TypeError("NumPy cannot keep a Tensor's graph. Use a method, as in a.exp(), or take its .data.")

    def __array__(self, *_: Any, **__: Any) -> NoReturn:
        raise TypeError("An array cannot keep a Tensor's graph. Use the Tensor's methods, or take its .data.")

    def __repr__(self) -> str:
        return f"Tensor({np.array2string(self.data, precision=4, separator=', ', prefix='Tensor(')})"


class Constant(Tensor):
    """A plain number or array that took part in an operation. Nobody wants its slope, so it gets none."""


def as_tensor(value: Any) -> Tensor:
    return value if isinstance(value, Tensor) else Constant(value)


def record(value: Any, operation: str, *inputs: tuple[Tensor, Rule]) -> Tensor:
    """The result of an operation, which knows each of its inputs and the rule for that input's share."""
    result = Tensor(value)
    result.operation, result.inputs = operation, inputs
    result.level = 1 + max(source.level for source, _ in inputs)
    return result


def graph(result: Tensor) -> list[Tensor]:
    """`result` and all that it was computed from, once each, with every tensor after its inputs."""
    found, seen = [result], {result}
    for tensor in found:  # the list grows as we go; recursion would overflow on a long chain
        for source, _ in tensor.inputs:
            if source not in seen:
                seen.add(source)
                found.append(source)
    return sorted(found, key=lambda tensor: tensor.level)


def unbroadcast(share: Any, shape: tuple[int, ...]) -> Any:
    """Broadcasting uses one number in many places, so add up what comes back from all of them."""
    if share.shape == shape:
        return share
    while share.ndim > len(shape):
        share = share.sum(axis=0)
    for axis, size in enumerate(shape):
        if size == 1:
            share = share.sum(axis, keepdims=True)
    return share
