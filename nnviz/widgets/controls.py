"""The two widgets that live.js draws: a slider, and the screen that shows a figure's frames."""

from collections.abc import Iterable
from pathlib import Path
from typing import Any

import ipywidgets as widgets
import numpy as np
import traitlets
from anywidget import AnyWidget

HERE = Path(__file__).parent
STYLE, CODE = ((HERE / name).read_text(encoding="utf-8") for name in ("live.css", "live.js"))
SCRIPT = f"const STYLE = `{STYLE}`;\n{CODE}"


class Screen(AnyWidget):
    _esm = SCRIPT + "export default notebookFigure;"
    figure = traitlets.Dict().tag(sync=True)  # its size, description and sliders
    opening = traitlets.Dict().tag(sync=True)  # a frame to show before the kernel has answered
    playing = traitlets.Bool(False).tag(sync=True)


class Slider(AnyWidget, widgets.SelectionSlider):
    """A figure draws its own sliders. This is their state, and what is shown if one stands elsewhere."""

    _esm = SCRIPT + "export default { render: notebookSlider };"
    text = traitlets.Unicode().tag(sync=True)  # shown in place of the position's label
    plays = traitlets.Bool(False).tag(sync=True)
    buttons = traitlets.Bool(False).tag(sync=True)
    coarsens = False  # whether a recording may leave out positions

    def describe(self) -> dict[str, Any]:
        traits = {name: getattr(self, name) for name in ("description", "plays", "buttons", "disabled")}
        return traits | {"labels": list(self._options_labels)}


def _labels(values: list[float]) -> list[str]:
    """Three digits, or as many as tell the values apart."""
    crumb = 1e-14 * max(map(abs, values))  # linspace leaves such things as 2e-16 where 0 belongs
    if min(values) < 0 < max(values) < np.inf:
        values = [value if abs(value) > crumb else 0 for value in values]
    for digits in range(3, 16):
        texts = [f"{v:,.0f}" if abs(v) >= 10 ** (digits - 1) else f"{v + 0:.{digits}g}" for v in values]
        if len(set(texts)) == len(set(values)):
            break
    return [text.replace("-", "−") for text in texts]


def slider(
    label: str,
    values: Iterable[Any],
    start: Any = None,
    *,
    index: bool = False,
    play: bool = False,
    buttons: bool = False,
    labels: Iterable[str] | None = None,
) -> Any:
    """A slider over `values` that starts nearest to `start`. With `index` it gives positions, not values.

    `play` adds a Play button, and `buttons` adds Back and Next. `labels` are shown in place of the values.
    """
    values = [value.item() if isinstance(value, np.generic) else value for value in values]
    if not values:
        raise ValueError(f"The slider {label!r} has no values. Give it some, such as np.linspace(0, 1, 21).")
    numeric = all(type(value) in (int, float) for value in values)
    if start is None:
        first = 0
    elif numeric:
        first = int(np.abs(np.subtract(values, start, dtype=float)).argmin())
    elif start in values:
        first = values.index(start)
    else:
        raise ValueError(f"The slider {label!r} cannot start at {start!r}. Choose one of {values}.")
    if labels is None:
        labels = _labels(values) if numeric else values
    labels = [str(text) for text in labels]
    if len(labels) != len(values):
        raise ValueError(f"The slider {label!r} has {len(values)} values and {len(labels)} labels.")
    options = list(zip(labels, range(len(values)) if index else values))
    control = Slider(options=options, index=first, description=label, plays=play, buttons=buttons)
    control.coarsens = numeric and not buttons
    return control
