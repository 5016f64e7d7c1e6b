"""The recipe in docs/teaching.md, against a student who works in decimal arithmetic."""

import re
from decimal import ROUND_HALF_DOWN, ROUND_HALF_EVEN, ROUND_HALF_UP, Decimal
from pathlib import Path

import numpy as np
import pytest
from matplotlib.backends.backend_pdf import PdfPages

from nnviz import train

PAGE = (Path(__file__).parents[2] / "docs/teaching.md").read_text(encoding="utf-8")
CHOOSE, PRINT = re.findall(r"```python\n(.*?)```", PAGE, re.DOTALL)
THOUSANDTH = Decimal("0.001")


@pytest.fixture(scope="module")
def recipe():
    namespace = {}
    exec(CHOOSE, namespace)
    return namespace


def student(net, x, t, eta, rounding):
    """The eighteen results, from the one decimal of each weight that the sheet shows."""
    written = []

    def write(value):
        written.append(value.quantize(THOUSANDTH, rounding or ROUND_HALF_UP))
        return written[-1] if rounding else value

    def unit(row, inputs):
        z = write(sum(w * a for w, a in zip(row, inputs)))
        return write(1 / (1 + (-z).exp()))

    rows = [[*W[j], b[j]] for W, b in zip(net.weights, net.biases) for j in range(len(b))]
    first, second, output = ([Decimal(f"{w:.1f}") for w in row] for row in rows)
    x = [int(x[0]), int(x[1]), 1]
    h = [unit(first, x), unit(second, x), 1]
    y = unit(output, h)
    delta = write((int(t) - y) * y * (1 - y))
    delta_1, delta_2 = (write(output[j] * delta * h[j] * (1 - h[j])) for j in (0, 1))
    for row, d, inputs in [(output, delta, h), (first, delta_1, x), (second, delta_2, x)]:
        for w, a in zip(row, inputs):
            write(w + eta * d * a)
    return written


def results(key):
    return [Decimal(line.rpartition("= ")[2].replace("−", "-")) for line in key]


@pytest.mark.parametrize("rounding", [None, ROUND_HALF_UP, ROUND_HALF_DOWN, ROUND_HALF_EVEN])
def test_a_perfect_student_matches_every_key_to_the_last_digit(recipe, rounding):
    for net, x, t, key in recipe["sheets"]:
        assert student(net, x, t, recipe["ETA"], rounding) == results(key)


def test_the_working_on_each_line_gives_its_result(recipe):
    for *_, key in recipe["sheets"]:
        for line, result in zip(key, results(key)):
            formula = line.split(" = ")[1].replace("−", "-").replace("×", "*")
            assert abs(eval(formula, {"f": lambda z: 1 / (1 + np.exp(-z))}) - float(result)) < 0.0005


def test_thirty_different_sheets_end_where_train_does_and_have_visible_deltas(recipe):
    assert len({tuple(results(key)) for *_, key in recipe["sheets"]}) == 30
    for net, x, t, key in recipe["sheets"]:
        after = train(net, [x], [t], learning_rate=recipe["ETA"], epochs=1).network
        hidden, output = (np.c_[W, b].ravel() for W, b in zip(after.weights, after.biases))
        assert np.allclose([float(r) for r in results(key)[9:]], [*output, *hidden], rtol=0, atol=0.0005)
        assert min(map(abs, results(key)[6:9])) >= Decimal("0.02")


def test_a_sheet_states_the_whole_problem_and_only_its_key_has_the_working(recipe, monkeypatch, tmp_path):
    pages = []
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(PdfPages, "savefig", lambda _, page: pages.append([t.get_text() for t in page.texts]))
    exec(PRINT, recipe | {"sheets": recipe["sheets"][:1]})
    (_, x, t, key), (sheet, answers) = recipe["sheets"][0], map("\n".join, pages)
    for given in (f"x₁ = {x[0]}", f"x₂ = {x[1]}", f"t = {t}", "η = 2", "1 / (1 + exp(−z))", "three decimals"):
        assert given in sheet
    assert all(line in answers and line not in sheet for line in key)
