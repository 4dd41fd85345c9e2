"""Stores that differ in level and in their price's effect. Rows on promotion are noisy."""

from functools import cache

import numpy as np
import pandas as pd

from sourcewise import select


def store(seed, rows=200, level=None, slope=None):
    rng = np.random.default_rng([seed, 7])
    own_level, own_slope = rng.normal(0, [2, 0.5])
    table = pd.DataFrame(
        {
            "price": rng.normal(size=rows),
            "stock": rng.normal(size=rows),
            "promotion": rng.choice(["on", "off"], rows),
        }
    )
    noise = rng.normal(0, np.where(table.promotion == "on", 3.0, 0.5))
    level, slope = own_level if level is None else level, own_slope if slope is None else slope
    return table.assign(y=50 + level + (slope - 3) * table.price + 2 * table.stock + noise)


def features(table):
    return table.drop(columns="y")


@cache
def fitted(sources=24, model="ridge", label=None, first=0):
    """`label` makes a table's labels from the table."""
    tables = {k: store(first + k) for k in range(sources)}
    tables = {k: t.assign(y=label(t)) if label else t for k, t in tables.items()}
    return select(tables, features(store(999, 500)), "y", model=model)


def updated(model, table):
    return model.update(features(table), table.y)


def mse(model, table):
    return np.mean((model.predict(features(table)) - table.y) ** 2)


def covered(model, table, level=0.9):
    low, high = model.predict_interval(features(table), level).T
    return np.mean((low <= table.y) & (table.y <= high))


def rare(table):
    """A yes for about one row in forty."""
    chance = 0.02 * np.exp(0.7 * table.stock)
    return (np.random.default_rng(int(1e6 * table.y.iloc[0])).random(len(table)) < chance) * 1.0
