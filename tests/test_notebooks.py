"""What nbval cannot see: how the notebooks were saved, their controls, and their exercises."""

import copy
import re

import nbformat
import pytest

from nnviz.exercises.checker import catalog
from tools.refresh import NOTEBOOKS, clean, execute

each_notebook = pytest.mark.parametrize("path", NOTEBOOKS, ids=lambda path: path.stem)
MOVE_EVERY_CONTROL = """
import ipywidgets
from nnviz.widgets import live as _live

def _settings(control):
    if isinstance(control, ipywidgets.Checkbox):
        return "value", [not control.value]
    if hasattr(control, "options"):
        return "index", [0, len(control.options) - 1]
    return "value", [control.min, control.max] if hasattr(control, "min") else []

for _figure in list(_live.OPEN):
    for _control in {*_live.parts(_figure.widget, *_figure.controls.values())}:
        if isinstance(_control, ipywidgets.Button):
            _control.click()
            assert _figure.error is None, (_control, _figure.error)
        _trait, _ends = _settings(_control)
        if _ends and not isinstance(_control, ipywidgets.Play):
            _start, _pictures = getattr(_control, _trait), [tuple(_figure.canvas.frame())]
            for _end in [*_ends, _start]:
                setattr(_control, _trait, _end)
                assert _figure.error is None, (_control, _figure.error)
                _pictures.append(tuple(_figure.canvas.frame()))
            if _control in _figure.controls.values():
                assert len(set(_pictures)) > 1, ("changes nothing", _control.description, _figure.description)
            if _control in _figure.sliders.values():
                assert _pictures[0] == _pictures[-1], f"{_figure.description} has changed"
print(len(_live.OPEN))
"""


def read(path):
    return nbformat.read(path, as_version=4)


def printed(cell):
    return "".join(output.get("text", "") for output in cell.outputs)


def exercises(notebook):
    """(position, number, the folded text after it) for each cell that checks an exercise."""
    for position, cell in enumerate(notebook.cells):
        if cell.cell_type == "code" and (found := re.search(r'\bcheck\(\s*"(\d+\.\d)"', cell.source)):
            yield position, found[1], "".join(c.source for c in notebook.cells[position + 1 : position + 3])


@each_notebook
def test_saved_by_make_notebooks(path):
    notebook, text = read(path), path.read_text(encoding="utf-8")
    code = [cell for cell in notebook.cells if cell.cell_type == "code"]
    assert [cell.execution_count for cell in code] == list(range(1, len(code) + 1)), "run `make notebooks`"
    assert notebook == clean(copy.deepcopy(notebook)), "run `make notebooks`"
    outputs = [output for cell in code for output in cell.outputs]
    assert any("image/png" in output.get("data", {}) for output in outputs)
    assert not [o for o in outputs if o.output_type == "error" or o.get("name") == "stderr"]
    assert not re.search(r"[ \"'(](/(work|root|tmp|home|Users)/|[A-Z]:\\\\[A-Z])| at 0x[0-9a-f]+", text)
    assert len(text) < 1_500_000


@each_notebook
def test_untouched_exercises_are_not_tried_and_come_with_help(path):
    notebook, lesson = read(path), int(path.name[:2])
    found = list(exercises(notebook))
    assert len(found) in ((2, 3) if lesson not in (12, 13) else (0,))
    assert [number for _, number, _ in found] == sorted(n for n in catalog() if n.startswith(f"{lesson}."))
    for position, number, folded in found:
        assert f"Exercise {number}: not tried yet" in printed(notebook.cells[position])
        assert re.findall("<summary>(.*?)</summary>", folded) == ["Hint", "Solution"]


@each_notebook
def test_solutions_are_right_and_controls_reach_both_ends(path):
    notebook, solutions = read(path), {}
    for position, number, folded in reversed(list(exercises(notebook))):
        (code,) = re.findall(r"```python\n(.*?)```", folded.partition("Solution</summary>")[2], re.DOTALL)
        solutions[number] = notebook.cells[position] = nbformat.v4.new_code_cell(code)
    notebook.cells.append(nbformat.v4.new_code_cell(MOVE_EVERY_CONTROL))
    execute(notebook, path.parent)
    for number, cell in solutions.items():
        assert f"Exercise {number}: right" in printed(cell)
    assert int(printed(notebook.cells[-1])) > 0 or path.stem == "12_drawing_networks"
