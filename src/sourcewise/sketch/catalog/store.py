"""The catalog's SQLite file. Each change is one transaction, so a crash loses one batch at most."""

import json
import sqlite3
from collections.abc import Collection, Iterator, Sequence
from contextlib import closing, contextmanager
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Any, Self

from sourcewise.core.errors import InputError
from sourcewise.sketch.catalog import codec
from sourcewise.sketch.scan import Reader, Scan
from sourcewise.sketch.sketch import Sketch
from sourcewise.sketch.summary import Summary
from sourcewise.tables import Source, column_key

FILE = "catalog.sqlite"
FORMAT_VERSION = 1
SCHEMA = f"""
BEGIN IMMEDIATE;
CREATE TABLE IF NOT EXISTS subject (one INTEGER PRIMARY KEY, label TEXT, sources TEXT);
CREATE TABLE IF NOT EXISTS summaries (
    location TEXT PRIMARY KEY, stamp TEXT, label TEXT, name TEXT,
    description TEXT, rows INTEGER, labelled INTEGER, statistics BLOB);
CREATE TABLE IF NOT EXISTS sketches (
    location TEXT PRIMARY KEY,
    sample BLOB, sample_texts TEXT, witnesses BLOB, witness_texts TEXT, covariance BLOB);
PRAGMA user_version = {FORMAT_VERSION};
COMMIT;
"""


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
            database.executescript(SCHEMA)
        return catalog

    @contextmanager
    def _connection(self, create: bool = False) -> Iterator[sqlite3.Connection]:
        try:
            if create:
                self.folder.mkdir(parents=True, exist_ok=True)
            with closing(sqlite3.connect(self.folder / FILE, timeout=600)) as database, database:
                (version,) = database.execute("PRAGMA user_version").fetchone()
                if version not in (0, FORMAT_VERSION):
                    raise InputError(
                        f"The catalog {self.folder} has format version {version}, and this "
                        f"sourcewise reads version {FORMAT_VERSION}. Index into a new folder."
                    )
                database.execute("PRAGMA secure_delete = ON")  # a removed source leaves no rows
                yield database
        except (sqlite3.Error, OSError) as error:
            raise InputError(
                f"Cannot use the catalog {self.folder}: {error}. Check that the disk has room, "
                "or index into a new folder."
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
            found = database.execute("SELECT label, sources FROM subject").fetchone()
        if found is None:
            raise InputError(f"Nothing was indexed into {self.folder}. Run sourcewise index.")
        return found[0], json.loads(found[1])

    def describe(self, label: str, sources: Any, *, overwrite: bool) -> None:
        statement = (
            f"INSERT OR {'REPLACE' if overwrite else 'IGNORE'} INTO subject VALUES (1, ?, ?)"
        )
        with self._connection() as database:
            database.execute(statement, (label, json.dumps(sources)))

    def sources(self, label: str) -> list[Source]:
        """The files that are sketched for `label`, as they were then."""
        query = "SELECT name, location, stamp FROM summaries WHERE label = ?"
        with self._connection() as database:
            found = database.execute(query, [column_key(label)]).fetchall()
        return [Source(name, location, stamp) for name, location, stamp in found]

    def stamps(self, label: str) -> dict[str | None, str]:
        """The stamp that each of those files had, by location."""
        query = "SELECT location, stamp FROM summaries WHERE label = ?"
        with self._connection() as database:
            return dict(database.execute(query, [column_key(label)]))

    def scans(self, readers: Sequence[Reader]) -> dict[str, Scan]:
        """By name, those of the sources that have not changed. Only their summaries are loaded."""
        wanted = {(r.source.location, r.source.stamp, column_key(r.label)): r for r in readers}
        decode, scans = codec.summary_decoder(), {}
        with self._connection() as database:
            for row in database.execute("SELECT * FROM summaries"):
                if reader := wanted.get(row[:3]):
                    header, summary = decode(*row[4:])
                    load = partial(self._sketch, row[:3], summary, reader)
                    scans[reader.source.name] = Scan(
                        reader, header, summary, load, "", self.offline
                    )
        return scans

    def _sketch(self, key: tuple[str, ...], summary: Summary, reader: Reader) -> Sketch:
        query = """SELECT sketches.* FROM sketches JOIN summaries USING (location)
                   WHERE location = ? AND stamp = ? AND label = ?"""
        with self._connection() as database:
            row = database.execute(query, key).fetchone()
        return reader.sketch() if row is None else codec.decode_sketch(summary, row[1:])

    def store(self, scans: Sequence[Scan]) -> None:
        """Keep the files among these. One that could not be read is tried again next time."""
        with self._connection() as database:
            for scanned in scans:
                source, label = scanned.reader.source, column_key(scanned.reader.label)
                if source.location is None or scanned.problem:
                    continue
                summary = (source.stamp, label, source.name, *codec.encode_summary(scanned))
                _put(database, "summaries", source.location, *summary)
                _put(database, "sketches", source.location, *codec.encode_sketch(scanned.sketch()))

    def keep_only(self, locations: Collection[str | None]) -> int:
        """Drop every other file, and count them."""
        with self._connection() as database:
            held = database.execute("SELECT location FROM summaries").fetchall()
            gone = [row for row in held if row[0] not in locations]
            database.executemany("DELETE FROM summaries WHERE location = ?", gone)
            database.executemany("DELETE FROM sketches WHERE location = ?", gone)
        return len(gone)


def _put(database: sqlite3.Connection, table: str, *row: Any) -> None:
    database.execute(f"REPLACE INTO {table} VALUES ({', '.join('?' * len(row))})", row)
