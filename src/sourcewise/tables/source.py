"""One named table, in a file on any fsspec path or in memory."""

import lzma
import os
import re
import zlib
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass, field
from pathlib import Path
from posixpath import normpath
from tarfile import TarError
from typing import IO, Any
from urllib.parse import unquote
from zipfile import BadZipFile, ZipFile

from fsspec import AbstractFileSystem
from fsspec.compression import compr
from fsspec.core import url_to_fs
from fsspec.implementations.local import LocalFileSystem, make_path_posix
from fsspec.utils import compressions

from sourcewise.core.errors import InputError

PARQUET = (".parquet", ".pq")
WORKBOOKS = (".xlsx", ".xlsm", ".xlsb", ".xls", ".ods")
_TABLES = (".csv", ".tsv", ".tab", ".txt", *PARQUET, *WORKBOOKS)
_CODECS = {f".{ending}": codec for ending, codec in compressions.items()} | {".gzip": "gzip"}
_PASSWORD = re.compile(r"(?<=://)([^/:@]*):[^/]*@")


@dataclass(frozen=True)
class Source:
    """A named table: a file at `location`, or `data` in memory.

    `stamp` changes when the file does. It comes from the file system, without opening the file.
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
        return shown(self.location or self.name)

    @property
    def path(self) -> str:
        """The part of a chain such as `zip://a.csv::all.zip` that names the file."""
        return next((part for part in self.origin.split("::") if "://" in part), self.origin)

    @property
    def suffix(self) -> str:
        return split_name(self.path)[1]

    @property
    def partition(self) -> dict[str, str | None]:
        """The columns that folders named `key=value` give it."""
        if self.location is None or "=" not in self.location:
            return {}
        pairs = re.findall(r"(?<=/)([^/=?]+)=([^/]*)(?=/)", self.path)
        return {
            unquote(k): None if v == "__HIVE_DEFAULT_PARTITION__" else unquote(v) for k, v in pairs
        }

    @contextmanager
    def open(self) -> Iterator[IO[bytes]]:
        """The file's bytes, decompressed."""
        assert self.location is not None
        if "://" in self.location:
            filesystem, path = locate(self.location)
            file = filesystem.open(path, "rb")
        else:
            file = Path(self.location).open("rb")  # noqa: SIM115
        with file:
            _, suffix, ending = split_name(self.path)
            if ending and suffix in PARQUET:  # pandas names it for the codec within it.
                ending *= file.read(4) != b"PAR1"
                file.seek(0)
            codec = _member if ending == ".zip" else compr[_CODECS.get(ending)]
            with codec(file, mode="rb") as stream:
                yield stream


def _member(file: IO[bytes], mode: str) -> IO[bytes]:
    """In place of fsspec's codec, which takes the first of several in silence."""
    archive = ZipFile(file)
    names = [name for name in archive.namelist() if not re.search(r"^__MACOSX/|/$", name)]
    if len(names) != 1:
        raise InputError(f"it holds {len(names)} files. Give it as 'zip://*::' and its path")
    return archive.open(names[0])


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
        raise InputError(
            f"{shown(str(table))} is a folder, where one table is needed. Name a file in it."
        )
    return listed_file(filesystem, info, os.fspath(table), path)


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
    except (OSError, EOFError, zlib.error, lzma.LZMAError, BadZipFile, InputError):
        return False  # Reading the source reports it.


def _same_bytes(one: Source, other: Source) -> bool:
    with one.open() as left, other.open() as right:
        size = 1 << 12
        while (block := left.read(size)) == right.read(size):
            if not block:
                return True
            size = 1 << 20
    return False


def shown(place: str) -> str:
    """Without a URL's password, and with any bytes that are not UTF-8 spelled out."""
    place = _PASSWORD.sub(r"\1@", place) if "@" in place else place
    return place if place.isascii() else os.fsencode(place).decode(errors="backslashreplace")


def is_path(item: Any) -> bool:
    return isinstance(item, str | os.PathLike)


def is_records(item: Any) -> bool:
    """Whether it is a table as a list of dicts, a row each."""
    return (
        isinstance(item, list | tuple) and bool(item) and all(isinstance(r, Mapping) for r in item)
    )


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
        raise InputError(f"{shown(str(place))} does not exist. Check the path.") from error
    except (OSError, ImportError, ValueError, EOFError, BadZipFile, TarError) as error:
        raise InputError(f"Cannot reach {shown(str(place))}: {error}") from error


def locate(place: str) -> tuple[AbstractFileSystem, str]:
    if "://" not in place:
        return LocalFileSystem(), normpath(make_path_posix(place))
    with reaching(place):
        return url_to_fs(place)


def listed_file(
    filesystem: AbstractFileSystem, info: dict[str, Any], place: str, root: str
) -> Source:
    """A file that was found from `place`, whose path within the file system is `root`."""
    path = info["name"]
    name = shown(split_name(path)[0])
    if not isinstance(filesystem, LocalFileSystem):
        return Source(name, _url(place, root, path), f"{info['size']}:{filesystem.checksum(path)}")
    try:
        status = os.stat(path)  # noqa: PTH116
    except OSError:  # A broken link, which reading reports.
        return Source(name, path, "")
    return Source(name, path, f"{status.st_size}:{status.st_mtime.hex()}:{status.st_ctime.hex()}")


def _url(place: str, root: str, path: str) -> str:
    """`place` with another path, which keeps its host, its options and its chain."""
    parts = place.split("::")
    at = next(at for at, part in enumerate(parts) if "://" in part)
    before, found, after = parts[at].rpartition(root.strip("/") or "\0")
    parts[at] = (
        before + path.lstrip("/") + after.lstrip("/")
        if found
        else f"{after.removesuffix('/')}/{path.lstrip('/')}"
    )
    return "::".join(parts)
