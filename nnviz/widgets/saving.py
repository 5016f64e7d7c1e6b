"""Live figures outside the notebook: a recording of every position, a film, or pages."""

import base64
import gzip
import html
import io
import itertools
import json
import math
from collections.abc import Iterator
from os import PathLike
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np
from matplotlib.font_manager import findfont
from PIL import Image, ImageDraw, ImageFont

from ..style import FAINT, GRAY, INK, PAPER, WARM
from .cells import between_cells
from .controls import SCRIPT, Slider, slider

if TYPE_CHECKING:
    from .live import LiveFigure

MOST_POSITIONS = {".html": 5000, ".gif": 300, ".pdf": 1000}
PAGE = """<!doctype html>
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>{title}</title>
<body style="font-family: system-ui, sans-serif; max-width: {width}px; margin: 1em auto; padding: 0 8px">
<div class="nnviz-live" data-recording="{recording}">{title}</div>
<script>{script}</script>
"""


def page_script() -> str:
    """The notebook's script, for a page with `<div class="nnviz-live" data-src="recording.js">`."""
    plain = SCRIPT.replace("export function", "function")  # a page on disk cannot load a module
    return f"(() => {{\n{plain}\nshowRecordings();\n}})();\n"


def record(live: "LiveFigure", most: int = 1500) -> str:
    """A script that holds the figure's frames, with coarser sliders if they have over `most` positions."""
    live = live.recordable()
    sliders = _as_sliders(live)
    return f'document.currentScript.recording = "{_recording(live, sliders, _coarsen(sliders, most))}";\n'


def save(live: "LiveFigure", path: str | PathLike[str], along: str | None) -> None:
    path = Path(path).expanduser()
    kind = path.suffix.lower()
    if kind not in MOST_POSITIONS:
        raise ValueError(f"Cannot save {path.name!r}. End the name in .html, .gif or .pdf.")
    if not hasattr(live, "controls"):
        raise ValueError("There is nothing to save yet. Call show first.")
    if not path.parent.is_dir():
        raise FileNotFoundError(f"There is no folder {str(path.parent)!r} to save in.")
    live = live.recordable()
    sliders = _as_sliders(live)
    if along is not None and along not in sliders:
        raise ValueError(f"There is no slider {along!r}. Give along= one of {list(sliders)}.")
    if along is None and kind != ".html" and sliders:
        along = next((name for name, each in sliders.items() if each.plays or each.buttons), [*sliders][0])
    moving = {along: sliders[along]} if along else sliders
    count = math.prod(len(each.options) for each in moving.values())
    if count > MOST_POSITIONS[kind]:
        fix = "Give the sliders fewer values"
        if len(moving) > 1:
            fix += f", or save just one of them, as with along={[*moving][0]!r}"
        raise ValueError(f"{count:,} positions are too many: {kind} takes {MOST_POSITIONS[kind]:,}. {fix}.")
    make = {".html": _page, ".gif": _film, ".pdf": _slides}[kind]
    path.write_bytes(make(live, moving))  # whole or not at all, so a failure spares an earlier file


def _as_sliders(live: "LiveFigure") -> dict[str, Slider]:
    """Each control that has a list of positions, as a slider. Any other stays at its value."""
    sliders = {}
    for name, control in live.controls.items():
        label = getattr(control, "description", "") or name
        if isinstance(control, Slider):
            sliders[name] = control
        elif isinstance(getattr(control, "index", None), int):
            sliders[name] = slider(label, control._options_values, labels=control._options_labels)
            sliders[name].index = control.index
        elif isinstance(control.value, bool):
            sliders[name] = slider(label, [False, True], control.value, labels=["off", "on"])
        elif isinstance(control.value, int | float) and hasattr(control, "max") and control.step:
            count = math.floor((control.max - control.min) / control.step + 1e-9) + 1
            if count > 100_000:
                raise ValueError(
                    f"{label!r} has {count:,} positions, too many to save. Give it a larger step."
                )
            values = control.min + control.step * np.arange(count)
            logarithmic = hasattr(control, "base")
            sliders[name] = slider(label, control.base**values if logarithmic else values, control.value)
    return sliders


def _coarsen(sliders: dict[str, Slider], most: int) -> dict[str, list[int]]:
    """The positions to keep. The longest slider takes longer strides, and keeps its ends and its start."""
    kept = {name: list(range(len(each.options))) for name, each in sliders.items()}
    strides = {name: 1 for name, each in sliders.items() if each.coarsens}
    while math.prod(map(len, kept.values())) > most:
        name = max(strides, key=lambda name: len(kept[name]), default=None)
        if name is None or len(kept[name]) <= 3:
            break
        strides[name] += 1
        start, length = sliders[name].index, len(sliders[name].options)
        kept[name] = sorted({0, *range(start % strides[name], length, strides[name]), length - 1})
    return kept


