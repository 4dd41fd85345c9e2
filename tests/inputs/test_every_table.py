"""No table is passed over in silence, and each is read as its library wrote it."""

import os
import sys
import tarfile
import zipfile
from datetime import time, timedelta

import fsspec
import numpy as np
import openpyxl
import pandas as pd
import pyarrow as pa
import pyarrow.parquet as parquet
import pytest
from fsspec.implementations.memory import MemoryFileSystem

from sourcewise import InputError, SourceSelectionRegressor, index
from sourcewise.tables import find_sources, read_table
from tests.inputs import made

WRITERS = {
    "{}.csv": lambda t, path: t.to_csv(path, index=False),
    "{}.csv.zip": lambda t, path: t.to_csv(path, index=False),
    "{}.csv.gzip": lambda t, path: t.to_csv(path, index=False, compression="gzip"),
    "{}.parquet.gzip": lambda t, path: t.to_parquet(path, compression="gzip"),
    "deep/{}.snappy.parquet": lambda t, path: t.to_parquet(path),
}
UNREAD = {
    "{}.json": lambda t, path: t.to_json(path),
    "{}.dta": lambda t, path: t.to_stata(path),
    "{}.zip": lambda t, path: t.to_csv(path),
    "{}": lambda t, path: t.to_csv(path),
    ".{}.csv": lambda t, path: t.to_csv(path),
    "_{}/part.csv": lambda t, path: t.to_csv(path),
}


@pytest.mark.parametrize("seed", range(4))
def test_each_file_is_read_or_named(seed, tmp_path):
    sources, target = made.tables(seed, count=12, rows=20)
    forms = ["{}.csv", *np.random.default_rng(seed).choice([*WRITERS, *UNREAD], 11)]
    for (name, table), form in zip(sources.items(), forms, strict=True):
        (path := tmp_path / "all" / form.format(name)).parent.mkdir(parents=True, exist_ok=True)
        (WRITERS | UNREAD)[form](table, path)
    unread = [
        form.format(name).split("/")[0]
        for name, form in zip(sources, forms, strict=True)
        if form in UNREAD
    ]
    assert sorted(index(tmp_path / "all", "y", tmp_path / "catalog").passed_over) == sorted(unread)
    for given in ("all", "catalog"):
        fitted = made.fit(tmp_path / given, target)
        assert fitted.sources_.rows.sum() == 20 * (12 - len(unread))
        assert all(f"'{name}'" in made.noted(fitted, "Not read") for name in unread)


def test_other_sheets_and_members_are_named(tmp_path):
    sources, target = made.tables(0)
    with pd.ExcelWriter(tmp_path / "book.xlsx") as book:
        sources["s0"].to_excel(book, sheet_name="May", index=False)
        sources["s1"][["x", "y"]].to_excel(book, sheet_name="June", index=False)
    with zipfile.ZipFile(tmp_path / "two.csv.zip", "w") as archive:
        for name in ("s2", "s3"):
            archive.writestr(f"{name}.csv", sources[name].to_csv(index=False))
    fitted = made.fit(tmp_path, target)
    assert "'June' (another sheet)" in made.noted(fitted, "'book'")
    assert "holds 2 files" in fitted.sources_.reason["two"]
    for inner in ("*.csv", ""):
        assert made.fit(
            f"zip://{inner}::{tmp_path}/two.csv.zip", target
        ).sources_.rows.to_dict() == {"s2": 200, "s3": 200}


def test_partition_keys_are_columns(tmp_path):
    sources, target = made.tables(0, made.coded(["a b", "c/d", None]))
    pd.concat(sources).to_parquet(tmp_path, partition_cols=["c"], index=False)
    assert made.mse(made.fit(tmp_path, target), target) < made.RIGHT


