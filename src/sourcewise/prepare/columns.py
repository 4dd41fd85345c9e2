"""Which of the target's columns become features."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from itertools import chain, groupby

from sourcewise.core.errors import InputError, listing
from sourcewise.core.limits import MAX_LEVELS
from sourcewise.prepare.filter import clash
from sourcewise.prepare.identifiers import IS_IDENTIFIER, is_identifier
from sourcewise.prepare.job import Job, Ledger
from sourcewise.sketch.scan import Scan, check_width
from sourcewise.sketch.summary import Summary, aligned_statistics, pooled_statistics
from sourcewise.tables import Column, Kind, Table, column_key, read_table

KINDS: tuple[Kind, ...] = ("number", "boolean", "date", "text")


def read_target(job: Job, ledger: Ledger) -> Table:
    """The target without its label, whose cells are never parsed."""
    if column_key(job.label) in map(column_key, job.features or ()):
        raise InputError(f"'{job.label}' is the label, so it cannot be among the --features.")
    target = read_table(job.target, expect=job.features or (), skip=[job.label])
    if target.rows == 0:
        raise InputError(f"{target.origin} has no rows to predict.")
    check_width(target)
    target.require([column_key(name) for name in job.features or ()])
    for name in job.features or ():
        target.column(name)
    ledger.target_columns = [column.name for column in target.columns.values()]
    if target.skipped:
        ledger.notes.append(f"The target's label column '{job.label}' was dropped unread.")
    if target.gaps:
        ledger.notes.append(gaps_note(target.gaps))
    return target


def gaps_note(gaps: int) -> str:
    return (
        f"Empty rows of the target that were passed over: {gaps:,}. "
        "Write NA in such a row to get a prediction for it."
    )


def choose_columns(
    target: Table, scans: Sequence[Scan], job: Job, any_levels: bool, ledger: Ledger
) -> tuple[Table, dict[str, Kind]]:
    """The target cut down to the chosen columns, and the kind that each is read as everywhere.

    For a method that takes `any_levels`, text is judged later, by whether its levels recur.
    """
    holders = _holders(scans)
    summaries = [scanned.summary for scanned in scans]
    crowded = Counter(chain.from_iterable(summary.crowded for summary in summaries))
    offered = target.columns.keys() | target.unclear.keys()
    names = _names(target, scans)
    if unknown := [name for name in job.ignore if column_key(name) not in names]:
        raise InputError(f"--ignore names {listing(unknown)}, but no table has such a column.")
    kinds: dict[str, Kind] = {}
    for key in sorted(offered):
        votes = {kind: holders[key, kind] for kind in KINDS}
        if reason := _objection(key, target, scans, summaries, sum(votes.values()), job):
            ledger.dropped[names[key]] = reason
            continue
        is_group = any_levels and key == column_key(job.group or "")
        kind: Kind = "text" if is_group else _agreed_kind(target.columns[key].kind, votes)
        if any_levels and kind == "text":
            kinds[key] = kind
        elif job.features is None and is_identifier(key, target.columns[key], summaries):
            ledger.dropped[names[key]] = IS_IDENTIFIER
        elif 2 * crowded[key] >= sum(votes.values()):
            raise too_many_levels(target.columns[key].name)
        else:
            kinds[key] = kind
    if not kinds:
        raise no_features(target.origin, ledger.dropped)
    for key in sorted(names.keys() - offered - {column_key(job.label)}):
        ledger.dropped[names[key]] = "the target does not have it"
    return _conformed(target, kinds, job), kinds


def _holders(scans: Sequence[Scan]) -> Counter[tuple[str, Kind]]:
    """How many sources have each column as each kind. Neighbours are mostly alike."""
    holders = Counter[tuple[str, Kind]]()
    for kinds, alike in groupby(scanned.header.kinds for scanned in scans):
        holders.update(dict.fromkeys(kinds.items(), len(list(alike))))
    return holders


def _names(target: Table, scans: Sequence[Scan]) -> dict[str, str]:
    """A spelling of every column that any table has: the target's, where there is one."""
    names = {key: key for key in chain(target.unclear, *(s.header.unclear for s in scans))}
    for spellings, _ in groupby(scanned.header.names for scanned in scans):
        names.update(spellings)
    return names | {key: column.name for key, column in target.columns.items()}


def no_features(origin: str, dropped: dict[str, str]) -> InputError:
    why = "; ".join(f"'{name}': {reason}" for name, reason in list(dropped.items())[:3])
    return InputError(
        f"No column of {origin} can be a feature ({why or 'it has none'}). "
        "Give it columns that the sources have, or name them with --features."
    )


def _objection(
    key: str,
    target: Table,
    scans: Sequence[Scan],
    summaries: Sequence[Summary],
    holders: int,
    job: Job,
) -> str:
    """Why a column of the target is no feature, or nothing if it is one."""
    asked = job.features is not None
    if key in map(column_key, job.ignore):
        return "it is ignored on request"
    if job.features is not None and key not in map(column_key, job.features):
        return "it is not among the features asked for"
    if asked and holders == 0:
        raise InputError(f"--features names '{target.columns[key].name}', but no source has it.")
    if not asked and 2 * holders < len(scans):
        doubts = [s.header.unclear[key] for s in scans if key in s.header.unclear]
        if len(doubts) > holders:
            return f"it is unclear in most sources ({doubts[0].rstrip('.')})"
        if not holders:
            return "no source has it"
        if _is_constant(key, summaries):
            return (
                f"only {holders:,} of the {len(scans):,} sources have it, and it is constant there"
            )
    target.require([key])
    column = target.columns[key]
    if column.kind == "empty":
        return "it is empty in the target"
    if not asked and _nearly_empty(key, column, summaries):
        return "it is nearly empty in the target"
    return ""


def _is_constant(key: str, sources: Sequence[Summary]) -> bool:
    """Whether a column holds numbers, all of them equal."""
    count, _, variance = pooled_statistics(aligned_statistics(sources, [key]))[:, 0]
    return bool(count > 0 and variance == 0)


def _nearly_empty(key: str, column: Column, sources: Sequence[Summary]) -> bool:
    """Filled under a tenth as often as in the sources, as is what is known only with the label."""
    if (share := 1 - column.missing.mean()) >= 0.1:
        return False
    rows = sum(source.rows for source in sources)
    return bool(10 * share * rows < sum(source.filled(key) for source in sources))


def too_many_levels(name: str) -> InputError:
    return InputError(
        f"The column '{name}' has more levels than the limit of {MAX_LEVELS:,}. "
        "Group its levels, or leave it out with --ignore."
    )


def _agreed_kind(own: Kind, votes: dict[Kind, int]) -> Kind:
    """The kind that most tables give a column. The target has a vote, and settles a tie."""

    def support(kind: Kind) -> float:
        agreeing = sum(count for other, count in votes.items() if not clash(other, kind))
        return agreeing + 1.5 * (not clash(own, kind))

    return max([own, *votes], key=support)


def _conformed(target: Table, kinds: dict[str, Kind], job: Job) -> Table:
    if any(clash(target.columns[key].kind, kind) for key, kind in kinds.items()):
        target = read_table(job.target, expect=list(kinds), skip=[job.label], kinds=kinds)
        target.require(kinds)
    return replace(target, columns={key: target.columns[key] for key in kinds})
