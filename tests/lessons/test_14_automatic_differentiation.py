import json
import re

import nbformat

from tools.refresh import NOTEBOOKS

(PATH,) = [path for path in NOTEBOOKS if path.name.startswith("14")]


def losses(text):
    return [float(loss) for loss in re.findall(r"epoch +\d+: E = (\S+)", text)]


def test_the_numbers_in_the_text(stored_output):
    text = stored_output(14)
    assert "nudging a: 150.00   a.grad: 150.0" in text and "\n150 90\n" in text
    assert re.findall(r"pass \d: a.grad is (\d+)", text) == ["150", "300", "450"]
    assert re.search(r"by nudging  (.*)\nby backward \1\n", text)
    assert re.search(r"bias of y +-0.1481 +-0.1481", text)
    (c, a), (hasty_c, hasty_a) = re.findall(r"c.grad is (\S+) and a.grad is (\S+)", text)
    assert c == hasty_c and abs(float(a) - 3 * float(c)) < 0.002 and float(hasty_a) == 3
    assert 0.45 < losses(text)[0] < 0.6 and losses(text)[-1] < 0.002


def test_the_pytorch_lines_print_the_same(run_lesson):
    prose = "\n".join(cell.source for cell in nbformat.read(PATH, 4).cells if cell.cell_type == "markdown")
    (lines,) = re.findall(r"```python\n(import torch.*?)```", prose, re.DOTALL)
    printed = losses(run_lesson(14, then=lines + "assert isinstance(loss, torch.Tensor)"))
    assert len(printed) == 10 and printed[:5] == printed[5:]


def test_the_edits_that_the_text_invites(run_lesson):
    edits = {
        'Tensor(3, "a"), Tensor(4, "b")': 'Tensor(-1.5, "a"), Tensor(0, "b")',
        "d = a + c\n": "d = a + c.tanh() * 2\n",
        "return ((a * b).tanh()": "for _ in range(3):\n        a = 1 - a * b if a.data > 0 else a / b\n"
        "    return ((a * b).tanh()",
        "for attempt in 1, 2, 3:\n": "for attempt in 1, 2, 3:\n    a.grad = 0\n",
        "logistic(X @ W_h.T + b_h)": "(X @ W_h.T + b_h).tanh()",
        "((t - y) ** 2).sum()": "((t - y) ** 4).sum()",
    }
    then = """
for position in range(len(stepper.controls["step"].options)):
    stepper.draw(step=position)
    words = stepper.axes[0].get_title()
    assert "  " not in words and "∇ " not in words, words  # every node has a name
print("last", json.dumps([stepper.axes[0].get_title(), float(e.inputs[0][0].grad)]))
"""
    text = run_lesson(14, edits, then="import json" + then)
    assert re.findall(r"pass \d: a.grad is (\d+)", text) == ["150"] * 3
    nudged, found = (map(float, line.split()) for line in re.findall(r"by (?:nudging|backward) +(.*)", text))
    assert all(abs(one - other) < 0.001 for one, other in zip(nudged, found))
    assert losses(text)[-1] < losses(text)[0] / 100
    title, gradient_of_d = json.loads(text.rpartition("last")[2])
    assert title.startswith("Backward from c to b") and title.endswith("= 9") and gradient_of_d == -3
