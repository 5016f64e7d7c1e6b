"""The playground, driven through its controls as the browser would drive them."""

import html
import io
import pickle
import sys

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from matplotlib.image import imread

from nnviz import datasets
from nnviz.core.initializers import INITIALIZERS
from nnviz.style import SURFACE
from nnviz.widgets import playground
from nnviz.widgets.playground import settings as choices
from nnviz.widgets.playground.session import MOST_MOMENTS, Part, Session
from nnviz.widgets.playground.settings import Settings
from nnviz.widgets.playground.table import Table

X, T = datasets.circle(60)
TABLES = {
    "lists": (X.tolist(), T.ravel().tolist()),
    "booleans": (X.astype(np.float32), T.ravel() > 0),
    "bipolar, tiny": (X * 1e-12, 2 * T - 1),
    "pandas, far off": (pd.DataFrame(X * [1, 3e6] + [1.7e9, 0], columns=["$t$", 5]), pd.Series(T[:, 0])),
    "quantities": ((100 * X).astype(int), 5e4 + 2e4 * X[:, 0]),
    "four points": datasets.xor(),
    "a constant column": (X * [1, 0] + 7, T),
    "one pattern": ([3, 4], 1),
}


def run(play, frames):
    play.playing = True
    for _ in range(frames):
        play.receive({"tick": True})
        assert play.error is None


def point(play, kind, place):
    """Send what the browser would for the pointer at this place in the network's panel."""
    to_figure = play.axes[0].transData + play.figure.transFigure.inverted()
    play.receive({"pointer": [[kind, *to_figure.transform(place)]]})
    assert play.error is None


def texts(figure):
    return [text.get_text() for ax in figure.axes for text in ax.texts]


def assert_code_reproduces(play):
    """Pasted among variables of the same names as its own, it neither reads nor changes them."""
    mine = dict.fromkeys(
        ["X", "t", "rows", "np", "datasets", "rules", "features", "training", "learner"], "mine"
    )
    names = dict(mine)
    for _ in range(2):  # as a cell that is run twice
        exec(play.code, names)
        assert names["net"].parameters.tobytes() == play.network.parameters.tobytes()
    assert all(names[name] == "mine" for name in mine)
    assert names.keys() - mine.keys() == {"net", "playground_run", "__builtins__"}


@pytest.mark.parametrize("rule", choices.RULES)
def test_the_code_reproduces_a_run_that_was_dragged_and_rewound(rule):
    play = playground(rule=rule, features=list(choices.FEATURES), weight_decay=0.002, learning_rate=0.03)
    panel = play.panel
    assert_code_reproduces(play)
    panel.new_start.click()
    for rate in (0.1, 0.02, 0.05):
        run(play, 3)
        panel.fields["learning_rate"].value = rate
    assert play.epoch == 9 and play.playing
    panel.timeline.value = 4
    assert play.epoch == 4 and panel.timeline.text == "4" and not play.playing
    assert_code_reproduces(play)
    panel.step.click()
    panel.show_code.value = True
    assert play.session.now.history == [(0.03, 3), (0.1, 1), (0.05, 1)] and "seed=1" in play.code
    assert html.escape(play.code) in panel.listing.value
    assert_code_reproduces(play)


def test_rewinding_keeps_the_later_epochs_until_training_goes_on():
    play = playground(epochs=12, rule="momentum")
    end, picture = play.network.parameters, play.png()
    play.panel.timeline.value = 5
    assert play.png() != picture
    play.panel.timeline.value = 12
    assert play.png() == picture
    play.panel.timeline.value = 5
    run(play, 1)
    assert len(play.session.moments) == 7
    play.panel.timeline.value = 12  # past the end, it trains
    np.testing.assert_array_equal(play.network.parameters, end)


def test_replay_keeps_the_start_and_new_start_does_not():
    play = playground()
    start = play.network.parameters
    run(play, 3)
    play.panel.replay.click()
    assert play.epoch == 0 and (play.network.parameters == start).all()
    assert len(play.picture.earlier.get_xdata()) == 3
    play.panel.new_start.click()
    assert (play.network.parameters != start).any()


def test_each_preset_fills_the_controls_and_explains_itself():
    play = playground()
    for name, (preset, explanation) in choices.PRESETS.items():
        play.panel.preset.value = name
        assert play.settings == play.session.settings == preset and play.error is None
        play.panel.fields["learning_rate"].value = 2
        assert play.panel.preset.value == "custom" and explanation in play.panel.note.value


