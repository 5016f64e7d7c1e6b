"""What the live widgets rely on."""

import numpy as np
import pytest
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.figure import Figure
from matplotlib.text import Text

from nnviz.diagram import DiagramView, render


def panel(net, size=(4, 3.1), **options):
    figure = FigureCanvasAgg(Figure(figsize=size)).figure
    return DiagramView(net, figure.add_axes((0, 0, 1, 1)), steady=True, **options)


def pixels(view):
    view.ax.figure.canvas.draw()
    return np.array(view.ax.figure.canvas.buffer_rgba())


@pytest.mark.parametrize("sizes", [[2, 2, 1], [2, 4, 1]])
def test_numbers_stay_put_and_clear_in_the_sliders_panel(read, network, monkeypatch, sizes):
    view = panel(network(sizes), key=False)
    artists, places = view.artists, [t.get_position() for t in read(view.ax).texts]
    monkeypatch.setattr(render, "arrange", None)  # no new search
    for spread in (1, 20, 1000, 1e9, 1e-5, np.nan):
        net = network(sizes, 1, spread)
        view.update(net)
        picture = read(view.ax).check()
        assert [t.get_position() for t in picture.texts] == places and view.artists == artists
        if spread in (1, 20):
            assert len(picture.check_numbers(net, view.positions)) == sum(w.size for w in net.weights)


def test_blitting_the_artists_after_an_update_equals_a_fresh_picture(network):
    view, after = panel(network([2, 4, 1])), network([2, 4, 1], 1)
    canvas = view.ax.figure.canvas
    for artist in view.artists:
        artist.set_animated(True)
    canvas.draw()
    view.update(after, scale=9, path=[0, 1, 0])
    for artist in view.artists:
        artist.draw(canvas.get_renderer())
    assert (np.array(canvas.buffer_rgba()) == pixels(panel(after, scale=9, path=[0, 1, 0]))).all()
    assert not any(a.get_bbox_patch() or a.get_path_effects() for a in view.artists if isinstance(a, Text))


def test_values_are_revealed_one_at_a_time(read, network, monkeypatch):
    view = panel(network([2, 2, 1]), (7, 4), activities=[None] * 3, deltas=[None] * 2, gradients=[None] * 2)
    before = set(read(view.ax).strings)
    monkeypatch.setattr(render, "arrange", None)
    view.update(activities=[None, [7.5, None], None], deltas=[None, [[0.25]]], highlight=[("bias", 0, 1)])
    view.update(gradients=[None, [[None, -0.75]]])
    picture = read(view.ax).check()
    assert set(picture.strings) - before == {"7.50", "δ 0.25", "∇ −0.75"} and len(picture.glow) == 1


def test_a_new_option_needs_no_new_artists(read, network):
    view = panel(network([2, 2, 1]), (7, 4))
    artists = view.artists
    view.update(
        activities=[0, 1], deltas=[[1, 2], [3]], names=[list("ab"), list("cd"), ["e"]], biases="units"
    )
    assert view.artists == artists and "δ 3.00" in read(view.ax).check().strings


def test_positions_and_radius_match_the_circles(read, network):
    view = panel(network([7, 8, 8, 8, 1]), (6, 4), numbers=False, biases=False, radius=14)
    centers, radii = zip(*read(view.ax).circles)
    to_pixels = view.ax.transData.transform
    assert to_pixels(np.concatenate(view.positions)) == pytest.approx(np.array(centers))
    assert to_pixels(view.radius) - to_pixels((0, 0)) == pytest.approx([radii[0]] * 2)


def test_a_refused_update_changes_nothing(network):
    view = panel(network([2, 2, 1]))
    before = pixels(view)
    with pytest.raises(ValueError, match="Make a new view"):
        view.update(network([2, 3, 1]), digits=4)
    view.update()
    assert (pixels(view) == before).all()


def test_an_update_touches_only_what_has_changed(network):
    net = network([2, 2, 1])
    view = panel(net, scale=9, activities=[None] * 3)
    for artist in view.artists:
        artist.stale = False
    net.biases[1][0] = 1.25
    view.update(net)
    assert [a.get_text() for a in view.artists if a.stale and isinstance(a, Text)] == ["b 1.25"]
    assert not any(a.stale for a in view.artists if not isinstance(a, Text))
