"""Give the sources' rows the target's blanks and unseen levels, to be learnt and to be scored."""

from dataclasses import replace

import numpy as np
from scipy.special import fdtri

from sourcewise.auto.columns import FEW_BLANKS
from sourcewise.auto.interval import LEVEL
from sourcewise.auto.panel import Panel
from sourcewise.auto.splits import Splits
from sourcewise.core.moments import Array, Index
from sourcewise.core.rows import MARK, Rows

MORE = 1.5
"""How many times as often as the sources' the target's cells must be blank, to be news to trees."""


def blanked(panel: Panel, splits: Splits, seed: int) -> tuple[Panel, bool]:
    """Each row takes the blanks of a random target row, as often as matches the target.

    Also says whether they are enough to teach the trees anything.
    """
    cells, target = panel.cells, panel.target
    wanted = target.blank
    if not wanted.any():
        return panel, False
    share = wanted.mean(axis=1)
    own = np.append(np.isnan(cells.numbers).mean(axis=1), unseen_shares(panel, splits))
    chance = (share - own) / (share * (1 - own)).clip(1e-9)
    chance[len(cells.numbers) :] *= [not c.key.endswith(MARK) for c in cells.layout.categories]
    rng = np.random.default_rng(seed)
    drawn = rng.integers(len(target), size=len(cells))
    hidden = wanted[:, drawn] & (rng.random(len(cells)) < chance[:, None])
    numbers = np.where(hidden[: len(cells.numbers)], np.nan, cells.numbers)
    codes = np.where(hidden[len(cells.numbers) :], -1, cells.codes)
    teach = bool(((chance > 0) & (share > MORE * own + FEW_BLANKS)).any())
    return replace(panel, cells=replace(cells, numbers=numbers, codes=codes)), teach


def unseen_shares(panel: Panel, splits: Splits) -> Array:
    """For each category, the share of held-out cells that are blank or new to their fold."""
    unseen = [
        np.concatenate(
            [
                ~np.isin(codes[held], codes[train]) | (codes[held] < 0)
                for train, held in splits.folds
            ]
        )
        for codes in panel.codes
    ]
    return np.array([cells.mean() for cells in unseen])


def unseen_margin(panel: Panel, whole: Rows, rows: Index, errors: Array) -> float:
    """The factor by which levels that no source has may raise the error above the backtest's.

    Hiding a level costs the variance of the known levels' effects. A few new ones can differ by
    far more, as one F-distributed variance can exceed another. `errors` are those of `rows`.
    """
    margin = 1.0
    for category, codes in zip(
        panel.cells.layout.categories, panel.cells.codes[:, rows], strict=True
    ):
        own, _ = whole.text(category.key)
        counts = np.bincount(own[(own >= 0) & (whole.codes(category.key, category.numbering) < 0)])
        if counts.any() and not category.key.endswith(MARK) and codes.min() < 0 <= codes.max():
            cost = (
                max(errors[codes < 0].mean() - errors[codes >= 0].mean(), 0)
                * counts.sum()
                / len(whole)
            )
            new, known = counts.sum() ** 2 / (counts @ counts), max(len(category.levels) - 1, 3)
            margin += cost / errors.mean() * (fdtri(new, known, (1 + LEVEL) / 2) - 1)
    return float(margin)
