"""The confirmation's two primary tests. The task is the unit: its targets share their sources."""

import numpy as np
import pandas as pd
from scipy import stats
from statsmodels.stats.multitest import multipletests

from experiments.real.protocol import CASE
from experiments.results import Row

PRIMARY = {"auto_ridge": "pooled_iwls", "auto_default": "tuned_lightgbm"}
"""Each model, and the peer that it is tested against."""
LEVEL = 0.05


def task_ratios(rows: pd.DataFrame) -> pd.DataFrame:
    """By model and task: the geometric mean of its MSE over its peer's, on shared clean cases."""
    logs = np.log(rows[~rows["spoiled"]].pivot(index=CASE, columns="method", values="mse"))
    parts = (
        np.exp((logs[method] - logs[peer]).groupby("task").mean())
        .reset_index(name="mse_ratio")
        .assign(method=method, peer=peer)
        for method, peer in PRIMARY.items()
    )
    return pd.concat(parts, ignore_index=True)[["method", "peer", "task", "mse_ratio"]]


def primary_tests(ratios: pd.DataFrame) -> pd.DataFrame:
    """A two-sided Wilcoxon signed-rank test for each model, with Holm's correction over them."""
    tests = pd.DataFrame(
        {"method": method, "peer": peer} | _test(part.set_index("task")["mse_ratio"])
        for (method, peer), part in ratios.groupby(["method", "peer"], sort=False)
    )
    rejected, holm, *_ = multipletests(tests["p"], LEVEL, method="holm")
    direction = np.where(tests["signed_rank_sum"] < 0, "better", "worse")
    return tests.assign(p_holm=holm, verdict=np.where(rejected, direction, "undecided"))


def _test(ratios: pd.Series) -> Row:
    logs = np.log(ratios)
    untied = logs[logs != 0]
    low, high = np.exp(stats.ttest_1samp(logs, 0).confidence_interval(1 - LEVEL))
    return {
        "tasks": len(logs),
        "mse_ratio": np.exp(logs.mean()),
        "low": low,
        "high": high,
        "wins": (logs < 0).sum(),
        "losses": " ".join(logs.index[logs > 0]),
        "signed_rank_sum": np.sign(untied) @ untied.abs().rank(),
        "p": stats.wilcoxon(logs, alternative="two-sided").pvalue,
    }
