"""How a command ends when it cannot go on: one line, and a non-zero exit."""

import os
import re
import signal
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any, NoReturn

import typer
from typer.core import TyperGroup

from sourcewise.core.errors import InputError

CONTROL = re.compile(r"[\x00-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069]")


class Commands(TyperGroup):
    """The group of commands, with one way to fail for parsing and for running."""

    def parse_args(self, ctx: Any, args: list[str]) -> list[str]:
        with _one_line_failures():
            return super().parse_args(ctx, args or ["--help"])

    def invoke(self, ctx: Any) -> Any:
        with _one_line_failures():
            return super().invoke(ctx)

    def get_help_option(self, ctx: Any) -> Any:
        """A flag left at None makes typer import pydantic, which doubles a command's `--help`."""
        if option := super().get_help_option(ctx):
            option.default = False
        return option


@contextmanager
def _one_line_failures() -> Iterator[None]:
    """A `kill` is treated as Ctrl-C, so that work in hand is undone in the same way."""
    earlier = signal.signal(signal.SIGTERM, signal.default_int_handler)
    try:
        yield
    except InputError as error:
        _fail(str(error))
    except typer.TyperException as error:
        _fail(f"{' '.join(error.format_message().split())} See --help.", error.exit_code)
    except OSError as error:
        _fail(f"{error.filename}: {error.strerror}." if error.filename else str(error))
    except MemoryError:
        _fail("Out of memory. Use fewer columns (--features, --ignore).")
    except KeyboardInterrupt:
        _fail("Interrupted.", code=128 + signal.SIGINT)
    finally:
        signal.signal(signal.SIGTERM, earlier)


def emit(text: str) -> None:
    """Write to standard output now, so that a closed pipe or a full disk is met here."""
    if sys.stdout is None:
        raise InputError("Cannot write to standard output: it is closed.")
    data = memoryview(text.encode(sys.stdout.encoding, errors="backslashreplace"))
    try:
        while data:  # an unbuffered stream may take only a part
            data = data[sys.stdout.buffer.write(data) :]
        sys.stdout.buffer.flush()
    except OSError as error:
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())  # or exit flushes again
        raise InputError(f"Cannot write to standard output: {error.strerror}.") from error


def printable(text: str) -> str:
    """One line, with control characters spelled out so that a name cannot drive the terminal."""
    return CONTROL.sub(lambda match: repr(match[0])[1:-1], text)


def _fail(message: str, code: int = 1) -> NoReturn:
    typer.echo(f"Error: {printable(message)}", err=True)
    raise typer.Exit(code)
