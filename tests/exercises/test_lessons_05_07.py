"""Lessons 05 to 07: mistakes written as a learner would make them, and goals against near misses."""

import numpy as np
import pytest

from nnviz import Network, datasets, rules, train
from nnviz.exercises import check
from nnviz.exercises.checker import NOT_TRIED, RIGHT, WRONG
from nnviz.exercises.diagnoses import FORGETFUL_MOMENTUM, NO_DERIVATIVE, SIGN
from nnviz.exercises.lessons_05_07 import OBJECTIONS, patients

DIAGNOSES = {"A": "saturation", "B": "impatience", "C": "linear", "D": "local minimum", "E": "symmetry"}
CORNERS = np.array([[1, 1], [1, -1], [-1, 1], [-1, -1]])


def clock(radius=1.0, hours=24):
    return lambda hour: (
        radius * np.array([np.sin(2 * np.pi * hour / hours), np.cos(2 * np.pi * hour / hours)])
    )


def forgetful(gradients, eta, m):
    changes, last = [], 0
    for g in gradients:
        changes.append(-eta * g + m * last)
        last = -eta * g
    return changes


def rprop(gradient, learning_rate, state):
    agreement = np.sign(gradient) * state.get("sign", 0)
    state["sign"] = np.sign(gradient)
    state["step"] = state.get("step", learning_rate) * np.select(
        [agreement > 0, agreement < 0], [1.3, 0.5], 1
    )
    return -state["step"] * state["sign"]


@pytest.mark.parametrize(
    ("number", "answer"),
    [
        ("5.1", [0.224, 0, -0.224]),
        ("5.2", lambda z: (1 + np.exp(-z) + z * np.exp(-z)) / (1 + np.exp(-z)) ** 2),
        ("5.3", clock()),
        ("5.3", lambda hour: 0.5 + clock(0.5)(hour)),
        ("6.1", [0.245, 0.355, 0.855, 0]),
        ("6.2", {patient: f" {diagnosis.title()}" for patient, diagnosis in DIAGNOSES.items()}),
        ("6.3", (2 * CORNERS, [-1] * 4)),
        ("7.2", [1, 1.2, 0.9, 0.68]),
        ("7.3", rprop),
    ],
)
def test_other_right_answers_pass(number, answer):
    assert check(number, answer).state == RIGHT


@pytest.mark.parametrize(
    ("number", "answer", "remark"),
    [
        ("5.1", [-0.224, 0, 0.224], SIGN),
        ("5.1", [0.7, 0, -0.7], NO_DERIVATIVE),
        ("5.1", [0.168, 0, -0.168], "logistic slope"),
        ("5.2", lambda z: 1 / (1 + np.exp(-z)), "two terms"),
        ("5.3", lambda hour: [(hour - 11.5) / 11.5], "straight line"),
        ("5.3", lambda hour: hour, "saturate"),
        ("5.3", clock(hours=12), "learned 0 of"),
        ("5.3", lambda hour: np.eye(24)[hour], "one or two numbers"),
        ("5.3", [0, 1], "function itself"),
        ("6.1", [0.622, 0.089, 0.589, 0], "logistic function"),
        ("6.1", [0.245, 0.378, 0.878, 0], "only where y is 0"),
        ("6.2", list(DIAGNOSES.values()), "dictionary"),
        ("6.2", DIAGNOSES | {"B": "bad luck"}, "not among"),
        ("6.3", (CORNERS, [-1] * 4), "goal is 140"),
        ("6.3", (CORNERS, [-1] * 4), "Steeper units"),
        ("6.3", ([[2, 2], [2, 2], [2, 2], [2, 2]], [-2, 2, -0.1, 0.1]), "where the lines lie"),
        ("6.3", (2 * CORNERS, [0] * 4), "did not solve"),
        ("6.3", ([[2, 2]] * 4, [-2] * 4), "did not solve"),
        ("6.3", (9 * CORNERS, [-9] * 4), "between −2 and 2"),
        ("6.3", (CORNERS * np.nan, [-2] * 4), "between −2 and 2"),
        ("6.3", (CORNERS.T, [-2] * 4), "a row of two weights"),
        ("6.3", 7, "a row of two weights"),
        ("7.1", forgetful, FORGETFUL_MOMENTUM),
        ("7.1", lambda gradients, eta, m: [-eta * g for g in gradients], "no momentum"),
        ("7.2", [1, 1.2, 0.9, 1.1], "running mean"),
        ("7.3", rules.Momentum(0.9), "must reach 90"),
        ("7.3", rules.DeltaBarDelta(), "must reach 90"),
        ("7.3", rules.Adam(), "must reach 90"),
        ("7.3", lambda gradient, rate, state: -rate * np.sign(gradient), "must reach 90"),
        ("7.3", lambda gradient, rate, state: rules.Momentum(0.9)(gradient, 5, state), "0 with faint"),
        ("7.3", lambda gradient, rate, state: -0.1 * np.sign(gradient), "never changes"),
        ("7.3", "rprop", "rule itself"),
    ],
)
def test_wrong_answers_are_told_why(number, answer, remark):
    result = check(number, answer)
    assert result.state == WRONG and remark in result.message


def test_the_printed_start_takes_the_epochs_that_its_solution_says():
    assert "in 113 epochs" in check("6.3", (2 * CORNERS, [-2] * 4)).message


@pytest.mark.parametrize("blank", [..., None, [..., ...]])
@pytest.mark.parametrize("number", ["5.3", "7.3"])
def test_a_function_left_blank_is_not_tried(number, blank):
    assert check(number, lambda *arguments: blank).state == NOT_TRIED


@pytest.mark.parametrize("patient", DIAGNOSES)
def test_every_wrong_diagnosis_has_its_own_objection(patient):
    for diagnosis in set(DIAGNOSES.values()) - {DIAGNOSES[patient]}:
        result = check("6.2", DIAGNOSES | {patient: diagnosis})
        assert result.state == WRONG
        assert result.message == f'{patient} is not "{diagnosis}": {OBJECTIONS[patient][diagnosis]}'


def test_the_patients_have_what_the_clinic_says():
    (X, t), nets = datasets.xor(), {name: run.network for name, run in patients().items()}
    undecided = {name: (abs(net.predict(X) - 0.5) < 0.05).sum() for name, net in nets.items()}
    assert undecided == {"A": 4, "B": 4, "C": 4, "D": 2, "E": 4}
    assert (abs(nets["A"].activities(X)[1] - 0.5) > 0.499).all()
    assert (nets["C"].activities([1, 1])[1] < 0).any()
    assert np.allclose(*nets["E"].weights[0])
    for name in "BE":  # a negative net input with a positive activity rules out linear units
        assert 0.2 < nets[name].activities([1, 1])[1][0, 0] < 0.5

    def recovers(net: Network) -> bool:
        return train(net, X, t, shuffle=False, epochs=3000, target_error=0.05).converged

    assert [name for name, net in nets.items() if recovers(net)] == ["B"]
