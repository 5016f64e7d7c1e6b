"""Things to drag, all built on `LiveFigure`."""

from .live import LiveFigure, slider
from .pad import drawing_pad
from .playground import playground
from .rate_slider import learning_rate_slider
from .stepper import backprop_stepper

__all__ = ["LiveFigure", "backprop_stepper", "drawing_pad", "learning_rate_slider", "playground", "slider"]
