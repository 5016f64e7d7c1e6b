"""Reads a finished picture back from its artists, knowing nothing of how they were placed."""

from dataclasses import dataclass
from itertools import combinations

import matplotlib.pyplot as plt
import numpy as np
import pytest
from matplotlib.collections import LineCollection, PathCollection
from matplotlib.colors import to_hex
from matplotlib.path import Path

from nnviz import Network, style
from nnviz.diagram import DiagramView

plt.switch_backend("agg")


@dataclass
class Stroke:
    ends: np.ndarray
    color: str
    width: float
    dashed: bool


class Picture:
    """Lengths are in pixels."""

    def __init__(self, ax):
        ax.figure.canvas.draw()
        self.ax, self.point = ax, ax.figure.dpi / 72
        self.texts = [t for t in ax.texts if t.get_visible() and t.get_text()]
        self.strings = [t.get_text() for t in self.texts]
        self.boxes = [t.get_window_extent() for t in self.texts]
        self.strokes, self.circles = [], []
        for c in ax.collections:
            for n, path in enumerate(c.get_paths()):
                path = c.get_transform().transform_path(path)
                color = to_hex(c.get_edgecolor()[n % len(c.get_edgecolor())])
                width = c.get_linewidth()[n % len(c.get_linewidth())]
                if isinstance(c, LineCollection):
                    self.strokes.append(Stroke(path.vertices, color, width, bool(c.get_linestyle()[0][1])))
                elif isinstance(c, PathCollection) and width:
                    box = path.get_extents()
                    assert box.width == pytest.approx(box.height)
                    self.circles.append((box.get_points().mean(0), box.width / 2))
        self.glow = [s for s in self.strokes if s.color == style.HIGHLIGHT]
        self.strokes = [s for s in self.strokes if s.color != style.HIGHLIGHT]

    def center(self, string):
        (box,) = [box for s, box in zip(self.strings, self.boxes) if s == string]
        return box.get_points().mean(0)

    def left_out(self):
        return sum(int(s.split()[0].replace(",", "")) for s in self.strings if s.endswith("left out"))

    def between(self, a, b):
        """The strokes that lie on the line from a to b."""
        return [s for s in self.strokes if all(self.distance(end, a, b) < 0.01 for end in s.ends)]

    @staticmethod
    def distance(point, a, b):
        t = np.clip((point - a) @ (b - a) / ((b - a) @ (b - a)), 0, 1)
        return np.hypot(*(a + t * (b - a) - point))

    def check(self):
        """No text is tiny or clipped, or touches other text, a line or the rim of a unit."""
        for (s, a), (t, b) in combinations(zip(self.strings, self.boxes), 2):
            assert not a.padded(-0.3).overlaps(b.padded(-0.3)), f"{s!r} overlaps {t!r}"
        frame = self.ax.bbox.padded(1)
        for text, box in zip(self.texts, self.boxes):
            assert text.get_fontsize() >= 8
            assert frame.contains(*box.min) and frame.contains(*box.max), f"{text} is clipped"
            for stroke in self.strokes:
                assert not Path(stroke.ends).intersects_bbox(box, filled=False), f"a line crosses {text}"
            for center, radius in self.circles:
                nearest = np.hypot(*(np.clip(center, box.min, box.max) - center))
                farthest = np.hypot(*(box.corners() - center).T).max()
                assert nearest > radius or farthest < radius + self.point, f"{text} is on a rim"
        for center, radius in self.circles:
            assert frame.contains(*(center - radius)) and frame.contains(*(center + radius))
        return self

    def check_numbers(self, net, positions):
        """Each number shown is on its own edge, and no other edge comes into it. Returns those shown."""
        units, shown = [self.ax.transData.transform(layer) for layer in positions], []
        edges = [
            (w, units[k][i], units[k + 1][j])
            for k, weights in enumerate(net.weights)
            for (j, i), w in np.ndenumerate(weights)
        ]
        for n, (w, a, b) in enumerate(edges):
            if (string := style.number(w)) in self.strings:
                shown.append(w)
                assert self.distance(self.center(string), a, b) < 1, f"{string} is off its edge"
                box = self.boxes[self.strings.index(string)]
                for _, c, d in edges[:n] + edges[n + 1 :]:
                    assert not Path([c, d]).intersects_bbox(box, filled=False), f"{string} is on two edges"
        return shown


def distinct(sizes, seed=0, spread=1.0):
    """A network in which no two numbers read the same, so that each can be found in the picture."""
    net, rng = Network.random(sizes), np.random.default_rng(seed)
    n = len(net.parameters)
    values = rng.choice(np.arange(1, 400 + n), n, replace=False) * rng.choice([-0.01, 0.01], n)
    return net.with_parameters(values * spread)


def check_model(model, row, weights, outputs, notes=()):
    """The picture has these weights, each on its edge, and these outputs and notes. Returns its view."""
    view = DiagramView(model, activities=row, digits=4)
    picture, spec = Picture(view.ax).check(), view.scene.spec
    assert len(spec.weights) == len(weights)
    for found, expected in zip(spec.weights, weights):
        assert found == pytest.approx(np.array(expected), abs=1e-6)
    if sum(w.size for w in spec.weights) <= 15:
        units = [view.ax.transData.transform(layer) for layer in view.positions]
        for k, layer in enumerate(spec.weights):
            for (j, i), w in np.ndenumerate(layer):
                boxes = [b for s, b in zip(picture.strings, picture.boxes) if s == style.number(w, 4)]
                assert (
                    min(picture.distance(b.get_points().mean(0), units[k][i], units[k + 1][j]) for b in boxes)
                    < 1
                )
    shown = view.scene.activities[-1].astype(float)
    assert shown == pytest.approx(np.ravel(outputs), rel=1e-5, abs=1e-6)
    assert {style.number(value, 4) for value in shown} <= set(picture.strings)
    written = " ".join(picture.strings).split("not drawn: ")[1:]
    assert len(written) == len(notes) and all(map(str.startswith, written, notes)), written
    return view


@pytest.fixture(scope="session")
def check():
    return check_model


@pytest.fixture(scope="session")
def read():
    return Picture


@pytest.fixture(scope="session")
def network():
    return distinct


@pytest.fixture(autouse=True)
def close_figures():
    yield
    plt.close("all")