class Hosted(MemoryFileSystem):
    """Like sftp, it takes its host from the URL and leaves it out of its paths."""

    protocol = "hosted"

    def __init__(self, host=None, **options):
        super().__init__(**options)
        self.host = host

    @classmethod
    def _strip_protocol(cls, path):
        return super()._strip_protocol(fsspec.utils.infer_storage_options(path)["path"])

    @staticmethod
    def _get_kwargs_from_urls(path):
        return {"host": fsspec.utils.infer_storage_options(path).get("host")}

    def _open(self, path, *options, **more):
        assert self.host == "shelf"
        return super()._open(path, *options, **more)

    def info(self, path, **options):
        plain = {k: v for k, v in super().info(path).items() if k != "created"}
        return plain | {
            "sha": hash(self.store[plain["name"]].getvalue()) if plain["type"] == "file" else 0
        }


@pytest.mark.parametrize("chain", ["", "simplecache::"])
def test_a_url_keeps_its_host_hides_its_password_and_has_a_stamp(chain, tmp_path):
    fsspec.register_implementation("hosted", Hosted, clobber=True)
    url, memory = f"{chain}hosted://ann:secret@shelf/{tmp_path.name}", fsspec.filesystem("memory")
    memory.pipe(f"/{tmp_path.name}/a.csv", b"a,b\n1,2\n")
    (before,) = find_sources(url)
    assert read_table(before).rows == 1
    assert "secret" not in before.origin
    assert find_sources(url) == [before]
    memory.pipe(f"/{tmp_path.name}/a.csv", b"a,b\n3,2\n")
    assert find_sources(url)[0].stamp != before.stamp
    memory.rm(f"/{tmp_path.name}", recursive=True)


def test_arrows_types(tmp_path):
    frame = pd.DataFrame(
        {
            "month": pd.period_range("2024-02", periods=2, freq="M"),
            "town": [b"Gent", "Liège".encode()],
        },
        index=pd.RangeIndex(1990, 1994, 2, name="year"),
    )
    frame.to_parquet(tmp_path / "a.parquet")
    for table in map(read_table, [frame, tmp_path / "a.parquet"]):
        assert table.columns["month"].values.tolist() == [19754, 19783]
        assert table.columns["town"].levels == ("gent", "liège")
        assert table.columns["year"].values.tolist() == [1990, 1992]


def test_old_timestamps_and_duplicate_names(tmp_path):
    days = pa.array(np.array(["1500-01-01", "2400-01-01"], "datetime64[us]"))
    stored = pa.table([days, [1, 2], [1, 2], [3, 4], [5, 6]], names=["day", "a", "a", "b", "b"])
    parquet.write_table(
        stored, tmp_path / "a.parquet", use_deprecated_int96_timestamps=True, store_schema=False
    )
    table = read_table(tmp_path / "a.parquet")
    assert table.columns["day"].values.tolist() == [-171664, 157054]
    assert (list(table.columns), list(table.unclear)) == (["day", "a"], ["b"])


def test_fit_takes_an_arrow_table():
    sources, target = made.tables(0, made.coded(["a", "b"]))
    rows, X = pd.concat(sources), pa.table(target[["c", "x"]])
    fitted = SourceSelectionRegressor(model="ridge").fit(
        pa.table(rows[["c", "x"]].reset_index(drop=True)), rows.y, rows.index.codes[0], X
    )
    np.testing.assert_allclose(fitted.predict(X), made.fit(sources, target).predictions_)
    assert fitted.result_.inputs == ["c", "x"]


def test_a_workbooks_durations_and_times(tmp_path):
    book = openpyxl.Workbook()
    for row in [
        ["took", "at"],
        [timedelta(hours=26), time(13, 45)],
        [timedelta(seconds=90), time(0, 1)],
    ]:
        book.active.append(row)
    book.save(tmp_path / "a.xlsx")
    columns = read_table(tmp_path / "a.xlsx").columns
    assert [columns[key].values.tolist() for key in columns] == [[93_600, 90], [49_500, 60]]


