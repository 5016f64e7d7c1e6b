"""The one training loop. `train` runs it out; a `Training` can be stepped an epoch at a time."""

import copy
from collections.abc import Iterable
from dataclasses import replace
from typing import Any

import numpy as np
from numpy.typing import ArrayLike
from tqdm import tqdm

from . import checks
from .backprop import Pass, memory_order
from .checks import Array
from .losses import loss_for
from .network import Network
from .parameters import matrices
from .referee import Referee
from .rules import BuiltInRule, GradientDescent, Rule, State, check_rule
from .run import Log, Run


class Training:
    """A run in progress, with the options of `train` but for `epochs`. `copy.deepcopy` makes a checkpoint."""

    def __init__(
        self,
        net: Network,
        X: ArrayLike,
        y: ArrayLike,
        *,
        learning_rate: ArrayLike = 0.5,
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
        if not isinstance(net, Network):
            raise TypeError(
                f"Expected a Network, such as Network.random([2, 4, 1]), not {type(net).__name__}."
            )
        start, self.sizes, self.functions = net.parameters, net.sizes, net.functions
        if not np.isfinite(start).all():
            raise ValueError("The network has a NaN or infinite weight. Start from finite weights.")
        X, y = net.patterns(X, y)
        self.data = np.hstack([X, y])  # a row for each pattern, which is quick to shuffle
        self.loss = loss_for(loss, net.output_activation)
        self.batch_size = len(X) if batch_size is None else checks.whole_number("batch_size", batch_size)
        if self.batch_size > len(X):
            raise ValueError(
                f"batch_size is {batch_size}, but there are {len(X)} patterns. Use None for all."
            )
        self.shuffler = np.random.default_rng(seed) if shuffle and self.batch_size < len(X) else None

        rule = GradientDescent() if rule is None else rule
        settings = {"learning_rate": learning_rate, "weight_decay": weight_decay}
        self.count = _population_size(net, settings | (vars(rule) if isinstance(rule, BuiltInRule) else {}))
        count, width = self.count or 1, start.shape[-1]
        working = 10 * width + 5 * sum(net.sizes) * self.batch_size
        checks.afford(float(count) * working, "Use fewer or smaller networks, or smaller batches.")
        check_rule(rule, count, width, whole_set=self.batch_size == len(X))
        self.rule: Any = rule.map(_column) if isinstance(rule, BuiltInRule) else rule
        self.state: State = {}
        self.learning_rate = learning_rate
        self.decay = None
        if np.any(weight_decay):
            is_weight = np.ones(width)
            for matrix in matrices(is_weight, net.sizes):
                matrix[:, -1] = 0  # biases do not decay
            self.decay = _column(weight_decay) * is_weight

        population = net.with_parameters(np.broadcast_to(start, (count, width)) if self.count else start)
        scale = (y**2).sum() + np.nan_to_num(net.error(X, y, loss), posinf=0)
        self.referee = Referee(population, scale, loss, target_error, validation, patience, snapshots)
        self.parameters = self.referee.last.copy(order=memory_order(count, net.sizes, self.batch_size))
        self.passes: dict[int, Pass] = {}

    def __getstate__(self) -> dict[str, Any]:
        return vars(self) | {"passes": {}}  # a copy of a view would no longer follow the parameters

    @property
    def learning_rate(self) -> Array:
        """May be changed between epochs."""
        return self._rate.squeeze()

    @learning_rate.setter
    def learning_rate(self, value: ArrayLike) -> None:
        if np.size(value) not in (1, self.count):
            raise ValueError(f"Give one learning rate, or one for each of the {self.count or 1} network(s).")
        self._rate = _column(checks.setting("learning_rate", value))

    @np.errstate(all="ignore")  # a run that overflows is caught below and marked as diverged
    def advance(self, epochs: int = 1, progress: bool = False) -> None:
        """Train for `epochs` more epochs, or until every network has stopped."""
        referee, steps = self.referee, range(checks.whole_number("epochs", epochs, least=0))
        referee.expect(epochs)
        np.setbufsize(256)  # a tenth quicker on populations; leaving `errstate` puts it back
        for _ in tqdm(steps, delay=2, leave=False, unit="epoch") if progress else steps:
            if referee.finished:
                break
            before = self.parameters.copy(order="K")
            any_stopped = referee.judge(self._present_patterns(), self.parameters, before)
            # There is no telling how to cut rows out of a learner's own rule.
            if any_stopped and isinstance(self.rule, BuiltInRule) and 0 < referee.running.mean() < 0.9:
                self._drop_stopped()

    def _present_patterns(self) -> Array:
        """One epoch: the full batches, and then any patterns that are left over."""
        data, size = self.data, self.batch_size
        if self.shuffler:
            data = data.take(self.shuffler.permutation(len(data)), axis=0)
        if rest := len(data) % size:
            return self._learn(data[:-rest], size) + self._learn(data[-rest:], rest)
        return self._learn(data, size)

    def _learn(self, data: Array, size: int) -> Array:
        """For each batch of `size` go forward, go backward, and let the rule change the weights."""
        X, t = data.T[None, : self.sizes[0]], data.T[None, self.sizes[0] :]  # patterns as columns
        parameters, rate = self.parameters, _rows(self._rate, self.referee.members)
        if size not in self.passes:
            self.passes[size] = Pass(parameters, self.sizes, self.functions, size)
        work, error = self.passes[size], np.zeros(())
        # Plain descent only multiplies the gradient by −η, which is far less work at the top of `backward`.
        plain = type(self.rule) is GradientDescent and self.decay is None
        scale = np.asarray(-(rate[..., None] if rate.ndim else rate) / size if plain else 1 / size)
        for start in range(0, len(data), size):
            work.forward(X[..., start : start + size])
            error = error + work.backward(t[..., start : start + size], self.loss, scale)
            if self.decay is not None:
                work.gradient += self.decay * parameters
            parameters += work.gradient if plain else self.rule(work.gradient, rate, self.state)
        return np.add.reduce(error, (1, 2))

    def _drop_stopped(self) -> None:
        """Stop computing the networks whose results are in."""
        keep = self.referee.drop_stopped()
        order = memory_order(len(keep), self.sizes, self.batch_size)

        def kept(value: Any) -> Any:
            return np.asarray(_rows(value, keep), order=order) if np.ndim(value) else value

        self.parameters, self.decay, self.rule = kept(self.parameters), kept(self.decay), self.rule.map(kept)
        self.state = {name: kept(value) for name, value in self.state.items()}
        self.passes = {}

    @property
    def epoch(self) -> int:
        return self.referee.epoch

    @property
    def finished(self) -> bool:
        return self.referee.finished

    @property
    def network(self) -> Network:
        """A copy of the network as it is now."""
        return self.referee.network(self.parameters)

    @network.setter
    def network(self, net: Network) -> None:
        self.parameters[...] = net.parameters

    def checkpoint(self) -> "Training":
        """A copy to carry on from. It shares the patterns, and its record of errors starts empty."""
        return copy.deepcopy(self, {id(self.data): self.data, id(self.referee.errors): Log(self.count or 1)})

    def result(self) -> Run:
        """The run so far, with its own copy of the record, which training goes on to use."""
        run = self.referee.result(self.parameters)
        return replace(run, errors=run.errors.copy(), validation_errors=copy.copy(run.validation_errors))


def train(net: Network, X: ArrayLike, y: ArrayLike, *, epochs: int = 5000, **options: Any) -> Run:
    """Train a copy of `net` on the patterns `X` and targets `y` for at most `epochs` epochs.

    learning_rate=0.5    a number, or an array to train a network for each value
    rule=None            one of `nnviz.rules`, or your own; plain gradient descent by default
    batch_size=1         patterns per update: 1 is online, None is the whole set
    shuffle=True, seed=0 a new order each epoch, the same from run to run
    loss="squared"       or "cross_entropy"
    weight_decay=0       adds this times each weight (not bias) to its gradient; a number or an array
    target_error=None    stop after the first epoch whose error is under this
    validation=None      (X, y) to score after every epoch
    patience=None        stop after this many epochs without a better score, and hand back the best weights
    snapshots=False      keep the weights after every epoch (True), or after the epochs listed
    """
    for name in options:
        checks.choose("option", name, Training.__init__.__kwdefaults__ or {})
    training = Training(net, X, y, **options)
    training.advance(epochs, progress=True)
    return training.referee.result(training.parameters)


def _column(setting: ArrayLike) -> Array:
    """A setting, shaped to broadcast against (networks, parameters)."""
    return np.array(setting, dtype=float).reshape((-1, 1) if np.size(setting) > 1 else ())


def _rows(value: Any, members: Any) -> Any:
    return value[members] if value.ndim == 2 else value


def _population_size(net: Network, settings: dict[str, Any]) -> int | None:
    lengths = {name: len(value) for name, value in settings.items() if checks.setting(name, value).ndim}
    if net.count:
        lengths["the population"] = net.count
    if len(set(lengths.values()) - {1}) > 1:
        found = ", ".join(f"{name} has {length}" for name, length in lengths.items())
        raise ValueError(f"Each array needs one value for each network, but {found}.")
    return max(lengths.values(), default=None)
