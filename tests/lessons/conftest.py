import nbformat
import pytest

from tools.refresh import NOTEBOOKS, execute


def read(number):
    (path,) = [path for path in NOTEBOOKS if int(path.name[:2]) == number]
    return path, nbformat.read(path, as_version=4)


def printed(notebook):
    outputs = [output for cell in notebook.cells for output in cell.get("outputs", [])]
    return "\n".join(output.get("text") or output.get("data", {}).get("text/plain", "") for output in outputs)


@pytest.fixture
def stored_output():
    """What a lesson printed when it was saved. nbval holds this equal to what it prints today."""
    return lambda number: printed(read(number)[1])


@pytest.fixture
def run_lesson():
    """Run a lesson with each `old: new` of `edits` made in its code, then `then`. Returns its text."""

    def run(number, edits=None, then=""):
        path, notebook = read(number)
        code = [cell for cell in notebook.cells if cell.cell_type == "code"]
        for old, new in (edits or {}).items():
            assert any(old in cell.source for cell in code), f"lesson {number} has no {old!r} to change"
            for cell in code:
                cell.source = cell.source.replace(old, new)
        notebook.cells.append(nbformat.v4.new_code_cell(then))
        return printed(execute(notebook, path.parent))

    return run
