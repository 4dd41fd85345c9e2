"""The rows that the learners work on: those of the kept sources."""

from collections.abc import Collection
from dataclasses import dataclass, replace

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from sourcewise.auto.cells import Cells
from sourcewise.auto.columns import layout_of
from sourcewise.auto.digits import also_levels
from sourcewise.core.fingerprints import fingerprints
from sourcewise.core.limits import POOL_CELLS, TARGET_SAMPLE_ROWS
from sourcewise.core.moments import Array, Index, Mask
from sourcewise.core.pool import Pool, Source
from sourcewise.core.rows import Rows
from sourcewise.core.stability import effective_rows

RIDGE_ROWS = 40_000
"""A linear fit gains little from more."""
RIDGE_SOURCES = 200
LARGE = 200_000
"""The rows from which a fit of them all costs far more than the backtest, on a part of them."""
REPEATED = 0.05
"""The share of the target's rows that must be in the sources for it to count as overlapping."""


@dataclass(frozen=True)
class Panel:
    """A source's rows lie together, in random order. The target has no say in the sources'."""

    cells: Cells
    y: Array
    weights: Array
    """The user's, with a mean of 1."""
    source: Index
    codes: NDArray[np.int32]
    """The cells' codes as they were read, before any was hidden to imitate the target."""
    sources: pd.DataFrame
    """With each one's `family`, its `rank` from the nearest, the gate's `weight` for its rows, and
    whether it is `own`: the target's own history or regime, if there are such, and else any."""
    target: Cells
    """A sample of its rows."""

    @property
    def grouped(self) -> bool:
        """Whether the target's own groups are among the sources."""
        return self.cells.layout.group is not None

    @property
    def large(self) -> bool:
        return len(self.y) > LARGE

    @property
    def effective_rows(self) -> Array:
        """Of each source: as many rows of even weight would tell as much."""
        return effective_rows(self.source, self.weights)

    def of_rows(self, column: str) -> np.ndarray:
        """A column of `sources`, with a value for each row."""
        return self.sources[column].to_numpy()[self.source]


def gather(
    pool: Pool, ranked: pd.DataFrame, unused: Collection[str], group: str | None, linear: bool
) -> Panel:
    """`ranked` has the sources to use, best first. A `linear` model needs only the first rows."""
    keys = [key for key in (*pool.numbers, *pool.flags) if key not in unused and key != group]
    texts = list(dict.fromkeys([*pool.texts, *filter(None, [group])]))
    by_name = dict(zip(pool.names, pool.sources, strict=True))
    sources = [by_name[name] for name in ranked.index]
    sizes = np.array([source.rows for source in sources])
    if linear:
        sampled = np.array([len(source.sample) for source in sources])
        sources = sources[: nearest(sampled)]
        most = fair_share(sizes[: len(sources)], RIDGE_ROWS)
        tables = [
            s.more(most) if min(most, s.rows) >= 2 * len(s.sample) else s.sample for s in sources
        ]
    else:
        most = fair_share(sizes, POOL_CELLS // (len(keys) + len(texts) + 1))
        tables = [source.more(most) for source in sources]
    ranks = central_first(sources)
    sources, tables = [sources[k] for k in ranks], [tables[k] for k in ranks]
    source = np.repeat(np.arange(len(tables)), list(map(len, tables)))
    weights = np.concatenate(list(map(pool.weights_of, tables)))
    rows = Rows.join([table.only(keys, texts) for table in tables])
    del tables  # they can be as large as the panel
    whole = pool.target.whole
    rows = rows.only(keys, [*texts, *also_levels(rows, source, whole)])
    layout = layout_of(rows, whole, group)
    cells, y = layout.cells(rows), rows.y.copy()
    order = np.random.default_rng(0).permutation(len(whole))
    target = layout.cells(whole.take(order[:TARGET_SAMPLE_ROWS]))
    table = ranked.iloc[ranks].assign(
        family=pd.factorize(np.array([s.family for s in sources]))[0], rank=ranks
    )
    panel = Panel(cells, y, weights / weights.mean(), source, cells.codes, table, target)
    overlaps = np.array([source.overlaps for source in sources])
    return without_repeats(panel, overlaps) if overlaps.any() else panel


def central_first(sources: list[Source]) -> Index:
    """An order in which neither names, labels nor the target play a part.

    Targets can then share their folds, and each fold gets usual sources and odd ones alike.
    """
    means = np.array([source.moments.mean[:-1] for source in sources])
    remoteness = ((means - np.median(means, axis=0)) ** 2).sum(axis=1)
    remoteness = np.log1p(remoteness).astype(np.float32)  # or rounding would order equal ones
    return np.lexsort(([source.name for source in sources], remoteness))


def nearest(sizes: Index) -> int:
    """How many of the leading sources a linear fit has use for."""
    return min(int(np.searchsorted(np.cumsum(sizes) - sizes, RIDGE_ROWS)), RIDGE_SOURCES)


def fair_share(sizes: Index, budget: int) -> int:
    """The most rows of any one table, if together they are to stay within the budget."""
    ordered = np.sort(sizes)
    shares = (budget - (np.cumsum(ordered) - ordered)) // np.arange(len(sizes), 0, -1)
    return int(max(shares.max(), 1))


def without_repeats(panel: Panel, overlaps: Mask) -> Panel:
    """Keep a row that several sources hold in the first alone, so that none predicts itself.

    If the target repeats the sources' rows too, a stand-in may do likewise, outside its family.
    """
    shared = np.flatnonzero(overlaps[panel.source])
    features, wanted = (
        np.vstack([c.numbers, c.codes]) for c in (panel.cells[shared], panel.target)
    )
    expected = np.isin(fingerprints(wanted), fingerprints(features)).mean() > REPEATED
    rows = pd.DataFrame({"row": fingerprints(np.vstack([features, panel.y[shared]]))})
    rows["turn"] = rows.groupby([panel.source[shared], "row"]).cumcount()
    rows["among"] = panel.of_rows("family")[shared] * expected
    kept = np.delete(np.arange(len(panel.y)), shared[rows.duplicated()])
    used, source = np.unique(panel.source[kept], return_inverse=True)
    cells = panel.cells[kept]
    return replace(
        panel,
        cells=cells,
        y=panel.y[kept],
        weights=panel.weights[kept],
        source=source,
        codes=cells.codes,
        sources=panel.sources.iloc[used],
    )
