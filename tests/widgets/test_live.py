import io

import matplotlib.pyplot as plt
import numpy as np
import pytest
from PIL import Image, ImageFilter

from nnviz import Network, datasets, plots
from nnviz.widgets import LiveFigure, slider


def gray(png, blur=0):
    return np.asarray(Image.open(io.BytesIO(png)).convert("L").filter(ImageFilter.GaussianBlur(blur)), float)


def neuron():
    live = LiveFigure(2)
    left, right = live.axes
    (line,) = left.plot([0, 1], [0, 1])
    late = left.text(0.5, 0.8, "same until w = 3", ha="center", va="center")

    def redraw(w):
        line.set_ydata([0, w / 3])
        left.plot([0, 1], [w / 3, 0])
        left.set_title(f"η = {w}, −0.5")
        if w == 3 or late.get_text() == "changed":
            late.set_text("changed" if w == 3 else "same until w = 3")
        plots.decision_surface(Network([[[w, 1]]], [[-1]]), *datasets.xor(), ax=right, colorbar=False)

    return live.show(redraw, "A neuron", w=slider("w", range(4)))


def test_frames_leave_nothing_behind():
    live = neuron()
    first, artists = live.png(), len(live.figure.findobj())
    for w in (1, 2, 1, 0):
        live.controls["w"].value = w
    assert live.png() == first
    assert len(live.figure.findobj()) == artists
    assert not plt.get_fignums()


def test_changed_limits_redraw_the_axes():
    live = LiveFigure()
    live.show(lambda top: live.axes[0].set_ylim(0, top), "Limits", top=slider("top", [1, 500]))
    before = live.png()
    live.controls["top"].value = 500
    assert live.png() != before


def test_an_error_is_shown_as_text_and_clears_again():
    def redraw(n):
        if n:
            raise ValueError("<b>no</b>")

    live = LiveFigure().show(redraw, "A test", n=slider("n", [0, 1]))
    live.controls["n"].value = 1
    assert isinstance(live.error, ValueError)
    live.controls["n"].value = 0
    assert live.error is None


def test_a_slider_starts_at_the_nearest_value_and_reads_cleanly():
    control = slider("w", np.linspace(-0.3, 0.3, 7), 0.12)
    assert control.value == pytest.approx(0.1)
    assert [label for label, _ in control.options][2:5] == ["−0.1", "0", "0.1"]
    assert slider("name", ["a", "b"], "b", index=True).value == 1
