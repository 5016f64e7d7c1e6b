"""Pictures of data, decisions and errors. Each takes `ax=None` and returns the Axes."""

from .curves import ERROR_NAMES, error_curves, log_axis, solved_curves, thin
from .landscape import error_landscape, parameter_names
from .plane import INPUTS, Surface, decision_surface, hidden_space, patterns

__all__ = [
    "ERROR_NAMES", "INPUTS", "Surface", "decision_surface", "error_curves", "error_landscape",
    "hidden_space", "log_axis", "parameter_names", "patterns", "solved_curves", "thin",
]  # fmt: skip
