"""Lesson 13's own numbers. What it says of the presets is in tests/widgets/test_playground_presets.py."""

import re


def test_the_text_agrees_with_the_output(stored_output):
    output = stored_output(13)
    assert re.findall(r"(\d+) of 100 succeed", output) == ["0", "0", "100", "100", "0"]
    crossings = re.search(r"crosses the axes at (\S+) and (\S+)", output).groups()
    assert all(0.5 < float(crossing) < 0.7 for crossing in crossings)
    assert "the same weights: True" in output and "['second variety' 'other varieties']" in output


def test_other_starts_and_columns_and_the_wines_code_pasted_after_the_circle(run_lesson):
    edits = {"seed=0": "seed=5", "epochs=300)": "epochs=120, seed=3)", '"proline"': '"ash"'}
    then = "exec(wines.code)\nprint('pasted:', (net.parameters == wines.network.parameters).all(), len(X))"
    output = run_lesson(13, edits, then)
    assert "the same weights: True" in output and "pasted: True 300" in output
