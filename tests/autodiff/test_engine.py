"""The engine against PyTorch, on graphs that neither was written for."""

import operator

import numpy as np
import pandas as pd
import pytest
import torch
from hypothesis import given, settings
from hypothesis import strategies as st
from hypothesis.extra.numpy import basic_indices, mutually_broadcastable_shapes

from nnviz import backpropagate, examples
from nnviz.autodiff import Tensor, graph, record

seeds = st.integers(0, 2**32 - 1)
ARITHMETIC = [operator.add, operator.sub, operator.mul, operator.truediv, operator.pow]


def agree(formula, *arrays):
    """Both engines give `formula` the same value, and the same slopes of a random mixture of its entries."""
    ours = [Tensor(array) for array in arrays]
    theirs = [torch.tensor(array, dtype=torch.float64, requires_grad=True) for array in arrays]
    our_result, their_result = formula(*ours), formula(*theirs)
    np.testing.assert_allclose(our_result.data, their_result.detach().numpy(), 1e-9, 1e-12, strict=True)
    mixture = np.random.default_rng(0).normal(size=our_result.shape)
    (our_result * mixture).sum().backward()
    (their_result * torch.tensor(mixture)).sum().backward()
    for our, their in zip(ours, theirs):
        if their.grad is None:
            assert our.grad is None
        else:
            np.testing.assert_allclose(our.grad, their.grad.numpy(), 1e-8, 1e-11, strict=True)


def largest(a, axis, keepdims):
    """PyTorch's `max` along an axis also returns positions, and its `amax` does not."""
    return a.max(axis, keepdims) if isinstance(a, Tensor) else a.amax(axis, keepdims)


@pytest.mark.parametrize("operation", ARITHMETIC)
@given(mutually_broadcastable_shapes(num_shapes=2, max_dims=4, max_side=3), seeds)
def test_arithmetic_broadcasts(operation, shapes, seed):
    rng = np.random.default_rng(seed)
    agree(operation, *(rng.uniform(0.5, 2, shape) for shape in shapes.input_shapes))


@settings(max_examples=150)
@given(mutually_broadcastable_shapes(signature=np.matmul.signature, max_dims=2, max_side=3), seeds)
def test_products_of_vectors_matrices_and_stacks(shapes, seed):
    rng = np.random.default_rng(seed)
    agree(operator.matmul, *(rng.normal(size=shape) for shape in shapes.input_shapes))


@pytest.mark.parametrize("keepdims", [False, True])
@pytest.mark.parametrize("axis", [0, 1, -1, (0, 2), (-1, 0, 1)])
def test_reductions_with_ties(axis, keepdims):
    a = np.random.default_rng(0).integers(0, 3, (3, 4, 2))
    agree(lambda a: a.sum(axis=axis, keepdims=keepdims), a)
    agree(lambda a: a.mean(axis=axis, keepdims=keepdims), a)
    agree(lambda a: largest(a, axis, keepdims), a)
    agree(lambda a: a.sum() * a.mean() * a.max(), a)


@given(basic_indices((3, 4, 2), allow_newaxis=True), seeds)
def test_slices_and_repeated_indices(index, seed):
    rng = np.random.default_rng(seed)
    a, rows, columns = rng.normal(size=(3, 4, 2)), rng.integers(-3, 3, (2, 6)), rng.integers(0, 4, 6)
    for fancy in (rows, (rows, columns), (slice(None), columns), a > 0, [0, 0, 0]):
        agree(lambda a, fancy=fancy: a[fancy], a)
    # PyTorch cannot slice backward, so look up the same entries by their positions.
    positions, ours = np.arange(a.size).reshape(a.shape)[index], Tensor(a)
    (ours[index] ** 2).sum().backward()
    theirs = torch.tensor(a, requires_grad=True)
    (theirs.reshape(-1)[torch.tensor(np.array(positions))] ** 2).sum().backward()
    np.testing.assert_allclose(ours.grad, theirs.grad)


STEPS = [
    lambda a, b: a + b,
    lambda a, b: a - b,
    lambda a, b: a * b.tanh(),
    lambda a, b: a / (1 + b**2),
    lambda a, b: (2 + a.tanh()) ** b.tanh(),
    lambda a, b: (a.reshape(-1, 1) @ b.reshape(1, -1)).mean(),
    lambda a, b: (-a).tanh().exp(),
    lambda a, b: (0.5 + a * a).log(),
    lambda a, b: a.relu() - 0.3,
    lambda a, b: a.reshape(-1)[[0, -1, 0]],
    lambda a, b: a.reshape(1, -1).T.sum(axis=0),
    lambda a, b: largest(a, -1, True),
]


