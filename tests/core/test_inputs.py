import math

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_array_equal

from nnviz import Network, datasets, examples, rules, train

NET, (X, y) = examples.worked(), datasets.xor()
FORMS = {
    "list": lambda a: a.tolist(),
    "tuple": lambda a: tuple(map(tuple, a)) if a.ndim == 2 else tuple(a),
    "integer": lambda a: a.astype(int),
    "boolean": lambda a: a.astype(bool),
    "float32": lambda a: a.astype(np.float32),
    "object": lambda a: a.astype(object),
    "column-major": np.asfortranarray,
    "read-only": lambda a: np.broadcast_to(a, a.shape),
    "pandas": lambda a: (pd.DataFrame if a.ndim == 2 else pd.Series)(a, index=range(len(a), 0, -1)),
    "nullable": lambda a: pd.DataFrame(a).convert_dtypes() if a.ndim == 2 else pd.Series(a, dtype="boolean"),
}


@pytest.mark.parametrize("targets", [y, y.ravel()], ids=["column", "flat"])
@pytest.mark.parametrize("form", FORMS.values(), ids=FORMS)
def test_every_ordinary_form_gives_the_same_result(form, targets):
    run = train(NET, form(X), form(targets), epochs=5, validation=(form(X), form(targets)))
    expected = train(NET, X, y, epochs=5, validation=(X, y))
    assert_array_equal(run.network.parameters, expected.network.parameters)
    assert_array_equal(run.validation_errors, expected.validation_errors)
    assert_array_equal(NET.predict(form(X)), NET.predict(X))
    assert_array_equal(NET.predict(form(X[2])), NET.predict(X[2:3]))


def test_flat_data_is_a_column_for_a_network_with_one_input():
    assert Network.random([1, 3, 2]).predict([1, 2, 3]).shape == (3, 2)


def bad(*data, net=NET, **options):
    return lambda: train(net, *(data or (X, y)), **options)


MISTAKES = {
    r"missing value at row 1, column 0": bad([[1, 1], [np.nan, 0]], [0, 1]),
    r"missing value at row 0, column 1": bad([[1, None], [1, 0]], [0, 1]),
    r"row 1, column 1 \('age'\)": bad(pd.DataFrame({"a": [1, 2], "age": pd.array([1, None])}), [0, 1]),
    r"missing value at row 0, column 0": bad(np.ma.masked_equal(X, 1), y),
    r"t has a missing value at row 2": bad(X, [0, 1, None, 0]),
    r"an infinite value": bad([[1, np.inf]], [1]),
    r"text \('red'\) at row 0, column 1 \('color'\).*one_hot": bad(
        pd.DataFrame({"a": [1], "color": ["red"]}), 1
    ),
    r"X is empty": bad([], []),
    r"rows of X differ": bad([[1, 1], [1]], [0, 1]),
    r"4 pattern.*3 row": bad(X, y[:3]),
    r"transposed: pass X.T": bad(X.T, y),
    r"transposed: pass t.T": bad(X, y.T),
    r"2 input.*3 column": bad(np.ones((4, 3)), y),
    r"1 output.*2 column": bad(X, X),
    r"3 output.*one_hot": bad(X, [0, 1, 2, 0], net=Network.random([2, 3])),
    r"from -1 to 1.*bipolar": bad(*datasets.xor("bipolar")),
    r"from 0 to 9.*class numbers": bad(X, [0, 3, 9, 1]),
    r"from 0 to 3, but a sin output": bad(X, 3 * y, net=Network.random([2, 1], (np.sin, np.cos))),
    r"add up to 1": bad(X, X, net=Network.random([2, 2], "softmax")),
    r"Unknown activation 'swish'.*logistic, bipolar": lambda: Network.random([2, 1], "swish"),
    r"Unknown init 'lecun'.*glorot": lambda: Network.random([2, 1], init="lecun"),
    r"Unknown loss 'mse'.*squared, cross_entropy": bad(loss="mse"),
    r"Unknown rule 'adam'.*rules.Adam\(\)": bad(rule="adam"),
    r"Unknown rule <class": bad(rule=rules.Adam),
    r"Unknown coding.*binary, bipolar": lambda: datasets.xor("polar"),
    r"learning_rate must be finite and not negative": bad(learning_rate=-0.1),
    r"learning_rate must be a number": bad(learning_rate="fast"),
    r"weight_decay must be finite": bad(weight_decay=np.nan),
    r"momentum must be at least 0 and below 1": lambda: rules.Momentum(1.5),
    r"batch_size must be a whole number": bad(batch_size=0),
    r"batch_size is 5.*None": bad(batch_size=5),
    r"epochs must be a whole number": bad(epochs=-1),
    r"DeltaBarDelta.*batch_size=None": bad(rule=rules.DeltaBarDelta()),
    r"Cross-entropy.*tanh": bad(net=Network.random([2, 1], "tanh"), loss="cross_entropy"),
    r"Softmax is for the output layer": lambda: Network.random([2, 2, 2], "softmax"),
    r"lone softmax": lambda: Network.random([2, 1], "softmax"),
    r"needs validation": bad(patience=3),
    r"validation must be a pair": bad(validation=X),
    r"snapshots must be True": bad(snapshots=10),
    r"learning_rate has 2, momentum has 3": bad(learning_rate=[1, 2], rule=rules.Momentum([0, 0.1, 0.2])),
    r"mixes the networks": bad(learning_rate=[1, 2], rule=lambda g, rate, _: -rate * g / np.linalg.norm(g)),
    r"Unknown option 'lr'.*learning_rate": bad(lr=0.1),
    r"three arguments": bad(rule=lambda gradient: -gradient),
    r"must return the change": bad(rule=lambda gradient, rate, state: None),
    r"validation's t has a missing value": bad(validation=(X, [0, 1, np.nan, 0])),
    r"picks none": lambda: Network.random([2, 1], count=2)[[False, False]],
    r"needs its derivative": lambda: Network.random([2, 1], np.sin),
    r"np.exp for math.exp": lambda: Network.random([2, 1], (math.exp, math.exp)),
    r"transposed\?": lambda: Network([np.ones((2, 3))], [np.ones(3)]),
    r"single neuron is": lambda: Network([1, 2], [0]),
    r"NaN or infinite weight": bad(net=Network([[[np.nan, 1]]], [[0]])),
    r"layer's size": lambda: Network.random([2, 0, 1]),
    r"not among the classes": lambda: datasets.one_hot(["a", "b"], ["a"]),
    r"labels has a missing value at row 1": lambda: datasets.one_hot([1, np.nan]),
    r"leave a set of the 4 patterns empty": lambda: datasets.split(X, y, 0.5, 0.5),
}


@pytest.mark.parametrize("message", MISTAKES)
def test_a_mistake_is_named(message):
    with pytest.raises(ValueError, match=message):
        MISTAKES[message]()


@pytest.mark.parametrize(
    "request_",
    [
        lambda: Network.random([784, 1000, 10], count=10**6),
        bad(epochs=10**12),
        bad(net=Network.random([2, 99, 1], count=100), epochs=10**5, snapshots=True),
        bad(net=Network.random([2, 999, 1]), learning_rate=np.ones(10**6)),
        lambda: Network.random([2, 1], count=10**5).predict(np.ones((10**5, 2))),
    ],
)
def test_a_request_that_would_exhaust_memory_is_refused(request_):
    with pytest.raises(MemoryError, match="limit of 4 GB"):
        request_()
