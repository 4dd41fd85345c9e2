"""Which terms the sources can teach something about, and which sources set their scale."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from sourcewise.core.errors import InputError
from sourcewise.core.limits import FEW_LEVELS, MAX_COLUMNS, MAX_LEVELS, MIN_CELLS
from sourcewise.core.rows import PART, column_of
from sourcewise.prepare.columns import too_many_levels
from sourcewise.sketch.rows import CYCLES
from sourcewise.sketch.summary import (
    Summary,
    aligned_statistics,
    pooled_levels,
    pooled_statistics,
)
from sourcewise.sketch.terms import Terms

WILD = 20
"""How many times wider than is usual a source's column must range to be left out of the scale."""


def tame(sources: Sequence[Summary], target: Summary, keys: Sequence[str]) -> NDArray[np.bool_]:
    """For each source and key, whether it helps to set the centre and the scale.

    One source in another unit, or with one absurd cell, would flatten the feature for the rest.
    """
    counts, means, variances = aligned_statistics([*sources, target], keys)[..., :-1].swapaxes(0, 1)
    middle = _quantile(means[:-1], counts[:-1] > 0, 0.5)
    reach = np.hypot(means - middle, np.sqrt(variances))
    usual = _quantile(reach[:-1], counts[:-1] > 0, 0.75)
    wild = (usual > 0) & (reach[:-1] > WILD * np.maximum(usual, reach[-1]))
    return ~wild | (counts[:-1] == 0)


def _quantile(values: np.ndarray, held: NDArray[np.bool_], share: float) -> np.ndarray:
    """Of each column's held values, rounding down to one of them."""
    places = (share * np.maximum(held.sum(axis=0) - 1, 0)).astype(int)
    ordered = np.sort(np.where(held, values, values.max(axis=0)), axis=0)
    return ordered[places, np.arange(len(places))]


def useful_terms(
    sources: Sequence[Summary], target: Summary, columns: dict[str, str], any_levels: bool
) -> Terms:
    """With `any_levels`, a column of many levels gets no terms, and is left to the method."""
    rows, keys = sum(source.rows for source in sources), target.keys
    statistics = aligned_statistics(sources, keys)[..., :-1]
    counts = statistics[:, 0].sum(axis=0)
    statistics[:, 0] *= tame(sources, target, keys)
    _, means, variances = pooled_statistics(statistics)
    deviations = dict(zip(keys, np.sqrt(variances), strict=True))
    origins = dict(zip(keys, means.tolist(), strict=True))
    values = [
        key
        for key in keys
        if deviations[key] > 1e-14 * abs(origins[key]) and _spans_cycle(key, deviations)
    ]
    gaps = [
        key
        for key, count in zip(keys, counts, strict=True)
        if PART not in key and count > 0 and rows - count >= MIN_CELLS
    ]
    levels = _useful_levels(sources, target, columns, any_levels)
    if (width := len(values) + len(gaps) + len(levels)) > MAX_COLUMNS:
        raise InputError(
            f"The columns, levels and missing cells make {width:,} features, past the limit of "
            f"{MAX_COLUMNS:,}. Choose columns with --features or --ignore."
        )
    if width == 0:  # a constant feature does no harm, and the model is then the mean label
        values = list(keys[:1])
        if any_levels and not keys:
            levels = [(key, "") for key in columns][:1]
    return Terms(tuple(values), tuple(origins[key] for key in values), tuple(gaps), tuple(levels))


def _spans_cycle(key: str, deviations: dict[str, float]) -> bool:
    """A date's place in a year or a day can be learnt only from dates that cover one."""
    column, _, part = key.partition(PART)
    return not part or deviations[column] >= CYCLES[part.split()[-1]] / 4


def _useful_levels(
    sources: Sequence[Summary], target: Summary, columns: dict[str, str], any_levels: bool
) -> list[tuple[str, str]]:
    rows, useful = sum(source.rows for source in sources), []
    crowded = set(target.crowded).union(*(source.crowded for source in sources))
    for key, counts in sorted(pooled_levels(sources).items()):
        if key not in target.levels and key not in target.crowded:
            continue
        levels = sorted(level for level, count in counts.items() if MIN_CELLS <= count < rows)
        if any_levels and (key in crowded or len(levels) > FEW_LEVELS):
            continue
        if key in target.crowded or len(levels) > MAX_LEVELS:
            raise too_many_levels(columns[column_of(key)])
        if not target.levels[key].keys().isdisjoint(levels):
            useful += [(key, level) for level in levels]
    return useful
