from itertools import count

import pytest
from playwright.sync_api import expect

from tools.browser import command, record, settle, wait_for_kernel

PLAYGROUND = """
from nnviz.widgets import live, playground
play = playground()

def place(point):
    "Where a point of the network's panel is, as shares of the picture."
    return (play.axes[0].transData + play.figure.transFigure.inverted()).transform(point).tolist()
"""
PATIENCE = 60_000
RUNS = count()
expect.set_options(timeout=PATIENCE)


def button(page, name):
    return page.locator(".nnviz-controls").first.get_by_role("button", name=name)


def slider(page, name):
    return page.get_by_role("slider", name=name).first


def pictures(page):
    return page.locator(".nnviz-live svg[role=img]")


def watch(picture, more=5):
    """Wait for this many more pictures."""
    wanted = int(picture.get_attribute("data-shown") or 0) + more
    picture.page.wait_for_function(
        "([svg, n]) => svg.dataset.shown >= n", arg=[picture.element_handle(), wanted]
    )


def run_last_cell(page, source):
    last = page.evaluate(
        """source => {
          const cells = [...jupyterapp.shell.widgets('main')].find(w => w.sessionContext).content.widgets;
          cells.at(-1).model.sharedModel.setSource(source);
          return cells.length - 1;
        }""",
        source,
    )
    command(page, "notebook:run-cell", last)


def ask(page, expression):
    """Run the last cell with an expression in it, and return the value."""
    mark = f"answer {next(RUNS)}:"
    run_last_cell(page, f"print({mark!r}, repr(({expression})))")
    output = page.locator(".jp-Notebook .jp-OutputArea").last
    expect(output).to_contain_text(mark)
    return eval(output.inner_text().partition(mark)[2].strip())


def assert_stands_still(page, name="play"):
    page.wait_for_timeout(1000)
    epoch = ask(page, f"{name}.epoch")
    page.wait_for_timeout(1000)
    assert ask(page, f"{name}.epoch, {name}.playing") == (epoch, False) and epoch > 0


def test_it_plays_while_cells_run_and_its_code_repeats_the_run(lab):
    page = lab(PLAYGROUND, "other = playground(preset='stuck')", "X = t = 'mine'")
    picture = pictures(page).first
    record(button(page, "Step"))
    button(page, "Play").first.click()
    watch(picture)
    first = ask(page, "play.epoch")
    slider(page, "learning rate").press("ArrowLeft")
    expect(picture).to_contain_text("η = 0.4")
    watch(picture)
    assert ask(page, "play.epoch") > first > 0
    assert page.evaluate("log.blanks") == 0

    button(page, "Pause").click()
    expect(button(page, "Pause")).to_have_count(0)
    settle(page)
    epoch = f"{ask(page, 'play.epoch'):,}"
    expect(slider(page, "epoch")).to_have_attribute("aria-valuetext", epoch)
    expect(picture).to_contain_text(f"epoch {epoch} ")
    button(page, "Show the code").click()
    code = page.locator(".nnviz-controls pre:not([role])").inner_text()
    assert code.count("learner.advance") == 2
    run_last_cell(page, code)
    assert ask(page, "bool((net.parameters == play.network.parameters).all()), X") == (True, "mine")

    slider(page, "epoch").press("Home")
    expect(picture).to_contain_text("epoch 0 ")
    assert ask(page, "play.epoch, other.epoch, play.error, other.settings.hidden") == (0, 0, None, (3,))


def test_it_fits_a_laptop_and_works_from_the_keyboard(lab):
    page = lab(PLAYGROUND, "pass")
    page.set_viewport_size({"width": 1366, "height": 768})
    picture = pictures(page).first
    whole, room = (page.locator(s).first.bounding_box() for s in (".jp-OutputArea-output", ".jp-Notebook"))
    assert whole["height"] < room["height"] - 20

    def press(control, keys, text):
        control.focus()
        for key in keys.split():
            page.keyboard.press(key, delay=200)
        expect(picture).to_contain_text(text)

    # JupyterLab takes the arrows for itself until a menu is open.
    press(page.get_by_label("preset", exact=True), "Space ArrowDown Enter", "η = 0.005")
    expect(page.locator(".nnviz-note")).to_contain_text("Too slow")
    slider(page, "noise").press("ArrowRight")
    press(button(page, "x₁²"), "Space", "3-4-1")
    press(button(page, "Step"), "Enter Enter Enter", "epoch 3 ")
    expect(slider(page, "epoch")).to_have_value("3")
    press(slider(page, "epoch"), "ArrowLeft", "epoch 2 ")
    press(page.get_by_label("by hand"), "Space ArrowDown Enter", "bias of h₁")
    press(page.get_by_label("or type it"), "Control+a 2 Enter", "bias of h₁: 2.000")
    assert ask(page, "play.epoch, play.settings.noise") == (2, 0.06)
    button(page, "Play").first.press("Space")
    watch(picture)
    page.keyboard.press("Space")
    assert_stands_still(page)


