"""The playground where there is no kernel: finished runs, to play and rewind."""

import copy
import textwrap

import numpy as np

from ...style import INK
from ..live import LiveFigure, slider
from .picture import DESCRIPTION, SIZE, Picture
from .session import Session
from .settings import OWN, PRESETS

EPOCHS = np.unique(np.geomspace(1, 1000, 46).round()).astype(int).tolist()


def finished(session: Session) -> Session:
    for epoch in EPOCHS:
        session.advance(epoch - session.epoch, session.settings.learning_rate)
    session.position = 0
    return session


def recording(runs: dict[str, Session], start: str) -> LiveFigure:
    """A figure with a slider for the run, if there are several, and one for the epoch."""
    several = len(runs) > 1
    pictures: dict[str, Picture] = {}  # holds the one that is on the axes
    live = LiveFigure(4, size=(SIZE[0], SIZE[1] + 0.75) if several else SIZE)
    live.note = (
        "These runs are recorded. The other controls, and pointing at the network, take a running notebook."
    )
    story = live.figure.text(0.005, 0.99, "", va="top", size=9, color=INK)

    def redraw(epoch: int, preset: str = start) -> None:
        session = copy.copy(runs[preset])
        session.moments = session.moments[: epoch + 1]  # the curves grow as it plays
        session.position = len(session.moments) - 1
        if preset not in pictures:
            pictures.clear()
            pictures[preset] = Picture(live.axes, session)
            told = several and preset in PRESETS and session.settings.data != OWN
            story.set_text(textwrap.fill(PRESETS[preset][1], 57) if told else "")  # as wide as the network
            live.canvas.reset()
        pictures[preset].show(session, float(session.now.training.learning_rate))

    epochs = max((run.curves()[0] for run in runs.values()), key=len)
    labels = [f"{epoch:,.0f}" for epoch in epochs]
    sliders = {"preset": slider("preset", runs, start, buttons=True)} if several else {}
    sliders["epoch"] = slider("epoch", range(len(epochs)), runs[start].position, labels=labels, play=True)
    live.connect(redraw, DESCRIPTION, **sliders)
    return live
