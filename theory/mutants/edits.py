"""Every small edit that can be made to the methods' functions, and a seeded sample of them."""

import ast
import hashlib
from collections import Counter
from collections.abc import Iterator
from copy import copy
from dataclasses import dataclass
from pathlib import Path
from typing import Any

NUMERICAL_CORE = ("assumptions", "curves", "ensemble", "model", "moments", "ridge", "stability")
FILES = ("paper/*.py", "auto/**/*.py", *(f"core/{name}.py" for name in NUMERICAL_CORE))
OPPOSITES: list[tuple[Any, Any]] = [
    *[(ast.Add, ast.Sub), (ast.Mult, ast.Div), (ast.BitAnd, ast.BitOr), (ast.And, ast.Or)],
    *[(ast.Lt, ast.GtE), (ast.Gt, ast.LtE), (ast.Eq, ast.NotEq)],
    *[(ast.In, ast.NotIn), (ast.Is, ast.IsNot)],
    *[("min", "max"), ("minimum", "maximum"), ("argmin", "argmax")],
    *[("any", "all"), ("sum", "mean")],
]
SWAPS: dict[Any, Any] = dict(OPPOSITES) | {b: a for a, b in OPPOSITES} | {ast.Pow: ast.Mult}
LEFT_ALONE = {"annotation", "returns", "slice", "decorator_list"}
"""Types do not run. An edit to an index or an `axis` nearly always crashes: too easy a kill."""


@dataclass(frozen=True)
class Mutant:
    file: str
    function: str
    before: str
    after: str
    name: str
    """A hash of those, which outlives changes elsewhere in the code."""
    node: Any

    def applied(self, source: bytes) -> bytes:
        node, lines = self.node, source.splitlines(keepends=True)
        start = len(b"".join(lines[: node.lineno - 1])) + node.col_offset
        end = len(b"".join(lines[: node.end_lineno - 1])) + node.end_col_offset
        text = self.after if isinstance(node, ast.stmt) else f"({self.after})"
        return source[:start] + text.encode() + source[end:]


def edited(node: Any) -> ast.AST | None:
    """The node with its operator or function swapped, its sign dropped, or its number raised."""
    new: Any = copy(node)
    match node:
        case ast.BinOp(op=op) | ast.BoolOp(op=op) | ast.AugAssign(op=op) if type(op) in SWAPS:
            new.op = SWAPS[type(op)]()
        case ast.Compare(ops=[op]) if type(op) in SWAPS:
            new.ops = [SWAPS[type(op)]()]
        case ast.Call(func=ast.Attribute(value=owner, attr=name)) if name in SWAPS:
            new.func = ast.Attribute(owner, SWAPS[name])
        case ast.Call(func=ast.Name(id="min" | "max" | "any" | "all" as name)):
            new.func = ast.Name(SWAPS[name])
        case ast.UnaryOp():
            return node.operand
        case ast.Constant(value=bool(value)):
            return ast.Constant(not value)
        case ast.Constant(value=int(value) | float(value)):
            return ast.Constant(value + 1)
        case _:
            return None
    return new


def inside_functions(node: Any, function: str = "") -> Iterator[tuple[str, ast.AST]]:
    """F-strings are passed over, and so are named constants, which were set by measurement."""
    if isinstance(node, ast.JoinedStr | ast.Assert) or getattr(node, "arg", "") == "axis":
        return
    function = function or (node.name if isinstance(node, ast.FunctionDef) else "")
    if function:
        yield function, node
    for field, value in ast.iter_fields(node):
        for child in value if isinstance(value, list) else [value]:
            if isinstance(child, ast.AST) and field not in LEFT_ALONE:
                yield from inside_functions(child, function)


def mutants(package: Path) -> Iterator[Mutant]:
    seen: Counter[tuple[str, ...]] = Counter()
    for path in sorted(path for pattern in FILES for path in package.glob(pattern)):
        for function, node in inside_functions(ast.parse(path.read_bytes())):
            if new := edited(node):
                key = path.relative_to(package).as_posix(), function, *map(ast.unparse, (node, new))
                seen[key] += 1
                name = hashlib.sha256(repr((key, seen[key])).encode()).hexdigest()[:8]
                yield Mutant(key[0], function, key[2], key[3], name, node)


def sample(everyone: list[Mutant], count: int, seed: int) -> list[Mutant]:
    """By the lowest hashes, so that most of a sample is still drawn after a refactor."""
    drawn = sorted(everyone, key=lambda m: hashlib.sha256(f"{seed} {m.name}".encode()).digest())
    return sorted(drawn[:count], key=lambda mutant: (mutant.file, mutant.node.lineno))
