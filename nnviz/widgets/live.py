"""The live figure: controls above a picture that follows them. live.js is the browser's half."""

import base64
import math
import time
import traceback
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from os import PathLike
from typing import Any, NamedTuple, Self

import ipywidgets as widgets
from IPython import get_ipython
from IPython.display import display
from matplotlib.axes import Axes

from . import saving
from .canvas import Canvas
from .cells import OPEN, between_cells, interrupt, watch
from .controls import Screen, Slider, slider
from .presave import MARK, VIEW

__all__ = ["OPEN", "LiveFigure", "Pointer", "slider"]


class Pointer(NamedTuple):
    kind: str  # "move", "down", "drag", "up" or "leave"
    ax: Axes | None
    x: float  # in the data coordinates of `ax`
    y: float
    pixel: tuple[float, float]  # in matplotlib's display coordinates


class LiveFigure:
    """Draw what stands still on `axes`, then call `show` with a function that draws the rest."""

    note = ""  # shown under a recording, to say what it cannot do
    still_at: dict[str, int] | None = None  # sliders' positions for the still, if not where they start

    def __init__(
        self, columns: int = 1, rows: int = 1, *, size: Sequence[float] | None = None, **grid: Any
    ) -> None:
        """`size` is in inches of 100 screen pixels; `grid` goes to `Figure.subplots`."""
        width, height = size or (6.4 if columns == 1 else 9.6, 3.3 * rows)
        self.canvas, self.width = Canvas(width, height), round(100 * width)
        self.figure = self.canvas.figure
        self.axes = list(self.figure.subplots(rows, columns, squeeze=False, **grid).flat)
        self.error: Exception | None = None
        self.closed, self.interrupted = True, False
        self._on_tick: Callable[[], object] = lambda: None
        self._on_pointer: Callable[[Pointer], object] | None = None
        self._drag: Axes | None = None
        self._receipt: dict[str, str] = {}

    def show(
        self, redraw: Callable[..., object], description: str, layout: Any = None, /, **controls: Any
    ) -> Self:
        """Display the controls, over the picture that `redraw(**their values)` makes.

        Artists that `redraw` creates last for one frame; artists made earlier may be changed in place, which
        is quicker. `description` is the picture's text alternative. `layout` replaces the row of controls.
        """
        self.connect(redraw, description, layout, **controls)
        if get_ipython():
            watch(self)
            display(self)
        return self

    def connect(
        self, redraw: Callable[..., object], description: str, layout: Any = None, /, **controls: Any
    ) -> Self:
        """All that `show` does, but for displaying the result."""
        for name, control in controls.items():
            if not (isinstance(control, widgets.Widget) and control.has_trait("value")):
                raise TypeError(f"{name}= must be a control, such as slider({name!r}, [1, 2, 3]).")
        with between_cells():
            self.close()
            self.canvas.wipe()
            self.redraw, self.description, self.controls = redraw, description, controls
            placed = list(parts(layout))
            self.sliders = {n: c for n, c in controls.items() if isinstance(c, Slider) and c not in placed}
            self.canvas.reset()
            self.draw()
            for widget in parts(layout, *controls.values()):
                widget.open()  # an earlier `show` may have had it, and closed it
            self.screen = Screen(figure=self.describe())
            if layout is None:
                others = [control for name, control in controls.items() if name not in self.sliders]
                layout = widgets.HBox(others, layout={"flex_flow": "row wrap"})
            self.widget = widgets.VBox([layout, self.screen])
            self._sent: list[str] = []  # the last frame, which the next one may refer to
            self._serial, self._shown_in = 0, None
            self.closed = self._browser_keeps = self._following = self._strayed = False
            self.screen.on_msg(lambda _screen, message, _buffers: self.receive(message))
            for control in controls.values():
                control.observe(self._control_changed)
        return self

    def describe(self) -> dict[str, Any]:
        """What the script has to know, besides the frames."""
        return {
            "width": self.width,
            "size": list(self.figure.bbox.size),
            "description": self.description,
            "sliders": [control.describe() for control in self.sliders.values()],
            "pointer": self._on_pointer is not None,
            "drag": self._drag and self._drag.get_position().bounds,
        }

    @property
    def position(self) -> list[int]:
        return [control.index for control in self.sliders.values()]

    def draw(self, **values: Any) -> None:
        """Bring `figure` to the controls' values, or to these in their place."""
        values = {name: control.value for name, control in self.controls.items()} | values
        self.canvas.redraw(lambda: self.redraw(**values))

    def _draw_at(self, indices: dict[str, int]) -> None:
        self.draw(**{name: self.controls[name]._options_values[index] for name, index in indices.items()})

    def png(self) -> bytes:
        """The picture for the controls as they stand."""
        with between_cells():
            self.draw()
            return self.canvas.png()

    def save(self, path: str | PathLike[str], *, along: str | None = None) -> None:
        """Write a page with working sliders (.html), or one slider's steps as a film (.gif) or pages (.pdf).

        `along` is that slider's keyword in `show`. By default it is the one with Play, or else the first.
        """
        saving.save(self, path, along)

    def recordable(self) -> "LiveFigure":
        """The figure to record for use without a kernel. One that has state of its own gives a stand-in."""
        return self

    def on_tick(self, advance: Callable[[], object]) -> None:
        """While `playing`, call this before each new picture. The browser keeps the time."""
        self._on_tick = advance

    def on_pointer(self, handle: Callable[[Pointer], object], drag: Axes | None = None) -> None:
        """Call this before `show`. `handle` returns whether to redraw. Fingers do not scroll on `drag`."""
        self._on_pointer, self._drag = handle, drag

    @property
    def playing(self) -> bool:
        return self.screen.playing

    @playing.setter
    def playing(self, playing: bool) -> None:
        self.interrupted, self.screen.playing = False, playing

    @contextmanager
    def reporting(self, position: list[int] | None = None) -> Iterator[None]:
        """Jupyter hides a callback's errors in its log. Inside this block they appear under the picture."""
        with between_cells():
            try:
                yield
            except Exception as error:
                self.error, self.playing, self._browser_keeps = error, False, True
                self._send({"at": position or self.position, "error": traceback.format_exc(-3)})

    def refresh(self, _change: object = None) -> None:
        """Draw again, because something other than a slider has changed."""
        with self.reporting():
            if not self.closed:
                self._send_frame(self.position, forget=True)
                self.error = None

    def come_back(self) -> None:
        """Asking ahead leaves `figure` at other positions, which is not where a cell should find it."""
        if self._strayed:
            self._strayed = False
            with self.reporting():
                self.draw()

    def forget(self) -> None:
        """Have the browser drop the frames that it keeps."""
        if self._browser_keeps and self.sliders:
            self._send({"forget": True})
        self._browser_keeps = False

    def _send(self, message: dict[str, Any]) -> None:
        self.screen.send(message | self._receipt)
        self._receipt = {}

    def _send_frame(self, position: list[int], forget: bool = False) -> None:
        began = time.perf_counter()
        self._draw_at(dict(zip(self.sliders, position)))
        frame, known = self.canvas.frame(), {fragment: n for n, fragment in enumerate(self._sent)}
        self._sent, self._serial, self._browser_keeps = frame, self._serial + 1, True
        message = {"at": position, "frame": [known.get(fragment, fragment) for fragment in frame]}
        timing = {"serial": self._serial, "took": 1000 * (time.perf_counter() - began)}
        self._send(message | timing | {"whole": not known, "forget": forget})

    def _control_changed(self, change: Any) -> None:
        if change.owner not in self.sliders.values():
            if change.name == "value":
                self.refresh()
        elif change.name in ("index", "options", "description", "disabled") and not self._following:
            self.screen.figure = self.describe()
            self._send({"move": self.position})
            self.refresh()

    def receive(self, message: dict[str, Any]) -> None:
        """Answer the script. It counts the answers, so as never to have much waiting in the kernel."""
        ((request, detail),) = message.items()
        try:
            with self.reporting(detail if request == "want" else None):
                self._receipt = {"done": request}
                if not self.closed:
                    getattr(self, f"_answer_{request}")(detail)
        except KeyboardInterrupt:
            interrupt()
        if self._receipt:  # no other message has carried it
            self._send({})

    def _answer_hello(self, _: object) -> None:
        self._sent = []
        self._send({"welcome": self.position})
        self._send_frame(self.position)

    def _answer_want(self, position: list[int]) -> None:
        self._strayed = True
        self._send_frame(position)

    def _answer_moved(self, position: list[int]) -> None:
        self._following = self._strayed = True
        try:
            for control, index in zip(self.sliders.values(), position):
                control.index = index
        finally:
            self._following = False

    def _answer_tick(self, _: object) -> None:
        if self.interrupted:
            self.playing = False
        if self.playing:  # a tick may have been on its way when the run was paused
            self._on_tick()
            self.refresh()

    def _answer_pointer(self, events: list[list[Any]]) -> None:
        changed = False
        for kind, *fractions in events:
            pixel = tuple(self.figure.transFigure.transform(fractions))
            ax = self.figure.canvas.inaxes(pixel) if kind != "leave" else None
            x, y = ax.transData.inverted().transform(pixel) if ax else (math.nan, math.nan)
            if self._on_pointer and self._on_pointer(Pointer(kind, ax, x, y, pixel)):
                changed = True
        if changed:
            self.refresh()

    def _ipython_display_(self) -> None:
        count = get_ipython().execution_count
        if self._shown_in == count:  # `show` has displayed it, and now it is the cell's last value too
            return
        self._shown_in = count
        with between_cells():
            self._draw_at(self.still_at or {})
            still = base64.b64encode(saving.still(self.canvas.png())).decode()
            self.draw()
            self.screen.opening = {"at": self.position, "frame": self.canvas.frame()}
        bundle: Any = self.screen._repr_mimebundle_()
        data, metadata = bundle  # Colab needs the metadata
        data[VIEW]["model_id"] = self.widget.model_id
        data |= {"image/png": still, "text/plain": self.description}
        metadata |= MARK | {"image/png": {"width": self.width, "alt": self.description}}
        display(data, metadata=metadata, raw=True)

    def close(self) -> None:
        """Let go of the widgets. Running the cell again does this by itself."""
        with between_cells():
            if self.closed:
                return
            self.playing, self.closed = False, True
            if self in OPEN:
                OPEN.remove(self)
            for control in self.controls.values():
                control.unobserve(self._control_changed)
            shared = {part for other in OPEN for part in parts(other.widget, *other.controls.values())}
            for widget in parts(self.widget, *self.controls.values()):
                if widget not in shared:
                    widget.close()


def parts(*roots: Any) -> Iterator[Any]:
    """The widgets in these, each after those that it refers to."""
    for root in filter(None, roots):
        yield from parts(
            *getattr(root, "children", ()), getattr(root, "layout", None), getattr(root, "style", None)
        )
        yield root
