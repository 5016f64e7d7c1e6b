"""Runs lessons' code, and records every position of their live figures."""

import base64
import hashlib
import io
import json
import os
import shutil
import tempfile
import time
from concurrent.futures import ProcessPoolExecutor
from contextlib import chdir, redirect_stderr, redirect_stdout
from importlib.metadata import version
from pathlib import Path
from typing import TypedDict

import matplotlib
from IPython.core.interactiveshell import InteractiveShell
from traitlets.config import Config

from nnviz.widgets.live import OPEN, LiveFigure
from nnviz.widgets.saving import record

from ..refresh import shrink
from . import CACHE, ROOT

MOST_POSITIONS = 1500  # a figure with more is recorded in coarser steps


class Recording(TypedDict):
    cell: int  # which of the code cells shows it
    description: str
    width: int
    needs_kernel: bool  # for some of what it can do
    frames: str  # a file in the cache
    still: str  # another


def cache_folder(name: str, cells: list[str]) -> Path:
    """Named for all that a page's frames depend on."""
    digest = hashlib.sha256(repr([cells, CACHE, version("matplotlib"), version("numpy")]).encode())
    for file in [*sorted((ROOT / "nnviz").rglob("*.py")), Path(__file__)]:
        digest.update(file.read_bytes())
    return CACHE / "recordings" / name / digest.hexdigest()[:12]


def record_all(programs: dict[str, list[str]]) -> dict[str, list[Recording]]:
    """The live figures of each page, given its code cells. Only what has changed is recorded again."""
    folders = {name: cache_folder(name, cells) for name, cells in programs.items()}
    os.environ["OPENBLAS_NUM_THREADS"] = "1"  # every core has a lesson of its own
    # A process for each page, so that no lesson inherits the settings of another.
    with ProcessPoolExecutor(max_tasks_per_child=1) as pool:
        stale = [name for name, folder in folders.items() if not (folder / "index.json").exists()]
        for job in [pool.submit(record_page, name, programs[name], folders[name]) for name in stale]:
            print(job.result(), flush=True)
    return {name: json.loads((folder / "index.json").read_text()) for name, folder in folders.items()}


def record_figure(live: LiveFigure, cell: int, stem: Path) -> Recording:
    frames, still = stem.with_suffix(".js"), stem.with_suffix(".png")
    still.write_bytes(base64.b64decode(shrink(base64.b64encode(live.png()).decode())))
    frames.write_text(record(live, most=MOST_POSITIONS), encoding="utf-8")
    return Recording(
        cell=cell,
        description=live.description,
        width=live.width,
        needs_kernel=bool(live.note),
        frames=str(frames),
        still=str(still),
    )


def record_page(name: str, cells: list[str], folder: Path) -> str:
    matplotlib.use("agg")  # under which the figures that are not live are never drawn
    shell = InteractiveShell.instance(config=Config(HistoryManager={"enabled": False}))
    shutil.rmtree(folder.parent, ignore_errors=True)  # the page's earlier recordings
    folder.mkdir(parents=True)
    recordings: list[Recording] = []
    with tempfile.TemporaryDirectory() as scratch, chdir(scratch):
        for number, cell in enumerate(cells):
            earlier = list(OPEN)
            with redirect_stdout(io.StringIO()), redirect_stderr(io.StringIO()):
                result = shell.run_cell(cell, store_history=True)
            if error := result.error_before_exec or result.error_in_exec:
                raise RuntimeError(f"{name} fails in this cell:\n{cell}") from error
            for live in [figure for figure in OPEN if figure not in earlier]:
                recordings.append(record_figure(live.recordable(), number, folder / str(len(recordings))))
    (folder / "index.json").write_text(json.dumps(recordings))  # last, so that it marks a whole recording
    return f"Recorded {name} in {time.process_time():.0f} s"
