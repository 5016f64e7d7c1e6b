"""Each exercise's printed solution, with just those statements of its lesson that it needs."""

import ast
import re
import symtable
from dataclasses import dataclass
from functools import cached_property

import nbformat
from IPython.core.inputtransformer2 import TransformerManager

from tools.refresh import NOTEBOOKS

OUTRIGHT = ast.Assign, ast.FunctionDef, ast.ClassDef, ast.Import, ast.ImportFrom


def read_names(table):
    names = {s.get_name() for s in table.get_symbols() if s.is_referenced() and s.is_global()}
    return names.union(*map(read_names, table.get_children()))


def root_name(node):
    while isinstance(node, ast.Attribute | ast.Subscript):
        node = node.value
    return getattr(node, "id", None)


class Statement:
    def __init__(self, node, imported):
        table = symtable.symtable(ast.unparse(node), "lesson", "exec")
        self.node, self.reads = node, read_names(table)
        self.binds = {s.get_name() for s in table.get_symbols() if s.is_assigned() or s.is_imported()}
        self.changes = set()  # as in `a.b = 1`, `a.append(1)`, or a function under `@method_of(a)`
        if isinstance(node, ast.FunctionDef | ast.ClassDef):
            self.changes = self.reads if node.decorator_list else set()
            return
        for part in ast.walk(node):
            if isinstance(part, ast.Attribute | ast.Subscript) and isinstance(part.ctx, ast.Store):
                self.changes.add(root_name(part))
            if isinstance(part, ast.Expr) and isinstance(getattr(part.value, "func", None), ast.Attribute):
                self.changes |= {root_name(part.value.func)} - imported  # `np.savez()` leaves `np` alone
            if isinstance(part, ast.AugAssign):
                self.reads.add(root_name(part.target))


def needed_by_last(nodes):
    """The positions of the statements that the last one depends on, and its own."""
    aliases = [part for node in nodes for part in ast.walk(node) if isinstance(part, ast.alias)]
    imported = {alias.asname or alias.name for alias in aliases}
    statements = [Statement(node, imported) for node in nodes]
    end = len(statements) - 1
    needed, waiting = {end}, [(name, end) for name in statements[end].reads]
    while waiting:
        name, before = waiting.pop()
        for k in reversed(range(before)):
            statement = statements[k]
            if name in statement.binds | statement.changes and k not in needed:
                needed.add(k)
                waiting += [(read, k) for read in statement.reads]
                if isinstance(statement.node, ast.FunctionDef | ast.ClassDef):  # it reads when it is called
                    waiting += [(read, end) for read in statement.reads]
            if name in statement.binds and isinstance(statement.node, OUTRIGHT):
                break
    return sorted(needed)


def run(nodes, namespace):
    module = ast.fix_missing_locations(ast.Module(nodes, type_ignores=[]))
    exec(compile(module, "lesson", "exec"), namespace)


@dataclass
class Solution:
    question: str
    lesson: list  # the statements above the exercise
    printed: list  # those of the solution, which end in a call of `check`

    @cached_property
    def positions(self):
        return needed_by_last(self.lesson + self.printed)

    @cached_property
    def code(self):
        """The printed statements that make the answer, ending in `answer = ...` in place of the call."""
        own = [self.printed[k - len(self.lesson)] for k in self.positions if k >= len(self.lesson)]
        return [*own[:-1], *ast.parse(f"answer = {ast.unparse(own[-1].value.args[1])}").body]

    @cached_property
    def namespace(self):
        namespace = {}
        run([self.lesson[k] for k in self.positions if k < len(self.lesson)], namespace)
        return namespace

    def answer(self, code=None):
        namespace = dict(self.namespace)
        run(code or self.code, namespace)
        return namespace["answer"]


def parse(source):
    return ast.parse(TransformerManager().transform_cell(source)).body


def find_solutions(path):
    cells, lesson = nbformat.read(path, as_version=4).cells, []
    for k, cell in enumerate(cells):
        if cell.cell_type != "code":
            continue
        if not (call := re.search(r'^check\("([\d.]+)"', cell.source, re.MULTILINE)):
            lesson += parse(cell.source)
            continue
        above = "\n".join(other.source for other in cells[:k] if other.cell_type == "markdown")
        below = "\n".join(other.source for other in cells[k + 1 :]).partition("Solution</summary>")[2]
        code = re.search(r"```python\n(.*?)```", below, re.DOTALL)[1]
        yield call[1], Solution(above.rpartition(f"Exercise {call[1]}")[2], list(lesson), parse(code))


SOLUTIONS = {number: solution for path in NOTEBOOKS for number, solution in find_solutions(path)}
