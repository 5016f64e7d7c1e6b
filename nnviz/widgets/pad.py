"""A pad to draw a digit on, and one or more readers that say what it is."""

from collections.abc import Callable, Mapping
from typing import Any

import ipywidgets as widgets
import numpy as np
from numpy.typing import ArrayLike
from PIL import Image, ImageDraw

from ..core import checks
from ..core.checks import Array
from ..style import FAINT, GRAY, INK, WARM
from .live import LiveFigure, Pointer, slider

Reader = Callable[[Array], ArrayLike]
# As shares of the pad's side. The data set's digits fill its height and leave a column free at either side.
PEN, WIDEST = 0.18, 0.64
FINE = 128  # strokes are inked at this size, and then averaged down to 8 × 8
MOVES = {"left": (-1, 0), "right": (1, 0), "up": (0, -1), "down": (0, 1)}


def centered(strokes: list[Array]) -> list[Array]:
    """The strokes, scaled and moved to lie as the data set's digits do."""
    points = np.concatenate(strokes)
    size = np.ptp(points, axis=0).clip(0.05)
    scale = np.minimum((1 - PEN) / size[1], np.array([WIDEST - PEN, 1 - PEN]) / size)
    middle = (points.min(0) + points.max(0)) / 2
    return [0.5 + scale * (stroke - middle) for stroke in strokes]


