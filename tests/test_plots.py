import matplotlib
import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose

from nnviz import Network, datasets, examples, plots, train
from nnviz.style import number

X, y = datasets.xor()
RUN = train(examples.worked(), X, y, learning_rate=2, epochs=900, snapshots=range(0, 901, 100))
PLOTS = {
    "patterns": lambda **k: plots.patterns(pd.DataFrame(X), y.ravel().tolist(), **k),
    "surface": lambda **k: plots.decision_surface(RUN.network, X, y, **k),
    "curves": lambda **k: plots.error_curves({"$5_$": RUN}, log=True, log_epochs=True, **k),
    "hidden": lambda **k: plots.hidden_space(RUN.network, X, y, **k),
    "landscape": lambda **k: plots.error_landscape(RUN.network, X, y, path=RUN, **k),
}


@pytest.mark.parametrize("plot", PLOTS.values(), ids=PLOTS)
def test_a_plot_is_a_good_guest(plot):
    settings, (figure, ax) = dict(matplotlib.rcParams), plt.subplots()
    (theirs,) = ax.plot([1, 2], [1, 2])
    assert plot(ax=ax) is ax
    figure.canvas.draw()
    assert theirs in ax.lines
    assert all([ax.get_xlabel(), ax.get_ylabel()])
    assert plt.get_fignums() == [figure.number]
    assert dict(matplotlib.rcParams) == settings
    assert plot().figure is not figure


def test_the_surface_is_the_right_way_round():
    net = Network([[[3, -1]]], [[-1]])
    ax = plots.decision_surface(net, [[0, 0], [1, 2]])
    ax.figure.canvas.draw()
    for point in [(0, 0), (1, 0), (0, 2), (1, 2)]:
        x, y_ = ax.transData.transform(point)
        shown = ax.images[0].get_cursor_data(type("Event", (), {"x": x, "y": y_}))
        assert shown == pytest.approx(net.predict(point).item(), abs=0.02)
    assert_allclose(net.predict(ax.lines[0].get_xydata()), 0.5, atol=1e-3)


def test_classes_differ_in_shape_and_color():
    low, high = plots.patterns(X, y).lines
    assert low.get_xydata().tolist() == [[1, 1], [0, 0]]
    assert low.get_marker() != high.get_marker()
    assert low.get_color() != high.get_color()


def test_hidden_space_plots_the_hidden_activities():
    zeros = plots.hidden_space(RUN.network, X, y).lines[0]
    assert_allclose(zeros.get_xydata(), RUN.network.activities(X)[1][[0, 3]])


def test_the_landscape_has_its_valley_at_the_best_weights():
    ax = plots.error_landscape(Network([[[0, 0]]], [[0]], "linear"), X, X @ [4, -6])
    assert ax.collections[0].get_paths()[0].contains_point((4, -6))
    assert not ax.collections[0].get_paths()[0].contains_point((10, 10))
    assert (ax.get_xlabel(), ax.get_ylabel()) == ("weight w₁", "weight w₂")


def test_any_name_appears_in_the_legend():
    assert len(plots.error_curves({"_a": RUN, 0.5: RUN}).get_legend().get_texts()) == 2


def test_thinning_a_long_curve_keeps_its_spikes():
    errors = np.ones(100_000)
    errors[[31_415, 92_653]] = 7, 0
    epochs, kept = plots.thin(errors)
    assert (len(kept), kept.max(), kept.min(), epochs[-1]) == (600, 7, 0, 100_000)


def test_a_population_gets_a_curve_a_member_even_when_one_diverges():
    run = train(Network.random([2, 1], "linear", seed=0), X, y, learning_rate=[0.1, 0.2, 1e200], epochs=9)
    ax = plots.error_curves(run)
    ax.figure.canvas.draw()
    assert len(ax.collections[0].get_paths()) == 3


@pytest.mark.parametrize(
    ("message", "mistake"),
    [
        ("3 columns", lambda: plots.patterns(np.ones((4, 3)), y)),
        ("two inputs", lambda: plots.decision_surface(Network.random([3, 1]))),
        ("net\\[i\\]", lambda: plots.decision_surface(Network.random([2, 1], count=2))),
        ("run.network", lambda: plots.hidden_space(RUN, X, y)),
        ("two units", lambda: plots.hidden_space(examples.published(), X, y)),
        ("from 0 to 8", lambda: plots.error_landscape(RUN.network, X, y, vary=(0, 9))),
        (
            "snapshots=True",
            lambda: plots.error_landscape(RUN.network, X, y, path=train(RUN.network, X, y, epochs=1)),
        ),
    ],
)
def test_a_mistake_is_named(message, mistake):
    with pytest.raises(ValueError, match=message):
        mistake()


