"""The steps of a build, in order."""

import shutil
import tempfile
from pathlib import Path

import nbformat
from hatchling.builders.wheel import WheelBuilder
from sphinx.cmd.build import build_main as sphinx

from nnviz.widgets.saving import page_script

from ..refresh import NOTEBOOKS
from . import HERE, ROOT
from .launch import Repository, colab_copy
from .recordings import record_all
from .sources import FRONT_FIGURE, Sources, code_cells


def build(site: Path, repository: Repository | None) -> None:
    """Replace the folder `site` by a new build. A build that fails leaves the last one as it was."""
    if site.exists() and any(site.iterdir()) and not (site / "_static/live.js").exists():
        raise SystemExit(
            f"{site} holds files that are not this website's. Remove it, or name another folder."
        )
    lessons = {path: nbformat.read(path, as_version=4) for path in NOTEBOOKS}
    programs = {path.stem: [cell.source for cell in code_cells(lesson)] for path, lesson in lessons.items()}
    recordings = record_all(programs | {"index": [FRONT_FIGURE]})

    with tempfile.TemporaryDirectory() as scratch:
        new = Path(scratch, "site")
        sources = Sources(Path(scratch, "sources"), new, repository)
        (new / "_static").mkdir(parents=True)
        (new / "_static/live.js").write_text(page_script(), encoding="utf-8")
        (wheel,) = WheelBuilder(str(ROOT)).build(directory=str(new), versions=["standard"])
        sources.front_page(recordings["index"][0], sources.manual())
        sources.run_page(Path(wheel).name)
        for path, lesson in lessons.items():
            sources.lesson(path, recordings[path.stem])
            if repository:
                (new / "colab").mkdir(exist_ok=True)
                nbformat.write(colab_copy(lesson, repository), new / "colab" / path.name)

        options = ["--quiet", "--fail-on-warning", f"--conf-dir={HERE}", f"--doctree-dir={scratch}/doctrees"]
        if sphinx([*options, str(sources.folder), str(new)]):
            raise SystemExit("The website was not built, because of the faults above.")
        shutil.rmtree(site, ignore_errors=True)
        shutil.copytree(new, site)
