import re
from pathlib import Path

import nbformat
import pytest

from nnviz import draw
from nnviz.style import number

LESSON = Path(__file__).parents[2] / "notebooks/12_drawing_networks.ipynb"
CLAIMS = """
assert net.predict([1, 1]).item() < 0.5 < net.predict([0, 1]).item()
assert not trace.weight_gradients[0][:, 0].any()
assert largest > 5 * np.abs(untrained.parameters).max()
sizes = np.abs(mlp.coefs_[0]).sum(axis=1)
assert sizes[2:].min() > sizes[:2].max()
assert np.allclose(mlp.coefs_[0][:, 0], mlp.coefs_[0][:, 1], atol=0.02)
assert "0.59" in [text.get_text() for text in draw(pipeline, activities=flowers.iloc[70]).texts]
assert np.sort(pipeline.predict_proba(flowers)[70])[1] > 0.3 and pipeline.predict_proba(flowers)[0, 0] > 0.9
assert "size 0 to 2.40+" in [text.get_text() for text in draw(broken).texts]
"""


def test_what_the_text_says_of_the_pictures(stored_output, run_lesson):
    assert "measurements: [5.9 3.2 4.8 1.8]" in stored_output(12)
    run_lesson(12, then=CLAIMS)


def test_the_invited_edits_and_other_seeds(run_lesson):
    edits = {"activities=[1, 1]": "activities=[0, 1]", "70]": "0]", "random_state=0": "random_state=3"}
    run_lesson(12, edits | {"seed=1": "seed=5", "epochs=3000": "epochs=10"})


@pytest.mark.parametrize(
    ("framework", "x"), [("torch", [1.0, 0.0]), ("keras", [[0.0, 255.0], [128.0, 64.0]])]
)
def test_the_examples_to_paste_show_the_models_own_answer(framework, x):
    torch = pytest.importorskip("torch")
    text = "\n".join(cell.source for cell in nbformat.read(LESSON, 4).cells)
    (code,) = re.findall(rf"```python\n(import {framework}\n.*?)```", text, re.DOTALL)
    exec(code, names := {"draw": draw})
    answer = names["model"](torch.tensor([x]))[0].tolist()
    assert {number(y) for y in answer} <= {text.get_text() for text in names["ax"].texts}
