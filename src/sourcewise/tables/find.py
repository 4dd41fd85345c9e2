"""Find the tables that a folder, glob, list or dict stands for, and name them."""

import os
import re
from collections import Counter
from collections.abc import Iterator, Mapping
from dataclasses import replace
from pathlib import Path
from typing import Any

from fsspec import AbstractFileSystem
from fsspec.implementations.local import LocalFileSystem

from sourcewise.core.errors import InputError
from sourcewise.tables.receipt import is_output
from sourcewise.tables.source import (
    Source,
    as_source,
    is_path,
    is_records,
    listed_file,
    locate,
    reaching,
    shown,
    split_name,
)

_HIDDEN = re.compile(r"(?:^|/)(?:\.(?!/|$)|~\$|__MACOSX(?:/|$))")
_WILD_PART = re.compile(r"[^/]*[*?\[]")
_NO_TABLE = re.compile(
    r"(?:^|/)(?:\._|~\$|__MACOSX|\.git$|\.DS_Store|\.sourcewise|_SUCCESS)|\.crc$|/catalog\.sqlite|/(?:diagnose|mix)\.npz$"
)


def find_sources(sources: Any, passed: list[str] | None = None) -> list[Source]:
    """Every table of a folder, glob, file or frame, or of a list or dict, under distinct names.

    The files and folders that were met and not taken are added to `passed`.
    """
    if isinstance(sources, Mapping):
        found = [
            replace(as_source(item, str(name)), name=str(name)) for name, item in sources.items()
        ]
    else:
        one_table = (
            is_path(sources)
            or is_records(sources)
            or hasattr(sources, "shape")
            or not hasattr(sources, "__iter__")
        )
        found = _listed([sources] if one_table else sources, [] if passed is None else passed)
    if not found:
        raise InputError(
            "There are no sources. Pass a folder, a glob, or a list or dict of tables."
        )
    return _distinct(found)


def _listed(items: Any, passed: list[str]) -> list[Source]:
    """Each file once, without Office's lock files or an earlier run's output."""
    found: dict[object, Source] = {}
    for index, item in enumerate(items):
        if not is_path(item):
            found[index] = as_source(item, f"source_{index}")
            continue
        for source in _expand(os.fspath(item), passed):
            if _HIDDEN.match(source.name):
                _pass_over(source.path, passed)
            elif not is_output(str(source.location)):
                found[source.location] = source
    return list(found.values())


def _expand(place: str, passed: list[str]) -> list[Source]:
    filesystem, path = locate(place)
    with reaching(place):
        filesystem.invalidate_cache()
        if (wild := _WILD_PART.search(path)) and not filesystem.exists(path):
            listing, start = list(filesystem.glob(path, detail=True).values()), wild.start()
            any_suffix = re.search(r"\.\w+$", path) is not None  # The user asked for *.dat.
        elif not path or filesystem.isdir(path):
            listing, start, any_suffix = _entries(filesystem, path), len(path), False
        else:
            return [as_source(place)]
        tables = _tables(filesystem, listing, start, any_suffix, passed)
        found = [listed_file(filesystem, info, place, path) for info in tables]
    if not found:
        raise InputError(f"{shown(place)} has no CSV, TSV, Parquet or Excel files. Check the path.")
    return found


def _tables(
    filesystem: AbstractFileSystem,
    listing: list[dict[str, Any]],
    start: int,
    any_suffix: bool,
    passed: list[str],
) -> Iterator[dict[str, Any]]:
    """The tables among these entries, and in their folders at any depth, in order of name.

    Arrow and Spark keep unfinished parts in folders whose names begin with an underscore.
    """
    for info in sorted(listing, key=lambda info: info["name"]):
        path, is_folder = info["name"].rstrip("/"), info["type"] == "directory"
        if _HIDDEN.search(own := path[start:]) or re.search(
            r"(?:^|/)_[^/=]*/", own + "/" * is_folder
        ):
            _pass_over(path, passed)
        elif not is_folder:
            if any_suffix or split_name(path)[1]:
                yield info
            else:
                _pass_over(path, passed)
        elif not (info.get("islink") and _leads_back(path)):
            yield from _tables(filesystem, _entries(filesystem, path), len(path), False, passed)


def _pass_over(path: str, passed: list[str]) -> None:
    if not (_NO_TABLE.search(path) or is_output(path)):
        passed.append(shown(path.rpartition("/")[2]))


def _entries(filesystem: AbstractFileSystem, folder: str) -> list[dict[str, Any]]:
    """A folder's listing. For local files, fsspec's takes twice as long as this."""
    if not isinstance(filesystem, LocalFileSystem):
        listing = filesystem.ls(folder, detail=True)
        return [info for info in listing if info["name"].strip("/") != folder.strip("/")]
    with os.scandir(folder) as entries:
        return [
            {
                "name": f"{folder.rstrip('/')}/{entry.name}",
                "type": "directory" * entry.is_dir(),
                "islink": entry.is_symlink(),
            }
            for entry in entries
        ]


def _leads_back(link: str) -> bool:
    """Whether a link points to a folder that the path to it has already been through."""
    return Path(link).resolve() in {parent.resolve() for parent in Path(link).parents}


def _distinct(sources: list[Source]) -> list[Source]:
    """Lengthen each shared name: to the file's name, then by its folders, one at a time."""
    depth = 0
    while True:
        counts = Counter(source.name for source in sources)
        if len(counts) == len(sources):
            return sources
        depth += 1
        longer = [
            replace(
                source,
                name="/".join(
                    (source.path if depth <= source.path.count("/") else source.origin).split("/")[
                        -depth:
                    ]
                ),
            )
            if counts[source.name] > 1
            else source
            for source in sources
        ]
        if depth > max(source.origin.count("/") for source in sources) + 1:
            name = counts.most_common(1)[0][0]
            raise InputError(f"Two sources are named {name!r}. Rename one.")
        sources = longer
