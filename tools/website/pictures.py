"""Writes the pictures' files, and the HTML that shows them."""

import hashlib
import io
import os
from html import escape
from itertools import pairwise
from pathlib import Path

import numpy as np
from PIL import Image

from .recordings import Recording

# All in CSS pixels, at a figure's own size.
PHONE = 640  # the widest figure that can still be read when it is shrunk to fit a phone
LETTER_GAP = 4
GUTTER = 7  # a blank band as wide as this is no mere gap between words
LABEL, LABEL_GAP = 23, 11  # the most that a y label takes with its margins, and leaves before the ticks
ROW = 135  # anything lower is a title or a legend, and no row of panels
PANEL = 190  # anything narrower is a legend or a color bar, and stays with its panel


def inked(picture: Image.Image) -> np.ndarray:
    return np.asarray(picture.convert("L")) < 240


def blank_bands(ink: np.ndarray, axis: int) -> list[tuple[int, int]]:
    """The width and the middle of each band that is blank all along `axis`, widest first."""
    marks = np.flatnonzero(ink.any(axis=axis)).tolist()
    bands = [(after - before - 1, (before + after) // 2) for before, after in pairwise(marks)]
    return sorted((band for band in bands if band[0] > 0), reverse=True)


def panel_edges(picture: Image.Image, width: int) -> list[int]:
    """The picture's ends, and between them the middle of each blank band that parts two panels.

    Empty if a panel would still be too wide for a phone, or if there are rows, which cutting would jumble.
    """
    ink, density = inked(picture), picture.width / width
    across = [middle for _, middle in blank_bands(ink, axis=1)]
    if any(ROW * density < middle < picture.height - ROW * density for middle in across):
        return []
    bands = [(band, middle) for band, middle in blank_bands(ink, axis=0) if band > LETTER_GAP * density]
    edges = [0, picture.width]
    for band, middle in bands:
        if band < LABEL_GAP * density:  # it may follow the next panel's y label, so cut before that
            middle = min(other for _, other in bands if 0 <= middle - other <= LABEL * density)
        if band >= GUTTER * density and all(abs(middle - edge) >= PANEL * density for edge in edges):
            edges.append(middle)
    edges.sort()
    return edges if max(np.diff(edges)) <= PHONE * density else []


def stack(picture: Image.Image, edges: list[int]) -> Image.Image:
    """The panels one above another, each without the blank above and below it."""
    ink, parts = inked(picture), []
    for left, right in pairwise(edges):
        rows = np.flatnonzero(ink[:, left:right].any(axis=1)).tolist()
        parts.append(picture.crop((left, rows[0], right, rows[-1] + 1)))
    width, space = max(part.width for part in parts), picture.height // 20
    whole = (0, 0, width, space + sum(part.height + space for part in parts))
    column = picture.crop(whole)  # which keeps the palette
    column.paste(picture.getpixel((0, 0)) or 0, whole)
    top = space
    for part in parts:
        column.paste(part, ((width - part.width) // 2, top))
        top += part.height + space
    return column


class Pictures:
    """The pictures of one page, whose files go in the site's `figures` folder."""

    def __init__(self, site: Path, page: Path) -> None:
        self.folder, self.page_folder = site / "figures", (site / page).parent
        self.folder.mkdir(parents=True, exist_ok=True)

    def _write(self, content: bytes, suffix: str) -> str:
        """Named by its content, so that a browser never shows last week's picture."""
        file = self.folder / (hashlib.sha256(content).hexdigest()[:16] + suffix)
        file.write_bytes(content)
        return Path(os.path.relpath(file, self.page_folder)).as_posix()

    def _img(self, png: bytes, alt: str, width: int) -> str:
        picture = Image.open(io.BytesIO(png))
        size = f'width="{width}" height="{round(width * picture.height / picture.width)}"'
        return f'<img src="{self._write(png, ".png")}" alt="{escape(alt)}" {size} loading="lazy">'

    def still(self, png: bytes, alt: str, width: int | None) -> str:
        """On a phone, a wide figure's panels stand one above another. If it has none, it scrolls."""
        picture = Image.open(io.BytesIO(png))
        width = width or picture.width
        img, density = self._img(png, alt, width), picture.width / width
        if width <= PHONE:
            return f'<div class="picture">{img}</div>'
        if not (edges := panel_edges(picture, width)):
            return f'<div class="picture wide" tabindex="0" style="--width: {width}px">{img}</div>'
        column, file = stack(picture, edges), io.BytesIO()
        column.save(file, "png")
        source = self._write(file.getvalue(), ".png")
        size = f'width="{round(column.width / density)}" height="{round(column.height / density)}"'
        narrow = f'<source media="(max-width: 540px)" srcset="{source}" {size}>'
        return f'<div class="picture"><picture>{narrow}{img}</picture></div>'

    def live(self, recording: Recording, note: str) -> str:
        """The still stands in until the script has loaded the frames. On a phone, the panels wrap."""
        png, width = Path(recording["still"]).read_bytes(), recording["width"]
        picture, frames = (
            Image.open(io.BytesIO(png)),
            self._write(Path(recording["frames"]).read_bytes(), ".js"),
        )
        if width <= PHONE:
            on_a_phone = 'class="nnviz-live"'
        elif edges := panel_edges(picture, width):
            shares = [round(edge / picture.width, 4) for edge in edges]
            on_a_phone = f'class="nnviz-live" data-panels="{shares}"'
        else:
            on_a_phone = 'class="nnviz-live wide"'
        still = self._img(png, recording["description"], width)
        return f'<div {on_a_phone} data-src="{frames}">{still}{note}</div>'
