"""A playground run without the widgets. It is set up by the code that it shows, so the two cannot differ."""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from ...core import checks, datasets
from ...core.checks import Array
from ...core.training import Training
from .settings import DATA, FEATURES, OWN, RULES, Settings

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
learner = Training(net, *training, rule=rules.{rule}, batch_size={batch}, weight_decay={s.weight_decay})
"""
LOOP = """\
for rate, epochs in {schedule}:
    learner.learning_rate = rate
    learner.advance(epochs)
net = learner.network
"""


class Table:
    """The user's own data, and the numbers that bring its inputs to about ±1 and its targets to 0 to 1."""

    def __init__(self, X: ArrayLike, y: ArrayLike, names: Any = None) -> None:
        self.X = checks.inputs(X, 2).copy()
        self.t = checks.targets(y, len(self.X), 1).copy()
        self.names = [str(name) for name in (getattr(X, "columns", []) if names is None else names)]
        self.center, self.reach = [], []
        for low, high in zip(self.X.min(0).tolist(), self.X.max(0).tolist()):
            reach = (high - low) / 2 or abs(high) or 1.0
            self.center.append(round((low + high) / 2, 2 - int(np.log10(reach) // 1)))  # easier to read
            self.reach.append(float(f"{reach:.3g}"))
        self.low, self.span = float(self.t.min()), float(np.ptp(self.t)) or 1.0


class Moment(NamedTuple):
    """All that is needed to show an epoch again, and to carry on from it."""

    training: Training
    schedule: tuple[tuple[float, int], ...]  # (learning rate, epochs) for each stretch so far
    errors: list[float]  # mean squared: in training, and in validation if anything is held out
    right: list[float]  # the shares on the right side of 0.5


class Session:
    def __init__(self, settings: Settings, table: Table | None = None) -> None:
        self.settings, self.table = settings, table if settings.data == OWN else None
        self.classes = len(np.unique(self.table.t)) <= 2 if self.table else settings.data != "hills"
        count = len(self.table.X) if self.table else POINTS
        held = min(round(settings.held_out * count), count - 1)
        share = settings.held_out if held < count - 1 else held / count
        self.setup = self._write_setup(held and share, count - held)
        names: dict[str, Any] = {"X": table.X, "t": table.t} if table else {}
        exec(self.setup, names)
        self.features = names["features"]
        self.sets = [names[name] for name in ("training", "validation") if name in names]
        self.points = [X for X, _ in datasets.split(names["X"], names["t"], share)] if held else [names["X"]]
        self.moments, self.position = [self._moment(names["learner"], ())], 0
        self.earlier = np.empty((2, 0))  # the `curves` of the run before, to compare with

    def _write_setup(self, share: float, patterns: int) -> str:
        s, table = self.settings, self.table
        columns, pair = "X", "features(X), t"
        if table:
            columns = f"(np.array(X, float, ndmin=2) - {table.center}) / {table.reach}"
            pair, data = "features(X), scaled", "# X and t stand for your own inputs and targets.\n"
            data += f"scaled = (np.array(t, float).reshape(-1, 1) - {table.low}) / {table.span}"
        else:
            data = f"X, t = datasets.{DATA[s.data]}({POINTS}, noise={s.noise})"
        split = f"training, validation = datasets.split({pair}, {share})" if share else f"training = {pair}"
        whole_set = s.rule == "delta-bar-delta" or (s.batch_size or patterns) >= patterns
        return SETUP.format(
            s=s,
            columns=columns,
            features=", ".join(FEATURES[name] for name in s.features),
            data=data,
            split=split,
            sizes=[len(s.features), *s.hidden, 1],
            output="logistic" if self.classes else "linear",
            rule=RULES[s.rule],
            batch=None if whole_set else s.batch_size,
        )

    def _moment(self, training: Training, schedule: Any) -> Moment:
        net = training.network
        misses = [np.abs(net.predict(X) - t) for X, t in self.sets]
        return Moment(training, schedule, [(m**2).mean() for m in misses], [(m < 0.5).mean() for m in misses])

    @property
    def now(self) -> Moment:
        return self.moments[self.position]

    @property
    def diverged(self) -> bool:
        return self.now.training.finished  # nothing else finishes a run here

    def advance(self, epochs: int, rate: float) -> None:
        """Train on from the moment on show. After a rewind, this replaces the moments that came later."""
        before, schedule = self.now.training, self.now.schedule
        if self.diverged:
            return
        training = before.checkpoint()
        training.learning_rate = rate
        training.advance(epochs)
        done = training.epoch - before.epoch
        if schedule and schedule[-1][0] == rate:
            schedule, done = schedule[:-1], done + schedule[-1][1]
        self.moments[self.position + 1 :] = [self._moment(training, (*schedule, (float(rate), done)))]
        if len(self.moments) > MOST_MOMENTS:  # forget the one that leaves the least gap on a log axis
            places = np.log1p(self.curves()[0])
            del self.moments[1 + (places[2:] - places[:-2]).argmin()]
        self.position = len(self.moments) - 1

    def pace(self) -> int:
        """Epochs for the next frame: one at first, when much happens, and later as many as fit in a frame."""
        training = self.now.training
        work = len(self.points[0]) * len(training.sizes) * (1 / training.batch_size + 0.01)
        return max(1, min(training.epoch // 20, int(1500 / work), 50))

    def curves(self) -> Array:
        """The epoch of each moment, and under it a row for each of its errors."""
        return np.array([(moment.training.epoch, *moment.errors) for moment in self.moments]).T

    def code(self) -> str:
        return self.setup + LOOP.format(schedule=list(self.now.schedule))
