"""What can be chosen in the playground, and some choices worth seeing."""

from dataclasses import dataclass, replace

from ...core import checks
from ...core.activations import ACTIVATIONS
from ...core.initializers import INITIALIZERS

OWN = "yours"
MOST_LAYERS, MOST_UNITS = 4, 8
# A name to choose by, and the code that it stands for.
DATA = {"XOR": "quadrants", "circle": "circle", "blobs": "blobs", "spiral": "spiral", "hills": "hills"}
FEATURES = {
    "x1": "x1", "x2": "x2", "x1^2": "x1**2", "x2^2": "x2**2", "x1x2": "x1 * x2",
    "sin x1": "np.sin(np.pi * x1)", "sin x2": "np.sin(np.pi * x2)",
}  # fmt: skip
RULES = {
    "plain": "GradientDescent()", "momentum": "Momentum(0.9)",
    "delta-bar-delta": "DeltaBarDelta()", "Adam": "Adam()",
}  # fmt: skip
HIDDEN_ACTIVATIONS = [name for name in ACTIVATIONS if name != "softmax"]


def pretty(feature: str) -> str:
    return feature.replace("sin ", "sin π").replace("^2", "²").replace("1", "₁").replace("2", "₂")


@dataclass(frozen=True)
class Settings:
    data: str = "circle"
    noise: float = 0.05
    held_out: float = 0.3
    features: tuple[str, ...] = ("x1", "x2")
    hidden: tuple[int, ...] = (4,)
    activation: str = "tanh"
    init: str = "glorot"
    seed: int = 0
    learning_rate: float = 0.5
    rule: str = "plain"
    batch_size: int | None = 10
    weight_decay: float = 0

    def __post_init__(self) -> None:
        for name, known in {
            "data": [*DATA, OWN],
            "activation": HIDDEN_ACTIVATIONS,
            "init": INITIALIZERS,
            "rule": RULES,
        }.items():
            checks.choose(name, getattr(self, name), dict.fromkeys(known))
        for name in ("noise", "held_out", "learning_rate", "weight_decay"):
            if checks.setting(name, getattr(self, name), 1 if name == "held_out" else float("inf")).ndim:
                raise ValueError(f"{name} must be one number, since the playground trains one network.")
        checks.whole_number("seed", self.seed, 0)
        checks.whole_number("batch_size", 1 if self.batch_size is None else self.batch_size)
        if not self.features or not set(self.features) <= set(FEATURES):
            raise ValueError(f"features must list one or more of {list(FEATURES)}, not {self.features!r}.")
        sizes = self.hidden if isinstance(self.hidden, tuple | list) else [0]
        if len(sizes) > MOST_LAYERS or not set(sizes) <= set(range(1, MOST_UNITS + 1)):
            raise ValueError(
                f"hidden must list up to {MOST_LAYERS} sizes from 1 to {MOST_UNITS}, such as [4, 2]."
            )
        # The form in which the controls give them, so that equal settings compare equal.
        vars(self).update(
            hidden=tuple(map(int, sizes)), features=tuple(f for f in FEATURES if f in self.features)
        )


LARGE = Settings(hidden=(8, 8), init="nguyen_widrow", rule="Adam", learning_rate=0.01)
PRESETS = {
    "first run": (
        Settings(),
        "Press Play. Each hidden unit can only draw a soft line, yet together they fence in the disk. "
        "All of the first 20 starts do it within 200 epochs.",
    ),
    "too slow": (
        Settings(learning_rate=0.005),
        "The steps point downhill but are tiny: after 500 epochs, none of the first 20 starts has gotten "
        "far. Drag the learning rate up to 0.5 while it plays.",
    ),
    "too fast": (
        Settings(noise=0.15, learning_rate=32),
        "Each step overshoots, so the boundary thrashes and the error jumps about, as it does from nearly "
        "every start. Drag the learning rate down to 0.5, and replay this start.",
    ),
    "stuck": (
        Settings(hidden=(3,), activation="relu"),
        "Three ReLU units could fence in the disk, but this start leaves a side open and stays that way. "
        "So do about half of the first 20 starts. Try a new start, or eight units, which free all 20.",
    ),
    "dead start": (
        Settings(init="zeros"),
        "With every weight at 0, no activity goes forward and no blame comes back. Only the output's bias "
        "ever moves, and every start is the same. Choose another initializer.",
    ),
    "overfitting": (
        replace(LARGE, data="XOR", noise=0.25, held_out=0.7),
        "A large network memorizes a few noisy points. From all of the first 20 starts, the validation error "
        "is higher at epoch 1,000 than at 30. Rewind with the epoch slider, or try a weight decay of 0.001.",
    ),
    "spiral solved": (
        replace(LARGE, data="spiral", noise=0),
        "Two layers, Adam and a Nguyen-Widrow start unwind the spiral within 300 epochs, from all of the "
        "first 20 starts. With the glorot initializer, most are still nowhere by then.",
    ),
}
NOTES = {
    "diverged": "<b>Diverged.</b> The weights blew up in this epoch, so you see those from just before. "
    "Lower the learning rate, then rewind or replay this start.",
    "delta-bar-delta": "<b>Delta-bar-delta</b> takes the whole training set as its batch. It gives each "
    "weight a rate of its own, which starts from η, and starts over when you drag η.",
    OWN: "<b>Your data.</b> The network sees the columns scaled to about ±1, and the targets to 0 to 1. "
    "Targets with two values are classes, and any others are quantities. A preset keeps your data.",
    "other": "Press Play. The learning rate can be dragged as it trains; other settings replay this start.",
}
