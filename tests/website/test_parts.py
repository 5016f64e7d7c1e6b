"""The website's parts that need no build."""

import io
import re

import matplotlib.pyplot as plt
import nbformat
import numpy as np
import pytest
import yaml
from docutils import nodes
from PIL import Image

from tools.refresh import NOTEBOOKS
from tools.website import ROOT
from tools.website.build import build
from tools.website.formulas import with_punctuation
from tools.website.launch import COLAB_BRANCH, Repository, colab_copy, ways_to_run
from tools.website.links import relink, targets
from tools.website.pictures import Pictures

REPOSITORY = Repository("owner/name", "0123abc")


def test_the_address_comes_from_the_environment_or_there_is_none(monkeypatch):
    monkeypatch.delenv("GITHUB_REPOSITORY", raising=False)
    monkeypatch.delenv("GITHUB_SERVER_URL", raising=False)
    assert re.findall('href="(.*?)"', ways_to_run("01.ipynb", Repository.from_environment())) == [
        "../run.html"
    ]
    monkeypatch.setenv("GITHUB_REPOSITORY", "owner/name")
    monkeypatch.setenv("GITHUB_SHA", "0123abc")
    assert re.findall('href="(.*?)"', ways_to_run("01.ipynb", Repository.from_environment())) == [
        "https://colab.research.google.com/github/owner/name/blob/colab-copies/01.ipynb",
        "https://mybinder.org/v2/gh/owner/name/0123abc?urlpath=lab%2Ftree%2Fnotebooks%2F01.ipynb",
        "../run.html",
    ]
    monkeypatch.setenv("GITHUB_REPOSITORY", "https://github.com/owner/name")
    with pytest.raises(SystemExit, match="owner/name"):
        Repository.from_environment()


def test_the_workflow_pushes_the_branch_that_the_buttons_open():
    workflow = yaml.safe_load((ROOT / ".github/workflows/pages.yml").read_text())
    assert workflow["jobs"]["colab"]["steps"][-1]["run"].strip().endswith(f"refs/heads/{COLAB_BRANCH}")


@pytest.mark.parametrize("path", NOTEBOOKS, ids=lambda path: path.stem)
def test_a_colab_copy_installs_the_package_and_then_runs_the_same_code(path):
    lesson = nbformat.read(path, as_version=4)
    install, *cells = colab_copy(lesson, REPOSITORY).cells
    assert "%pip install" in install.source and "github.com/owner/name/archive/0123abc.zip" in install.source
    for copied, original in zip(cells, lesson.cells, strict=True):
        if original.cell_type == "code":
            assert copied.source.replace("# @title ", "# ") == original.source
        else:
            assert targets(copied.source) == []


def test_links_change_and_code_does_not():
    text = "[a](b.md#c), `f[k](z)`, [d](https://e.org) and\n```\ng[0](x)\n```\n[`h`](../h.py)"
    assert relink(text, str.upper) == text.replace("b.md", "B.MD").replace("../h.py", "../H.PY")


def test_a_folder_of_other_files_is_refused_and_kept(tmp_path):
    (tmp_path / "thesis.txt").write_text("mine")
    with pytest.raises(SystemExit, match="another folder"):
        build(tmp_path, None)
    assert (tmp_path / "thesis.txt").read_text() == "mine"


def wide_figure(columns, rows=1):
    figure, file = plt.figure(figsize=(9.6, 3 * rows), layout="constrained"), io.BytesIO()
    for ax in figure.subplots(rows, columns, squeeze=False).flat:
        ax.plot([0, 1])
        ax.set_ylabel("error")
    figure.savefig(file, dpi=200)
    return file.getvalue()


def test_panels_are_stacked_for_a_phone_with_no_ink_lost(tmp_path):
    html = Pictures(tmp_path, "index.html").still(wide_figure(3), 'Three "<b>" lines', 960)
    narrow, wide = (Image.open(tmp_path / file).convert("L") for file in re.findall(r"figures/\w+.png", html))
    assert narrow.height > 2.8 * wide.height and narrow.width < 0.4 * wide.width
    assert (np.asarray(narrow) < 240).sum() == (np.asarray(wide) < 240).sum()
    assert 'alt="Three &quot;&lt;b&gt;&quot; lines"' in html


@pytest.mark.parametrize("grid", [(1, 1), (3, 2)])
def test_one_wide_panel_or_several_rows_scroll_instead(tmp_path, grid):
    html = Pictures(tmp_path, "index.html").still(wide_figure(*grid), "Lines", 960)
    assert "picture wide" in html and "<source" not in html


@pytest.mark.parametrize(
    ("after", "tex", "left"), [("), so", r"x\text{),}", " so"), (".", r"x\text{.}", ""), (" is", "x", " is")]
)
def test_punctuation_stays_with_its_formula(after, tex, left):
    paragraph = nodes.paragraph("", "", nodes.Text(after), nodes.math("", "x"), nodes.Text(after))
    assert with_punctuation(paragraph[1]) == tex
    assert [child.astext() for child in paragraph] == [after, "x", left]
