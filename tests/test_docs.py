import re
from pathlib import Path

import nbformat
import pytest

import nnviz
from tools.refresh import NOTEBOOKS

ROOT = Path(__file__).parent.parent
PAGES = [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]


def prose(path):
    if path.suffix == ".md":
        return path.read_text(encoding="utf-8")
    return "\n".join(cell.source for cell in nbformat.read(path, 4).cells if cell.cell_type == "markdown")


@pytest.mark.parametrize("page", [p for p in PAGES if "```python" in prose(p)], ids=lambda path: path.name)
def test_examples_run(page, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    namespace = {}
    for example in re.findall(r"```python\n(.*?)```", prose(page), re.DOTALL):
        exec(example, namespace)


@pytest.mark.parametrize("page", PAGES + NOTEBOOKS, ids=lambda path: path.name)
def test_links_lead_somewhere(page):
    for target, anchor in re.findall(r"\]\((?!https?:)([\w./-]*)(?:#([\w-]+))?\)", prose(page)):
        linked = page.parent / target if target else page
        assert linked.exists()
        if anchor:
            headings = re.findall(r"^#+ (.*)", prose(linked), re.MULTILINE)
            assert anchor.lower() in [re.sub(r"[^\w -]", "", h).replace(" ", "-").lower() for h in headings]


def test_each_lesson_links_to_its_neighbors_and_is_in_the_readme():
    for before, after in zip(NOTEBOOKS, NOTEBOOKS[1:]):
        assert f"({after.name})" in prose(before)
        assert f"({before.name})" in prose(after)
    assert all(f"(notebooks/{path.name})" in prose(PAGES[0]) for path in NOTEBOOKS)


def test_every_public_name_is_in_the_reference():
    reference = prose(ROOT / "docs/reference.md")
    assert not [name for name in nnviz.__all__ if not re.search(rf"`[^`\n]*\b{name}\b", reference)]


@pytest.mark.parametrize("path", NOTEBOOKS, ids=lambda path: path.stem)
def test_every_picture_has_a_text_alternative_of_its_own(path):
    texts = []
    for cell in nbformat.read(path, 4).cells:
        pictures = [output for output in cell.get("outputs", []) if "image/png" in output.get("data", {})]
        tags = [tag for tag in cell.metadata.get("tags", []) if tag.startswith("alt:")]
        assert len(tags) == sum("nnviz" not in picture.metadata for picture in pictures), cell.source
        assert all(len(picture.metadata["image/png"].get("alt", "").split()) >= 4 for picture in pictures)
        texts += tags
    assert len(set(texts)) == len(texts)
