"""Which text names a row rather than describes it: that whose levels do not recur."""

from collections.abc import Collection, Sequence

from sourcewise.sketch.scan import Scan
from sourcewise.sketch.summary import Summary

IS_IDENTIFIER = "it looks like an identifier"
ENOUGH_CELLS = 20
"""Fewer cells than this can all differ by chance."""


def mostly_distinct(key: str, sources: Sequence[Summary]) -> bool:
    """Whether a level seldom comes twice in a table, in most tables long enough to tell."""
    votes = [source.crowded[key] for source in sources if key in source.crowded]
    for source in sources:
        counts = source.levels.get(key, {})
        if (cells := sum(counts.values())) >= ENOUGH_CELLS:
            votes.append(len(counts) > 0.9 * cells)
    return 2 * sum(votes) > len(votes)


def recurs(key: str, levels: Collection[str], scans: Sequence[Scan]) -> bool:
    """Whether the sources hold one of these levels, and another, so that they can teach it."""
    wanted, seen, shared = set(levels), set[str](), False
    for scanned in scans:
        held: Collection[str] = scanned.summary.levels.get(key, ())
        if key in scanned.summary.crowded:
            if key not in (texts := scanned.sketch().sample.texts):
                return True  # a catalog without the column's cells cannot tell
            held = texts[key].levels
        seen.update(held if len(seen) < 2 else ())
        if (shared := shared or not wanted.isdisjoint(held)) and len(seen) > 1:
            return True
    return False
