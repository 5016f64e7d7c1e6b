"""What a training run leaves behind."""

from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from .checks import Array
from .network import Network


@dataclass(frozen=True, repr=False)
class Run:
    """The result of `train`. For a population each array has the networks first, and `run[i]` picks one."""

    network: Network
    errors: Array  # one figure an epoch; NaN after a member has stopped
    epochs: Any
    converged: Any  # `network` is under `target_error`
    diverged: Any  # it blew up, and `network` is from before the epoch that did it
    validation_errors: Array | None
    best_epoch: Any  # of the lowest validation error
    snapshots: dict[int, Network]  # the weights after that many epochs
    loss: str
    learning_rate: Any = None
    target_error: float | None = None
    final_error: Any = np.nan  # that of `network` on the training patterns
    constant: Any = False  # `network` gives one answer to every pattern, though their targets differ

    @property
    def solved_at(self) -> Any:
        """The epoch in which it got under `target_error`, or inf if it never did."""
        if self.network.count:
            return np.where(self.converged, self.epochs, np.inf)
        return self.epochs if self.converged else np.inf

    def __getitem__(self, members: Any) -> "Run":
        network = self.network[members]
        last = int(np.max(self.epochs[members]))
        picked: dict[str, Any] = {}
        for name, values in vars(self).items():
            if isinstance(values, np.ndarray) and values.ndim == 2:
                picked[name] = values[members, :last]
            elif isinstance(values, np.ndarray):
                picked[name] = values[members] if network.count else values[members].item()
        snapshots = {epoch: net[members] for epoch, net in self.snapshots.items() if epoch <= last}
        return replace(self, network=network, snapshots=snapshots, **picked)

    def summary(self) -> str:
        """One line on how it ended, with any failure spelled out."""
        return "   ".join(self._tally()) if self.network.count else self._ending()

    def _ending(self) -> str:
        if self.diverged:
            return f"diverged in epoch {self.epochs:,}"
        if self.converged:
            return f"solved in epoch {self.epochs:,}"
        ending = "stopped" if self.target_error is None else "not solved"
        text = f"{ending} after {self.epochs:,} epoch{'' if self.epochs == 1 else 's'}"
        text += f", with an error of {self.final_error:.3g}"
        return f"{text}: it answers the same to everything" if self.constant else text

    def _tally(self) -> list[str]:
        count, solved = f"{len(self.epochs):,}", self.epochs[self.converged]
        if self.target_error is None:
            parts = [f"{count} trained"]
            sound = np.broadcast_to(self.final_error, self.diverged.shape)[~self.diverged]
            if len(sound):
                parts.append(f"median error {np.median(sound):.3g}")
        else:
            parts = [f"{len(solved):{len(count)},} of {count} solved"]
            if len(solved):
                parts.append(f"median {np.median(solved):5,.0f} epochs")
        if diverged := np.sum(self.diverged):
            parts.append(f"{diverged:,} diverged")
        if constant := np.sum(self.constant):
            parts.append(f"{constant:,} {'answers' if constant == 1 else 'answer'} the same to everything")
        return parts

    def __repr__(self) -> str:
        parts = self._tally() if self.network.count else [self._ending()]
        return f"<Run: {' '.join(', '.join(parts).split())}>"  # without the padding that lines summaries up
