"""The options, and awkward input."""

import pickle
import subprocess
import sys

import matplotlib.pyplot as plt
import numpy as np
import pytest
from matplotlib.collections import PathCollection

from nnviz import Network, backpropagate, describe, draw
from nnviz.diagram import DiagramView
from nnviz.style import BLUE, WARM, number


def fan(*weights):
    return Network([[weights]], [[0.5]])


def strokes(picture, view):
    """The first stroke of each edge into the one output."""
    inputs, (output,) = map(view.ax.transData.transform, view.positions)
    return [next(iter(picture.between(unit, output)), None) for unit in inputs]


def test_color_and_dashes_give_the_sign_and_width_the_size(read):
    view = DiagramView(fan(2, -1, 0.1))
    a, b, c = strokes(read(view.ax), view)
    assert [(s.color, s.dashed) for s in (a, b, c)] == [(WARM, False), (BLUE, True), (WARM, False)]
    assert a.width > b.width > c.width


def test_a_shared_scale_gives_equal_weights_equal_widths(read):
    def width(net, **options):
        view = DiagramView(net, **options)
        return strokes(read(view.ax), view)[0].width

    assert width(fan(1, 0.5), scale=4) == width(fan(1, 4), scale=np.float64(4)) < width(fan(1, 0.5))


@pytest.mark.parametrize("sizes", [[1, 1, 1], [1, 1], [3, 2], [2, 2, 2, 2, 2, 2]])
@pytest.mark.parametrize("direction", ["right", "up"])
def test_odd_shapes(read, network, sizes, direction):
    picture = read(draw(network(sizes), direction=direction, captions=True)).check()
    assert len(picture.circles) == sum(sizes) and not picture.left_out()


def test_the_first_unit_is_on_top_or_on_the_left(read):
    names = [["a", "b"], ["c"]]
    a, b, c = map(read(draw([2, 1], names=names)).center, "abc")
    assert a[1] > b[1] and a[0] < c[0]
    a, b, c = map(read(draw([2, 1], names=names, direction="up")).center, "abc")
    assert a[0] < b[0] and a[1] < c[1]


def test_zero_weights_stay_visible(read):
    view = DiagramView(fan(0.0, -0.0))
    picture = read(view.ax).check()
    assert picture.strings.count("0.00") == 2
    assert all(s.width >= 0.5 for s in strokes(picture, view))


def test_one_huge_weight_does_not_flatten_the_rest(read):
    view = DiagramView(fan(50, 0.9, 0.4, 0.1))
    widths = [s.width for s in strokes(read(view.ax).check(), view)]
    assert widths[0] < 4 and widths[1] > 1.4 * widths[3]


def test_extreme_and_broken_weights_are_written_out(read):
    view = DiagramView(fan(-1e-6, 1e9, np.nan, np.inf, -np.inf))
    picture = read(view.ax).check()
    assert {"−1e−6", "1e9", "NaN", "∞", "−∞", "3 NaN or infinite"} <= set(picture.strings)
    assert all(strokes(picture, view))


def test_a_nan_behind_the_ellipsis_is_still_reported(read):
    net = Network.random([100, 2])
    net.weights[0][1, 50] = np.nan
    assert "1 NaN or infinite" in read(draw(net)).strings


@pytest.mark.parametrize("direction", ["right", "up"])
@pytest.mark.parametrize(
    "name",
    [
        "the length of the longest petal in millimeter",
        "x" * 45,
        "βάρος",
        "скрытый",
        "cost $5 to $10",
        "price_$_per_$",
    ],
)
def test_names_stay_text_and_find_room(read, network, name, direction):
    picture = read(
        draw(network([2, 2, 1]), names=[[name] * 2, [name] * 2, [name]], direction=direction)
    ).check()
    found = [t for t in picture.texts if "".join(t.get_text().split()) == name.replace(" ", "")]
    assert len(found) == 5 and not any(t.get_parse_math() for t in found)


def test_math_is_opt_in(read):
    plain, math = (read(draw([1, 1], names=[[r"$\alpha_1$"], None], math=m)).check() for m in (False, True))
    assert math.boxes[0].width < plain.boxes[0].width / 2


def test_wide_layers_are_shortened_with_their_count(read):
    picture = read(draw(Network.random([784, 128, 10]))).check()
    assert {"784 units", "128 units"} <= set(picture.strings) and len(picture.circles) == 6 + 6 + 10
    assert len(read(draw([11, 3, 1])).circles) == 15
    assert "1,000,000 units" in read(draw([10**6, 10**6])).strings


def test_a_unit_in_focus_comes_out_from_behind_the_ellipsis(read, network):
    net = network([3, 100, 2])
    picture = read(draw(net, focus=(1, 57))).check()
    assert {number(w) for w in net.weights[0][57]} <= set(picture.strings)


def test_biases_as_always_on_units_or_not_at_all(read, network):
    net = network([2, 2, 1])
    biases = {number(b) for b in np.concatenate(net.biases)}
    picture = read(draw(net, biases="units")).check()
    assert picture.strings.count("+1") == 2 and biases <= set(picture.strings)
    assert not biases & set(read(draw(net, biases=False)).strings)


@pytest.mark.parametrize("direction", ["right", "up"])
@pytest.mark.parametrize("biases", ["inside", "units"])
def test_a_whole_trace(read, network, biases, direction):
    net = network([2, 2, 1])
    trace = backpropagate(net, [0.3, 1], [1])
    values = {
        "deltas": trace.deltas,
        "gradients": trace.weight_gradients,
        "bias_gradients": trace.bias_gradients,
    }
    ax = draw(net, activities=[0.3, 1], digits=4, biases=biases, direction=direction, **values)
    expected = {number(a, 4) for layer in trace.activities for a in layer.flat}
    for prefix, layers in zip("δ∇∇", values.values()):
        expected |= {f"{prefix} {number(v, 4)}" for layer in layers for v in layer.flat}
    assert expected <= set(read(ax).check().strings)


