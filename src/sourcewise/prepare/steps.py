"""The steps from a job's tables to its pool."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial

from sourcewise.core.limits import MIN_ROWS
from sourcewise.core.pool import Pool
from sourcewise.core.rows import PART
from sourcewise.core.settings import Settings
from sourcewise.prepare import filter, shortlist
from sourcewise.prepare.assemble import assemble
from sourcewise.prepare.blanks import excess_blanks
from sourcewise.prepare.decoding import without_codes
from sourcewise.prepare.encoding import Encoding
from sourcewise.prepare.features import Features, screen
from sourcewise.prepare.job import Job, Ledger
from sourcewise.prepare.own_rows import OwnRows
from sourcewise.prepare.reading import read_all
from sourcewise.prepare.weights import weighed
from sourcewise.sketch.scan import Scan, Sieve
from sourcewise.sketch.scanner import Scanner
from sourcewise.sketch.summary import Summary
from sourcewise.tables import column_key

IS_MERGED = "it repeats the rows of several other sources, which are used in its place"


@dataclass(frozen=True)
class Prepared:
    job: Job
    pool: Pool
    encoding: Encoding
    scans: list[Scan]
    """Of every source that was read."""
    distances: dict[str, float]
    excess_blanks: dict[str, float]
    ledger: Ledger


def prepare(job: Job, settings: Settings, scanner: Scanner) -> Prepared:
    """Read and filter the sources, shortlist some of them, and encode those with the target."""
    ledger = Ledger(notes=list(job.notes))
    read = read_all(job, settings, scanner, ledger)
    job, label = read.job, column_key(job.label)
    pooled = settings.method == "auto" and sum(s.summary.rows for s in read.scans) >= MIN_ROWS
    fewest = 1 if pooled else MIN_ROWS
    usable, target = screen(read, filter.by_size(read.scans, fewest, ledger), settings, ledger)

    codes = target.schema.codes
    decode = partial(without_codes, label=label, codes=codes) if codes else None
    listed, distances = _shortlist(job, usable, target, decode, settings, ledger)
    scans = {scanned.name: scanned for scanned in (*read.scans, *listed)}
    listed = filter.by_size(listed, fewest, ledger)
    target = target.without_counters(listed, ledger) if job.features is None else target

    plain = [key for key in (*target.rows.keys, *target.categories(listed)) if PART not in key]
    own = OwnRows(target.rows, tuple(plain if job.may_hold_target else ()), ledger.own_rows)
    listed = filter.by_size(filter.without_target(listed, own, ledger), fewest, ledger)

    summaries = [scanned.summary for scanned in listed]
    categories = target.categories(listed) if settings.any_levels else None
    encoding = target.encoding(summaries, categories, ledger)
    ledger.dropped.update(target.unused(encoding))
    pool = assemble(listed, target.sketch, own, encoding, job)
    merged_exports = {scanned.name for scanned in listed}.difference(pool.names)
    ledger.left_out.update(dict.fromkeys(merged_exports, ("filter", IS_MERGED)))
    blanks = excess_blanks(summaries, target.sketch.summary)
    return Prepared(job, pool, encoding, list(scans.values()), distances, blanks, ledger)


def _shortlist(
    job: Job,
    usable: list[Scan],
    target: Features,
    decode: Sieve | None,
    settings: Settings,
    ledger: Ledger,
) -> tuple[list[Scan], dict[str, float]]:
    """The nearest sources, without their codes. A table that has some is ranked by its sample."""
    names, codes = [scanned.name for scanned in usable], repr(target.schema.codes)
    summaries = job.shared.once("summaries", (*usable, codes), partial(_summaries, usable, decode))
    texts = [key for key in target.rows.texts if PART not in key]
    encoding = target.encoding(summaries, texts if settings.any_levels else None, ledger)
    distances = shortlist.summary_distances(summaries, target.sketch.summary, encoding)
    size = shortlist.shortlist_size(settings.most_sources, len(encoding.terms))
    chosen = shortlist.nearest(names, distances, size, [*job.trust, *job.history])
    reason = f"it is not on the shortlist of the {size:,} sources nearest the target"
    ledger.left_out.update({n: ("shortlist", reason) for n in names if n not in chosen})
    listed = tuple(scanned for scanned in usable if scanned.name in chosen)
    load = partial(_loaded, listed, decode, job.weight)
    loaded = job.shared.once("shortlist", (listed, codes), load, most=2)
    return loaded, dict(zip(names, distances.tolist(), strict=True))


def _summaries(scans: Sequence[Scan], decode: Sieve | None) -> list[Summary]:
    summaries = [scanned.summary for scanned in scans]
    for at, scanned in enumerate(scans if decode else ()):
        if decode and (decoded := decode(sample := scanned.sketch().sample)) is not sample:
            summaries[at] = Summary.of(decoded)
    return summaries


def _loaded(scans: Sequence[Scan], decode: Sieve | None, weight: str | None) -> list[Scan]:
    loaded = [scanned.loaded() for scanned in scans]
    loaded = [scanned.through(decode) for scanned in loaded] if decode else loaded
    return loaded if weight is None else weighed(loaded, weight)