@settings(max_examples=150)
@given(seeds, st.integers(1, 30))
def test_random_graphs(seed, length):
    def formula(*leaves):
        rng, made = np.random.default_rng(seed), list(leaves)
        for _ in range(length):
            a, b = (made[k] for k in rng.integers(len(made), size=2))
            made.append(STEPS[rng.integers(len(STEPS))](a, b))
        return made[-1] + made[len(made) // 2]

    rng = np.random.default_rng(seed)
    agree(formula, *(rng.normal(size=shape) for shape in [(), (3,), (2, 1), (2, 3), (4, 1, 3)]))


def test_a_chain_of_thousands_of_steps():
    def chain(h, w):
        for _ in range(5000):
            h = h + 0.001 * (w * h).tanh()
        return h

    agree(chain, [0.3, -1.0], 0.7)


def test_a_value_used_twice_at_every_step_is_visited_once():
    x = h = Tensor(1)
    for _ in range(200):
        h = h + h
    h.backward()
    assert x.grad == 2.0**200 and len(graph(h)) == 201


def test_corners():
    agree(lambda a: a**0 + a**1 + a**2 + a**3 + a.relu(), [-2.0, 0.0, 3.0])
    agree(operator.pow, [0.0, 0.0, 2.0], [2.0, 1.0, 0.0])


@pytest.mark.parametrize("operation", [*ARITHMETIC, operator.matmul])
@pytest.mark.parametrize("plain", [2, 1.5, np.float32(2), [1, 2], np.array([[1, 2], [3, 4]])], ids=repr)
def test_numbers_and_arrays_mix_in_on_either_side(operation, plain):
    if operation is operator.matmul and np.ndim(plain) == 0:
        plain = [plain, plain]

    def like(a):
        return plain if isinstance(a, Tensor) else torch.tensor(plain, dtype=torch.float64)

    agree(lambda a: operation(a, like(a)), [0.5, 3.0])
    agree(lambda a: operation(like(a), a), [0.5, 3.0])


def test_a_data_frame_counts_as_its_numbers():
    frame, w = pd.DataFrame({"a": [1, 2], "b": [0.5, 4]}), Tensor([1, 1])
    ((frame * w).sum() + (w @ frame).sum() + (Tensor(frame) @ w).sum()).backward()
    assert w.grad.tolist() == [3 + 1.5 + 3, 4.5 + 6 + 4.5]


def test_the_worked_step():
    net = examples.worked()
    weights, biases, h = [Tensor(W) for W in net.weights], [Tensor(b) for b in net.biases], [0, 1]
    for W, b in zip(weights, biases):
        h = 1 / (1 + (-(W @ h + b)).exp())
    ((1 - h) ** 2 / 2).backward()
    np.testing.assert_allclose(-biases[0].grad, [-0.00577622, -0.02757752], atol=1e-8)
    for W, expected in zip(weights, backpropagate(net, [0, 1], [1]).weight_gradients):
        np.testing.assert_allclose(W.grad, expected)


def test_gradients_are_never_stale_or_shared():
    a, b = Tensor([1, 2]), Tensor([3, 4])
    total = (a + b).sum()
    total.backward()
    total.backward()
    a.grad *= 5
    assert b.grad.tolist() == [1, 1]


def test_the_callers_arrays_are_copied():
    mine, x = np.ones(2), np.array([2.0, 3.0])
    w = Tensor(mine)
    total = w @ x
    x[:] = 0
    total.backward()
    w.data -= w.grad
    assert mine.tolist() == [1, 1] and w.data.tolist() == [-1, -2]


def test_totals_can_be_accumulated_but_a_weight_is_updated_through_its_data():
    w, total = Tensor([1, 2]), Tensor(0)
    for entry in w:
        total += entry * 3
        total -= entry
    total.backward()
    assert w.grad.tolist() == [2, 2] and total.item() == 6
    with pytest.raises(TypeError, match=r"W\.data -="):
        w -= 0.1 * w.grad


def test_an_operation_of_your_own():
    def sin(a):
        if isinstance(a, Tensor):
            return record(np.sin(a.data), "sin", (a, lambda g: g * np.cos(a.data)))
        return a.sin()

    agree(lambda a: sin(a * a), [0.5, 2.0])


@pytest.mark.parametrize(
    ("mistake", "message"),
    [
        (lambda: Tensor([1, 2]).backward(), r"sum\(\) or mean\(\)"),
        (lambda: Tensor(None), "real number"),
        (lambda: Tensor(1) + "2", "real number"),
        (lambda: Tensor(1j), "real number"),
        (lambda: Tensor([Tensor(1), Tensor(2)]), r"\.data"),
        (lambda: np.dot(Tensor([1, 2]), [1, 2]), r"\.data"),
        (lambda: np.exp(Tensor(1)), r"a\.exp\(\)"),
        (lambda: np.add.outer([1, 2], Tensor([1, 2])), r"\.data"),
        (lambda: np.ones(2).__isub__(Tensor([1, 2])), r"\.data"),
        (lambda: sum(Tensor(1)), "unsized"),
    ],
)
def test_mistakes_are_refused(mistake, message):
    with pytest.raises((TypeError, ValueError), match=message):
        mistake()
