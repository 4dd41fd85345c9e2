"""Settle the layout: each number's scale and ranks, and the levels that can be learnt."""

import numpy as np
from scipy.special import ndtri

from sourcewise.auto.cells import Category, Layout, Number
from sourcewise.core.limits import FEW_LEVELS, MIN_CELLS
from sourcewise.core.moments import Array
from sourcewise.core.rows import Rows, Text

RANKS = np.array([0.002, 0.01, 0.05, 0.15, 0.3, 0.5, 0.7, 0.85, 0.95, 0.99, 0.998])
"""Of the knots: about evenly spaced in normal scores."""
SAMPLED_ROWS = 4_096
FEW_BLANKS = 0.02
"""The share of the target's cells that may be blank without a model being fitted to that."""
STRAIGHT = 0.9
"""The correlation between knots and scores below which a number counts as skewed."""


def layout_of(rows: Rows, target: Rows, group: str | None) -> Layout:
    """Columns are ordered by their cells, so that neither their names nor their order matter."""
    step, target_step = (-(-len(table) // SAMPLED_ROWS) for table in (rows, target))
    asked = target.take(slice(None, None, target_step)).lines(rows.keys)
    lines = zip(rows.keys, rows.numbers, asked, strict=False)
    numbers = [_number(key, line, step, wanted) for key, line, wanted in lines]
    sample = rows.take(slice(None, None, step))
    cells = Layout(numbers=numbers, categories=[]).cells(sample)
    pull = np.abs(np.nan_to_num(cells.numbers) @ (sample.y - sample.y.mean())).astype(np.float32)

    categories = [_category(key, text, key == group) for key, text in rows.texts.items()]
    categories = [c for c in categories if not set(target.text(c.key).levels).isdisjoint(c.levels)]
    categories.sort(key=lambda category: category.levels)
    return Layout(
        numbers=[numbers[j] for j in np.argsort(-pull, kind="stable")],
        categories=categories,
        group=next((j for j, category in enumerate(categories) if category.key == group), None),
    )


def _number(key: str, line: Array, step: int, target: Array) -> Number:
    """Ranks end with the sources' range, so a column in which the target lies beyond has none."""
    filled = line[~np.isnan(line)] if np.isnan(line.sum()) else line
    if not len(filled):
        return Number(key=key, centre=0, scale=1)
    gaps = len(line) - len(filled) >= MIN_CELLS or bool(np.isnan(target).mean() > FEW_BLANKS)
    ordered, target = np.sort(filled[::step]), target[~np.isnan(target)]
    centre = ordered[len(ordered) // 4 : len(ordered) - len(ordered) // 4].mean()
    scale = filled.std() if np.ptp(filled) else 1.0
    knots = np.unique(ordered[(RANKS * len(ordered)).astype(int)])
    ranks = (ordered.searchsorted(knots) + ordered.searchsorted(knots, "right")) / 2 / len(ordered)
    beyond = 4 * np.count_nonzero((target < knots[0]) | (target > knots[-1])) > len(target)
    number = Number(key=key, centre=centre, scale=scale, gaps=gaps, beyond=bool(beyond))
    if len(knots) > 3 and not beyond:
        number.knots, number.scores = (
            _rounded((knots - centre) / scale).tolist(),
            ndtri(ranks).tolist(),
        )
        number.skewed = bool(np.corrcoef(number.knots, number.scores)[0, 1] < STRAIGHT)
    return number


def _rounded(values: Array) -> Array:
    """To three digits or so, so that the model repeats no row's value."""
    fraction, exponent = np.frexp(values)
    return np.ldexp(np.round(fraction * 1024) / 1024, exponent)


def _category(key: str, text: Text, is_group: bool) -> Category:
    counts = np.bincount(text.codes + 1, minlength=len(text.levels) + 1)[1:]
    common = np.flatnonzero((counts >= MIN_CELLS) & (counts < len(text.codes)))
    levels = sorted(text.levels[code] for code in common)
    return Category(key=key, levels=levels, many=is_group or len(levels) > FEW_LEVELS)
