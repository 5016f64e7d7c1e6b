import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_array_equal
from sklearn.linear_model import LogisticRegression
from sklearn.neighbors import KNeighborsRegressor

from nnviz import datasets


def test_xor_rows_come_in_the_classic_order():
    assert np.hstack(datasets.xor()).tolist() == [[1, 1, 0], [1, 0, 1], [0, 1, 1], [0, 0, 0]]
    assert_array_equal(np.hstack(datasets.xor("bipolar")), 2 * np.hstack(datasets.xor()) - 1)


@pytest.mark.parametrize("name", ["quadrants", "circle", "blobs", "spiral"])
def test_clouds_have_a_pattern_and_only_blobs_yield_to_a_line(name):
    (X, y), held_out = datasets.split(*getattr(datasets, name)(600), 0.25)
    assert KNeighborsRegressor(1).fit(X, y).score(*held_out) > 0.9
    classes = y.ravel() > 0.5
    assert (LogisticRegression().fit(X, classes).score(X, classes) > 0.97) == (name == "blobs")


def test_hills_are_smooth_and_within_reach_of_a_logistic_output():
    (X, y), held_out = datasets.split(*datasets.hills(600), 0.25)
    assert KNeighborsRegressor(3).fit(X, y).score(*held_out) > 0.95
    assert 0 < y.min() < 0.1 < 0.9 < y.max() < 1


def test_split_keeps_rows_whole_and_uses_each_once():
    parts = datasets.split(np.arange(100), 2 * np.arange(100), 0.2, 0.1)
    assert [len(X) for X, _ in parts] == [70, 20, 10]
    assert all((y == 2 * X).all() for X, y in parts)
    assert sorted(np.vstack([X for X, _ in parts]).ravel()) == list(range(100))


def test_one_hot_matches_pandas():
    labels = pd.Series(["red", "blue", "green", "red"])
    for form in (labels, labels.tolist(), labels.to_frame(), labels.astype("category")):
        assert_array_equal(datasets.one_hot(form), pd.get_dummies(labels))
    assert datasets.one_hot([2], classes=range(4)).tolist() == [[0, 0, 1, 0]]


def test_one_hot_counts_a_class_once():
    assert_array_equal(datasets.one_hot(list("abc"), classes=list("aabbcc")), np.eye(3))
    assert datasets.one_hot([2, "two", 2]).tolist() == [[1, 0], [0, 1], [1, 0]]


def test_one_hot_takes_tensors_by_their_values():
    torch = pytest.importorskip("torch", reason="`make frameworks` installs PyTorch")
    labels = torch.tensor([0, 1, 1])
    for form in (labels, list(labels)):
        assert datasets.one_hot(form).tolist() == [[1, 0], [0, 1], [0, 1]]
        assert datasets.one_hot(form, classes=form).tolist() == [[1, 0], [0, 1], [0, 1]]
