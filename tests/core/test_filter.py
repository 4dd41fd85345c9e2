"""What the filter leaves out, the target's labels, and governance."""

import shutil

import numpy as np
import pandas as pd
import pytest

from sourcewise import InputError, SourceSelectionRegressor, index, select
from tests.core import data


def test_each_unusable_source_gets_a_reason_and_changes_nothing(tmp_path):
    good = data.archive()
    plain = select(data.write(tmp_path, good), data.target(), "y")
    bad = {
        "narrow": data.table(11).drop(columns=["b", "c"]),
        "unlabelled": data.table(12).drop(columns="y"),
        "worded": data.table(13).assign(y="high"),
        "blank": data.table(14).assign(y=np.nan),
    }
    (data.write(tmp_path, bad) / "broken.parquet").write_bytes(b"PAR1 cut short")
    fitted = select(tmp_path, data.target(), "y")
    says = {"narrow": "'b'", "unlabelled": "'y'", "worded": "numbers"}
    for name, words in (says | {"blank": "no labelled row", "broken": "broken.parquet"}).items():
        row = fitted.sources_.loc[name]
        assert words in row["reason"]
        assert (row["kept"], row["weight"], row["gate"], row["stage"]) == (False, 0, 0, "filter")
    assert fitted.sources_["kept"].dtype == bool
    assert fitted.sources_["weight"].sum() == pytest.approx(1)
    np.testing.assert_array_equal(fitted.predictions_, plain.predictions_)


def test_the_paper_leaves_out_a_source_of_a_few_rows():
    sources = data.archive() | {"small": data.table(10, 3)}
    assert (
        "too small" in select(sources, data.target(), "y", method="paper").sources_.reason["small"]
    )


def test_no_usable_source_is_an_error_that_names_the_cause():
    with pytest.raises(InputError, match="'price'"):
        select(data.archive(), data.target(), "price")


def test_rows_without_a_label_are_left_out_and_counted():
    sources = data.archive()
    plain = select(sources, data.target(), "y")
    sources["s1"] = pd.concat([data.table(20, 7).assign(y=np.nan), sources["s1"]])
    fitted = select(sources, data.target(), "y")
    assert fitted.sources_.loc["s1", ["rows", "unlabelled"]].tolist() == [120, 7]
    assert any("label: 7" in note for note in fitted.notes_)
    np.testing.assert_array_equal(fitted.predictions_, plain.predictions_)


@pytest.mark.parametrize("labels", [np.arange(80.0), "secret", np.nan])
def test_the_targets_labels_are_dropped_unread(tmp_path, labels):
    data.write(tmp_path, {"bare": data.target(), "labelled": data.target().assign(Y=labels)})
    plain, fitted = (
        select(data.archive(), tmp_path / f"{n}.csv", "y") for n in ("bare", "labelled")
    )
    data.assert_same(fitted, plain)
    assert [note for note in fitted.notes_ if note not in plain.notes_] == [
        "The target's label column 'y' was dropped unread."
    ]


def test_empty_rows_of_the_target_are_counted(tmp_path):
    (tmp_path / "target.csv").write_text("a,b,c\n1,2,3\n,,\n4,5,6\n")
    notes = select(data.archive(), tmp_path / "target.csv", "y").notes_
    assert any("not predicted: line 3 (empty)." in note for note in notes)


def test_the_estimator_drops_the_targets_labels_too():
    X, y, groups = data.stacked(data.archive())
    fitted = SourceSelectionRegressor().fit(X, y, groups, data.table(99))
    assert any("dropped unread" in note for note in fitted.notes_)


def test_a_label_left_in_x_is_no_feature():
    X, y, groups = data.stacked(data.archive())
    fitted = SourceSelectionRegressor().fit(X.assign(y=y), y, groups, data.table(99))
    assert fitted.result_.encoding.names == ["a", "b", "c"]


def test_the_target_among_the_sources_is_never_trained_on(tmp_path):
    labelled = data.table(999)
    folder = data.write(tmp_path / "all", data.archive())
    plain = select(folder, labelled, "y")
    data.write(folder, {"target": labelled})
    shutil.copy(folder / "target.csv", folder / "copy.csv")
    labelled[::-1].to_parquet(folder / "saved again.parquet")
    fitted = select(folder, folder / "target.csv", "y")
    reasons = fitted.sources_.loc[["target", "copy", "saved again"], "reason"]
    assert reasons.str.contains("the target.*never trained on").all()
    np.testing.assert_allclose(fitted.predictions_, plain.predictions_)


def test_sources_on_the_targets_grid_are_not_taken_for_it(tmp_path):
    grid = data.table(999)
    on_grid = {f"g{k}": grid.assign(y=grid["y"] + k / 100) for k in (1, 2)}
    data.write(tmp_path, {"target": grid.drop(columns="y")})
    folder = data.write(tmp_path / "all", data.archive() | on_grid)
    assert select(folder, tmp_path / "target.csv", "y").sources_["shortlisted"].all()


def test_two_files_with_one_stem_stay_distinct(tmp_path):
    for k in range(2):
        data.write(tmp_path / f"year{k}", {"sales": data.table(k)})
    assert select(tmp_path, data.target(), "y").sources_["rows"].tolist() == [120, 120]


LICENSES = {"s0": "MIT", "s1": "MIT", "s2": "CC0-1.0", "s3": "MIT", "closed": "LicenseRef-Own"}
MANIFEST = pd.DataFrame(
    {"source": list(LICENSES), "license": LICENSES.values(), "provenance": "lab"}
)


