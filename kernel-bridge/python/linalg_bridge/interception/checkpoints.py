"""For ``--profile``: places at which Python takes a pending sample.

It takes one after a call, and not after an operator, whose time would so go to a later line.
"""

import ast

_SIMPLE = (ast.Assign, ast.AnnAssign, ast.AugAssign, ast.Delete, ast.Expr)
_OPERATIONS = (ast.BinOp, ast.UnaryOp, ast.Compare, ast.Subscript, ast.AugAssign, ast.Delete)


def add_checkpoints(tree: ast.Module) -> None:
    """After each product, and each simple statement that has an operator."""
    shown = tree.body[-1] if tree.body and isinstance(tree.body[-1], ast.Expr) else None
    for node in [*ast.walk(tree)]:
        for field, value in ast.iter_fields(node):
            if isinstance(value, list):
                value[:] = [each if each is shown else _checked(each) for each in value]
            elif field not in ("annotation", "returns"):
                setattr(node, field, _checked(value))


def _checked(node: object) -> object:
    if isinstance(node, ast.BinOp) and isinstance(node.op, ast.MatMult):
        pair = ast.Tuple([node, _call()], ast.Load())
        return _placed(ast.Subscript(pair, ast.Constant(0), ast.Load()), node)
    if isinstance(node, _SIMPLE) and any(isinstance(each, _OPERATIONS) for each in ast.walk(node)):
        # One statement, since IPython leaves the cell's frame between any two at the top.
        check = ast.If(_call(), [ast.Pass()], [])
        return _placed(ast.If(ast.Constant(True), [node, check], []), node)
    return node


def _call() -> ast.expr:
    """It needs no name, and a compiler such as Numba drops it."""
    return ast.Call(ast.Attribute(ast.Constant(0), "conjugate", ast.Load()), [], [])


def _placed(new: ast.AST, old: ast.AST) -> ast.AST:
    return ast.fix_missing_locations(ast.copy_location(new, old))
