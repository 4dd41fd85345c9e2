"""Finding and naming sources, and their licences."""

import os
import pickle
import sys

import fsspec
import pandas as pd
import pytest

from sourcewise.core.errors import InputError
from sourcewise.report.folder import FILES, write_result
from sourcewise.tables import (
    Terms,
    as_source,
    find_sources,
    license_refusal,
    read_manifest,
    read_table,
    same_source,
)

ROWS = "a,b\n1,2\n"


def names(sources):
    return [source.name for source in find_sources(sources)]


def test_a_folder_holds_tables_and_other_things(saved, tmp_path):
    for name in ("b.v2.TSV", "a.csv.gz", "old/c.xlsx", "~$c.xlsx", ".d.csv", ".git/e.csv", "f.md"):
        saved(ROWS, name)
    write_result(tmp_path / "out", dict.fromkeys(FILES, ROWS))
    (tmp_path / "old/loop").symlink_to(tmp_path)
    assert names(tmp_path) == names(f"{tmp_path}/*") == ["a", "b.v2", "c"]
    assert names([tmp_path / "~$c.xlsx", tmp_path / "old", tmp_path / "old/c.xlsx"]) == ["c"]


def test_odd_paths(saved, tmp_path):
    path = saved(ROWS, ".data [2024]/a [1].csv")
    saved(ROWS, "b.dat")
    assert names(path) == names(path.parent) == ["a [1]"]
    assert names(f"{tmp_path}/*.dat") == ["b.dat"]


def test_a_broken_link_is_one_unreadable_source(saved, tmp_path):
    saved(ROWS, "a.csv")
    (tmp_path / "b.csv").symlink_to(tmp_path / "gone.csv")
    good, broken = find_sources(tmp_path)
    assert read_table(good).rows == 1
    with pytest.raises(InputError, match=r"b\.csv"):
        read_table(broken)


def test_files_with_one_stem_stay_distinct(saved, tmp_path):
    for name in ("a.csv", "a.tsv", "2023/b.csv", "2024/b.csv", "c.csv"):
        saved(ROWS, name)
    assert names(tmp_path) == ["2023/b.csv", "2024/b.csv", "a.csv", "a.tsv", "c"]


def test_frames_lists_and_dicts(saved):
    frame = pd.DataFrame({"a": [1]})
    assert names(frame) == names(read_table(frame)) == ["source_0"]
    assert names([frame, saved(ROWS), frame]) == ["source_0", "table", "source_2"]
    assert names({"x": frame, 7: saved(ROWS)}) == ["x", "7"]


@pytest.mark.parametrize("place", ["none.csv", "*.csv", ""])
def test_nothing_found_names_the_place(place, tmp_path):
    with pytest.raises(InputError, match=tmp_path.name):
        find_sources(tmp_path / place)


def test_any_fsspec_path(tmp_path):
    root = f"memory://{tmp_path.name}"
    frame = pd.DataFrame({"a": [1.5], "b": [2]})
    frame.to_csv(f"{root}/a.csv.gz")
    frame.to_parquet(f"{root}/in/b.parquet")
    found = pickle.loads(pickle.dumps(find_sources(root)))
    assert [read_table(source).columns["a"].values[0] for source in found] == [1.5, 1.5]
    fsspec.filesystem("memory").rm(root, recursive=True)


def test_the_stamp_changes_with_the_file_even_behind_a_link(saved, tmp_path):
    path = saved(ROWS, "real/a.csv")
    (tmp_path / "links").mkdir()
    (tmp_path / "links/a.csv").symlink_to(path)
    before = find_sources(tmp_path)
    assert find_sources(tmp_path) == before
    path.write_text(ROWS.replace("1", "3"))
    os.utime(path, (1, 1))
    assert all(
        old.stamp != new.stamp for old, new in zip(before, find_sources(tmp_path), strict=True)
    )


def test_the_target_is_known_under_any_name(saved, tmp_path):
    target = as_source(saved(ROWS, "target.csv"))
    saved(ROWS, "copy.csv")
    saved(ROWS.replace("1", "3"), "other.csv")
    (tmp_path / "link.csv").symlink_to(target.location)
    same = [source.name for source in find_sources(tmp_path) if same_source(source, target)]
    assert same == ["copy", "link", "target"]


def test_manifest(saved, tmp_path):
    for name in ("007.csv", "NA.csv", "c.csv", "x/d.csv", "y/d.csv"):
        saved(ROWS, f"data/{name}")
    rows = "Source;Licence;Provenance\n007;MIT;Ann's\nNA.csv;CC0-1.0;\nd.csv;MIT;\nx\\d;0BSD;\n"
    manifest = read_manifest(saved(rows))
    assert {source.name: manifest.terms(source) for source in find_sources(tmp_path / "data")} == {
        "007": Terms("MIT", "Ann's"),
        "NA": Terms("CC0-1.0"),
        "c": Terms(),
        "x/d.csv": Terms("0BSD"),
        "y/d.csv": Terms(),
    }


@pytest.mark.parametrize(
    ("rows", "message"),
    [("source,license\na,MIT\na,0BSD\n", "two licences"), ("source,terms\na,MIT\n", "'license'")],
)
def test_a_bad_manifest_is_refused(rows, message, saved):
    with pytest.raises(InputError, match=message):
        read_manifest(saved(rows))


@pytest.mark.parametrize(
    ("expression", "allowed"),
    [
        ("mit", True),
        ("MIT-0", False),
        ("", False),
        ("GPL-3.0-only OR MIT", True),
        ("GPL-3.0-only AND MIT", False),
        ("MIT AND CC0-1.0", True),
        ("MIT OR 0BSD AND GPL-3.0-only", True),
        ("(MIT OR 0BSD) AND GPL-3.0-only", False),
        ("MIT WITH Some-exception", False),
        ("MIT OR", False),
        ("(MIT", False),
        ("MIT for staff only", False),
    ],
)
def test_licence_expressions(expression, allowed):
    assert (license_refusal(expression, ["MIT", "CC0-1.0"]) is None) == allowed


@pytest.mark.skipif(sys.platform != "linux", reason="Only Linux allows such names.")
def test_a_name_that_is_not_utf8(saved, tmp_path):
    saved(ROWS, os.fsdecode(b"caf\xe9.csv"))
    (source,) = find_sources(tmp_path)
    assert source.name == "caf\\xe9"
    assert read_table(source).origin.endswith("caf\\xe9.csv")


@pytest.mark.skipif(sys.platform == "win32", reason="Windows has no named pipes of this kind.")
def test_a_pipe_is_refused(tmp_path):
    os.mkfifo(tmp_path / "a.csv")
    with pytest.raises(InputError, match="is a pipe"):
        read_table(tmp_path / "a.csv")
