"""Choose which labelled tables to train on for a table without labels.

The names here load on first use, so that the command line starts at once.
"""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from sourcewise.core.errors import InputError

if TYPE_CHECKING:
    from sourcewise.api import load, select, select_many
    from sourcewise.estimator import SourceSelectionClassifier, SourceSelectionRegressor
    from sourcewise.sketch.catalog.indexing import index

__all__ = [
    "InputError",
    "SourceSelectionClassifier",
    "SourceSelectionRegressor",
    "index",
    "load",
    "select",
    "select_many",
]

_HOMES = {
    "SourceSelectionClassifier": "estimator",
    "SourceSelectionRegressor": "estimator",
    "index": "sketch.catalog.indexing",
    "load": "api",
    "select": "api",
    "select_many": "api",
}


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module 'sourcewise' has no attribute {name!r}")
    return getattr(import_module(f"sourcewise.{_HOMES[name]}"), name)


def __dir__() -> list[str]:
    return __all__