def test_a_preset_keeps_own_data_and_tells_no_story_about_it():
    play = playground(X, T)
    play.panel.preset.value = "spiral solved"
    assert play.settings.hidden == (8, 8) and play.panel.preset.value == "spiral solved"
    assert "Your data" in play.panel.note.value and sum(map(len, play.session.points)) == len(X)


def test_every_menu_entry_works():
    play = playground(hidden=[])
    for name in ("data", "activation", "init", "batch_size", "weight_decay", "rule"):
        control = play.panel.fields[name]
        for index in range(len(control.options)):
            control.index = index
            run(play, 1)
            assert getattr(play.session.settings, name) == getattr(play.settings, name)
    play.panel.layers[2].value, play.panel.layers[0].value = 3, 8
    for button in play.panel.features.values():
        button.value = False
    assert play.network.sizes == [1, 8, 3, 1] and play.panel.features["x2"].value  # the last one stays on
    run(play, 1)


def test_a_frame_draws_neither_the_points_nor_the_axes_again():
    play = playground()
    run(play, 2)
    still = [*play.picture.dots, play.axes[1].xaxis, play.axes[2].xaxis, play.picture.wiring.images[0]]
    before = [play.canvas.drawn[artist] for artist in still]
    run(play, 2)
    assert [play.canvas.drawn[artist] for artist in still] == before


def test_each_map_shows_its_own_units_activity_the_right_way_up():
    play = playground(hidden=[3, 2], epochs=20)
    pixels, wiring = imread(io.BytesIO(play.png())), play.picture.wiring
    to_share = play.axes[0].transData + play.figure.transFigure.inverted()
    reach = play.axes[1].get_xlim()[1]
    for corner in np.array([(-0.7, 0.7), (0.7, 0.7), (0.7, -0.7), (0, 0)]):
        x, first, second, y = (a[0] for a in play.network.activities([corner * reach]))
        levels = [0.5 + x / reach / 2, (first + 1) / 2, (second + 1) / 2, y]
        for (layer, unit, _), center in wiring.units.items():
            across, up = to_share.transform(center + corner * wiring.side / 2)
            color = pixels[int((1 - up) * len(pixels)), int(across * pixels.shape[1])]
            np.testing.assert_allclose(color, SURFACE(levels[layer][unit]), atol=0.07)


def test_pointing_reads_each_weight_and_enlarges_each_map():
    play = playground(hidden=[3], epochs=30)
    net, wiring, plain = play.network, play.picture.wiring, play.png()
    for (layer, unit, sender), (start, end) in wiring.wires.items():
        point(play, "move", 0.8 * start + 0.2 * end)
        read = wiring.readout.get_text().split(": ")[1].replace("−", "-")
        assert float(read) == pytest.approx(net.weights[layer - 1][unit, sender], abs=5e-4)
    point(play, "move", wiring.units[Part(1, 2)])
    surface = play.picture.surface
    np.testing.assert_allclose(
        2 * surface.image.get_array().ravel() - 1, net.activities(surface.grid)[1][:, 2]
    )
    assert wiring.readout.get_text().startswith("bias of h₃")
    point(play, "leave", (0, 0))
    assert play.png() == plain


@pytest.mark.parametrize("rule", choices.RULES)
def test_changes_by_hand_are_played_on_from_repeated_and_rewound(rule):
    play = playground(rule=rule, learning_rate=0.05)
    panel, wiring = play.panel, play.picture.wiring
    run(play, 3)
    expected = play.network
    point(play, "down", wiring.wires[Part(2, 0, 3)].mean(0))
    assert not play.playing and panel.part.label == "weight h₄ → y"
    assert panel.number.value == pytest.approx(expected.weights[1][0, 3], abs=1e-6)
    assert len(play.session.moments) == 4  # picking changes nothing
    for panel.dial.value in (1, 2, -3):
        assert panel.number.value == panel.dial.value
    panel.part.label = "bias of h₂"
    panel.number.value = 12.5  # beyond the dial
    expected.weights[1][0, 3], expected.biases[0][1] = -3, 12.5
    np.testing.assert_array_equal(play.network.parameters, expected.parameters)
    assert_code_reproduces(play)
    panel.play.click()
    run(play, 2)
    assert play.epoch == 5 and panel.number.disabled and play.network.biases[0][1] > 10
    assert play.code.count("by hand") == 2
    assert_code_reproduces(play)
    panel.timeline.value = 3
    assert "by hand" not in play.code and play.network.biases[0][1] < 1


