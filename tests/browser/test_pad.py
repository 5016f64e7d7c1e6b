from playwright.sync_api import expect

PAD = """
from sklearn.datasets import load_digits
from nnviz import Network, datasets, train
from nnviz.widgets import drawing_pad

pixels, labels = load_digits(return_X_y=True)
start = Network.random([64, 32, 10], "tanh", "softmax", init="glorot", seed=0)
options = {"loss": "cross_entropy", "learning_rate": 0.3, "batch_size": 20, "epochs": 20}
net = train(start, pixels / 16, datasets.one_hot(labels), **options).network
drawing_pad(net.predict, start=pixels[0] / 16)
"""
SEVEN = [[(0.2, 0.2), (0.5, 0.2), (0.3, 0.7)], [(0.28, 0.45), (0.52, 0.45)]]  # small, and off center
TWO = [(0.3, 0.25), (0.45, 0.12), (0.65, 0.2), (0.62, 0.45), (0.3, 0.88), (0.75, 0.88)]


def test_a_digit_drawn_with_the_mouse_or_a_finger_is_read(lab):
    page = lab(PAD, "print('room to scroll\\n' * 80)", touch=True)
    picture, pad = page.locator(".nnviz-live svg"), page.locator(".nnviz-live .drag")
    pad.scroll_into_view_if_needed()
    box = pad.bounding_box()

    def at(point):
        return {"x": box["x"] + point[0] * box["width"], "y": box["y"] + point[1] * box["height"]}

    expect(picture).to_contain_text("reads 0")
    for first, *rest in SEVEN:
        page.mouse.move(**at(first))
        page.mouse.down()
        for point in rest:
            page.mouse.move(**at(point), steps=8)
        page.mouse.up()
    expect(picture).to_contain_text("reads 7", timeout=30_000)

    page.get_by_role("button", name="Clear", exact=True).tap()
    expect(picture).to_contain_text("nothing to read", timeout=30_000)
    finger = page.context.new_cdp_session(page)
    for n, point in enumerate(TWO):
        kind = "touchMove" if n else "touchStart"
        finger.send("Input.dispatchTouchEvent", {"type": kind, "touchPoints": [at(point)]})
        page.wait_for_timeout(50)
    finger.send("Input.dispatchTouchEvent", {"type": "touchEnd", "touchPoints": []})
    expect(picture).to_contain_text("reads 2", timeout=30_000)
    assert pad.bounding_box() == box  # the finger drew, and did not scroll
