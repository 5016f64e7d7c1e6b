import threading
from types import SimpleNamespace

import ipywidgets
import matplotlib.pyplot as plt
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from nnviz import Network, datasets, plots
from nnviz.widgets import LiveFigure, cells, slider
from nnviz.widgets.presave import MARK, VIEW, keep_stills


def neuron():
    live = LiveFigure(2)
    left, right = live.axes
    (line,) = left.plot([0, 1], [0, 1])

    def redraw(w):
        line.set_ydata([0, w / 3])
        left.plot([0, 1], [w / 3, 0])
        left.set_title(f"η = {w}, −0.5")
        plots.decision_surface(Network([[[w, 1]]], [[-1]]), *datasets.xor(), ax=right, colorbar=False)

    return live.show(redraw, "A neuron", w=slider("w", range(4)))


def listen(live):
    """The messages that the browser would get."""
    sent = []
    live.screen.send = sent.append
    return sent


def test_frames_leave_nothing_behind():
    live = neuron()
    first, artists = live.canvas.frame(), len(live.figure.findobj())
    for w in (1, 2, 1, 0):
        live.controls["w"].value = w
        live.canvas.frame()
    assert live.canvas.frame() == first
    assert len(live.figure.findobj()) == artists
    assert not plt.get_fignums()


CHANGES = {
    "ticks": lambda ax, on: ax.set_xticks([1, 2] if on else [1.5]),
    "scale": lambda ax, on: ax.set_yscale("log" if on else "linear"),
    "grid": lambda ax, on: ax.grid(on),
    "facecolor": lambda ax, on: ax.set_facecolor("pink" if on else "white"),
    "limits": lambda ax, on: ax.set_xlim(1, 5 if on else 2),
    "label": lambda ax, on: ax.xaxis.label.set_text("on" if on else "off"),
    "tick color": lambda ax, on: ax.tick_params(colors="red" if on else "black"),
    "tick count": lambda ax, on: ax.locator_params("x", nbins=2 if on else 9),
    "tick format": lambda ax, on: ax.ticklabel_format(axis="x", useOffset=1 if on else False),
    "spine": lambda ax, on: ax.spines["left"].set_visible(on),
    "axis": lambda ax, on: ax.axis(on),
    "aspect": lambda ax, on: ax.set_box_aspect(1 if on else 0.5),
    "order": lambda ax, on: ax.lines[0].set_zorder(0 if on else 5),
    "legend text": lambda ax, on: ax.get_legend().get_texts()[0].set_text("on" if on else "off"),
    "dot values": lambda ax, on: ax.collections[0].set_array([1, 0] if on else [0, 1]),
    "dot outline": lambda ax, on: ax.collections[0].set_linestyle("--" if on else "-"),
    "color range": lambda ax, on: ax.images[0].set_clim(0, 9 if on else 3),
    "inset": lambda ax, on: ax.child_axes[0].set_facecolor("pink" if on else "white"),
    "paper": lambda ax, on: ax.figure.set_facecolor("pink" if on else "white"),
    "suptitle": lambda ax, on: ax.figure.suptitle("on" if on else "off"),
    "clear": lambda ax, on: (ax.clear(), ax.plot([0, on]), ax.set_title(str(on))),
    "twin": lambda ax, on: ax.twinx().plot([0, on]),
}


@pytest.mark.parametrize("change", CHANGES)
def test_a_frame_is_what_drawing_everything_anew_would_give(change):
    live = LiveFigure(size=(3, 2))
    (ax,) = live.axes
    ax.imshow([[0, 1], [2, 3]], extent=(1, 2, 1, 2), aspect="auto")
    ax.plot([1, 2], [1, 2], label="line")
    ax.scatter([1.2, 1.8], [1.8, 1.2], c=[0, 1])
    ax.legend(loc="upper center")
    ax.inset_axes((0.6, 0.1, 0.3, 0.3)).axis([0, 1, 0, 1])
    live.show(lambda on: CHANGES[change](ax, on), change, on=slider("on", [False, True]))
    before = live.canvas.frame()
    live.controls["on"].value = True
    after = live.canvas.frame()
    live.canvas.drawn.clear()
    assert live.error is None
    assert before != after == live.canvas.frame()


def test_what_stands_still_is_neither_drawn_nor_sent_again():
    live = LiveFigure()
    (ax,) = live.axes
    dots = ax.scatter(*np.random.default_rng(0).random((2, 300)), zorder=5)
    live.show(lambda y: ax.axhline(y), "A line under dots", y=slider("y", [0.2, 0.8]))
    sent = listen(live)
    live.receive({"hello": True})
    drawn = live.canvas.drawn[dots]
    live.receive({"want": [1]})
    first, second = (message["frame"] for message in sent[1:])
    assert live.canvas.drawn[dots] is drawn
    assert sum(isinstance(fragment, str) for fragment in second) == 1
    assert [first[n] if isinstance(n, int) else n for n in second] == live.canvas.frame()