def _visit(live: "LiveFigure", sliders: dict[str, Slider], kept: dict[str, Any]) -> Iterator[tuple[int, ...]]:
    """Bring the figure to each position in turn. The controls themselves stay where they are."""
    for position in itertools.product(*kept.values()):
        live.draw(**{name: sliders[name]._options_values[index] for name, index in zip(kept, position)})
        yield position


def _every_position(sliders: dict[str, Slider]) -> dict[str, Any]:
    return {name: range(len(each.options)) for name, each in sliders.items()}


def _recording(live: "LiveFigure", sliders: dict[str, Slider], kept: dict[str, Any]) -> str:
    fragments: dict[str, int] = {}  # each is stored once, and a frame is a list of their numbers
    with between_cells():
        frames = [
            [fragments.setdefault(fragment, len(fragments)) for fragment in live.canvas.frame()]
            for _ in _visit(live, sliders, kept)
        ]
        live.draw()
    described = [
        each.describe() | {"labels": [each._options_labels[index] for index in kept[name]]}
        for name, each in sliders.items()
    ]
    recording = {
        "figure": live.describe() | {"sliders": described, "pointer": False, "drag": None},
        "at": [kept[name].index(each.index) for name, each in sliders.items()],
        "note": live.note,
        "fragments": list(fragments),
        "frames": frames,
    }
    text = json.dumps(recording, separators=(",", ":"), ensure_ascii=False)
    return base64.b64encode(gzip.compress(text.encode(), 6, mtime=0)).decode()


def _page(live: "LiveFigure", sliders: dict[str, Slider]) -> bytes:
    recording, title = _recording(live, sliders, _every_position(sliders)), html.escape(live.description)
    return PAGE.format(title=title, width=live.width, recording=recording, script=page_script()).encode()


def _slides(live: "LiveFigure", sliders: dict[str, Slider]) -> bytes:
    from matplotlib.backends.backend_pdf import PdfPages  # slow to import

    file = io.BytesIO()
    with between_cells(), PdfPages(file, metadata={"Title": live.description}) as pages:
        for _ in _visit(live, sliders, _every_position(sliders)):
            pages.savefig(live.figure, dpi=200, bbox_inches=live.figure.bbox_inches)
        live.draw()
    return file.getvalue()


def _with_margin(png: bytes, top: int = 0, bottom: int = 0) -> tuple[Image.Image, Any]:
    """The picture on a taller sheet, and a pen to write there."""
    picture = Image.open(io.BytesIO(png))
    sheet = Image.new("RGB", (picture.width, top + picture.height + bottom), PAPER)
    sheet.paste(picture, (0, top))
    pen = ImageDraw.Draw(sheet)
    pen.font = ImageFont.truetype(findfont("DejaVu Sans"), 0.5 * max(top, bottom))
    return sheet, pen


def _film(live: "LiveFigure", sliders: dict[str, Slider]) -> bytes:
    frames = []
    with between_cells():
        for position in _visit(live, sliders, _every_position(sliders)):
            sheet, pen = _with_margin(live.canvas.png(dpi=120), top=36)
            for control, index in zip(sliders.values(), position):
                left, right = 0.35 * sheet.width, 0.7 * sheet.width
                handle = left + (right - left) * index / max(len(control.options) - 1, 1)
                pen.text((left - 20, 20), control.description, INK, anchor="rm")
                pen.text((right + 20, 20), control._options_labels[index], INK, anchor="lm")
                pen.line([left, 20, right, 20], FAINT, 5)
                pen.ellipse([handle - 9, 11, handle + 9, 29], WARM)
            frames.append(sheet.quantize(255, Image.Quantize.MAXCOVERAGE, dither=Image.Dither.NONE))
        live.draw()
    pace = max(100, 4000 // len(frames))
    for control in sliders.values():
        if control.buttons:
            pace = 2000  # a step has to be read
        else:
            frames = frames[control.index :] + frames[: control.index]  # the loop opens as the figure does
    durations = [2000] + [pace] * (len(frames) - 1)
    file = io.BytesIO()
    frames[0].save(file, "gif", save_all=True, append_images=frames[1:], duration=durations, loop=0)
    return file.getvalue()


def still(png: bytes) -> bytes:
    """What a notebook shows once its kernel has gone."""
    sheet, pen = _with_margin(png, bottom=44)
    pen.text(
        (16, sheet.height - 22),
        "A still picture. Run its cell to bring back the controls.",
        GRAY,
        anchor="lm",
    )
    file = io.BytesIO()
    sheet.save(file, "png", compress_level=3)
    return file.getvalue()
