"""Students' saved copies of the released lessons must run, as they are, on today's nnviz."""

import subprocess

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
