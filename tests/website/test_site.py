"""Builds the whole website, and uses it from disk in Chromium."""

from collections import defaultdict
from pathlib import Path
from urllib.parse import unquote, urlsplit
from urllib.request import url2pathname

import nbformat
import pytest
from playwright.sync_api import expect, sync_playwright

from tools.browser import OFFLINE, chromium
from tools.refresh import NOTEBOOKS
from tools.website.build import build
from tools.website.launch import Repository

DESKTOP, PHONE = 1440, 390
PAGES = ["index.html", *(f"notebooks/{lesson.stem}.html" for lesson in NOTEBOOKS)]
each_width = pytest.mark.parametrize("width", [DESKTOP, PHONE])
# Whatever sticks out past the window, or past a box that hides it, and is in no box that scrolls.
CUT_OFF = """() => {
  const inside = root => [...root.querySelectorAll('*')]
    .flatMap(e => [e, ...e.shadowRoot ? inside(e.shadowRoot) : []]);
  const parent = e => e.parentElement ?? e.getRootNode().host;
  const cut = e => {
    const right = e.getBoundingClientRect().right - 2;
    for (let box = parent(e); box !== document.body; box = parent(box)) {
      const overflow = getComputedStyle(box).overflowX;
      if (overflow === 'auto' || overflow === 'scroll') return false;
      if (overflow !== 'visible' && right > box.getBoundingClientRect().right) return true;
    }
    return right > document.documentElement.clientWidth;
  };
  return inside(document.querySelector('article.bd-article'))
    .filter(e => e.checkVisibility() && !e.closest('.katex-mathml, .katex svg, svg *') && cut(e))
    .map(e => e.outerHTML.slice(0, 120));
}"""


@pytest.fixture(scope="module")
def browser():
    if not (executable := chromium()):
        pytest.skip("needs Chromium")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=executable, args=OFFLINE)


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    folder = tmp_path_factory.mktemp("site") / "a folder é"
    build(folder, Repository("owner/name", "0123abc"))
    return folder


@pytest.fixture
def page(site, browser, width):
    """A page that lists the files that it loads. Any error, or use of the network, fails the test."""
    page, faults = browser.new_page(viewport={"width": width, "height": 844}), []
    page.loaded = []
    page.set_default_timeout(60_000)
    page.on("pageerror", lambda error: faults.append(f"{page.url}: {error}"))
    page.on("requestfailed", lambda request: "ABORTED" in request.failure or faults.append(request.url))
    page.on("request", lambda request: page.loaded.append(request.url))
    yield page
    page.close()
    assert not faults
    assert not [url for url in page.loaded if not url.startswith(("file:", "data:", "blob:"))]


def on_disk(url):
    return Path(url2pathname(urlsplit(url).path))


def ready(figure):
    figure.evaluate("figure => figure.scrollIntoView({behavior: 'instant'})")
    expect(figure).to_have_attribute("data-ready", "true", timeout=60_000)
    return figure.locator("svg[role=img]")


@each_width
def test_every_link_leads_somewhere_and_nothing_is_cut_off(site, page):
    waiting, anchors, wanted = [site / "index.html"], {}, defaultdict(set)
    while waiting:
        file = waiting.pop()
        assert file.is_file()
        if file in anchors or file.suffix != ".html":
            continue
        page.goto(file.as_uri())
        page.evaluate("document.querySelectorAll('article details').forEach(fold => fold.open = true)")
        assert page.evaluate(CUT_OFF) == [], file.name
        assert page.evaluate("document.documentElement.scrollWidth <= innerWidth"), file.name
        assert not page.locator("article img:not([alt]), article img[alt='']").count(), file.name
        anchors[file] = {"", *page.eval_on_selector_all("[id]", "all => all.map(e => e.id)")}
        for source in page.eval_on_selector_all(
            "img, source", "all => all.map(e => e.getAttribute('src') ?? e.srcset)"
        ):
            assert (file.parent / source).is_file()
        for link in page.eval_on_selector_all("a[href]", "all => all.map(a => a.href)"):
            if not link.startswith("https://"):
                waiting.append(on_disk(link))
                wanted[on_disk(link)].add(unquote(urlsplit(link).fragment))
    assert not {file.name: lost for file in anchors if (lost := wanted[file] - anchors[file])}
    assert set(anchors) >= {file for file in site.glob("**/*.html") if file.name != "search.html"} - set(
        site.glob("_static/**/*")
    )


