"""How live figures get along with the notebook's cells, and with Interrupt."""

import threading
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from IPython import get_ipython

OPEN: list[Any] = []  # the figures on show in this kernel
RUNNING: set[int] = set()  # the threads that are running a cell
TURN = threading.Condition()


@contextmanager
def between_cells() -> Iterator[None]:
    """JupyterLab calls widgets back on a second thread, and matplotlib is not safe on two at once."""
    with TURN:
        TURN.wait_for(lambda: not RUNNING or threading.get_ident() in RUNNING)
        yield


def watch(figure: Any) -> None:
    """Look after a figure that the running cell is about to display."""
    shell = get_ipython()
    figure.cell = getattr(shell, "parent_header", {}).get("metadata", {}).get("cellId")
    OPEN.append(figure)
    if _before_cell not in shell.events.callbacks["pre_run_cell"]:
        shell.events.register("pre_run_cell", _before_cell)
        shell.events.register("post_run_cell", _after_cell)
        if threading.current_thread() is threading.main_thread():
            RUNNING.add(threading.get_ident())


def _before_cell(info: Any) -> None:
    RUNNING.add(threading.get_ident())
    with TURN:  # waits for the frame that is being drawn, if any
        for figure in [figure for figure in OPEN if info.cell_id and figure.cell == info.cell_id]:
            figure.close()
        for figure in OPEN:
            figure.come_back()


def _after_cell(result: Any) -> None:
    with TURN:
        RUNNING.discard(threading.get_ident())
        TURN.notify_all()
        if result and isinstance(result.error_in_exec, KeyboardInterrupt):
            interrupt()
        for figure in OPEN:
            figure.forget()  # the cell may have changed what its redraw reads
    if kernel := getattr(get_ipython(), "kernel", None):
        kernel.saved_sigint_handler = interrupt  # an idle kernel would ignore Interrupt


def interrupt(*_signal: object) -> None:
    """Only leaves word for the next tick, since a signal may come in the middle of anything."""
    for figure in OPEN:
        figure.interrupted = figure.playing
