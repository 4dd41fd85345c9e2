"""Wrap a function of the product for a while, to watch it or to plant a fault in it."""

import inspect
import pkgutil
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import partial
from types import FunctionType
from typing import Any


def _detour(*args: Any, _instead: Callable[..., Any], **kwargs: Any) -> Any:
    return _instead(*args, **kwargs)


@contextmanager
def wrapped(name: str, wrapper: Callable[..., Any]) -> Iterator[None]:
    """Send every call of `module:name` to `wrapper`, which gets the sound function first.

    The function's own code is swapped, so that callers who imported it earlier are reached too.
    """
    found = pkgutil.resolve_name(f"sourcewise.{name}".replace(".:", ":"))
    function = inspect.unwrap(getattr(found, "__func__", found))
    sound = FunctionType(function.__code__, function.__globals__, None, function.__defaults__)
    sound.__kwdefaults__ = function.__kwdefaults__
    function.__code__, function.__defaults__ = _detour.__code__, None
    function.__kwdefaults__ = {"_instead": partial(wrapper, sound)}
    try:
        yield
    finally:
        function.__code__, function.__defaults__ = sound.__code__, sound.__defaults__
        function.__kwdefaults__ = sound.__kwdefaults__


@contextmanager
def watched(name: str) -> Iterator[list[tuple[tuple[Any, ...], Any]]]:
    """The arguments and the result of each call."""
    calls = []

    def watch(sound: Callable[..., Any], *args: Any, **kwargs: Any) -> Any:
        calls.append((args, result := sound(*args, **kwargs)))
        return result

    with wrapped(name, watch):
        yield calls
