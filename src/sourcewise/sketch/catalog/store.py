"""The catalog's SQLite file. Each change is one transaction, so a crash loses one batch at most."""

import json
import os
import sqlite3
from collections.abc import Iterable, Iterator, Sequence
from contextlib import closing, contextmanager
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Any, Self
from zlib import crc32

from sourcewise.core.errors import InputError
from sourcewise.sketch.catalog import codec
from sourcewise.sketch.scan import Reader, Scan
from sourcewise.sketch.sketch import Sketch
from sourcewise.sketch.summary import Summary
from sourcewise.tables import Source, column_key

FILE = "catalog.sqlite"
FORMAT_VERSION = 2
TABLES = {
    "subject": "one INTEGER PRIMARY KEY, label TEXT, sources TEXT",
    "summaries": """location TEXT PRIMARY KEY, stamp TEXT, label TEXT, name TEXT,
        description TEXT, rows INTEGER, labelled INTEGER, statistics BLOB""",
    "sketches": """location TEXT PRIMARY KEY,
        sample BLOB, sample_texts TEXT, witnesses BLOB, witness_texts TEXT, covariance BLOB""",
}
"""As in version 1. Version 2 adds a checksum to each, which is null in a row from version 1."""
WIDTHS = {table: columns.count(",") + 1 for table, columns in TABLES.items()}


