"""Run notebooks from top to bottom and save them clean: `python -m tools.refresh [NOTEBOOK ...]`."""

import base64
import io
import sys
import time
from pathlib import Path

import nbformat
import numpy as np
from nbclient import NotebookClient
from nbformat import NotebookNode
from PIL import Image

NOTEBOOKS = sorted((Path(__file__).parent.parent / "notebooks").glob("*.ipynb"))
METADATA = {
    "kernelspec": {"display_name": "Python 3 (ipykernel)", "language": "python", "name": "python3"},
    "language_info": {"name": "python", "pygments_lexer": "ipython3"},
}


def execute(notebook: NotebookNode, folder: Path) -> NotebookNode:
    return NotebookClient(notebook, timeout=300, resources={"metadata": {"path": folder}}).execute()


def shrink(png: str) -> str:
    """A palette of 256 colors looks the same and takes a third of the space."""
    picture, file = Image.open(io.BytesIO(base64.b64decode(png))), io.BytesIO()
    if picture.mode == "P":
        return png
    rgb = picture.convert("RGB")
    # Half of the colors serve the large smooth areas, and half the small marks that those would crowd out.
    halves = (rgb.quantize(128, method) for method in (Image.Quantize.MEDIANCUT, Image.Quantize.MAXCOVERAGE))
    palette = np.concatenate([np.reshape(half.getpalette() or [], (-1, 3))[:128] for half in halves])
    colors, places = np.unique(np.asarray(rgb) @ [1 << 16, 1 << 8, 1], return_inverse=True)
    channels = colors[:, None] >> [16, 8, 0] & 255
    nearest = ((palette**2).sum(1) - 2 * channels @ palette.T).argmin(1).astype(np.uint8)
    small = Image.fromarray(nearest[places].reshape(rgb.height, rgb.width))
    small.putpalette(palette.ravel().tolist())
    small.save(file, "png", optimize=True)
    return base64.b64encode(file.getvalue()).decode()


def describe_pictures(cell: NotebookNode) -> None:
    """Give each picture, in order, the text of an `alt:` tag. A live figure brings its own."""
    texts = [
        tag.removeprefix("alt:").strip() for tag in cell.metadata.get("tags", []) if tag.startswith("alt:")
    ]
    pictures = [o for o in cell.outputs if "image/png" in o.get("data", {}) and "nnviz" not in o.metadata]
    for picture, text in zip(pictures, texts):
        picture.metadata.setdefault("image/png", NotebookNode())["alt"] = text


def clean(notebook: NotebookNode) -> NotebookNode:
    """Strip what belongs to one run on one machine: widget state, timings and progress bars."""
    notebook.metadata = nbformat.from_dict(METADATA)
    for number, cell in enumerate(notebook.cells):
        cell.id, tags = f"cell-{number}", cell.metadata.get("tags", [])
        cell.metadata = nbformat.from_dict({"tags": tags} if tags else {})
        if "hide-input" in tags:  # the website reads the tag, and Jupyter reads this
            cell.metadata.jupyter = {"source_hidden": True}
        if cell.cell_type != "code":
            continue
        outputs: list[NotebookNode] = []
        for output in cell.outputs:
            if output.get("name") == "stderr" and output.text.startswith("\r"):
                continue
            data = output.get("data", {})
            data.pop("application/vnd.jupyter.widget-view+json", None)
            if "image/png" in data:
                data["image/png"] = shrink(data["image/png"])
            if outputs and output.output_type == "stream" and outputs[-1].get("name") == output.name:
                outputs[-1].text += output.text  # where a stream is cut depends on timing
            else:
                outputs.append(output)
        cell.outputs = outputs
        describe_pictures(cell)
    return notebook


if __name__ == "__main__":
    for path in [Path(name) for name in sys.argv[1:]] or NOTEBOOKS:
        start = time.perf_counter()
        executed = execute(nbformat.read(path, as_version=4), path.parent)
        print(f"{path.name}: {time.perf_counter() - start:.1f} s")
        nbformat.write(clean(executed), path)
