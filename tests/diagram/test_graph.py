import io
import itertools
import operator

import matplotlib.pyplot as plt
import numpy as np
import pytest
from matplotlib.colors import to_hex

from nnviz import draw
from nnviz.autodiff import Tensor, graph
from nnviz.diagram.graph import MOST
from nnviz.style import HIGHLIGHT


def small():
    a, b = Tensor(2, "a"), Tensor(-3, "b")
    c = a * b
    d = c - a
    c.name, d.name = "c", "d"
    return a, b, c, d


def texts(ax):
    return [text.get_text() for text in ax.texts]


def tangle(seed, size):
    rng = np.random.default_rng(seed)
    made = [Tensor(rng.normal(), "a long name for a weight"), Tensor(1e7), Tensor(np.ones((2, 3)), "W")]
    while len(graph(made[-1])) < size - 4:
        other = made[rng.integers(len(made))] if rng.random() < 0.8 else rng.normal(size=3)
        operation = [operator.add, operator.sub, lambda a, b: a.tanh() * b][rng.integers(3)]
        made.append(operation(made[-1], other))
    result = made[-1].sum()
    result.backward()
    return result


def test_values_and_then_gradients():
    *_, d = small()
    assert sorted(texts(draw(d, digits=0))) == sorted(
        ["a", "2", "b", "−3", "c = a × b", "−6", "d = c − a", "−8"]
    )
    d.backward()
    shown = "|".join(texts(draw(d, digits=1)))
    assert "a|2.0|∇ −4.0" in shown and "b|−3.0|∇ 2.0" in shown


def test_only_whole_numbers_go_without_decimals():
    product = Tensor(0.5, "a") * Tensor(3, "b")
    product.backward()
    shown = "|".join(texts(draw(product)))
    assert "a|0.50|∇ 3|" in shown and "b|3|∇ 0.50" in shown and "a × b|1.50|∇ 1" in shown


def test_arrays_show_their_entries_or_else_their_shape():
    e = (Tensor(np.ones((4, 2)), "W") @ Tensor([3, 4], "x")).sum()
    e.backward()
    shown = "|".join(texts(draw(e, digits=0)))
    assert "W|shape (4, 2)||∇| 10" in shown and "x|3, 4|∇ 4, 4" in shown


def test_each_slope_lies_on_its_own_arrow():
    a, b, c, _ = small()
    ax = draw(c, slopes=True, digits=1, blank=[a, b])
    at = {text.get_text(): np.array(text.get_position()) for text in ax.texts}
    for path in ax.collections[0].get_paths():
        source = min("ab", key=lambda name: abs(at[name][1] - 13.5 - path.vertices[0, 1]))
        assert at[{"a": "−3.0", "b": "2.0"}[source]][1] == pytest.approx(path.vertices[-1, 1])


def test_highlight_and_blank():
    a, _, c, d = small()
    ax = draw(d, highlight=[c], blank=[d], digits=0)
    (lit,) = [patch for patch in ax.patches if to_hex(patch.get_facecolor()) == HIGHLIGHT]
    inside = [text.get_text() for text in ax.texts if lit.get_bbox().contains(*text.get_position())]
    assert inside == ["c = a × b", "−6"] and "−8" not in texts(ax)


@pytest.mark.parametrize("slopes", [False, True])
@pytest.mark.parametrize(("seed", "size"), [(0, 8), (1, 12), (2, 25), (3, MOST)])
def test_nothing_overlaps_and_text_keeps_its_size(seed, size, slopes):
    result = tangle(seed, size)
    ax = draw(result, slopes=slopes)
    ax.figure.draw_without_rendering()
    boxes = [patch.get_window_extent() for patch in ax.patches]
    assert not any(one.overlaps(other) for one, other in itertools.combinations(boxes, 2))
    assert all(ax.figure.bbox.count_contains(box.corners()) == 4 for box in boxes)
    for text in ax.texts:
        assert 9 < text.get_fontsize() < 10.5
        assert any(box.count_contains(text.get_window_extent().corners()) == 4 for box in boxes)
    arrows = ax.collections[0].get_paths()
    assert len(arrows) == sum(len(tensor.inputs) for tensor in graph(result))
    on_arrows = [curve(np.linspace(0, 1, 9)) for path in arrows for curve, _ in path.iter_bezier()]
    values = [patch.get_bbox().padded(-0.5) for patch in ax.patches if patch.get_height() > 16]
    assert not any(box.count_contains(np.vstack(on_arrows)) for box in values)


def test_text_shrinks_with_small_axes():
    _, ax = plt.subplots(figsize=(2, 1))
    draw(small()[-1], ax=ax).figure.savefig(io.BytesIO(), format="pdf")
    assert 3 < ax.texts[0].get_fontsize() < 8


def test_odd_names_and_values_are_drawn_as_they_are():
    ax = draw(Tensor(np.nan, "$a_$\n<b>") + Tensor([np.inf, 0]))
    ax.figure.savefig(io.BytesIO(), format="svg")
    assert {"$a_$ <b>", "NaN", "∞, 0"} <= set(texts(ax))
    assert texts(draw(Tensor(1, "alone"))) == ["alone", "1"]


@pytest.mark.filterwarnings("error:Glyph")
def test_a_font_that_lacks_the_gradient_sign_is_helped_out():
    *_, d = small()
    d.backward()
    with plt.rc_context({"font.family": "cmss10"}):
        draw(d).figure.draw_without_rendering()


def test_a_large_graph_is_refused_before_a_figure_is_made():
    h = Tensor(1)
    for _ in range(MOST):
        h = h.tanh()
    with pytest.raises(ValueError, match="61 values"):
        draw(h)
    assert not plt.get_fignums()
