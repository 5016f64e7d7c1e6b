"""The ways from a page to a running notebook: Colab, Binder, and the reader's own computer."""

import copy
import os
import posixpath
import re
from dataclasses import dataclass
from pathlib import Path
from typing import Self
from urllib.parse import quote

import nbformat
from nbformat import NotebookNode

from .links import relink

COLAB_BRANCH = (
    "colab-copies"  # Colab opens notebooks only from a repository, so the workflow pushes them here
)


@dataclass(frozen=True)
class Repository:
    name: str  # owner/name, on GitHub
    commit: str

    @classmethod
    def from_environment(cls) -> Self | None:
        """GitHub Actions sets these variables. Without them there is no address, and so no buttons."""
        name = os.environ.get("GITHUB_REPOSITORY")
        if not name or os.environ.get("GITHUB_SERVER_URL", "https://github.com") != "https://github.com":
            return None
        if not re.fullmatch(r"[\w-]+/[\w.-]+", name):
            raise SystemExit(f"GITHUB_REPOSITORY must have the form owner/name, and it is {name!r}.")
        return cls(name, os.environ.get("GITHUB_SHA", "HEAD"))

    @property
    def url(self) -> str:
        return f"https://github.com/{self.name}"

    def colab(self, lesson: str) -> str:
        return f"https://colab.research.google.com/github/{self.name}/blob/{COLAB_BRANCH}/{lesson}"

    def binder(self, lesson: str) -> str:
        path = quote(f"lab/tree/notebooks/{lesson}", safe="")
        return f"https://mybinder.org/v2/gh/{self.name}/{self.commit}?urlpath={path}"


def button(label: str, url: str) -> str:
    return f'<a class="launch" href="{url}">{label}</a> '


def online_buttons(lesson: str, repository: Repository | None) -> str:
    if repository is None:
        return ""
    return button("Open in Colab", repository.colab(lesson)) + button(
        "Open in Binder", repository.binder(lesson)
    )


def ways_to_run(lesson: str, repository: Repository | None) -> str:
    """The links from a lesson's page to a kernel."""
    return f"<span>{online_buttons(lesson, repository)}{button('Run on your computer', '../run.html')}</span>"


def colab_copy(lesson: NotebookNode, repository: Repository) -> NotebookNode:
    """The lesson after a cell that installs nnviz, with links and folds that work in Colab."""

    def absolute(target: str) -> str:
        place = posixpath.normpath(f"notebooks/{target}")
        if place.startswith("notebooks/"):
            return repository.colab(Path(place).name)
        return f"{repository.url}/blob/{repository.commit}/{place}"

    notebook = copy.deepcopy(lesson)
    for cell in notebook.cells:
        if cell.cell_type == "markdown":
            cell.source = relink(cell.source, absolute)
        elif "hide-input" in cell.metadata.get("tags", []):
            cell.source = "# @title " + cell.source.removeprefix("# ")
            cell.metadata.cellView = "form"
    install = f'%pip install --quiet "nnviz-backprop @ {repository.url}/archive/{repository.commit}.zip"'
    notebook.cells.insert(0, nbformat.v4.new_code_cell(f"# Run this first.\n{install}", id="install"))
    return notebook
