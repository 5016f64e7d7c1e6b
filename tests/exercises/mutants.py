"""Every program that is one small slip away from a given one."""

import ast
import copy
from dataclasses import dataclass
from decimal import Decimal

OPERATORS = {
    ast.Add: [ast.Sub, ast.Mult],
    ast.Sub: [ast.Add],
    ast.Mult: [ast.Div, ast.Add],
    ast.Div: [ast.Mult, ast.FloorDiv],
    ast.MatMult: [ast.Mult],
    ast.Pow: [ast.Mult],
    ast.Lt: [ast.LtE, ast.Gt],
    ast.LtE: [ast.Lt, ast.GtE],
    ast.Gt: [ast.GtE, ast.Lt],
    ast.GtE: [ast.Gt, ast.LtE],
    ast.Eq: [ast.NotEq, ast.Gt],
    ast.NotEq: [ast.Eq],
}
LOOKALIKES = [
    {"max", "min", "mean", "sum"},
    {"all", "any"},
    {"argmin", "argmax"},
    {"sin", "cos"},
    {"exp", "log"},
    {"data", "grad"},
]


@dataclass
class Mutant:
    label: str  # the line as it was, and as it is now
    code: list
    moves_threshold: bool


def changed(node, **fields):
    node = copy.copy(node)
    vars(node).update(fields)
    return node


def other_constants(value, strings):
    if isinstance(value, bool):
        return [not value]
    if isinstance(value, int):
        return [value + 1, value - 1]
    if isinstance(value, float):
        typed = Decimal(repr(value))
        last_digit = Decimal(1).scaleb(typed.as_tuple().exponent)
        return [float(typed + last_digit), float(typed - last_digit), float(typed * Decimal("1.1")), -value]
    return sorted(strings - {value}) if isinstance(value, str) else []


def replacements(node, variables, strings):
    match node:
        case ast.BinOp():
            yield from (changed(node, op=op()) for op in OPERATORS.get(type(node.op), []))
            yield from (node.left, node.right)
            if isinstance(node.op, ast.Sub | ast.Div | ast.MatMult):
                yield changed(node, left=node.right, right=node.left)
        case ast.AugAssign():
            yield from (changed(node, op=op()) for op in OPERATORS.get(type(node.op), []))
            yield ast.Assign([node.target], node.value, lineno=0)
        case ast.Compare(ops=[op]):
            yield from (changed(node, ops=[other()]) for other in OPERATORS.get(type(op), []))
        case ast.UnaryOp():
            yield node.operand
        case ast.Constant():
            for value in other_constants(node.value, strings):
                yield ast.parse(repr(value), mode="eval").body
        case ast.Call():
            yield from node.args[:1]
            for dropped in node.keywords:
                yield changed(node, keywords=[kept for kept in node.keywords if kept is not dropped])
        case ast.Attribute(attr="T") | ast.Subscript(ctx=ast.Load()):
            yield node.value
        case ast.Attribute():
            for names in LOOKALIKES:
                if node.attr in names:
                    yield from (changed(node, attr=name) for name in sorted(names - {node.attr}))
        case ast.Name(ctx=ast.Load()) if node.id in variables:
            yield from (changed(node, id=name) for name in sorted(variables - {node.id}))


def variables_of(function):
    names = {n.id for n in ast.walk(function) if isinstance(n, ast.Name) and isinstance(n.ctx, ast.Store)}
    return names | {argument.arg for argument in function.args.args}


def versions(node, variables, strings, in_comparison=False):
    """Copies of a node or a list of nodes with one change each, and whether that was in a comparison."""
    if isinstance(node, list):
        for k, item in enumerate(node):
            for new, flag in versions(item, variables, strings, in_comparison):
                yield [*node[:k], new, *node[k + 1 :]], flag
            if isinstance(item, ast.stmt) and variables:  # in a function: leave it out, or move it down
                yield [*node[:k], ast.Pass(), *node[k + 1 :]], False
                if k + 1 < len(node):
                    yield [*node[:k], node[k + 1], item, *node[k + 2 :]], False
    elif isinstance(node, ast.AST):
        if isinstance(node, ast.FunctionDef):
            variables = variables_of(node)
        in_comparison = in_comparison or isinstance(node, ast.Compare)
        for new in replacements(node, variables, strings):
            yield new, in_comparison and isinstance(node, ast.Compare | ast.Constant)
        for name, child in ast.iter_fields(node):
            for new, flag in versions(child, variables, strings, in_comparison):
                yield changed(node, **{name: new}), flag


def lines_of(code):
    return [line.strip() for node in code for line in ast.unparse(node).splitlines()]


def mutants(code):
    constants = [node.value for top in code for node in ast.walk(top) if isinstance(node, ast.Constant)]
    strings = {value for value in constants if isinstance(value, str)}
    before = lines_of(code)
    for mutated, moves_threshold in versions(code, set(), strings):
        differences = [(old, new) for old, new in zip(before, lines_of(mutated)) if old != new]
        if differences:
            yield Mutant(" -> ".join(differences[0]), mutated, moves_threshold)
