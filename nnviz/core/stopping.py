"""Decides when each network of a run stops, and keeps the weights that it stops with."""

from collections.abc import Callable
from typing import Any

import numpy as np

from .checks import Array

BLOWN_UP = 1e9  # a run has diverged once its error or its squared weights are this many times their start


class Stopping:
    def __init__(
        self, start: Array, ordinary_error: Any, target_error: float | None, patience: int | None
    ) -> None:
        """`start` has a row of parameters for each network."""
        self.target_error, self.patience, count = target_error, patience, len(start)
        self.finished = False

        # These have a row for every network...
        self.last, self.best = start.copy(), start.copy()
        self.best_error, self.best_epoch = np.full(count, np.inf), np.zeros(count, int)
        self.stopped_at = np.zeros(count, int)
        self.converged, self.diverged = np.zeros(count, bool), np.zeros(count, bool)
        # ...and these only for the `members` that are still being computed.
        self.members, self.running = np.arange(count), np.ones(count, bool)
        self.ceiling = BLOWN_UP * (1 + ordinary_error + (start**2).sum(1))

    def judge(
        self,
        epoch: int,
        before: Array,
        parameters: Array,
        error: Array,
        held_out: Array | None,
        true_error: Callable[[Array], Array],
    ) -> bool:
        """After an epoch: undo it for any network that it blew up, and say whether any has just stopped."""
        sound = np.maximum(error, np.einsum("np,np->n", parameters, parameters)) < self.ceiling
        stop = ~sound
        if held_out is not None:
            self._keep_best(epoch, parameters, held_out, sound)
            if self.patience:
                stop |= epoch - self.best_epoch[self.members] >= self.patience
        if self.target_error is not None:
            # `error` was added up while the weights moved, so it can flatter the network that came out.
            reached = (error < self.target_error) & sound & self.running
            if np.count_nonzero(reached):
                reached[reached] = true_error(parameters[reached]) < self.target_error
                self.converged[self.members[reached]] = True
                stop |= reached
        stop &= self.running
        if not np.count_nonzero(stop):
            return False
        parameters[~sound] = before[~sound]
        who = self.members[stop]
        self.last[who], self.stopped_at[who], self.diverged[who] = parameters[stop], epoch, ~sound[stop]
        self.running[stop] = False
        self.finished = not self.running.any()
        return True

    def _keep_best(self, epoch: int, parameters: Array, held_out: Array, sound: Any) -> None:
        better = self.running & sound & (held_out < self.best_error[self.members])
        who = self.members[better]
        self.best[who], self.best_error[who], self.best_epoch[who] = (
            parameters[better],
            held_out[better],
            epoch,
        )

    def drop_stopped(self) -> Any:
        """Forget the networks whose results are in, and return the rows that remain."""
        keep = np.flatnonzero(self.running)
        self.members, self.running, self.ceiling = self.members[keep], self.running[keep], self.ceiling[keep]
        return keep

    def latest(self, parameters: Array) -> Array:
        """Every network's parameters as they are now, or as they were when it stopped."""
        self.last[self.members[self.running]] = parameters[self.running]
        return self.last
