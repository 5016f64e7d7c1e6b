"""The browser's pixels against matplotlib's own, on saved pages, which need no kernel."""

import io

import matplotlib
import numpy as np
import pytest
from PIL import Image, ImageFilter
from playwright.sync_api import expect

from nnviz import datasets, examples
from nnviz.widgets import LiveFigure, learning_rate_slider, slider

RAMP = np.add.outer(np.linspace(0, 3, 30), np.linspace(0, 1, 40))
SAME = 40  # of 255, after a blur that forgives half a pixel


@pytest.fixture(autouse=True)
def unhinted_text():
    """Hinting would change the widths of words, in matplotlib's pixels only."""
    with matplotlib.rc_context({"text.hinting": "no_hinting"}):
        yield


def difference(one, other):
    pictures = [Image.open(io.BytesIO(png)).convert("RGB") for png in (one, other)]
    a, b = (np.asarray(picture.filter(ImageFilter.GaussianBlur(5)), float) for picture in pictures)
    rows, columns, _ = np.minimum(a.shape, b.shape)
    return np.abs(a[:rows, :columns] - b[:rows, :columns])[6:-6, 6:-6].max()


def heat_maps():
    live = LiveFigure(3, 2, size=(8, 4))
    axes = live.axes
    images = [
        axes[0].imshow(RAMP, origin="lower", interpolation="bilinear"),
        axes[1].imshow(RAMP, alpha=0.6),
        axes[2].imshow(RAMP, extent=(1, 0, 0, 1)),
        axes[3].imshow(RAMP),
        axes[4].imshow(RAMP),
        axes[5].imshow(RAMP),
    ]
    axes[2].set_xlim(0.2, 0.9)
    live.figure.colorbar(images[0])

    def redraw(k):
        values = RAMP[::-1] if k else RAMP
        colored = np.dstack([values / 4, 1 - values / 4, values**2 / 16])
        special = np.ma.masked_less(values, 1), colored, np.kron(values, np.ones((10, 10)))
        for image, data in zip(images, [values, values, values, *special]):
            image.set_data(data)

    return live.show(redraw, "Heat maps", k=slider("k", [0, 1]))


def everything_else():
    live = LiveFigure(3, size=(9, 3))
    left, middle, right = live.axes
    left.plot([1, 2, 3], [1, 30, 100], "o--", label="first")
    left.legend()
    bars = middle.bar(["a", "b"], [1, 2], hatch="//", color="gold")
    right.scatter(*np.random.default_rng(0).random((2, 30)), zorder=3)

    def redraw(k):
        left.set_yscale("log" if k else "linear")
        left.set(ylim=(0.5, 200), xticks=[1, 3] if k else [2], facecolor="pink" if k else "white")
        left.grid(bool(k))
        bars[0].set_height(1 + k)
        middle.set_title(rf"$\sqrt{{x^{k}}}$ and <b>text</b>")
        middle.xaxis.set_ticks_position("top" if k else "bottom")
        right.fill_between([-1, 0.5, 2], [0, 0.3 + k / 2, 0], color="green", alpha=0.5)
        right.text(0.5, 0.5, "two\nlines", rotation=40 * k, weight="bold", bbox={"color": "yellow"}, zorder=4)
        right.annotate("here", (0.1, 0.1), (0.6 * k, 0.9), arrowprops={"arrowstyle": "->"})

    return live.show(redraw, "Much else", k=slider("k", [0, 1]))


def crowds():
    live = LiveFigure(2, size=(6, 3))
    points = np.random.default_rng(0).random((2, 20_000)) ** 2
    dots = live.axes[0].scatter(*points, s=2, alpha=0.3)
    mesh = live.axes[1].pcolormesh(np.kron(RAMP, np.ones((4, 4))))

    def redraw(k):
        dots.set_offsets(abs(k - points.T))
        mesh.set_clim(0, 4 + 4 * k)

    live.show(redraw, "More shapes than a browser can move", k=slider("k", [0, 1]))
    assert "".join(live.canvas.frame()).count("<") < 500
    return live


def rates():
    return learning_rate_slider(examples.worked(), *datasets.xor(), rates=[0.5, 8], epochs=300)


def open_saved(page, live, folder):
    live.save(folder / "figure.html", along=next(iter(live.controls)))
    page.goto((folder / "figure.html").as_uri())
    return page.get_by_role("img")


@pytest.mark.parametrize("make", [heat_maps, everything_else, crowds, rates])
def test_a_frame_looks_as_matplotlib_draws_it(page, tmp_path, make):
    live = make()
    picture, control = open_saved(page, live, tmp_path), next(iter(live.controls.values()))
    for control.index in (0, 1, 0):
        page.get_by_role("slider").fill(str(control.index))
        expect(page.locator("output")).to_have_text(control.label)
        assert difference(picture.screenshot(), live.png()) < SAME
    control.index = 1
    assert difference(picture.screenshot(), live.png()) > 2 * SAME


def test_a_heat_map_changes_in_place_since_firefox_would_blink(page, tmp_path):
    image = open_saved(page, rates(), tmp_path).locator("image").element_handle()
    before = image.get_attribute("href")
    page.get_by_role("slider").fill("1")
    assert image.get_attribute("href") != before and image.evaluate("image => image.isConnected")


def test_a_saved_page_steps_and_plays_on_a_phone_with_no_network(page, tmp_path):
    live = LiveFigure(3)
    step = slider("<i>step</i>", range(4), buttons=True, play=True)
    live.show(lambda n: live.axes[2].set_title(f"at {n}"), 'Three "panels"', n=step)
    requests = []
    page.on("request", lambda request: requests.append(request.url))
    page.set_viewport_size({"width": 390, "height": 700})
    picture = open_saved(page, live, tmp_path)
    back, onward = (page.get_by_role("button", name=name) for name in ("Back", "Next"))
    expect(picture).to_have_accessible_name('Three "panels"')
    expect(back).to_be_disabled()
    onward.click()
    expect(picture).to_contain_text("at 1")
    page.get_by_role("slider", name="<i>step</i>").press("ArrowRight")
    expect(picture).to_contain_text("at 2")
    page.get_by_role("button", name="Play").click()
    expect(onward).to_be_disabled()
    expect(page.get_by_role("button", name="Play")).to_be_visible()
    assert page.evaluate("document.documentElement.scrollWidth") == 390
    assert picture.bounding_box()["width"] > 0.59 * live.width
    assert len(requests) == 1