def test_an_input_has_nothing_to_change_and_a_new_shape_drops_the_pick():
    play = playground()
    point(play, "down", play.picture.wiring.units[Part(0, 1)])
    assert play.panel.number.disabled and play.picture.subject.get_text().startswith("x₂")
    point(play, "down", play.picture.wiring.units[Part(1, 3)])
    play.panel.layers[0].value = 2
    assert play.error is None and play.panel.number.disabled and len(play.panel.part.options) == 1 + 9


def test_a_network_that_says_one_half_gets_half_right():
    assert playground(preset="dead start", held_out=0).session.now.right == [0.5]


def test_with_no_kernel_every_preset_plays_and_rewinds(monkeypatch):
    monkeypatch.setattr(sys.modules["nnviz.widgets.playground.recording"], "EPOCHS", [1, 2, 5])
    recorded = playground().recordable()
    preset, epoch = recorded.controls["preset"], recorded.controls["epoch"]
    first = recorded.png()
    for preset.value in choices.PRESETS:
        epoch.index = 3
        assert recorded.error is None and texts(recorded) == texts(playground(preset=preset.value, epochs=5))
    preset.index = epoch.index = 0
    assert recorded.png() == first


def test_with_no_kernel_a_trained_playground_keeps_its_own_run():
    play = playground(X, T, epochs=7)
    recorded = play.recordable()
    assert list(recorded.controls) == ["epoch"] and recorded.png() == play.png()


def test_a_diverged_run_stops_says_so_and_can_be_rewound():
    play = playground(data="hills", epochs=3)
    play.panel.fields["learning_rate"].value = 100
    run(play, 5)
    assert "Diverged" in play.panel.note.value and not play.playing
    assert_code_reproduces(play)
    play.panel.timeline.value, play.panel.fields["learning_rate"].value = 3, 0.1
    run(play, 2)
    assert play.epoch == 5 and "Diverged" not in play.panel.note.value


def test_an_error_is_shown_and_stops_the_run(monkeypatch):
    play = playground()
    monkeypatch.setattr(play.session, "pace", lambda: 1 / 0)
    play.playing = True
    play.receive({"tick": True})
    assert isinstance(play.error, ZeroDivisionError) and not play.playing


@pytest.mark.parametrize("name", TABLES)
def test_own_data_in_any_form_is_learned_and_reproduced(name):
    inputs, targets = TABLES[name]
    play = playground(inputs, targets, features=["x1", "x2", "x1^2"], hidden=[6], epochs=400)
    assert_code_reproduces(play)
    wanted = np.array(targets, float).reshape(-1, 1)
    if name != "a constant column":
        assert np.median(np.abs(play.predict(inputs) - wanted)) < 0.15 * (np.ptp(wanted) or 1)
    play.panel.fields["held_out"].value = 0.9
    run(play, 2)
    assert_code_reproduces(play)


@pytest.mark.parametrize("form", [list, np.array, pd.Series, pd.Categorical, pd.DataFrame])
def test_text_labels_are_classes(form):
    labels = np.where(T[:, 0], "yes", "$no$")
    play = playground(X, form(labels.tolist()), epochs=150)
    np.testing.assert_array_equal(play.predict(X), playground(X, y=T, epochs=150).predict(X))
    assert (play.classify(X) == labels).mean() > 0.8 and {"● $no$", "■ yes"} <= set(texts(play))
    assert_code_reproduces(play)


def test_columns_are_matched_by_name():
    frame = pd.DataFrame(X * [1, 50], columns=["b", "a"])
    for play in playground(frame, T, epochs=5), playground(frame.values, T, names=["b", "a"], epochs=5):
        assert play.axes[1].get_xlabel() == "b"
        np.testing.assert_array_equal(play.predict(frame[["a", "b"]]), play.predict(frame.values))
    with pytest.raises(ValueError, match="'b'"):
        playground(frame, T).predict(frame.rename(columns={"b": "c"}))


def test_quantities_are_shown_in_their_own_units():
    prices = 5e4 + 2e4 * X[:, 0]
    play = playground(X, prices, held_out=0, epochs=3)
    miss = np.sqrt(np.mean((play.predict(X)[:, 0] - prices) ** 2))
    assert play.axes[3].get_xlim() == pytest.approx((prices.min(), prices.max()))
    assert play.picture.curves[0].get_ydata()[-1] == pytest.approx(miss)
    assert float(play.picture.scores[0].get_text().split()[-1].replace(",", "")) == pytest.approx(
        miss, rel=0.01
    )
    with pytest.raises(ValueError, match="quantities"):
        play.classify(X)


