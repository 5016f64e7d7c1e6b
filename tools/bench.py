"""Time every feature beside its peers, and print Markdown tables: `python -m tools.bench [SECTION ...]`."""

import os
import subprocess
import sys
import time
import tracemalloc
from collections.abc import Callable, Mapping, Sequence
from importlib import import_module

os.environ.update(OPENBLAS_NUM_THREADS="1", OMP_NUM_THREADS="1")  # before NumPy loads
os.environ["TQDM_DISABLE"] = "1"

SECTIONS = ["training", "autodiff", "plots", "diagrams", "imports", "lessons", "sliders", "website"]
Cases = Mapping[str, Mapping[str, Callable[[], object]]]


def row(*cells: object, header: bool = False) -> None:
    print("|", " | ".join(map(str, cells)), "|", flush=True)
    if header:
        print("|---" * len(cells) + "|")


def seconds(work: Callable[[], object]) -> tuple[float, float]:
    """Of processor time, and by the clock."""
    processor, clock = time.process_time(), time.perf_counter()
    work()
    return time.process_time() - processor, time.perf_counter() - clock


def ratio(theirs: Sequence[float], ours: Sequence[float]) -> str:
    processor, clock = (a / b for a, b in zip(theirs, ours))
    shown = [f"{r:.2g}×" if r < 1 else f"{r:.1f}×" for r in (processor, clock)]
    return f"{shown[0]} ({shown[1]} by the clock)" if clock < 0.9 * processor else shown[0]


def peak_megabytes(work: Callable[[], object]) -> float:
    tracemalloc.start()
    work()
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    return peak / 1e6


def compare(cases: Cases) -> None:
    """Contestants take turns, so that a busy moment hits them all alike, and each one's best time counts."""
    row("Work", "nnviz, ms", "Peak MB", "Peer: its time ÷ nnviz's", header=True)
    for name, contestants in cases.items():
        warm_up = sum(seconds(work)[1] for work in contestants.values())
        count = max(3, min(15, int(30 / warm_up)))
        rounds = [[seconds(work) for work in contestants.values()] for _ in range(count)]
        best = {who: list(map(min, zip(*turns))) for who, turns in zip(contestants, zip(*rounds))}
        ours = best.pop("nnviz")
        peers = ", ".join(f"{peer} {ratio(theirs, ours)}" for peer, theirs in best.items())
        row(name, f"{1000 * ours[0]:,.0f}", f"{peak_megabytes(contestants['nnviz']):.1f}", peers)


def imports() -> None:
    row("Statement", "ms, in a new interpreter", header=True)
    for module in ("numpy", "nnviz", "nnviz.diagram", "nnviz.widgets", "sklearn.neural_network", "torch"):
        code = f"import time; t = time.perf_counter(); import {module}; print(time.perf_counter() - t)"
        times = [float(subprocess.check_output([sys.executable, "-c", code])) for _ in range(5)]
        row(f"`import {module}`", f"{1000 * min(times):,.0f}")


def lessons() -> None:
    import nbformat

    from .refresh import NOTEBOOKS, execute

    times = [seconds(lambda: execute(nbformat.read(path, 4), path.parent))[1] for path in NOTEBOOKS]  # noqa: B023
    row("Lesson", *(path.name[:2] for path in NOTEBOOKS), "All", header=True)
    row("Run All, s", *(f"{t:.1f}" for t in [*times, sum(times)]))


def main(sections: list[str]) -> None:
    for section in sections or SECTIONS:
        print(f"\n## {section.capitalize()}\n")
        if section in ("imports", "lessons"):
            globals()[section]()
        elif section in ("sliders", "website"):
            import_module(f"tools.bench_{section}").report(row)
        else:
            compare(import_module(f"tools.bench_{section}").cases())


if __name__ == "__main__":
    main(sys.argv[1:])
