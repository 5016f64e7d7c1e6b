"""The website: how long it takes to build, and how quickly its sliders move when it is opened from disk."""

import shutil
import statistics
import time
from collections.abc import Callable, Iterator

from playwright.sync_api import Page, sync_playwright

from . import browser
from .refresh import NOTEBOOKS
from .website import CACHE, ROOT
from .website.build import build

SITE = ROOT / "build/html"


def drags(page: Page) -> Iterator[float]:
    for lesson in NOTEBOOKS:
        page.goto((SITE / f"notebooks/{lesson.stem}.html").as_uri())
        for figure in page.locator(".nnviz-live").all():
            figure.evaluate("figure => figure.scrollIntoView({behavior: 'instant'})")
            page.wait_for_function("figure => figure.dataset.ready", arg=figure.element_handle())
            for slider in figure.locator("input").all():
                slider.evaluate(browser.RECORDER)
                page.wait_for_timeout(100)
                yield slider.evaluate(browser.SWEEP, 500)


def report(row: Callable[..., None]) -> None:
    shutil.rmtree(CACHE / "recordings", ignore_errors=True)
    began = time.perf_counter()
    build(SITE, None)
    print(f"A build from nothing takes {time.perf_counter() - began:.0f} s.\n")
    row("Width, pixels", "Sliders", "Pictures a second: median", "Slowest", "Sliders under 50", header=True)
    with sync_playwright() as playwright:
        chromium = playwright.chromium.launch(executable_path=browser.chromium(), args=browser.OFFLINE)
        for width in (1440, 390):
            rates = list(drags(chromium.new_page(viewport={"width": width, "height": 900})))
            slow = sum(rate < 50 for rate in rates)
            row(width, len(rates), f"{statistics.median(rates):.0f}", f"{min(rates):.0f}", slow)
