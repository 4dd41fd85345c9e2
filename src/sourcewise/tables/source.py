"""One named table, in a file on any fsspec path or in memory."""

import lzma
import os
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from pathlib import Path
from posixpath import normpath
from typing import IO, Any

from fsspec import AbstractFileSystem
from fsspec.compression import compr
from fsspec.core import url_to_fs
from fsspec.implementations.local import LocalFileSystem, make_path_posix

from sourcewise.core.errors import InputError

PARQUET = (".parquet", ".pq")
WORKBOOKS = (".xlsx", ".xlsm", ".xlsb", ".xls", ".ods")
_TABLES = (".csv", ".tsv", ".tab", ".txt", *PARQUET, *WORKBOOKS)
_CODECS = {".gz": "gzip", ".bz2": "bz2", ".xz": "xz"}
_VERSIONS = ("ETag", "etag", "generation", "LastModified", "last_modified", "mtime", "created")


@dataclass(frozen=True)
class Source:
    """A named table: a file at `location`, or `data` in memory.

    `stamp` changes when the file does. It comes from the listing, without opening the file.
    """

    name: str
    location: str | None = None
    stamp: str | None = None
    data: Any = field(default=None, compare=False, repr=False)
    within: "Source | None" = field(default=None, compare=False, repr=False)
    """The table that it is a group of."""

    @property
    def size(self) -> int:
        """In bytes, with which the stamp begins; 0 if unknown."""
        size = (self.stamp or "").partition(":")[0]
        return int(size) if size.isdigit() else 0

    @property
    def origin(self) -> str:
        """Where the table is from, as text that can be shown."""
        return _printable(self.location or self.name)

    @property
    def suffix(self) -> str:
        return split_name(self.origin)[1]

    @contextmanager
    def open(self) -> Iterator[IO[bytes]]:
        """The file's bytes, decompressed."""
        assert self.location is not None
        if "://" in self.location:
            filesystem, path = locate(self.location)
            file = filesystem.open(path, "rb")
        else:
            file = Path(self.location).open("rb")  # noqa: SIM115
        codec = compr[_CODECS.get(split_name(self.origin)[2])]
        with file, codec(file, mode="rb") as stream:
            yield stream


def as_source(table: Any, name: str = "target") -> Source:
    """One file, named by its stem, or one frame under the given name."""
    if isinstance(table, Source):
        return table
    if not is_path(table):
        return Source(name, data=table)
    filesystem, path = locate(os.fspath(table))
    with reaching(table):
        info = filesystem.info(path)
    if isinstance(filesystem, LocalFileSystem) and Path(path).is_fifo():
        raise InputError(
            f"{table} is a pipe, which can be read only once. Save it to a file first."
        )
    if info["type"] == "directory":
        raise InputError(f"{table} is a folder, where one table is needed. Name a file in it.")
    return listed_file(filesystem, info)


def same_source(one: Source, other: Source) -> bool:
    """Whether two sources are one file or frame, or a file and its exact copy."""
    if one.location is None or other.location is None:
        return one.data is not None and one.data is other.data
    if one.location == other.location:
        return True
    if one.size != other.size:
        return False
    try:
        return _same_bytes(one, other)
    except (OSError, EOFError, zlib.error, lzma.LZMAError):
        return False  # Reading the source reports it.


def _same_bytes(one: Source, other: Source) -> bool:
    with one.open() as left, other.open() as right:
        size = 1 << 12
        while (block := left.read(size)) == right.read(size):
            if not block:
                return True
            size = 1 << 20
    return False


def _printable(name: str) -> str:
    """A file's name can hold bytes that are not UTF-8, as those from old archives do."""
    return name if name.isascii() else os.fsencode(name).decode(errors="backslashreplace")


def is_path(item: Any) -> bool:
    return isinstance(item, str | os.PathLike)


def split_name(path: str) -> tuple[str, str, str]:
    """The stem, format and compression of a/b.csv.gz: b, .csv and .gz."""
    stem, _, ending = path.rpartition("/")[2].rpartition(".")
    if not stem:
        return path.rpartition("/")[2], "", ""
    suffix = f".{ending.lower()}"
    if suffix in _CODECS:
        return *split_name(stem)[:2], suffix
    return (stem, suffix, "") if suffix in _TABLES else (f"{stem}.{ending}", "", "")


@contextmanager
def reaching(place: object) -> Iterator[None]:
    try:
        yield
    except InputError:
        raise
    except FileNotFoundError as error:
        raise InputError(f"{place} does not exist. Check the path.") from error
    except (OSError, ImportError, ValueError) as error:
        raise InputError(f"Cannot reach {place}: {error}") from error


def locate(place: str) -> tuple[AbstractFileSystem, str]:
    if "://" not in place:
        return LocalFileSystem(), normpath(make_path_posix(place))
    with reaching(place):
        return url_to_fs(place)


def listed_file(filesystem: AbstractFileSystem, info: dict[str, Any]) -> Source:
    path = info["name"]
    if isinstance(filesystem, LocalFileSystem):
        if info.get("islink") and Path(path).exists():
            info = filesystem.info(os.path.realpath(path))
        version = f"{info['mtime'].hex()}:{info['created'].hex()}"
    else:
        version = str(next((info[key] for key in _VERSIONS if key in info), ""))
        path = filesystem.unstrip_protocol(path)
    return Source(_printable(split_name(path)[0]), path, f"{info['size']}:{version}")
