"""Each source's licence and provenance, and whether a licence is allowed."""

from collections.abc import Collection
from dataclasses import dataclass
from functools import cache
from typing import Any

from sourcewise.core.errors import InputError
from sourcewise.tables.read import read_table
from sourcewise.tables.source import Source, split_name
from sourcewise.tables.table import Table
from sourcewise.tables.words import fold

_COLUMNS = ("source", "license", "licence", "provenance")


@dataclass(frozen=True)
class Terms:
    license: str = ""
    provenance: str = ""


@dataclass(frozen=True)
class Manifest:
    entries: dict[str, Terms]

    def terms(self, source: Source | str) -> Terms:
        """The entry for the source's name, or for an ending of its path.

        A name that two files share covers neither, since it may mean the other. A group is
        bound by its table's licence as well as its own.
        """
        source = Source(source) if isinstance(source, str) else source
        own = self._entry(source)
        if source.within is None:
            return own
        table = self._entry(source.within)
        licences = list(dict.fromkeys(filter(None, [own.license, table.license])))
        both = " AND ".join(f"({name})" if len(licences) > 1 else name for name in licences)
        return Terms(both, own.provenance or table.provenance)

    def _entry(self, source: Source) -> Terms:
        parts = source.path.split("/") if source.location else []
        endings = ["/".join(parts[start:]) for start in range(len(parts) - source.name.count("/"))]
        stems = [f"{path.rpartition('/')[0]}/{split_name(path)[0]}" for path in endings]
        known = (name for name in (source.name, *endings, *stems) if name in self.entries)
        return self.entries.get(next(known, ""), Terms())


def read_manifest(manifest: Any) -> Manifest:
    """A table with the columns source, license (an SPDX expression) and, if wanted, provenance."""
    table = read_table(manifest, expect=_COLUMNS, verbatim=_COLUMNS)
    licences = _cells(table, "licence" if "licence" in table.columns else "license")
    origins = _cells(table, "provenance") if "provenance" in table.columns else [""] * table.rows
    entries: dict[str, Terms] = {}
    for name, licence, origin in zip(_cells(table, "source"), licences, origins, strict=True):
        name = name.replace("\\", "/").removeprefix("./")
        if name and entries.setdefault(name, Terms(licence, origin)).license != licence:
            raise InputError(f"{table.origin} gives {name!r} two licences. Keep one row for it.")
    return Manifest(entries)


def _cells(table: Table, name: str) -> list[str]:
    column = table.column(name)
    levels = (*column.levels, "")
    return [levels[code] for code in column.values]


@cache
def _permits(expression: str, allowed: frozenset[str]) -> bool | None:
    """None if it is no SPDX expression."""
    from license_expression import AND, OR, ExpressionError, Licensing  # slow to import

    def permits(node: Any) -> bool:
        if isinstance(node, AND | OR):
            return (all if isinstance(node, AND) else any)(map(permits, node.args))
        return fold(str(node)) in allowed

    try:
        return fold(expression) in allowed or permits(Licensing().parse(expression, simple=True))
    except (ExpressionError, IndexError, RecursionError):
        return None


def license_refusal(license: str, allowed: Collection[str]) -> str | None:
    """Why a source under this SPDX expression may not be used, or None if it may.

    OR needs one side allowed and AND both. An exception (WITH) must be allowed by its full name.
    """
    if not license.strip():
        return "it has no licence in the manifest"
    names = frozenset(fold(name) for entry in allowed for name in entry.split(","))
    if (permitted := _permits(license, names)) is None:
        return f"its licence {license!r} is not an SPDX expression"
    return None if permitted else f"its licence {license} is not allowed"