def inked(strokes: list[Array]) -> Array:
    """How much of each of 8 × 8 squares the pen covers. Points run from (0, 0) at the top left to (1, 1)."""
    paper = Image.new("L", (FINE, FINE))
    pen, radius = ImageDraw.Draw(paper), PEN * FINE / 2
    for stroke in strokes:
        points = stroke * FINE - 0.5
        pen.line(points.ravel().tolist(), fill=255, width=round(2 * radius))
        for x, y in points:  # round ends and corners
            pen.ellipse((x - radius, y - radius, x + radius, y + radius), fill=255)
    return np.asarray(paper.reduce(FINE // 8)) / 255


def shifted(picture: Array, right: int, down: int) -> Array:
    return np.pad(picture, 8)[8 - down : 16 - down, 8 - right : 16 - right]


class Panels:
    """The 8 × 8 picture, and beside it a bar chart for each reader."""

    def __init__(self, axes: list[Any], readers: Mapping[str, Reader]) -> None:
        ax, *charts = axes
        self.image = ax.imshow(np.zeros((8, 8)), "gray_r", vmin=0, vmax=1, interpolation="nearest")
        ax.set(xticks=[], yticks=[], title="the 64 pixels")
        ax.spines[:].set(visible=True, color=GRAY)
        self.readers, self.charts = readers, charts
        self.bars = [chart.bar(range(10), np.zeros(10), color=WARM) for chart in charts]
        for chart in charts:
            chart.set(xticks=range(10), ylim=(0, 1), yticks=[0, 0.5, 1], xlabel="digit")
        charts[0].set_ylabel("probability")

    def show(self, picture: Array) -> None:
        self.image.set_data(picture)
        for (name, read), chart, bars in zip(self.readers.items(), self.charts, self.bars):
            answer = np.ravel(read(picture.flatten()))
            if answer.shape != (10,) or not ((answer >= 0) & (answer <= 1)).all():
                raise ValueError(
                    f"{name!r} must return ten probabilities from 0 to 1, not {answer.round(2)}."
                )
            verdict = f"reads {answer.argmax()} ({answer.max():.0%})"
            if not picture.any():
                answer, verdict = np.zeros(10), "has nothing to read"
            chart.set_title(f"{name}\n{verdict}", parse_math=False)
            for bar, height in zip(bars, answer):
                bar.set_height(height)


class Pad(LiveFigure):
    """What `drawing_pad` returns. `pixels` is what the readers see."""

    def __init__(self, readers: Mapping[str, Reader], start: Array, center: bool) -> None:
        super().__init__(2 + len(readers), size=(min(4.8 + 2.6 * len(readers), 9.8), 2.9))
        self.start, self.center, self.shift, self.drawing = start, center, np.zeros(2, int), False
        self.strokes: list[list[tuple[float, float]]] = []
        pad = self.axes[0]
        pad.set(xlim=(0, 1), ylim=(1, 0), xticks=[], yticks=[], aspect="equal", title="draw here")
        pad.spines[:].set(visible=True, color=GRAY)
        pad.fill_between([0.5 - WIDEST / 2, 0.5 + WIDEST / 2], 0, 1, color=FAINT, alpha=0.35, lw=0)
        (self.ink,) = pad.plot([], [], color=INK, lw=13, solid_capstyle="round", solid_joinstyle="round")
        self.panels = Panels(self.axes[1:], readers)

        self.buttons = {name: widgets.Button(layout={"width": "auto"}) for name in ["clear", *MOVES]}
        for name, button in self.buttons.items():
            button.description = f"Shift {name}" if name in MOVES else "Clear"
            button.on_click(lambda _, name=name: self._press(name))
        self.on_pointer(self._draw, drag=pad)
        row = widgets.HBox(list(self.buttons.values()), layout={"flex_flow": "wrap"})
        self.show(self._redraw, "A pad to draw a digit on, its 64 pixels, and each digit's probability", row)

    @property
    def pixels(self) -> Array:
        strokes, picture = [np.array(stroke) for stroke in self.strokes if stroke], self.start
        if strokes:
            picture = inked(centered(strokes) if self.center else strokes)
        return shifted(picture, *self.shift).ravel()

    def recordable(self) -> LiveFigure:
        """With no kernel there is no drawing, but the picture can still be shifted."""
        picture, readers = self.pixels.reshape(8, 8), self.panels.readers
        live = LiveFigure(1 + len(readers), size=(2.6 + 2.6 * len(readers), 2.9))
        live.note, panels = (
            "Drawing a digit of your own takes a running notebook.",
            Panels(live.axes, readers),
        )
        live.connect(
            lambda right, down: panels.show(shifted(picture, right, down)),
            "A digit's 64 pixels, and each digit's probability as the picture is shifted",
            right=slider("shift right", range(-3, 4), 0),
            down=slider("shift down", range(-3, 4), 0),
        )
        return live

    def _press(self, name: str) -> None:
        with self.reporting():
            if name in MOVES:
                self.shift = (self.shift + MOVES[name]).clip(-8, 8)
            else:
                self.strokes, self.start, self.shift = [], np.zeros((8, 8)), np.zeros(2, int)
            self.refresh()

    def _draw(self, event: Pointer) -> bool:
        pad = self.axes[0]
        if event.kind == "down":
            self.drawing = event.ax is pad
            if self.drawing:
                self.strokes.append([])
                self.shift = np.zeros(2, int)
        if event.kind not in ("down", "drag") or not (self.drawing and self.strokes):
            return False
        self.strokes[-1].append(tuple(pad.transData.inverted().transform(event.pixel).clip(0, 1)))
        return True

    def _redraw(self) -> None:
        points: list[Any] = []
        for stroke in self.strokes:  # it ends a hair further on, so that a tap shows, and NaN lifts the pen
            points += [*stroke, np.add(stroke[-1], 1e-3), (np.nan, np.nan)]
        self.ink.set_data(*np.reshape(points, (-1, 2)).T)
        self.panels.show(self.pixels.reshape(8, 8))


def drawing_pad(
    readers: Reader | Mapping[str, Reader], *, start: ArrayLike | None = None, center: bool = True
) -> Pad:
    """Draw a digit for `readers`: functions, by name, from 64 pixels in 0 to 1 to ten probabilities.

    It opens on the pixels `start`. With `center`, a drawing is scaled and centered as scikit-learn's are.
    """
    named = dict(readers) if isinstance(readers, Mapping) else {"the network": readers}
    if not 1 <= len(named) <= 3 or not all(map(callable, named.values())):
        raise ValueError('Give one to three functions, as in drawing_pad({"my network": net.predict}).')
    pixels = np.zeros(64) if start is None else checks.table("start", start).copy()
    if pixels.size != 64 or pixels.min() < 0 or pixels.max() > 1:
        raise ValueError("start must be one picture of 64 pixels from 0 to 1. Divide scikit-learn's by 16.")
    return Pad(named, pixels.reshape(8, 8), center)
