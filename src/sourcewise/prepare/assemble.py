"""The pool: the shortlisted sketches and the target, restated in one encoding."""

from collections.abc import Callable, Collection, Sequence
from functools import cache, partial
from itertools import compress
from zlib import crc32

import numpy as np
from numpy.typing import NDArray

from sourcewise.core.fingerprints import fingerprints
from sourcewise.core.limits import POOL_CELLS, READ_ROWS
from sourcewise.core.moments import Array, Moments
from sourcewise.core.pool import Pool, Source, Target
from sourcewise.core.rows import Rows
from sourcewise.prepare.encoding import Encoding
from sourcewise.prepare.families import families, merged_exports
from sourcewise.prepare.own_rows import OwnRows
from sourcewise.sketch.scan import Scan
from sourcewise.sketch.sketch import Sketch, moments


def assemble(
    scans: Sequence[Scan],
    target: Sketch,
    own: OwnRows,
    encoding: Encoding,
    trusted: Collection[str],
) -> Pool:
    """A merged export of other sources is left out, unless it is trusted."""
    sketches = [scanned.sketch() for scanned in scans]
    prints = [_fingerprints(sketch, encoding) for sketch in sketches]
    rows = np.array([sketch.summary.rows for sketch in sketches])
    keep = ~merged_exports(prints, rows) | [scanned.name in trusted for scanned in scans]
    scans, sketches = list(compress(scans, keep)), list(compress(sketches, keep))
    prints, rows = list(compress(prints, keep)), rows[keep]
    stack = encoding.standardise(moments([*sketches, target], encoding.terms))
    family, overlaps = families(prints, rows, stack[:-1])
    read_rows = min(READ_ROWS, POOL_CELLS // (len(scans) * len(encoding.terms)))
    sources = []
    for k, (scanned, sketch) in enumerate(zip(scans, sketches, strict=True)):
        X, y = encoding.transform(sketch.sample), sketch.sample.y.copy()
        more = partial(_more, scanned, own)
        read = cache(partial(_encoded, more, encoding, read_rows))
        sources.append(
            Source(
                scanned.name,
                int(rows[k]),
                stack[k],
                X,
                y,
                read,
                scans[family[k]].name,
                scanned.name in trusted,
                sketch.sample,
                more,
                bool(overlaps[k]),
            )
        )
    of_features = Moments(stack.mean[-1, :-1], stack.covariance[-1, :-1, :-1])
    unlabelled = Target(
        target.summary.rows, of_features, encoding.transform(target.sample), own.target
    )
    return Pool(
        encoding.names,
        sources,
        unlabelled,
        encoding.numbers,
        encoding.texts,
        encoding.flags,
        bool(encoding.termless),
    )


def _fingerprints(sketch: Sketch, encoding: Encoding) -> NDArray[np.uint64]:
    """Over the chosen columns and the label alone, so that an extra column hides no copy."""
    rows = sketch.witnesses
    hashes = [
        np.array([*(crc32(level.encode()) for level in levels), 0], float)[codes]
        for codes, levels in map(rows.text, encoding.termless)
    ]
    return fingerprints(np.vstack([encoding.terms.design(rows), *hashes]))


def _more(scanned: Scan, own: OwnRows, size: int) -> Rows:
    rows = scanned.rows(size)
    return rows if rows is scanned.sketch().sample else own.among_more(scanned.name, rows)


def _encoded(more: Callable[[int], Rows], encoding: Encoding, size: int) -> tuple[Array, Array]:
    rows = more(size)
    return encoding.transform(rows), rows.y.copy()
