"""The pool: the shortlisted sketches and the target, restated in one encoding."""

from collections.abc import Collection, Sequence
from functools import cache, partial
from itertools import compress

import numpy as np
from numpy.typing import NDArray

from sourcewise.core.errors import InputError
from sourcewise.core.limits import POOL_CELLS, READ_ROWS
from sourcewise.core.moments import Array, Moments
from sourcewise.core.pool import Pool, Source, Target
from sourcewise.prepare.encoding import Encoding
from sourcewise.prepare.families import families, merged_exports
from sourcewise.sketch.sampling import fingerprints
from sourcewise.sketch.scan import Scan
from sourcewise.sketch.sketch import Sketch, moments


def assemble(
    scans: Sequence[Scan], target: Sketch, encoding: Encoding, trusted: Collection[str]
) -> Pool:
    """A merged export of other sources is left out, unless it is trusted."""
    sketches = [scanned.sketch() for scanned in scans]
    prints = [_fingerprints(sketch, encoding) for sketch in sketches]
    rows = np.array([sketch.summary.rows for sketch in sketches])
    keep = ~merged_exports(prints, rows) | [scanned.name in trusted for scanned in scans]
    scans, sketches = list(compress(scans, keep)), list(compress(sketches, keep))
    prints, rows = list(compress(prints, keep)), rows[keep]
    stack = encoding.standardise(moments([*sketches, target], encoding.terms))
    family = families(prints, rows, stack[:-1])
    read_rows = min(READ_ROWS, POOL_CELLS // (len(scans) * len(encoding.terms)))
    sources = []
    for k, (scanned, sketch) in enumerate(zip(scans, sketches, strict=True)):
        X, y = encoding.transform(sketch.sample), sketch.sample.y.copy()
        read = cache(partial(_read, scanned, encoding, read_rows, (X, y)))
        name, first = scanned.name, scans[family[k]].name
        sources.append(Source(name, int(rows[k]), stack[k], X, y, read, first, name in trusted))
    of_features = Moments(stack.mean[-1, :-1], stack.covariance[-1, :-1, :-1])
    unlabelled = Target(target.summary.rows, of_features, encoding.transform(target.sample))
    return Pool(encoding.names, sources, unlabelled)


def _fingerprints(sketch: Sketch, encoding: Encoding) -> NDArray[np.uint64]:
    """Over the chosen columns and the label alone, so that an extra column hides no copy."""
    return fingerprints(encoding.terms.design(sketch.witnesses))


def _read(
    scanned: Scan, encoding: Encoding, size: int, sample: tuple[Array, Array]
) -> tuple[Array, Array]:
    """The second pass. It is skipped where it would give no more than the sample."""
    if min(size, scanned.summary.rows) <= len(sample[1]) or scanned.offline:
        return sample
    rows = scanned.reader.sample(size)
    if not np.array_equal(rows.y[: len(sample[1])], sample[1]):
        raise InputError(f"The source '{scanned.name}' changed during the run. Run it again.")
    return encoding.transform(rows), rows.y.copy()
