"""Live figures in JupyterLab, through all that a notebook goes through."""

from itertools import count

from playwright.sync_api import expect

from tools.browser import command, drag, open_notebook, record, run_all, settle, sliders, wait_for_kernel
from tools.refresh import NOTEBOOKS

expect.set_options(timeout=60_000)
RUNS = count()
SETUP = """
import time, ipywidgets
from nnviz.widgets import LiveFigure, slider
from nnviz.widgets.live import OPEN
live, drawn, word = LiveFigure(size=(5, 2)), [], "at"

def redraw(a, b):
    drawn.append((a, b))
    live.axes[0].set_title(f"{word} {a} and {b}, {1 / (a - 13):.0f}")
"""
SHOW = "live.show(redraw, 'Two numbers', a=slider('a', range(30), 5), b=slider('b', range(9), play=True))"
PLAYER = """
import ipywidgets
from nnviz.widgets import LiveFigure
live, ticks, events = LiveFigure(size=(5, 2)), [], []
live.on_tick(lambda: ticks.append(1))
live.on_pointer(lambda event: events.append(event) or True, drag=live.axes[0])
start = ipywidgets.Button(description="Start")
start.on_click(lambda _: setattr(live, "playing", True))
live.show(lambda: live.axes[0].set_title(f"tick {len(ticks)}, {len(events)} events"), "A count", start)
"""
NOTE_EACH_B = r"""svg => {
  const seen = window.seen = [];
  new MutationObserver(() => {
    const b = svg.textContent.match(/and (\d)/)[1];
    if (b !== seen.at(-1)) seen.push(b);
  }).observe(svg, {attributes: true});
}"""


def run(page, source):
    """Run this in the last cell, and return what it prints."""
    mark = f"run {next(RUNS)} ended"
    last = page.evaluate(
        """source => {
          const { widgets } = [...jupyterapp.shell.widgets('main')].find(w => w.sessionContext).content;
          widgets.at(-1).model.sharedModel.setSource(source);
          return widgets.length - 1;
        }""",
        f"{source}\nprint({mark!r})",
    )
    command(page, "notebook:run-cell", last)
    output = page.locator(".jp-Notebook .jp-OutputArea").last
    expect(output).to_contain_text(mark)
    return output.inner_text().partition(mark)[0].strip()


def pictures(page):
    return page.locator(".nnviz-live").get_by_role("img")


def goes_on(picture):
    shown = int(picture.get_attribute("data-shown") or 0)
    picture.page.wait_for_function(
        "([svg, n]) => svg.dataset.shown > n", arg=[picture.element_handle(), shown + 8]
    )


def stands_still(page):
    page.wait_for_timeout(500)
    before = run(page, "print(len(ticks))")
    page.wait_for_timeout(1000)
    return run(page, "print(len(ticks))") == before


def test_lesson_03_opens_on_stills_and_its_slider_drags(browser_installed):
    with open_notebook(NOTEBOOKS[2]) as page:
        expect(page.locator("img[width='980']").first).to_be_attached()
        assert "model not found" not in page.locator(".jp-Notebook").inner_text()
        run_all(page)
        assert not page.locator("[data-mime-type='application/vnd.jupyter.stderr']").count()
        figure = page.locator(".nnviz-live", has_text="answers after").first
        assert drag(figure.get_by_role("slider", name="learning rate"), seconds=2) > 0
        assert page.evaluate("log.blanks") == 0
        expect(figure.get_by_role("img")).to_contain_text(
            f"η = {figure.locator('output').first.inner_text()} "
        )


def test_sliders_keep_frames_ask_ahead_and_agree_with_their_picture(lab):
    page = lab(SETUP, SHOW, "pass")
    (a, b), picture, numbers = sliders(page), pictures(page), page.locator(".nnviz-live output")
    expect(picture).to_have_accessible_name("Two numbers")
    record(a)
    a.focus()
    for _ in range(7):
        a.press("ArrowRight")
    expect(picture).to_contain_text("at 12 and 0")
    a.press("ArrowRight")
    expect(page.locator(".nnviz-live [role=alert]")).to_contain_text("ZeroDivisionError")
    a.press("End")
    expect(picture).to_contain_text("at 29 and 0")
    expect(page.locator(".nnviz-live [role=alert]")).to_be_empty()

    # With the kernel out of reach, the row is there already, and a new position keeps the old numbers.
    page.wait_for_timeout(2000)
    page.evaluate("window.delay = 1500")
    a.fill("20")
    expect(picture).to_contain_text("at 20 and 0", timeout=1200)
    b.fill("8")
    assert numbers.all_inner_texts() == ["20", "0"]
    expect(picture).to_contain_text("at 20 and 8")
    expect(numbers).to_have_text(["20", "8"])
    page.wait_for_timeout(3500)
    page.evaluate("window.delay = 0")
    page.wait_for_timeout(1600)

    # A cell reads and moves the sliders, and what it changes shows.
    assert run(page, "print(live.position, live.axes[0].get_title())") == "[20, 8] at 20 and 8, 0"
    run(page, "word = 'now'; live.controls['a'].value = 2")
    expect(picture).to_contain_text("now 2 and 8")
    picture.evaluate(NOTE_EACH_B)
    page.get_by_role("button", name="Play").click()
    page.wait_for_function("seen.join('').endsWith('012345678')")  # from the start, and skipping none
    expect(picture).to_contain_text("now 2 and 8")

    command(page, "notebook:create-output-view", 1)
    expect(picture).to_have_count(2)
    page.locator(".jp-LinkedOutputView").get_by_role("slider").first.fill("7")
    expect(picture).to_contain_text(["now 7 and 8"] * 2)
    page.set_viewport_size({"width": 700, "height": 900})
    page.wait_for_timeout(500)
    assert picture.first.bounding_box()["width"] <= page.locator(".jp-Notebook").bounding_box()["width"] < 500


