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
    listed_file,
    locate,
    reaching,
    split_name,
)

_HIDDEN = re.compile(r"(?:^|/)(?:\.|~\$|__MACOSX(?:/|$))")
_WILD_PART = re.compile(r"[^/]*[*?\[]")


def find_sources(sources: Any) -> list[Source]:
    """Every table of a folder, glob, file or frame, or of a list or dict, under distinct names."""
    if isinstance(sources, Mapping):
        found = [
            replace(as_source(item, str(name)), name=str(name)) for name, item in sources.items()
        ]
    else:
        one_table = (
            is_path(sources) or hasattr(sources, "shape") or not hasattr(sources, "__iter__")
        )
        found = _listed([sources] if one_table else sources)
    if not found:
        raise InputError(
            "There are no sources. Pass a folder, a glob, or a list or dict of tables."
        )
    return _distinct(found)


def _listed(items: Any) -> list[Source]:
    """Each file once, without hidden files, Office's lock files or an earlier run's output."""
    found: dict[object, Source] = {}
    for index, item in enumerate(items):
        if not is_path(item):
            found[index] = as_source(item, f"source_{index}")
            continue
        for source in _expand(os.fspath(item)):
            if not (_HIDDEN.match(source.name) or is_output(str(source.location))):
                found[source.location] = source
    return list(found.values())


def _expand(place: str) -> list[Source]:
    filesystem, path = locate(place)
    with reaching(place):
        wild = _WILD_PART.search(path)
        if wild and not filesystem.exists(path):
            matches = filesystem.glob(path, detail=True).values()
            shown = [info for info in matches if not _HIDDEN.search(info["name"][wild.start() :])]
            any_suffix = re.search(r"\.\w+$", path) is not None  # The user asked for *.dat.
            found = list(_tables(filesystem, shown, any_suffix))
        elif filesystem.isdir(path):
            found = list(_tables(filesystem, [filesystem.info(path) | {"type": "directory"}]))
        else:
            found = [as_source(place)]
    if not found:
        raise InputError(f"{place} has no CSV, TSV, Parquet or Excel files. Check the path.")
    return found


def _tables(
    filesystem: AbstractFileSystem, listing: list[dict[str, Any]], any_suffix: bool = False
) -> Iterator[Source]:
    """The tables among these entries, and in their folders at any depth, in order of name."""
    for info in sorted(listing, key=lambda info: info["name"]):
        path = info["name"].rstrip("/")
        if info["type"] != "directory":
            if any_suffix or split_name(path)[1]:
                yield listed_file(filesystem, info)
        elif not (info.get("islink") and _leads_back(path)):
            inside = [
                entry
                for entry in _entries(filesystem, path)
                if len(name := entry["name"].rstrip("/")) > len(path)
                and not _HIDDEN.search(name[len(path) :])
            ]
            yield from _tables(filesystem, inside)


def _entries(filesystem: AbstractFileSystem, folder: str) -> Iterator[dict[str, Any]]:
    """A folder's listing. For plain local files, fsspec's takes twice as long as this."""
    if not isinstance(filesystem, LocalFileSystem) or os.sep != "/":
        yield from filesystem.ls(folder, detail=True)
        return
    with os.scandir(folder) as entries:
        for entry in entries:
            try:
                if not entry.is_file(follow_symlinks=False):
                    yield filesystem.info(entry)
                    continue
                status = entry.stat()
            except FileNotFoundError:  # removed since it was listed
                continue
            yield {
                "name": entry.path,
                "type": "file",
                "size": status.st_size,
                "mtime": status.st_mtime,
                "created": getattr(status, "st_birthtime", status.st_ctime),
            }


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
            replace(source, name="/".join(source.origin.split("/")[-depth:]))
            if counts[source.name] > 1
            else source
            for source in sources
        ]
        if depth > max(source.origin.count("/") for source in sources) + 1:
            name = counts.most_common(1)[0][0]
            raise InputError(f"Two sources are named {name!r}. Rename one.")
        sources = longer