@pytest.mark.parametrize("rare", [1500, 4])
def test_of_many_sorted_rows_every_class_and_region_is_drawn(rare):
    rows = np.column_stack([np.arange(3000), np.arange(3000) % 7])
    play = playground(rows, rows[:, 0] >= 3000 - rare, held_out=0)
    low, high = (dots.get_offsets()[:, 0] for dots in play.picture.dots[:2])
    assert len(high) == min(rare, 300) and len(low) + len(high) < 650 and np.ptp(low) > 0.9 * (3000 - rare)
    assert "of 3,000 points drawn" in play.picture.remark.get_text()


@settings(max_examples=150, deadline=None, derandomize=True, database=None)
@given(
    st.builds(
        Settings,
        data=st.sampled_from([*choices.DATA, choices.OWN]),
        held_out=st.sampled_from([0, 0.05, 0.5, 0.9]),
        features=st.lists(st.sampled_from(list(choices.FEATURES)), min_size=1),
        hidden=st.lists(st.integers(1, 8), max_size=4),
        activation=st.sampled_from(choices.HIDDEN_ACTIVATIONS),
        init=st.sampled_from(list(INITIALIZERS)),
        learning_rate=st.sampled_from([0.001, 1, 100]),
        rule=st.sampled_from(list(choices.RULES)),
        batch_size=st.sampled_from([1, 10, 100, None]),
        weight_decay=st.sampled_from([0, 0.1]),
    ),
    st.sampled_from(list(TABLES)),
)
def test_no_combination_of_settings_raises(chosen, table):
    session = Session(chosen, Table(*TABLES[table]))
    for _ in range(2):
        session.advance(2, chosen.learning_rate)
    assert np.isfinite(session.curves()).all()


def test_what_is_kept_stays_the_same_size_over_5000_frames():
    session, sizes = Session(Settings(batch_size=None, hidden=(2,))), []
    for frame in range(1, 5001):
        session.advance(2, 0.5)
        if frame in (500, 5000):
            sizes.append(len(pickle.dumps(session.moments)))
    assert len(session.moments) == MOST_MOMENTS and session.curves()[0, [0, -1]].tolist() == [0, 10_000]
    assert sizes[1] < 1.01 * sizes[0]


def test_frames_leave_no_artists_behind():
    play = playground()
    run(play, 2)
    before = len(play.figure.findobj())
    run(play, 30)
    for size in (2, 4):
        play.panel.layers[0].value = size
    assert len(play.figure.findobj()) == before


@pytest.mark.parametrize(
    ("arguments", "options", "message"),
    [
        ([X], {}, r"playground\(X, t\)"),
        ([X, ["a", "b", "c"] * 20], {}, r"np.array\(t\) == 'a'"),
        ([X, ["a", None, "b"] * 20], {}, "missing value at row 1"),
        ([pd.DataFrame(np.ones((5, 3)), columns=[*"abc"]), np.ones(5)], {}, r"X\[\['a', 'b'\]\]"),
        ([X, ["a", "b", " "] * 20], {}, "missing value at row 2"),
        ([X, [1.5, "n/a", 3] * 20], {}, "'n/a'.* at row 1"),
        ([X, T], {"names": ["one"]}, "each of the two"),
        (["stuck"], {}, "preset="),
        ([np.ones((5, 3)), np.ones(5)], {}, "3 column"),
        ([X, T[1:]], {}, "59 row"),
        ([[[1, None]], [1]], {}, "missing value at row 0"),
        ([], {"preset": "slow"}, "too slow"),
        ([], {"rate": 1}, "learning_rate"),
        ([], {"hidden": 4}, r"\[4, 2\]"),
        ([], {"hidden": [20]}, "from 1 to 8"),
        ([], {"features": ["x3"]}, "x1x2"),
        ([], {"held_out": 1}, "below 1"),
        ([], {"learning_rate": [1, 2]}, "one number"),
        ([], {"rule": "sgd"}, "Adam"),
    ],
)
def test_mistakes_are_named(arguments, options, message):
    with pytest.raises(ValueError, match=message):
        playground(*arguments, **options)
