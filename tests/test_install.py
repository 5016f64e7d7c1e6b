"""Every way in: the wheel, the sdist, `python -m nnviz` and make."""

import json
import os
import re
import shutil
import subprocess
import sys
import tarfile
import time
import urllib.request
import zipfile
from pathlib import Path

import pytest

from nnviz.__main__ import FIRST_LESSON, main
from tools.refresh import NOTEBOOKS

ROOT = Path(__file__).parent.parent


@pytest.fixture(scope="module")
def dist(tmp_path_factory):
    """The sdist, and in `installed` the files of a wheel that was built from it."""
    folder = tmp_path_factory.mktemp("dist")
    subprocess.run([sys.executable, "-m", "build", "--no-isolation", "--outdir", folder, ROOT], check=True)
    zipfile.ZipFile(next(folder.glob("*.whl"))).extractall(folder / "installed")
    return folder


def from_wheel(dist, cwd, *arguments):
    env = os.environ | {"PYTHONPATH": str(dist / "installed")}
    done = subprocess.run([sys.executable, *arguments], cwd=cwd, env=env, capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    return done.stdout


def contents(folder):
    return {file.relative_to(folder): file.read_bytes() for file in folder.rglob("*") if file.is_file()}


def test_the_sdist_has_all_that_its_tests_need(dist):
    with tarfile.open(next(dist.glob("*.tar.gz"))) as sdist:
        packed = {name.partition("/")[2] for name in sdist.getnames()}
    needed = [
        *NOTEBOOKS,
        ROOT / "conftest.py",
        ROOT / "Makefile",
        ROOT / "environment.yml",
        *ROOT.glob("*.md"),
    ]
    needed += [file for folder in ("tests", "tools", "docs") for file in (ROOT / folder).rglob("*.*")]
    assert {file.relative_to(ROOT).as_posix() for file in needed if ".pyc" not in file.suffixes} <= packed


def test_the_wheel_has_the_whole_package_and_nothing_beside_it(dist):
    package = {place for place in contents(ROOT / "nnviz") if "__pycache__" not in place.parts}
    assert package <= set(contents(dist / "installed/nnviz"))
    assert all(path.name.startswith("nnviz") for path in (dist / "installed").iterdir())


def test_lessons_copied_from_the_wheel_are_whole_and_their_links_lead_somewhere(dist, tmp_path):
    from_wheel(dist, tmp_path, "-m", "nnviz", "--copy-only")
    course = tmp_path / "backprop-course"
    for lesson in NOTEBOOKS:
        assert (course / "notebooks" / lesson.name).read_bytes() == lesson.read_bytes()
    for page in [*course.rglob("*.ipynb"), *course.rglob("*.md")]:
        for target in re.findall(
            r"\]\((?!https?:)([\w-]*[./][\w./-]*)[#)]", page.read_text(encoding="utf-8")
        ):
            assert (page.parent / target).exists(), (page.name, target)


def test_the_copied_source_never_hides_the_installed_package(dist, tmp_path):
    from_wheel(dist, tmp_path, "-m", "nnviz", ".", "--copy-only")
    assert (tmp_path / "nnviz/core/backprop.py").exists()
    where = from_wheel(dist, tmp_path, "-c", "import nnviz.core.backprop as module; print(module.__file__)")
    assert Path(where.strip()).is_relative_to(dist)


def test_a_second_run_keeps_the_students_work_and_restores_what_was_deleted(tmp_path, monkeypatch):
    main([str(tmp_path), "--copy-only"])
    (tmp_path / FIRST_LESSON).write_text("my answers")
    (tmp_path / "notebooks/mine.ipynb").write_text("my project")
    before = contents(tmp_path)
    (tmp_path / "notebooks" / NOTEBOOKS[1].name).unlink()
    monkeypatch.chdir(tmp_path)
    main(["--copy-only"])  # from inside the course, which gets no second copy
    assert contents(tmp_path) == before


def test_a_file_in_place_of_the_folder_is_named_and_kept(tmp_path):
    (tmp_path / "notes").write_text("mine")
    with pytest.raises(SystemExit, match="notes.*another folder"):
        main([str(tmp_path / "notes"), "--copy-only"])
    assert (tmp_path / "notes").read_text() == "mine"


def test_without_jupyterlab_the_extra_is_named(tmp_path, monkeypatch):
    monkeypatch.setitem(sys.modules, "jupyterlab", None)
    with pytest.raises(SystemExit, match=r"\[course\]"):
        main([str(tmp_path)])


def test_jupyterlab_opens_on_the_first_lesson(dist, tmp_path):
    home, course = tmp_path / "jupyter", tmp_path / "my course é"
    env = os.environ | {f"JUPYTER_{place}_DIR": str(home) for place in ("CONFIG", "DATA", "RUNTIME")}
    command = [sys.executable, "-m", "nnviz", course, "--", "--no-browser", "--ip=127.0.0.1", "--port=0"]
    server = subprocess.Popen(command, cwd=dist / "installed", env=env)
    try:
        deadline = time.monotonic() + 120
        while not (opener := next((file.read_text() for file in home.glob("jpserver-file-to-run-*")), "")):
            assert server.poll() is None and time.monotonic() < deadline
            time.sleep(0.2)
        assert f"/lab/tree/{FIRST_LESSON}?token=" in opener
        info = json.loads(next(home.glob("jpserver-*.json")).read_text())
        listing = f"{info['url']}api/contents/notebooks?token={info['token']}"
        with urllib.request.build_opener(urllib.request.ProxyHandler({})).open(listing) as answer:
            assert len(json.load(answer)["content"]) == len(NOTEBOOKS)
    finally:
        server.terminate()
        server.wait(60)


def old_python(path):
    """A stand-in for Python 3.9: this Python, with that version number."""
    pretend = "import sys; sys.version_info = (3, 9, 6)"
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(f'#!/bin/sh\nexec "{sys.executable}" -c "{pretend}; $2"\n')
    path.chmod(0o755)
    return path


def make_venv(folder, *arguments, **env):
    shutil.copy(ROOT / "Makefile", folder)
    env = {"PATH": os.environ["PATH"], **env}
    return subprocess.run(["make", "venv", *arguments], cwd=folder, env=env, capture_output=True, text=True)


def test_make_refuses_an_old_python_before_it_makes_anything(tmp_path):
    done = make_venv(tmp_path, f"PYTHON={old_python(tmp_path / 'python3.9')}")
    assert done.returncode and "3.11 or newer" in done.stderr
    assert not (tmp_path / ".venv").exists()


def test_make_finds_a_newer_python_and_replaces_what_an_old_one_left(tmp_path):
    old_python(tmp_path / ".venv/bin/python")
    old_python(tmp_path / "bin/python3")
    (tmp_path / "bin/python3.14").symlink_to(Path(sys.executable).resolve())
    assert make_venv(tmp_path, PATH=f"{tmp_path / 'bin'}:{os.environ['PATH']}").returncode == 0
    check = "import sys; assert sys.version_info >= (3, 11) and sys.prefix.endswith('.venv')"
    subprocess.run([tmp_path / ".venv/bin/python", "-c", check], check=True)


def test_binder_gets_an_exact_python_that_is_new_enough():
    (minor,) = re.findall(r"- python=3\.(\d+)\b", (ROOT / "environment.yml").read_text())
    assert int(minor) >= 11
