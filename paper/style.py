"""One look for every figure. Each is drawn at the size at which the paper prints it."""

from pathlib import Path
from typing import Any

import matplotlib as mpl
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.axis import Axis
from matplotlib.figure import Figure
from matplotlib.ticker import LogLocator, MaxNLocator, NullLocator, StrMethodFormatter

PAPER = Path(__file__).parent
TEXT_WIDTH = 468
"""In points."""

BLUE, ORANGE, GREEN, RED, PINK = "#0072B2", "#E69F00", "#009E73", "#D55E00", "#CC79A7"
SKY, GREY, BLACK = "#56B4E9", "#888888", "#000000"
GUIDE: dict[str, Any] = {"color": GREY, "linestyle": "--", "linewidth": 0.7, "zorder": 0}

NAMES = {
    "oracle": "Oracle source",
    "pooled_iwls": "Pooled IWLS",
    "unweighted": "Unweighted source",
    "mmd_nearest": "MMD-nearest",
    "wasserstein_nearest": "Wasserstein-nearest",
    "random": "Random source",
    "stability_aware": "Stability-aware",
    "gate_composite": "Gate + composite",
    "paper": "Full Algorithm 1",
    "auto": "auto",
    "auto_ridge": "auto, ridge",
    "auto_default": "auto",
    "pooled_ridge": "Pooled ridge",
    "converged_iwls": "Pooled IWLS, converged",
    "pooled_boosting": "Pooled boosting",
    "tuned_lightgbm": "Tuned LightGBM",
    "skada_gaussian": "skada, Gaussian",
    "skada_kliep": "skada, KLIEP",
    "hindsight_source": "Best source in hindsight",
    "truth": "True function",
    "published_pooled_iwls": "Pooled IWLS, as published",
}

mpl.rcdefaults()
mpl.rcParams.update(
    {
        "pdf.fonttype": 42,
        "path.simplify": False,
        "font.size": 7.5,
        "axes.titlesize": 8,
        "axes.linewidth": 0.6,
        "axes.spines.top": False,
        "axes.spines.right": False,
        "lines.linewidth": 1.1,
        "lines.markersize": 3.5,
        "legend.frameon": False,
    }
)


def name_of(method: str) -> str:
    return NAMES.get(method) or NAMES[method.removeprefix("published_")]


def canvas(inches_high: float) -> Figure:
    return Figure((TEXT_WIDTH / 72, inches_high), layout="constrained")


def save(figure: Figure, folder: Path, number: int) -> Path:
    """Without a date, so that a second run gives the same bytes."""
    path = folder / f"figures/figure{number}.pdf"
    path.parent.mkdir(parents=True, exist_ok=True)
    figure.savefig(path, metadata={"CreationDate": None})
    return path


def legend_below(figure: Figure, axes: Axes, columns: int) -> None:
    figure.legend(*axes.get_legend_handles_labels(), loc="outside lower center", ncols=columns)


def label_log_axis(axis: Axis) -> None:
    """In plain numbers, since exponents would be too small to read."""
    low, high = axis.get_view_interval()
    steps = (1, 2, 5) if high < 100 * low else (1,)
    axis.set_major_locator(
        MaxNLocator(6, steps=[1, 2, 5]) if high < 8 * low else LogLocator(subs=steps)
    )
    axis.set_major_formatter(StrMethodFormatter("{x:g}"))
    axis.set_minor_locator(NullLocator())


def error_bars(summary: pd.DataFrame) -> list[pd.Series]:
    return [summary["mean"] - summary["low"], summary["high"] - summary["mean"]]
