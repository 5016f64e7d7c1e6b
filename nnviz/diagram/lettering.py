"""Find fonts for text and measure it. Paint numbers from cached outlines, which halves a diagram's time."""

import re
from contextlib import suppress
from functools import cache, lru_cache
from typing import Any

import numpy as np
from matplotlib import rcParams
from matplotlib.backends.backend_agg import RendererAgg
from matplotlib.cbook import is_math_text
from matplotlib.colors import to_rgba
from matplotlib.font_manager import FontProperties, findfont, findSystemFonts, fontManager, get_font
from matplotlib.path import Path
from matplotlib.text import Text
from matplotlib.textpath import TextPath, text_to_path
from matplotlib.transforms import Affine2D

LINE = 1.16  # the room for a line, in font sizes
MIDDLE = 0.275  # from a line's baseline up to its middle
SIMPLE = re.compile("[a-z0-9 .,:+−∇δ]+")  # characters that need no kerning or shaping
# A word, with the space or sign after it. Chinese and Japanese may be broken after any character.
WORD = re.compile(r"[^\s_/\u3000-\u9fff-]{1,40}[\s_/-]*|.")


def wrap(text: str, width: int) -> str:
    """Break lines between words, or after an underscore."""
    lines = []
    for paragraph in text.split("\n"):
        lines.append("")
        for word in WORD.findall(paragraph):
            if lines[-1] and len(lines[-1] + word.rstrip()) > width:
                lines.append("")
            lines[-1] += word
    return "\n".join(line.rstrip() for line in lines)


def _style() -> tuple[str, ...]:
    """The settings that choose matplotlib's font. What is cached for one style is wrong for another."""
    return (*rcParams["font.family"], *rcParams["font.sans-serif"], *rcParams["font.serif"])


def _has(family: Any, character: str) -> bool:
    return bool(get_font(findfont(FontProperties(family=family))).get_char_index(ord(character)))


@cache
def _add_new_fonts() -> None:
    """matplotlib lists the machine's fonts once, and misses those that are installed later."""
    for path in set(findSystemFonts()) - {font.fname for font in fontManager.ttflist}:
        with suppress(OSError, RuntimeError):  # such as a font of colored bitmaps
            fontManager.addfont(path)


@lru_cache(4096)
def _fallback(character: str, style: tuple[str, ...]) -> str | None:
    """A family that has this character, if the style's own font does not."""
    if character.isascii() or _has(rcParams["font.family"], character):
        return None
    if _has(["DejaVu Sans"], character):
        return "DejaVu Sans"
    _add_new_fonts()
    upright = {font.name for font in fontManager.ttflist if font.style == "normal" and font.weight == 400}
    names = sorted(upright, key=lambda name: ("Sans" not in name, "Mono" in name, name))
    return next((name for name in names if "Last" not in name and _has([name], character)), None)


def families(text: str) -> list[str]:
    """The style's font families, followed by any others that `text` needs."""
    style = _style()
    others = [_fallback(character, style) for character in text]
    return list(dict.fromkeys([*rcParams["font.family"], *filter(None, others)]))


@lru_cache(4096)
def _advance(text: str, style: tuple[str, ...]) -> float:
    """How far `text` moves the pen, in font sizes. The bars make spaces at its ends count."""
    font, measure = FontProperties(family=families(text), size=1), text_to_path.get_text_width_height_descent
    return measure(f"|{text}|", font, False)[0] - measure("||", font, False)[0]


@lru_cache(4096)
def _extent(text: str, math: bool, style: tuple[str, ...]) -> tuple[float, float]:
    width, height, lines = 0.0, 0.0, text.splitlines()
    for line in lines:
        if math and is_math_text(line):
            w, h, _ = text_to_path.get_text_width_height_descent(line, FontProperties(size=1), True)
        else:
            w, h = sum(_advance(piece, style) for piece in (line if SIMPLE.fullmatch(line) else [line])), 0
        width, height = max(width, w), height + max(h, LINE)
    return width, height + 0.12 * len(lines[1:])


def extent(text: str, math: bool = False) -> tuple[float, float]:
    """Width and height, in font sizes."""
    return _extent(text, math, _style())


@lru_cache(2048)
def _glyph(character: str, font: FontProperties, style: tuple[str, ...]) -> Path:
    return Path([(0, 0)], [Path.MOVETO]) if character == " " else TextPath((0, 0), character, prop=font)


@lru_cache(1024)
def _outline(text: str, font: FontProperties, style: tuple[str, ...]) -> Path:
    """One line of text around its center, in points."""
    size, glyphs = font.get_size_in_points(), [_glyph(character, font, style) for character in text]
    pen = size * np.cumsum([0, *(_advance(character, style) for character in text)])
    vertices = [glyph.vertices + np.array([x - pen[-1] / 2, -MIDDLE * size]) for glyph, x in zip(glyphs, pen)]
    return Path(np.concatenate(vertices), np.concatenate([np.asarray(glyph.codes) for glyph in glyphs]))


class QuickText(Text):
    """A centered Text, with a shortcut for when it is simple and bound for pixels."""

    def draw(self, renderer: Any) -> None:
        styled = self.get_rotation() or self.get_bbox_patch() or self.get_path_effects()
        if styled or type(renderer) is not RendererAgg or not SIMPLE.fullmatch(self.get_text()):
            return super().draw(renderer)
        if self.get_visible():
            x, y = self.get_transform().transform(self.get_position()).round()
            place = Affine2D().scale(renderer.dpi / 72).translate(x, y)
            outline = _outline(self.get_text(), self.get_fontproperties().copy(), _style())
            pen = renderer.new_gc()
            pen.set_linewidth(0)
            pen.set_snap(False)
            renderer.draw_path(pen, outline, place, to_rgba(self.get_color(), self.get_alpha()))
        self.stale = False
