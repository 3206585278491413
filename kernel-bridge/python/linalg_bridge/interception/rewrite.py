"""Marking the products in a syntax tree. NumPy offers no other way to catch them."""

import ast
import builtins
from inspect import isfunction
from typing import Any, TypeVar

from .. import adapters
from .marks import CALLEE, MARKS, OPERAND

Node = TypeVar("Node", bound=ast.AST)

#: Annotations may be kept as text, which must stay as it was written.
_ANNOTATIONS = {"annotation", "returns"}
_BLOCKS = ("body", "orelse", "finalbody")
_FUNCTIONS = (ast.FunctionDef, ast.AsyncFunctionDef, ast.Lambda)
_USES = (ast.Store(), ast.Load())


def rewrite(tree: Node, namespace: dict[str, Any]) -> Node:
    """Rewrite a tree that will run in `namespace`, and add what it needs there."""
    kept: dict[str, Any] = {}
    passing: dict[str, Any] = {}
    blocks: list[tuple[Any, bool]] = []
    callees = {name for adapter in adapters.every() for name in adapter.callees}
    callees |= _watched_names(tree, namespace)
    # Generated code nests deeper than a recursive visit could follow.
    pending: list[tuple[ast.AST, bool]] = [(tree, False)]
    while pending:
        node, is_in_function = pending.pop()
        is_in_function |= isinstance(node, _FUNCTIONS)
        marks = kept if is_in_function else passing
        for field, value in ast.iter_fields(node):
            children = value if isinstance(value, list) else [value]
            if field not in _ANNOTATIONS:
                pending += [
                    (each, is_in_function) for each in children if isinstance(each, ast.AST)
                ]
        match node:
            case ast.BinOp(op=ast.MatMult()):
                node.left = _marked(OPERAND, node.left, marks)
            case ast.Call(func=ast.Name(id=name) | ast.Attribute(attr=name)) if name in callees:
                node.func = _marked(CALLEE, node.func, marks)
        blocks += [(getattr(node, field, None), is_in_function) for field in _BLOCKS]
    for block, is_in_function in blocks:
        if isinstance(block, list):
            marks = kept if is_in_function else passing
            block[:] = [new for old in block for new in _spelled_out(old, marks, is_in_function)]
    # Pickling a function takes its globals along, and the built-ins outlast a %reset.
    namespace.update(kept)
    vars(builtins).update(kept | passing)
    return tree


def _watched_names(tree: ast.AST, namespace: dict[str, Any]) -> set[str]:
    """Those by which a watched function may be called, as `solver` in ``for solver in (cg, …)``."""
    tables = [table for adapter in adapters.every() for table in adapter.watched.values()]
    own = {name for table in tables for name in table}
    nodes = list(ast.walk(tree))
    called = [node.func for node in nodes if isinstance(node, ast.Call)]
    values = {node.id: namespace.get(node.id) for node in called if isinstance(node, ast.Name)}
    names = own | {
        name for name, value in values.items() if isfunction(value) and value.__name__ in own
    }
    names |= {n.asname for n in nodes if isinstance(n, ast.alias) and n.asname and n.name in own}
    iterative = {name for table in tables for name, kind in table.items() if kind == "iterative"}
    passed = {getattr(node, "id", getattr(node, "attr", None)) for node in {*nodes} - {*called}}
    if passed & iterative:
        names |= {n.id for n in nodes if isinstance(n, ast.Name) and isinstance(n.ctx, ast.Store)}
        names |= {node.arg for node in nodes if isinstance(node, ast.arg)}
    return names


def _marked(mark: str, value: ast.expr, marks: dict[str, Any]) -> ast.Call:
    marks[mark] = MARKS[mark]
    name = ast.copy_location(ast.Name(mark, ast.Load()), value)
    return ast.copy_location(ast.Call(name, [value], []), value)


def _spelled_out(node: ast.stmt, marks: dict[str, Any], is_in_function: bool) -> list[ast.stmt]:
    """``target @= value`` in steps that evaluate each part once and in the same order."""
    if not (isinstance(node, ast.AugAssign) and isinstance(node.op, ast.MatMult)):
        return [node]
    statements: list[ast.stmt] = []
    held: list[str] = []

    def name(text: str, context: ast.expr_context) -> ast.Name:
        return ast.copy_location(ast.Name(text, context), node)

    def hold(value: ast.expr) -> ast.Name:
        held.append(f"__linalg_{len(held)}__")
        statements.append(ast.Assign([name(held[-1], ast.Store())], value))
        return name(held[-1], ast.Load())

    target: ast.expr
    loaded: ast.expr
    match node.target:
        case ast.Name(id=text):
            target, loaded = node.target, name(text, ast.Load())
        case ast.Attribute(value=owner, attr=attribute):
            owner = hold(owner)
            target, loaded = (ast.Attribute(owner, attribute, use) for use in _USES)
        case ast.Subscript(value=owner, slice=key):
            owner, key = hold(owner), hold(key)
            target, loaded = (ast.Subscript(owner, key, use) for use in _USES)
    product = hold(_marked(OPERAND, ast.copy_location(loaded, node.target), marks))
    rest: list[ast.stmt] = [
        ast.AugAssign(name(product.id, ast.Store()), ast.MatMult(), node.value),
        ast.Assign([ast.copy_location(target, node.target)], product),
    ]
    for assignment, text in reversed([*zip(statements, held, strict=True)]):
        drop = ast.copy_location(ast.Delete([name(text, ast.Del())]), node)
        rest = [ast.copy_location(each, node) for each in rest]
        # A function's variables end with it, and Numba compiles no `finally`.
        rest = [assignment, *([*rest, drop] if is_in_function else [ast.Try(rest, [], [], [drop])])]
    return [ast.copy_location(statement, node) for statement in rest]
