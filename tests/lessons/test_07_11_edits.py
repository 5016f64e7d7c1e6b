"""Lessons 07 to 11 run to the end after the edits that they invite, and their live figures keep working."""

import pytest

# A later cell may reuse any name. So wipe the lesson's own, and see that each figure draws what it drew.
WIPE_NAMES_AND_REDRAW = """
def _redraw():
    import types
    from nnviz.widgets.live import OPEN

    def pictures():
        for figure in OPEN:
            for control in figure.sliders.values():
                control.index = len(control.options) - 1
            assert figure.error is None, figure.error
        return [figure.png() for figure in OPEN]

    before = pictures()
    for name, value in list(globals().items()):
        if not name.startswith("_") and not isinstance(value, types.ModuleType):
            globals()[name] = None
    assert before and pictures() == before

_redraw()
"""
SIGN = "np.sign(gradient)"
CURVE = "0.6 * np.sin(8 * x - 4) + 0.5 * x * np.sin(18 * x - 8)"

# The lesson, its edits, and text that must then be printed.
CASES = {
    "07 other settings": (
        7,
        {
            SIGN: "np.tanh(gradient)",
            "xor_m = 0.2, 0.9": "xor_m = 0.1, 0.5",
            "0.14, 0.333, 0.7": "0.05, 0.5, 0.9",
            "0.9, 0.999": "0.8, 0.99",
            "size in 1, 4,": "size in 1, 5,",
            "3.5, 16)": "2.5, 21)",
            "default_rng(0).normal": "default_rng(1).normal",
            "count=1000": "count=50",
        },
        "momentum 0.5: ",
    ),
    "07 rates that are too high": (
        7,
        {
            SIGN: "np.clip(gradient, -0.01, 0.01)",
            "eta, epochs, paths = 0.1,": "eta, epochs, paths = 0.6,",
            "eta, m, steps = 0.1,": "eta, m, steps = 1.0,",
            "xor_m = 0.2, 0.9": "xor_m = 0.7, 0.9",
            "count=1000": "count=50",
        },
        "plain descent: inf epochs",
    ),
    "08 no noise and few units": (
        8,
        {"0.2, 0\n": "0.0, 3\n", "hidden = 16": "hidden = 3", "range(12)": "range(2)", "6, 25:": "4, 9:"},
        "circle gets 0% of the world wrong",
    ),
    "08 ReLU and more patterns": (
        8,
        {'"tanh"': '"relu"', "circle(240": "circle(400", "= 100, 5000": "= 5, 300", "range(12)": "range(2)"},
        "133 test patterns",
    ),
    "09 a deeper tanh network": (
        9,
        {
            "net = examples.worked()": "from nnviz import Network\n"
            'net = Network.random([2, 3, 2, 1], "tanh", "logistic", seed=1)',
            "[0, 1], [1], 0.5": "[1, 1], [0], 0.3",
        },
        "20 of the 20 weights have changed",
    ),
    "10 a kink and four layers": (
        10,
        {CURVE: "np.abs(x - 0.5)", "= 8, 8\n": "= 4, 8\n", "count=16": "count=2", "epochs=3000": "epochs=30"},
        "after 4\n",
    ),
    "10 a parabola and twenty layers": (
        10,
        {
            CURVE: "3 * x**2",
            "= 8, 8\n": "= 20, 5\n",
            "side in 3, 4": "side in 2, 3, 6",
            "count=16": "count=2",
            "epochs=3000": "epochs=30",
        },
        "after 20\n",
    ),
    "11 eight hidden units": (
        11,
        {"hidden = 32": "hidden = 8", "hidden=8": "hidden=3", "range(12)": "range(2)", "= -4, 1,": "= 2, 0,"},
        "610 weights and biases",
    ),
}


@pytest.mark.parametrize("case", CASES)
def test_an_edited_lesson_runs_and_its_live_figures_need_none_of_its_names(run_lesson, case):
    lesson, edits, printed = CASES[case]
    assert printed in run_lesson(lesson, edits, WIPE_NAMES_AND_REDRAW)
