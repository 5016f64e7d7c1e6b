"""Each preset does what its explanation says, from its own start and from the 19 after it."""

from dataclasses import replace

import numpy as np
from sklearn.datasets import load_wine

from nnviz import Training
from nnviz.widgets.playground.session import Part, Session
from nnviz.widgets.playground.settings import FEATURES, PRESETS
from nnviz.widgets.playground.table import Table


class Starts:
    """The playground's first 20 starts, as one population, which is much quicker than one by one."""

    def __init__(self, preset, table=None, **changes):
        settings = replace(PRESETS[preset][0], **changes)
        sessions = [Session(replace(settings, seed=seed), table) for seed in range(20)]
        nets, self.sets = [session.now.training.network for session in sessions], sessions[0].sets
        shared = {name: getattr(settings, name) for name in ("learning_rate", "batch_size", "weight_decay")}
        population = nets[0].with_parameters([net.parameters for net in nets])
        self.training = Training(population, *self.sets[0], rule=sessions[0].now.training.rule, **shared)

    def errors(self, epoch):
        """Rows for the mean squared error in training and in validation."""
        self.training.advance(epoch - self.training.epoch)
        return np.array([self.training.network.error(X, t) / len(X) for X, t in self.sets])


def test_first_run():
    assert Starts("first run").errors(200).max() < 0.05


def test_too_slow():
    starts = Starts("too slow")
    before, after = starts.errors(0)[0], starts.errors(500)[0]
    assert (after < before).all() and after.min() > 0.2
    starts.training.learning_rate = 0.5
    assert starts.errors(700).max() < 0.05


def test_too_fast():
    starts = Starts("too fast")
    wild = np.array([starts.errors(epoch)[0] for epoch in range(100, 150)])
    starts.training.learning_rate = 0.5
    calm = np.array([starts.errors(epoch)[0] for epoch in range(250, 300)])
    assert (np.ptp(wild, axis=0) > 0.03).sum() >= 17 and np.ptp(wild[:, 0]) > 0.03
    assert (np.ptp(calm, axis=0) < 0.03).sum() >= 17 and np.median(calm) < np.median(wild)


def test_stuck():
    stuck = Starts("stuck").errors(1500)[0] > 0.1
    assert stuck[0] and not stuck[1] and 8 <= stuck.sum() <= 12
    assert Starts("stuck", hidden=(8,)).errors(300).max() < 0.05


def test_dead_start():
    starts = Starts("dead start")
    assert starts.errors(100).min() > 0.24
    parameters = starts.training.network.parameters
    assert not parameters[:, :-1].any() and parameters[0, -1] and np.ptp(parameters[:, -1]) < 1e-12


def test_overfitting():
    starts = Starts("overfitting")
    early, late = starts.errors(30), starts.errors(1000)
    assert (late[0] < early[0]).all() and (late[1] > early[1]).all()
    assert (Starts("overfitting", weight_decay=0.001).errors(1000)[1] < late[1]).all()


def test_spiral_solved():
    assert Starts("spiral solved").errors(300).max() < 0.03
    assert (Starts("spiral solved", init="glorot").errors(300)[0] > 0.2).sum() > 10


def test_what_lesson_13_says_the_spiral_needs():
    assert Starts("spiral solved", rule="plain", learning_rate=0.5).errors(300).max() < 0.05
    shallow = Starts("spiral solved", hidden=(8,))
    shallow.errors(300)
    X, t = shallow.sets[1]
    assert (shallow.training.network.predict(X).round() != t).any(axis=(1, 2)).sum() > 10


def test_what_lesson_13_says_of_cutting_a_connection():
    for epoch in (200, 1000):
        session = Session(PRESETS["first run"][0])
        session.advance(epoch, 0.5)
        assert session.now.network.activities(session.points[0])[1][:, 0].max() < -0.5  # the idle unit
        session.edit(Part(2, 0, 3), 0)
        assert session.now.right[0] < 0.8
        session.advance(40, 0.5)
        assert session.now.right[0] > 0.97


def test_what_lesson_13_says_of_waking_one_unit():
    session = Session(PRESETS["dead start"][0])
    session.edit(Part(1, 1, 0), 1)
    session.advance(300, 0.5)
    awake = session.now.network.weights[1][0] != 0
    assert awake.tolist() == [False, True, False, False]


def test_what_lesson_13_says_of_features():
    assert Starts("first run", data="XOR", hidden=(), features=["x1x2"]).errors(300).max() < 0.06
    assert Starts("first run", data="spiral", hidden=(), features=list(FEATURES)).errors(300).min() > 0.2


def test_what_lesson_13_says_of_the_wines():
    wine = load_wine()
    table = Table(wine.data[:, [0, 12]], np.where(wine.target == 1, "second", "other"))
    small = Starts("first run", table, data="yours").errors(1000)
    large = Starts("first run", table, data="yours", hidden=(8, 8), rule="Adam", learning_rate=0.01).errors(
        1000
    )
    assert (large[0] < small[0]).all() and (large[1] > small[1] + 0.01).all()
