"""The one training loop, which can be stepped an epoch at a time. `train` runs it out."""

import copy
import sys
from collections.abc import Iterable
from typing import Any

import numpy as np
from numpy.typing import ArrayLike
from tqdm import tqdm

from . import checks, defaults, options, rules
from .arrays import arrange, sum_columns
from .backprop import backward, forward, gradient
from .checks import Array
from .history import History
from .losses import loss_for
from .network import Network, total_error
from .parameters import unflatten
from .rules import BuiltInRule, Rule, State
from .run import Run
from .stopping import Stopping

PROGRESS_DELAY = 2  # seconds


class Training:
    """A run in progress, with the options of `train` but for `epochs`."""

    def __init__(
        self,
        net: Network,
        X: ArrayLike,
        t: ArrayLike,
        *,
        learning_rate: ArrayLike | None = None,
        rule: Rule | None = None,
        batch_size: int | None = 1,
        shuffle: bool = True,
        seed: int | None = 0,
        loss: str = "squared",
        weight_decay: ArrayLike = 0.0,
        target_error: float | None = None,
        validation: tuple[ArrayLike, ArrayLike] | None = None,
        patience: int | None = None,
        snapshots: bool | Iterable[int] = False,
    ) -> None:
        self.start = net = options.start(net, X)
        self.sizes = net.sizes
        self.X, self.t = (table.copy() for table in net.patterns(X, t))
        self.loss, self.score = loss, loss_for(loss, net.output_activation)
        self.validation = options.validation(net, validation, patience)
        self.batch_size = options.batch_size(batch_size, len(self.X))
        whole_set = self.batch_size == len(self.X)
        self.shuffler = np.random.default_rng(seed) if shuffle and not whole_set else None

        rule = rules.checked(rule, whole_set)
        settings = {"learning_rate": learning_rate, "weight_decay": weight_decay, **rules.settings(rule)}
        self.count = options.population_size(net, settings)
        count, width = self.count or 1, net.parameters.shape[-1]
        working = 10 * width + 5 * sum(net.sizes) * self.batch_size
        checks.afford(float(count) * working, "Use fewer or smaller networks, or smaller batches.")

        self.epoch, self.state = 0, State()
        self.guarded = learning_rate is None and self.count is None  # anyone else is experimenting
        if self.guarded:
            defaults.check_scale(net, self.X, self.t)
        if learning_rate is None:
            learning_rate, rule = defaults.rate_and_rule(net, self.X, self.t, loss, rule, self.batch_size)
        self._rate = _column(learning_rate)
        rules.try_out(rule, self._rate, (count, width))
        self.rule: Any = rule.map(_column) if isinstance(rule, BuiltInRule) else rule
        self.decay = _column(weight_decay) * _is_weight(net) if np.any(weight_decay) else None

        rows = np.broadcast_to(net.parameters, (count, width))
        self.parameters = arrange(rows, len(net.sizes), self.batch_size)
        first_error = np.nan_to_num(total_error(net, self.X, self.t, self.score), posinf=0)
        ordinary_error = first_error + (self.t**2).sum()
        self.stopping = Stopping(rows, ordinary_error, options.target_error(target_error), patience)
        self.history = History(count, width, validation is not None, snapshots)
        self._take_snapshot()

    @np.errstate(all="ignore")  # a run that overflows is caught by `Stopping` and marked as diverged
    def advance(self, epochs: int = 1, progress: bool = False) -> None:
        """Train for `epochs` more epochs, or until every network has stopped."""
        steps: Iterable[int] = range(checks.whole_number("epochs", epochs, least=0))
        if self.stopping.target_error is None and not self.stopping.patience and epochs > self.history.epochs:
            self.history.make_room(self.history.epochs + epochs)  # refuse now what would not fit later
        if progress:
            # Jupyter paints stderr red, and keeps the empty band when the bar is gone.
            stream = sys.stdout if "ipykernel" in sys.modules else sys.stderr
            steps = tqdm(steps, delay=PROGRESS_DELAY, leave=False, unit="epoch", file=stream)
        np.setbufsize(256)  # a tenth quicker on populations; leaving `errstate` puts it back
        layers = self._layers()
        for _ in steps:
            if self.finished:
                break
            before = self.parameters.copy(order="K")
            error = self._present_patterns(*layers)
            if self._end_epoch(before, error) and self._drop_stopped():
                layers = self._layers()
        if self.guarded and self.stopping.diverged[0]:
            raise defaults.divergence(self.epoch, self.learning_rate)

    def _present_patterns(self, W: list[Array], b: list[Array], f: list[Any]) -> Array:
        """One epoch: for each batch go forward, go backward, and let the rule change the weights."""
        X, t, size = self.X, self.t, self.batch_size
        if self.shuffler:
            order = self.shuffler.permutation(len(X))
            X, t = X.take(order, axis=0), t.take(order, axis=0)
        rate, total = _rows(self._rate, self.stopping.members), np.zeros(())
        for first in range(0, len(X), size):
            z, h = forward(W, b, f, X[first : first + size].T)
            error, delta_o = self.score(f[-1], z[-1], h[-1], t[first : first + size].T)
            slopes = gradient(backward(W, f, z, h, delta_o), h)
            if self.decay is not None:
                slopes += self.decay * self.parameters
            self.parameters += self.rule(slopes, rate, self.state)  # W and b are views of these
            total = total + sum_columns(error)
        return np.add.reduce(total, -2).ravel()

    def _end_epoch(self, before: Array, error: Array) -> bool:
        """Record it, and say whether any network has just stopped."""
        self.epoch += 1
        held_out = self._error(self.parameters, self.validation) if self.validation else None
        self.history.add(self.stopping.members, error, held_out)
        stopped = self.stopping.judge(self.epoch, before, self.parameters, error, held_out, self._error)
        self._take_snapshot()
        return stopped

    def _layers(self) -> tuple[list[Array], list[Array], list[Any]]:
        W, b = unflatten(self.parameters if self.count else self.parameters[0], self.sizes)
        return W, b, self.start.functions

    def _network(self, rows: Array) -> Network:
        """Someone who trains a single network gets no axis of networks."""
        return self.start.with_parameters(rows if self.count else rows[0])

    def _error(self, rows: Array, patterns: Any = None) -> Array:
        X, t = patterns or (self.X, self.t)
        return np.atleast_1d(total_error(self._network(rows), X, t, self.score))

    def _take_snapshot(self) -> None:
        if self.history.snapshot_due(self.epoch):
            self.history.snapshots[self.epoch] = self.network

    def _drop_stopped(self) -> bool:
        """Stop computing the networks whose results are in, once that is worth the copying."""
        # There is no telling how to cut rows out of a learner's own rule.
        if self.finished or self.stopping.running.mean() >= 0.9 or not isinstance(self.rule, BuiltInRule):
            return False
        keep = self.stopping.drop_stopped()

        def kept(value: Any) -> Any:
            if np.shape(value) == self.parameters.shape:
                return arrange(value[keep], len(self.sizes), self.batch_size)
            return _rows(value, keep)

        self.state = {name: kept(value) for name, value in self.state.items()}
        self.decay, self.rule, self.parameters = kept(self.decay), self.rule.map(kept), kept(self.parameters)
        return True

    @property
    def learning_rate(self) -> Any:
        """One number, or one for each network. It may be changed between epochs."""
        return self._rate.ravel().copy() if self._rate.ndim else float(self._rate)

    @learning_rate.setter
    def learning_rate(self, value: ArrayLike) -> None:
        if np.size(value) not in (1, self.count):
            raise ValueError(f"Give one learning rate, or one for each of the {self.count or 1} network(s).")
        old, self._rate = self._rate, _column(checks.setting("learning_rate", value))
        self.guarded = False
        if isinstance(self.rule, rules.DeltaBarDelta) and self.state:  # its own rates start over
            old, new = (_rows(rate, self.stopping.members) for rate in (old, self._rate))
            self.state["rates"] = np.where(old == new, self.state["rates"], new)

    @property
    def finished(self) -> bool:
        return self.stopping.finished

    @property
    def network(self) -> Network:
        """A copy of the network as it is now. Assign one of the same sizes to carry on from its weights."""
        return self._network(self.stopping.latest(self.parameters))

    @network.setter
    def network(self, net: Network) -> None:
        if (net.sizes, net.count) != (self.sizes, self.count):
            raise ValueError(f"This run trains {self.network}, so it cannot take the weights of {net}.")
        self.stopping.last[...] = net.parameters
        self.parameters[...] = self.stopping.last[self.stopping.members]

    def checkpoint(self) -> "Training":
        """A quick copy to carry on from, without the errors so far. `copy.deepcopy` keeps those too."""
        shared = {id(part): part for part in (self.start, self.X, self.t, self.validation)}
        return copy.deepcopy(self, shared | {id(self.history): self.history.without_errors()})

    def result(self, copy_errors: bool = True) -> Run:
        """The run so far. Its errors are a copy, since training goes on to use the record."""
        stopping, count = self.stopping, self.count or 1
        rows = stopping.best if stopping.patience else stopping.latest(self.parameters)
        network, final_error = self._network(rows), self._error(rows)
        converged = stopping.converged.copy()
        if stopping.patience and stopping.target_error is not None:  # the best weights need not be the last
            converged &= final_error < stopping.target_error
        epochs = np.where(stopping.stopped_at, stopping.stopped_at, self.epoch)
        curves = self.history.curves(epochs - (self.epoch - self.history.epochs))
        if copy_errors:
            curves = curves.copy()
        fields: dict[str, Any] = {
            "errors": curves[0],
            "epochs": epochs,
            "converged": converged,
            "diverged": stopping.diverged.copy(),
            "learning_rate": np.full(count, self.learning_rate),
            "final_error": final_error,
            "constant": defaults.is_constant(network, self.X, self.t) & ~stopping.diverged & ~converged,
        }
        if self.validation:
            fields |= {"validation_errors": curves[1], "best_epoch": stopping.best_epoch.copy()}
        if not self.count:
            fields = {name: rows[0] if rows.ndim == 2 else rows.item() for name, rows in fields.items()}
        fields = {"validation_errors": None, "best_epoch": None} | fields
        snapshots = dict(self.history.snapshots)
        return Run(network, snapshots=snapshots, loss=self.loss, target_error=stopping.target_error, **fields)


def _column(setting: ArrayLike) -> Array:
    """A setting, shaped to broadcast against (networks, parameters): one number if all have the same."""
    values = np.array(setting, dtype=float).reshape(-1, 1)
    return values if np.ptp(values) else np.array(values[0, 0])


def _rows(value: Any, members: Any) -> Any:
    return value[members] if getattr(value, "ndim", 0) == 2 else value


def _is_weight(net: Network) -> Array:
    """1 for each of a network's parameters that is a weight, and 0 for a bias, since those do not decay."""
    mask = np.ones(net.parameters.shape[-1])
    for biases in unflatten(mask, net.sizes)[1]:
        biases[...] = 0
    return mask
