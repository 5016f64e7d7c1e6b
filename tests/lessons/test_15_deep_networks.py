"""Deep runs are chaotic, so the claims are tested as ranges that any machine's rounding should meet."""

import json
import re

import numpy as np
import pytest

REPORT = """
import json

def growth(name, gain):
    sizes = [measure(designs[name], start(20, gain, seed)) for seed in range(5)]
    return np.median([[forward[-1] / forward[0], back[0] / back[-1]] for forward, back in sizes], 0).tolist()

gentle = start(20, 2)
gentle[1:-1] = start(20, 2 * (2 ** (1 / 19) - 1), seed=1)[1:-1]
print("REPORT", json.dumps({
    "last": {name: [run[-1] for run in runs] for name, runs in (by_gain | race).items()},
    "dropout": [np.mean(scores) for scores in by_share.values()],
    "spread": np.ptp(by_share[0]),
    "growth": {f"{name} {gain}": growth(name, gain) for name in designs for gain in (1, 2, 4)},
    "gentle": fit(designs["shortcuts"], gentle, 0.1)[-1],
    "weights": [sum(W.data.size for W in start(depth, 1)) for depth in (1, 20)],
}))
"""
OTHER_STARTS = {
    "seeds = [0, 1, 2]": "seeds = [3, 4, 5]",
    "for seed in range(8)": "for seed in range(8, 16)",
}


def test_the_numbers_in_the_text(stored_output):
    text = stored_output(15)
    assert "depth  1: 97% right" in text and "depth 20: 10% right" in text
    first, last, back_last, back_first = map(float, re.findall(r"(\de-\d\d) in the", text))
    assert 500 <= first / last <= 2000 and 500 <= back_first / back_last <= 2000 and last == 5e-4
    assert re.findall(r"multiplied by (\S+)", text) == ["0.5", "1.0", "2.0"]


@pytest.mark.parametrize("edits", [{}, OTHER_STARTS], ids=["as written", "other starts"])
def test_what_the_figures_show(run_lesson, edits):
    found = json.loads(run_lesson(15, edits, then=REPORT).rpartition("REPORT")[2])
    last, growth = found["last"], found["growth"]
    assert max(last["gain 1"] + last["gain 4"]) < 25 and 25 < np.mean(last["gain 2"]) < 80
    assert np.mean(last["shortcuts"]) < np.mean(last["neither"])
    assert 35 < np.mean(last["normalization"]) < 85
    assert min(last["both"]) > 95 and np.mean(last["both"]) > 96
    assert 94 < found["gentle"] < 98
    assert round(found["weights"][1] / found["weights"][0]) == 9

    assert max(growth["neither 1"]) < 0.01 and min(growth["neither 4"] + growth["shortcuts 2"]) > 100
    level = ["neither 2", *(f"{name} {gain}" for name in ("normalization", "both") for gain in (1, 2, 4))]
    assert all(0.1 < factor < 10 for name in level for factor in growth[name])

    none, some, much = found["dropout"]
    assert 0.2 < some - none < min(1.6, found["spread"]) and much < none - 0.5


def test_no_rate_rescues_one_idea_alone(run_lesson):
    edits = {"seeds = [0, 1, 2]": "seeds = [0]", "for seed in range(8)": "for seed in range(2)"}
    then = """
alone = [designs[name] for name in ("neither", "shortcuts", "normalization")]
tried = [0.001, 0.003, 0.01, 0.03, 0.1, 0.3]
print("BEST", max(fit(network, start(20, 2), eta)[-1] for network in alone for eta in tried))
"""
    assert 40 < float(run_lesson(15, edits, then).rpartition("BEST")[2]) < 88
