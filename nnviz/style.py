"""The palette, the number format and the units' names, which every picture shares."""

import math
from collections.abc import Sequence
from typing import Any

import matplotlib
from matplotlib.axes import Axes
from matplotlib.colors import LinearSegmentedColormap

# Blue against vermilion stays apart under the common kinds of color blindness.
BLUE = "#1f62b0"  # 0, and negative
WARM = "#c94a0c"  # 1, and positive
INK = "#22262b"
GRAY = "#737a82"
FAINT = "#d5d9de"
PAPER = "#ffffff"
HIGHLIGHT = "#ffd84d"
SERIES = (INK, "#00876c", "#9b4fb8", "#b8860b", "#3aa0d8", GRAY)  # for curves that carry no sign

# Pale enough at both ends for markers and text to read on top of it.
SURFACE = LinearSegmentedColormap.from_list("nnviz", ["#6ea4e0", "#f7f7f5", "#f2985e"])
LANDSCAPE = LinearSegmentedColormap.from_list("error", ["#fffef5", "#bfe0cc", "#6aa9a0"])  # low to high

# The dot that marks a slider's place on a curve: `ax.plot(x, y, **HERE)`.
HERE: dict[str, Any] = {"marker": "o", "mfc": HIGHLIGHT, "mec": INK, "ms": 8, "clip_on": False, "zorder": 4}
SUBSCRIPT = str.maketrans("0123456789", "₀₁₂₃₄₅₆₇₈₉")


def new_axes(ax: Axes | None, width: float, height: float) -> Axes:
    """The caller's Axes, or else a new figure's."""
    if ax is None:
        import matplotlib.pyplot as plt  # slow to import, and live figures do without it

        _, ax = plt.subplots(figsize=(width, height), layout="constrained")
    return ax


def label_axes(ax: Axes, names: Sequence[Any]) -> None:
    """As plain text, since they may be the names of a user's columns."""
    ax.set_xlabel(str(names[0]), parse_math=False)
    ax.set_ylabel(str(names[1]), parse_math=False)


def use() -> None:
    """Give a notebook's own figures the look of the course. Nothing in nnviz calls this for you."""
    from matplotlib_inline.backend_inline import set_matplotlib_formats

    set_matplotlib_formats("retina")
    matplotlib.rc("figure", figsize=(6, 3.6), **{"constrained_layout.use": True})
    matplotlib.rc("axes", titlesize=11, prop_cycle=f"cycler(color={list(SERIES)})".replace("#", ""))
    matplotlib.rc("axes.spines", top=False, right=False)
    matplotlib.rc("legend", frameon=False)


def number(value: float, digits: int = 2) -> str:
    """`value` with `digits` decimals, a true minus sign and no "−0.00"; an exponent if huge or tiny."""
    if math.isnan(value):
        return "NaN"
    size = abs(value)
    if math.isinf(size):
        text = "∞"
    elif size >= 1e4 or (size and round(size, digits) == 0):
        mantissa, exponent = f"{size:.1e}".split("e")
        text = f"{mantissa.removesuffix('.0')}e{int(exponent)}"
    else:
        text = f"{size:.{digits}f}"
    return (f"-{text}" if value < 0 else text).replace("-", "−")


def unit_names(sizes: list[int]) -> list[list[str]]:
    """x₁, h₁, y and so on, by layer. Hidden units are numbered straight through, so no two share a name."""
    names = []
    for k, size in enumerate(sizes):
        if k == 0:
            letter, first = "x", 0
        elif k == len(sizes) - 1:
            letter, first = "y", 0
        else:
            letter, first = "h", sum(sizes[1:k])
        names.append([f"{letter}{first + i + 1}".translate(SUBSCRIPT) for i in range(size)])
    return names if sizes[-1] > 1 else [*names[:-1], ["y"]]
