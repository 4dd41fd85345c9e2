"""Values such as -999 that lie apart from all the others, as codes for a missing cell do.

In a feature such a value becomes a level of its own, which loses nothing if it is real.
A label cannot be kept both ways, so there the value must lie far out.
"""

from collections.abc import Iterator, Sequence
from functools import partial
from itertools import product
from typing import NamedTuple

import numpy as np

from sourcewise.core.limits import MIN_CELLS
from sourcewise.core.moments import Array, Index, Mask
from sourcewise.core.rows import Rows
from sourcewise.core.shared import Shared
from sourcewise.sketch.scan import Scan
from sourcewise.sketch.summary import aligned_statistics
from sourcewise.tables.evidence import MEASURED

FEWEST_TABLES, TABLES, ROWS = 32, 200, 2**15
"""About the fewest and the most sources that are looked at, of many, and the most rows."""
HIDING, WHOLE_TABLES, WHOLE_CELLS = 4, 8, 2**23
"""A table with so many times its sample's variance hides something, and a few are read whole."""
MOST, NEIGHBOURS = 4, 8
"""The most codes at one end, and the values next to them that show the usual spacing."""
APART, ALONE = 2, 50
"""The gap, in spans of the neighbours, for a value that recurs and for one that does not."""
FAR, FAR_FROM_FEW = 4, 20
"""The gap in ranges of all the others. A few values, such as prices, often have a long tail."""
LEARNABLE = 10
WILD = 16
"""The most ranges beyond all the ordinary values at which a cell is still taken at its word."""


class Apart(NamedTuple):
    codes: tuple[float, ...]
    doubtful: tuple[float, ...]
    """Labels that lie apart, but not far enough to be sure."""
    bounds: tuple[float, float] | None
    """Beyond which no value can be taken at its word."""