@dataclass(frozen=True)
class Catalog:
    folder: Path
    offline: bool = False
    """Whether its files are out of reach, so that the sketches must do alone."""

    @classmethod
    def create(cls, folder: Path) -> Self:
        """The catalog in `folder`, which is made if there is none."""
        catalog = cls(folder)
        with catalog._connection(create=True) as database:
            database.execute("BEGIN IMMEDIATE")
            if database.execute("PRAGMA user_version").fetchone() != (FORMAT_VERSION,):
                for table, columns in TABLES.items():
                    database.execute(f"CREATE TABLE IF NOT EXISTS {table} ({columns})")
                    database.execute(f"ALTER TABLE {table} ADD checksum INTEGER")
                database.execute(f"PRAGMA user_version = {FORMAT_VERSION}")
        return catalog

    @contextmanager
    def _connection(self, create: bool = False) -> Iterator[sqlite3.Connection]:
        try:
            if create:
                self.folder.mkdir(parents=True, exist_ok=True)
            with closing(sqlite3.connect(self.folder / FILE, timeout=600)) as database, database:
                (version,) = database.execute("PRAGMA user_version").fetchone()
                if version not in range(FORMAT_VERSION + 1):
                    raise InputError(
                        f"The catalog {self.folder} has format version {version}, and this "
                        f"sourcewise reads up to {FORMAT_VERSION}. Index into a new folder."
                    )
                database.execute("PRAGMA secure_delete = ON")  # a removed source leaves no rows
                yield database
        except (sqlite3.Error, OSError) as error:
            raise InputError(
                f"Cannot use the catalog {self.folder}: {error}. Check that the disk has room, "
                "or index into a new folder."
            ) from error
        except InputError:
            raise
        except (ValueError, TypeError, LookupError) as error:
            raise InputError(
                f"The catalog {self.folder} is damaged. Index into a new folder."
            ) from error

    def is_indexed(self) -> bool:
        """False for the one in a `--resume` folder, which stands for no set of sources."""
        with self._connection() as database:
            named = database.execute(
                "SELECT 1 FROM sqlite_master WHERE name = 'subject'"
            ).fetchone()
            return bool(named and database.execute("SELECT 1 FROM subject").fetchone())

    def subject(self) -> tuple[str, Any]:
        """The label and the sources that `index` was last given."""
        with self._connection() as database:
            if (found := database.execute("SELECT * FROM subject").fetchone()) is None:
                raise InputError(f"Nothing was indexed into {self.folder}. Run sourcewise index.")
            _, label, sources = _checked("subject", found)
            return label, json.loads(sources)

    def describe(self, label: str, sources: Any, *, overwrite: bool) -> None:
        with self._connection() as database:
            if overwrite or not database.execute("SELECT 1 FROM subject").fetchone():
                _put(database, "subject", 1, label, json.dumps(sources))

    def sources(self, label: str) -> list[Source]:
        """The files that are sketched for `label`, as they were then."""
        with self._connection() as database:
            if self.offline and database.execute("PRAGMA integrity_check").fetchone() != ("ok",):
                raise ValueError("a source may be lost")
            rows = [
                _checked("summaries", row) for row in database.execute("SELECT * FROM summaries")
            ]
            return [
                Source(r[3], os.fsdecode(r[0]), r[1]) for r in rows if r[2] == column_key(label)
            ]

    def stamps(self, label: str) -> dict[str | None, str]:
        """The stamp that each of those files had, by location, unless version 1 read it."""
        query = "SELECT location, stamp FROM summaries WHERE label = ? AND checksum NOTNULL"
        with self._connection() as database:
            current = database.execute("PRAGMA user_version").fetchone() == (FORMAT_VERSION,)
            found = database.execute(query, [column_key(label)]) if current else ()
            return {os.fsdecode(location): stamp for location, stamp in found}

    def scans(self, readers: Sequence[Reader]) -> dict[str, Scan]:
        """By name, those of the sources that have not changed. Only their summaries are loaded.

        Version 1 read tables by other rules, so its sketches serve only if the files are gone.
        """
        wanted = {
            (_stored(r.source.location), r.source.stamp, column_key(r.label)): r for r in readers
        }
        decode, scans = codec.summary_decoder(), {}
        with self._connection() as database:
            for row in database.execute("SELECT * FROM summaries"):
                if reader := wanted.get(row[:3]):
                    header, summary = decode(*_checked("summaries", row)[4:])
                    load = partial(self._sketch, row[:3], summary, reader)
                    if self.offline or not header.utc:
                        scans[reader.source.name] = Scan(
                            reader, header, summary, load, "", self.offline
                        )
        return scans

    def _sketch(self, key: tuple[str, ...], summary: Summary, reader: Reader) -> Sketch:
        query = """SELECT sketches.* FROM sketches JOIN summaries USING (location)
                   WHERE location = ? AND stamp = ? AND label = ?"""
        with self._connection() as database:
            if (row := database.execute(query, key).fetchone()) or self.offline:
                return codec.decode_sketch(summary, _checked("sketches", row)[1:])
        return reader.sketch()

    def store(self, scans: Sequence[Scan]) -> None:
        """Keep the files among these. One that could not be read is tried again next time."""
        with self._connection() as database:
            for scanned in scans:
                source, label = scanned.reader.source, column_key(scanned.reader.label)
                if source.location is None or scanned.problem:
                    continue
                summary = (source.stamp, label, source.name, *codec.encode_summary(scanned))
                location = _stored(source.location)
                _put(database, "summaries", location, *summary)
                _put(database, "sketches", location, *codec.encode_sketch(scanned.sketch()))

    def keep_only(self, sources: Iterable[Source]) -> int:
        """Drop every other file and every earlier state of these, and count what was dropped."""
        kept = {(_stored(source.location), source.stamp) for source in sources}
        with self._connection() as database:
            held = database.execute("SELECT location, stamp FROM summaries").fetchall()
            gone = [row[:1] for row in held if row not in kept]
            database.executemany("DELETE FROM summaries WHERE location = ?", gone)
            database.executemany("DELETE FROM sketches WHERE location = ?", gone)
        return len(gone)


def _stored(location: str | None) -> str | bytes | None:
    """SQLite's text is UTF-8, and a file's name need not be."""
    return location if location is None or location.isprintable() else os.fsencode(location)


def _put(database: sqlite3.Connection, table: str, *row: Any) -> None:
    marks = ", ".join("?" * (len(row) + 1))
    database.execute(f"REPLACE INTO {table} VALUES ({marks})", (*row, _checksum(row)))


def _checked(table: str, row: tuple[Any, ...]) -> tuple[Any, ...]:
    cells, checksum = row[: WIDTHS[table]], row[WIDTHS[table] :]
    if checksum not in ((), (None,), (_checksum(cells),)):
        raise ValueError("a row does not match its checksum")
    return cells


def _checksum(row: Sequence[Any]) -> int:
    return crc32(b"\0".join([cell if type(cell) is bytes else str(cell).encode() for cell in row]))
