"""Students' saved copies of the released lessons must run, as they are, on today's nnviz."""

import pickle
import subprocess
import sys

import nbformat
import pytest

from tools.refresh import NOTEBOOKS, execute

RELEASE = "fe41eac"


@pytest.mark.parametrize("path", NOTEBOOKS[:13], ids=lambda path: path.stem)
def test_a_released_lesson_still_runs(path, tmp_path):
    saved = subprocess.check_output(["git", "show", f"{RELEASE}:notebooks/{path.name}"], cwd=path.parent)
    notebook = execute(nbformat.reads(saved.decode(), as_version=4), tmp_path)  # raises if a cell does
    outputs = [output for cell in notebook.cells for output in cell.get("outputs", [])]
    assert any("image/png" in output.get("data", {}) for output in outputs)
    assert [output.text for output in outputs if output.get("name") == "stderr"] == []


def test_a_run_that_the_release_pickled_still_opens(tmp_path):
    archive = subprocess.check_output(["git", "archive", RELEASE, "nnviz"], cwd=NOTEBOOKS[0].parent.parent)
    subprocess.run(["tar", "-x"], input=archive, cwd=tmp_path, check=True)
    code = """
import pickle, sys
from nnviz import *
X, t = datasets.xor()
run = train(Network.random([2, 3, 1], "tanh", "logistic", count=2, seed=0), X, t, epochs=9)
sys.stdout.buffer.write(pickle.dumps((run, X, run.network.predict(X))))
"""
    run, X, answers = pickle.loads(subprocess.check_output([sys.executable, "-c", code], cwd=tmp_path))
    assert "learning_rate" not in vars(run), "this is not the release's Run"
    assert run[1].network.predict(X) == pytest.approx(answers[1])
    assert repr(run).startswith("<Run: 2 trained")
