"""The steps from a job's tables to its pool."""

from collections import Counter
from collections.abc import Collection, Sequence
from dataclasses import dataclass

from sourcewise.core.limits import MIN_ROWS, TARGET_SAMPLE_ROWS
from sourcewise.core.pool import Pool
from sourcewise.core.rows import Rows
from sourcewise.core.settings import Settings
from sourcewise.prepare import filter, shortlist
from sourcewise.prepare.assemble import assemble
from sourcewise.prepare.blanks import excess_blanks
from sourcewise.prepare.columns import choose_columns, no_features, read_target
from sourcewise.prepare.encoding import Encoding
from sourcewise.prepare.groups import split_by_group
from sourcewise.prepare.identifiers import IS_IDENTIFIER, recurs
from sourcewise.prepare.job import Job, Ledger
from sourcewise.prepare.units import written_units
from sourcewise.sketch.codes import Codes, find_codes, merged, without_codes
from sourcewise.sketch.rows import rows_of
from sourcewise.sketch.scan import Scan
from sourcewise.sketch.scanner import Scanner
from sourcewise.sketch.sketch import Sketch
from sourcewise.tables import Kind, Table, column_key

IS_MERGED = "it repeats the rows of several other sources, which are used in its place"


@dataclass(frozen=True)
class Screened:
    """What the filter leaves."""

    job: Job
    """With its tables split into groups."""
    scans: list[Scan]
    """Of every source that was read."""
    usable: list[Scan]
    target: Sketch
    target_rows: Rows
    columns: dict[str, str]
    kinds: dict[str, Kind]
    units: dict[str, str]
    codes: Codes
    ledger: Ledger

    def encoding(self, scans: Sequence[Scan], categories: Collection[str] | None) -> Encoding:
        summaries, target = [scanned.summary for scanned in scans], self.target.summary
        encoding = Encoding.fit(summaries, target, self.columns, self.kinds, categories)
        if not encoding.columns:
            raise no_features("the target", self.ledger.dropped | self.unused(encoding))
        return encoding.model_copy(update={"units": self.units, "codes": self.codes})

    def unused(self, encoding: Encoding) -> dict[str, str]:
        return {
            name: self._why_unused(key)
            for key, name in self.columns.items()
            if key not in encoding.columns
        }

    def _why_unused(self, key: str) -> str:
        if self.kinds[key] != "text":
            return "it is constant in the sources"
        if len(self.target_rows.text(key).levels) > max(len(self.target_rows) / 2, 1):
            return IS_IDENTIFIER
        return "the sources have none of the target's levels, or no other"


@dataclass(frozen=True)
class Prepared:
    job: Job
    pool: Pool
    encoding: Encoding
    scans: list[Scan]
    distances: dict[str, float]
    excess_blanks: dict[str, float]
    ledger: Ledger


def prepare(job: Job, settings: Settings, scanner: Scanner) -> Prepared:
    """Filter and sketch the sources, shortlist some of them, and encode those with the target."""
    screened = _screen(job, settings, scanner)
    job, ledger, target = screened.job, screened.ledger, screened.target
    texts = [key for key, kind in screened.kinds.items() if kind == "text"]
    listed, distances = _shortlist(
        screened, settings.most_sources, texts if settings.any_levels else None
    )
    rows = screened.target_rows
    recurring = (key for key in texts if recurs(key, rows.text(key).levels, listed))
    encoding = screened.encoding(listed, list(recurring) if settings.any_levels else None)
    ledger.dropped.update(screened.unused(encoding))
    pool = assemble(listed, target, rows, encoding, job.trust)
    merged_exports = {scanned.name for scanned in listed}.difference(pool.names)
    ledger.left_out.update(dict.fromkeys(merged_exports, ("filter", IS_MERGED)))
    blanks = excess_blanks([scanned.summary for scanned in listed], target.summary)
    return Prepared(job, pool, encoding, screened.scans, distances, blanks, ledger)


def _screen(job: Job, settings: Settings, scanner: Scanner) -> Screened:
    ledger = Ledger(notes=list(job.notes))
    table = read_target(job, ledger)
    job = split_by_group(job, table if settings.any_levels else None, settings.most_sources)
    scans = scanner.scan(filter.permitted(job, ledger), job.label)
    pooled = settings.method == "auto" and sum(s.summary.rows for s in scans) >= MIN_ROWS
    usable = filter.by_size(scans, 1 if pooled else MIN_ROWS, ledger)
    table, kinds = choose_columns(table, usable, job, settings.any_levels, ledger)
    columns = {key: column.name for key, column in table.columns.items()}
    usable = filter.by_schema(usable, kinds, columns, ledger)
    rows = rows_of(table)
    codes = find_codes(rows, "")
    rows = without_codes(rows, "", codes)
    target = Sketch.of([rows], TARGET_SAMPLE_ROWS)
    if job.may_hold_target:
        usable = filter.without_target(usable, target.summary, ledger)
    usable = filter.by_units(usable, table, target.summary, ledger)
    names = columns | {column_key(job.label): job.label}
    found = merged([codes, *(scanned.header.codes for scanned in usable)])
    codes = {key: found[key] for key in names if key in found}
    written = {key: held for key, held in written_units(usable).items() if key in names}
    units = {key: held[0] for key, held in written.items() if len(held) == 1} | table.units
    ledger.notes += _stray_notes(usable, table) + _number_notes(codes, written, names)
    return Screened(job, scans, usable, target, rows, columns, kinds, units, codes, ledger)


def _shortlist(
    screened: Screened, asked: int, categories: Collection[str] | None
) -> tuple[list[Scan], dict[str, float]]:
    job, usable = screened.job, screened.usable
    encoding = screened.encoding(usable, categories)
    names, summaries = [s.name for s in usable], [s.summary for s in usable]
    distances = shortlist.summary_distances(summaries, screened.target.summary, encoding)
    size = shortlist.shortlist_size(asked, len(encoding.terms))
    chosen = shortlist.nearest(names, distances, size, [*job.trust, *job.history])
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
