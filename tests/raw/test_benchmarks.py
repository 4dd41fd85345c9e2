import json

import numpy as np
import pandas as pd
import pytest

from experiments.params import Runs, load_params
from experiments.raw import stage
from experiments.raw.benchmarks import read_adatime
from experiments.raw.convert import convert
from experiments.raw.forecast import forecast_table
from experiments.raw.manifest import read_manifest
from experiments.real.task import features_of
from experiments.stage import Stage
from sourcewise.core.errors import InputError


def test_both_formats_give_the_same_table(manifest, windows):
    adatime, uda4tsc = (entry.table([2, 5]) for entry in read_manifest(manifest))
    pd.testing.assert_frame_equal(adatime, uda4tsc)
    assert len(adatime) == 360
    assert adatime.loc[120, "y"] == windows["b"][0, 0, 63]
    assert adatime.loc[120, "channel1_lag5"] == windows["b"][0, 1, 58]


@pytest.mark.parametrize("stride", [1, 3, 32])
def test_no_label_is_any_rows_feature(windows, stride):
    signal = np.random.default_rng(1).normal(size=(2, 4000))
    windows["d"] = np.stack([signal[:, i : i + 64] for i in range(0, 40 * stride, stride)])
    table = forecast_table(windows, [3, 6])
    assert not np.isin(table["y"], features_of(table)).any()
    assert (table["domain"] == "d").sum() == {1: 1, 3: 1, 32: 40}[stride]


def test_a_copied_domain_and_long_lags_are_refused(windows):
    with pytest.raises(InputError, match="copy of another"):
        forecast_table(windows | {"d": windows["a"]}, [3])
    with pytest.raises(InputError, match="lags up to 56"):
        forecast_table(windows, [57])


def test_each_layout_of_samples_is_read(tmp_path, torch_save, windows):
    one = windows["a"][:, :1]
    for name, samples in {"a": one, "b": one[:, 0], "c": one.swapaxes(1, 2)}.items():
        torch_save({"samples": samples}, tmp_path / f"train_{name}.pt")
    np.testing.assert_array_equal(list(read_adatime(tmp_path, 1).values()), [one] * 3)
    with pytest.raises(InputError, match="Check channels"):
        read_adatime(tmp_path, 3)


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("provenance", "origin", "exactly the columns"),
        ("cc-by-4.0", "free", "entry 1, license"),
        ("cc-by-4.0", "", "entry 1, license"),
        ("own,Generated", "own, ", "entry 2, provenance"),
        ('"', "", "Quote a cell"),
        ("adatime", "npz", "entry 1, format"),
        (",ada,", ",absent,", "not a folder"),
        (",ada,", ",uda,", "must hold train_"),
        ("two", "One", "its own name"),
        ("two", "a/b", "entry 2, name"),
    ],
)
def test_a_faulty_manifest_is_refused_by_name(manifest, old, new, message):
    manifest.write_text(manifest.read_text().replace(old, new))
    with pytest.raises(InputError, match=message):
        read_manifest(manifest)[0].table([3])


def test_convert_writes_tables_and_their_terms_to_a_new_folder(manifest, tmp_path):
    convert(manifest, tmp_path / "out")
    assert len(pd.read_csv(tmp_path / "out/two/c.csv")) == 120
    terms = pd.read_csv(tmp_path / "out/one.csv")
    assert terms.loc[0].tolist() == ["a", "CC-BY-4.0", "Generated, by a test"]
    with pytest.raises(InputError, match="exists"):
        convert(manifest, tmp_path / "out")


def run_stage(out, manifest):
    params = load_params()
    methods = {"pooled_iwls": Runs(clean=[0], spoiled=[])}
    raw = params.raw.model_copy(update={"manifest": manifest, "methods": methods})
    stage.main(Stage("raw", params.model_copy(update={"raw": raw}), out))
    return json.loads((out / "status.json").read_text())


def test_the_stage_says_that_it_skipped(tmp_path, capsys):
    assert run_stage(tmp_path, None)["ran"] is False
    assert "Skipped" in capsys.readouterr().out


def test_the_stage_scores_each_data_set(manifest, tmp_path, monkeypatch):
    monkeypatch.setenv("LOKY_MAX_CPU_COUNT", "1")
    assert run_stage(tmp_path / "out", str(manifest))["ran"] is True
    tasks = pd.read_csv(tmp_path / "out/tasks.csv")
    assert set(tasks["task"]) == {"one", "two"}
    assert (tasks["cases"] == 3).all()
