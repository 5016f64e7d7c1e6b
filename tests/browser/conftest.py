from contextlib import ExitStack

import pytest
from playwright.sync_api import sync_playwright

from tools.browser import OFFLINE, chromium, open_notebook, run_all, write_notebook


@pytest.fixture(scope="session")
def browser_installed():
    if not chromium():
        pytest.skip("No browser found. Install Chromium, or run `.venv/bin/playwright install chromium`.")
    return chromium()


@pytest.fixture
def lab(browser_installed, tmp_path):
    """Open a notebook's path, or cells of source, in JupyterLab, and run all of it."""
    with ExitStack() as stack:

        def open_and_run(*cells, **options):
            path = write_notebook(tmp_path, *cells) if isinstance(cells[0], str) else cells[0]
            page = stack.enter_context(open_notebook(path, **options))
            run_all(page)
            return page

        yield open_and_run


@pytest.fixture
def page(browser_installed):
    """A plain page on a screen of twice the usual density."""
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=browser_installed, args=OFFLINE)
        yield browser.new_page(device_scale_factor=2)
        browser.close()
