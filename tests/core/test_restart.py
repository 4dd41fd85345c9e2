"""A resumed run repeats only what changed, and ends as a fresh one."""

import json

import numpy as np
import pytest
from sklearn.tree import DecisionTreeRegressor

from sourcewise import select
from sourcewise.auto.gate import screen
from sourcewise.paper import method as paper
from sourcewise.run import archive
from sourcewise.sketch.scan import Reader
from tests.core import data


@pytest.fixture
def folder(tmp_path):
    return data.write(tmp_path / "all", data.archive())


@pytest.fixture
def resume(folder, tmp_path, monkeypatch):
    """Runs with `resume`, checks the result against a fresh run, and gives the steps it took."""
    steps = []

    def spy(name, step):
        return lambda *inputs: steps.append(name) or step(*inputs)

    for name in ("diagnose", "mix"):
        monkeypatch.setattr(paper, name, spy(name, getattr(paper, name)))
    monkeypatch.setattr(screen, "judge", spy("diagnose", screen.judge))
    monkeypatch.setattr("sourcewise.sketch.scan.Reader.chunks", spy("read", Reader.chunks))

    def run(**options):
        fresh = select(folder, data.target(), "y", **options)
        steps.clear()
        resumed = select(folder, data.target(), "y", resume=tmp_path / "state", **options)
        assert resumed.result_.to_json() == fresh.result_.to_json()
        return list(steps)

    return run


@pytest.mark.parametrize(
    ("method", "steps"), [("auto", ["diagnose"]), ("paper", ["diagnose", "mix"])]
)
def test_the_same_run_again_only_fits(resume, method, steps):
    assert resume(method=method) == 6 * ["read"] + steps
    assert resume(method=method) == []


def test_a_changed_setting_repeats_only_the_stages_that_read_it(resume):
    resume(method="paper")
    assert resume(method="paper", model="boosted") == []
    assert resume(method="paper", paper={"steps": 3}) == ["mix"]
    assert resume(method="paper", paper={"steps": 3, "gate_quantile": 0.3}) == ["diagnose", "mix"]
    assert resume(method="auto") == ["diagnose"]


def test_a_users_regressor_is_never_saved(folder, tmp_path):
    options = {"model": DecisionTreeRegressor(max_depth=2, random_state=0)}
    fresh = select(folder, data.target(), "y", **options)
    data.assert_same(select(folder, data.target(), "y", resume=tmp_path, **options), fresh)
    assert [path.name for path in tmp_path.glob("*.npz")] == ["diagnose.npz"]


def test_an_added_source_is_the_only_one_read(resume, folder):
    resume(shortlist=6)
    data.write(folder, {"far": data.table(7, shift=9)})
    assert resume(shortlist=6) == ["read"]
    data.write(folder, {"near": data.table(999)[::-2] + 0.01})
    assert resume(shortlist=6) == ["read", "diagnose"]


def test_a_change_of_trust_or_labels_is_not_missed(resume, folder):
    resume()
    assert resume(trust=["s1"]) == ["diagnose"]
    data.write(folder, {"s2": data.table(2).eval("y = -y")})
    assert resume(trust=["s1"]) == ["read", "diagnose"]


def test_an_interrupted_run_goes_on_from_its_last_stage(resume, folder, tmp_path):
    def interrupt(stage, done, total):
        if stage == "Mixing":
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        select(
            folder,
            data.target(),
            "y",
            resume=tmp_path / "state",
            method="paper",
            progress=interrupt,
        )
    assert resume(method="paper") == ["mix"]


def test_a_damaged_stage_is_computed_again(resume, tmp_path):
    resume()
    path = tmp_path / "state" / "diagnose.npz"
    path.write_bytes(path.read_bytes()[:100])
    assert resume() == ["diagnose"]


def test_a_saved_stage_can_name_only_the_packages_records(tmp_path):
    parts = [["plain", "collections"], ["plain", "OrderedDict"], ["dict", ["list", []]]]
    tree = json.dumps(["record", ["list", parts]]).encode()
    np.savez(tmp_path / "stage.npz", tree=np.frombuffer(tree, np.uint8))
    assert archive.read(tmp_path / "stage.npz") is None
