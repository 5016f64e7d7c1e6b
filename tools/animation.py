"""Make the README's animation from the slider's own frames: `python -m tools.animation`."""

from pathlib import Path

from nnviz import datasets, examples, style
from nnviz.widgets import learning_rate_slider

TARGET = Path(__file__).parent.parent / "docs/pictures/slider.gif"

if __name__ == "__main__":
    style.use()
    learning_rate_slider(examples.worked(), *datasets.xor(), shuffle=False).save(TARGET, along="member")
