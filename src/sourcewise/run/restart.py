"""Saved stages. One is reused only if all that it read is unchanged."""

import hashlib
from collections.abc import Callable
from dataclasses import dataclass, field
from functools import reduce
from importlib.metadata import version
from pathlib import Path
from typing import Any

import joblib
import numpy as np
from pydantic import BaseModel

from sourcewise.core.pool import Pool
from sourcewise.core.settings import Settings
from sourcewise.run import archive
from sourcewise.sketch.workers import Workers

TITLES = {"diagnose": "Diagnosing", "mix": "Mixing", "fit": "Fitting"}


@dataclass
class Stages:
    """Runs a method's steps in order on one pool. A folder keeps the last outcome of each."""

    folder: Path | None = None
    workers: Workers = field(default_factory=Workers)
    _key: str = ""

    def run(self, name: str, step: Callable[..., Any], settings: Settings, *inputs: Any) -> Any:
        """`step(*inputs, settings)`, where `inputs` are the pool and the outcomes so far."""
        self.workers.report(TITLES[name], 0, 1)
        if self.folder is None or name == "fit":
            outcome = step(*inputs, settings)
        else:
            self._key = self._key or _digest(settings.method, *inputs)
            outcome = self._resume(self.folder / f"{name}.npz", step, settings, inputs)
        self.workers.report(TITLES[name], 1, 1)
        return outcome

    def _resume(self, path: Path, step: Callable[..., Any], settings: Settings, inputs: Any) -> Any:
        saved = archive.read(path)
        if not (saved and saved["key"] == self._key and _still(saved["settings"], settings)):
            reads: dict[str, str] = {}
            outcome = step(*inputs, _Watched(settings, reads))
            saved = {"key": self._key, "settings": reads, "outcome": outcome}
            archive.write(path, saved)
        self._key = hashlib.sha256(
            f"{self._key}{sorted(saved['settings'].items())}".encode()
        ).hexdigest()
        return saved["outcome"]


class _Watched:
    """Settings that record which of them are read, so that a change to the others costs nothing."""

    def __init__(self, settings: BaseModel, reads: dict[str, str], prefix: str = "") -> None:
        self._settings, self._reads, self._prefix = settings, reads, prefix

    def __getattr__(self, name: str) -> Any:
        value = getattr(self._settings, name)
        if isinstance(value, BaseModel):
            return _Watched(value, self._reads, f"{self._prefix}{name}.")
        self._reads[self._prefix + name] = joblib.hash(value)
        return value


def _still(reads: dict[str, str], settings: Settings) -> bool:
    now = {path: reduce(getattr, path.split("."), settings) for path in reads}
    return all(joblib.hash(now[path]) == digest for path, digest in reads.items())


def _digest(method: str, pool: Pool, *arrays: np.ndarray) -> str:
    """Of all that a method can see, and of the code that sees it."""
    facts = [(s.name, s.rows, s.family, s.trusted) for s in pool.sources]
    digest = hashlib.sha256(repr([version("sourcewise"), method, facts, pool.target.rows]).encode())
    arrays += (pool.target.X, *(array for s in pool.sources for array in (s.X, s.y)))
    for moments in (pool.moments, pool.target.moments):
        arrays += (moments.mean, moments.covariance)
    for array in arrays:
        digest.update(array.tobytes())
    return digest.hexdigest()