def test_asking_ahead_moves_no_control_and_spoils_no_picture():
    live = neuron()
    before = live.png()
    live.receive({"want": [3]})
    assert (live.controls["w"].value, live.png()) == (0, before)
    live.receive({"moved": [2]})
    assert live.controls["w"].value == 2


def test_an_error_belongs_to_its_position_and_clears_again():
    live = LiveFigure().show(lambda n: 1 / n, "A test", n=slider("n", [1, 0]))
    sent = listen(live)
    live.receive({"want": [1]})
    assert sent[0]["at"] == [1] and "ZeroDivisionError" in sent[0]["error"]
    live.controls["n"].value = 0
    assert isinstance(live.error, ZeroDivisionError)
    live.controls["n"].value = 1
    assert live.error is None


def test_another_kind_of_control_makes_the_browser_forget():
    live, word = LiveFigure(), ipywidgets.Text("one")
    live.show(lambda n, word: live.axes[0].set_title(word * n), "A word", n=slider("n", [1, 2]), word=word)
    sent = listen(live)
    word.value = "<b>&"
    assert sent[0]["forget"] and ">&lt;b&gt;&amp;<" in "".join(sent[0]["frame"])


def test_showing_again_with_the_same_controls_starts_afresh():
    live, control, calls = LiveFigure(), slider("n", range(3)), []

    def redraw(n):
        calls.append(live.axes[0].plot([0, n]))

    for _ in range(2):
        live.show(redraw, "A line", n=control)
    control.value = 2
    assert control.comm and live.screen.comm
    assert (len(calls), len(live.axes[0].lines)) == (3, 1)


def test_ticks_advance_only_in_play_and_an_error_stops_them():
    live, ticks = LiveFigure(), []
    live.on_tick(lambda: ticks.append(1 / (2 - len(ticks))))
    live.show(lambda: None, "Nothing")
    live.receive({"tick": True})
    assert not ticks
    live.playing = True
    for _ in range(4):
        live.receive({"tick": True})
    assert (len(ticks), live.playing, type(live.error)) == (2, False, ZeroDivisionError)


def test_the_pointer_comes_in_data_coordinates():
    live, events = LiveFigure(2), []
    right = live.axes[1]
    right.set(xlim=(10, 20), ylim=(4, 0))
    live.on_pointer(events.append)
    live.show(lambda: None, "Two panels")
    left, bottom, width, height = right.get_position().bounds
    live.receive({"pointer": [["down", left + width / 2, bottom + height / 4], ["drag", 0, 0]]})
    assert events[0][:4] == ("down", right, pytest.approx(15), pytest.approx(3))
    assert events[1].ax is None


def test_nothing_is_drawn_on_another_thread_while_a_cell_runs():
    live = neuron()
    sent = listen(live)
    callback = threading.Thread(target=live.receive, args=[{"want": [1]}])
    cells._before_cell(SimpleNamespace(cell_id=None))
    callback.start()
    callback.join(0.5)
    during = len(sent)
    cells._after_cell(None)
    callback.join()
    assert (during, len(sent)) == (0, 1)


def test_the_hook_touches_our_outputs_only():
    ours = {"data": {VIEW: {}, "image/png": "still"}, "metadata": MARK}
    theirs = {"data": {VIEW: {}, "image/png": "theirs"}, "metadata": {}}
    notebook = {"cells": [{"source": "text"}, {"outputs": [ours, theirs, {"text": "printed"}]}]}
    keep_stills(model={"type": "notebook", "content": notebook}, path="a.ipynb")
    keep_stills(model={"type": "file", "content": "text"}, path="a.txt")
    assert (list(ours["data"]), list(theirs["data"])) == (["image/png"], [VIEW, "image/png"])


def test_a_slider_reads_cleanly():
    control = slider("w", np.linspace(-0.3, 0.3, 7))
    assert [label for label, _ in control.options][2:5] == ["−0.1", "0", "0.1"]
    assert slider("name", ["a", "b"], "b", index=True).value == 1
    assert slider("size", [(2, 2), None], labels=["small", "none"]).label == "small"


@given(st.lists(st.floats(-1e4, 1e4).map(lambda v: round(v, 4)), min_size=1, unique=True), st.integers(-9, 9))
def test_a_slider_starts_at_the_nearest_value_and_tells_its_values_apart(values, start):
    control = slider("w", values, start)
    assert abs(control.value - start) == min(abs(value - start) for value in values)
    assert len({label for label, _ in control.options}) == len(values)


@pytest.mark.parametrize(
    ("mistake", "message"),
    [
        (lambda: slider("w", []), "no values"),
        (lambda: slider("w", "ab", "c"), "cannot start at 'c'"),
        (lambda: slider("w", [1, 2], labels=["one"]), "2 values and 1 labels"),
        (lambda: LiveFigure().show(print, "A test", w=[1, 2]), "w= must be a control"),
    ],
)
def test_mistakes_are_named(mistake, message):
    with pytest.raises((ValueError, TypeError), match=message):
        mistake()
