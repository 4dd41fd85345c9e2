"""The catalog: the same answer as the files, for less reading."""

import gc
import json
import os
import shutil
import sqlite3
import subprocess
import sys
import tracemalloc
from contextlib import closing
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

from sourcewise import InputError, index, select
from sourcewise.sketch import scan
from sourcewise.sketch.catalog import codec
from sourcewise.tables import find_sources
from tests.core import data

TARGET = data.messy(30, 60).drop(columns="y")
STORED = Path(__file__).parent / "version_1"


@pytest.fixture
def folder(tmp_path):
    return data.write(tmp_path / "all", {f"s{k}": data.messy(k, 100 + 250 * k) for k in range(6)})


@pytest.fixture
def catalog(folder, tmp_path):
    index(folder, "y", tmp_path / "catalog")
    return tmp_path / "catalog"


@pytest.fixture
def opened(monkeypatch):
    """The names of the sources that get read."""
    names, read_chunks = [], scan.read_chunks

    def spy(source, **options):
        names.append(source.name)
        return read_chunks(source, **options)

    monkeypatch.setattr(scan, "read_chunks", spy)
    return names


def counts(indexed):
    return indexed.read, indexed.unchanged, indexed.removed


@pytest.mark.parametrize("options", [{}, {"method": "paper"}, {"shortlist": 3, "ignore": ["day"]}])
def test_a_catalog_gives_the_same_bytes_as_its_files(folder, catalog, options):
    from_catalog, from_files = (select(s, TARGET, "y", **options) for s in (catalog, folder))
    assert from_catalog.result_.to_json() == from_files.result_.to_json()


def test_select_reads_no_file_and_loads_few_sketches_beside_the_shortlist(tmp_path, monkeypatch):
    index(data.write(tmp_path / "all", data.archive(400, 20)), "y", tmp_path / "catalog")
    loaded, decode = [], codec.decode_sketch
    monkeypatch.setattr(codec, "decode_sketch", lambda *row: loaded.append(1) or decode(*row))
    monkeypatch.setattr(scan, "read_chunks", None)
    monkeypatch.setattr("sourcewise.prepare.codes.TABLES", 40)
    select(tmp_path / "catalog", data.target(), "y", shortlist=2)
    assert 2 <= len(loaded) <= 60


def change(folder):
    data.write(folder, {"s1": data.messy(41, 90), "new": data.messy(42, 90)})
    (folder / "s2.csv").unlink()


def test_indexing_again_reads_only_what_changed(folder, catalog, opened):
    assert counts(index(folder, "y", catalog)) == (0, 6, 0)
    change(folder)
    assert counts(index(folder, "y", catalog)) == (2, 4, 1)
    assert sorted(opened) == ["new", "s1"]
    assert select(catalog, TARGET, "y").notes_ == select(folder, TARGET, "y").notes_


def test_a_removed_source_leaves_no_rows_behind(folder, catalog):
    cell = np.float64(data.messy(2, 600)["y"][5]).tobytes()
    assert cell in (catalog / "catalog.sqlite").read_bytes()
    change(folder)
    index(folder, "y", catalog)
    assert cell not in (catalog / "catalog.sqlite").read_bytes()


def test_select_notices_what_changed_since(folder, catalog):
    change(folder)
    fitted = select(catalog, TARGET, "y")
    data.assert_same(fitted, select(folder, TARGET, "y"))
    for word, name in [("Changed", "'s1'"), ("Not in the catalog", "'new'"), ("Removed", "'s2'")]:
        assert any(note.startswith(word) and name in note for note in fitted.notes_)


def test_an_edit_that_keeps_the_size_and_time_is_noticed(folder, catalog):
    path = folder / "s0.csv"
    before = path.stat()
    path.write_text(path.read_text().replace("1", "2", 1))
    os.utime(path, ns=(before.st_atime_ns, before.st_mtime_ns))
    assert index(folder, "y", catalog).read == 1


def test_a_catalog_works_from_another_directory_and_without_its_files(folder, monkeypatch):
    monkeypatch.chdir(folder.parent)
    index("all", "y", "relative")
    expected = select(folder, TARGET, "y", model="ridge")
    monkeypatch.chdir(folder)
    assert select("../relative", TARGET, "y", model="ridge").notes_ == expected.notes_
    folder.rename(folder.with_name("moved"))
    fitted = select(folder.parent / "relative", TARGET, "y", model="ridge")
    data.assert_same(fitted, expected)
    assert any("unchecked" in note for note in fitted.notes_)


def test_an_unreadable_file_is_reported_and_the_rest_indexed(folder, catalog):
    (folder / "s0.csv").write_bytes(b"")
    assert list(index(folder, "y", catalog).problems) == ["s0"]
    data.assert_same(select(catalog, TARGET, "y"), select(folder, TARGET, "y"))


