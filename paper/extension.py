"""Figure 7, on real tasks, and the figures of what we add."""

from pathlib import Path

import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from paper import style
from paper.extension_tables import REAL, fresh, scoped
from paper.style import BLUE, GREEN, GREY, GUIDE, RED, SKY, canvas, name_of

OURS = {"auto_ridge": SKY, "auto_default": BLUE, "auto": BLUE, "paper": GREEN}


def figure7(results: Path, checks: pd.DataFrame) -> Figure:
    """Every method on the development tasks, above the outcome of every check."""
    tasks = scoped(results, "real", "shared", "tasks").query("not spoiled")
    means = (
        scoped(results, "real", "shared")
        .query("not spoiled")
        .sort_values("relative_mse", kind="stable")
    )
    figure = canvas(4.1)
    top, bottom = figure.subplots(2, 1, height_ratios=(2.8, 1))
    top.set_xscale("log")
    for place, (method, mean) in enumerate(means[["method", "relative_mse"]].to_numpy()):
        ratios = tasks.loc[tasks["method"] == method, "relative_mse"]
        top.plot(ratios, [place] * len(ratios), "o", color=OURS.get(method, GREY), alpha=0.5)
        top.plot(mean, place, "k|", markersize=8, markeredgewidth=1.5)
    top.set_yticks(range(len(means)), map(name_of, means["method"]))
    top.invert_yaxis()
    top.axvline(1, **GUIDE)
    top.set_xlabel("Target MSE over pooled ridge's")
    style.label_log_axis(top.xaxis)
    draw_checks(bottom, checks)
    return figure


def draw_checks(axes: Axes, checks: pd.DataFrame) -> None:
    labels = []
    for place, (check, rows) in enumerate(checks.groupby("check", sort=False)):
        passed = rows["passed"].reset_index(drop=True)
        for chosen, marker, colour in ((passed, "s", GREEN), (~passed, "X", RED)):
            axes.plot(passed.index[chosen], [place] * chosen.sum(), marker, color=colour, ms=6)
        labels.append(f"{check}: {passed.sum()} of {len(passed)} pass")
    axes.set_yticks(range(len(labels)), labels)
    axes.set(xticks=[], xlabel="A mark for each figure or data set", ylim=(len(labels) - 0.4, -0.6))
    axes.spines[:].set_visible(False)
    axes.tick_params(length=0)


def figure8(results: Path) -> Figure:
    """Our two methods beside the baselines, on the fresh seeds of A to D."""
    methods = ["oracle", "stability_aware", "pooled_iwls", "pooled_ridge", "paper", "auto"]
    settings = fresh(results, "target_mse").groupby("setting")
    figure = canvas(1.6)
    grid = figure.subplots(1, len(settings), sharey=True)
    for axes, (setting, rows) in zip(grid, settings, strict=True):
        for method in methods:
            row, colour = rows[rows["method"] == method], OURS.get(method, GREY)
            bars = style.error_bars(row)
            axes.errorbar(row["mean"], [name_of(method)], xerr=bars, fmt="o", color=colour)
        axes.set(title=f"Setting {setting}", xlabel="Target MSE")
    grid[0].invert_yaxis()
    return figure


def figure9(results: Path) -> Figure:
    """Each confirmation task's ratio under each hypothesis, and their mean with its interval."""
    ratios = pd.read_csv(results / "confirmation/ratios.csv")
    tests = pd.read_csv(results / "confirmation/hypotheses.csv")
    figure = canvas(2.9)
    grid = figure.subplots(1, len(tests), sharey=True, subplot_kw={"xscale": "log"})
    for axes, test in zip(grid, tests.itertuples(), strict=True):
        rows = ratios[ratios["method"] == test.method]
        colours = [RED if ratio > 1 else BLUE for ratio in rows["mse_ratio"]]
        axes.barh(rows["task"], rows["mse_ratio"] - 1, 0.6, left=1, color=colours)
        bars = [[test.mse_ratio - test.low], [test.high - test.mse_ratio]]
        axes.errorbar([test.mse_ratio], ["Geometric mean"], xerr=bars, fmt="kD", capsize=2)
        axes.axvline(1, **GUIDE)
        axes.use_sticky_edges = False
        axes.autoscale()
        style.label_log_axis(axes.xaxis)
        axes.set(title=f"{name_of(test.method)} / {name_of(test.peer)}", xlabel="Ratio of MSEs")
    grid[0].invert_yaxis()
    return figure


def figure10(results: Path) -> Figure:
    """The share of each kind of damage that the gate catches, and each task's coverage."""
    figure = canvas(2.0)
    left, right = figure.subplots(1, 2)
    for order, (stage, name) in enumerate(REAL.items()):
        look = {"color": (GREY, BLUE)[order], "label": f"{name} set of tasks"}
        summary = scoped(results, stage, "shared").query("spoiled and method == 'auto_ridge'")
        caught = summary.filter(like="caught_").iloc[0].sort_index()
        left.barh([k + 0.4 * order - 0.2 for k in range(len(caught))], caught, 0.4, **look)
        tasks = scoped(results, stage, "own", "tasks").query(
            "not spoiled and method == 'auto_ridge'"
        )
        right.plot(range(1, len(tasks) + 1), sorted(tasks["covered"]), "o-", **look)
    kinds = caught.index.str.removeprefix("caught_").str.replace("_", " ").str.capitalize()
    left.set_yticks(range(len(kinds)), kinds)
    left.set(xlabel="Share of spoiled sources rejected", xlim=(0, 1))
    right.axhline(0.9, **GUIDE)
    right.set(xlabel="Tasks, from the least covered", ylabel="Coverage", xticks=[])
    style.legend_below(figure, left, 2)
    return figure
