import re


def numbers(pattern, text):
    return [int(number) for number in re.search(pattern, text).groups()]


def test_the_numbers_that_the_text_quotes_for_its_seed(stored_output):
    text = stored_output(8)
    floor, training, validation = numbers(r"gets (\d+)% of the world wrong,\n(\d+)%.*\nand (\d+)%", text)
    assert training < floor == 14 < validation
    assert numbers(r"lowest in epoch (\d+)\.", text)[0] < 100
    assert "test patterns: 9%\nWrong in the world: 16%" in text
    assert re.findall(r"± (\d)", text) == ["8", "4", "2"]


def assert_story(text):
    (floor,) = numbers(r"circle gets (\d+)%", text)
    seen, unseen = numbers(r"(\d+)% of the training set is wrong\n *(\d+)% of the world", text)
    assert seen < floor < unseen

    assert 18 <= numbers(r"left alone +median (\d+)%", text)[0] <= 22
    for cure in "early stopping", "weight decay":
        median, helped = numbers(cure + r" +median (\d+)% wrong, better in (\d+) of 12", text)
        assert 15 <= median <= 17 and helped >= 10

    for shape in "2-6-1", "2-25-1":
        _, with_32, _, with_125 = numbers(shape + ", median:" + r" +(\d+)%" * 4, text)
        assert with_125 < 10 < with_32


def test_memorizing_and_its_cures(stored_output):
    assert_story(stored_output(8))


def test_the_story_holds_for_another_seed(run_lesson):
    then = """
as_prescribed = np.array([shares[6][counts.index(250)], shares[25][counts.index(1010)]])
assert np.mean(as_prescribed > 0.1) < 0.1
"""
    assert_story(run_lesson(8, {"noise, seed = 0.2, 0": "noise, seed = 0.2, 12"}, then))
