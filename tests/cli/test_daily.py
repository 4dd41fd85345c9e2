"""Several targets, kept columns, weights and classes, through the command."""

import io
import json
from pathlib import Path

import pandas as pd
import pytest

pytestmark = pytest.mark.usefixtures("project")
QUICK = ["towns", "--label", "rent", "--model", "ridge"]


@pytest.fixture
def shops(project):
    Path("shops").mkdir()
    new = pd.read_csv("new.csv")
    new.assign(area=new.area.mask(new.age > 30)).to_csv("shops/=patchy.csv", index=False)
    new.to_csv("shops/whole.csv", index=False)


@pytest.mark.usefixtures("shops")
def test_each_target_gets_the_folder_that_it_would_get_alone(run, contents):
    told = run("select", *QUICK, "--target", "shops", "--out", "all").output
    twice = ["--target", "shops/whole.csv", "--target", "shops/=patchy.csv"]
    fields = json.loads(run("select", *QUICK, *twice, "--out", "both", "--json").stdout)
    for name in ("whole", "=patchy"):
        run("select", *QUICK, "--target", f"shops/{name}.csv", "--out", "one")
        assert contents("one") == contents(f"all/{name}") == contents(f"both/{name}")
    ranking = pd.read_csv("all/targets.csv")
    assert list(ranking.target) == ["whole", "'=patchy"]
    assert list(ranking.expected_mse) == pytest.approx(
        [t["expected_mse"] for t in fields["targets"].values()]
    )
    assert told.index("whole") < told.index("=patchy")


@pytest.mark.usefixtures("shops")
def test_a_bad_target_fails_the_run_but_not_the_others(run):
    Path("shops/empty.csv").write_text("area,age\n")
    outcome = run("select", *QUICK, "--target", "shops", "--out", "all")
    assert outcome.exit_code == 1
    assert "'empty' has no result" in outcome.stderr
    assert "no rows" in pd.read_csv("all/targets.csv", index_col=0).problem["empty"]
    assert Path("all/whole/predictions.csv").exists()


@pytest.mark.usefixtures("shops")
def test_a_users_own_ranking_is_never_replaced(run, select):
    Path("out/targets.csv").write_text("mine")
    assert select("--model", "ridge").exit_code == 0
    assert "would be replaced" in run("select", *QUICK, "--target", "shops", "--out", "out").stderr
    assert Path("out/targets.csv").read_text() == "mine"


@pytest.mark.parametrize("file", ["ids.csv", "ids.parquet", "ids.xlsx"])
def test_kept_columns_stay_text(run, file):
    ids = ["007", "1e5", "=1+1", 'a "b", c', "12345678901234567890", "NA", "", "1.50"]
    table = pd.read_csv("new.csv")[:8].assign(ID=ids, high=range(8))
    table["ID"] = table.ID.str.replace("=1+1", "@1+1")
    write = {"csv": table.to_csv, "parquet": table.to_parquet, "xlsx": table.to_excel}
    write[file.partition(".")[2]](file, index=False)
    run("select", *QUICK, "--target", file, "--keep", "id,high", "--out", "kept")
    text = Path("kept/predictions.csv").read_text("utf-8")
    rows = pd.read_csv(io.StringIO(text), dtype=str, keep_default_na=False)
    assert list(rows) == ["ID", "high (kept)", "prediction", "low", "high"]
    assert list(rows.ID) == [*ids[:2], "'@1+1", *ids[3:]]
    assert list(rows["high (kept)"]) == list("01234567")
    assert run("predict", "kept", file, "--keep", "id,high").stdout == text


@pytest.mark.parametrize(("name", "says"), [("rent", "is the label"), ("idd", "no column 'idd'")])
def test_what_cannot_be_kept_is_refused_before_any_source_is_read(select, name, says):
    assert says in select("--keep", name, sources="nowhere").stderr


def test_the_papers_row_weights_come_and_go_with_its_result(select):
    select("--method", "paper")
    weights = pd.read_csv("out/row_weights.csv")
    shares = weights.groupby("source").weight.sum() / weights.weight.sum()
    sources = pd.read_csv("out/sources.csv", index_col="source").query("weight > 0")
    assert shares.to_dict() == pytest.approx(sources.weight.to_dict())
    assert (weights.row.min(), weights.row.max()) == (1, 150)
    select("--model", "ridge")
    assert not Path("out/row_weights.csv").exists()


def test_a_weight_column_steers_the_fit(select):
    for file in Path("towns").iterdir():
        table = pd.read_csv(file)
        pd.concat([table.assign(w=1), table.assign(w=0, rent=0)]).to_csv(file, index=False)
    before = pd.read_csv("out/predictions.csv")
    assert select("--weight", "w").exit_code == 0
    pd.testing.assert_frame_equal(pd.read_csv("out/predictions.csv"), before)
