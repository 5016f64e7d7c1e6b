from playwright.sync_api import expect

STEPPER = """
from nnviz import examples
from nnviz.widgets import backprop_stepper
backprop_stepper(examples.worked(), [0, 1], 1)
"""


def test_next_goes_on_to_further_updates_and_only_in_its_own_stepper(lab):
    page = lab(STEPPER, STEPPER)
    stepper, other = page.locator(".nnviz-live").all()
    back, onward = (stepper.get_by_role("button", name=name) for name in ("Back", "Next"))

    def shows(text):
        expect(stepper.locator("svg")).to_contain_text(text, timeout=30_000)

    expect(back).to_be_disabled()
    onward.click()
    shows("the net input of h₁")
    for _ in range(19):
        page.keyboard.press("Enter")
    shows("The same pattern again")
    onward.click()
    shows("update 2 of 3")
    stepper.get_by_role("slider").press("End")
    shows("update 3 of 3")
    expect(onward).to_be_disabled()
    back.press("Space")
    shows("Update: the bias of h₂")
    expect(other.locator("output")).to_have_text("0")
    expect(page.locator(".jp-Cell")).to_have_count(2)  # no key reached the notebook's own shortcuts
