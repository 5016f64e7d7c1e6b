"""Drives a private JupyterLab in headless Chromium, for the browser tests and the benchmark.

`python -m tools.browser NOTEBOOK FOLDER` runs a notebook, times each slider and photographs each widget.
"""

import json
import os
import secrets
import shutil
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import nbformat
from playwright.sync_api import Locator, Page, sync_playwright

from .refresh import METADATA

HOOK = Path(__file__).parent.parent / "nnviz/widgets/presave.json"
OFFLINE = [
    "--disable-background-networking",
    "--disable-gpu",
    "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1",
]
SETTINGS = {
    "apputils-extension/notification": {"fetchNews": "false", "checkForUpdates": False},
    "docmanager-extension/plugin": {"autosave": False},
    "notebook-extension/tracker": {"windowingMode": "none"},
}
# Notes the time of each screen frame that has a new picture, and counts those that have none.
RECORDER = """control => {
  const host = control.getRootNode().host ?? control, cell = host.closest('.jp-OutputArea') ?? host;
  cell.scrollIntoView({block: 'center'});
  const log = window.log = {pictures: [], blanks: 0, pressed: 0};
  const canvas = CanvasRenderingContext2D.prototype, original = window.drawImage ??= canvas.drawImage;
  canvas.drawImage = function (...all) { this.canvas.version = Date.now(); original.apply(this, all); };
  window.addEventListener('keydown', event => log.pressed = event.timeStamp, true);
  let previous;
  const look = () => {
    const ours = (cell.querySelector('.nnviz-live') ?? cell).shadowRoot?.querySelector('svg');
    const picture = ours ?? [...cell.querySelectorAll('img, canvas')]
      .find(e => e.clientHeight > 100 && (e.src || e.version));
    const version = picture?.dataset.shown || picture?.version || (picture?.complete && picture.src);
    if (!picture) log.blanks++;
    if (version && version !== previous) { previous = version; log.pictures.push(performance.now()); }
  };
  // A message posted from a frame's callbacks arrives after that frame has been laid out and painted.
  const {port1, port2} = new MessageChannel();
  port1.onmessage = look;
  const everyFrame = () => {
    if (window.log !== log) return;
    port2.postMessage(0);
    requestAnimationFrame(everyFrame);
  };
  everyFrame();
}"""
# The page makes the moves itself, one for each screen frame, as a hand would: there and back again.
SWEEP = """async (handle, duration) => {
  const track = (handle.closest('.noUi-target') ?? handle).getBoundingClientRect();
  const last = Number(handle.max ?? handle.ariaValueMax), start = Number(handle.value ?? handle.ariaValueNow);
  const began = performance.now(), before = log.pictures.length, first = start < last / 2 ? 1 : -1;
  let index = start, direction = first;
  while (performance.now() - began < duration) {
    if (index + direction < 0 || index + direction > last) direction = -direction;
    index += direction;
    if (handle.type === 'range') {
      handle.value = index;
      handle.dispatchEvent(new Event('input'));
    } else {
      const place = {clientX: track.left + track.width * index / last, clientY: track.top};
      document.body.dispatchEvent(new MouseEvent('mousemove', {...place, buttons: 1, bubbles: true}));
    }
    await new Promise(requestAnimationFrame);
  }
  return 1000 * (log.pictures.length - before) / (performance.now() - began);
}"""
# Holds back each message to the kernel, as distance would.
DELAY = """{
  const send = WebSocket.prototype.send;
  WebSocket.prototype.send = function (data) {
    if (window.delay) setTimeout(() => send.call(this, data), window.delay); else send.call(this, data);
  };
}"""


def chromium() -> str | None:
    """The system's Chromium or Chrome, or else Playwright's own, if it has been installed."""
    if found := next(
        filter(None, map(shutil.which, ["chromium", "chromium-browser", "google-chrome"])), None
    ):
        return found
    with sync_playwright() as playwright:
        return shutil.which(playwright.chromium.executable_path)


def write_notebook(folder: Path, *sources: str) -> Path:
    cells, path = [nbformat.v4.new_code_cell(source) for source in sources], folder / "scratch.ipynb"
    nbformat.write(nbformat.v4.new_notebook(cells=cells, metadata=METADATA), path)
    return path


@contextmanager
def serve(folder: Path) -> Iterator[str]:
    """Serve `folder` on loopback, with a token and with settings of its own. Yields a URL to format."""
    home, token = folder / ".jupyter", secrets.token_hex(16)
    for name, settings in SETTINGS.items():
        file = home / "@jupyterlab" / f"{name}.jupyterlab-settings"
        file.parent.mkdir(parents=True, exist_ok=True)
        file.write_text(json.dumps(settings))
    (home / "jupyter_server_config.d").mkdir()
    shutil.copy(HOOK, home / "jupyter_server_config.d")  # as installing nnviz does
    places = [
        "JUPYTER_CONFIG",
        "JUPYTER_DATA",
        "JUPYTER_RUNTIME",
        "JUPYTERLAB_SETTINGS",
        "JUPYTERLAB_WORKSPACES",
    ]
    env = os.environ | {f"{place}_DIR": str(home) for place in places} | {"JUPYTER_TOKEN": token}
    flags = "--no-browser --allow-root --ip=127.0.0.1 --port=0 --expose-app-in-browser"
    flags += " --LabApp.extension_manager=readonly --LabApp.news_url=None"
    with (home / "log").open("w") as log:
        command = [sys.executable, "-m", "jupyterlab", *flags.split()]
        server = subprocess.Popen(command, cwd=folder, env=env, stdout=log, stderr=log)
    try:
        deadline = time.monotonic() + 90
        while not (info := next((f.read_text() for f in home.glob("jpserver-*.json")), "")):
            if server.poll() is not None or time.monotonic() > deadline:
                raise RuntimeError(f"JupyterLab did not start:\n{(home / 'log').read_text()}")
            time.sleep(0.1)
        yield f"{json.loads(info)['url']}lab/tree/{{}}?token={token}"
    finally:
        server.terminate()
        server.wait(60)


