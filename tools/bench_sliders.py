"""Live figures in real JupyterLab, and the same three panels through `interact` and ipympl."""

import statistics
import tempfile
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path

from playwright.sync_api import Locator, Page

from . import browser
from .refresh import NOTEBOOKS

OURS = """
import ipywidgets, matplotlib.pyplot as plt
from nnviz import datasets, examples
from nnviz.widgets import learning_rate_slider
from nnviz.widgets.rate_slider import SIZE, panels

X, t = datasets.xor()
live = learning_rate_slider(examples.worked(), X, t)

def build(dpi):  # the peers are spared the layout, as well as the training
    figure = plt.figure(figsize=SIZE, dpi=dpi)
    axes = [figure.add_axes(ax.get_position(original=True)) for ax in live.axes]
    return figure, panels(axes, live.run, live.rates, X, t)
"""
INTERACT = """
%config InlineBackend.print_figure_kwargs = {"bbox_inches": None}
def show(member):
    figure, redraw = build(100 * DENSITY)
    redraw(member, 5000)
    plt.show()

_ = ipywidgets.interact(show, member=ipywidgets.IntSlider(17, max=40))
"""
IPYMPL = """
%matplotlib widget
with plt.ioff():
    figure, redraw = build(100)  # ipympl multiplies this by the screen's density
redraw(17, 5000)
control = ipywidgets.IntSlider(17, max=40)
control.observe(lambda change: (redraw(change.new, 5000), figure.canvas.draw_idle()), "value")
ipywidgets.VBox([control, figure.canvas])
"""
# A step with no pointer or focus to announce it.
UNANNOUNCED = """input => {
  log.pressed = performance.now();
  input.stepDown();
  input.dispatchEvent(new Event('input'));
}"""
DISTANCE = 100  # milliseconds added to each round trip
PLAYGROUNDS = {"2-4-1": "first run", "2-8-8-1": "spiral solved"}


@contextmanager
def running(*cells: str, density: int = 1) -> Iterator[Page]:
    with tempfile.TemporaryDirectory() as folder:
        notebook = browser.write_notebook(Path(folder), f"DENSITY = {density}", *cells)
        with browser.open_notebook(notebook, density) as page:
            browser.run_all(page)
            yield page


def distant_drag(handle: Locator) -> float:
    handle.page.wait_for_timeout(2000)  # for the last row to come in
    handle.page.evaluate(f"window.delay = {DISTANCE}")
    rate = browser.drag(handle, 1.5)
    handle.page.evaluate("window.delay = 0")
    return rate


def unvisited(page: Page) -> float:
    """Milliseconds to a picture that was not asked for ahead. Each step is in a new row."""
    sliders, delays = browser.sliders(page), []
    browser.record(sliders[0])
    for step in range(15):
        seen = page.evaluate("log.pictures.length")
        sliders[step % 2].evaluate(UNANNOUNCED)
        page.wait_for_timeout(1500)
        delays.append(page.evaluate(f"log.pictures[{seen}] - log.pressed"))
    return statistics.median(delays)


def ours(density: int) -> tuple[float, float, float, float]:
    """Each drag is along a row that has not been seen."""
    with running(OURS, density=density) as page:
        rate, epoch = browser.sliders(page)
        new, near = unvisited(page), browser.drag(rate, 1.5)
        epoch.fill("30")
        far = distant_drag(rate)
        return browser.key_to_picture(rate, 30), new, near, far


def peer(source: str, density: int) -> tuple[float, float, float, float]:
    """A peer keeps nothing, so every position is new to it."""
    with running(OURS, source, density=density) as page:
        handle = page.locator(".noUi-handle").last
        delay = browser.key_to_picture(handle, 15)
        return delay, delay, browser.drag(handle, 1.5), distant_drag(handle)


def playing(preset: str) -> float:
    """The playground's pictures a second, over five seconds of play."""
    with running(f"from nnviz.widgets import playground\nplayground(preset={preset!r})") as page:
        play = page.locator(".jp-OutputArea button", has_text="Play").first
        browser.record(play)
        play.click()
        page.wait_for_timeout(5000)
        return page.evaluate("1000 * (log.pictures.length - 2) / (log.pictures.at(-1) - log.pictures[1])")


def peers(row: Callable[..., None]) -> None:
    columns = "Key to picture, ms", "÷ nnviz's", "A new position, ms", "Pictures a second in a drag"
    row("Screen density", "Way", *columns, f"The same, {DISTANCE} ms away", header=True)
    for density in (2, 1):
        results = {
            "nnviz": ours(density),
            "`interact`": peer(INTERACT, density),
            "ipympl": peer(IPYMPL, density),
        }
        for name, (delay, *others) in results.items():
            ratio = delay / results["nnviz"][0]
            row(f"{density}×", name, f"{delay:.0f}", f"{ratio:.1f}×", *(f"{n:.0f}" for n in others))


def playgrounds(row: Callable[..., None]) -> None:
    row("Playground", "Pictures a second in play", header=True)
    for name, preset in PLAYGROUNDS.items():
        row(name, f"{playing(preset):.0f}")


def lessons(row: Callable[..., None], paths: list[Path] = NOTEBOOKS) -> None:
    """The distant drag comes first, while the slider's row is still to be fetched."""
    columns = "Key to picture, ms", "Pictures a second in a drag", f"A first drag, {DISTANCE} ms away"
    row("Lesson, slider by slider", *columns, header=True)
    for path in paths:
        with browser.open_notebook(path) as page:
            browser.run_all(page)
            results = []
            for control in page.locator(".nnviz-live input:enabled").all():
                far = distant_drag(control)
                results.append((browser.key_to_picture(control, 6), browser.drag(control), far))
            if results:
                row(path.name[:2], *(", ".join(f"{n:.0f}" for n in column) for column in zip(*results)))


def report(row: Callable[..., None]) -> None:
    for table in peers, playgrounds, lessons:
        table(row)
        print()