def find_codes(
    scans: Sequence[Scan], target: Rows, keys: Sequence[str], label: str, shared: Shared
) -> dict[str, Apart]:
    seen = shared.once("witnesses", (*scans, *keys), partial(_witnesses, scans, keys), most=2)
    tables = [*seen, target.take(slice(None, None, -(-len(target) // ROWS)))]
    table = np.repeat(np.arange(len(tables)), list(map(len, tables)))
    lines = np.hstack([rows.lines(keys) for rows in tables])
    y = np.concatenate([*(rows.y for rows in tables[:-1]), np.full(len(tables[-1]), np.nan)])
    return {
        key: _apart(line, table, None if key == label else y)
        for key, line in zip([*keys, label], [*lines, y], strict=True)
    }


def _witnesses(scans: Sequence[Scan], keys: Sequence[str]) -> list[Rows]:
    """Samples of sources spread over all of them, and of those that reach furthest in a column."""
    counts, means, variances = aligned_statistics([s.summary for s in scans], keys).swapaxes(0, 1)
    reach = np.where(counts > 0, np.sqrt(variances) + np.array([means, -means]), -np.inf)
    many = np.clip(ROWS // max(counts[:, -1].mean(), 1), FEWEST_TABLES, TABLES)
    step = 1 if len(scans) <= TABLES else int(len(scans) // many)
    chosen = np.union1d(np.arange(0, len(scans), step), reach.argmax(axis=1))
    tables = [scans[k].sketch().sample.take(slice(ROWS // len(chosen) + 1)) for k in chosen]
    seen = np.array([_variances(np.vstack([rows.lines(keys), rows.y])) for rows in tables])
    seen = np.maximum(seen, np.median(seen, axis=0)).clip(1e-300)
    hidden = (variances[chosen] / seen).max(axis=1)
    for at in np.argsort(-hidden, kind="stable")[:WHOLE_TABLES]:
        if hidden[at] > HIDING:
            tables[at] = scans[chosen[at]].rows(WHOLE_CELLS // (len(tables[at].keys) + 1))
    return tables


def _variances(lines: Array) -> Array:
    if not np.isnan(lines.sum()):
        return lines.var(axis=1)
    return np.ma.masked_invalid(lines).var(axis=1).filled(0)


def _apart(line: Array, table: Index, y: Array | None) -> Apart:
    """Of a feature with the labels `y`, or of the label itself."""
    distinct, sure, doubtful = np.unique(line[~np.isnan(line)]), set[float](), set[float]()
    outside = {1: 0, -1: 0}
    for sign, count in product(outside, range(1, min(MOST, len(distinct) - 2) + 1)):
        others = distinct[::sign][count:]
        for value, is_sure in _beyond_a_gap(distinct, sign, count, line, table, y is None):
            if y is None:
                (sure if is_sure else doubtful).add(value)
            elif not _on_the_line(value, line, y, others):
                sure.add(value)
                outside[sign] = count
    bounds = None if y is None else _bounds(distinct[outside[1] : len(distinct) - outside[-1]])
    return Apart(tuple(sorted(sure)), tuple(sorted(doubtful - sure)), bounds)


def _beyond_a_gap(
    distinct: Array, sign: int, count: int, line: Array, table: Index, is_label: bool
) -> Iterator[tuple[float, bool]]:
    """Which of the `count` values at one end lie apart, and whether they are surely codes."""
    values = (sign * distinct)[::sign]
    others = values[count:]
    gap, span = others[0] - values[count - 1], others[: NEIGHBOURS + 1][-1] - others[0]
    if gap <= APART * span:
        return
    varied = len(others) >= MEASURED
    reach = others[-1 - MOST * (len(others) > 2 * MEASURED)] - others[0]
    far = gap > (FAR if varied or not is_label else FAR_FROM_FEW) * reach
    only_negative = sign == 1 and values[count - 1] < 0 <= others[0]
    for value in distinct[::sign][:count].tolist():
        among, alone, in_sources = _occurrences(value, line, table, sign * line >= others[0])
        recurs, lone = among + alone >= MIN_CELLS, among and varied and gap > ALONE * span
        if is_label and value == 0:
            continue
        if (far and lone) or ((far or only_negative) and recurs):
            yield value, True
        elif varied and in_sources >= LEARNABLE:
            yield value, False


def _on_the_line(value: float, line: Array, y: Array, others: Array) -> bool:
    """Whether its labels stand out as the other values foretell, so that it is a real quantity."""
    own, ordinary = (cells & ~np.isnan(y) for cells in (line == value, np.isin(line, others)))
    x, labels = line[ordinary], y[ordinary]
    if own.sum() < MIN_CELLS or len(x) < MIN_CELLS or not np.ptp(x):
        return False
    rise, run = y[own].mean() - labels.mean(), value - x.mean()
    foretold = run * np.mean((x - x.mean()) * labels) / x.var()
    error = abs(run) * labels.std() / x.std() / np.sqrt(len(x))
    return bool(abs(rise) > 2 * labels.std() and abs(foretold - rise) < abs(rise) / 2 + 3 * error)


def _bounds(values: Array) -> tuple[float, float] | None:
    """From where a lone cell would be a code. Rounded, so that they repeat no row's value."""
    if len(values) < 2:
        return None
    reach, ends = np.ptp(values), (values[: NEIGHBOURS + 1], values[-NEIGHBOURS - 1 :])
    below, above = (np.clip(ALONE * np.ptp(end), FAR * reach, WILD * reach) for end in ends)
    step = 2.0 ** np.floor(np.log2(reach))
    return float((values[0] - below) // step * step), float(-((values[-1] + above) // -step) * step)


def _occurrences(value: float, line: Array, table: Index, ordinary: Mask) -> tuple[int, int, int]:
    """Its cells among ordinary ones; the tables that have it without any; and the sources' share.

    A table with no ordinary cell counts once, for it may just be a place apart.
    """
    cells = np.bincount(table[line == value], minlength=table[-1] + 1)
    mixed = np.bincount(table[ordinary], minlength=len(cells)) > 0
    return int(cells @ mixed), int(np.count_nonzero(cells[~mixed])), int(cells[:-1] @ mixed[:-1])
