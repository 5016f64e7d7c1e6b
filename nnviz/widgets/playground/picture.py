"""The playground's three panels: the network, its answers and its errors."""

from typing import Any

import numpy as np
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.transforms import offset_copy
from PIL import Image

from ... import plots
from ...core.activations import Activation
from ...core.checks import Array
from ...diagram import DiagramView
from ...diagram.scene import ink
from ...style import BLUE, GRAY, INK, PAPER, SERIES, SURFACE, WARM, number
from .session import Session
from .settings import pretty

SIZE = 9.4, 3.7
BOXES = (0, 11, 405, 338), (452, 58, 272, 272), (778, 58, 148, 250)  # in screen pixels
RESOLUTION, WORST = 64, 0.6  # grid points a side; the top of the error axis
STRIP = 9  # points under a heat map, for its label
COLORS = SURFACE(np.linspace(0, 1, 256), bytes=True)


class Tiles(Artist):
    """A small heat map on each unit, as one artist, since forty images would take a whole frame."""

    zorder = 2

    def __init__(self, centers: Array, side: float) -> None:
        super().__init__()
        self.centers, self.side, self.levels = centers, side, np.empty(0)

    def draw(self, renderer: Any) -> None:
        zoom = renderer.get_image_magnification()
        side, strip = (round(zoom * renderer.points_to_pixels(length)) for length in (self.side, STRIP))
        card, pen = np.full((strip + side, side, 4), 255, np.uint8), renderer.new_gc()
        card[:2, :, :3] = card[-2:, :, :3] = card[:, :2, :3] = card[:, -2:, :3] = 120
        for (x, y), levels in zip(
            self.get_transform().transform(self.centers) - side / zoom / 2, self.levels
        ):
            large = Image.fromarray(levels).resize((side - 4, side - 2), Image.Resampling.BILINEAR)
            card[strip:-2, 2:-2] = COLORS.take(np.asarray(large), axis=0)
            renderer.draw_image(pen, round(x), round(y - strip / zoom), card)


def shares(activities: Array, f: Activation | None) -> Array:
    """Activities as 0 to 1 over their function's range. If it has none, 0 is in the middle."""
    if f and f.bounded:
        return (activities - f.low) / (f.high - f.low)
    return 0.5 + 0.5 * activities / np.abs(activities).max(0, initial=1)


