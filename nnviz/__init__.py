"""Small neural networks that you can train, take apart and draw. Sliders are in `nnviz.widgets`."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from .core import datasets, examples, initializers, rules
from .core.activations import ACTIVATIONS, surrogate
from .core.gradients import backpropagate, numerical_gradient
from .core.loop import Training
from .core.network import Network
from .core.run import Run
from .core.training import train, try_rates

if TYPE_CHECKING:
    from . import plots, style
    from .diagram import Diagram, describe, draw

__all__ = [
    "ACTIVATIONS", "Diagram", "Network", "Run", "Training", "backpropagate", "datasets", "describe", "draw",
    "examples", "initializers", "numerical_gradient", "plots", "rules", "style", "surrogate", "train",
    "try_rates",
]  # fmt: skip


def __getattr__(name: str) -> Any:
    """matplotlib is slow to import, so it waits until something is to be drawn."""
    if name in ("plots", "style"):
        return import_module(f"nnviz.{name}")
    if name in ("Diagram", "describe", "draw"):
        return getattr(import_module("nnviz.diagram"), name)
    raise AttributeError(f"module 'nnviz' has no attribute {name!r}")
