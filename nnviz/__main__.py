"""Copy the lessons to a folder, and open the first in JupyterLab. No file that is there is ever changed."""

import argparse
import sys
from importlib.util import find_spec
from pathlib import Path

PACKAGE = Path(__file__).parent
COURSE = PACKAGE / "course" if (PACKAGE / "course").is_dir() else PACKAGE.parent  # a wheel, or a checkout
FIRST_LESSON = "notebooks/01_single_neuron.ipynb"


def course_files() -> dict[Path, Path]:
    """The lessons and all that they link to, each under its place in the student's folder."""
    patterns = ["notebooks/[0-9][0-9]_*.ipynb", "docs/**/*.*", "README.md", "CHANGELOG.md", "LICENSE"]
    files = {file.relative_to(COURSE): file for pattern in patterns for file in COURSE.glob(pattern)}
    # The source is there to be read. Without its __init__.py files, Python never imports it by mistake.
    source = [file for file in PACKAGE.rglob("*.py") if not file.name.startswith("__")]
    return files | {file.relative_to(PACKAGE.parent): file for file in source}


def copy_course(folder: Path) -> None:
    """Add whatever `folder` lacks."""
    missing = {
        folder / place: file for place, file in course_files().items() if not (folder / place).exists()
    }
    for copy, original in missing.items():
        copy.parent.mkdir(parents=True, exist_ok=True)
        with copy.open("xb") as new:
            new.write(original.read_bytes())
    print(f"The course is in {folder}. Files added: {len(missing)}. Files changed: none.")


def main(arguments: list[str]) -> None:
    parser = argparse.ArgumentParser(
        "python -m nnviz", description=__doc__, epilog="Options after -- go to JupyterLab: -- --port=9999"
    )
    default = "." if Path(FIRST_LESSON).exists() else "backprop-course"
    parser.add_argument("folder", nargs="?", default=default, type=Path, help="default: %(default)s")
    parser.add_argument("--copy-only", action="store_true", help="do not start JupyterLab")
    dashes = arguments.index("--") if "--" in arguments else len(arguments)
    options, for_jupyter = parser.parse_args(arguments[:dashes]), arguments[dashes + 1 :]
    if not options.copy_only and not find_spec("jupyterlab"):
        sys.exit('JupyterLab is missing. Install nnviz with its extra, "[course]", or pass --copy-only.')
    folder = options.folder.expanduser().resolve()
    try:
        copy_course(folder)
    except OSError as error:
        sys.exit(f"Cannot write {error.filename}: {error.strerror}. Name another folder for the course.")
    if not options.copy_only:
        from jupyterlab.labapp import main as jupyterlab

        jupyterlab(
            [str(folder / FIRST_LESSON), f"--ServerApp.root_dir={folder}", "--allow-root", *for_jupyter]
        )


if __name__ == "__main__":
    main(sys.argv[1:])
