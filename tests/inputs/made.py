"""Tables with one column under test. The noise has variance 1, which is a right answer's MSE."""

import numpy as np
import pandas as pd

from sourcewise import select

RIGHT = 1.35


def tables(seed, column=None, count=6, rows=200):
    """The sources, and the labelled target. `column(rng, k, rows)` gives cells and effects."""
    rng, made = np.random.default_rng(seed), []
    for k in range(count + 1):
        size = max(rows, 200) if k == count else rows
        cells, effect = column(rng, k, size) if column else (rng.normal(size=size).round(3), 0)
        x = rng.normal(0.2 * rng.normal(), 1, size).round(3)
        y = (2 * x + np.asarray(effect) + rng.normal(size=size)).round(3)
        made.append(pd.DataFrame({"c": cells, "x": x, "y": y}))
    return {f"s{k}": table for k, table in enumerate(made[:-1])}, made[-1]


def coded(values):
    """A column in which each value has an effect of its own."""
    effects = np.random.default_rng(7).normal(0, 4, len(values))

    def column(rng, k, rows):
        drawn = rng.integers(len(values), size=rows)
        return np.array(values, dtype=object)[drawn].tolist(), effects[drawn]

    return column


def weekends(form):
    def column(rng, k, rows):
        days = pd.Timestamp("2021-01-01") + pd.to_timedelta(rng.integers(730, size=rows), "D")
        return days.strftime(form) if form else days, 6.0 * (days.day_of_week > 4)

    return column


def saved(folder, frames, **options):
    folder.mkdir(parents=True, exist_ok=True)
    for name, frame in frames.items():
        frame.to_csv(folder / f"{name}.csv", index=False, **options)
    return folder


def fit(sources, target, folder=None, csv=None, **options):
    """On frames, or on files in `folder`."""
    target = target.drop(columns="y")
    if folder:
        sources = saved(folder / "sources", sources, **csv or {})
        target = saved(folder, {"target": target}, **csv or {}) / "target.csv"
    return select(sources, target, "y", **{"model": "ridge"} | options)


def mse(fitted, target):
    return np.mean((fitted.predictions_ - target["y"].to_numpy()) ** 2)


def noted(fitted, words):
    return " ".join(note for note in fitted.notes_ if words in note)
