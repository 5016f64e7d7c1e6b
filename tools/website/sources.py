"""Lays out what Sphinx reads: the course's own files, with recordings in place of their stills."""

import base64
import os
import re
import shutil
from pathlib import Path

import nbformat
from nbformat import NotebookNode

from ..refresh import NOTEBOOKS
from . import HERE, ROOT
from .launch import Repository, online_buttons, ways_to_run
from .links import relink, targets
from .pictures import Pictures
from .recordings import Recording

README = ROOT / "README.md"
FRONT_FIGURE = """
from nnviz import datasets, examples
from nnviz.widgets import learning_rate_slider

_ = learning_rate_slider(examples.worked(), *datasets.xor(), shuffle=False)
"""
ANIMATION = re.compile(r"^!\[.*\]\(docs/pictures/slider\.gif\)$", re.MULTILINE)
ONLINE = """## In your browser

Each lesson has these buttons at its top. Colab needs a Google account, and keeps your work once you save a
copy. Binder needs no account, takes a few minutes to start, and forgets your work when you leave.

<p>{buttons}</p>"""


def code_cells(notebook: NotebookNode) -> list[NotebookNode]:
    return [cell for cell in notebook.cells if cell.cell_type == "code"]


def folded(cell: NotebookNode) -> dict[str, object]:
    """As in Jupyter, what shows of a folded cell is the comment that it opens with."""
    comment = cell.source.partition("\n")[0].removeprefix("# ")
    prompt = {"code_prompt_show": f"{comment} (show the code)"}
    return {"tags": ["hide-input"], "mystnb": prompt}  # the other tags would become class names


def html_output(html: str) -> NotebookNode:
    return nbformat.v4.new_output("display_data", {"text/html": html})


def needs_kernel(purpose: str, ways: str) -> str:
    return f'<p class="kernel">{purpose}, you need a running notebook. {ways}</p>'


def contents(caption: str, pages: list[str]) -> str:
    return "\n".join(["```{toctree}", f":caption: {caption}", ":hidden:", *pages, "```"])


class Sources:
    """Writes pages to `folder`, and the pictures that they show straight to `site`."""

    def __init__(self, folder: Path, site: Path, repository: Repository | None) -> None:
        self.folder, self.site, self.repository = folder, site, repository

    def write(self, place: str | Path, text: str) -> None:
        (self.folder / place).parent.mkdir(parents=True, exist_ok=True)
        (self.folder / place).write_text(text, encoding="utf-8")

    def linked(self, markdown: str, origin: Path) -> str:
        """The text of the file `origin`, with each link leading to a page of the site."""

        def to_page(target: str) -> str:
            file = (origin.parent / target).resolve()
            place = file.relative_to(ROOT.resolve())
            if place == Path("README.md"):
                place = Path("index.md")
            elif file.suffix in (".png", ".gif", ".svg", ".pdf"):
                (self.folder / place).parent.mkdir(parents=True, exist_ok=True)
                shutil.copy(file, self.folder / place)
            elif file.suffix not in (".md", ".ipynb"):
                place = self.listing(place)
            return Path(os.path.relpath(ROOT / place, origin.parent)).as_posix()

        return relink(markdown, to_page)

    def listing(self, place: Path) -> Path:
        """A page that shows a source file."""
        language = "python" if place.suffix == ".py" else "text"
        code, page = (ROOT / place).read_text(encoding="utf-8"), Path(f"{place}.md")
        self.write(page, f"---\norphan: true\n---\n# `{place.as_posix()}`\n\n`````{language}\n{code}`````\n")
        return page

    def manual(self) -> list[str]:
        """Returns the manual's pages: those that the README links to in its order, and then the rest."""
        files = sorted([*ROOT.glob("docs/*.md"), *ROOT.glob("CHANGELOG.md")])
        pages = {file.relative_to(ROOT).as_posix(): file for file in files}
        for page, file in pages.items():
            self.write(page, self.linked(file.read_text(encoding="utf-8"), file))
        linked = [page for page in targets(README.read_text(encoding="utf-8")) if page in pages]
        return list(dict.fromkeys([*linked, *pages]))

    def front_page(self, figure: Recording, manual: list[str]) -> None:
        """The README, with the live slider in place of its animation."""
        title, rest = ANIMATION.sub("", README.read_text(encoding="utf-8")).split("\n", maxsplit=1)
        parts = [
            title,
            "This network is learning XOR. Drag its learning rate, and see what becomes of it.",
            Pictures(self.site, Path("index.html")).live(figure, note=""),
            f'<a class="launch first" href="notebooks/{NOTEBOOKS[0].stem}.html">Start with lesson 01</a>',
            self.linked(rest, README),
            contents("Lessons", [f"notebooks/{lesson.stem}" for lesson in NOTEBOOKS]),
            contents("Manual", ["run.md", *manual]),
        ]
        self.write("index.md", "\n\n".join(parts))

    def run_page(self, wheel: str) -> None:
        buttons = online_buttons(NOTEBOOKS[0].name, self.repository)
        online = ONLINE.format(buttons=buttons) if buttons else ""
        self.write("run.md", (HERE / "run.md").read_text(encoding="utf-8").format(online=online, wheel=wheel))

    def lesson(self, path: Path, recordings: list[Recording]) -> None:
        notebook = nbformat.read(path, as_version=4)
        pictures, ways = Pictures(self.site, path.relative_to(ROOT)), ways_to_run(path.name, self.repository)
        for number, cell in enumerate(code_cells(notebook)):
            figures = [recording for recording in recordings if recording["cell"] == number]
            if len(figures) != sum("nnviz" in output.get("metadata", {}) for output in cell.outputs):
                raise SystemExit(f"The outputs stored in {path.name} are out of date. Run `make notebooks`.")
            cell.outputs = [shown(output, figures, pictures, ways) for output in cell.outputs]
            cell.metadata = folded(cell) if "hide-input" in cell.metadata.get("tags", []) else {}
        for cell in notebook.cells:
            if cell.cell_type == "markdown":
                cell.source = self.linked(cell.source, path)
        purpose = "The sliders work here. To change the code" if recordings else "To change the code"
        banner = needs_kernel(purpose, ways)
        title, rest = notebook.cells[0].source.split("\n", maxsplit=1)
        notebook.cells[0].source = f"{title}\n\n{banner}\n\n{rest}"
        self.write(path.relative_to(ROOT), nbformat.writes(notebook))


def shown(output: NotebookNode, figures: list[Recording], pictures: Pictures, ways: str) -> NotebookNode:
    """What the page shows for a stored output. A live figure uses up the first of `figures`."""
    if "nnviz" in output.get("metadata", {}):
        figure = figures.pop(0)
        note = f'<p slot="note" class="kernel">{ways}</p>' if figure["needs_kernel"] else ""
        return html_output(pictures.live(figure, note))
    if png := output.get("data", {}).get("image/png"):
        about = output.metadata.get("image/png", {})
        return html_output(pictures.still(base64.b64decode(png), about.get("alt", ""), about.get("width")))
    if "not tried yet" in output.get("text", ""):
        return html_output(needs_kernel("To have your answer checked", ways))
    return output
