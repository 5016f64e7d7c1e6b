"""scikit-learn's networks, pipelines and searches, against their own answers."""

import numpy as np
import pandas as pd
import pytest
from sklearn.compose import TransformedTargetRegressor, make_column_transformer
from sklearn.decomposition import PCA
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.impute import SimpleImputer
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import GridSearchCV
from sklearn.neural_network import MLPClassifier, MLPRegressor
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import FunctionTransformer, OneHotEncoder, StandardScaler

from nnviz import describe, draw

pytestmark = pytest.mark.filterwarnings("ignore::sklearn.exceptions.ConvergenceWarning")
FRAME = pd.DataFrame({"width": [5.0, 10, 20, 0, 7, 9], "age": [150.0, 100, 0, 300, 20, 80]})
X, LABELS = FRAME.to_numpy(), ["oak", "ash", "elm"] * 2


def small(kind=MLPClassifier, **options):
    return kind(hidden_layer_sizes=(3,), max_iter=3, random_state=0, **options)


def matrices(mlp):
    return [W.T for W in mlp.coefs_]


def names(view):
    return [layer.tolist() for layer in view.scene.names[::2]]


@pytest.mark.parametrize("activation", ["identity", "logistic", "tanh", "relu"])
@pytest.mark.parametrize(
    ("kind", "t"), [(MLPClassifier, LABELS), (MLPClassifier, [0, 1] * 3), (MLPRegressor, range(6))]
)
def test_a_bare_network(check, kind, t, activation):
    model, row = small(kind, activation=activation).fit(X / 100, t), X[0] / 100
    outputs = getattr(model, "predict_proba", model.predict)([row]).ravel()[-model.n_outputs_ :]
    hidden = check(model, row, matrices(model), outputs).scene.activities[1].astype(float)
    model.out_activation_, model.coefs_[1], model.intercepts_[1] = "identity", np.eye(3), np.zeros(3)
    assert hidden == pytest.approx(model._forward_pass_fast([row])[0])


@pytest.mark.parametrize(
    "row",
    [X[0], list(X[0]), FRAME.iloc[0], FRAME.iloc[0, ::-1], FRAME.iloc[:1, ::-1], {"age": 150, "width": 5}],
)
def test_a_pipeline_takes_a_raw_row_in_any_form(check, row):
    model = make_pipeline(StandardScaler(), small()).fit(FRAME, LABELS)
    view = check(model, row, matrices(model[-1]), model.predict_proba(FRAME[:1]), ["StandardScaler before"])
    assert names(view) == [["width", "age"], ["ash", "elm", "oak"]]
    assert view.scene.activities[0].tolist() == pytest.approx(model[0].transform(FRAME)[0])


def test_a_search_over_a_pipeline(check):
    pipeline = make_pipeline(make_pipeline(StandardScaler(), PCA(1)), "passthrough", small())
    search = GridSearchCV(pipeline, {"mlpclassifier__alpha": [0.1, 1]}, cv=2).fit(FRAME, ["no", "yes"] * 3)
    weights, outputs = matrices(search.best_estimator_[-1]), search.predict_proba(FRAME)[0, 1]
    view = check(search, FRAME.iloc[0], weights, outputs, ["StandardScaler before", "PCA before"])
    assert names(view) == [["pca0"], ["yes"]]


def test_text_columns_and_gaps(check):
    frame = FRAME.assign(soil=["clay", "sand"] * 3, age=[np.nan, 1, 2, 3, 4, 5])
    columns = make_column_transformer(
        (OneHotEncoder(), ["soil"]), (SimpleImputer(), ["age"]), verbose_feature_names_out=False
    )
    model = make_pipeline(columns, small()).fit(frame, LABELS)
    for row in (frame.iloc[0, ::-1], frame[:1], [5, np.nan, "clay"], [5, None, "clay"]):
        view = check(model, row, matrices(model[-1]), model.predict_proba(frame[:1]), ["ColumnTransformer"])
        assert names(view)[0] == ["soil_clay", "soil_sand", "age"]


def test_documents(check):
    model = make_pipeline(TfidfVectorizer(), small()).fit(["good film", "bad film"], [1, 0])
    view = check(model, "so good", matrices(model[-1]), model.predict_proba(["good"])[0, 1], ["Tfidf"])
    assert names(view)[0] == ["bad", "film", "good"]


def test_scaled_targets_and_a_step_without_names(check):
    pipeline = make_pipeline(FunctionTransformer(np.log1p), small(MLPRegressor))
    model = TransformedTargetRegressor(pipeline, transformer=StandardScaler()).fit(X, 100 * X[:, 0])
    notes = ["FunctionTransformer before the inputs", "inverse StandardScaler in the outputs"]
    check(model, X[0], matrices(model.regressor_[-1]), model.predict(X[:1]), notes)


def test_names_given_for_one_layer_leave_the_others(read):
    model = small().fit(FRAME, LABELS)
    assert {"width", "age", "A", "B", "C"} <= set(read(draw(model, names=[None, None, list("ABC")])).strings)
    assert "from width" in describe(model, names=[None, None, model.classes_])
    assert "width" not in read(draw(model, names=[["", ""], None, None])).strings


def test_a_thumbnail_without_a_key_still_says_what_is_not_drawn(read):
    import matplotlib.pyplot as plt

    model = make_pipeline(PCA(), small()).fit(FRAME, LABELS)
    for key in (True, False):
        picture = read(draw(model, key=key, ax=plt.subplots(figsize=(3, 1.5))[1])).check()
        assert "not drawn: PCA before the inputs" in picture.strings


def test_refusals():
    pipeline = make_pipeline(StandardScaler(), small()).fit(FRAME, LABELS)
    for model, row, message in [
        (small(), None, "call fit"),
        (make_pipeline(StandardScaler(), small()), None, "call fit"),
        (make_pipeline(StandardScaler(), LogisticRegression()).fit(X, LABELS), None, "LogisticRegression"),
        (GridSearchCV(small(), {"alpha": [1]}, cv=2, refit=False).fit(X, LABELS), None, "refit=True"),
        (pipeline, {"width": 1, "height": 2}, "no column named 'age'"),
        (pipeline, FRAME, "one row"),
    ]:
        with pytest.raises(ValueError, match=message):
            draw(model, activities=row)
