"""Which of the target's columns become features."""

from collections import Counter
from collections.abc import Collection, Sequence
from dataclasses import replace
from itertools import chain, groupby
from typing import Any

from sourcewise.core.errors import InputError, listing
from sourcewise.core.limits import MAX_LEVELS
from sourcewise.core.settings import Settings
from sourcewise.prepare.identifiers import IS_IDENTIFIER, mostly_distinct
from sourcewise.prepare.job import Job, Ledger
from sourcewise.sketch.scan import Scan
from sourcewise.sketch.summary import Summary, aligned_statistics, pooled_statistics
from sourcewise.tables import Table, column_key


def choose_columns(
    target: Table, scans: Sequence[Scan], job: Job, settings: Settings, ledger: Ledger
) -> Table:
    """The target cut down to the chosen columns.

    For a method that takes any number of levels, text is judged later, by whether they recur.
    """
    holders, summaries = _holders(scans), [scanned.summary for scanned in scans]
    crowded = Counter(chain.from_iterable(summary.crowded for summary in summaries))
    offered, names = target.evidence.keys(), _names(target, scans)
    _check_named(names.keys() | {"", *map(column_key, filter(None, [job.group]))}, job, settings)
    ledger.target_columns = _inputs(target, job.target.data)
    asked = job.features is not None
    declared, chosen = set(map(column_key, settings.categorical)), {}
    for key in sorted(offered):
        if reason := _objection(key, target, scans, summaries, holders[key], job):
            ledger.dropped[names[key]] = reason
        elif settings.any_levels or target.columns[key].kind != "text":
            chosen[key] = target.columns[key]
        elif not asked and key not in declared and mostly_distinct(key, summaries):
            ledger.dropped[names[key]] = IS_IDENTIFIER
        elif 2 * crowded[key] >= holders[key]:
            raise too_many_levels(names[key])
        else:
            chosen[key] = target.columns[key]
    if not chosen:
        raise no_features(target.origin, ledger.dropped)
    for key in sorted(names.keys() - offered - {column_key(job.label), job.weight_key}):
        ledger.dropped[names[key]] = "the target does not have it"
    return replace(target, columns=chosen)


def _inputs(target: Table, frame: Any) -> list[str]:
    """The columns of an array that is made from the target, and so has no index."""
    index = set(getattr(getattr(frame, "index", None), "names", ()))
    apart = set(map(column_key, index.difference(frame.columns))) if index else ()
    return [column.name for key, column in target.columns.items() if key not in apart]


def _check_named(keys: Collection[str], job: Job, settings: Settings) -> None:
    missing = settings.missing if isinstance(settings.missing, dict) else {}
    options = {"ignore": job.ignore, "categorical": settings.categorical, "missing": missing}
    for option, names in options.items():
        if unknown := [name for name in names if column_key(name) not in keys]:
            raise InputError(
                f"--{option} names {listing(unknown)}, but no table has such a column."
            )


def _holders(scans: Sequence[Scan]) -> Counter[str]:
    """How many sources have values in each column. Neighbours are mostly alike."""
    holders = Counter[str]()
    for header, alike in groupby(scans, lambda s: (s.header.meanings, s.header.evidence)):
        meanings, evidence = header
        held = [
            key
            for key, meaning in meanings.items()
            if evidence[key].filled or meaning.kind == "text"
        ]
        holders.update(dict.fromkeys(held, len(list(alike))))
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
    if key == job.weight_key:
        return "it is the weight"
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
    filled = ~column.missing | (column.marks is not None and column.marks.codes >= 0)
    if not filled.any():
        return "it is empty in the target"
    if not asked and _nearly_empty(key, filled.mean(), summaries):
        return "it is nearly empty in the target"
    return ""


def _is_constant(key: str, sources: Sequence[Summary]) -> bool:
    """Whether a column holds numbers, all of them equal."""
    count, _, variance = pooled_statistics(aligned_statistics(sources, [key]))[:, 0]
    return bool(count > 0 and variance == 0)


def _nearly_empty(key: str, share: float, sources: Sequence[Summary]) -> bool:
    """Filled under a tenth as often as in the sources, as is what is known only with the label."""
    if share >= 0.1:
        return False
    rows = sum(source.rows for source in sources)
    return bool(10 * share * rows < sum(source.filled(key) for source in sources))


def too_many_levels(name: str) -> InputError:
    return InputError(
        f"The column '{name}' has more levels than the limit of {MAX_LEVELS:,}. "
        "Group its levels, or leave it out with --ignore."
    )