@pytest.mark.parametrize("method", ["auto", "paper"])
@pytest.mark.parametrize("catalogued", [False, True])
def test_a_source_that_is_not_allowed_influences_nothing(tmp_path, method, catalogued):
    options = {"manifest": MANIFEST, "allow_license": ["MIT", "CC0-1.0"], "method": method}
    folder = data.write(tmp_path / "all", data.archive(4))
    plain = select(folder, data.target(), "y", **options)
    data.write(folder, {"closed": data.table(8).assign(z=1) * 1e6, "unlisted": data.table(999)})
    if catalogued:
        index(folder, "y", folder := tmp_path / "catalog")
    fitted = select(folder, data.target(), "y", trust=["closed"], **options)
    about_sources = {"source_names", "source_columns"}
    assert fitted.result_.model_dump(exclude=about_sources) == plain.result_.model_dump(
        exclude=about_sources
    )
    assert fitted.result_.licenses == {"CC0-1.0": ["s2"], "MIT": ["s0", "s1", "s3"]}
    refused = fitted.sources_.loc[["closed", "unlisted"]]
    assert refused["stage"].eq("license").all()
    assert not refused["kept"].any()
    assert fitted.sources_.loc["s2", ["license", "provenance"]].tolist() == ["CC0-1.0", "lab"]


def test_allowing_licences_needs_a_manifest_and_one_allowed_source():
    with pytest.raises(InputError, match="manifest"):
        select(data.archive(), data.target(), "y", allow_license=["MIT"])
    with pytest.raises(InputError, match=r"(?i)licen"):
        select(data.archive(), data.target(), "y", manifest=MANIFEST, allow_license=["GPL-3.0"])


def test_a_manifest_among_the_sources_is_not_one(tmp_path):
    data.write(tmp_path, data.archive(4) | {"manifest": MANIFEST})
    fitted = select(tmp_path, data.target(), "y", manifest=tmp_path / "manifest.csv")
    assert list(fitted.sources_.index) == ["s0", "s1", "s2", "s3"]


@pytest.mark.parametrize("spoil", [{"a": "n.k."}, {"b": "5 kg", "y": "1,5"}, {"c": "12%"}])
def test_a_group_that_is_not_allowed_has_no_say_in_how_the_rest_is_read(tmp_path, spoil):
    options = {"manifest": MANIFEST, "allow_license": ["MIT", "CC0-1.0"], "group": "site"}

    def run(closed):
        rows = pd.concat({"closed": closed} | data.archive(4), names=["site", None]).reset_index(0)
        return select(data.write(tmp_path, {"all": rows}), data.target(), "y", **options)

    words = {
        name: [f"{cell}{k % 7 * 'x' * (name == 'a')}" for k in range(900)]
        for name, cell in spoil.items()
    }
    plain, spoiled = run(data.table(8)), run(data.table(8, 900).assign(**words))
    assert spoiled.result_.to_json() == plain.result_.to_json()
    assert plain.sources_.loc["closed", "stage"] == "license"


def test_the_target_is_known_as_a_frame_and_as_a_group(tmp_path):
    sources = data.archive()
    frame = sources["s2"].drop(columns="y")
    rows = pd.concat(sources, names=["site", None]).reset_index(0)
    for fitted in (
        select(data.write(tmp_path, sources), frame, "y"),
        select(rows, frame, "y", group="site"),
    ):
        assert fitted.sources_.query("stage == 'filter'").index.tolist() == ["s2"]


def test_every_row_of_a_frame_is_predicted_and_a_files_empty_rows_are_told(tmp_path):
    fitted = select(data.archive(), data.target(), "y")
    holed = data.target().mask(data.target().index.to_series() == 3, axis=0)
    assert np.isfinite(fitted.predict(holed)).sum() == 80
    assert np.isfinite(fitted.predict(holed.to_numpy())).sum() == 80
    with pytest.warns(UserWarning, match=r"line 5 \(empty"):
        assert len(fitted.predict(data.write(tmp_path, {"holed": holed}) / "holed.csv")) == 79


@pytest.fixture
def grouped(tmp_path):
    rows = pd.concat(data.archive(4), names=["site", None]).reset_index(0)
    (data.write(tmp_path, {"all": rows}) / "README.txt").write_text("Ask Ann about these.\n")

    def run(**licenses):
        manifest = pd.DataFrame(licenses.items(), columns=["source", "license"])
        options = {"group": "site", "manifest": manifest, "allow_license": ["MIT"]}
        return select(tmp_path, data.target(), "y", **options).result_.licenses

    return run


def test_a_stray_file_does_not_rename_the_groups(grouped):
    assert grouped(s0="MIT", s1="MIT") == {"MIT": ["s0", "s1"]}


def test_a_group_is_bound_by_its_tables_licence_too(grouped):
    assert grouped(all="MIT", s1="GPL-3.0") == {"MIT": ["s0", "s2", "s3"]}
    with pytest.raises(InputError, match="is not allowed"):
        grouped(all="GPL-3.0", README="GPL-3.0", **{f"s{k}": "MIT" for k in range(4)})


def test_the_sources_folder_may_hold_the_state_of_resume(tmp_path):
    data.write(tmp_path, data.archive())
    data.assert_same(*(select(tmp_path, data.target(), "y", resume=tmp_path) for _ in range(2)))
