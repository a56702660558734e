"""A figure's value, as arithmetic over the statistics of a run and of its baseline."""

import ast
import operator
from collections.abc import Callable
from functools import cache

_OPERATORS: dict[type[ast.operator], Callable[[float, float], float]] = {
    ast.Add: operator.add,
    ast.Sub: operator.sub,
    ast.Mult: operator.mul,
    ast.Div: operator.truediv,
}


def evaluate(formula: str, look_up: Callable[[str], float | None]) -> float | None:
    """None if a name has no value, or if there is nothing to divide by."""

    def value(node: ast.expr) -> float | None:
        if isinstance(node, ast.Constant) and isinstance(node.value, int | float):
            return node.value
        if not isinstance(node, ast.BinOp):
            return look_up(ast.unparse(node))
        left, right = value(node.left), value(node.right)
        if left is None or right is None or (isinstance(node.op, ast.Div) and right == 0):
            return None
        return _OPERATORS[type(node.op)](left, right)

    return value(_parsed(formula))


@cache
def _parsed(formula: str) -> ast.expr:
    return ast.parse(f"({formula})", mode="eval").body