def test_numbers_are_short_and_never_negative_zero():
    shown = [number(value) for value in (-0.0, -0.256, 1e-6, -2.5e9, np.nan, -np.inf)]
    assert shown == ["0.00", "−0.26", "1e−6", "−2.5e9", "NaN", "−∞"]


def test_no_two_parameters_share_a_name():
    names = plots.parameter_names(Network.random([2, 2, 2, 1]))
    assert len(set(names)) == 15 and names[6] == "weight h₁ → h₃"
    assert plots.parameter_names(Network.random([2, 1])) == ["weight w₁", "weight w₂", "bias b"]


@pytest.mark.parametrize(("scale", "labels"), [("linear", {"500", "2,000"}), ("log", {"10", "1,000"})])
def test_epochs_have_plain_ticks_and_keep_an_earlier_log_axis(scale, labels):
    run = train(Network.random([2, 1], seed=0), *datasets.xor(), epochs=2000)
    ax = plots.error_curves(run, ax=plots.error_curves(run, log_epochs=scale == "log"))
    assert labels <= {label.get_text() for label in ax.get_xticklabels()}


@pytest.mark.parametrize(("targets", "level"), [([0, 1], 0.5), ([-0.8, 0.8], 0), (None, 0)])
def test_the_line_lies_halfway_between_the_targets(targets, level):
    net = Network([[[1, 1]]], [[-1]], "tanh")
    ax = plots.decision_surface(net, [[0, 0], [1, 1]], targets)
    assert_allclose(net.predict(ax.lines[0].get_xydata()), level, atol=1e-3)
    assert len(ax.lines[0].get_xydata())


@pytest.mark.parametrize(("classes", "present"), [(3, [1, 2]), (12, range(12))])
def test_markers_match_their_regions(classes, present):
    angles = 2 * np.pi * np.arange(classes) / classes
    spots = np.column_stack([np.cos(angles), np.sin(angles)])
    net = Network([spots], [np.zeros(classes)], "softmax")
    ax = plots.decision_surface(net, spots[list(present)], np.eye(classes)[list(present)])
    markers = [matplotlib.colors.to_rgb(line.get_color()) for line in ax.lines[1:]]
    regions = [ax.images[0].to_rgba(k)[:3] for k in present]
    assert_allclose(regions, 0.65 + 0.35 * np.array(markers))
    assert len(set(markers)) == len(present)


def test_a_frame_names_the_axes_and_may_come_in_any_order():
    frame = pd.DataFrame(X * [1, 3], columns=["$a", "b$"])
    net = train(examples.worked(), frame, y, epochs=1).network
    ax = plots.decision_surface(net, frame[["b$", "$a"]], y)
    assert (ax.get_xlabel(), ax.get_ylabel()) == ("$a", "b$")
    assert ax.lines[1].get_xydata().tolist() == [[1, 3], [0, 0]]
    assert plots.patterns(frame, y).get_xlabel() == "$a"


def test_a_run_is_shown_in_its_own_loss():
    run = train(examples.worked(), X, y, loss="cross_entropy", epochs=5, snapshots=True)
    own, named = (plots.error_landscape(run.network, X, y, path=run, **k) for k in ({}, {"loss": run.loss}))
    assert_allclose(own.collections[0].levels, named.collections[0].levels)
    assert own.child_axes[0].get_ylabel() == plots.error_curves(run).get_ylabel() == "total cross-entropy"
    ax = plots.error_curves({"a": run, "b": RUN})
    assert [text.get_text() for text in ax.get_legend().get_texts()] == [
        "a (cross-entropy)",
        "b (squared error)",
    ]
    assert "cross-entropy" in ax.get_ylabel() and "squared" in ax.get_ylabel()


@pytest.mark.parametrize("rate", [1e200, [1e200, 1e201]])
def test_a_run_that_was_nan_at_once_has_a_picture(rate):
    run = train(Network.random([2, 3, 1], "linear", seed=0), X, y, learning_rate=rate)
    ax = plots.error_curves(run, log=True, log_epochs=True)
    ax.figure.canvas.draw()
    assert "diverged" in ax.get_legend().get_texts()[0].get_text()


def test_solved_curves_count_the_failures():
    options = {"shuffle": False, "epochs": 1300, "target_error": 0.05}
    run = train(examples.worked(), X, y, learning_rate=[0.01, 0.5, 0.5, 1], **options)
    (curve,) = plots.solved_curves({"a": run}).lines
    assert curve.get_xydata().tolist() == [[1, 0], [645, 25], [1264, 75], [1300, 75]]
    with pytest.raises(ValueError, match="target_error"):
        plots.solved_curves(RUN)
