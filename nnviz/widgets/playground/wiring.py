"""The playground's network: a small map on each unit, and connections that can be pointed at."""

from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.collections import LineCollection
from matplotlib.patches import Rectangle
from matplotlib.text import Text

from ...core.checks import Array
from ...core.network import Network
from ...style import BLUE, GRAY, HIGHLIGHT, INK, PAPER, SURFACE, WARM, number, unit_names
from .session import Part
from .settings import pretty

WIDTH, HEIGHT = 292, 240  # the panel is measured in points
TILE = 32  # pixels along the side of a unit's map
PENS = np.linspace(0.4, 3.2, 12)  # connections of one width are one path, which is quick to draw
SQUARE = np.array([(0, 0), (1, 0), (1, 1), (0, 1), (0, 0)]) - 0.5
COLORS = SURFACE(np.linspace(0, 1, 256), bytes=True)


def write(text: Text, string: str, color: str | None = None) -> None:
    """A text that is left alone is not drawn again."""
    if string != text.get_text():
        text.set(text=string, color=color or text.get_color())


class Wiring:
    def __init__(self, ax: Axes, sizes: list[int], features: tuple[str, ...]) -> None:
        ax.set(xlim=(0, WIDTH), ylim=(0, HEIGHT), autoscale_on=False)
        ax.set_axis_off()
        self.side = side = min(HEIGHT / max(sizes) - 10, 150 / len(sizes), 44)
        names = [[pretty(feature) for feature in features], *unit_names(sizes)[1:]]
        self.units: dict[Part, Array] = {}  # their centers
        self.wires: dict[Part, Array] = {}  # their two ends
        self.names: dict[Part, str] = {}
        self.images, self.gaps, self.biases = [], [], []
        for k, x in enumerate(np.linspace(36 + side / 2, WIDTH - side / 2 - 4, len(sizes))):
            self.gaps.append(int(TILE * min(HEIGHT / sizes[k] / side - 1, 1)))  # in the maps' pixels
            pitch = side * (1 + self.gaps[k] / TILE)
            top = (HEIGHT + pitch * (sizes[k] - 1) + side) / 2 + 4
            extent = x - side / 2, x + side / 2, top - pitch * sizes[k], top
            self.images.append(ax.imshow([[0]], extent=extent, aspect="auto", interpolation="bilinear"))
            for j, name in enumerate(names[k]):
                y = top - side / 2 - pitch * j
                self.units[Part(k, j)] = np.array([x, y])
                self.names[Part(k, j)] = f"bias of {name}" if k else name
                ax.add_patch(Rectangle((x - side / 2, y - side / 2), side, side, fill=False, ec=GRAY, lw=0.9))
                if not k:
                    ax.text(x - side / 2 - 3, y, name, ha="right", va="center", size=8.5, color=INK)
                    continue
                self.biases.append(ax.text(x, y - side / 2 - 1.6, "", ha="center", va="top", size=7.5))
                for i, sender in enumerate(names[k - 1]):
                    start = self.units[Part(k - 1, i)] + (side / 2, 0)
                    self.wires[Part(k, j, i)] = np.array([start, (x - side / 2, y)])
                    self.names[Part(k, j, i)] = f"weight {sender} → {name}"

        self.ends = np.array(list(self.wires.values()))
        self.positive = LineCollection([], colors=WARM, linewidths=PENS)
        self.negative = LineCollection([], colors=BLUE, linewidths=PENS, linestyles=[(0, (3.2, 1.3))])
        ax.add_collection(self.positive)
        ax.add_collection(self.negative)
        (self.glow,) = ax.plot([], [], color=HIGHLIGHT, lw=7, zorder=-1, clip_on=False)
        self.readout = ax.text(WIDTH, HEIGHT + 12, "", ha="right", size=9)

    def show(self, net: Network, maps: list[Any]) -> None:
        """`maps` has (units, up, across) values from 0 to 1 for each layer, or None if they are unchanged."""
        for image, gap, levels in zip(self.images, self.gaps, maps):
            if levels is not None:
                column = np.zeros((len(levels), TILE + gap, TILE, 4), np.uint8)  # the gaps stay clear
                step = levels.shape[1] // TILE
                column[:, :TILE] = COLORS[(255 * levels[:, ::-step, ::step].clip(0, 1)).astype(np.uint8)]
                image.set_data(column.reshape(-1, TILE, 4))
        for text, bias in zip(self.biases, np.concatenate(net.biases).round(1).tolist()):
            write(text, number(bias, 1), WARM if bias > 0 else BLUE if bias < 0 else GRAY)

        weights = np.concatenate([w.ravel() for w in net.weights])
        pens = np.rint(np.abs(weights) / np.abs(weights).max(initial=3) * (len(PENS) - 1))
        strokes = np.concatenate([self.ends, np.full((len(weights), 1, 2), np.nan)], 1)  # NaN lifts the pen
        for lines, signed in (self.positive, weights >= 0), (self.negative, weights < 0):
            lines.set_segments([strokes[signed & (pens == n)].reshape(-1, 2) for n in range(len(PENS))])

    def mark(self, part: Part | None, net: Network) -> None:
        """Light up a unit or a connection, and say what its bias or weight is."""
        outline, text = np.empty((0, 2)), "under each unit, its bias"
        if part:
            outline = self.wires[part] if part in self.wires else self.units[part] + SQUARE * (self.side - 2)
            text = f"{self.names[part]}: {number(part.value(net), 3)}" if part.layer else self.names[part]
        if text != self.readout.get_text():
            self.readout.set(
                text=text, color=INK if part else GRAY, backgroundcolor=HIGHLIGHT if part else PAPER
            )
            self.glow.set_data(*outline.T)

    def part_at(self, x: float, y: float) -> Part | None:
        """The unit under this point, or else the nearest connection within a finger's reach."""
        point = np.array([x, y])
        for part, center in self.units.items():
            if np.abs(point - center).max() <= self.side / 2:
                return part
        start, along = self.ends[:, 0], self.ends[:, 1] - self.ends[:, 0]
        share = (((point - start) * along).sum(1) / (along**2).sum(1)).clip(0, 1)
        distances = np.linalg.norm(start + share[:, None] * along - point, axis=1)
        return list(self.wires)[distances.argmin()] if distances.min() < 7 else None
