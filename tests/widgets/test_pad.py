"""The pad's pictures are like scikit-learn's digits, so that a network trained on those can read them."""

import numpy as np
import pytest
from sklearn.datasets import load_digits
from sklearn.linear_model import LogisticRegression

from nnviz.widgets import drawing_pad
from nnviz.widgets.pad import centered, inked

PIXELS, LABELS = load_digits(return_X_y=True)
PIXELS = PIXELS / 16
MODEL = LogisticRegression(max_iter=300).fit(PIXELS, LABELS)


def arc(x, y, across, up, start, end):
    angles = np.radians(np.linspace(start, end, 16))
    return np.column_stack([x + across * np.cos(angles), y - up * np.sin(angles)]).tolist()


SHAPES = [
    (0, [arc(0.5, 0.5, 0.5, 0.5, 90, 450)]),
    (1, [[(0.5, 0), (0.5, 1)]]),
    (1, [[(0.15, 0.3), (0.6, 0), (0.6, 1)]]),
    (2, [[*arc(0.5, 0.25, 0.42, 0.25, 160, -30), (0, 1), (1, 1)]]),
    (3, [arc(0.45, 0.24, 0.45, 0.24, 150, -90) + arc(0.45, 0.74, 0.55, 0.26, 90, -150)]),
    (4, [[(0.7, 0), (0, 0.68), (1, 0.68)], [(0.72, 0), (0.72, 1)]]),
    (4, [[(0.3, 0), (0, 0.6), (1, 0.6)], [(0.8, 0.2), (0.65, 1)]]),
    (5, [[(0.95, 0), (0.15, 0), (0.1, 0.45), *arc(0.45, 0.7, 0.5, 0.3, 120, -150)]]),
    (6, [arc(0.8, 0.7, 0.8, 0.7, 95, 180) + arc(0.5, 0.73, 0.5, 0.27, 180, 540)]),
    (7, [[(0, 0), (1, 0), (0.35, 1)]]),
    (7, [[(0, 0), (0.9, 0), (0.35, 1)], [(0.15, 0.5), (1, 0.5)]]),
    (8, [arc(0.5, 0.23, 0.42, 0.23, -90, 270), arc(0.5, 0.73, 0.5, 0.27, 90, 450)]),
    (9, [[*arc(0.48, 0.26, 0.48, 0.26, 0, 360), *arc(0.4, 0.6, 0.58, 0.4, 0, -130)]]),
    (9, [[*arc(0.48, 0.26, 0.48, 0.26, 0, 360), (0.85, 1)]]),
]


def scrawl(shape, rng, anywhere=True):
    """The shape on the pad, with a slant, a width and a wobble, and `anywhere` also a size and a place."""
    height = rng.uniform(0.4, 0.85) if anywhere else rng.uniform(0.78, 0.88)
    width, slant = rng.uniform(0.45, 0.75), rng.normal(0.05, 0.08)
    middle = 0.5 + rng.uniform(-1, 1, 2) * (0.9 - height) / 2 * (1 if anywhere else 0.3)
    strokes = [np.array(stroke) - 0.5 for stroke in shape]
    strokes = [points + 0.03 * np.sin(4 * points[:, ::-1] + rng.uniform(0, 6, 2)) for points in strokes]
    return [middle + height * points @ [[width, 0], [-slant, 1]] for points in strokes]


def read(pixels):
    return MODEL.predict_proba([pixels])


def draw(pad, strokes):
    to_figure = pad.axes[0].transData + pad.figure.transFigure.inverted()
    for stroke in strokes:
        first, *rest = to_figure.transform(stroke).tolist()
        pad.receive({"pointer": [["down", *first], *(["drag", *p] for p in rest), ["up", *first]]})
    assert pad.error is None


def test_digits_of_any_size_and_place_are_read_and_have_the_data_sets_ink():
    rng = np.random.default_rng(1)
    drawn = [inked(centered(scrawl(shape, rng))).ravel() for _, shape in SHAPES for _ in range(8)]
    assert MODEL.score(drawn, np.repeat([digit for digit, _ in SHAPES], 8)) > 0.85
    assert np.mean(drawn) == pytest.approx(PIXELS.mean(), rel=0.1)


def test_each_reader_shows_its_answer_to_the_strokes():
    pad = drawing_pad({"$fitted$": read, "contrary": lambda p: read(p)[0, ::-1]}, start=PIXELS[0])
    assert pad.axes[2].get_title().startswith("$fitted$\nreads 0")
    draw(pad, scrawl(SHAPES[10][1], np.random.default_rng(0)))
    assert "reads 7" in pad.axes[2].get_title() and "reads 2" in pad.axes[3].get_title()
    np.testing.assert_allclose([bar.get_height() for bar in pad.axes[2].patches], read(pad.pixels)[0])
    np.testing.assert_array_equal(pad.axes[1].images[0].get_array().ravel(), pad.pixels)
    pad.buttons["clear"].click()
    assert not pad.pixels.any() and "nothing to read" in pad.axes[2].get_title()


@pytest.mark.parametrize(("center", "columns"), [(True, [3, 4]), (False, [1, 2])])
def test_a_drawing_is_centered_only_if_asked_and_can_be_shifted(center, columns):
    pad = drawing_pad(read, center=center)
    draw(pad, [[(0.25, 0.1), (0.25, 0.9)]])
    assert np.flatnonzero(pad.pixels.reshape(8, 8).sum(0)).tolist() == columns
    pad.buttons["right"].click()
    pad.buttons["down"].click()
    assert np.flatnonzero(pad.pixels.reshape(8, 8).sum(0)).tolist() == [column + 1 for column in columns]
    assert not pad.pixels[:8].any()


def test_a_tap_leaves_a_dot_and_a_stroke_begun_outside_leaves_nothing():
    pad = drawing_pad(read)
    draw(pad, [[(1.5, 0.5), (0.5, 0.5)]])
    assert not pad.pixels.any()
    draw(pad, [[(0.2, 0.2)]])
    assert 0 < np.count_nonzero(pad.pixels) <= 4


def test_with_no_kernel_the_picture_can_still_be_shifted():
    stand_in = drawing_pad(read, start=PIXELS[4].reshape(8, 8)).recordable()
    stand_in.redraw(right=1, down=0)
    shown = stand_in.axes[0].images[0].get_array()
    np.testing.assert_array_equal(shown[:, 1:], PIXELS[4].reshape(8, 8)[:, :-1])


@pytest.mark.parametrize(
    ("readers", "start", "message"),
    [
        (MODEL, None, "functions"),
        ({}, None, "one to three"),
        (read, PIXELS[0] * 16, "by 16"),
        (read, PIXELS[:2], "one picture"),
        ({"labels": lambda pixels: MODEL.predict([pixels])}, None, "'labels' must return ten probabilities"),
    ],
)
def test_mistakes_are_named(readers, start, message):
    with pytest.raises(ValueError, match=message):
        drawing_pad(readers, start=start)
