"""The tables of what we add, laid out from the results in a folder."""

from pathlib import Path

import pandas as pd

from paper.style import name_of

SYNTHETIC = [
    "truth",
    "oracle",
    "stability_aware",
    "pooled_iwls",
    "converged_iwls",
    "pooled_ridge",
    "paper",
    "auto",
]
REAL = {"real": "First", "confirmation": "Second"}


def scoped(results: Path, stage: str, scope: str, name: str = "summary") -> pd.DataFrame:
    """A stage's figures, on the cases `shared` by all its methods or on each method's `own`."""
    rows = pd.read_csv(results / stage / f"{name}.csv")
    return rows[rows["scope"] == scope]


def fresh(results: Path, metric: str) -> pd.DataFrame:
    summary = pd.read_csv(results / "evidence/summary.csv")
    return summary[(summary["stream"] == "fresh") & (summary["metric"] == metric)]


def both_stages(results: Path, scope: str) -> pd.DataFrame:
    return pd.concat(
        scoped(results, stage, scope).assign(tasks=name) for stage, name in REAL.items()
    )


def synthetic(results: Path) -> pd.DataFrame:
    """Mean target MSE on A to D, over the fresh seeds."""
    means = fresh(results, "target_mse").pivot(index="method", columns="setting", values="mean")
    return means.loc[SYNTHETIC].reset_index()


def development(results: Path) -> pd.DataFrame:
    """Each method's MSE over pooled ridge's, on clean sources."""
    rows = (
        scoped(results, "real", "shared")
        .query("not spoiled")
        .sort_values("relative_mse", kind="stable")
    )
    columns = ["relative_mse", "p95_relative_mse", "worst_task", "worst_task_relative_mse"]
    return rows[["method", *columns]]


def spoiled(results: Path) -> pd.DataFrame:
    """What spoiled sources cost each method, and how many of them its gate finds."""
    columns = ["relative_mse", "over_own_clean", "auprc", "caught", "wrongly_rejected"]
    return both_stages(results, "shared").query("spoiled")[["tasks", "method", *columns]]


def coverage(results: Path) -> pd.DataFrame:
    """How often the interval held the target's MSE."""
    rows = both_stages(results, "own").dropna(subset="covered")
    keys = ["tasks", "method"]
    clean = rows.query("not spoiled")[[*keys, "covered", "interval_score"]]
    damaged = rows.query("spoiled")[[*keys, "covered", "interval_score"]]
    return clean.merge(damaged, "left", keys, suffixes=("", "_spoiled"))


def parts(results: Path) -> pd.DataFrame:
    """The ablation of `auto`, on the development tasks and on the synthetic settings."""
    real = scoped(results, "parts", "shared").pivot(
        index="method", columns="spoiled", values="relative_mse"
    )
    real = real.reindex(columns=[False, True]).set_axis(["clean", "spoiled"], axis=1)
    settings = pd.read_csv(results / "parts/synthetic.csv").pivot_table("mse", "method", "setting")
    table = real.join(settings).drop("pooled_ridge").sort_values("clean", kind="stable")
    return table.loc[["full", *table.index.drop("full")]].rename_axis("variant").reset_index()


def confirmation(results: Path) -> pd.DataFrame:
    """Each confirmation task, with each model's MSE over its peer's."""
    ratios = pd.read_csv(results / "confirmation/ratios.csv")
    ratios = ratios.pivot(index="task", columns="method", values="mse_ratio")
    datasets = pd.read_csv(results / "confirmation/datasets.csv")
    return datasets[["task", "description", "domains"]].join(ratios, "task")


def tables(results: Path) -> dict[str, pd.DataFrame]:
    made = {
        make.__name__: make(results)
        for make in (synthetic, development, spoiled, coverage, parts, confirmation)
    }
    return {
        name: table.assign(method=table["method"].map(name_of)) if "method" in table else table
        for name, table in made.items()
    }
