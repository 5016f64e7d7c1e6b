"""The playground's three panels: the network, its answers and its errors."""

from typing import Any

import numpy as np
from matplotlib.axes import Axes

from ... import plots
from ...core.activations import Activation
from ...core.checks import Array
from ...style import BLUE, GRAY, INK, PAPER, SERIES, SURFACE, WARM, number
from .session import Part, Session
from .wiring import HEIGHT, TILE, WIDTH, Wiring, write

SIZE = 9.4, 3.7
DESCRIPTION = "A network with a heat map on each unit, its decision surface, and its error curves"
# In points: the network, its answers, its errors, and the key to the answers.
BOXES = (0, 2, WIDTH, HEIGHT), (328, 50, 190, 190), (564, 42, 102, 176), (328, 15, 190, 7)
WORST = 0.6  # the top of the error axis
MOST_DOTS, FEWEST_DOTS = 600, 25  # in all; of a rare class


def shares(activities: Array, f: Activation | None) -> Array:
    """Activities as 0 to 1 over their function's range. If it has none, 0 is in the middle."""
    if f and f.bounded:
        return (activities - f.low) / (f.high - f.low)
    return 0.5 + 0.5 * activities / np.abs(activities).max(0, initial=1)


def shape(session: Session) -> tuple[Any, ...]:
    """Sessions of one shape can share a Picture."""
    return session.settings.data, session.settings.features, session.settings.hidden


def _turn_y_labels(ax: Axes) -> None:
    for label in ax.get_yticklabels():
        label.set(rotation=90, va="center")


