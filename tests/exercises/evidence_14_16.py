"""Why a mutant of a printed solution in lessons 14 to 16 may be called right."""


def grows_gently(gentle_gain):
    for layers in (1, 3, 10, 50, 400, 1000):
        variance, gain = 1.0, gentle_gain(layers)
        for _ in range(layers):
            variance += gain * variance / 2
        if gain <= 0 or not 1.5 <= variance <= 3:
            return False
    return True


SECOND_OPINIONS = {"15.3": grows_gently}
EQUIVALENT = {}