@each_width
@pytest.mark.parametrize("name", PAGES)
def test_every_slider_changes_its_picture(site, page, name):
    page.goto((site / name).as_uri())
    for figure in page.locator(".nnviz-live").all():
        picture, sliders = ready(figure), figure.locator("input[type=range]").all()
        assert sliders and picture.get_attribute("aria-label")
        for slider in sliders:
            start, seen = slider.input_value(), {}
            last = int(slider.get_attribute("max"))
            for position in {0, last // 2, last} - {int(start)}:
                shown = picture.get_attribute("data-shown")
                slider.fill(str(position))
                expect(picture).not_to_have_attribute("data-shown", shown)
                seen[position] = picture.inner_html()
            shown = picture.get_attribute("data-shown")
            slider.fill(start)
            expect(picture).not_to_have_attribute("data-shown", shown)
            assert set(seen.values()) - {picture.inner_html()}, picture.get_attribute("aria-label")
    assert page.evaluate(CUT_OFF) == []


@pytest.mark.parametrize("lesson", NOTEBOOKS, ids=lambda path: path.stem)
@pytest.mark.parametrize("width", [PHONE])
def test_a_lesson_is_light_and_whole(site, page, lesson):
    page.goto((site / f"notebooks/{lesson.stem}.html").as_uri(), wait_until="networkidle")
    first_frames = page.eval_on_selector_all(
        ".nnviz-live",
        "all => all.filter(e => e.getBoundingClientRect().top < 3 * innerHeight).map(e => e.dataset.src)",
    )
    files = {on_disk(url) for url in page.loaded if url.startswith("file:")}
    assert (
        sum(file.stat().st_size for file in files if f"../figures/{file.name}" not in first_frames)
        < 1_500_000
    )

    cells = nbformat.read(lesson, as_version=4).cells
    pictures = [o for cell in cells for o in cell.get("outputs", []) if "image/png" in o.get("data", {})]
    assert page.locator(".picture, .nnviz-live").count() == len(pictures)
    folded = sum("hide-input" in cell.metadata.get("tags", []) for cell in cells)
    assert page.locator("details.hide:not([open]) .highlight").count() == folded
    solutions = sum("<summary>Solution" in cell.source for cell in cells)
    assert (
        page.locator("details:not([open]):has(> summary:text-is('Solution')):has(pre)").count() == solutions
    )
    assert page.locator("p.kernel:has-text('answer checked') a[href$='run.html']").count() == solutions
    assert "$" not in "".join(page.locator("article p").all_inner_texts())
    for service in "Colab", "Binder":
        assert lesson.name in page.get_by_role("link", name=f"Open in {service}").first.get_attribute("href")
    nbformat.validate(nbformat.read(site / "colab" / lesson.name, as_version=4))


@each_width
def test_the_front_page_opens_on_the_learning_rate(site, page):
    page.goto((site / "index.html").as_uri())
    expect(page.get_by_role("slider", name="learning rate")).to_be_in_viewport(timeout=60_000)
    expect(page.locator(".nnviz-live svg[role=img]")).to_be_in_viewport()


@pytest.mark.parametrize("width", [PHONE])
def test_the_playground_plays_and_rewinds_each_preset(site, page):
    page.goto((site / "notebooks/13_playground.html").as_uri())
    figure = page.locator(".nnviz-live").first
    picture, (preset, epoch) = ready(figure), figure.locator("input[type=range]").all()
    expect(figure.get_by_role("link", name="Run on your computer")).to_be_visible()
    for position in range(int(preset.get_attribute("max")) + 1):
        preset.fill(str(position))
        epoch.fill("0")
        page.evaluate("new Promise(requestAnimationFrame)")
        start = picture.inner_html()
        figure.get_by_role("button", name="Play").click()
        expect(epoch).not_to_have_value("0")
        figure.get_by_role("button", name="Pause").click()
        assert picture.inner_html() != start
        epoch.fill("0")
        page.evaluate("new Promise(requestAnimationFrame)")
        assert picture.inner_html() == start


@pytest.mark.parametrize("width", [DESKTOP])
def test_search_next_and_the_dark_theme(site, page):
    page.emulate_media(color_scheme="dark")
    page.goto((site / "search.html").as_uri() + "?q=Nguyen")
    page.locator("#search-results a[href*='06_initial_weights']").first.click()
    page.locator("a.right-next").click()
    page.wait_for_url("**/07_*.html")
    assert page.evaluate("document.documentElement.dataset.theme") == "dark"
    page.locator("a.left-prev").click()
    page.wait_for_url("**/06_*.html")


@pytest.mark.parametrize("width", [PHONE])
def test_the_contents_open_on_a_phone_and_list_each_lesson_once(site, page):
    page.goto((site / PAGES[1]).as_uri())
    page.locator("button.primary-toggle:visible").click()
    links = page.locator(".bd-docs-nav a:visible")
    expect(links.first).to_be_in_viewport()
    numbers = [text[:2] for text in links.all_inner_texts() if text[0].isdigit()]
    assert numbers == [lesson.name[:2] for lesson in NOTEBOOKS]