class Picture:
    """Made anew for other data or another shape of network; `show` does the rest in place."""

    def __init__(self, axes: list[Axes], session: Session) -> None:
        for ax, box in zip(axes, BOXES):
            ax.clear()
            ax.set_position(tuple(np.divide(box, 100 * np.tile(SIZE, 2))))
            ax.tick_params(labelsize=8, length=2, pad=2, colors=GRAY)
            ax.spines[:].set_color(GRAY)
        self.left, self.middle, self.right = axes
        self._network_panel(session)
        self._answer_panel(session)
        self._error_panel()

    def _heading(self, ax: Axes, drop: float = 0, size: float = 10, color: str = INK, **style: Any) -> Any:
        top = offset_copy(ax.figure.transFigure, ax.get_figure(), y=-5 - drop, units="points")  # type: ignore
        left = ax.get_position().x0 - 0.04 * (ax is self.right)
        return ax.text(max(left, 0.005), 1, "", transform=top, va="top", size=size, color=color, **style)

    def _network_panel(self, session: Session) -> None:
        ax, net = self.left, session.now.training.network
        side = min(238 / max(net.sizes) - 1.5 - STRIP, 140 / len(net.sizes), 44)  # in points
        plain: dict[str, Any] = {"numbers": False, "biases": False, "key": False, "radius": side / 2 - 1}
        self.diagram, self.name = DiagramView(net, ax, steady=True, **plain), self._heading(ax)
        centers = np.concatenate(self.diagram.positions)
        self.tiles = Tiles(centers, side)
        ax.add_artist(self.tiles)
        under = offset_copy(ax.transData, ax.get_figure(), y=-side / 2 - 0.6, units="points")  # type: ignore
        label: dict[str, Any] = {"transform": under, "ha": "center", "va": "top", "size": min(side / 2.9, 8)}
        texts = [ax.text(x, y, "", color=INK, **label) for x, y in centers]
        for text, feature in zip(texts, session.settings.features):
            text.set_text(pretty(feature))
        self.biases = texts[net.sizes[0] :]
        ax.text(1, 1.01, "under each unit, its bias", transform=ax.transAxes, ha="right", size=8, color=GRAY)

    def _answer_panel(self, session: Session) -> None:
        ax, table = self.middle, session.table
        center, reach = (table.center, np.array(table.reach)) if table else (0, np.full(2, 1.12))
        self.surface = plots.Surface(ax, np.linspace(center - reach, center + reach, 9), RESOLUTION)
        self.inputs = session.features(self.surface.grid)
        colors: Any = [BLUE, WARM] if session.classes else SURFACE(np.linspace(0, 1, 13))
        self.dots: list[Any] = []
        for held_out in (False, True):
            for level, color in enumerate(colors):
                look = {"mfc": color, "mec": PAPER if session.classes else INK, "mew": 0.5, "ms": 5}
                if held_out:
                    look |= (
                        {"mfc": "none", "mec": color, "mew": 0.9, "ms": 3.6}
                        if session.classes
                        else {"ms": 3.2}
                    )
                self.dots += ax.plot(
                    [], [], "s" if session.classes and level else "o", zorder=3 - held_out / 2, **look
                )
        ax.axis(self.surface.image.get_extent())
        ax.locator_params(nbins=3)
        for axis, name in zip((ax.xaxis, ax.yaxis), (table and table.names) or plots.INPUTS):
            axis.set_label_text(name[:40], size=9, color=INK, parse_math=False)
        ax.tick_params("y", labelrotation=90)
        self.epoch = self._heading(ax, weight="bold")
        self.key = ax.text(0.5, -0.19, "", transform=ax.transAxes, ha="center", size=8, color=GRAY)

    def _error_panel(self) -> None:
        ax = self.right
        ax.set_xscale("log")
        ax.minorticks_off()
        ax.set_yscale(
            "function", functions=(lambda v: np.sqrt(np.abs(v)), np.square)
        )  # room for small errors
        ticks = [0, 0.01, 0.05, 0.1, 0.25, 0.5]
        ax.set_yticks(ticks, [f"{tick:g}" for tick in ticks])
        ax.set_xticks(np.logspace(0, 6, 7), ["1", "10", "100", "1k", "10k", "", "1M"])
        ax.set(xlim=(1, 1e4), ylim=(0, WORST))
        ax.set_xlabel("epoch", size=9, color=INK)
        ax.set_ylabel("mean squared error", size=9, color=INK, labelpad=1)
        ax.spines[["top", "right"]].set_visible(False)
        (self.earlier,) = ax.plot([], [], color="#c3c8ce", lw=1.2)
        self.curves = [ax.plot([], [], line, color=c, lw=1.5)[0] for line, c in zip(["-", "--"], SERIES)]
        self.ends = [ax.plot([], [], "o", color=c, ms=4.5, clip_on=False)[0] for c in SERIES[:2]]
        self.scores = [
            self._heading(ax, 13 * n, size=8.5, color=c) for n, c in enumerate([*SERIES[:2], GRAY])
        ]

    def show(self, session: Session, rate: float) -> None:
        now, net, earlier = session.now, session.now.training.network, session.earlier
        activities = net.activities(self.inputs)
        self.diagram.update(net, scale=float(np.abs(net.parameters).max(initial=3)))
        levels = [shares(*pair) for pair in zip(activities[:-1], [None, *net.functions])] + activities[-1:]
        levels_as_bytes = (np.hstack(levels).T.clip(0, 1) * 255 + 0.5).astype(np.uint8)
        self.tiles.levels, self.tiles.stale = levels_as_bytes.reshape(-1, RESOLUTION, RESOLUTION), True
        digits = 1 + (self.tiles.side > 26)
        for text, bias in zip(self.biases, np.concatenate(net.biases).round(digits).tolist()):
            text.set(text=number(bias, digits if abs(bias) < 10 else 0), color=ink(bias))
        self.name.set(
            text=f"{'-'.join(map(str, net.sizes))} network, start {session.settings.seed}", color=INK
        )

        self.surface.paint(activities[-1])
        self.epoch.set(text=f"epoch {now.training.epoch:,}    η = {rate:g}", color=INK)
        held_out = f"{'hollow' if session.classes else 'small'} points are held out"
        self.key.set(text=held_out * (len(session.sets) > 1), color=GRAY)
        kinds = len(self.dots) // 2
        groups = [
            points[:500][np.rint(t[:500, 0] * (kinds - 1)) == kind]
            for points, (_, t) in zip(session.points, session.sets)
            for kind in range(kinds)
        ]
        for dots, group in zip(self.dots, groups + [np.empty((0, 2))] * kinds):
            dots.set_data(*group.T)

        epochs, *errors = session.curves()
        self.right.set_xlim(1, 10 ** np.ceil(np.log10(max(epochs[-1], 1e4))))
        self.earlier.set_data(earlier[0, 1:], earlier[1, 1:].clip(0, WORST))
        for n, name in enumerate(["━ training", "╍ validation"]):
            curve = errors[n].clip(0, WORST) if n < len(errors) else np.full(len(epochs), np.nan)
            self.curves[n].set_data(epochs[1:], curve[1:])
            self.ends[n].set_data([max(now.training.epoch, 1)], [curve[session.position]])
            score = f"{name} {number(now.errors[n], 3)}" if n < len(errors) else ""
            self.scores[n].set_text(
                score + (f", {now.right[n]:.0%} right" if score and session.classes else "")
            )
        self.scores[2].set(text="━ the run before" * (earlier.shape[1] > 1), color=GRAY)