def test_a_wrong_label_is_refused_and_spoils_nothing(folder, catalog):
    with pytest.raises(InputError, match="'price'"):
        index(folder, "price", catalog)
    with pytest.raises(InputError, match="for the label 'y'"):
        select(catalog, TARGET, "a")
    with pytest.raises(InputError, match="--trust"):
        select(catalog, TARGET, "y", trust="nobody")
    assert gc.isenabled()
    assert counts(index(folder, "Y", catalog)) == (0, 6, 0)


def test_another_version_or_a_damaged_file_gets_a_plain_error(folder, catalog):
    with closing(sqlite3.connect(catalog / "catalog.sqlite")) as database:
        database.execute("PRAGMA user_version = 3")
    with pytest.raises(InputError, match="version 3"):
        index(folder, "y", catalog)
    (catalog / "catalog.sqlite").write_text("not a database, but long enough to be read as one")
    with pytest.raises(InputError, match="Cannot use the catalog"):
        select(catalog, TARGET, "y")


def test_memory_does_not_grow_with_the_file(tmp_path, monkeypatch):
    monkeypatch.setattr("sourcewise.tables.grid.CHUNK_BYTES", 1 << 17)
    peaks = []
    for rows in (20_000, 200_000):
        data.table(0, rows).to_parquet(tmp_path / "big.parquet", row_group_size=5000)
        tracemalloc.start()
        index(tmp_path / "big.parquet", "y", tmp_path / "catalog")
        peaks.append(tracemalloc.get_traced_memory()[1])
        tracemalloc.stop()
    assert peaks[1] - peaks[0] < 0.2 * (tmp_path / "big.parquet").stat().st_size


KILLED_MID_TRANSACTION = """
import os, sys
from sourcewise import index
from sourcewise.sketch.catalog import store
put, calls = store._put, iter(range(9))
def dying(database, *row):
    database.execute("PRAGMA cache_size = 1")  # so that unfinished pages reach the file
    put(database, *row)
    if next(calls) == 8:
        os.kill(os.getpid(), 9)
store._put = dying
index(sys.argv[1], "y", sys.argv[2])
"""


def test_after_kill_9_the_catalog_opens_and_the_next_run_goes_on(folder, tmp_path):
    command = [sys.executable, "-c", KILLED_MID_TRANSACTION, folder, tmp_path / "catalog"]
    assert subprocess.run(command, check=False).returncode != 0
    data.assert_same(select(tmp_path / "catalog", TARGET, "y"), select(folder, TARGET, "y"))
    assert counts(index(folder, "y", tmp_path / "catalog")) == (3, 3, 0)


ON_A_SIGNAL = """
import sys
from sourcewise import index
input("ready\\n")
index(sys.argv[1], "y", sys.argv[2])
"""


def test_two_runs_at_once(tmp_path):
    folder = data.write(tmp_path / "all", data.archive(100, 20))
    command = [sys.executable, "-c", ON_A_SIGNAL, folder, tmp_path / "catalog"]
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
    with subprocess.Popen(command, **pipes) as one, subprocess.Popen(command, **pipes) as other:
        for run in (one, other):
            run.stdout.readline()
        for run in (one, other):
            os.write(run.stdin.fileno(), b"\n")
    assert (one.returncode, other.returncode) == (0, 0)
    assert counts(index(folder, "y", tmp_path / "catalog")) == (0, 100, 0)


@pytest.mark.parametrize("version", ["version_1", "version_3"])
def test_a_stored_catalog_still_opens(version, tmp_path):
    shutil.copy(STORED.with_name(version) / "catalog.sqlite", tmp_path)
    target = pd.read_csv(STORED / "target.csv")
    fitted = select(tmp_path, target, "y")
    assert fitted.sources_["rows"].tolist() == [40, 60, 1100]
    assert fitted.result_.evaluate(target).mse < 0.03


def test_the_files_of_a_catalog_of_version_1_are_read_again_once(folder, tmp_path, opened):
    catalog = tmp_path / "old"
    catalog.mkdir()
    shutil.copy(STORED / "catalog.sqlite", catalog)
    with closing(sqlite3.connect(catalog / "catalog.sqlite")) as database, database:
        database.execute("UPDATE subject SET sources = ?", [json.dumps([str(folder)])])
        for row, source in enumerate(find_sources(folder)[:3], 1):
            query = "UPDATE summaries SET location = ?, stamp = ? WHERE rowid = ?"
            database.execute(query, [source.location, source.stamp, row])
    fitted = select(catalog, TARGET, "y")
    data.assert_same(fitted, select(folder, TARGET, "y"))
    assert any("earlier version" in note and "'s2'" in note for note in fitted.notes_)
    assert [counts(index(folder, "y", catalog)) for _ in range(2)] == [(6, 0, 0), (0, 6, 0)]
