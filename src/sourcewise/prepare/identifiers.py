"""Which columns name a row rather than describe it."""

import re
from collections.abc import Collection, Sequence

import numpy as np

from sourcewise.sketch.scan import Scan
from sourcewise.sketch.summary import Summary, aligned_statistics
from sourcewise.tables import Column

IS_IDENTIFIER = "it looks like an identifier"
ALWAYS = {"id", "uuid", "guid"}
IF_DISTINCT = {
    *("code", "key", "no", "nr", "num", "number", "record", "ref", "row", "serial"),
    *("account", "barcode", "ean", "invoice", "isbn", "phone", "sku", "tel", "telephone"),
}
IF_COUNTING = ("id", "idx", "index")
ENOUGH_CELLS = 20
"""Fewer cells than this can all differ by chance."""


def is_identifier(key: str, column: Column, sources: Sequence[Summary]) -> bool:
    """Text is judged by its name or its cells. Numbers need both: a measure can be distinct."""
    words = re.findall(r"[^\W_]+", re.sub(r"(?<=[a-z])(?=[A-Z])", " ", column.name).casefold())
    named = not ALWAYS.isdisjoint(words[:1] + words[-1:])
    if column.kind == "text":
        return named or _mostly_distinct(key, sources)
    numbered = not IF_DISTINCT.isdisjoint(words[-1:])
    if column.kind != "number" or not (named or numbered or key.endswith(IF_COUNTING)):
        return False
    cells = column.values[~column.missing]
    distinct = len(np.unique(cells)) == len(cells)
    if len(cells) >= ENOUGH_CELLS:
        counting = distinct and np.ptp(cells) < 2 * len(cells)
    else:
        spread = _spread(key, sources)
        distinct, counting = distinct and spread >= 0.99, distinct and 0.99 <= spread < 2
    return bool((cells % 1 == 0).all() and (named or (numbered and distinct) or counting))


def _spread(key: str, sources: Sequence[Summary]) -> float:
    """The sources' median deviation over that of 1, 2, ..., n, the least of n distinct integers."""
    counts, _, variances = aligned_statistics(sources, [key])[:, :, 0].T
    long = counts >= ENOUGH_CELLS
    spreads = np.sqrt(12 * variances[long] / (counts[long] ** 2 - 1))
    return float(np.median(spreads)) if long.any() else 0


def _mostly_distinct(key: str, sources: Sequence[Summary]) -> bool:
    """Whether a level seldom comes twice in a table, in most tables long enough to tell."""
    votes = [source.crowded[key] for source in sources if key in source.crowded]
    for source in sources:
        counts = source.levels.get(key, {})
        if (cells := sum(counts.values())) >= ENOUGH_CELLS:
            votes.append(len(counts) > 0.9 * cells)
    return 2 * sum(votes) > len(votes)


def recurs(key: str, levels: Collection[str], scans: Sequence[Scan]) -> bool:
    """Whether the sources hold one of these levels, and another, so that they can teach it."""
    seen: set[str] = set()
    for scanned in scans:
        if key not in scanned.summary.crowded:
            seen.update(scanned.summary.levels.get(key, ()))
        elif key in (texts := scanned.sketch().sample.texts):
            seen.update(texts[key].levels)
        else:
            return True  # a catalog without the column's cells cannot tell
    return len(seen) > 1 and not seen.isdisjoint(levels)
