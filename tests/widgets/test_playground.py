"""The playground, driven through its controls as the browser would drive them."""

import html
import pickle

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from nnviz import datasets
from nnviz.core.initializers import INITIALIZERS
from nnviz.widgets import playground
from nnviz.widgets.playground import settings as choices
from nnviz.widgets.playground.session import MOST_MOMENTS, Session, Table
from nnviz.widgets.playground.settings import Settings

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
    play.panel.player.playing = True
    for _ in range(frames):
        play.panel.player.value += 1
        assert play.error is None


def assert_code_reproduces(play, **names):
    for _ in range(2):  # as a cell that is run twice
        exec(play.code, names)
        assert names["net"].parameters.tobytes() == play.network.parameters.tobytes()
        assert names["learner"].epoch == play.epoch


@pytest.mark.parametrize("rule", choices.RULES)
def test_the_code_reproduces_a_run_that_was_dragged_and_rewound(rule):
    play = playground(rule=rule, features=list(choices.FEATURES), weight_decay=0.002, learning_rate=0.03)
    panel = play.panel
    assert_code_reproduces(play)
    panel.new_start.click()
    for rate in (0.1, 0.02, 0.05):
        run(play, 3)
        panel.fields["learning_rate"].value = rate
    assert play.epoch == 9 and panel.player.playing
    panel.timeline.value = 4
    assert play.epoch == 4 and not panel.player.playing
    assert_code_reproduces(play)
    panel.step.click()
    panel.show_code.value = True
    assert "[(0.03, 3), (0.1, 1), (0.05, 1)]" in play.code and "seed=1" in play.code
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
    play = playground(X, T)
    for name, (preset, explanation) in choices.PRESETS.items():
        play.panel.preset.value = name
        assert play.settings == play.session.settings == preset and play.error is None
        play.panel.fields["learning_rate"].value = 2
        assert play.panel.preset.value == "custom" and explanation in play.panel.note.value
    play.panel.fields["data"].value = "yours"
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


def test_a_diverged_run_stops_says_so_and_can_be_rewound():
    play = playground(data="hills", epochs=3)
    play.panel.fields["learning_rate"].value = 100
    run(play, 5)
    assert "Diverged" in play.panel.note.value and not play.panel.player.playing
    assert_code_reproduces(play)
    play.panel.timeline.value, play.panel.fields["learning_rate"].value = 3, 0.1
    run(play, 2)
    assert play.epoch == 5 and "Diverged" not in play.panel.note.value


def test_an_error_is_shown_and_stops_the_run(monkeypatch):
    play = playground()
    monkeypatch.setattr(play.session, "pace", lambda: 1 / 0)
    play.panel.player.playing = True
    play.panel.player.value += 1
    assert isinstance(play.error, ZeroDivisionError) and not play.panel.player.playing


@pytest.mark.parametrize("name", TABLES)
def test_own_data_in_any_form_is_learned_and_reproduced(name):
    inputs, targets = TABLES[name]
    play = playground(inputs, targets, features=["x1", "x2", "x1^2"], hidden=[6], epochs=400)
    assert_code_reproduces(play, X=inputs, t=targets)
    wanted = np.array(targets, float).reshape(-1, 1)
    if name != "a constant column":
        assert np.median(np.abs(play.predict(inputs) - wanted)) < 0.15 * (np.ptp(wanted) or 1)
    play.panel.fields["held_out"].value = 0.9
    run(play, 2)
    assert_code_reproduces(play, X=inputs, t=targets)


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
        ([X], {}, r"playground\(X, y\)"),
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
