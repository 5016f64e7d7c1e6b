"""Network diagrams: what to draw (spec, adapters, builder, scene), where (layout, labels), and render."""

from .builder import Diagram
from .description import describe
from .render import DiagramView, draw

__all__ = ["Diagram", "DiagramView", "describe", "draw"]
