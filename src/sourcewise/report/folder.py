"""The output folder: a result is replaced as a set, and no file of the user's is touched.

A file that the user made, or has edited since, does not match the receipt and is never replaced.
"""

import json
import os
import shutil
from collections.abc import Iterable, Mapping
from contextlib import ExitStack, suppress
from pathlib import Path

from filelock import FileLock

from sourcewise.core.errors import InputError
from sourcewise.tables.receipt import EXTRAS, FILES, RECEIPT, digest, is_output

LOCK, STAGING = ".sourcewise.lock", ".sourcewise-staging"
ORDER = (*EXTRAS, *FILES)


def check_folder(
    folder: Path, inputs: Iterable[str | Path] = (), names: Iterable[str] = FILES
) -> None:
    """Refuse a folder where writing a result would replace an input or a user's file."""
    nearest = next(path for path in (folder, *folder.absolute().parents) if os.path.lexists(path))
    if not nearest.is_dir():
        raise InputError(f"{nearest} is not a folder. Give --out a folder.")
    read = {Path(path).resolve() for path in inputs}
    for file in (folder / name for name in names):
        if file.resolve() in read:
            raise InputError(f"{file} is an input and would be replaced. Choose another --out.")
        if os.path.lexists(file) and not is_output(file):
            raise InputError(
                f"{file} would be replaced, but sourcewise did not write it, or it was edited "
                "since. Move it, or choose another --out."
            )


def write_result(folder: Path, texts: Mapping[str, str]) -> None:
    """Put these in the place of the earlier result or, on any failure, leave all as it was."""
    contents = {
        name: texts[name].encode(errors="backslashreplace") for name in ORDER if name in texts
    }
    receipt = json.dumps({name: digest(data) for name, data in contents.items()}, indent=1)
    try:
        folder.mkdir(parents=True, exist_ok=True)
        with FileLock(folder / LOCK):
            check_folder(folder, names=[*FILES, *contents])
            _replace(folder, {RECEIPT: receipt.encode(), **contents})
    except OSError as error:
        raise InputError(
            f"Cannot write to {folder}: {error.strerror or error}. No result there was changed. "
            "Mend that, or choose another --out."
        ) from error


def _replace(folder: Path, contents: Mapping[str, bytes]) -> None:
    """Write everything aside, then swap by renames, which are undone if one fails.

    `model.json` leaves first and arrives last. So even after a power cut the folder never mixes
    two runs, and it holds a model only beside the rest of that model's result.
    """
    staging = folder / STAGING
    shutil.rmtree(staging, ignore_errors=True)
    earlier = [name for name in reversed(ORDER) if is_output(folder / name)]
    earlier += [RECEIPT] * (folder / RECEIPT).exists()
    moves = [(folder / name, staging / f"{name}.old") for name in earlier]
    moves += [(staging / f"{name}.new", folder / name) for name in contents]
    staging.mkdir()
    try:
        for name, data in contents.items():
            _write_through(staging / f"{name}.new", data)
        with ExitStack() as undo:
            for origin, destination in moves:
                undo.callback(_move_back, origin, destination)
                origin.replace(destination)
            undo.pop_all()
            earlier = []
    finally:
        if all((folder / name).exists() for name in earlier):  # else staging has the only copy
            shutil.rmtree(staging, ignore_errors=True)


def _move_back(origin: Path, destination: Path) -> None:
    with suppress(FileNotFoundError):  # the move itself never happened
        destination.replace(origin)


def _write_through(path: Path, data: bytes) -> None:
    with path.open("wb") as file:
        file.write(data)
        file.flush()
        os.fsync(file.fileno())
