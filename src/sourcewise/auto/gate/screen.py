"""The gate's verdict on each source, as a table."""

from dataclasses import dataclass
from functools import partial

import numpy as np
import pandas as pd

from sourcewise.auto.gate.consensus import Fits
from sourcewise.auto.gate.discount import discount
from sourcewise.auto.gate.reasons import reason
from sourcewise.auto.gate.verdict import Verdict, judge, target_regime
from sourcewise.auto.likeness import separation
from sourcewise.core.moments import Mask
from sourcewise.core.pool import Pool

LEAST_VOTERS = 3


@dataclass(frozen=True)
class Screening:
    sources: pd.DataFrame
    """With each one's `kept`, `reason`, `gate`, `score`, `regime` and `discount`."""
    threshold: float

    def ranked(self, own: Mask) -> pd.DataFrame:
        """The kept sources: the target's `own` history or regime first, and then the nearest."""
        table = self.sources
        own, kept = own | table.regime.to_numpy(), table.kept.to_numpy()
        order = np.lexsort((table.score.to_numpy(), ~own))
        order = order[kept[order]]
        columns = {"own": (own | ~own.any())[order], "weight": 1 / table.discount.to_numpy()[order]}
        return pd.DataFrame(columns, table.index[order])


def screen(pool: Pool, own: Mask) -> Screening:
    """Judge the sources by their labels. The target's `own` history is never rejected."""
    if len(set(pool.families)) < LEAST_VOTERS:
        return keep_all(pool, own)
    verdict, fits = pool.shared.once("gate", pool.key, partial(_judged, pool), most=2)
    between = separation(pool, verdict.passed)
    trusted = np.array([source.trusted for source in pool.sources])
    regime = target_regime(fits, verdict, between, trusted) & ~own.any()
    excuses = np.select(
        [own, regime, trusted],
        ["the target's own group, though ", "like the target, though ", "trusted, though "],
        "",
    )
    excused = own | regime | trusted
    factors = np.where(excused, 1, discount(fits, verdict))
    columns = {
        "kept": verdict.passed | excused,
        "reason": [
            "" if passed else f"{excuses[k]}{reason(fits, verdict, k)}"
            for k, passed in enumerate(verdict.passed)
        ],
        "gate": verdict.scores,
        "score": between[-1, :-1],
        "discount": factors,
        "variance": fits.noise * factors,
        "regime": regime,
    }
    return Screening(pd.DataFrame(columns, pd.Index(pool.names, name="source")), verdict.threshold)


def _judged(pool: Pool) -> tuple[Verdict, Fits]:
    """By the sources alone."""
    fits = Fits(pool)
    return judge(fits), fits


def keep_all(pool: Pool, own: Mask) -> Screening:
    """As one must when there is no majority to appeal to."""
    kept = np.ones(len(pool.sources), dtype=bool)
    score = separation(pool, kept)[-1, :-1]
    columns = {
        "kept": kept,
        "reason": "",
        "gate": 0.0,
        "score": score,
        "discount": 1.0,
        "variance": Fits(pool).noise,
        "regime": False,
    }
    return Screening(pd.DataFrame(columns, pd.Index(pool.names, name="source")), np.inf)
