"""The course as a website whose sliders work with nothing installed: `python -m tools.website FOLDER`."""

from pathlib import Path

HERE = Path(__file__).parent
ROOT = HERE.parent.parent
CACHE = ROOT / "build/cache"
