import argparse
from pathlib import Path

from .build import build
from .launch import Repository

if __name__ == "__main__":
    parser = argparse.ArgumentParser("python -m tools.website", description="Build the course's website.")
    parser.add_argument("folder", type=Path)
    folder = parser.parse_args().folder
    build(folder, Repository.from_environment())
    print(f"Open {folder / 'index.html'}")