@contextmanager
def open_notebook(
    notebook: Path, density: float = 1, height: int = 900, touch: bool = False
) -> Iterator[Page]:
    """A page that shows a copy of the notebook, with its kernel ready and nothing run."""
    executable = chromium()
    with (
        tempfile.TemporaryDirectory() as folder,
        serve(Path(folder)) as url,
        sync_playwright() as playwright,
    ):
        shutil.copy(notebook, folder)
        browser = playwright.chromium.launch(executable_path=executable, args=OFFLINE)
        page = browser.new_page(
            viewport={"width": 1440, "height": height}, device_scale_factor=density, has_touch=touch
        )
        page.add_init_script(DELAY)
        page.set_default_timeout(120_000)
        page.goto(url.format(notebook.name))
        page.wait_for_selector(".jp-Notebook .jp-Cell")
        wait_for_kernel(page)
        yield page
        browser.close()


def wait_for_kernel(page: Page) -> None:
    idle = "jupyterapp.shell.currentWidget?.sessionContext?.session?.kernel?.status === 'idle'"
    waiting = "[...document.querySelectorAll('.jp-InputPrompt')].some(e => e.textContent.includes('*'))"
    page.wait_for_function(f"{idle} && !{waiting}", polling=100)


def run_all(page: Page) -> None:
    page.evaluate("async () => { await jupyterapp.commands.execute('notebook:run-all-cells'); }")
    wait_for_kernel(page)
    page.wait_for_function("!document.body.innerText.includes('Loading widget')", polling=100)
    page.wait_for_timeout(1000)


def command(page: Page, name: str, cell: int | None = None) -> None:
    """Give one of JupyterLab's commands, with this cell selected."""
    page.evaluate(
        """async ([name, cell]) => {
          const notebook = [...jupyterapp.shell.widgets('main')].find(widget => widget.sessionContext);
          jupyterapp.shell.activateById(notebook.id);
          if (cell !== null) notebook.content.activeCellIndex = cell;
          notebook.content.deselectAll();
          await jupyterapp.commands.execute(name);
        }""",
        [name, cell],
    )


def sliders(page: Page) -> list[Locator]:
    return page.locator(".jp-Notebook .slider input:enabled").all()


def record(control: Locator) -> None:
    """Start the page's `log` of the pictures in this control's cell."""
    control.evaluate(RECORDER)
    settle(control.page)


def settle(page: Page, quiet: int = 500) -> None:
    page.wait_for_function(f"performance.now() - (log.pictures.at(-1) ?? 0) > {quiet}", polling=40)


def key_to_picture(handle: Locator, presses: int = 20) -> float:
    """The median milliseconds from an arrow key to the next picture."""
    page, delays = handle.page, []
    record(handle)
    handle.focus()
    page.wait_for_timeout(1000)
    at_top = handle.evaluate("h => (h.value ?? h.ariaValueNow) === (h.max ?? h.ariaValueMax)")
    keys = ["ArrowLeft", "ArrowRight"] if at_top else ["ArrowRight", "ArrowLeft"]
    for press in range(presses + 2):
        seen = page.evaluate("log.pictures.length")
        page.keyboard.press(keys[press % 2])
        page.wait_for_function(f"log.pictures.length > {seen}", polling=100, timeout=20_000)
        delays.append(page.evaluate(f"log.pictures[{seen}] - log.pressed"))
        settle(page, 120 + 7 * press % 17)  # so that presses do not keep time with the screen
    return statistics.median(delays[2:])


def drag(handle: Locator, seconds: float = 1.0) -> float:
    """Point at a slider, take hold of it half a second later, and return the pictures a second in a drag."""
    page = handle.page
    record(handle)
    handle.hover()
    page.wait_for_timeout(500)
    if handle.get_attribute("type") != "range":
        page.mouse.down()
    rate = handle.evaluate(SWEEP, 1000 * seconds)
    page.mouse.up()
    settle(page)
    return rate


if __name__ == "__main__":
    path, shots = map(Path, sys.argv[1:])
    with open_notebook(path) as lab:
        run_all(lab)
        for index, output in enumerate(lab.locator(".jp-OutputArea-output:has(.nnviz-live)").all()):
            output.screenshot(path=shots / f"{path.stem}_{index}.png")
        for control in sliders(lab):
            print(f"{control.get_attribute('aria-label')}: {key_to_picture(control, 8):.0f} ms")
