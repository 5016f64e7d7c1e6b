"""Training in one call."""

from collections.abc import Iterable
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from . import checks, defaults, rules
from .loop import Training
from .network import Network
from .run import Run


def check_options(options: Iterable[str]) -> None:
    """Name a misspelled option, with the ones that there are."""
    for name in options:
        checks.choose("option", name, Training.__init__.__kwdefaults__ or {})


def train(net: Network, X: ArrayLike, t: ArrayLike, *, epochs: int | None = None, **options: Any) -> Run:
    """Train a copy of `net` on the patterns `X` and targets `t`.

    epochs=None          the most to run: 5,000, or as many as take a few seconds on a larger table
    learning_rate=None   a number, or an array to train a network for each value; by default one that suits
    rule=None            one of `nnviz.rules`, or your own; plain gradient descent by default
    batch_size=1         patterns per update: 1 is online, None is the whole set
    shuffle=True, seed=0 a new order each epoch, the same from run to run
    loss="squared"       or "cross_entropy"
    weight_decay=0       adds this times each weight (not bias) to its gradient; a number or an array
    target_error=None    stop after the first epoch whose error is under this
    validation=None      (X, t) to score after every epoch
    patience=None        stop after this many epochs without a better score, and hand back the best weights
    snapshots=False      keep the weights after every epoch (True), or after the epochs listed

    With one network and no `learning_rate`, a run that fails raises an error. Name a rate to get it anyway.
    """
    check_options(options)
    training = Training(net, X, t, **options)
    enough = defaults.epochs(net, len(training.X), training.batch_size)
    training.advance(enough if epochs is None else epochs, progress=True)
    run = training.result(copy_errors=False)
    if training.guarded and run.constant and run.epochs >= enough:  # a short run may not have got going yet
        raise defaults.one_answer(run.learning_rate)
    return run


def try_rates(
    starts: Network, X: ArrayLike, t: ArrayLike, rates: Iterable[float], **options: Any
) -> dict[float, Run]:
    """Train every start at every rate, all at once: `{rate: run}`. The options are those of `train`."""
    if "learning_rate" in options:
        raise ValueError("try_rates takes its learning rates from `rates`. Leave out learning_rate.")
    listed = list(dict.fromkeys(rates if isinstance(rates, Iterable) else [rates]))
    checks.setting("rates", listed)
    shared = {"weight_decay": options.get("weight_decay"), **rules.settings(options.get("rule"))}
    if any(np.ndim(value) for value in shared.values()):
        raise ValueError("try_rates varies the rate alone. Give every other setting as one number.")
    count = starts.count or 1
    checks.afford(3.0 * starts.parameters.size * len(listed), "Use fewer starts or rates.")
    listed = [rate.item() if isinstance(rate, np.generic) else rate for rate in listed]  # these print better
    copies = starts.with_parameters(np.tile(starts.parameters, (len(listed), 1)))
    run = train(copies, X, t, learning_rate=np.repeat(listed, count), **options)
    if starts.count is None:
        return {rate: run[k] for k, rate in enumerate(listed)}
    return {rate: run[k * count : (k + 1) * count] for k, rate in enumerate(listed)}
