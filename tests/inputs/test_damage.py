"""A damaged model or catalog gives one clear line, and never other predictions."""

import json
import shutil
from contextlib import suppress
from pathlib import Path

import numpy as np
import pytest

from sourcewise import InputError, index, load
from tests.inputs import made

SOURCES, TARGET = made.tables(0, made.coded(["a", "b"]), count=4, rows=30)


def flipped(data, rng):
    data = bytearray(data)
    data[rng.choice(np.flatnonzero(data))] ^= 1 << rng.integers(4)
    return data


def test_a_model(tmp_path):
    fitted, rng, path = (
        made.fit(SOURCES, TARGET, model="auto"),
        np.random.default_rng(0),
        tmp_path / "m",
    )
    text, opened = fitted.result_.to_json().encode(), 0
    for _ in range(150):
        path.write_bytes(flipped(text, rng))
        with suppress(InputError):
            np.testing.assert_array_equal(load(path).predict(TARGET), fitted.predictions_)
            opened += 1
    assert opened < 10
    path.write_text(
        json.dumps(json.loads(text), indent=4).replace("\n", "\r\n"), encoding="utf-8-sig"
    )
    np.testing.assert_array_equal(load(path).predict(TARGET), fitted.predictions_)


@pytest.mark.parametrize("version", ["version_1", "version_2"])
def test_a_model_from_before_checksums(version, tmp_path):
    fields = json.loads((Path(__file__).parents[1] / "core" / version / "model.json").read_text())
    linear = fields["model"]["members"][0]["model"] if version == "version_2" else fields["model"]
    linear["curve_coefficients"].append(1.0)
    (tmp_path / "model.json").write_text(json.dumps(fields))
    with pytest.raises(InputError, match="damaged"):
        load(tmp_path)


@pytest.mark.parametrize("offline", [False, True])
def test_a_catalog(offline, tmp_path):
    index(made.saved(tmp_path / "all", SOURCES), "y", tmp_path / "catalog")
    if offline:
        shutil.rmtree(tmp_path / "all")
    path, rng, refused = tmp_path / "catalog/catalog.sqlite", np.random.default_rng(0), 0
    whole, expected = path.read_bytes(), made.fit(path.parent, TARGET).predictions_
    for _ in range(100):
        path.write_bytes(flipped(whole, rng))
        try:
            np.testing.assert_array_equal(made.fit(path.parent, TARGET).predictions_, expected)
        except InputError as error:
            refused += "catalog" in str(error)
    assert refused > 50


def test_a_removed_source_leaves_no_rows_in_a_resume_folder(tmp_path):
    folder, cell = made.saved(tmp_path / "all", SOURCES), SOURCES["s2"].y.to_numpy()[5].tobytes()

    def stays():
        made.fit(folder, TARGET, resume=tmp_path / "state")
        return any(cell in file.read_bytes() for file in (tmp_path / "state").iterdir())

    assert stays()
    (folder / "s2.csv").unlink()
    assert not stays()
