"""A Sphinx extension that typesets formulas with KaTeX during the build, so pages need no script."""

import json
import shutil
import subprocess
import sys
from pathlib import Path
from typing import Any

from docutils import nodes
from sphinx.application import Sphinx
from sphinx.util import logging

from . import CACHE

KATEX = "0.19.6"
FOLDER = CACHE / f"katex-{KATEX}"
TYPESET = """
import katex from "katex";
const formulas = await new Response(Deno.stdin.readable).json();
const options = (displayMode) => ({displayMode, throwOnError: false, strict: false});
console.log(JSON.stringify(formulas.map(([tex, display]) => katex.renderToString(tex, options(display)))));
"""


def deno(*arguments: str, stdin: str = "") -> str:
    command = [sys.executable, "-m", "deno", "--quiet", *arguments]
    return subprocess.check_output(command, cwd=FOLDER, input=stdin, encoding="utf-8")


def install(app: Sphinx) -> None:
    """Fetch KaTeX from npm the first time, and give the site its style sheet and fonts."""
    FOLDER.mkdir(parents=True, exist_ok=True)
    (FOLDER / "package.json").write_text(json.dumps({"dependencies": {"katex": KATEX}}))
    deno("install")
    package, static = FOLDER / "node_modules/katex", Path(app.outdir, "_static/katex")
    shutil.copytree(package / "dist/fonts", static / "fonts", dirs_exist_ok=True)
    shutil.copy(package / "dist/katex.min.css", static)
    shutil.copy(package / "LICENSE", static)
    app.add_css_file("katex/katex.min.css")


def with_punctuation(formula: nodes.Element) -> str:
    """Take in the punctuation that follows an inline formula, or it could start the next line."""
    after = formula.next_node(descend=False, siblings=True)
    if not (isinstance(formula, nodes.math) and isinstance(after, nodes.Text)):
        return formula.astext()
    rest = after.lstrip(".,;:?)")
    punctuation = str(after).removesuffix(rest)
    formula.parent[formula.parent.index(formula) + 1] = nodes.Text(rest)
    return rf"{formula.astext()}\text{{{punctuation}}}" if punctuation else formula.astext()


def typeset(app: Sphinx, page: nodes.document, name: str) -> None:
    formulas = list(page.findall(lambda node: isinstance(node, nodes.math | nodes.math_block)))
    if not formulas:
        return
    asked = [(with_punctuation(formula), isinstance(formula, nodes.math_block)) for formula in formulas]
    for formula, html in zip(formulas, json.loads(deno("eval", TYPESET, stdin=json.dumps(asked)))):
        if "katex-error" in html or "#cc0000" in html:  # the color of a command that it does not know
            logging.getLogger(__name__).warning("KaTeX cannot read %s", formula.astext(), location=name)
        formula.parent.replace(formula, nodes.raw("", html, format="html"))


def setup(app: Sphinx) -> dict[str, Any]:
    app.connect("builder-inited", install)
    app.connect("doctree-resolved", typeset)
    return {"parallel_read_safe": True}
