import base64
import gzip
import json
import re
import subprocess

import ipywidgets
import numpy as np
import pytest
from PIL import Image

from nnviz.widgets import LiveFigure, slider
from nnviz.widgets.saving import record


def titled(description="A title", **controls):
    live = LiveFigure(size=(3, 1))
    live.axes[0].set_axis_off()
    return live.show(
        lambda **v: live.axes[0].set_title(" ".join(map(str, v.values()))), description, **controls
    )


def unpack(text):
    recording = json.loads(gzip.decompress(base64.b64decode(re.search('recording ?= ?"(.*?)"', text)[1])))
    drawings = ("".join(recording["fragments"][n] for n in frame) for frame in recording["frames"])
    return recording, [re.search(">([^<]*)</text>", drawing)[1] for drawing in drawings]


def test_a_page_has_every_position_of_any_control_with_a_list_of_them(tmp_path):
    live = titled(
        "</title><script>",
        n=ipywidgets.IntSlider(4, min=2, max=4, step=2),
        word=ipywidgets.Dropdown(options=["a", "b"]),
        on=ipywidgets.Checkbox(True),
        fixed=ipywidgets.Text("same"),
    )
    live.save(tmp_path / "figure.HTML")
    text = (tmp_path / "figure.HTML").read_text(encoding="utf-8")
    recording, titles = unpack(text)
    assert titles == [f"{n} {word} {on} same" for n in (2, 4) for word in "ab" for on in (False, True)]
    assert recording["at"] == [1, 0, 1]
    assert text.count("<script>") == 1
    assert live.axes[0].get_title() == "4 a True same"


def test_coarser_sliders_keep_their_ends_and_start_and_every_word_and_step():
    controls = {"a": slider("a", range(100), 37), "word": slider("word", "wxyz")}
    recording, titles = unpack(record(titled(**controls, step=slider("step", range(5), buttons=True)), 200))
    numbers, words, steps = (each["labels"] for each in recording["figure"]["sliders"])
    assert 150 < len(titles) <= 200
    assert (numbers[0], numbers[recording["at"][0]], numbers[-1]) == ("0", "37", "99")
    assert titles == [f"{a} {word} {step}" for a in numbers for word in "wxyz" for step in range(5)]


def test_a_pdf_has_a_page_for_each_step(tmp_path):
    live = titled(a=slider("a", [7, 8], 8), step=slider("step", ["one", "two", "three"], buttons=True))
    for along, expected in (None, ["8 one", "8 two", "8 three"]), ("a", ["7 one", "8 one"]):
        live.save(tmp_path / "steps.pdf", along=along)
        text = subprocess.check_output(["pdftotext", tmp_path / "steps.pdf", "-"], text=True)
        assert [page.strip() for page in text.split("\f")[:-1]] == expected


def test_a_gif_plays_the_slider_that_has_play(tmp_path):
    live = LiveFigure(size=(3, 1))
    colors = slider("color", ["red", "lime", "blue"], play=True)
    live.show(
        lambda a, color: live.figure.set_facecolor(color), "Colors", a=slider("a", [1, 2]), color=colors
    )
    live.save(str(tmp_path / "film.gif"))
    with Image.open(tmp_path / "film.gif") as film:
        assert film.n_frames == 3
        for number, color in enumerate(255 * np.eye(3)):
            film.seek(number)
            assert film.convert("RGB").getpixel((1, film.height - 2)) == tuple(color)


@pytest.mark.parametrize(
    ("name", "along", "message"),
    [
        ("x.html", None, r"160,000 positions are too many: .html takes 5,000.*along='a'"),
        ("x.gif", None, r"400 positions are too many: .gif takes 300. Give the sliders fewer values"),
        ("x.png", None, r"\.html, \.gif or \.pdf"),
        ("x.pdf", "c", r"one of \['a', 'b'\]"),
        ("missing/x.pdf", None, "no folder"),
    ],
)
def test_a_refusal_comes_before_any_drawing(tmp_path, name, along, message):
    live = titled(a=slider("a", range(400)), b=slider("b", range(400)))
    live.redraw = None
    with pytest.raises((ValueError, FileNotFoundError), match=message):
        live.save(tmp_path / name, along=along)
    assert not list(tmp_path.iterdir())


def test_a_failure_halfway_spares_the_earlier_file(tmp_path):
    live = LiveFigure().show(lambda n: 1 / n, "A test", n=slider("n", [1, 0]))
    (tmp_path / "x.pdf").write_text("earlier")
    with pytest.raises(ZeroDivisionError):
        live.save(tmp_path / "x.pdf")
    assert (tmp_path / "x.pdf").read_text() == "earlier"
