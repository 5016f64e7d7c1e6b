"""Read a scikit-learn MLP, alone or inside pipelines, searches and target transformers."""

from typing import Any

import numpy as np

from ..core.activations import ACTIVATIONS
from ..core.checks import Array, by_name
from .spec import Spec, is_a, one_input


def from_sklearn(model: Any) -> Spec:
    mlp, transformers, target_transformers = _unwrap(model)
    columns = getattr((transformers or [mlp])[0], "feature_names_in_", None)
    activation = ACTIVATIONS["linear" if mlp.activation == "identity" else mlp.activation]
    classes = getattr(mlp, "classes_", None)

    def forward(row: Any) -> list[Array]:
        row = by_name(row, None if columns is None else list(columns), "activities")
        x = raw = _one_row(row, (transformers or [mlp])[0], columns)
        for transformer in transformers:
            x = transformer.transform(x)
        activities = [one_input(x.toarray() if hasattr(x, "toarray") else x, mlp.n_features_in_)]
        for W, b in zip(mlp.coefs_[:-1], mlp.intercepts_):
            activities.append(activation(activities[-1] @ W + b))
        answer = model.predict(raw) if classes is None else model.predict_proba(raw)
        return [*activities, np.ravel(answer)[-mlp.n_outputs_ :]]  # two classes share one output

    names = {0: _input_names(transformers, mlp)}
    if classes is not None:
        names[len(mlp.coefs_)] = classes[-mlp.n_outputs_ :]
    undrawn = [(type(step).__name__, 0) for step in transformers]
    undrawn += [(f"inverse {type(step).__name__}", len(mlp.coefs_)) for step in target_transformers]
    signed = [activation.low < 0] * (len(mlp.coefs_) - 1) + [classes is None]
    return Spec([W.T for W in mlp.coefs_], mlp.intercepts_, forward, names, signed, undrawn)


def _unwrap(model: Any) -> tuple[Any, list[Any], list[Any]]:
    """The MLP, the steps that transform its inputs, and those that transformed its targets."""
    before, after = [], []
    while not hasattr(model, "coefs_"):
        if is_a(model, "sklearn", "Pipeline"):
            before += _transformers(model.steps[:-1])
            model = model.steps[-1][1]
        elif hasattr(model, "best_estimator_"):
            model = model.best_estimator_
        elif hasattr(model, "regressor_"):
            after.append(model.transformer_)
            model = model.regressor_
        elif hasattr(model, "cv_results_"):
            raise ValueError("This search kept no model to draw. Fit it with refit=True.")
        else:
            raise ValueError(
                "Expected a fitted MLPClassifier or MLPRegressor, alone or at the end of a pipeline or "
                f"search, not this {type(model).__name__}. If it is one of those, call fit(X, y) first."
            )
    return model, before, after


def _transformers(steps: list[Any]) -> list[Any]:
    found = []
    for _, step in steps:
        found += _transformers(step.steps) if is_a(step, "sklearn", "Pipeline") else [step]
    return [step for step in found if hasattr(step, "transform")]


def _input_names(transformers: list[Any], mlp: Any) -> Any:
    names = None
    for step in transformers:
        try:
            names = step.get_feature_names_out(getattr(step, "feature_names_in_", names))
        except AttributeError:  # a step that does not say what its columns are
            names = None
    return getattr(mlp, "feature_names_in_", names)


def _one_row(row: Any, first_step: Any, columns: Any) -> Any:
    """A raw row, which may hold text and gaps, in the form that the model was fitted on."""
    if isinstance(row, str):  # a document, for a vectorizer
        return [row]
    cells = [np.nan if cell is None else cell for cell in np.array(row, dtype=object).ravel()]
    if len(cells) != (width := getattr(first_step, "n_features_in_", len(cells))):
        raise ValueError(f"activities must be one row, with a value for each of {width} columns.")
    if columns is None:
        return np.array([cells], dtype=object if any(isinstance(v, str) for v in cells) else float)
    import pandas as pd  # the model was fitted on a frame, and may pick its columns by name

    return pd.DataFrame([cells], columns=columns)
