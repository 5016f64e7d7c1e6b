import json
import re

import numpy as np
import pytest

REPORT = """
import json
import torch

# The lesson's convolution is PyTorch's, in its values and in the filters' gradients.
ours = convolutional_fits[0]
theirs = [torch.tensor(p.data, requires_grad=True) for p in ours]
pictures = torch.tensor(X[:20]).reshape(-1, 1, 8, 8)
maps = torch.nn.functional.conv2d(pictures, theirs[0].reshape(-1, 1, 5, 5), theirs[1], padding=2)
z = maps.relu().amax((2, 3)) @ theirs[2].T + theirs[3]
torch.nn.functional.cross_entropy(z, torch.tensor(t[:20])).backward()
cross_entropy(convolutional(X[:20], *ours), t[:20]).backward()
assert all(np.allclose(our.grad, their.grad, atol=1e-12) for our, their in zip(ours, theirs))

assert w.shape == (3,)  # still the filter, so that its cells can be run again

def left_after_40(gain, keep):
    fading.draw(gain=gain, keep=keep)
    return float(np.median([np.log10(line.get_ydata()[40]) for line in fading.axes[0].lines]))

print("REPORT", json.dumps({
    "scores": {name: table.mean(axis=1).tolist() for name, table in scores.items()},
    "recall": {gain: (np.array(table) > 90).sum(axis=1).tolist() for gain, table in recall.items()},
    "left": [left_after_40(*place) for place in [(0.5, 0), (2, 0), (8, 0), (0.5, 0.9)]],
    "largest": [(patches(shifted(pixels[7], right)) @ bar.ravel()).max() for right in (-1, 0, 1)],
    "two steps": [float(node.grad) for node in graph(h) if node.name.startswith("h")],
    "pad": [int(t_val[5].argmax()), int(two["convolutional"](pad.pixels).argmax())],
}))
"""
OTHER_STARTS = {
    "seeds = [0, 1, 2]": "seeds = [3, 4, 5]",
    "for seed in range(4)": "for seed in range(4, 8)",
    "print(patches(X).shape": "bar = bar.T\nprint(patches(X).shape",
}


def test_the_numbers_in_the_text(stored_output):
    text = stored_output(16)
    left, centered, right = map(int, re.findall(r"moved by +\S+: (\d+)% right", text))
    assert left < 50 and right < 50 and centered > 96
    dense, _, convolutional = (int(n.replace(",", "")) for n in re.findall(r"(\S+) weights and biases", text))
    assert 0.45 < convolutional / dense <= 0.5


@pytest.mark.parametrize("edits", [{}, OTHER_STARTS], ids=["as written", "other starts"])
def test_what_the_figures_show(run_lesson, edits):
    text = run_lesson(16, edits, then="from nnviz.autodiff import graph" + REPORT)
    found = json.loads(text.rpartition("REPORT")[2])
    for name in "dense", "filters without max":
        _, left, centered, right, _ = found["scores"][name]
        assert centered > 96 and max(left, right) < 58
    far_left, *near, far_right = found["scores"]["filters and max"]
    assert min(near) > 97 and 92 < min(far_left, far_right) < min(near)
    assert np.ptp(found["largest"]) == 0 and found["pad"] == [6, 6]

    assert found["two steps"] == pytest.approx([1 / 6, 1 / 2, 1], abs=0.015)
    faded, level, exploded, kept = found["left"]
    assert round(faded) == -8 and abs(level) < 0.5 and exploded > 2 and kept > -1.5
    solved = found["recall"]  # of four starts, at lengths of 5, 10, 20 and 40
    assert all(counts[:2] == [4, 4] for counts in solved.values())
    assert solved["0.5"][2] <= 2 and solved["0.5"][3] == 0 and solved["2"][3] >= 3