@pytest.mark.parametrize("x", [[0, 1], (0, 1), np.array([0, 1]), np.array([[0.0, 1.0]]), [False, True]])
def test_an_input_in_any_form(read, network, x):
    net = network([2, 2, 1])
    assert number(net.predict([0, 1]).item(), 5) in read(draw(net, activities=x, digits=5)).strings


def test_a_path_lights_its_edges_only(read):
    view = DiagramView([2, 3, 2], path=[1, 0, 1])
    picture, (a, b, c) = read(view.ax), map(view.ax.transData.transform, view.positions)
    assert len(picture.glow) == 2
    for glow, (start, end) in zip(picture.glow, [(a[1], b[0]), (b[0], c[1])]):
        assert all(picture.distance(point, start, end) < 0.01 for point in glow.ends)


def test_pruned_edges_are_hidden_but_nan_is_not(read):
    view = DiagramView(fan(1, 0, -0.05, np.nan), prune=0.1)
    picture = read(view.ax)
    assert [s is not None for s in strokes(picture, view)] == [True, False, False, True]
    assert "−0.05" not in picture.strings
    assert not read(draw(fan(0, 0), prune=0, key=False)).strokes


def test_the_key_and_the_numbers_can_be_switched_off(read):
    assert {"positive", "negative", "size 0 to 2.00"} <= set(read(draw(fan(1, -2))).strings)
    assert read(draw(fan(1, -2), key=False, numbers=False)).strings == ["0.50"]


def test_a_dark_theme_gets_a_white_ground():
    with plt.style.context("dark_background"):
        ax = draw([2, 1], ax=plt.subplots()[1])
        ax.figure.canvas.draw()
    pixels = np.array(ax.figure.canvas.buffer_rgba())[..., 0]
    assert pixels[0, 0] == 0 and np.median(pixels[100:-100, 100:-100]) == 255


def test_leaves_the_callers_things_alone():
    _, ax = plt.subplots()
    line, settings = ax.plot([0, 1])[0], dict(plt.rcParams)
    draw([2, 1], ax=ax)
    assert line in ax.lines and dict(plt.rcParams) == settings and len(plt.get_fignums()) == 1


def test_a_figure_can_be_pickled(read):
    ax = draw(fan(1, -2), activities=[0, 1])
    assert read(pickle.loads(pickle.dumps(ax))).strings == read(ax).strings


def test_needs_no_pyplot_and_no_framework():
    code = (
        "import sys, nnviz; from matplotlib.figure import Figure; nnviz.draw([2, 1], ax=Figure().subplots());"
        "assert not {'matplotlib.pyplot', 'torch', 'keras', 'sklearn'} & set(sys.modules)"
    )
    subprocess.run([sys.executable, "-c", code], check=True)


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"names": [["a"], None, None]}, r"names\[0\] has shape \(1,\).*\(2,\)"),
        ({"names": ["a", "b"]}, "list of 3 entries"),
        ({"captions": ["in", "out"]}, "list of 3"),
        ({"activities": [1, 2, 3]}, "2 inputs"),
        ({"activities": np.ones((4, 2))}, "one input"),
        ({"deltas": [[1, 2], [1]]}, r"calls for \(3,\)"),
        ({"gradients": [np.ones((2, 3)), None]}, r"calls for \(3, 2\)"),
        ({"focus": (1, 3)}, "count from 0"),
        ({"path": [0, 1]}, "each of 3 layers"),
        ({"highlight": [("weight", 0, 1, 2)]}, "receiving, sending"),
        ({"direction": "down"}, "right, up"),
        ({"biases": "yes"}, '"inside"'),
        ({"digits": -1}, "digits"),
        ({"digits": 400}, "digits"),
        ({"scale": np.nan}, "positive"),
        ({"font_size": None}, "positive"),
        ({"colour": "red"}, "Choose from: names"),
        ({"names": [None, None, ["$x_$"]], "math": True}, "x_"),
        ({"ax": [1, 2]}, "one matplotlib Axes"),
    ],
)
def test_bad_options_say_what_was_expected_and_leave_no_figure(options, message):
    with pytest.raises((ValueError, TypeError), match=message):
        draw(Network.random([2, 3, 1]), **options)
    assert not plt.get_fignums()


@pytest.mark.parametrize(
    ("model", "message"),
    [
        (Network.random([2, 1], count=5), r"net\[i\].*5 members"),
        ([3], "two or more"),
        ([2, 0], "size"),
        ("2-4-1", "not this str"),
    ],
)
def test_bad_models(model, message):
    with pytest.raises((ValueError, TypeError), match=message):
        draw(model)


def test_describe():
    assert describe(fan(1, -2), names=[["a", "b"], None]).splitlines()[1:] == [
        "Into output 1: 1.00 from a, −2.00 from b, bias 0.50."
    ]
    assert "run from −3.00 to 46.00" in describe(fan(*range(-3, 47)))
    assert "NaN or infinite: 50" in describe(fan(*[np.nan] * 50))
    assert "784-128-10" in describe([784, 128, 10])


def test_each_layer_is_tinted_by_its_own_range():
    """Halfway up a logistic output is as neutral as 0 in a tanh layer, whatever the other layers hold."""
    net = Network([[[0.0], [-9.0]], [[0.0, 0.0]]], [[0, 0], [0]], "tanh", "logistic")
    (units,) = [c for c in draw(net, activities=[0]).collections if isinstance(c, PathCollection)]
    off_input, zero_hidden, _, half_output = map(tuple, units.get_facecolor())
    assert zero_hidden == half_output != off_input
