"""A Tensor's computation graph: a box for each value and an arrow for each use. Lengths are in points."""

from collections.abc import Collection, Iterable
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.collections import PathCollection, PolyCollection
from matplotlib.patches import FancyBboxPatch
from matplotlib.path import Path
from matplotlib.text import Text

from ..autodiff import Constant, Tensor, graph
from ..core.checks import Array, whole_number
from ..style import FAINT, GRAY, HIGHLIGHT, INK, PAPER, SERIES, new_axes, number
from .graph_layout import GraphLayout
from .lettering import extent, families

MOST, LONGEST_NAME = 60, 16  # boxes in a picture, and characters in a name
FONT, LINE, ARROWHEAD = 10, 13.5, 6
UP = np.array([0, 1])
COLORS = INK, INK, SERIES[2]  # of a box's heading, value and gradient


def draw_graph(
    result: Tensor,
    ax: Axes | None = None,
    *,
    digits: int | None = None,
    slopes: bool = False,
    highlight: Collection[Tensor] = (),
    blank: Collection[Tensor] = (),
) -> Axes:
    """`slopes` writes local slopes on the arrows between numbers. Tensors in `blank` show only a heading."""
    tensors = graph(result)
    if digits is not None:
        digits = whole_number("digits", digits, 0)
    if len(tensors) > MOST:
        raise ValueError(
            f"This graph has {len(tensors):,} values, and a picture holds {MOST}. "
            "Draw an earlier result, or use arrays in place of single numbers."
        )
    lines = {tensor: captions(tensor, digits) for tensor in tensors}
    local = local_slopes(tensors, digits) if slopes else {}
    tag = np.array([width(local.values()) + 6, LINE + 3]) if local else np.zeros(2)
    sizes: dict[Tensor, Array] = {}
    for tensor, texts in lines.items():
        if isinstance(tensor, Constant):
            sizes[tensor] = np.array([width(texts) + 10, LINE + 6])
        else:  # with room for a gradient that is yet to come, and for each input's slope
            room = [width([*texts, "∇ " + listed(-88, digits)]) + 10, 3 * LINE + 6]
            sizes[tensor] = np.maximum(room, len(tensor.inputs) * tag)
    layout = GraphLayout(sizes, tag + ARROWHEAD + 2)

    low, high = layout.bounds
    ax = new_axes(ax, *(high - low) / 72)
    ax.set(xlim=(low[0], high[0]), ylim=(low[1], high[1]), aspect="equal")
    ax.set_axis_off()
    curves, heads = [], []
    for tensor in tensors:
        center = layout.center(tensor)
        outline = FAINT if isinstance(tensor, Constant) else INK
        box(ax, center, sizes[tensor], HIGHLIGHT if tensor in highlight else PAPER, outline)
        shown = lines[tensor][:1] if tensor in blank else lines[tensor]
        for row, (line, color) in enumerate(zip(shown, COLORS)):
            write(ax, center + (sizes[tensor][1] / 2 - 3 - LINE * (row + 0.5)) * UP, line, color)
        for k in range(len(tensor.inputs)):
            points = layout.route(tensor, k)
            curves.append(Path(points, [Path.MOVETO] + [Path.CURVE4] * (len(points) - 1)))
            base, barb = points[-1] - ARROWHEAD * layout.forward, ARROWHEAD / 2.4 * layout.sideways
            heads.append([points[-1], base + barb, base - barb])
            if (tensor, k) in local and tensor not in blank:
                spot = base - (tag / 2 + 1) * layout.forward
                box(ax, spot, tag - 2, PAPER, FAINT)
                write(ax, spot, local[tensor, k], INK)
    ax.add_collection(
        PathCollection(curves, facecolors="none", edgecolors=GRAY, linewidths=1.1), autolim=False
    )
    ax.add_collection(PolyCollection(heads, facecolors=GRAY, linewidths=0), autolim=False)
    return ax


def captions(tensor: Tensor, digits: int | None) -> list[str]:
    """A heading, the value and the gradient. A larger array shows its shape, and its gradient's length."""
    if tensor.data.size <= 3:
        value, gradient = listed(tensor.data, digits), "∇ " + listed(tensor.grad, digits)
    else:
        length = None if tensor.grad is None else np.linalg.norm(tensor.grad)
        value, gradient = f"shape {tensor.shape}", "|∇| " + listed(length, digits)
    if isinstance(tensor, Constant):
        return [value]
    return [heading(tensor), value] if tensor.grad is None else [heading(tensor), value, gradient]


def listed(values: Any, digits: int | None) -> str:
    return "" if values is None else ", ".join(rounded(value, digits) for value in np.ravel(values))


def rounded(value: float, digits: int | None) -> str:
    if digits is None:
        digits = 0 if float(value).is_integer() else 2
    return number(value, digits)


def heading(tensor: Tensor) -> str:
    """Such as "c = a × b", or as much of that as has been named."""
    formula, operands = tensor.operation, [name(source) for source, _ in tensor.inputs]
    if operands and all(operands):
        formula = f" {formula} ".join(operands) if len(operands) == 2 else f"{formula}({', '.join(operands)})"
        return f"{name(tensor)} = {formula}" if name(tensor) else formula
    return ": ".join(part for part in (name(tensor), formula) if part)


def name(tensor: Tensor) -> str:
    if isinstance(tensor, Constant) and tensor.shape == ():
        return f"{tensor.item():.3g}".replace("-", "−")
    text = " ".join(str(tensor.name).split())
    return text if len(text) <= LONGEST_NAME else text[: LONGEST_NAME - 1] + "…"


def local_slopes(tensors: list[Tensor], digits: int | None) -> dict[tuple[Tensor, int], str]:
    """A rule multiplies by the local slope, so that is what it makes of a gradient of 1."""
    return {
        (tensor, k): rounded(np.sum(rule(np.ones(tensor.shape))), digits)
        for tensor in tensors
        for k, (source, rule) in enumerate(tensor.inputs)
        if tensor.data.size == source.data.size == 1 and not isinstance(source, Constant)
    }


def width(texts: Iterable[str]) -> float:
    return FONT * max(extent(text)[0] for text in texts)


def box(ax: Axes, center: Array, size: Array, fill: str, outline: str) -> None:
    (x, y), (w, h) = center - size / 2, size
    ax.add_artist(FancyBboxPatch((x, y), w, h, "round,pad=0,rounding_size=4", fc=fill, ec=outline, zorder=2))


def write(ax: Axes, at: Array, text: str, color: str) -> None:
    label = ScaledText(at[0], at[1], text, color=color, ha="center", va="center_baseline", in_layout=False)
    ax.add_artist(label).set(family=families(text), parse_math=False, usetex=False)


class ScaledText(Text):
    """Shrinks and grows with the boxes, whatever the size of the Axes."""

    def draw(self, renderer: Any) -> None:
        (left, _), (right, _) = self.get_transform().transform([(0, 0), (FONT, 0)])
        self.set_fontsize((right - left) / renderer.points_to_pixels(1))
        super().draw(renderer)
