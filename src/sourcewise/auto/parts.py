"""The splits' parts as standardised features and their moments, and how alike they are."""

from dataclasses import dataclass

import numpy as np

from sourcewise.auto.learners.additive import Additive
from sourcewise.auto.learners.effects import level_effects
from sourcewise.auto.likeness import likeness
from sourcewise.auto.panel import Panel
from sourcewise.auto.splits import Splits
from sourcewise.core.moments import Array, Moments
from sourcewise.core.ridge import leading, ridge


@dataclass(frozen=True)
class Parts:
    tables: list[Array]
    """Each part's rows, with the label last."""
    moments: Moments
    weights: list[Array]
    """The user's, of each part's rows."""
    worth: Array
    """Each part's rows, times their weight."""
    target: Array
    centre: Array
    scale: Array
    effects: list[list[float]]
    slopes: Array
    gram: Array
    """The likeness of the parts and then the target."""


def parts_of(panel: Panel, splits: Splits) -> Parts:
    effects, lines = held_out_effects(panel, splits)
    rows, sizes = np.concatenate(splits.parts), list(map(len, splits.parts))
    table = np.vstack([panel.cells[rows].linear_design(list(lines[:, rows])).T, panel.y[rows]])
    target = panel.target.linear_design(panel.target.effects(effects))
    centre, scale = table[:-1].mean(axis=1), table[:-1].std(axis=1)
    scale[scale <= 1e-12 * np.abs(centre)] = 1
    table[:-1] -= centre[:, None]
    table[:-1] /= scale[:, None]
    tables, target = np.split(table.T, np.cumsum(sizes)[:-1]), (target - centre) / scale
    weights, trust = [panel.weights[part] for part in splits.parts], panel.of_rows("weight")
    moments = Moments.stack(list(map(Moments.of, tables, weights)))
    worth = np.array([trust[part] @ panel.weights[part] for part in splits.parts])
    slopes = slopes_within(moments, worth)
    gram = likeness(moments, Moments.of(target), moments.mix(worth / worth.sum()), leading(slopes))
    return Parts(tables, moments, weights, worth, target, centre, scale, effects, slopes, gram)


def slopes_within(moments: Moments, worth: Array) -> Array:
    """Of the linear fit in which each part has an intercept of its own."""
    return ridge(moments.within(worth / worth.sum()), 1 / worth.sum())[0]


def held_out_effects(panel: Panel, splits: Splits) -> tuple[list[list[float]], Array]:
    """The effects of each category of many levels, and each row's from rows it may learn from."""
    cells, y = panel.cells, panel.y
    if not cells.layout.many:
        return [], np.empty((0, len(y)))
    _, lines = Additive.fit(cells, panel.codes, y, panel.weights, panel.source, splits.strangers)
    effects, left = [], y - lines[0]
    for line, j in zip(lines[1:], cells.layout.many, strict=True):
        codes, levels = panel.codes[j], len(cells.layout.categories[j].levels)
        weights = panel.weights * splits.recency(slice(None)) ** (j == cells.layout.group)
        effects.append(level_effects(codes, levels, left, weights).tolist())
        rest = left - line
        for train, held in splits.folds if splits.time is not None else []:
            earlier = level_effects(
                codes[train], levels, left[train], weights[train] / weights[train].max()
            )
            line[held] = np.append(earlier, 0)[cells.codes[j, held]]
        left = rest
    return effects, lines[1:]
