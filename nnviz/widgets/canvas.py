"""A figure whose frames are lists of SVG fragments, one for each artist. Only what changed is drawn again."""

import io
import operator
from collections.abc import Callable, Iterator
from typing import Any

from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.axis import Axis
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.figure import Figure
from matplotlib.legend import Legend

from .svg import DPI, FragmentRenderer


def _attributes(artist: Artist) -> list[object]:
    """Most changes set an artist's `stale` flag. The others show in these."""
    owners: list[object] = [artist]
    if isinstance(artist, Axis):
        owners += [artist.major.locator, artist.major.formatter]
    return [value for owner in owners for value in vars(owner).values()]


class Drawn:
    """An artist's fragment, and what tells whether it still holds."""

    def __init__(self, artist: Artist, renderer: FragmentRenderer) -> None:
        self.artist, self.fragment = artist, renderer.fragment(artist)
        self.family = artist.findobj()
        for member in self.family:
            member.stale = False
        self.attributes = _attributes(artist)

    def holds(self) -> bool:
        if any(member.stale for member in self.family):
            return False
        return all(map(operator.is_, self.attributes, _attributes(self.artist)))


def _geometry(ax: Axes) -> tuple[Any, ...]:
    """What moves every artist of an Axes at once."""
    return ax.viewLim.bounds, ax.bbox.bounds, ax.xaxis.get_transform(), ax.yaxis.get_transform()


def _in_drawing_order(ax: Axes) -> list[Artist]:
    framed = ax.axison and ax.get_frame_on()
    left_out: list[Artist] = [ax.patch]
    if not framed:
        left_out += ax.spines.values()
    if not ax.axison:
        left_out += [ax.xaxis, ax.yaxis]
    artists = sorted((a for a in ax.get_children() if a not in left_out), key=Artist.get_zorder)
    return [ax.patch, *artists] if framed else artists


class Canvas:
    def __init__(self, width: float, height: float) -> None:
        self.figure = Figure((width, height), dpi=72, layout="constrained")  # SVG is measured in points
        FigureCanvasAgg(self.figure)
        self.renderer = FragmentRenderer(72 * width, 72 * height)
        self.reset()

    def reset(self) -> None:
        """Keep what is on the figure now from frame to frame, and lay it out anew for the next one."""
        self.kept, self.laid_out = set(self._artists()), False
        self.added: set[Artist] = set()
        self.drawn: dict[Artist, Drawn] = {}
        self.geometry: dict[Axes, tuple[Any, ...]] = {}
        for ax in self.figure.axes:
            ax.set_prop_cycle(None)  # type: ignore[call-overload]

    def _artists(self) -> list[Any]:
        """Those that can be taken off again, which titles cannot."""
        figure: Any = self.figure
        inside = [artist for ax in figure.axes for artist in ax.get_children()]
        titles = figure._suptitle, figure._supxlabel, figure._supylabel
        artists = [*figure.get_children(), *inside]
        return [artist for artist in artists if artist._remove_method and artist not in titles]

    def redraw(self, draw: Callable[[], object]) -> None:
        """Call `draw`, in place of the last one."""
        self.wipe()
        self.kept = set(self._artists())
        try:
            draw()
        finally:
            self.added = set(self._artists()) - self.kept
        if not self.laid_out or any(isinstance(artist, Axes) for artist in self.added):
            self._lay_out()

    def wipe(self) -> None:
        """Remove what the last frame added."""
        for artist in self._artists():
            if artist not in self.added or artist.figure is None:
                continue
            if isinstance(artist, Axes):
                getattr(artist, "_colorbar", artist).remove()
                continue
            if artist.axes:
                artist.axes.set_prop_cycle(None)
                artist.axes.containers.clear()
            artist.remove()

    def _lay_out(self) -> None:
        """The first frame settles the layout and the limits, so that the picture does not jump about."""
        self.figure.set_layout_engine("constrained")
        self.figure.draw_without_rendering()
        self.figure.set_layout_engine("none")
        for ax in self.figure.axes:
            ax.set_autoscale_on(False)
        self.laid_out = True

    def png(self, dpi: float = DPI) -> bytes:
        file = io.BytesIO()
        whole = self.figure.bbox_inches  # whatever the notebook's settings say of cropping
        self.figure.savefig(file, format="png", dpi=dpi, bbox_inches=whole, pil_kwargs={"compress_level": 3})
        return file.getvalue()

    def frame(self) -> list[str]:
        """The figure as it stands, from the bottom up."""
        earlier, drawn = self.drawn, {}
        self.drawn = {}  # so that nothing is trusted after an error halfway
        for artist, moved in self._walk():
            if moved or artist not in earlier or not earlier[artist].holds():
                drawn[artist] = Drawn(artist, self.renderer)
            else:
                drawn[artist] = earlier[artist]
        self.drawn = drawn
        return [each.fragment for each in drawn.values() if each.fragment]

    def _walk(self) -> Iterator[tuple[Artist, bool]]:
        """Each artist that `Figure.draw` would reach, and whether something else has moved it."""
        background, *children = self.figure.get_children()
        yield background, False
        for child in sorted(children, key=Artist.get_zorder):
            if isinstance(child, Axes) and child.name == "rectilinear" and child.get_visible():
                yield from self._walk_axes(child)
            else:
                yield child, isinstance(child, Axes)

    def _walk_axes(self, ax: Any) -> Iterator[tuple[Artist, bool]]:
        locator = ax.get_axes_locator()
        ax.apply_aspect(locator(ax, self.renderer) if locator else None)
        moved = self.geometry.get(ax) != _geometry(ax)
        self.geometry[ax] = _geometry(ax)
        crowded = any(twin.xaxis.get_tick_params().get("labeltop") for twin in self.figure.axes)
        if crowded or ax.yaxis.offsetText.get_text():  # slow, and otherwise it moves nothing
            ax._update_title_position(self.renderer)
        for artist in _in_drawing_order(ax):
            dodges = isinstance(artist, Legend) and artist._loc == 0  # type: ignore[attr-defined]
            yield artist, moved or dodges
