"""Check that nnviz installs beside Colab's pinned packages, and that its widgets open under them.

`python -m tools.colab_pins` does so in a scratch environment, whose kernel it starts. That is not Colab
itself: the browser's side cannot be tried from here.
"""

import os
import subprocess
import sys
import tempfile
import venv
from pathlib import Path
from typing import Any

ROOT = Path(__file__).parent.parent
PINS = {
    "ipython": "7.34.0",
    "ipywidgets": "7.7.1",
    "ipykernel": "6.17.1",
    "traitlets": "5.7.1",
    "jupyter_client": "7.4.9",
    "anywidget": "0.9.21",
    "matplotlib": "3.10.0",
    "numpy": "2.1.3",
    "pillow": "11.3.0",
}
FIGURES = [
    "learning_rate_slider(examples.worked(), *datasets.xor(), epochs=50)",
    "backprop_stepper(examples.worked(), [0, 1], 1)",
    "playground()",
]
SETUP = "from nnviz import datasets, examples, style; from nnviz.widgets import *; style.use()"


def try_widgets() -> None:
    """Runs inside the scratch environment, and plays the part of the browser."""
    from importlib.metadata import version

    from jupyter_client.manager import run_kernel

    moved = {name: version(name) for name, pinned in PINS.items() if version(name) != pinned}
    assert not moved, f"Installing nnviz changed {moved}"
    assert Path(sys.prefix, "etc/jupyter/jupyter_server_config.d/nnviz.json").exists(), "No pre-save hook"

    client: Any
    with run_kernel() as client:

        def run(code: str) -> list[dict]:
            messages: list[dict] = []
            reply = client.execute_interactive(code, output_hook=messages.append, timeout=300)["content"]
            assert reply["status"] == "ok", "\n".join(reply["traceback"])
            return [message["content"] for message in messages]

        run(SETUP)
        for figure in FIGURES:
            contents = run(f"live = {figure}")
            (shown,) = (content["data"] for content in contents if "image/png" in content.get("data", {}))
            assert "application/vnd.jupyter.widget-view+json" in shown
            screen = next(
                content["text"] for content in run("print(live.screen.model_id)") if "text" in content
            )
            hello = {"comm_id": screen.strip(), "data": {"method": "custom", "content": {"hello": True}}}
            client.shell_channel.send(client.session.msg("comm_msg", hello))
            answer: dict = {}
            while "frame" not in answer.get("content", {}):
                answer = client.get_iopub_msg(timeout=60)["content"].get("data", {})
            run("for control in live.sliders.values(): control.index = 1")
            run("assert live.error is None, live.error; live.playing = True")
            run("live.receive({'tick': True}); assert live.error is None, live.error")
            run("live.close()")
            print(f"{figure} opens and answers.")


def main() -> None:
    with tempfile.TemporaryDirectory() as folder:
        venv.create(folder)
        python = str(Path(folder, "Scripts" if os.name == "nt" else "bin", "python"))
        # Neither this checkout nor the user's own kernels may stand in for what is installed.
        env = {name: value for name, value in os.environ.items() if name != "PYTHONPATH"}
        env |= {"JUPYTER_DATA_DIR": folder, "IPYTHONDIR": folder}
        install = [sys.executable, "-m", "pip", "--python", python, "install", "--quiet", "--no-compile"]
        pins = [f"{name}=={version}" for name, version in PINS.items()]
        for command in [*install, *pins], [*install, str(ROOT)], [python, "-P", __file__, "inside"]:
            subprocess.run(command, check=True, cwd=folder, env=env)


if __name__ == "__main__":
    if sys.argv[1:] == ["inside"]:
        try_widgets()
    else:
        main()
