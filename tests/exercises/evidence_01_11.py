"""Why a mutant of a printed solution may be called right, from judges that share no code with `check`."""

from functools import partial
from itertools import product

import numpy as np
from scipy.optimize import linprog
from scipy.special import expit
from sklearn.datasets import load_digits

from nnviz import Network, datasets, train

XOR = np.array([[1, 1], [1, 0], [0, 1], [0, 0]]), np.array([0, 1, 1, 0])
TRIPLES = np.array(list(product([0, 1], repeat=3)))


def fits(X, t, answer):
    for W, b in zip(answer[::2], answer[1::2]):
        X = expit(X @ np.atleast_2d(W).T + b)
    return np.sum((X.ravel() - t) ** 2) < 0.01


def rescues(answer):
    p = np.array([-2.0, 9.2, 2.0, 4.3, 8.8, -0.1, -4.5, 5.3, -0.8])
    p[answer[0]] = answer[1]
    hidden, output, (X, t) = p[:6].reshape(2, 3), p[6:], XOR
    X = np.c_[X, np.ones(4)]
    for _ in range(3000):
        H = np.c_[expit(X @ hidden.T), np.ones(4)]
        y = expit(H @ output)
        if np.sum((t - y) ** 2) < 0.05:
            return True
        delta = (t - y) * y * (1 - y)
        hidden += 0.5 * (np.outer(delta, output) * H * (1 - H))[:, :2].T @ X
        output += 0.5 * delta @ H
    return False


def a_line_cuts_off_every_shift(encode):
    codes = np.array([[*encode(hour), 1] for hour in range(24)])
    for first in range(24):
        side = np.where((np.arange(24) - first) % 24 < 8, 1, -1)
        if not linprog(np.zeros(3), -side[:, None] * codes, -np.ones(24), bounds=(None, None)).success:
            return False
    return True


def solves_in_140_epochs(answer):
    hidden, output = np.c_[answer].astype(float), np.zeros(5)
    if np.abs(hidden).max() > 2:
        return False
    for _ in range(140):
        error = 0
        for x, t in zip(np.c_[2 * XOR[0] - 1, np.ones(4)], 2 * XOR[1] - 1):
            h = np.append(np.tanh(hidden @ x / 2), 1)
            y = np.tanh(output @ h / 2)
            delta = (t - y) * (1 - y**2) / 2
            hidden += 0.2 * np.outer((delta * output * (1 - h**2) / 2)[:4], x)
            output += 0.2 * delta * h
            error += (t - y) ** 2
        if error < 0.05:
            return True
    return False


# The next three judge on other starts or other data than `check` does, so they allow for luck.
def solves_other_starts(rule):
    starts = Network.random([2, 4, 1], "bipolar", count=100, seed=1)
    options = {"learning_rate": 0.01, "batch_size": None, "epochs": 55, "target_error": 0.05}
    faint = lambda gradient, rate, state: rule(gradient / 1000, rate, state)  # noqa: E731
    return train(starts, *datasets.xor("bipolar"), rule=faint, **options).converged.sum() >= 80


def generalizes_on_other_clouds(fit):
    wrong = []
    for seed in range(10, 13):
        X, t = datasets.quadrants(1060, noise=0.29, seed=seed)
        wrong.append(np.mean(fit(X[:60], t[:60]).predict(X[60:]).round() != t[60:]))
    return np.mean(wrong) < 0.24


def reads_other_digits(fit):
    pixels, labels = load_digits(return_X_y=True)
    rows = np.random.default_rng(1).permutation(len(labels))
    net = fit(pixels[rows[300:]] / 16, np.eye(10)[labels[rows[300:]]])
    pictures = pixels[rows[:300]].reshape(-1, 8, 8) / 16
    moved = [(pictures @ np.eye(8, k=step)).reshape(-1, 64) for step in (-1, 0, 1)]
    return all(np.mean(net.predict(X).argmax(axis=1) == labels[rows[:300]]) > 0.87 for X in moved)


def is_the_quotient(functions):
    inner_1, inner_2, outer = functions
    x1, x2 = np.random.default_rng(0).lognormal(0, 2, (2, 200))
    return np.allclose(outer(inner_1(x1) + inner_2(x2)), x1**2 / x2, atol=0)


def parts_the_spiral(net):
    X, t = datasets.spiral(100)
    return len(net.weights) == 9 and np.array_equal(net.predict(X) > 0.5, t)


SECOND_OPINIONS = {
    "1.3": partial(fits, np.c_[XOR[0], [1, 0, 0, 0]], XOR[1]),
    "2.3": partial(fits, TRIPLES, TRIPLES.sum(axis=1) % 2),
    "4.3": rescues,
    "5.3": a_line_cuts_off_every_shift,
    "6.2": lambda answer: [answer[patient][:3] for patient in "ABCDE"] == ["sat", "imp", "lin", "loc", "sym"],
    "6.3": solves_in_140_epochs,
    "7.3": solves_other_starts,
    "8.3": generalizes_on_other_clouds,
    "10.2": is_the_quotient,
    "10.3": parts_the_spiral,
    "11.3": reads_other_digits,
}
SAMPLES = {"7.3": 40, "8.3": 8, "10.3": 6, "11.3": 6}
EQUIVALENT = {}
