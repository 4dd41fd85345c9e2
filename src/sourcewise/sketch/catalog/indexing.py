"""Fill a catalog, and find the sources that one stands for."""

import os
from collections.abc import Collection, Mapping
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from sourcewise.core.blas import one_blas_thread
from sourcewise.core.errors import InputError, listing, not_read
from sourcewise.sketch.catalog.store import FILE, Catalog
from sourcewise.sketch.classes import with_classes
from sourcewise.sketch.scan import Header, Reader
from sourcewise.sketch.workers import Progress, Workers
from sourcewise.tables import Schema, Source, column_key, find_sources


@dataclass(frozen=True)
class Indexed:
    """How many files one run of `index` read, found unchanged and dropped."""

    read: int
    unchanged: int
    removed: int
    problems: dict[str, str]
    """By source: why it could not be read."""
    passed_over: list[str]
    """The files and folders that are hidden, or in no format that sourcewise reads."""


@one_blas_thread()
def index(
    sources: Any,
    label: str,
    out: str | os.PathLike[str],
    *,
    scheduler: str | None = None,
    progress: Progress | None = None,
) -> Indexed:
    """Sketch the new and changed files of `sources` into the folder `out`, and drop removed ones.

    `select` then takes `out` as its sources. The catalog holds sampled rows of each file.
    """
    places, passed = _absolute(sources), list[str]()
    found = find_sources(sources, passed)
    catalog = Catalog.create(Path(out))
    held = catalog.stamps(label)
    unread = [Reader(s, label) for s in found if held.get(s.location) != s.stamp]
    unchanged = len(found) - len(unread)
    catalog.describe(label, places, overwrite=False)  # a mistyped label must not spoil a catalog
    workers = Workers(scheduler, progress)
    headers, problems = _store(catalog, workers, unread)
    if (schema := with_classes(Schema(), label, headers, lambda _: found)).columns:
        _, problems = _store(catalog, workers, [replace(each, schema=schema) for each in unread])
    if len(problems) == len(found):
        raise InputError(f"No source could be indexed. {next(iter(problems.values()))}")
    catalog.describe(label, places, overwrite=True)
    removed = catalog.keep_only(s for s in found if s.name not in problems)
    return Indexed(len(unread) - len(problems), unchanged, removed, problems, passed)


def _store(
    catalog: Catalog, workers: Workers, readers: list[Reader]
) -> tuple[list[Header], dict[str, str]]:
    """Gives what reading showed, and by source what kept it from being read."""
    headers, problems = list[Header](), dict[str, str]()
    for batch in workers.scan("Indexing sources", readers):
        catalog.store(batch)
        headers += [scanned.header for scanned in batch]
        problems |= {scanned.name: scanned.problem for scanned in batch if scanned.problem}
    return headers, problems


def find_with_catalogs(sources: Any, label: str) -> tuple[list[Source], list[Catalog], list[str]]:
    """The sources, the catalogs among them, and what to tell the user of those catalogs."""
    items = list(sources) if isinstance(sources, list | tuple) else [sources]
    catalogs = [Catalog(Path(item)) for item in items if _is_catalog(item)]
    if not catalogs:
        passed: list[str] = []
        return find_sources(sources, passed), [], not_read(passed)
    if len(items) > 1:
        raise InputError(
            f"The catalog {catalogs[0].folder} must be the only source. Index the others into it."
        )
    return _open(catalogs[0], label)


def _open(catalog: Catalog, label: str) -> tuple[list[Source], list[Catalog], list[str]]:
    indexed_label, places = catalog.subject()
    if column_key(indexed_label) != column_key(label):
        raise InputError(
            f"The catalog {catalog.folder} is for the label '{indexed_label}', not '{label}'. "
            "Index the files again with that label."
        )
    passed: list[str] = []
    if found := _find_remaining(places, passed):
        stamps = catalog.stamps(label)
        unchanged = stamps == {source.location: source.stamp for source in found}
        changes = [] if unchanged else _changes(catalog.sources(label), stamps, found)
        return found, [catalog], not_read(passed) + changes
    note = "None of the catalog's files can be found, so their sketches were used unchecked."
    catalog = replace(catalog, offline=True)
    return catalog.sources(label), [catalog], [note]


def _find_remaining(places: list[str] | dict[str, str], passed: list[str]) -> list[Source]:
    """The files as they are now, where some of the places may be gone."""
    if found := _find_or_nothing(places, passed):
        return found
    passed.clear()
    if isinstance(places, dict):
        return _find_or_nothing({name: at for name, at in places.items() if _find_or_nothing(at)})
    return _find_or_nothing([at for at in places if _find_or_nothing(at)], passed)


def _find_or_nothing(places: Any, passed: list[str] | None = None) -> list[Source]:
    try:
        return find_sources(places, passed)
    except InputError:
        return []


def _changes(held: list[Source], current: Collection[str | None], found: list[Source]) -> list[str]:
    stamps, locations = {s.location: s.stamp for s in held}, {s.location for s in found}
    changes = {
        "Changed since indexing, and so read afresh": [
            s.name for s in found if stamps.get(s.location, s.stamp) != s.stamp
        ],
        "Indexed by an earlier version, and so read afresh": [
            s.name for s in found if stamps.get(s.location) == s.stamp and s.location not in current
        ],
        "Not in the catalog, and so read afresh": [
            s.name for s in found if s.location not in stamps
        ],
        "Removed since indexing, and so not used": [
            s.name for s in held if s.location not in locations
        ],
    }
    return [f"{change}: {listing(names)}." for change, names in changes.items() if names]


def _is_catalog(item: Any) -> bool:
    """A folder of tables is no catalog just because `--resume` kept its state there."""
    if not (isinstance(item, str | os.PathLike) and Path(item, FILE).is_file()):
        return False
    return Catalog(Path(item)).is_indexed() or not _find_or_nothing(item)


def _absolute(sources: Any) -> list[str] | dict[str, str]:
    """The sources as places that mean the same from any working directory."""
    if isinstance(sources, Mapping):
        return {str(name): _place(item) for name, item in sources.items()}
    return [_place(item) for item in (sources if isinstance(sources, list | tuple) else [sources])]


def _place(item: Any) -> str:
    if not isinstance(item, str | os.PathLike):
        raise InputError(
            "Only files can be indexed. Give a folder, a glob, or a list or dict of them."
        )
    return str(item) if "://" in str(item) else str(Path(item).expanduser().absolute())
