"""Draw one artist at a time as a fragment of SVG that stands by itself."""

import base64
import hashlib
import html
import io
import math
import re
from functools import lru_cache
from typing import Any

import numpy as np
from matplotlib._path import convert_to_string  # type: ignore[attr-defined]
from matplotlib.artist import Artist
from matplotlib.backends.backend_mixed import MixedModeRenderer
from matplotlib.backends.backend_svg import RendererSVG
from matplotlib.collections import Collection, QuadMesh
from matplotlib.colors import to_hex
from matplotlib.font_manager import FontProperties, weight_dict
from matplotlib.image import AxesImage
from matplotlib.lines import Line2D
from matplotlib.textpath import text_to_path
from matplotlib.transforms import Affine2D
from PIL import Image

DPI = 200  # for what has to be pixels: twice the screen's, to be sharp on a dense one
MOST_SHAPES = 3000  # an artist with more would slow the browser down, and goes as pixels
OWNER = "\0"  # stands in every id until the fragment is complete, and has a name


@lru_cache(4096)
def _measure(text: str, font: FontProperties, ismath: Any) -> tuple[float, float, float]:
    return text_to_path.get_text_width_height_descent(text, font, ismath)


def _count_shapes(artist: Artist) -> int:
    if isinstance(artist, QuadMesh):
        return np.size(artist.get_coordinates()) // 2
    if isinstance(artist, Collection):
        return max(len(artist.get_paths()), np.size(artist.get_offsets()) // 2)
    if isinstance(artist, Line2D) and artist.get_marker() != "None":
        return np.size(artist.get_xdata())
    return 0


def _spell_out(text: str) -> str:
    """A browser builds a scatter plot's dots sooner as paths than as references to one path."""
    shapes = dict(re.findall('<path id="(C[^"]+)" d="([^"]*)"/>', text))
    use = '<use xlink:href="#(C[^"]+)" x="([^"]*)" y="([^"]*)"'
    return re.sub(use, lambda m: f'<path d="{shapes[m[1]]}" transform="translate({m[2]} {m[3]})"', text)


def _png(rgba: Any) -> str:
    """A heat map has few colors, and with a palette it takes a third of the space."""
    picture = Image.fromarray(rgba)
    if picture.getcolors(256):
        colors, places = np.unique(np.ascontiguousarray(rgba).view(np.uint32), return_inverse=True)
        picture = Image.fromarray(places.reshape(rgba.shape[:2]).astype(np.uint8))
        picture.putpalette(colors.tobytes(), "RGBA")
    file = io.BytesIO()
    picture.save(file, "png", compress_level=3)
    return base64.b64encode(file.getvalue()).decode()


class FragmentRenderer(RendererSVG):
    """matplotlib's SVG, made shorter, and the same every time for the same artist."""

    writer: Any
    _clipd: dict[Any, Any]
    _hatchd: dict[Any, Any]
    _markers: dict[Any, Any]
    _glyph_map: dict[Any, Any]

    def __init__(self, width: float, height: float) -> None:
        self.text, self.smooth, self.ids = io.StringIO(), True, 0
        super().__init__(width, height, self.text, image_dpi=DPI)
        self.writer.flush()

    def fragment(self, artist: Artist) -> str:
        self.text.seek(0)
        self.text.truncate()
        self.ids = self._path_collection_id = 0
        self._clipd, self._hatchd, self._markers, self._glyph_map = {}, {}, {}, {}
        if isinstance(artist, AxesImage) and math.prod(artist.get_size()) <= 256 * 256:
            self._draw_unsampled(artist)
        elif artist.get_rasterized() or _count_shapes(artist) > MOST_SHAPES:
            self._draw_as_pixels(artist)
        else:
            artist.draw(self)
        self._write_clips()  # type: ignore[attr-defined]
        self._write_hatches()  # type: ignore[attr-defined]
        self.writer.flush()
        text = _spell_out(self.text.getvalue().strip())
        return text.replace(OWNER, hashlib.sha1(text.encode()).hexdigest()[:8])

    def _draw_unsampled(self, image: AxesImage) -> None:
        """Send the small array, and leave it to the browser to enlarge it."""
        interpolation = image.get_interpolation()
        self.smooth = interpolation not in ("none", "nearest", "auto", "antialiased")
        image.set_interpolation("none")
        try:
            image.draw(self)
        finally:
            image.set_interpolation(interpolation)
            self.smooth = True

    def _draw_as_pixels(self, artist: Any) -> None:
        mixed = MixedModeRenderer(artist.figure, self.width / 72, self.height / 72, DPI, self)
        mixed.start_rasterizing()
        try:
            artist.draw(mixed._renderer)  # type: ignore[attr-defined]
        finally:
            mixed.stop_rasterizing()

    def open_group(self, s: str, gid: str | None = None) -> None:
        pass

    def close_group(self, s: str) -> None:
        pass

    def _make_id(self, kind: str, content: object) -> str:
        self.ids += 1
        return f"{kind}{OWNER}{self.ids}"

    def _convert_path(
        self, path: Any, transform: Any = None, clip: Any = None, simplify: Any = None, sketch: Any = None
    ) -> str:
        """Two decimals of a point are finer than any screen."""
        box = (0.0, 0.0, self.width, self.height) if clip else None
        codes = [b"M", b"L", b"Q", b"C", b"z"]
        return convert_to_string(path, transform, box, simplify, sketch, 2, codes, False).decode()

    def _write(self, gc: Any, element: str) -> None:
        if clip := self._get_clip_attrs(gc):  # type: ignore[attr-defined]
            element = f'<g clip-path="{clip["clip-path"]}">{element}</g>'
        self.writer.flush()
        self.text.write(element)

    def draw_path_collection(self, gc: Any, *shapes: Any, **options: Any) -> None:
        """Clip them all at once: a browser takes long over each clipping."""
        self.writer.start("g", **self._get_clip_attrs(gc))  # type: ignore[attr-defined]
        unclipped = self.new_gc()
        unclipped.copy_properties(gc)
        unclipped.set_clip_rectangle(None)
        unclipped.set_clip_path(None)
        super().draw_path_collection(unclipped, *shapes, **options)
        self.writer.end("g")

    def get_text_width_height_descent(self, s: str, prop: FontProperties, ismath: Any) -> Any:
        return _measure(s, prop.copy(), ismath)

    def draw_text(
        self,
        gc: Any,
        x: float,
        y: float,
        s: str,
        prop: Any,
        angle: float,
        ismath: Any = False,
        mtext: Any = None,
    ) -> None:
        """Text stays text, held to the width that matplotlib measured in case the browser lacks the font."""
        if ismath:
            self._draw_text_as_path(gc, x, y, s, prop, angle, ismath)  # type: ignore[attr-defined]
            return
        width = self.get_text_width_height_descent(s, prop, False)[0]
        weight = weight_dict.get(prop.get_weight(), prop.get_weight())
        style = f"fill:{to_hex(gc.get_rgb(), keep_alpha=True)};font-size:{prop.get_size():g}px"
        if weight != 400 or prop.get_style() != "normal":
            style += f";font-weight:{weight};font-style:{prop.get_style()}"
        if prop.get_family() != ["sans-serif"]:
            style += f";font-family:{html.escape(','.join(prop.get_family()))},sans-serif"
        place = f'x="{x:.2f}" y="{y:.2f}" textLength="{width:.2f}" lengthAdjust="spacingAndGlyphs"'
        if angle:
            place += f' transform="rotate({-angle:g} {x:.2f} {y:.2f})"'
        self._write(gc, f'<text {place} style="{style}">{html.escape(s)}</text>')

    def draw_image(self, gc: Any, x: float, y: float, im: Any, transform: Any = None) -> None:
        """`transform` takes the unit square to the picture's place. The first row of `im` is at its foot."""
        rows, columns = im.shape[:2]
        if not (rows and columns):
            return
        opacity = gc.get_alpha()
        if transform is None:  # already enlarged, with its opacity worked in
            transform, opacity = Affine2D().scale(72 * columns / DPI, 72 * rows / DPI), 1
        onto_page = Affine2D().translate(x, y).scale(1, -1).translate(0, self.height)
        matrix = Affine2D().scale(1 / columns, 1 / rows) + transform + onto_page
        numbers = " ".join(f"{value:.6g}" for value in matrix.frozen().to_values())
        style = f"opacity:{opacity:g};image-rendering:{'auto' if self.smooth else 'pixelated'}"
        place = f'width="{columns}" height="{rows}" transform="matrix({numbers})"'
        self._write(gc, f'<image {place} style="{style}" href="data:image/png;base64,{_png(im)}"/>')
