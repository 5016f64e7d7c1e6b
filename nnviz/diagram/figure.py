"""The figure that a diagram gets when it is given no Axes."""

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.layout_engine import PlaceHolderLayoutEngine
from matplotlib.transforms import Bbox

from ..core.checks import Array

HEADROOM = 24  # points, for a title of one line


def own_axes(size: Array) -> Axes:
    """An Axes of `size`, in points, on a new figure."""
    import matplotlib.pyplot as plt  # slow to import, and live figures do without it

    width, height = size + (0, HEADROOM)
    figure = plt.figure(figsize=(width / 72, height / 72), layout=_RoomForTitles(True, True))
    return figure.add_subplot(figure.add_gridspec(left=0, right=1, bottom=0, top=1 - HEADROOM / height)[0])


class _RoomForTitles(PlaceHolderLayoutEngine):
    """Grows the figure around what sticks out of it. A notebook does that by itself, but a file does not."""

    def execute(self, figure: Figure) -> None:  # type: ignore[override]
        if len(figure.axes) != 1:
            return
        (ax,) = figure.axes
        content = ax.get_tightbbox() or ax.bbox
        for text in figure.texts:
            if text.get_text() == figure.get_suptitle():  # it hangs from the top, and must clear the rest
                box = text.get_window_extent()
                top = content.y1 + figure.bbox.y1 - box.y0
                content = Bbox.union([content, Bbox.from_extents(box.x0, content.y1, box.x1, top)])
        excess = (content.get_points() - figure.bbox.get_points()) * [[-1], [1]]  # low or high, x or y
        if (excess > 1).any():
            low, high = np.where(excess > 1, excess + figure.dpi / 18, 0)
            place, size = ax.bbox.get_points() + low, figure.bbox.size + low + high
            figure.set_size_inches(*size / figure.dpi)
            ax.set_position(Bbox(place / size))
            ax.set_in_layout(True)  # which set_position turns off
