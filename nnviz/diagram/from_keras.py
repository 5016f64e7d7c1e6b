"""Run a Keras model, and report what its layers do to a Recording."""

import sys
from functools import partial
from typing import Any

import numpy as np

from ..core.checks import Array
from .spec import Spec, floats, is_a
from .tracing import NoChain, Recording, is_activation, same, shapes_to_try, trace


def from_keras(model: Any, example: Any) -> Spec:
    keras = sys.modules["keras"]  # whoever made the model has imported it
    layers = model._flatten_layers()
    if not model.built:
        _refuse_unbuilt()
    for layer in layers:
        if getattr(layer, "quantization_mode", None):
            raise ValueError(f"The layer {layer.name} is quantized. Draw the model as it was before that.")

    def run(x: Array, recording: Recording) -> list[Any]:
        # Keras copies a model by saving it, which fails for most subclasses. So the model itself runs, in a
        # StatelessScope that drops all changes to variables and seeds, and its attributes are put back.
        attributes = [dict(vars(layer)) for layer in layers]
        try:
            for layer in layers:
                if not layer.built:
                    vars(layer)["build"] = _refuse_unbuilt
                if len(layer._flatten_layers()) == 1 or is_a(layer, "keras", "RNN"):
                    vars(layer)["call"] = partial(_watch, layer, layer.call, recording)
            result = model(keras.ops.convert_to_tensor(x, model.compute_dtype), training=False)
            return [output for output in keras.tree.flatten(result) if keras.ops.is_tensor(output)]
        finally:
            for layer, saved in zip(layers, attributes):
                vars(layer).clear()
                vars(layer).update(saved)

    inputs = getattr(model, "inputs", None) or []
    dense = [layer for layer in getattr(model, "layers", []) if is_a(layer, "keras", "Dense")]
    part = f", as in draw(model.get_layer({dense[-1].name!r}))" if dense else ""
    if len(inputs) > 1:
        raise ValueError(f"Cannot draw a model with {len(inputs)} separate inputs. Draw a chain in it{part}.")
    shapes = [tuple(n or 1 for n in (1, *tensor.shape[1:])) for tensor in inputs]
    widths = [n for variable in model.weights for n in variable.shape]
    return trace(
        run, keras.StatelessScope, shapes or shapes_to_try(example, widths), type(model).__name__, part
    )


def _refuse_unbuilt(input_shape: Any = None) -> None:
    raise ValueError("Expected a built Keras model: start it with keras.Input(shape), or call it once.")


def _watch(layer: Any, call: Any, recording: Recording, *args: Any, **kwargs: Any) -> Any:
    """Stands in for a layer's `call`."""
    name, x = type(layer).__name__, [*args, *kwargs.values()][0]
    if name.endswith("Dropout"):
        return x
    activation = ".layers.activations." in type(layer).__module__
    has_matrix = any(len(variable.shape) > 1 for variable in layer.weights)
    if has_matrix and not activation and "Normalization" not in name:
        return _dense(layer, partial(call, *args, **kwargs), x, recording)
    result = call(*args, **kwargs)
    if (
        hasattr(x, "shape")
        and hasattr(result, "shape")
        and not same(floats(x).ravel(), floats(result).ravel())
    ):
        recording.step(name, floats(x), result, activation and not layer.weights)
    return result


def _dense(layer: Any, call: Any, x: Any, recording: Recording) -> Any:
    """Record a Dense layer, or one of the user's own that is found to work like it."""
    keras = sys.modules["keras"]
    refusal = NoChain(f"its {type(layer).__name__} is no dense layer")
    if is_a(layer, "keras", "Dense"):
        kernel, bias = layer.kernel, layer.bias  # `kernel` includes a LoRA update
    else:
        kernel, bias, *others = *sorted(layer.weights, key=lambda w: -len(w.shape)), None
        if any(w is not None for w in others) or tuple(kernel.shape[:-1]) != tuple(x.shape[-1:]):
            raise refusal
    W, result = floats(keras.ops.convert_to_tensor(kernel)).T, call()
    b = None if bias is None else floats(keras.ops.convert_to_tensor(bias))
    if type(layer).call is not keras.layers.Dense.call:
        z = floats(x) @ W.T + (0 if b is None else b)
        if not is_activation(np.ravel(z), floats(result).ravel()):
            raise refusal
    return keras.ops.convert_to_tensor(recording.dense(x, W, b, result), layer.compute_dtype)
