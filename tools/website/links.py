"""Finds and changes the links from one file of the course to another."""

import re
from collections.abc import Callable

# Code comes first, so that `table[name](z)` is passed over.
CODE_OR_LINK = re.compile(r"```.*?```|`[^`]*`|\]\((?P<target>[\w./-]+)(?P<anchor>#[^)\s]*)?\)", re.DOTALL)


def relink(markdown: str, change: Callable[[str], str]) -> str:
    def replace(found: re.Match[str]) -> str:
        return f"]({change(found['target'])}{found['anchor'] or ''})" if found["target"] else found[0]

    return CODE_OR_LINK.sub(replace, markdown)


def targets(markdown: str) -> list[str]:
    return [found["target"] for found in CODE_OR_LINK.finditer(markdown) if found["target"]]
