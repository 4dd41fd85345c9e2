"""The steps from a job's tables to its pool."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

from sourcewise.core.limits import TARGET_SAMPLE_ROWS
from sourcewise.core.pool import Pool
from sourcewise.prepare import filter, shortlist
from sourcewise.prepare.assemble import assemble
from sourcewise.prepare.blanks import excess_blanks
from sourcewise.prepare.columns import choose_columns, no_features, read_target
from sourcewise.prepare.encoding import Encoding
from sourcewise.prepare.job import Job, Ledger
from sourcewise.prepare.units import written_units
from sourcewise.sketch.codes import Codes, find_codes, merged, without_codes
from sourcewise.sketch.rows import Rows
from sourcewise.sketch.scan import Scan
from sourcewise.sketch.scanner import Scanner
from sourcewise.sketch.sketch import Sketch
from sourcewise.tables import Kind, Table, column_key

IS_MERGED = "it repeats the rows of several other sources, which are used in its place"


@dataclass(frozen=True)
class Screened:
    """What the filter leaves."""

    scans: list[Scan]
    """Of every source that was read."""
    usable: list[Scan]
    target: Sketch
    columns: dict[str, str]
    kinds: dict[str, Kind]
    units: dict[str, str]
    codes: Codes
    ledger: Ledger

    def encoding(self, scans: Sequence[Scan]) -> Encoding:
        summaries = [scanned.summary for scanned in scans]
        encoding = Encoding.fit(summaries, self.target.summary, self.columns, self.kinds)
        if not encoding.columns:
            raise no_features("the target", self.ledger.dropped | self.unused(encoding))
        return encoding.model_copy(update={"units": self.units, "codes": self.codes})

    def unused(self, encoding: Encoding) -> dict[str, str]:
        text = "the sources have none of the target's levels, or no other"
        return {
            name: text if self.kinds[key] == "text" else "it is constant in the sources"
            for key, name in self.columns.items()
            if key not in encoding.columns
        }


@dataclass(frozen=True)
class Prepared:
    pool: Pool
    encoding: Encoding
    scans: list[Scan]
    distances: dict[str, float]
    excess_blanks: dict[str, float]
    ledger: Ledger


def prepare(job: Job, size: int, scanner: Scanner) -> Prepared:
    """Filter and sketch the sources, shortlist `size` of them, and encode those with the target."""
    screened = _screen(job, scanner)
    listed, distances = _shortlist(screened, size, job.trust)
    encoding = screened.encoding(listed)
    screened.ledger.dropped.update(screened.unused(encoding))
    pool = assemble(listed, screened.target, encoding, job.trust)
    merged_exports = {scanned.name for scanned in listed}.difference(pool.names)
    screened.ledger.left_out.update(dict.fromkeys(merged_exports, ("filter", IS_MERGED)))
    blanks = excess_blanks([scanned.summary for scanned in listed], screened.target.summary)
    return Prepared(pool, encoding, screened.scans, distances, blanks, screened.ledger)


def _screen(job: Job, scanner: Scanner) -> Screened:
    ledger = Ledger(notes=list(job.notes))
    table = read_target(job, ledger)
    scans = scanner.scan(filter.permitted(job, ledger), job.label)
    usable = filter.by_size(scans, ledger)
    table, kinds = choose_columns(table, usable, job, ledger)
    columns = {key: column.name for key, column in table.columns.items()}
    usable = filter.by_schema(usable, kinds, columns, ledger)
    rows = Rows.of(table)
    codes = find_codes(rows, "")
    target = Sketch.of([without_codes(rows, "", codes)], TARGET_SAMPLE_ROWS)
    if job.may_hold_target:
        usable = filter.without_target(usable, target.summary, ledger)
    usable = filter.by_units(usable, table, target.summary, ledger)
    names = columns | {column_key(job.label): job.label}
    found = merged([codes, *(scanned.header.codes for scanned in usable)])
    codes = {key: found[key] for key in names if key in found}
    written = {key: held for key, held in written_units(usable).items() if key in names}
    units = {key: held[0] for key, held in written.items() if len(held) == 1} | table.units
    ledger.notes += _stray_notes(usable, table) + _number_notes(codes, written, names)
    return Screened(scans, usable, target, columns, kinds, units, codes, ledger)


def _shortlist(
    screened: Screened, asked: int, trusted: Sequence[str]
) -> tuple[list[Scan], dict[str, float]]:
    usable, encoding = screened.usable, screened.encoding(screened.usable)
    names, summaries = [s.name for s in usable], [s.summary for s in usable]
    distances = shortlist.summary_distances(summaries, screened.target.summary, encoding)
    size = shortlist.shortlist_size(asked, len(encoding.terms))
    chosen = shortlist.nearest(names, distances, size, trusted)
    reason = f"it is not on the shortlist of the {size:,} sources nearest the target"
    screened.ledger.left_out.update({n: ("shortlist", reason) for n in names if n not in chosen})
    listed = [scanned for scanned in usable if scanned.name in chosen]
    return listed, dict(zip(names, distances.tolist(), strict=True))


def _number_notes(codes: Codes, units: dict[str, list[str]], names: dict[str, str]) -> list[str]:
    return [
        f"Taken as codes for a missing '{names[key]}', being far from its other cells: "
        f"{', '.join(f'{code:.15g}' for code in found)}."
        for key, found in codes.items()
    ] + [
        f"Sources write '{names[key]}' in {' and '.join(written)}, and nothing was converted. "
        "Convert it to one unit."
        for key, written in units.items()
        if len(written) > 1
    ]


def _stray_notes(scans: Sequence[Scan], target: Table) -> list[str]:
    strays = Counter({key: column.strays for key, column in target.columns.items()})
    for scanned in scans:
        if scanned.header.strays:
            strays.update(scanned.header.strays)
    return [
        f"Cells of '{column.name}' that are no {column.kind}, and so missing: {strays[key]:,}."
        for key, column in target.columns.items()
        if strays[key]
    ]
