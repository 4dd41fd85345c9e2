from dataclasses import replace
from functools import partial

import numpy as np
import pandas as pd
import pytest

from experiments.baselines import converged_ratios
from experiments.params import Comparison, Runs, load_params
from experiments.real import peers
from experiments.real.cases import draw_cases
from experiments.real.confirmation import confirm
from experiments.real.hypotheses import PRIMARY, primary_tests
from experiments.real.methods import factories
from experiments.real.protocol import compare, gate_figures, interval_figures, score_case
from experiments.real.summary import by_method, write_results

PARAMS = load_params()
METHODS = factories(PARAMS.published)


class Blunt(peers.Pooled):
    def predict(self, X):
        return super().predict(X) / 2


@pytest.mark.parametrize("name", METHODS)
def test_each_method_nears_the_noise_on_a_linear_truth(make_table, name):
    case = next(draw_cases(make_table(), "random", 0, 1, 120))
    assert (
        0.005
        < score_case(METHODS[name](), case)["mse"]
        < (1 if "boost" in name or "gbm" in name else 0.03)
    )


def test_params_name_only_known_methods():
    assert {*PARAMS.real.methods, *PARAMS.raw.methods, *PARAMS.confirmation.methods} <= {*METHODS}


@pytest.mark.parametrize(
    ("weigh", "error"),
    [
        (converged_ratios, 0.1),
        (peers.skada_gaussian_weights, 0.1),
        (peers.skada_kliep_weights, 0.3),
    ],
)
def test_weights_follow_the_ratio_of_two_gaussians(weigh, error):
    """KLIEP's kernels are the roughest fit. Uniform or inverted weights fail for all three."""
    rng = np.random.default_rng(0)
    X, X_target = rng.normal(0, 1, (2000, 1)), rng.normal(0.5, 1, (500, 1))
    weights = weigh(X, X_target)
    assert np.median(np.abs(weights / np.exp(0.5 * X[:, 0] - 0.125) - 1)) < error
    assert weights @ X[:, 0] / len(X) == pytest.approx(0.5, abs=error)


def test_interval_score_is_width_plus_twenty_misses():
    inside, above = (interval_figures((1, np.e), mse) for mse in (2, np.e**1.5))
    assert (inside["covered"], inside["interval_score"]) == pytest.approx((1, 1))
    assert (above["covered"], above["interval_score"]) == pytest.approx((0, 11))


def test_gate_figures():
    sources = pd.DataFrame({"gate": [4, 3, 2, 1], "kept": [False, False, True, True]}, [*"abcd"])
    assert gate_figures(sources, {"a": "label unit", "c": "offset"}) == pytest.approx(
        {"wrongly_rejected": 0.5, "caught": 0.5, "auprc": (1 + 2 / 3) / 2}
        | {"caught_label_unit": 1, "caught_offset": 0}
    )


def test_any_estimators_are_compared_on_the_same_cases(stage, make_table):
    runs = {"twin": Runs(clean=[0, 1], spoiled=[1]), "blunt": Runs(clean=[1], spoiled=[1])}
    plan = Comparison(targets=2, rows=100, methods=runs)
    rows = compare(
        stage, {"t": (make_table, "random")}, {"twin": peers.Pooled, "blunt": Blunt}, plan
    )
    write_results(stage.out, rows)
    summary = pd.read_csv(stage.out / "summary.csv").set_index(["scope", "method", "spoiled"])
    assert summary.loc[("own", "twin", False), ["relative_mse", "cases"]].tolist() == [1, 4]
    assert summary.xs("shared")["cases"].tolist() == [2] * 5
    spoiled = summary.loc["own", "twin", True]
    assert spoiled["over_own_clean"] == spoiled["relative_mse"] > 1
    with pytest.raises(ValueError, match="No method is named"):
        compare(stage, {}, {}, plan)


def test_each_task_counts_once_however_many_targets_it_has():
    columns = {"task": [*"aaab"], "relative_mse": [4, 4, 4, 0.25], "covered": [1, 1, 1, 0]}
    summary = by_method(pd.DataFrame(columns).assign(method="m", spoiled=False, seed=0)).iloc[0]
    assert summary[["relative_mse", "covered", "worst_task"]].tolist() == [1, 0.5, "a"]


def test_primary_tests_are_exact_two_sided_and_corrected():
    steps = np.arange(1, 9) / 10
    ratios = pd.DataFrame({"task": [*"abcdefgh"] * 2, "method": np.repeat(["won", "mixed"], 8)})
    ratios = ratios.assign(peer="p", mse_ratio=np.exp([*-steps, *steps * np.tile([1, -1], 4)]))
    won, mixed = primary_tests(ratios).to_dict("records")
    assert (won["p"], won["p_holm"], won["verdict"]) == (2 / 256, 4 / 256, "better")
    assert won["mse_ratio"] == pytest.approx(np.exp(-0.45))
    assert (mixed["verdict"], mixed["wins"], mixed["losses"]) == ("undecided", 4, "a c e g")


def test_confirmation_reports_a_planted_win_and_a_planted_loss(stage, make_table):
    runs = dict.fromkeys([*PRIMARY, *PRIMARY.values()], Runs(clean=[0], spoiled=[]))
    plan = Comparison(targets=2, rows=100, methods=runs)
    stage = replace(stage, params=PARAMS.model_copy(update={"confirmation": plan}))
    tables = {f"t{seed}": (partial(make_table, seed), "calendar") for seed in range(8)}
    planted = dict.fromkeys(["auto_ridge", "tuned_lightgbm"], peers.Pooled)
    confirm(stage, tables, dict.fromkeys(runs, Blunt) | planted)
    assert pd.read_csv(stage.out / "hypotheses.csv")["verdict"].tolist() == ["better", "worse"]
    assert len(pd.read_csv(stage.out / "ratios.csv")) == 16
