"""The filter: licence, size and schema. Each source that it leaves out gets a reason."""

from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import replace
from itertools import chain, groupby

import numpy as np

from sourcewise.core.errors import InputError, listing
from sourcewise.core.moments import Array
from sourcewise.prepare.job import Job, Ledger
from sourcewise.prepare.units import measures, mismatch
from sourcewise.sketch.scan import Scan, scan
from sourcewise.sketch.summary import Summary, aligned_statistics
from sourcewise.tables import Kind, Source, Table, same_source

IS_TARGET = "it is the target, which is never trained on"


def permitted(job: Job, ledger: Ledger) -> list[Source]:
    """The sources that may be read at all, by name. The others can influence nothing."""
    if job.allow_license is not None and job.manifest is None:
        raise InputError("--allow-license needs a --manifest that gives each source's licence.")
    if unknown := sorted(set(job.trust) - {source.name for source in job.sources}):
        raise InputError(f"--trust names {listing(unknown)}, but no source is called that.")
    for source in job.sources:
        if refusal := job.refusal(source):
            ledger.left_out[source.name] = ("license", refusal)
        elif same_source(source, job.target):
            ledger.left_out[source.name] = ("filter", IS_TARGET)
    sources = [source for source in job.sources if source.name not in ledger.left_out]
    return sorted(sources, key=lambda source: source.name)


def by_size(scans: Sequence[Scan], fewest: int, ledger: Ledger) -> list[Scan]:
    """The sources that could be read and have enough labelled rows."""

    def unusable(scanned: Scan) -> str:
        if scanned.problem or (rows := scanned.summary.rows) >= fewest:
            return scanned.problem
        if fewest == 1:
            return "it has no labelled row"
        return f"it is too small: {fewest} labelled rows are needed, and it has {rows}"

    return _sift(scans, unusable, ledger)


def by_schema(
    scans: Sequence[Scan], kinds: dict[str, Kind], names: dict[str, str], ledger: Ledger
) -> list[Scan]:
    """The sources that have most of the usual columns, each read as the kind that was agreed."""
    layouts = groupby((scanned.header.kinds, scanned.header.unclear) for scanned in scans)
    if all(kinds.items() <= own.items() and not unclear for (own, unclear), _ in layouts):
        return list(scans)
    scans = by_size([_conformed(scanned, kinds) for scanned in scans], 1, ledger)
    lacking = {
        scanned.name: [key for key in kinds if key not in scanned.header.kinds]
        for scanned in scans
        if not kinds.keys() <= scanned.header.kinds.keys()
    }
    absences = Counter(chain.from_iterable(lacking.values()))
    usual = {key for key in kinds if 2 * absences[key] <= len(scans)}

    def misfit(scanned: Scan) -> str:
        absent, unclear = lacking.get(scanned.name), scanned.header.unclear
        if unclear and (keys := sorted(unclear.keys() & kinds)):
            return unclear[keys[0]]
        if absent and (
            len(absent) == len(kinds) or 2 * len(usual.intersection(absent)) > len(usual)
        ):
            listed = listing([names[key] for key in absent])
            return f"it lacks the column{'s' * (len(absent) > 1)} {listed}"
        return ""

    scans = _sift(scans, misfit, ledger)
    if partial := [scanned.name for scanned in scans if scanned.name in lacking]:
        ledger.notes.append(f"Columns that {listing(partial)} lack count as missing cells there.")
    return scans


def by_units(scans: Sequence[Scan], table: Table, target: Summary, ledger: Ledger) -> list[Scan]:
    """The sources that write no column in another unit than the target does."""
    wanted = measures(target, table.units)
    names = {key: column.name for key, column in table.columns.items()}
    written = any(measure.unit for measure in wanted.values())

    def misfit(scanned: Scan) -> str:
        if not (written or scanned.header.units):
            return ""
        own = measures(scanned.summary, scanned.header.units)
        return mismatch(own, wanted, names, "the target's")

    return _sift(scans, misfit, ledger)


def without_target(scans: Sequence[Scan], target: Summary, ledger: Ledger) -> list[Scan]:
    """Leave out a file with the target's very rows, as when the target was saved twice.

    If such files differ in their labels, or there is no other, the rows are a fixed grid instead.
    """
    files = [s for s in scans if s.summary.rows == target.rows and _is_found(s.reader.source)]
    alike = [s for s in files if target.levels.items() <= s.summary.levels.items()]
    statistics = aligned_statistics([target, *(s.summary for s in alike)], target.keys)
    same = np.flatnonzero(_agree(statistics[1:, :, :-1], statistics[0, :, :-1]))
    labels = statistics[same + 1, :, -1:]
    if not 0 < len(same) < len(scans) or not _agree(labels, labels[0]).all():
        return list(scans)
    copies = {alike[place].name for place in same}
    return _sift(scans, lambda scanned: IS_TARGET * (scanned.name in copies), ledger)


def _is_found(source: Source) -> bool:
    """A file or a group, which may be there by accident. A frame was handed over on purpose."""
    return source.location is not None or isinstance(source.data, Table)


def _conformed(scanned: Scan, kinds: dict[str, Kind]) -> Scan:
    own = scanned.header.kinds
    if kinds.items() <= own.items():
        return scanned
    clashes = {key: kind for key, kind in kinds.items() if clash(own.get(key, "empty"), kind)}
    return scan(replace(scanned.reader, kinds=clashes)) if clashes else scanned


def clash(own: Kind, agreed: Kind) -> bool:
    """Whether a column must be read again to be of the agreed kind."""
    return own not in (agreed, "empty") and {own, agreed} != {"number", "boolean"}


def _agree(statistics: Array, reference: Array) -> np.ndarray:
    """Which tables have the counts, means and variances of `reference`, but for rounding."""
    counts, _, variances = reference
    tolerance = 1e-6 * np.array([np.zeros_like(counts), np.sqrt(variances), variances])
    return (np.abs(statistics - reference) <= tolerance).all(axis=(1, 2))


def _sift(scans: Sequence[Scan], objection: Callable[[Scan], str], ledger: Ledger) -> list[Scan]:
    passed = []
    for scanned in scans:
        if reason := objection(scanned):
            ledger.left_out[scanned.name] = ("filter", reason)
        else:
            passed.append(scanned)
    if not passed:
        raise InputError(_nothing_left(ledger))
    return passed


def _nothing_left(ledger: Ledger) -> str:
    if not ledger.left_out:
        return "There is no source. Give at least one table with the label."
    name, (_, reason) = next(reversed(ledger.left_out.items()))
    others = len(ledger.left_out) - 1
    rest = f" Nor can the other {others:,}." if others else ""
    return f"The source '{name}' cannot be used: {reason.rstrip('.')}.{rest}"
