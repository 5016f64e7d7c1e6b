"""The user's own data, as the playground needs it."""

import math
from collections.abc import Sequence
from dataclasses import replace
from numbers import Real
from typing import Any

import numpy as np

from ...core import checks, datasets
from ...core.checks import Array
from ...plots import INPUTS
from .settings import OWN, Settings


class Table:
    """Two columns and their targets, and the numbers that bring those to about ±1 and these to 0 to 1."""

    def __init__(self, X: Any, t: Any, names: Sequence[str] | None = None) -> None:
        self.columns = checks.column_names(X)
        if self.columns and len(self.columns) != 2:
            raise ValueError(f"X has {len(self.columns)} columns. Pick two, as in X[{self.columns[:2]}].")
        if names is not None and np.shape(names) != (2,):
            raise ValueError(f"names must list a name for each of the two columns, not {names!r}.")
        self.names = [str(name) for name in (self.columns or INPUTS if names is None else names)]
        self.X = checks.inputs(X, 2).copy()

        cells = np.asarray(t, dtype=object)
        self.classes: list[Any] = []  # stays empty for quantities
        has_text = any(isinstance(cell, str) for cell in cells.flat)
        if has_text and not any(isinstance(cell, Real) and not math.isnan(cell) for cell in cells.flat):
            self.classes = sorted({cell for cell in cells.flat if isinstance(cell, str) and cell.strip()})
            if len(self.classes) > 2:
                raise ValueError(
                    f"t holds {len(self.classes)} different texts, and the playground tells two classes "
                    f"apart. Pick one against the rest, as in np.array(t) == {self.classes[0]!r}, or make "
                    "numbers of quantities."
                )
            labels: list[Any] = [
                cell if str(cell).strip() else None for cell in cells.flat
            ]  # blank is missing
            t = datasets.one_hot(labels)[:, -1]
        self.t = checks.targets(t, len(self.X), 1).copy()
        if not self.classes and len(np.unique(self.t)) <= 2:
            self.classes = sorted(set(cells.flat))

        self.center, self.reach = [], []
        for low, high in zip(self.X.min(0).tolist(), self.X.max(0).tolist()):
            reach = (high - low) / 2 or abs(high) or 1.0
            self.center.append(round((low + high) / 2, 2 - int(np.log10(reach) // 1)))  # easier to read
            self.reach.append(float(f"{reach:.3g}"))
        self.low, self.span = float(self.t.min()), float(np.ptp(self.t)) or 1.0
        self.rows = np.hstack([self.X, self.t])

    def inputs(self, X: Any) -> Array:
        """New cases, with their columns matched by name if they have names."""
        if self.columns is None and set(getattr(X, "columns", ())) == set(self.names):
            X = X[self.names]
        return checks.inputs(checks.by_name(X, self.columns), 2)

    def adapt(self, preset: Settings) -> Settings:
        """A preset's settings on this data. A few patterns are too few to hold any out."""
        return replace(preset, data=OWN, noise=0, held_out=preset.held_out if len(self.X) >= 20 else 0)
