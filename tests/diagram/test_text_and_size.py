"""Names in any script, titles in saved files, and diagrams near the limits."""

import io
import tracemalloc
import warnings

import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
import pytest
from matplotlib.font_manager import fontManager
from PIL import Image

from nnviz import Network, describe, draw, train
from nnviz.diagram import DiagramView, lettering
from nnviz.style import number

IRIS = ["sepal length (cm)", "sepal width (cm)", "petal length (cm)", "petal width (cm)"]


def saved(figure, **options):
    file = io.BytesIO()
    figure.savefig(file, format="png", **options)
    return np.array(Image.open(file).convert("L"))


@pytest.mark.parametrize(
    ("look", "names"),
    [("default", ["花萼长度", "がく片の幅", "꽃잎"]), ("seaborn-v0_8", ["x₁", "x₂", "βάρος"])],
)
def test_names_in_any_script_are_letters_and_not_boxes(read, network, look, names):
    """Needs a font for Chinese, Japanese and Korean, such as Debian's fonts-noto-cjk."""
    with plt.style.context(look), warnings.catch_warnings():
        warnings.simplefilter("error")  # matplotlib warns of each glyph that it lacks
        ax = draw(network([3, 1]), names=[names, None], gradients=[np.ones((1, 3))])
        assert set(names) <= set(read(ax).check().strings)
        for kind in ("pdf", "svg"):
            ax.figure.savefig(io.BytesIO(), format=kind)


def test_a_font_installed_after_matplotlib_is_found(monkeypatch):
    monkeypatch.setattr(fontManager, "ttflist", [f for f in fontManager.ttflist if "DejaVu" in f.name])
    lettering._add_new_fonts.cache_clear()
    assert len(lettering.families("龍")) == 2


def test_text_is_measured_anew_in_another_style():
    plain = lettering.extent("illicit")
    with plt.rc_context({"font.sans-serif": ["DejaVu Sans Mono"]}):
        assert lettering.extent("illicit")[0] > 1.5 * plain[0]


@pytest.mark.parametrize("direction", ["right", "up"])
def test_names_break_between_words(read, direction):
    names = ["household_income", "median_annual_household_income", "Donaudampfschifffahrtsgesellschaft"]
    shown = read(draw([3, 1], names=[names, None], direction=direction)).check().strings
    assert [s.replace("_\n", "_") for s in shown] == names and "\n" in shown[1]


def test_names_side_by_side_are_well_apart(read, network):
    picture = read(draw(network([4, 3]), names=[IRIS, None], direction="up")).check()
    boxes = [box for s, box in zip(picture.strings, picture.boxes) if "(cm)" in s]
    assert len(boxes) == 4 and all(b.x0 - a.x1 > 10 * picture.point for a, b in zip(boxes, boxes[1:]))


@pytest.mark.parametrize("title", ["Two\nlines", "A title that is a good deal wider than the diagram " * 2])
@pytest.mark.parametrize("where", ["axes", "figure"])
def test_a_saved_file_holds_the_whole_title_every_time(read, network, title, where):
    with plt.rc_context({"figure.constrained_layout.use": True}):  # as after style.use()
        ax = draw(network([2, 2, 1]))
        size = ax.bbox.size
        text = (ax.set_title if where == "axes" else ax.figure.suptitle)(title)
        first, second = saved(ax.figure), saved(ax.figure)
    box = text.get_window_extent()
    assert np.array_equal(first, second) and ax.bbox.size == pytest.approx(size)
    assert ax.figure.bbox.contains(*box.min) and ax.figure.bbox.contains(*box.max) and box.y0 >= ax.bbox.y1
    assert (first[0] == 255).all() and (first[:, [0, -1]] == 255).all() and not read(ax).left_out()


def test_a_network_shows_its_columns_and_matches_a_row_to_them(check):
    frame = pd.DataFrame({"width": [0.0, 1], "age": [1.0, 0.25]})
    net = train(Network.random([2, 1], seed=0), frame, [0, 1], epochs=1).network
    for row in (frame.iloc[1, ::-1], frame.iloc[1:, ::-1], {"age": 0.25, "width": 1}, [1, 0.25]):
        view = check(net, row, net.weights, net.predict(frame)[1])
        assert dict(zip(view.scene.names[0], view.scene.activities[0])) == {"width": 1, "age": 0.25}
    assert "from width" in describe(net)
    with pytest.raises(ValueError, match="no column named 'age'"):
        draw(net, activities={"width": 1, "height": 2})


def test_a_labelled_row_is_matched_to_the_names_given(network):
    row = pd.Series({"b": 2.0, "a": 1.0})
    for activities in (row, [row, None]):
        view = DiagramView(network([2, 1]), names=[["a", "b"], None], activities=activities)
        assert view.scene.activities[0].tolist() == [1, 2]


def test_memory_grows_with_the_edges_and_every_missing_number_is_counted():
    net = Network.random([64, 32, 10], seed=0)
    tracemalloc.start()
    ax = draw(net, max_units=64)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    *shown, note = [text.get_text() for text in ax.texts if text.get_text()]
    numbers = {number(value) for value in net.parameters}
    assert peak < 30e6
    assert sum(s in numbers for s in shown) + int(note.split()[0].replace(",", "")) == len(net.parameters)


def test_in_a_packed_layer_neither_sign_hides_the_other():
    figure = draw(Network.random([64, 32], seed=0), max_units=64).figure
    figure.canvas.draw()
    red, _, blue, _ = np.asarray(figure.canvas.buffer_rgba(), int).T
    warm, cool = (red > blue + 20).sum(), (blue > red + 20).sum()
    assert 0.6 < warm / cool < 1.6


@pytest.mark.parametrize("sizes", [[784, 128, 10], [10**9, 10**9], [5000, 1], [2] * 2000])
def test_too_much_is_refused_before_there_is_a_figure(sizes):
    with pytest.raises(ValueError, match="limits are 20,000 edges.*max_units"):
        draw(sizes, max_units=10**9)
    assert not plt.get_fignums()
