"""A network that was trained on a data frame knows its columns."""

import pickle

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_array_equal
from sklearn.datasets import load_iris

from nnviz import Network, backpropagate, datasets, numerical_gradient, train, try_rates

X, SPECIES = load_iris(return_X_y=True, as_frame=True)
X, T = (X - X.mean()) / X.std(), datasets.one_hot(SPECIES)
START = Network.random([4, 5, 3], seed=0)
NET = train(START, X, T, epochs=3).network
USES = {
    "predict": lambda X: NET.predict(X),
    "activities": lambda X: np.hstack(NET.activities(X)),
    "error": lambda X: NET.error(X, T),
    "backpropagate": lambda X: backpropagate(NET, X, T).gradient,
    "numerical_gradient": lambda X: numerical_gradient(NET, X, T),
    "train on": lambda X: train(NET, X, T, epochs=1).errors,
    "validation": lambda frame: train(START, X, T, epochs=1, validation=(frame, T)).validation_errors,
}


@pytest.mark.parametrize("use", USES.values(), ids=USES)
def test_columns_are_matched_by_name(use):
    expected = use(X.to_numpy())
    for frame in (X, X.sort_index(axis=1), X.assign(note="text")[["note", *X.columns[::-1]]]):
        assert_array_equal(use(frame), expected)
    with pytest.raises(ValueError, match=r"no column named 'sepal width \(cm\)'"):
        use(X.rename(columns={"sepal width (cm)": "width"}))


def test_a_labeled_row_is_matched_too():
    row = X.iloc[70].sort_index()
    for form in (row, row.to_dict(), row.to_frame().T):
        assert_array_equal(NET.predict(form), NET.predict(X.to_numpy()[70]))
    assert_array_equal(NET.predict(X.sort_index(axis=1).to_dict("list")), NET.predict(X))


def test_the_names_travel_with_the_network():
    population = try_rates(Network.random([4, 3], count=2), X, T, [0.1], epochs=1, snapshots=True)[0.1]
    relatives = [NET.copy(), pickle.loads(pickle.dumps(NET)), population[1].network, population.snapshots[0]]
    assert all(net.columns == list(X.columns) for net in relatives)
    assert START.columns is None
    assert Network(NET.weights, NET.biases, columns=np.array(list("abcd"))).columns == list("abcd")


def test_a_column_with_labeled_rows_is_no_row():
    ages = pd.DataFrame({"age": [0.1, 0.9]}, index=["ann", "bo"])
    net = train(Network.random([1, 1], seed=0), ages, [0, 1], epochs=1).network
    assert_array_equal(net.predict(ages["age"]), net.predict([0.1, 0.9]))


def test_unnamed_columns_go_by_position():
    assert train(START, pd.DataFrame(X.to_numpy()), T, epochs=1).network.columns is None
    assert_array_equal(NET.predict(pd.DataFrame(X.to_numpy())), NET.predict(X))


def test_a_doubled_column_is_named():
    with pytest.raises(ValueError, match="more than one column named 'sepal length"):
        NET.predict(pd.concat([X, X.iloc[:, :1]], axis=1))


def test_split_keeps_frames_and_text():
    names = SPECIES.map({0: "setosa", 1: "versicolor", 2: "virginica"})
    plain = datasets.split(X.to_numpy(), names.tolist(), 0.2)
    for (frame, labels), (table, texts) in zip(datasets.split(X, names, 0.2), plain):
        assert frame.equals(X.loc[frame.index]) and labels.equals(names.loc[frame.index])
        assert_array_equal(frame, table)
        assert labels.tolist() == texts.tolist()
