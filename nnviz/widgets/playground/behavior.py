"""What each of the playground's controls does."""

import html
import math
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from ...core import checks
from ...core.checks import Array
from ...core.network import Network
from ..live import LiveFigure, Pointer
from .controls import CUSTOM, Controls
from .picture import DESCRIPTION, SIZE, Picture, shape
from .recording import finished, recording
from .session import Part, Session
from .settings import NOTES, OWN, PRESETS, Settings
from .table import Table

LONGEST_LISTING = 5000  # rows of data


class Playground(LiveFigure):
    """What `playground` returns. `network`, `predict` and `code` are those of the epoch on show."""

    def __init__(self, settings: Settings, table: Table | None, epochs: int) -> None:
        super().__init__(4, size=SIZE)
        self.table, self.session = table, Session(settings, table)
        self.session.run_to(epochs, settings.learning_rate)
        self.picture, self.topic, self.busy = Picture(self.axes, self.session), "", False
        self.pointed: Part | None = None
        self.picked: Part | None = None
        self.panel = panel = Controls(settings, own_data=bool(table))
        panel.write(settings)
        panel.offer(self.picture.wiring.names)
        self.on_tick(self._tick)
        self.on_pointer(self._point)
        self.show(self._redraw, DESCRIPTION, panel.box)
        self._write_panel()

        for control in [*panel.fields.values(), *panel.features.values(), *panel.layers]:
            control.observe(self._handler(self._change), "value")
        panel.preset.observe(self._handler(self._load_preset), "value")
        panel.timeline.observe(self._handler(self._seek), "value")
        panel.part.observe(self._handler(lambda: self._pick(panel.part.value)), "value")
        panel.dial.observe(self._handler(lambda: self._edit(panel.dial.value)), "value")
        panel.number.observe(self._handler(lambda: self._edit(panel.number.value)), "value")
        panel.show_code.observe(self._handler(lambda: None), "value")
        panel.play.on_click(self._handler(self._play))
        panel.step.on_click(self._handler(self._step))
        panel.replay.on_click(self._handler(lambda: self._restart(self.settings)))
        panel.new_start.on_click(self._handler(self._new_start))
        self.screen.observe(lambda _: self._write_panel(), "playing")

    @property
    def settings(self) -> Settings:
        return self.panel.read(self.session.settings)

    @property
    def epoch(self) -> int:
        return self.session.epoch

    @property
    def network(self) -> Network:
        """A copy of the network. It takes the chosen features, and answers on the scale of 0 to 1."""
        return self.session.now.network.copy()

    @property
    def code(self) -> str:
        """Python that trains `network` again, bit for bit, as `net`."""
        return self.session.code()

    def predict(self, X: ArrayLike) -> Array:
        """The answers for two-column data, with inputs and answers both in the data's own units."""
        session = self.session
        inputs = session.table.inputs(X) if session.table else checks.inputs(X, 2)
        return session.low + session.span * session.now.network.predict(session.features(inputs))

    def classify(self, X: ArrayLike) -> Any:
        """The nearer class for each row, by the label that it has in the data."""
        session = self.session
        if not session.classes:
            raise ValueError("These targets are quantities, not classes. Use predict(X).")
        high = self.predict(X)[:, 0] > session.low + session.span / 2
        return np.where(high, session.classes[-1], session.classes[0])

    def recordable(self) -> LiveFigure:
        """The run so far or, before there is one, a run of each preset."""
        chosen = self.panel.preset.value
        if len(self.session.moments) > 1:
            return recording({chosen: self.session}, chosen)
        choices = self._presets() | {chosen: self.settings}
        return recording({name: finished(Session(s, self.table)) for name, s in choices.items()}, chosen)

    @contextmanager
    def _acting(self) -> Iterator[None]:
        """A control that is set inside this block is no new request."""
        with self.reporting():
            before, self.busy = self.busy, True
            try:
                yield
            finally:
                self.busy = before

    def _handler(self, action: Callable[[], None]) -> Callable[[Any], None]:
        def handle(_: Any) -> None:
            if not (self.busy or self.closed):
                with self._acting():
                    action()
                    self._write_panel()
                    self.refresh()

        return handle

    def _presets(self) -> dict[str, Settings]:
        table = self.session.table
        return {name: table.adapt(s) if table else s for name, (s, _) in PRESETS.items()}

    def _load_preset(self) -> None:
        if self.panel.preset.value != CUSTOM:
            self._restart(self._presets()[self.panel.preset.value])

    def _change(self) -> None:
        """Only the learning rate can change within a run."""
        new, old = self.settings, self.session.settings
        if replace(new, learning_rate=old.learning_rate) == old:
            self.panel.write(new)
        else:
            self._restart(new)

    def _new_start(self) -> None:
        self._restart(replace(self.settings, seed=self.settings.seed + 1))

    def _restart(self, new: Settings) -> None:
        old, self.session = self.session, Session(new, self.table)
        self.panel.write(new)
        if new.data != old.settings.data:
            self.topic = ""
        else:
            self.session.earlier = old.curves() if len(old.moments) > 1 else old.earlier
        if shape(self.session) != shape(old):
            self.picture, self.pointed, self.picked = Picture(self.axes, self.session), None, None
            self.panel.offer(self.picture.wiring.names)
            self.canvas.reset()

    def _play(self) -> None:
        self.picked, self.playing = None, not (self.playing or self.session.diverged)

    def _tick(self) -> None:
        self.session.advance(self.session.pace(), self.panel.fields["learning_rate"].value)
        self._write_epoch()
        if self.session.diverged:
            self.playing = False

    def _step(self) -> None:
        self.playing = False
        self.session.advance(1, self.settings.learning_rate)

    def _seek(self) -> None:
        """Show a moment that was kept. Past the last of them, train toward the handle for a short while."""
        session, wanted, deadline = self.session, self.panel.timeline.value, time.process_time() + 0.5
        self.playing, session.position = False, min(wanted, len(session.moments) - 1)
        while session.position < wanted and not session.diverged and time.process_time() < deadline:
            session.advance(session.pace(), self.settings.learning_rate)

    def _point(self, event: Pointer) -> bool:
        part = self.picture.wiring.part_at(event.x, event.y) if event.ax is self.axes[0] else None
        before, self.pointed = self.pointed, None if event.kind == "leave" else part
        if event.kind == "down":
            self._pick(part)
            self._write_panel()
        return event.kind == "down" or self.pointed != before

    def _pick(self, part: Part | None) -> None:
        self.picked = part
        if part:
            self.playing = False

    def _edit(self, value: float) -> None:
        if self.picked and math.isfinite(value) and not self.session.diverged:
            self.session.edit(self.picked, value)

    def _note(self) -> str:
        """A preset's explanation stays while its advice is tried, until the data changes."""
        if self.panel.preset.value != CUSTOM and not self.session.table:
            self.topic = self.panel.preset.value
        if self.session.diverged:
            return NOTES["diverged"]
        preset = self.topic and f"<b>{self.topic.capitalize()}.</b> {PRESETS[self.topic][1]}"
        return NOTES.get(self.settings.rule) or preset or NOTES.get(self.settings.data, NOTES["other"])

    def _listing(self) -> str:
        if self.playing:
            return "Pause to see the code."
        if self.session.table and len(self.session.table.X) > LONGEST_LISTING:
            return "With your data written in, the code is too long to show. It is in this playground's .code"
        return self.code

    def _write_epoch(self) -> None:
        """In play only the picture counts the epochs, since messages to a control would slow it."""
        timeline, position = self.panel.timeline, self.session.position
        with self._acting():
            timeline.index = position - position % 10 if self.playing else position
            timeline.text = "…" if self.playing else f"{self.epoch:,}"

    def _write_panel(self) -> None:
        """Make the controls say what the session does."""
        panel, session, settings = self.panel, self.session, self.settings
        self._write_epoch()
        with self._acting():
            panel.preset.value = next((n for n, s in self._presets().items() if s == settings), CUSTOM)
            panel.note.value = self._note()
            panel.play.description, panel.play.icon = ("Pause", "pause") if self.playing else ("Play", "play")
            panel.listing.value = (
                f"<pre>{html.escape(self._listing())}</pre>" if panel.show_code.value else ""
            )
            part = self.picked if self.picked and self.picked.layer else None
            panel.part.index = [value for _, value in panel.part.options].index(part)
            panel.write_weight(part.value(session.now.network) if part and not session.diverged else None)

    def _redraw(self) -> None:
        self.picture.show(self.session, self.panel.fields["learning_rate"].value, self.pointed or self.picked)


def playground(
    X: ArrayLike | None = None,
    t: ArrayLike | None = None,
    *,
    preset: str = "first run",
    epochs: int = 0,
    names: Sequence[str] | None = None,
    **settings: Any,
) -> Playground:
    """Watch a network learn, on the built-in data or on your own two columns `X` and targets `t` (or `y`).

    It opens on `preset`, already trained for `epochs`. `names` label the columns. Other keywords set its
    controls: data, noise, held_out, features, hidden, activation, init, seed, learning_rate, rule,
    batch_size and weight_decay.
    """
    t = settings.pop("y", t)
    if (X is None) != (t is None) or (X is None and settings.get("data") == OWN):
        raise ValueError('Give your data as playground(X, t), or a preset as playground(preset="stuck").')
    start, table = checks.choose("preset", preset, PRESETS)[0], None
    for name in settings:
        checks.choose("setting", name, vars(start))
    if X is not None:
        table = Table(X, t, names)
        start = table.adapt(start)
    return Playground(replace(start, **settings), table, checks.whole_number("epochs", epochs, 0))
