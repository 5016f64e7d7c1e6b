"""Runs lessons' code, and records every position of their live figures."""

import base64
import contextlib
import hashlib
import io
import json
import os
import tempfile
import time
from concurrent.futures import ProcessPoolExecutor
from importlib.metadata import version
from pathlib import Path
from typing import TypedDict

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


def record_all(programs: dict[str, list[str]]) -> dict[str, list[Recording]]:
    """The live figures of each page, given its code cells. Only what has changed is recorded again."""
    library = [*sorted((ROOT / "nnviz").rglob("*.py")), Path(__file__)]
    common = (
        b"".join(file.read_bytes() for file in library)
        + f"{version('matplotlib')} {version('numpy')}".encode()
    )
    folders = {
        name: CACHE
        / "recordings"
        / f"{name}-{hashlib.sha256(common + repr(cells).encode()).hexdigest()[:12]}"
        for name, cells in programs.items()
    }
    # A process for each page, so that no lesson inherits the settings of another.
    with ProcessPoolExecutor(max_tasks_per_child=1) as pool:
        stale = [name for name, folder in folders.items() if not (folder / "index.json").exists()]
        for job in [pool.submit(record_page, name, programs[name], folders[name]) for name in stale]:
            print(job.result(), flush=True)
    return {name: json.loads((folder / "index.json").read_text()) for name, folder in folders.items()}


def record_page(name: str, cells: list[str], folder: Path) -> str:
    # Under Agg, the figures that are not live are never drawn.
    os.environ.update(MPLBACKEND="agg", TQDM_DISABLE="1", OPENBLAS_NUM_THREADS="1")
    from IPython.core.interactiveshell import InteractiveShell
    from traitlets.config import Config

    from nnviz.widgets.live import OPEN
    from nnviz.widgets.saving import record

    shell = InteractiveShell.instance(config=Config(HistoryManager={"enabled": False}))
    folder.mkdir(parents=True, exist_ok=True)
    recordings: list[Recording] = []
    with tempfile.TemporaryDirectory() as scratch, contextlib.chdir(scratch):
        for number, cell in enumerate(cells):
            earlier = list(OPEN)
            with contextlib.redirect_stdout(io.StringIO()), contextlib.redirect_stderr(io.StringIO()):
                result = shell.run_cell(cell, store_history=True)
            if error := result.error_before_exec or result.error_in_exec:
                raise RuntimeError(f"{name} fails in this cell:\n{cell}") from error
            for live in [figure for figure in OPEN if figure not in earlier]:
                frames, still = (folder / f"{len(recordings)}{suffix}" for suffix in (".js", ".png"))
                still.write_bytes(base64.b64decode(shrink(base64.b64encode(live.png()).decode())))
                frames.write_text(record(live, most=MOST_POSITIONS), encoding="utf-8")
                recordings.append(
                    Recording(
                        cell=number,
                        description=live.description,
                        width=live.width,
                        needs_kernel=bool(live.recordable().note),
                        frames=str(frames),
                        still=str(still),
                    )
                )
    (folder / "index.json").write_text(json.dumps(recordings))  # last, so that it marks a whole recording
    return f"Recorded {name}: {len(recordings)} live figures in {time.process_time():.0f} s"
