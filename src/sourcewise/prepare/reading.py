"""Read the target and the sources, under one schema."""

from collections.abc import Callable, Collection, Iterable, Sequence
from dataclasses import dataclass, replace
from functools import partial

from sourcewise.core.errors import InputError
from sourcewise.core.settings import Settings
from sourcewise.prepare import filter, notes
from sourcewise.prepare.groups import split_by_group
from sourcewise.prepare.job import Job, Ledger
from sourcewise.prepare.schema import declared, misread, settle
from sourcewise.sketch.classes import with_classes
from sourcewise.sketch.scan import Header, Reader, Scan, check_width
from sourcewise.sketch.scanner import Scanner
from sourcewise.tables import Schema, Source, Table, column_key, read_table


@dataclass(frozen=True)
class Reading:
    job: Job
    """With its tables split into groups."""
    target: Table
    scans: list[Scan]
    schema: Schema


def read_all(job: Job, settings: Settings, scanner: Scanner, ledger: Ledger) -> Reading:
    """Each table is read as it alone suggests, and again if all together suggest otherwise."""
    given, label = declared(settings, job.group, job.label), column_key(job.label)
    if label in (column_key(job.group or ""), job.weight_key):
        raise InputError(
            f"'{job.label}' is the label, so it cannot be the --group or the --weight."
        )
    target = _target(job, given, ledger)
    job = split_by_group(job, target if settings.any_levels else None, settings.most_sources, given)
    permitted = filter.permitted(job, ledger)
    scans = _once(job, permitted, given, partial(scanner.scan, label=job.label, schema=given))
    if job.may_be_classes:
        categorical = label in map(column_key, settings.categorical)
        headers, again = [scanned.header for scanned in scans], partial(_retyped, job, permitted)
        find = partial(with_classes, given, job.label, headers, again, categorical)
        given = job.shared.once("classes", tuple(scans), find)
    asked = target.evidence.keys() if job.features is None else map(column_key, job.features)
    keys = sorted({label, *asked}.difference(map(column_key, job.ignore)) | {label})
    keys += [key for key in [job.weight_key] if key and key not in keys]
    own = Header()
    own.add(target)
    schema = settle([own, *(scanned.header for scanned in scans)], keys, label, given)
    if misread(own, schema, keys):
        target = read_table(job.target, expect=job.features or (), skip=[job.label], schema=schema)
    target.require([column_key(name) for name in job.features or ()])
    return Reading(job, target, _conformed(job, scans, schema, keys, scanner), schema)


def _target(job: Job, given: Schema, ledger: Ledger) -> Table:
    """The target without its label, whose cells are never parsed."""
    if column_key(job.label) in map(column_key, job.features or ()):
        raise InputError(f"'{job.label}' is the label, so it cannot be among the --features.")
    target = read_table(job.target, expect=job.features or (), skip=[job.label], schema=given)
    if target.rows == 0:
        raise InputError(f"{target.origin} has no rows to predict.")
    check_width(target)
    for name in job.features or ():
        if column_key(name) not in target.unclear:
            target.column(name)
    if target.skipped:
        ledger.notes.append(f"The target's label column '{job.label}' was dropped unread.")
    ledger.notes += notes.target_notes(target.passed)
    return target


def _conformed(
    job: Job, scans: Sequence[Scan], schema: Schema, keys: Collection[str], scanner: Scanner
) -> list[Scan]:
    verdicts: dict[int, bool] = {}

    def stale(scanned: Scan) -> bool:
        """Groups of one table, and like entries of a catalog, share their meanings."""
        if (held := id(scanned.header.meanings)) not in verdicts:
            verdicts[held] = misread(scanned.header, schema, keys, scanned.offline)
        return verdicts[held]

    sources = [scanned.reader.source for scanned in scans if stale(scanned)]

    def read(sources: Sequence[Source]) -> Iterable[Scan]:
        readers = [Reader(source, job.label, schema) for source in _retyped(job, sources, schema)]
        return replace(scanner, checkpoint=None).read(readers).values()

    again = {scanned.name: scanned for scanned in _once(job, sources, schema, read)}
    return [again.get(scanned.name, scanned) for scanned in scans]


def _retyped(job: Job, sources: Sequence[Source], schema: Schema) -> Sequence[Source]:
    if not (job.retyped and any(isinstance(source.data, Table) for source in sources)):
        return sources
    names = {source.name for source in sources}
    return [source for source in job.retyped(schema) if source.name in names]


def _once(
    job: Job,
    sources: Sequence[Source],
    schema: Schema,
    scan: Callable[[Sequence[Source]], Iterable[Scan]],
) -> list[Scan]:
    """The scans of these sources, of which another target may have made some."""
    if not sources:
        return []
    grouped = any(s.within and column_key(job.group) in s.data.columns for s in sources)
    known: dict[str, Scan] = job.shared.once("scans", (repr(schema), grouped), dict, most=3)
    if new := [source for source in sources if source.name not in known]:
        known.update({scanned.name: scanned for scanned in scan(new)})
    return [known[source.name] for source in sources]
