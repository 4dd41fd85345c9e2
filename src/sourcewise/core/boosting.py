"""The one way to LightGBM, which is slow to import and needs the system's OpenMP library."""

from importlib import import_module
from typing import Any

from sourcewise.core.errors import InputError


def lightgbm() -> Any:
    try:
        return import_module("lightgbm")
    except OSError as error:
        raise InputError(
            "Trees need the OpenMP library, and LightGBM could not load it. Install it "
            "(apt-get install libgomp1, or brew install libomp), or fit with --model ridge."
        ) from error
