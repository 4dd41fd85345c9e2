"""The rows that the backtest works on: the kept sources nearest to the target, up to a budget."""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from sourcewise.auto.likeness import deviation
from sourcewise.auto.reach import out_of_reach, unsure
from sourcewise.core.moments import Array, Moments
from sourcewise.core.pool import Pool, Source, Target

SLICES = 4
MOST_STAND_INS = 32


@dataclass(frozen=True)
class Panel:
    """Parts, nearest first and standardised afresh, so that rejected sources leave no trace.

    A part is a source, or a slice of one where a single family has to stand in for the target.
    """

    parts: Pool
    precision: Array
    """The usual noise variance over each part's."""
    in_regime: NDArray[np.bool_]
    centre: Array
    scale: Array
    sliced: bool
    far: NDArray[np.bool_]
    """The features on which the target is out of reach."""
    muted: NDArray[np.bool_]
    """Those of them with no clear effect. Their scale is so large that they count for nothing."""

    @cached_property
    def stand_ins(self) -> NDArray[np.intp]:
        """The parts that play the target in turn."""
        return np.flatnonzero(self.in_regime)[:MOST_STAND_INS]

    @cached_property
    def independent_stand_ins(self) -> int:
        return 1 if self.sliced else len(set(self.parts.families[self.stand_ins]))

    @cached_property
    def unrelated_stand_ins(self) -> NDArray[np.bool_]:
        return self.parts.unrelated[np.ix_(self.stand_ins, self.stand_ins)]

    @cached_property
    def ess(self) -> Array:
        """What each part is worth, in rows of the usual precision."""
        return self.precision * self.parts.distinct_rows

    @cached_property
    def allowed(self) -> NDArray[np.bool_]:
        """The parts that may be trained on: a row for each stand-in, then one for the target."""
        return np.vstack([self.parts.unrelated[self.stand_ins], np.ones_like(self.in_regime)])

    @cached_property
    def held_rows(self) -> Array:
        return np.array([len(part.y) for part in self.parts.sources], dtype=float)

    @cached_property
    def distinct_held_rows(self) -> Array:
        return self.held_rows * self.parts.distinct_rows / self.parts.rows


def assemble(pool: Pool, table: pd.DataFrame, budget: int, seed: int) -> Panel:
    """`table` has a row for each source, with its `kept`, `regime`, `score` and `variance`."""
    ranked = table[table.kept].sort_values(
        ["regime", "score"], ascending=[False, True], kind="stable"
    )
    by_name = dict(zip(pool.names, pool.sources, strict=True))
    sources = within_budget([by_name[name] for name in ranked.index], budget, seed)
    regime = set(ranked.index[ranked.regime]) or set(ranked.index)
    alike = [source for source in sources if source.name in regime]
    sliced = len({source.family for source in alike}) == 1
    if sliced:
        sources = slices(alike) + sources[len(alike) :]
    parts = replace(pool, sources=sources)
    centre, scale = parts.pooled.mean[:-1], deviation(parts.pooled)
    far = out_of_reach(parts)
    muted = far & unsure(parts) if far.any() else far
    scale = np.where(muted, 1e9 * np.abs(parts.target.moments.mean - centre), scale)
    noise = ranked.variance.loc[parts.names].to_numpy()
    precision = np.minimum(np.median(noise) / noise, 10)
    in_regime = np.array([name in regime for name in parts.names])
    return Panel(
        standardised(parts, centre, scale), precision, in_regime, centre, scale, sliced, far, muted
    )


def within_budget(sources: list[Source], budget: int, seed: int) -> list[Source]:
    """The leading sources whose samples fill `budget` rows. Few large ones give more rows each."""
    before = np.cumsum([0] + [len(source.y) for source in sources[:-1]])
    sources = sources[: np.searchsorted(before, budget)]
    return [enlarged(source, budget // len(sources), seed) for source in sources]


def enlarged(source: Source, rows: int, seed: int) -> Source:
    """A second pass, where it at least doubles the sample."""
    if min(rows, source.rows) < 2 * len(source.y):
        return source
    X, y = source.read()
    chosen = np.random.default_rng(seed).permutation(len(y))[:rows]
    return replace(source, X=X[chosen], y=y[chosen])


def slices(family: list[Source]) -> list[Source]:
    """Deal one family's rows into slices, with the copies of a row in the same slice."""
    tables = [np.column_stack([source.X, source.y]) for source in family]
    hashes = [pd.util.hash_pandas_object(pd.DataFrame(rows), index=False) for rows in tables]
    numbered = np.concatenate([h + h.groupby(h).cumcount().astype("uint64") for h in hashes])
    dealt = np.split(pd.factorize(numbered)[0] % SLICES, np.cumsum([len(h) for h in hashes]))
    return [
        replace(
            source,
            rows=len(rows),
            moments=Moments.of(rows),
            X=rows[:, :-1],
            y=rows[:, -1],
            family=f"{source.family}/{number}",
        )
        for source, table, hand in zip(family, tables, dealt, strict=False)
        for number in np.unique(hand)
        for rows in [table[hand == number]]
    ]


def standardised(pool: Pool, centre: Array, scale: Array) -> Pool:
    def moved(moments: Moments, shift: Array, unit: Array) -> Moments:
        return Moments((moments.mean - shift) / unit, moments.covariance / np.outer(unit, unit))

    with_label = np.append(centre, 0), np.append(scale, 1)
    sources = [
        replace(source, moments=moved(source.moments, *with_label), X=(source.X - centre) / scale)
        for source in pool.sources
    ]
    target = pool.target
    moments = moved(target.moments, centre, scale)
    return Pool(pool.features, sources, Target(target.rows, moments, (target.X - centre) / scale))
