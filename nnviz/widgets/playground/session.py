"""A playground run without the widgets. It runs the very code that it shows, so the two cannot differ."""

import textwrap
from typing import Any, NamedTuple

import numpy as np

from ...core import datasets
from ...core.checks import Array
from ...core.network import Network
from ...core.training import Training
from .settings import DATA, FEATURES, OWN, RULES, Settings
from .table import Table

POINTS, MOST_MOMENTS = 300, 150
SETUP = """\
import numpy as np
from nnviz import Network, Training, datasets, rules

def features(X):
    x1, x2 = np.transpose({columns})
    return np.column_stack([{features}])

{data}
{split}
net = Network.random({sizes}, "{s.activation}", "{output}", init="{s.init}", seed={s.seed})
learner = Training(net, *training, learning_rate={s.learning_rate}, rule=rules.{rule},
                   batch_size={batch}, weight_decay={s.weight_decay})
"""


class Part(NamedTuple):
    """A unit and its bias or, with a `sender`, a connection into that unit. The inputs are layer 0."""

    layer: int
    unit: int
    sender: int | None = None

    def value(self, net: Network) -> float:
        if self.sender is None:
            return float(net.biases[self.layer - 1][self.unit])
        return float(net.weights[self.layer - 1][self.unit, self.sender])


class Stretch(NamedTuple):
    rate: float
    epochs: int

    def code(self) -> str:
        return f"learner.learning_rate = {self.rate}\nlearner.advance({self.epochs})\n"


class Edit(NamedTuple):
    part: Part
    value: float

    def code(self) -> str:
        layer, unit, sender = self.part
        place = (
            f"biases[{layer - 1}][{unit}]" if sender is None else f"weights[{layer - 1}][{unit}, {sender}]"
        )
        return f"net = learner.network\nnet.{place} = {self.value}  # by hand\nlearner.network = net\n"


class Moment:
    """All that is needed to show an epoch again, and to carry on from it."""

    def __init__(self, training: Training, history: list[Any], sets: list[tuple[Array, Array]]) -> None:
        self.training, self.history, self.network = training, history, training.network
        answers = [(self.network.predict(X), t) for X, t in sets]  # in training, and in any validation
        self.errors = [float(np.mean((y - t) ** 2)) for y, t in answers]
        self.right = [np.mean((y > 0.5) == t) for y, t in answers]


class Session:
    def __init__(self, settings: Settings, table: Table | None = None) -> None:
        self.settings, self.table = settings, table if settings.data == OWN else None
        self.classes = [] if settings.data == "hills" else [0, 1]
        self.low, self.span, count = 0.0, 1.0, POINTS
        if table := self.table:
            self.classes, self.low, self.span, count = table.classes, table.low, table.span, len(table.X)
        held = min(round(settings.held_out * count), count - 1)
        share = settings.held_out if 0 < held < count - 1 else held / count
        self.setup = self._write_setup(share, count - held)
        names: dict[str, Any] = {"rows": table.rows} if table else {}
        exec(self.setup, names)
        self.features = names["features"]
        self.sets = [names[name] for name in ("training", "validation") if name in names]
        self.points = [X for X, _ in datasets.split(names["X"], names["t"], share)] if held else [names["X"]]
        self.moments, self.position = [Moment(names["learner"], [], self.sets)], 0
        self.earlier = np.empty((2, 0))  # the `curves` of the run before, to compare with

    def _write_setup(self, share: float, patterns: int) -> str:
        s, table, pair = self.settings, self.table, "features(X), t"
        if table:
            columns = f"(X - {table.center}) / {table.reach}"
            data = f"X, t = np.hsplit(np.array(rows), [2])\nt = (t - {table.low}) / {table.span}"
        else:
            columns, data = "X", f"X, t = datasets.{DATA[s.data]}({POINTS}, noise={s.noise})"
        whole_set = s.rule == "delta-bar-delta" or (s.batch_size or patterns) >= patterns
        return SETUP.format(
            s=s,
            columns=columns,
            features=", ".join(FEATURES[name] for name in s.features),
            data=data,
            split=f"training, validation = datasets.split({pair}, {share})"
            if share
            else f"training = {pair}",
            sizes=[len(s.features), *s.hidden, 1],
            output="logistic" if self.classes else "linear",
            rule=RULES[s.rule],
            batch=None if whole_set else s.batch_size,
        )

    def code(self) -> str:
        """It is a function with the data written in, so it reads none of a notebook's variables."""
        steps = "".join(step.code() for step in self.now.history)
        body = textwrap.indent(f"{self.setup}{steps}return learner.network\n", "    ")
        if not self.table:
            return f"def playground_run():\n{body}\nnet = playground_run()\n"
        rows = "".join(f"    {row},\n" for row in self.table.rows.tolist())
        return f"def playground_run(rows):\n{body}\nnet = playground_run([  # inputs and target\n{rows}])\n"

    @property
    def now(self) -> Moment:
        return self.moments[self.position]

    @property
    def epoch(self) -> int:
        return self.now.training.epoch

    @property
    def diverged(self) -> bool:
        return self.now.training.finished  # nothing else finishes a run here

    def advance(self, epochs: int, rate: float) -> None:
        """Train on from the moment on show. After a rewind, this replaces the moments that came later."""
        if self.diverged:
            return
        training, history = self._after(Stretch(float(rate), epochs)), self.now.history
        done = training.epoch - self.epoch
        if history and isinstance(history[-1], Stretch) and history[-1].rate == rate:
            history, done = history[:-1], done + history[-1].epochs
        self._keep(training, [*history, Stretch(float(rate), done)])

    def run_to(self, epoch: int, rate: float) -> None:
        """Keep moments on the way, evenly spaced on a log axis."""
        while self.epoch < epoch and not self.diverged:
            self.advance(min(max(1, self.epoch // 12), epoch - self.epoch), rate)

    def edit(self, part: Part, value: float) -> None:
        """Set one weight or bias. The moment before stays, to rewind to, and one drag makes one moment."""
        change, history = Edit(part, float(value)), self.now.history
        training = self._after(change)
        if history and isinstance(history[-1], Edit) and history[-1].part == part:
            history, self.position = history[:-1], self.position - 1
        self._keep(training, [*history, change])

    def _after(self, step: Stretch | Edit) -> Training:
        training = self.now.training.checkpoint()
        exec(step.code(), {"learner": training})
        return training

    def _keep(self, training: Training, history: list[Any]) -> None:
        self.moments[self.position + 1 :] = [Moment(training, history, self.sets)]
        if len(self.moments) > MOST_MOMENTS:  # forget an older one: that which leaves the least gap
            places = np.log1p([moment.training.epoch for moment in self.moments[:-1]])
            del self.moments[1 + (places[2:] - places[:-2]).argmin()]
        self.position = len(self.moments) - 1

    def pace(self) -> int:
        """Epochs for the next frame: one at first, when much happens, and later as many as fit in a frame."""
        training = self.now.training
        work = len(self.points[0]) * len(training.sizes) * (1 / training.batch_size + 0.01)
        return max(1, min(self.epoch // 60, int(220 / work), 20))

    def curves(self) -> Array:
        """The epoch of each moment, and under it a row for each of its errors."""
        return np.array([(moment.training.epoch, *moment.errors) for moment in self.moments]).T
