"""Run a copy of a PyTorch module, and report what it does to a Recording."""

import copy
import re
import sys
from typing import Any

from ..core.checks import Array
from .spec import Spec, floats, is_a
from .tracing import NoChain, Recording, WrongShape, shapes_to_try, trace

NOT_DENSE_MODULES = ("_ConvNd", "RNNBase", "RNNCellBase", "Embedding", "MultiheadAttention", "Bilinear")
NOT_DENSE_FUNCTIONS = re.compile(r"conv(transpose)?\dd|embedding|attention|^bilinear|einsum")
NORMALIZATIONS = re.compile("(batch|layer|group|instance|rms)norm")


def from_torch(model: Any, example: Any) -> Spec:
    torch = sys.modules["torch"]  # whoever made the model has imported it

    class Intercept(torch.overrides.TorchFunctionMode):  # type: ignore[name-defined]
        """Sends each call of a PyTorch function through `handler`."""

        def __init__(self, handler: Any) -> None:
            self.handler = handler

        def __torch_function__(self, function: Any, types: Any, args: Any = (), kwargs: Any = None) -> Any:
            return self.handler(function, args, kwargs or {})

    def run(x: Array, recording: Recording) -> list[Any]:
        tensor = like.new_tensor(x)
        with torch.no_grad(), Intercept(_Watcher(recording)):
            return _tensors(twin(tensor))

    def sandbox() -> Any:
        return torch.random.fork_rng([] if like.is_cpu else [like.device], device_type=like.device.type)

    model = getattr(model, "_orig_mod", model)  # what torch.compile was given
    for module in model.modules():
        _check_readable(module)
    try:
        with Intercept(_copy_computed_tensors):
            twin = copy.deepcopy(model)
    except TypeError as error:
        raise ValueError(
            f"A model is run as a copy, but this one holds what cannot be copied: {error}"
        ) from None
    twin.eval()
    others = [m for m in twin.modules() if any(is_a(m, "torch", kind) for kind in NOT_DENSE_MODULES)]
    for module in others:
        module.register_forward_pre_hook(_refuse)
    like = next((p for p in twin.parameters() if p.is_floating_point()), torch.zeros(1))
    linear = {path: m for path, m in twin.named_modules() if isinstance(m, torch.nn.Linear)}
    widths = [m.in_features for m in linear.values()] + [n for p in twin.parameters() for n in p.shape]
    part = f", as in draw(model.get_submodule({[*linear][-1]!r}))" if any(linear) else ""
    suspect = type(others[0]).__name__ if others else ""
    return trace(run, sandbox, shapes_to_try(example, widths), type(model).__name__, part, suspect)


class _Watcher:
    """Sees every function that the model calls, with the weights that it really uses."""

    def __init__(self, recording: Recording) -> None:
        self.recording = recording
        self.activations = {name.lower() for name in sys.modules["torch"].nn.modules.activation.__all__}
        self.product: Any = None  # the latest x @ W, as long as it has no biases

    def __call__(self, function: Any, args: Any, kwargs: Any) -> Any:
        name = function.__name__.replace("_", "")
        given = [
            *args,
            *(kwargs[key] for key in ("input", "weight", "bias", "other", "mat2") if key in kwargs),
        ]
        if "dropout" in name:  # F.dropout stays on in evaluation mode, unless it is told
            return given[0]
        if NOT_DENSE_FUNCTIONS.search(name):
            raise NoChain(f"it calls {function.__name__}, which is no dense layer")
        if "softmax" in name and given[0].ndim > 1 and kwargs.get("dim", [*args, None][1]) == 0:
            raise WrongShape("its softmax runs across the batch")  # so a bare vector is tried next
        if name in self.activations or NORMALIZATIONS.fullmatch(name):
            before, result = floats(given[0]), function(*args, **kwargs)  # it may work in place
            step = name.replace("norm", " normalization")
            self.recording.step(step, before, result, name in self.activations)
            return result
        result = function(*args, **kwargs)
        if "alpha" in kwargs or "beta" in kwargs:  # a scaled sum or product
            return result
        if parts := _dense_parts(name, given):
            x, weights, biases = parts
            result = result.new_tensor(self.recording.dense(x, weights, biases, result))
            self.product = result if biases is None else None
        elif name in ("add", "iadd", "radd") and any(term is self.product for term in args):
            for biases in [term for term in args if is_a(term, "torch", "Parameter")]:  # x @ W + b
                self.recording.biases[-1], self.product = biases, None
                result = result.new_tensor(self.recording.pass_on(result))
        return result


def _copy_computed_tensors(function: Any, args: Any, kwargs: Any) -> Any:
    """By itself, PyTorch will not copy a tensor that was computed from others, such as a pruned weight."""
    return args[0].detach().clone() if function.__name__ == "__deepcopy__" else function(*args, **kwargs)


def _check_readable(module: Any) -> None:
    name = type(module).__name__
    if is_a(module, "torch", "ScriptModule"):
        raise ValueError("TorchScript hides its steps. Draw the module that it was made from.")
    if ".quantized" in type(module).__module__:
        raise ValueError(f"This {name} is quantized. Draw the model as it was before quantizing.")
    if is_a(module, "torch", "LazyModuleMixin") and module.has_uninitialized_params():
        raise ValueError(f"Expected weights, but this {name} has none yet: run the model once.")


def _refuse(module: Any, inputs: Any) -> None:
    raise NoChain(f"its {type(module).__name__} is no dense layer")


def _dense_parts(name: str, given: list[Any]) -> tuple[Any, Any, Any] | None:
    """The input, the weights as (receiving, sending) and the biases, if this call is a dense layer."""
    if name == "linear":
        return given[0], given[1], given[2] if len(given) > 2 else None
    if name == "addmm":
        return given[1], given[2].T, given[0]
    if name in ("matmul", "mm"):
        left, right = given[:2]
        if not is_a(left, "torch", "Parameter") and left.numel() == len(right):  # x @ W
            return left, right.reshape(len(right), -1).T, None
        if right.numel() == left.shape[-1]:  # W @ x
            return right, left.reshape(-1, right.numel()), None
    return None


def _tensors(result: Any) -> list[Any]:
    if isinstance(result, dict | list | tuple):
        parts = result.values() if isinstance(result, dict) else result
        return [tensor for part in parts for tensor in _tensors(part)]
    result = getattr(result, "probs", result)  # a policy may return a distribution over its actions
    return [result] if is_a(result, "torch", "Tensor") else []
