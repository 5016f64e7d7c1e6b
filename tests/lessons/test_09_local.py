def test_the_local_units_repeat_lesson_03(stored_output):
    text = stored_output(9)
    assert "hidden deltas: [-0.0058 -0.0276]" in text
    assert "units in each layer: [3, 6, 3, 3, 1, 1, 1]" in text
    assert "7 of the 9 weights have changed" in text
    assert text.count("stop in epoch 1,264") == 2
    assert "any weight is 0.0000000000." in text


def test_the_ticks_show_the_numbers_that_the_text_quotes(run_lesson):
    then = """
from nnviz.widgets.live import OPEN

(figure,) = OPEN

def written(tick):
    figure.draw(tick=tick)
    return [text.get_text() for text in figure.axes[0].texts]

assert "0.339" in written(6) and "0.1481" in written(9)
assert {"−0.0058", "−0.0276"} <= set(written(12))
assert "−0.213" not in written(10) and {"−0.213", "was −0.229"} <= set(written(11))
"""
    run_lesson(9, then=then)
