"""A stage's outcome in one `.npz` file: its arrays, and a JSON tree of how they fit."""

import json
import sys
from dataclasses import fields, is_dataclass
from pathlib import Path
from typing import Any
from uuid import uuid4
from zipfile import BadZipFile

import numpy as np
import pandas as pd
from pydantic import BaseModel


def write(path: Path, value: Any) -> None:
    """Replace `path` in one step."""
    arrays: list[np.ndarray] = []
    tree = json.dumps(_encode(value, arrays))
    draft = path.with_name(f".{uuid4().hex}.npz")
    try:
        np.savez(draft, *arrays, tree=np.frombuffer(tree.encode(), np.uint8))
        draft.replace(path)
    finally:
        draft.unlink(missing_ok=True)


def read(path: Path) -> Any:
    """What `write` stored; None if it is absent, damaged, or made of other types than today's."""
    try:
        with path.open("rb") as file, np.load(file, allow_pickle=False) as arrays:
            return _decode(json.loads(arrays["tree"].tobytes()), arrays)
    except (OSError, EOFError, BadZipFile, LookupError, TypeError, ValueError):
        return None


def _encode(value: Any, arrays: list[np.ndarray]) -> Any:
    match value:
        case np.ndarray() if value.dtype == object:
            return ["objects", _encode(value.tolist(), arrays)]
        case np.ndarray() | np.generic():
            arrays.append(np.asarray(value))
            return ["array", f"arr_{len(arrays) - 1}"]
        case None | int() | float() | str():
            return ["plain", value]
        case pd.DataFrame():
            columns = {name: column.to_numpy() for name, column in value.items()}
            return ["frame", _encode([columns, value.index.to_numpy(), value.index.name], arrays)]
        case dict():
            return ["dict", _encode(list(value.items()), arrays)]
        case list() | tuple() if type(value) in (list, tuple):
            return [type(value).__name__, [_encode(item, arrays) for item in value]]
    held = {name: getattr(value, name) for name in _fields(type(value))}
    return ["record", _encode([type(value).__module__, type(value).__name__, held], arrays)]


def _decode(tree: Any, arrays: Any) -> Any:
    match tree:
        case ["plain", value]:
            return value
        case ["array", name]:
            return arrays[name][()]
        case ["objects", items]:
            return np.array(_decode(items, arrays), dtype=object)
        case ["frame", parts]:
            columns, index, name = _decode(parts, arrays)
            return pd.DataFrame(columns, index=pd.Index(index, name=name))
        case ["dict", items]:
            return dict(_decode(items, arrays))
        case ["list", items]:
            return [_decode(item, arrays) for item in items]
        case ["tuple", items]:
            return tuple(_decode(item, arrays) for item in items)
    module, name, held = _decode(tree[1], arrays)
    record = vars(sys.modules[module])[name]
    _fields(record)
    return record(**held)


def _fields(record: Any) -> list[str]:
    """Only this package's plain records are stored, so reading a file runs no other code."""
    if isinstance(record, type) and record.__module__.startswith("sourcewise."):
        if is_dataclass(record):
            return [field.name for field in fields(record)]
        if issubclass(record, BaseModel):
            return list(record.model_fields)
        if issubclass(record, tuple):
            return list(vars(record)["_fields"])
    raise TypeError(f"{record} cannot be part of a saved stage")
