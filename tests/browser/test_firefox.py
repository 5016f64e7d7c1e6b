import io
import json

import numpy as np
import pytest
from PIL import Image

from tools import firefox
from tools.browser import serve, write_notebook

SLIDER = """
from nnviz import datasets, examples
from nnviz.widgets import learning_rate_slider
learning_rate_slider(examples.worked(), *datasets.xor())
"""
FIND = "document.querySelector('.nnviz-live')?.shadowRoot.querySelector"
RIGHT = "\ue014"


@pytest.mark.skipif(not firefox.PROGRAM, reason="Firefox is not installed.")
def test_the_rate_slider_follows_keys_and_a_drag_in_firefox(tmp_path):
    notebook = write_notebook(tmp_path, SLIDER)
    with serve(tmp_path) as url, firefox.open_tab() as tab:

        def box(selector):
            found = json.loads(tab.evaluate(f"JSON.stringify({FIND}('{selector}').getBoundingClientRect())"))
            return {name: round(found[name]) for name in ("x", "y", "width", "height")}

        def shows(rate):
            tab.wait_for(f"{FIND}('svg').textContent.includes('η = {rate} ')")
            assert tab.evaluate(f"{FIND}('output').value") == rate

        tab.goto(url.format(notebook.name))
        tab.wait_for(
            "window.jupyterapp?.shell.currentWidget?.sessionContext?.session?.kernel?.status === 'idle'"
        )
        tab.evaluate("jupyterapp.commands.execute('notebook:run-all-cells').then(() => true)")
        tab.wait_for(f"{FIND}('svg')")
        shows("0.5")
        tab.evaluate(f"{FIND}('input').focus()")
        tab.act("key", {"type": "keyDown", "value": RIGHT}, {"type": "keyUp", "value": RIGHT})
        shows("0.63")
        pixels = np.asarray(Image.open(io.BytesIO(tab.screenshot(**box("svg")))).convert("RGB"), int)
        red, blue = pixels[..., 0], pixels[..., 2]
        assert (red - blue > 80).mean() > 0.03 and (blue - red > 80).mean() > 0.03  # the heat map is there

        track = box("input")
        move = {"type": "pointerMove", "y": track["y"] + track["height"] // 2}
        grab, left = move | {"x": track["x"] + track["width"] // 2}, move | {"x": track["x"], "duration": 800}
        tab.act("pointer", grab, {"type": "pointerDown", "button": 0}, left)
        shows("0.01")  # while the button is still down