def test_a_merged_cell_in_opendocument(tmp_path):
    def cell(text, extra=""):
        start = f'<table:table-cell {extra} office:value-type="string">'
        return f"{start}<text:p>{text}</text:p></table:table-cell>"

    rows = [
        cell("town") + cell("a"),
        cell("Gent", 'table:number-rows-spanned="2"') + cell("p"),
        "<table:covered-table-cell/>" + cell("q"),
        "<table:table-cell/>" + cell("r"),
    ]
    spaces = " ".join(
        f'xmlns:{n}="urn:oasis:names:tc:opendocument:xmlns:{n}:1.0"'
        for n in ("office", "table", "text")
    )
    body = "".join(f"<table:table-row>{row}</table:table-row>" for row in rows)
    with zipfile.ZipFile(tmp_path / "a.ods", "w") as book:
        book.writestr("mimetype", "application/vnd.oasis.opendocument.spreadsheet")
        book.writestr("META-INF/manifest.xml", "<manifest/>")
        book.writestr(
            "content.xml",
            f"<office:document-content {spaces}><office:body><office:spreadsheet>"
            f'<table:table table:name="S">{body}</table:table>'
            "</office:spreadsheet></office:body></office:document-content>",
        )
    assert read_table(tmp_path / "a.ods").columns["town"].values.tolist() == [0, 0, -1]


def test_one_stray_byte_spoils_no_other_cell(tmp_path):
    (tmp_path / "a.csv").write_bytes("town,a\nLiège,−1\n".encode() + b"Li\xe8ge,2\nGent\x81,3\n")
    table = read_table(tmp_path / "a.csv")
    assert table.columns["town"].levels == ("liège", "gent\ufffd")
    assert table.columns["a"].values.tolist() == [-1, 2, 3]


@pytest.mark.skipif(sys.platform != "linux", reason="Only Linux allows such names.")
def test_a_name_that_is_not_utf8_is_indexed(tmp_path):
    sources, target = made.tables(0)
    folder = made.saved(tmp_path / os.fsdecode(b"\xe9"), {os.fsdecode(b"caf\xe9"): sources["s0"]})
    assert [index(folder, "y", tmp_path / "catalog").read for _ in range(2)] == [1, 0]
    assert "caf\\xe9" in made.fit(tmp_path / "catalog", target).result_.to_json().replace(
        "\\\\", "\\"
    )


def test_a_broken_archive_is_one_line(tmp_path):
    (tmp_path / "a.csv.zip").write_text("a,b\n1,2\n")
    for place in (tmp_path / "a.csv.zip", f"zip://*::{tmp_path}/a.csv.zip"):
        with pytest.raises(InputError, match="not a zip file"):
            read_table(find_sources(place)[0])


def test_a_tar_of_the_working_folder_and_one_that_is_cut_short(tmp_path):
    folder = made.saved(tmp_path / "all", made.tables(0, count=2)[0])
    with tarfile.open(tmp_path / "a.tar.gz", "w:gz") as archive:
        archive.add(folder, ".")
    assert [read_table(s).rows for s in find_sources(f"tar://::{tmp_path}/a.tar.gz")] == [200, 200]
    (tmp_path / "b.tar.gz").write_bytes((tmp_path / "a.tar.gz").read_bytes()[:900])
    with pytest.raises(InputError, match="Cannot reach"):
        find_sources(f"tar://::{tmp_path}/b.tar.gz")


def test_an_array_may_hold_dates():
    sources, target = made.tables(0, made.weekends(None))
    rows, X = pd.concat(sources), target[["c", "x"]].to_numpy()
    fitted = SourceSelectionRegressor(model="ridge")
    fitted.fit(rows[["c", "x"]].to_numpy(), rows.y, rows.index.codes[0], X)
    np.testing.assert_allclose(fitted.predict(X), made.fit(sources, target).predictions_)