class Picture:
    def __init__(self, axes: list[Axes], session: Session) -> None:
        for ax, box in zip(axes, BOXES):
            ax.clear()
            ax.set_position(tuple(np.divide(box, 72 * np.tile(ax.figure.bbox_inches.size, 2))))  # type: ignore
            ax.tick_params(labelsize=8, length=2, pad=2, colors=GRAY)
            ax.spines[:].set_color(GRAY)
        self.left, self.middle, self.right, self.below = axes
        self.wiring = Wiring(self.left, session.now.network.sizes, session.settings.features)
        self.name = self._text(self.left, 3, 254, size=10)
        self._answer_panel(session)
        self._key(session)
        self._error_panel(session)
        self.loaded: list[Any] = []  # the sets whose points are drawn

    def _text(self, ax: Axes, x: float, y: float, string: str = "", **style: Any) -> Any:
        """A text placed in points from the figure's corner."""
        style = {"size": 8, "color": INK, "parse_math": False, **style}
        return ax.text(x / 72, y / 72, string, transform=ax.figure.dpi_scale_trans, **style)

    def _answer_panel(self, session: Session) -> None:
        ax, table = self.middle, session.table
        center, reach = (table.center, np.array(table.reach)) if table else (0, np.full(2, 1.12))
        self.surface = plots.Surface(ax, np.linspace(center - reach, center + reach, 9), 2 * TILE)
        self.surface.boundary.set_visible(bool(session.classes))
        self.inputs = session.features(self.surface.grid)
        markers = "osos" if session.classes else "oooo"  # low and high targets, trained on and held out
        self.dots = [ax.scatter([], [], marker=m, zorder=z) for m, z in zip(markers, [3, 3, 2.5, 2.5])]
        ax.axis(self.surface.image.get_extent())
        ax.locator_params(nbins=3)
        for axis, name in zip((ax.xaxis, ax.yaxis), table.names if table else plots.INPUTS):
            axis.set_label_text(name[:36], size=9, color=INK, parse_math=False)
            axis.labelpad = 1
        _turn_y_labels(ax)
        self.epoch = self._text(ax, 328, 254, size=10, weight="bold")
        self.subject = self._text(ax, 328, 243.5, color=GRAY)

    def _key(self, session: Session) -> None:
        ax, low, high = self.below, session.low, session.low + session.span
        if session.classes:
            ax.set_axis_off()
            for label, x, mark, color in zip(session.classes, (328, 426), "●■", (BLUE, WARM)):
                name = label if isinstance(label, str) else f"target {label}"
                self._text(ax, x, 10, f"{mark} {name[:18]}", color=color, size=8.5)
        else:
            ax.imshow([np.linspace(0, 1, 64)], SURFACE, extent=(low, high, 0, 1), aspect="auto")
            ax.set_yticks([])
            ax.locator_params("x", nbins=4)
            ax.xaxis.set_major_formatter("{x:,.8g}")
            self._text(ax, 324, 16, "target", ha="right")
        self.remark = self._text(ax, 672, 3, ha="right", color=GRAY)

    def _error_panel(self, session: Session) -> None:
        """The axis is even in the error's square root, which leaves room for small errors."""
        ax = self.right
        ax.set_xscale("log")
        ax.minorticks_off()
        ax.set_xticks(np.logspace(0, 6, 7), ["1", "10", "100", "1k", "10k", "", "1M"])
        if session.classes:
            ticks = [0, 0.01, 0.05, 0.1, 0.25, 0.5]
            ax.set_yticks(np.sqrt(ticks) * session.span, [f"{tick:g}" for tick in ticks])
        else:
            ax.locator_params("y", nbins=3)
            ax.yaxis.set_major_formatter("{x:,.8g}")
            _turn_y_labels(ax)
        ax.set(xlim=(1, 1e4), ylim=(0, WORST**0.5 * session.span))
        ax.set_xlabel("epoch", size=9, color=INK, labelpad=1)
        name = "mean squared error" if session.classes else "root mean squared error"
        ax.set_ylabel(name, size=9, color=INK, labelpad=1)
        ax.spines[["top", "right"]].set_visible(False)
        (self.earlier,) = ax.plot([], [], color="#c3c8ce", lw=1.2)
        style: dict[str, Any] = {"lw": 1.5, "marker": "o", "ms": 4.5, "clip_on": False}
        self.curves = [ax.plot([], [], ls=ls, color=c, **style)[0] for ls, c in zip(["-", "--"], SERIES)]
        self.scores = [
            self._text(ax, 526, 255 - 13 * n, size=8.5, color=c) for n, c in enumerate([*SERIES[:2], GRAY])
        ]

    def _load(self, session: Session) -> None:
        """Draw what stays the same through a run. Of many points, it takes a fair sample of each class."""
        self.loaded, count, drawn = session.sets, sum(map(len, session.points)), 0
        for n, dots in enumerate(self.dots):
            held_out, high = divmod(n, 2)
            dots.set_visible(held_out < len(session.sets))
            if not dots.get_visible():
                continue
            t = session.sets[held_out][1][:, 0]
            rows = np.random.default_rng(0).permutation(np.flatnonzero((t > 0.5) == high))
            rows = rows[: max(len(rows) * MOST_DOTS // count, FEWEST_DOTS)]
            drawn += len(rows)
            dots.set(offsets=session.points[held_out][rows], sizes=[11 if held_out else 25], lw=0.5)
            if not session.classes:
                dots.set(fc=SURFACE(t[rows]), ec=INK)
            elif held_out:
                dots.set(fc="none", ec=WARM if high else BLUE, lw=0.9)
            else:
                dots.set(fc=WARM if high else BLUE, ec=PAPER)
        remarks = [f"{drawn:,} of {count:,} points drawn"] if drawn < count else []
        if len(session.sets) > 1:
            remarks.append(f"{'hollow' if session.classes else 'small'} points are held out")
        self.remark.set_text("\n".join(remarks))
        sizes = "-".join(map(str, session.now.network.sizes))
        self.name.set_text(f"{sizes} network, start {session.settings.seed}")
        self.earlier.set_data(session.earlier[0, 1:], self._heights(session, session.earlier[1, 1:]))
        self.scores[2].set_text("━ the run before" if session.earlier.shape[1] > 1 else "")

    def _heights(self, session: Session, errors: Array) -> Array:
        return np.sqrt(errors.clip(0, WORST)) * session.span

    def show(self, session: Session, rate: float, part: Part | None = None) -> None:
        """Show the session's present moment, with `part` lit up and, if it is a unit, its map enlarged."""
        net, fresh = session.now.network, session.sets is not self.loaded
        if fresh:
            self._load(session)
        activities = net.activities(self.inputs)
        levels = [shares(*pair) for pair in zip(activities[:-1], [None, *net.functions])] + activities[-1:]
        maps = [layer.T.reshape(-1, 2 * TILE, 2 * TILE) for layer in levels]
        self.wiring.show(net, maps if fresh else [None, *maps[1:]])
        self.wiring.mark(part, net)

        self.surface.paint(activities[-1])
        subject = "the network's output"
        if part in self.wiring.units and part.layer < len(maps) - 1:
            self.surface.image.set_data(maps[part.layer][part.unit])
            values, name = activities[part.layer][:, part.unit], self.wiring.names[part]
            subject = (
                f"{name.removeprefix('bias of ')}, from {number(values.min())} to {number(values.max())}"
            )
        write(self.subject, subject)
        write(self.epoch, f"epoch {session.epoch:,}    η = {rate:g}")
        self._show_errors(session)

    def _show_errors(self, session: Session) -> None:
        epochs, *errors = session.curves()
        end = 10 ** np.ceil(np.log10(max(epochs[-1], 1e4)))
        if end != self.right.get_xlim()[1]:  # an axis takes long to draw
            self.right.set_xlim(1, end)
        for n, name in enumerate(["━ training", "╍ validation"]):
            self.curves[n].set_visible(n < len(errors))
            score = ""
            if n < len(errors):
                self.curves[n].set_data(epochs.clip(1), self._heights(session, errors[n]))
                self.curves[n].set_markevery([session.position])
                error, right = session.now.errors[n], session.now.right[n]
                if session.classes:
                    score = f"{name} {number(error, 3)}, {right:.0%} right"
                else:
                    miss = float(f"{error**0.5 * session.span:.3g}")
                    score = f"{name}: off by {miss:,.8g}"
            write(self.scores[n], score)
