"""Describe a network layer by layer."""

from typing import Any, Self

from matplotlib.axes import Axes

from ..core.checks import whole_number
from .render import draw
from .spec import Spec, Table, blank, names_of, table


class Diagram:
    """Add the layers, inputs first, and then `draw()` them stacked upward."""

    def __init__(self) -> None:
        self.layers: list[tuple[int, Any, Table | None]] = []

    def add_layer(self, n: int, names: Any = None, weights: Any = None) -> Self:
        """Add `n` units. `weights` are those that leave them, a row for each unit of the next layer.

        One extra value at the end of a row is that unit's bias. A flat list is a single row.
        """
        n = whole_number("A layer's size", n)
        rows = None if weights is None else table("weights", weights)
        if rows is not None and not rows.size:
            rows = None
        if rows is not None and (rows.ndim > 2 or rows.shape[-1] not in (n, n + 1)):
            raise ValueError(
                f"weights has shape {rows.shape}. Expected a row for each receiving unit, with {n} values "
                f"(or {n + 1}, the last a bias). Is the matrix transposed?"
            )
        self.layers.append((n, names, None if rows is None else rows.reshape(-1, rows.shape[-1])))
        return self

    def spec(self) -> Spec:
        if len(self.layers) < 2 or self.layers[-1][2] is not None:
            raise ValueError(
                "Expected two or more layers, and no weights leaving the last: add another layer."
            )
        spec = Spec([], [], names={k: names for k, (_, names, _) in enumerate(self.layers)})
        for k, ((n, _, rows), (receiving, _, _)) in enumerate(zip(self.layers, self.layers[1:])):
            rows = blank(receiving, n) if rows is None else rows
            if len(rows) != receiving:
                raise ValueError(
                    f"The weights leaving layer {k} have shape {rows.shape}. Expected ({receiving}, {n}), "
                    "a row for each receiving unit. Is the matrix transposed?"
                )
            spec.weights.append(rows[:, :n])
            spec.biases.append(rows[:, n] if rows.shape[1] > n else blank(receiving))
        names_of(spec, None)  # refuses too many or too few
        return spec

    def draw(self, *, ax: Axes | None = None, **options: Any) -> Axes:
        """Takes the options of `nnviz.draw`."""
        return draw(self, ax=ax, **{"direction": "up", **options})