def test_other_controls_work_beside_a_slider_and_a_finger_moves_it(lab):
    show = "live.show(redraw, 'Two numbers', a=slider('a', range(9)), b=ipywidgets.Dropdown(options='xy'))"
    page = lab(SETUP, show, touch=True)
    (a,) = sliders(page)
    a.tap()
    expect(pictures(page)).to_contain_text("at 4 and x")
    page.locator(".widget-dropdown select").select_option("y")
    expect(pictures(page)).to_contain_text("at 4 and y")
    a.press("Home")
    expect(pictures(page)).to_contain_text("at 0 and y")


def test_a_cell_run_twice_then_saved_restarted_and_reopened(lab):
    page = lab(SETUP, SHOW, "ipywidgets.IntSlider(description='theirs')", "pass")
    census = "print(len(OPEN), len(ipywidgets.widgets.widget._instances))"
    before = run(page, census)
    command(page, "notebook:run-cell", 1)
    assert run(page, census) == before
    expect(pictures(page)).to_have_count(1)

    sliders(page)[0].press("Control+s")
    expect(page.locator(".jp-mod-current.jp-mod-dirty")).to_have_count(0)
    sliders(page)[0].fill("9")
    expect(pictures(page)).to_contain_text("at 9 and 0")  # saving has left the open figure alive
    page.evaluate("async () => { await jupyterapp.shell.currentWidget.sessionContext.restartKernel(); }")
    wait_for_kernel(page)
    sliders(page)[1].fill("5")
    expect(page.locator(".nnviz-live")).to_contain_text("run this cell again")
    expect(page.locator(".nnviz-live output")).to_have_text(["9", "0"])

    page.reload()
    outputs = page.locator(".jp-Notebook .jp-OutputArea")
    expect(outputs.nth(1).locator("img[width='500']")).to_be_visible()
    assert "widget" not in outputs.nth(1).inner_text()


def test_play_runs_beside_cells_and_views_and_stops_when_it_should(lab):
    page = lab(PLAYER, "pass")
    start, picture = page.get_by_role("button", name="Start", exact=True).first, pictures(page)
    start.click()
    goes_on(picture)
    assert not stands_still(page)
    command(page, "notebook:interrupt-kernel")
    assert stands_still(page) and run(page, "print(live.playing)") == "False"

    command(page, "notebook:create-output-view", 0)
    expect(picture).to_have_count(2)
    start.click()
    goes_on(picture.first)
    goes_on(picture.last)
    page.locator(".lm-TabBar-tab", has_text="Output View").locator(".lm-TabBar-tabCloseIcon").click()
    expect(picture).to_have_count(1)
    goes_on(picture)
    command(page, "notebook:clear-cell-output", 0)
    assert stands_still(page) and run(page, "print(live.playing)") == "False"

    command(page, "notebook:run-cell", 0)
    start.click()
    goes_on(picture)
    command(page, "docmanager:save")
    page.reload()
    expect(page.locator("img[width='500']")).to_be_visible()
    wait_for_kernel(page)
    assert stands_still(page)
    run(page, "display(live)")
    goes_on(picture)  # it said that it was playing, and so it does


def test_formulas_in_play_leave_another_cells_plots_whole(lab):
    page = lab(PLAYER.replace("tick {len(ticks)}", r"$\\sqrt{{x^{{{len(ticks)}}}}}$"), "pass")
    page.get_by_role("button", name="Start", exact=True).click()
    goes_on(pictures(page))
    plots = """
from matplotlib.mathtext import MathTextParser
before = len(ticks)
for n in range(300):
    MathTextParser("path").parse(rf"$\\frac{{{n}}}{{y}}$")
print(len(ticks) - before, live.error)"""
    assert run(page, plots) == "0 None"
    goes_on(pictures(page))


def test_a_stroke_arrives_whole_by_mouse_and_by_finger(lab):
    page = lab(PLAYER, "pass", touch=True)
    record(pictures(page))
    box = page.locator(".nnviz-live .drag").bounding_box()
    left, right, y = (
        box["x"] + 0.1 * box["width"],
        box["x"] + 0.9 * box["width"],
        box["y"] + box["height"] / 4,
    )
    summary = """
stroke = [event for event in events if event.kind in ("down", "drag", "up")]
events.clear()
print([f"{e.kind} {e.x:.1f} {e.y:.2f}" for e in (stroke[0], stroke[-1])], len(stroke))"""
    page.mouse.move(left, y)
    page.mouse.down()
    for x in range(1, 11):
        page.mouse.move(left + (right - left) * x / 10, y)
    page.mouse.up()
    settle(page, 1500)
    assert run(page, summary) == "['down 0.1 0.75', 'up 0.9 0.75'] 12"

    finger = page.context.new_cdp_session(page)
    for kind, x in ("touchStart", left), ("touchMove", (left + right) / 2), ("touchMove", right):
        finger.send("Input.dispatchTouchEvent", {"type": kind, "touchPoints": [{"x": x, "y": y}]})
    finger.send("Input.dispatchTouchEvent", {"type": "touchEnd", "touchPoints": []})
    page.wait_for_timeout(1500)
    assert run(page, summary) == "['down 0.1 0.75', 'up 0.9 0.75'] 4"
