"""Makes every one-step mutant of a Python program, knowing nothing of what it does."""

import ast
import copy
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

OPERATORS: dict[type[ast.AST], list[type[ast.AST]]] = {
    ast.Add: [ast.Sub, ast.Mult],
    ast.Sub: [ast.Add],
    ast.Mult: [ast.Add, ast.FloorDiv],
    ast.Mod: [ast.FloorDiv],
    ast.BitAnd: [ast.BitOr],
    ast.And: [ast.Or],
    ast.Or: [ast.And],
    ast.Eq: [ast.NotEq, ast.LtE, ast.GtE],
    ast.NotEq: [ast.Eq, ast.Lt, ast.Gt],
    ast.Lt: [ast.LtE, ast.GtE],
    ast.LtE: [ast.Lt, ast.Gt],
    ast.Gt: [ast.GtE, ast.LtE],
    ast.GtE: [ast.Gt, ast.Lt],
    ast.In: [ast.NotIn],
    ast.NotIn: [ast.In],
}


@dataclass(frozen=True)
class Mutant:
    name: str
    """The line and column, and the change. Stable while the original is not edited."""
    source: str


def mutants(source: str) -> list[Mutant]:
    """The distinct mutants that compile."""
    tree = ast.parse(source)
    messages = _message_parts(tree)
    seen = {ast.unparse(tree)}
    found = []
    for node in ast.walk(tree):
        if not isinstance(node, ast.expr | ast.stmt):
            continue
        for change, replacement in _replacements(node, node in messages):
            # Seeding deepcopy's memo swaps the one node while the rest is copied.
            text = ast.unparse(copy.deepcopy(tree, {id(node): replacement}))
            if text not in seen and _compiles(text):
                seen.add(text)
                found.append(Mutant(f"{node.lineno}:{node.col_offset} {change}", text + "\n"))
    return found


def _replacements(node: ast.AST, is_message: bool) -> Iterator[tuple[str, ast.AST]]:
    match node:
        case ast.BinOp(op=op) | ast.BoolOp(op=op) | ast.AugAssign(op=op):
            for other in OPERATORS.get(type(op), []):
                yield f"{type(op).__name__} to {other.__name__}", _with(node, op=other())
        case ast.Compare(ops=[comparison]):
            for other in OPERATORS.get(type(comparison), []):
                yield f"{type(comparison).__name__} to {other.__name__}", _with(node, ops=[other()])
        case ast.UnaryOp(op=ast.Not(), operand=operand):
            yield "drop not", operand
        case ast.Constant(value=value):
            for constant in _constants(value, is_message):
                yield f"{value!r} to {constant!r}", ast.Constant(constant)
        case ast.If() | ast.IfExp():
            for truth in (True, False):
                yield f"condition to {truth}", _with(node, test=ast.Constant(truth))
        case ast.Call(func=ast.Attribute(value=receiver, attr=method), args=[]):
            yield f"drop .{method}()", receiver
        case ast.Call(func=ast.Name(id="abs" | "set" | "bool" as function), args=[argument]):
            yield f"drop {function}()", argument
    if isinstance(node, ast.stmt) and not isinstance(node, ast.Import | ast.FunctionDef):
        yield "drop statement", ast.Pass()


def _constants(value: object, is_message: bool) -> list[bool | int | str]:
    match value:
        case bool():
            return [not value]
        case int():
            return [value + 1, value - 1]
        case "":
            return ["x"]
        case str():
            # One mutant is enough for a message; other strings are data, such as an alphabet.
            last = len(value) - 1
            return [value[:at] + value[at + 1 :] for at in ([last] if is_message else [0, last // 2, last])]
    return []


def _message_parts(tree: ast.AST) -> set[ast.AST]:
    return {
        part
        for call in ast.walk(tree)
        if isinstance(call, ast.Call) and ast.unparse(call.func) in ("print", "input")
        for part in ast.walk(call)
    }


def _with(node: ast.AST, **fields: Any) -> ast.AST:
    changed = copy.copy(node)
    vars(changed).update(fields)
    return changed


def _compiles(source: str) -> bool:
    try:
        compile(source, "mutant", "exec")
    except SyntaxError:
        return False
    return True
