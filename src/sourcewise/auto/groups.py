"""Whether the target's rows belong to groups that are among the sources."""

import re
from dataclasses import dataclass
from functools import partial

import numpy as np

from sourcewise.core.moments import Mask
from sourcewise.core.pool import Pool
from sourcewise.core.rows import MARK, Rows

LEAST_SHARE = 0.2
"""Of the target's rows. Below it, learning to predict a new group matters more."""


@dataclass(frozen=True)
class History:
    """The column that names each source, if any, and the sources that the target has rows of."""

    key: str | None
    own: Mask


def own_history(pool: Pool) -> History:
    """A column counts if it has one value in each source, and another in each family.

    A number can match by chance, so it must also be in the sources' names, or the target must
    hold several, nearly all of which match.
    """
    families = len(set(pool.families))
    for key in [*pool.texts, *pool.numbers] if families > 1 else []:
        if key.endswith(MARK) or not all(_constant(source.sample, key) for source in pool.sources):
            continue
        names = pool.shared.once(("names", key), pool.key, partial(_names, pool, key))
        codes, levels = pool.target.whole.text(key)
        share = np.append(np.isin(levels, names), False)[codes].mean()
        named = all(
            own in re.findall(r"\d+", name) for own, name in zip(names, pool.names, strict=True)
        )
        sure = key in pool.texts or named or (len(levels) > 1 and share > 1 - LEAST_SHARE)
        if len(set(names)) >= families and share >= LEAST_SHARE and sure:
            return History(key, np.isin(names, levels))
    return History(None, np.zeros(len(pool.sources), bool))


def _constant(rows: Rows, key: str) -> bool:
    cells = rows.numbers[rows.keys.index(key)] if key in rows.keys else rows.text(key).codes
    return bool((cells == cells[0]).all())


def _names(pool: Pool, key: str) -> list[str]:
    """Each source's one value."""
    texts = (source.sample.text(key) for source in pool.sources)
    return [levels[codes[0]] if codes[0] >= 0 else "" for codes, levels in texts]
