"""The pool: the shortlisted sketches and the target, restated in one encoding."""

from collections.abc import Callable, Collection, Sequence
from functools import cache, partial
from itertools import compress
from zlib import crc32

import numpy as np
from numpy.typing import NDArray

from sourcewise.core.fingerprints import fingerprints
from sourcewise.core.limits import POOL_CELLS, READ_ROWS
from sourcewise.core.moments import Array, Index, Moments
from sourcewise.core.pool import Pool, Source, Target
from sourcewise.core.rows import Rows
from sourcewise.core.shared import Shared
from sourcewise.prepare.encoding import Encoding
from sourcewise.prepare.families import families, merged_exports
from sourcewise.prepare.job import Job
from sourcewise.prepare.own_rows import OwnRows
from sourcewise.sketch.scan import PLACE, Scan
from sourcewise.sketch.sketch import Sketch, moments


def assemble(
    scans: Sequence[Scan], target: Sketch, own: OwnRows, encoding: Encoding, job: Job
) -> Pool:
    """A merged export of other sources is left out, unless it is trusted."""
    shared, terms = job.shared, encoding.terms
    same = (
        tuple(scans),
        repr([terms, encoding.centre, encoding.scale, encoding.columns, encoding.texts]),
    )
    encoded = shared.once("sources", same, partial(_sources, scans, encoding, job.trust), most=2)
    read_rows = min(READ_ROWS, POOL_CELLS // (len(encoded) * len(terms)))
    sources = []
    for scanned, source in encoded:
        more = partial(_more, scanned, own, shared)
        second = cache(partial(more, read_rows))
        read = cache(partial(_encoded, second, encoding))
        places = None if scanned.offline else partial(_places, scanned, own, second, read_rows)
        sources.append(source(read=read, second=second, places=places, more=more))
    whole = encoding.standardise(moments([target], terms))
    of_features = Moments(whole.mean[0, :-1], whole.covariance[0, :-1, :-1])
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
        job.weight_key,
        shared,
        same,
    )


def _sources(
    scans: Sequence[Scan], encoding: Encoding, trusted: Collection[str]
) -> list[tuple[Scan, Callable[..., Source]]]:
    """Each still takes its second pass, which must leave out the target's own rows."""
    sketches = [scanned.sketch() for scanned in scans]
    prints = [_fingerprints(sketch, encoding) for sketch in sketches]
    rows = np.array([sketch.summary.rows for sketch in sketches])
    keep = ~merged_exports(prints, rows) | [scanned.name in trusted for scanned in scans]
    scans, sketches = list(compress(scans, keep)), list(compress(sketches, keep))
    prints, rows = list(compress(prints, keep)), rows[keep]
    stack = encoding.standardise(moments(sketches, encoding.terms))
    family, overlaps = families(prints, rows, stack)
    sources: list[tuple[Scan, Callable[..., Source]]] = []
    for k, (scanned, sketch) in enumerate(zip(scans, sketches, strict=True)):
        source = partial(
            Source,
            name=scanned.name,
            rows=int(rows[k]),
            moments=stack[k],
            X=encoding.transform(sketch.sample),
            y=sketch.sample.y.copy(),
            family=scans[family[k]].name,
            trusted=scanned.name in trusted,
            sample=sketch.sample,
            overlaps=bool(overlaps[k]),
        )
        sources.append((scanned, source))
    return sources


def _fingerprints(sketch: Sketch, encoding: Encoding) -> NDArray[np.uint64]:
    """Over the chosen columns and the label alone, so that an extra column hides no copy."""
    rows = sketch.witnesses
    hashes = [
        np.array([*(crc32(level.encode()) for level in levels), 0], float)[codes]
        for codes, levels in map(rows.text, encoding.termless)
    ]
    return fingerprints(np.vstack([encoding.terms.design(rows), *hashes]))


def _more(scanned: Scan, own: OwnRows, shared: Shared, size: int) -> Rows:
    size = min(size, scanned.summary.rows)
    rows = shared.once(("rows", scanned.name), (scanned, size), partial(scanned.rows, size), most=1)
    return rows if rows is scanned.sketch().sample else own.among_more(scanned.name, rows)


def _places(scanned: Scan, own: OwnRows, second: Callable[[], Rows], size: int) -> Index:
    if len(second()) == scanned.header.rows:
        return scanned.shuffled_places()
    rows = scanned.numbered(size)
    rows = own.among_more(scanned.name, rows) if len(rows) > len(scanned.sketch().sample) else rows
    return rows.lines([PLACE])[0].astype(np.intp)


def _encoded(second: Callable[[], Rows], encoding: Encoding) -> tuple[Array, Array]:
    rows = second()
    return encoding.transform(rows), rows.y.copy()
