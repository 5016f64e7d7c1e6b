import numpy as np
import pandas as pd
import pytest
from matplotlib.text import Text
from numpy.testing import assert_allclose

from nnviz import Network, datasets, examples, rules, train
from nnviz.style import number
from nnviz.widgets import learning_rate_slider, rate_slider

XOR = datasets.xor()


def texts(live):
    return [text.get_text() for text in live.figure.findobj(Text) if text.get_visible()]


def test_one_training_call_covers_too_slow_to_unstable(monkeypatch):
    calls = []
    monkeypatch.setattr(rate_slider, "train", lambda *a, **k: calls.append(1) or train(*a, **k))
    live = learning_rate_slider(examples.worked(), *XOR)
    live.controls["member"].index = 0
    assert len(calls) == 1
    final = live.run.errors[:, -1]
    assert min(final[0], final[-1]) > 0.5
    assert final[list(live.rates).index(0.5)] < 0.01


def test_the_picture_shows_the_run_that_train_gives():
    live = learning_rate_slider(examples.worked(), *XOR, learning_rate=0.7, epochs=200)
    for position in (-1, 30):
        live.controls["epoch"].index = position % len(live.controls["epoch"].options)
        alone = train(examples.worked(), *XOR, learning_rate=0.7, epochs=live.controls["epoch"].value)
        shown = " ".join(texts(live))
        assert all(number(value) in shown for value in alone.network.parameters)
        assert f"η = 0.7   error {number(alone.network.error(*XOR), 3)}" in shown
        heat = live.axes[1].images[0].get_array()
        assert_allclose(heat[32, 32], alone.network.predict([0.5, 0.5]).item(), atol=0.02)


def test_the_title_describes_the_network_on_show():
    net = examples.worked()
    live = learning_rate_slider(net, *XOR, shuffle=False, epochs=10)
    rate, epoch = live.controls["member"], live.controls["epoch"]
    rate.label = "20"
    trained = train(net, *XOR, learning_rate=20, epochs=10, shuffle=False).network
    by_hand = ((trained.predict(XOR[0]).ravel() - XOR[1].ravel()) ** 2).sum()
    assert live.axes[0].get_title() == f"η = 20   error {by_hand:.3f}"
    epoch.index = 0
    for rate.index in (0, 20, 40):
        assert live.axes[0].get_title().endswith(f"error {net.error(*XOR):.3f}")


@pytest.mark.parametrize("scale", [1, 9])
def test_it_starts_at_the_rate_that_train_picks_with_room_on_both_sides(scale):
    X = scale * np.linspace(-1, 1, 12)[:, None]
    net = Network.random([1, 8, 1], "relu", output_activation="linear", seed=0)
    live = learning_rate_slider(net, X, t=np.sin(X), epochs=5)
    member = live.controls["member"].value
    assert live.rates[member] == train(net, X, np.sin(X), epochs=5).learning_rate < 0.5
    assert 5 < member < len(live.rates) - 5


def test_a_frame_gives_its_names_and_is_matched_by_them():
    frame = pd.DataFrame(XOR[0], columns=["$cost$", "age"])
    net = train(examples.worked(), frame, XOR[1], epochs=1).network
    straight, swapped = (learning_rate_slider(net, X, XOR[1], epochs=5) for X in (frame, frame.iloc[:, ::-1]))
    assert straight.canvas.frame() == swapped.canvas.frame()
    fresh = learning_rate_slider(examples.worked(), frame, XOR[1], epochs=5)
    assert fresh.run.network.columns == net.columns
    assert "".join(fresh.canvas.frame()).count(">$cost$<") == 2  # an axis label and a unit's name


def test_sorted_rows_keep_both_classes_in_the_picture():
    X = np.sort(np.random.default_rng(0).normal(size=(5000, 2)), axis=0)
    live = learning_rate_slider(examples.worked(), X, X[:, 0] > 0, rates=[0.5], epochs=1, batch_size=None)
    assert sum(len(dots.get_xdata()) > 900 for dots in live.axes[1].lines) == 2


def test_a_diverged_run_says_so():
    live = learning_rate_slider(
        Network.random([2, 2, 1], "linear", seed=0), *XOR, learning_rate=0.1, epochs=50
    )
    assert not any("diverged" in text for text in texts(live))
    live.controls["member"].index = len(live.rates) - 1
    assert any("diverged" in text for text in texts(live))


@pytest.mark.parametrize(
    ("sizes", "activation", "options"),
    [
        ([2, 1], "logistic", {"rule": rules.Momentum(0.9), "target_error": 1.2}),
        ([1, 3, 1], "tanh", {"rule": rules.Adam(), "learning_rate": 0.003, "batch_size": 4}),
        ([2, 3, 3], "relu", {"rule": rules.DeltaBarDelta(), "batch_size": None, "weight_decay": 0.01}),
        ([5, 30, 2], (np.sin, np.cos), {"rule": lambda gradient, rate, _: -rate * np.sign(gradient)}),
        ([2, 2, 1], "logistic", {"loss": "cross_entropy", "validation": XOR, "patience": 2}),
        ([2, 2, 1], "linear", {"rates": [1e5, 1e200], "epochs": 1}),
    ],
)
def test_any_network_rule_and_option_works_at_every_end(sizes, activation, options):
    rng = np.random.default_rng(0)
    X, y = rng.normal(size=(9, sizes[0])), rng.integers(0, 2, (9, sizes[-1]))
    live = learning_rate_slider(Network.random(sizes, activation, seed=0), X, y, **{"epochs": 15} | options)
    for control in [*live.controls.values()] * 2:
        for index in (len(control.options) - 1, 0):
            control.index = index
            assert live.error is None


def test_a_population_is_refused():
    with pytest.raises(ValueError, match=r"net\[i\]"):
        learning_rate_slider(Network.random([2, 1], count=3), *XOR)