def test_pointing_reads_and_enlarges_and_a_click_or_a_tap_picks(lab):
    page = lab(PLAYGROUND, "pass", touch=True)
    picture, wiring = pictures(page).first, "play.picture.wiring"
    wire, unit = ask(page, f"place({wiring}.wires[2, 0, 3].mean(0)), place({wiring}.units[1, 1, None])")
    weight = ask(page, "float(play.network.weights[1][0, 3])")

    def at(place):
        box = picture.bounding_box()
        return {"position": {"x": place[0] * box["width"], "y": (1 - place[1]) * box["height"]}}

    record(button(page, "Step"))
    picture.hover(**at(wire))
    expect(picture).to_contain_text(f"weight h₄ → y: {weight:.3f}".replace("-", "−"))
    picture.hover(**at(unit))
    expect(picture).to_contain_text("h₂, from")
    button(page, "Play").first.click()
    expect(picture).to_contain_text("the network's output")
    watch(picture)

    picture.click(**at(wire))
    expect(button(page, "Pause")).to_have_count(0)
    settle(page)
    assert ask(page, "play.code.count('by hand')") == 0  # picking alone changes nothing
    number = page.get_by_label("or type it")
    number.fill("-2.5")
    number.press("Enter")
    expect(picture).to_contain_text("weight h₄ → y: −2.500")
    picture.tap(**at(unit))
    expect(picture).to_contain_text("bias of h₂")
    slider(page, "drag it").press("End")
    expect(picture).to_contain_text("bias of h₂: 8.000")
    button(page, "Play").first.click()
    watch(picture)
    button(page, "Pause").click()
    assert_stands_still(page)
    run_last_cell(page, ask(page, "play.code"))
    assert ask(page, "bool((net.parameters == play.network.parameters).all())")
    assert ask(page, "play.code.count('by hand'), play.error") == (2, None)


@pytest.mark.parametrize(
    "action", ["notebook:clear-cell-output", "notebook:delete-cell", "notebook:interrupt-kernel"]
)
def test_training_stops_when_nothing_shows_it_or_on_interrupt(lab, action):
    page = lab(PLAYGROUND, "pass")
    button(page, "Play").first.click()
    watch(pictures(page).first)
    command(page, action, 0)
    assert_stands_still(page)


def test_running_the_cell_again_leaves_no_run_or_widget_behind(lab):
    page = lab(PLAYGROUND, "import ipywidgets\nold = play", "pass")
    census = "len(live.OPEN), len(ipywidgets.widgets.widget._instances)"
    before = ask(page, census)
    button(page, "Play").first.click()
    watch(pictures(page).first)
    command(page, "notebook:run-cell", 0)
    assert_stands_still(page, "old")
    assert ask(page, census) == before and ask(page, "old.closed, play.epoch") == (True, 0)
    expect(pictures(page)).to_have_count(1)


def test_a_second_view_plays_along_and_can_be_closed(lab):
    page = lab(PLAYGROUND, "pass")
    command(page, "notebook:create-output-view", 0)
    expect(pictures(page)).to_have_count(2)
    second = page.locator(".jp-LinkedOutputView")
    second.get_by_role("button", name="Play").first.click()
    for picture in pictures(page).all():
        watch(picture, 20)
    page.evaluate("[...jupyterapp.shell.widgets('main')].find(w => !w.sessionContext).close()")
    expect(pictures(page)).to_have_count(1)
    watch(pictures(page), 20)
    button(page, "Pause").click()
    assert_stands_still(page)


def test_a_reload_in_play_stops_the_run_and_loses_none_of_it(lab):
    page = lab(PLAYGROUND, "pass")
    button(page, "Play").first.click()
    watch(pictures(page).first)
    command(page, "docmanager:save")
    page.on("dialog", lambda dialog: dialog.accept())
    page.reload()
    page.wait_for_selector(".jp-Notebook .jp-Cell")
    wait_for_kernel(page)
    expect(page.locator(".jp-OutputArea-output img")).to_be_visible()  # the still
    expect(button(page, "Pause")).to_have_count(0)
    epoch = ask(page, "play.epoch")
    page.wait_for_timeout(1000)
    assert ask(page, "play.epoch") == epoch > 0
    run_last_cell(page, "play")
    watch(pictures(page).first)
    button(page, "Pause").click()
    expect(button(page, "Pause")).to_have_count(0)
    assert ask(page, "play.epoch") > epoch
