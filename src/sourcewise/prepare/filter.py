"""The filter: licence, size and schema. Each source that it leaves out gets a reason."""

from collections import Counter
from collections.abc import Callable, Sequence
from itertools import chain

from sourcewise.core.errors import InputError, listing
from sourcewise.core.rows import Rows
from sourcewise.prepare.job import Job, Ledger
from sourcewise.prepare.own_rows import OwnRows
from sourcewise.prepare.units import measures, mismatch
from sourcewise.sketch.scan import Header, Scan
from sourcewise.sketch.summary import Summary
from sourcewise.tables import Source, same_source

IS_TARGET = "it is the target, which is never trained on"
HAS_TARGETS_ROWS = "its rows are the target's own, which are never trained on"
ON_A_GRID = (
    "Sources have rows with the target's very features, and were taken to share a grid with it. "
    "If one is a labelled copy of the target, the model has seen its labels."
)


def permitted(job: Job, ledger: Ledger) -> list[Source]:
    """The sources that may be read at all, by name. The others can influence nothing."""
    if job.allow_license is not None and job.manifest is None:
        raise InputError("--allow-license needs a --manifest that gives each source's licence.")
    if unknown := sorted(set(job.trust) - {source.name for source in job.sources}):
        raise InputError(f"--trust names {listing(unknown)}, but no source is called that.")
    for source in job.sources:
        if refusal := job.refusal(source):
            ledger.left_out[source.name] = ("license", refusal)
        elif job.may_hold_target and same_source(source, job.target):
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


def by_schema(scans: Sequence[Scan], names: dict[str, str], ledger: Ledger) -> list[Scan]:
    """The sources that have most of the usual columns, and no unclear one."""
    lacking = {
        scanned.name: [key for key in names if key not in scanned.header.meanings]
        for scanned in scans
        if not names.keys() <= scanned.header.meanings.keys()
    }
    if not lacking:
        return list(scans)
    absences = Counter(chain.from_iterable(lacking.values()))
    usual = {key for key in names if 2 * absences[key] <= len(scans)}

    def misfit(scanned: Scan) -> str:
        absent, unclear = lacking.get(scanned.name), scanned.header.unclear
        if unclear and (keys := sorted(unclear.keys() & names)):
            return unclear[keys[0]]
        if absent and (
            len(absent) == len(names) or 2 * len(usual.intersection(absent)) > len(usual)
        ):
            listed = listing([names[key] for key in absent])
            return f"it lacks the column{'s' * (len(absent) > 1)} {listed}"
        return ""

    scans = _sift(scans, misfit, ledger)
    if partial := [scanned.name for scanned in scans if scanned.name in lacking]:
        ledger.notes.append(f"Columns that {listing(partial)} lack count as missing cells there.")
    return scans


def by_units(scans: Sequence[Scan], target: Rows, header: Header, ledger: Ledger) -> list[Scan]:
    """The sources that write no column in another unit than the target does."""
    wanted, names = measures(Summary.of(target.only(target.keys, ())), header.units), header.names
    written = any(measure.unit for measure in wanted.values())

    def misfit(scanned: Scan) -> str:
        if not (written or scanned.header.units):
            return ""
        own = measures(scanned.summary, scanned.header.units)
        return mismatch(own, wanted, names, "the target's")

    return _sift(scans, misfit, ledger)


def without_target(scans: Sequence[Scan], own: OwnRows, ledger: Ledger) -> list[Scan]:
    """The sources without the target's own rows, unless they have no others."""
    sifted = own.sift(scans)
    nothing_else = not any(scanned.summary.rows for scanned in sifted)
    ledger.notes += [ON_A_GRID] * (nothing_else or own.on_a_grid)
    if nothing_else:
        return list(scans)
    for before, after in zip(scans, sifted, strict=True):
        if 0 < after.summary.rows < before.summary.rows:
            own.removed[after.name] = before.summary.rows - after.summary.rows
    return _sift(sifted, lambda scanned: HAS_TARGETS_ROWS * (not scanned.summary.rows), ledger)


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
