"""What a run records as it goes: the errors of every epoch, and snapshots of the weights."""

import copy
from bisect import bisect_right
from collections.abc import Iterable, Sequence
from itertools import islice
from typing import Any

import numpy as np

from . import checks
from .checks import Array
from .network import Network

MOST_LISTED = 1_000_000


class History:
    def __init__(self, networks: int, parameters: int, validation: bool, snapshots: Any) -> None:
        self.errors = np.empty((2 if validation else 1, 0, networks))  # in training, and in validation
        self.epochs = 0
        self.wanted = _snapshot_epochs(snapshots)
        self.snapshots: dict[int, Network] = {}
        self.snapshot_size = networks * parameters + 150  # a Network's own objects count for something too

    def make_room(self, epochs: int) -> None:
        """Grow to hold this many epochs in all, or refuse if they and their snapshots would not fit."""
        kinds, room, networks = self.errors.shape
        if epochs > room:
            snapshots = bisect_right(self.wanted, epochs) * self.snapshot_size
            needed = float(kinds * networks) * (self.epochs + epochs) + snapshots
            checks.afford(needed, "Use fewer networks, epochs or snapshots.")
            old, self.errors = self.errors, np.empty((kinds, epochs, networks))
            self.errors[:, : self.epochs] = old[:, : self.epochs]

    def add(self, members: Any, error: Array, held_out: Array | None) -> None:
        if self.epochs == self.errors.shape[1]:
            self.make_room(self.epochs + self.epochs // 2 + 1)
        columns = members if len(members) < self.errors.shape[2] else slice(None)
        self.errors[0, self.epochs, columns] = error
        if held_out is not None:
            self.errors[1, self.epochs, columns] = held_out
        self.epochs += 1

    def without_errors(self) -> "History":
        other = copy.copy(self)
        other.errors, other.epochs, other.snapshots = self.errors[:, :0].copy(), 0, dict(self.snapshots)
        return other

    def snapshot_due(self, epoch: int) -> bool:
        return bisect_right(self.wanted, epoch) > len(self.snapshots)

    def curves(self, ends: Any) -> Array:
        """A view of (kinds, networks, epochs), with NaN once each network has run the epochs in `ends`."""
        errors = self.errors[:, : self.epochs]
        for epoch in range(ends.min(), self.epochs):
            errors[:, epoch, ends <= epoch] = np.nan
        return errors.mT


def _snapshot_epochs(snapshots: Any) -> Sequence[int]:
    """In rising order. A range stays a range, so a long one costs nothing."""
    if isinstance(snapshots, bool):
        return range(2**62) if snapshots else []
    if isinstance(snapshots, range) and snapshots.start >= 0 and snapshots.step > 0:
        return snapshots
    if not isinstance(snapshots, Iterable):
        raise ValueError("snapshots must be True, or the epochs to keep, such as range(0, 1001, 10).")
    listed = list(islice(snapshots, MOST_LISTED + 1))
    if len(listed) > MOST_LISTED:
        raise ValueError(f"snapshots lists more than {MOST_LISTED:,} epochs. Give a range, or True for all.")
    return sorted({checks.whole_number("A snapshot's epoch", epoch, least=0) for epoch in listed})
