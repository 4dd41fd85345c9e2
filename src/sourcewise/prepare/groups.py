"""Sources from the groups within tables."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from functools import partial

from sourcewise.core.errors import InputError
from sourcewise.prepare.job import Job
from sourcewise.tables import Schema, Source, Table, column_key, read_groups, same_source


def split_by_group(job: Job, target: Table | None, most: int, schema: Schema) -> Job:
    """The job with its tables split. If `target` has the column, it stays as a feature.

    The target's own groups are then always shortlisted. Where there are more of those than `most`,
    the tables stay whole, so that each group's rows are still learnt from.
    """
    if job.group is None:
        return job
    key, sources = column_key(job.group), _split(job, job.group, schema)
    tables, job = job.sources, replace(job, retyped=partial(_again, job, target, most))
    if target is None or key not in target.columns:
        return replace(job, sources=[_without(source, key) for source in sources])
    levels = set(target.columns[key].levels)
    own = [
        s.name for s in sources if s.within and not levels.isdisjoint(s.data.columns[key].levels)
    ]
    if len(own) <= most or job.manifest is not None:
        return replace(job, sources=sources, history=own)
    return replace(job, sources=tables)


def _again(job: Job, target: Table | None, most: int, schema: Schema) -> Sequence[Source]:
    return split_by_group(job, target, most, schema).sources


def _without(source: Source, key: str) -> Source:
    if source.within is None:
        return source
    parts = (source.data.columns, source.data.evidence, source.data.meanings)
    columns, evidence, meanings = ({k: v for k, v in part.items() if k != key} for part in parts)
    table = replace(source.data, columns=columns, evidence=evidence, meanings=meanings)
    return replace(source, data=table)


def _split(job: Job, group: str, schema: Schema) -> list[Source]:
    """A source for each value of `group`, named with its table too if several have that column.

    Any other table stays one source, which the filter accounts for.
    """
    tables = [table for table in job.sources if not same_source(table, job.target)]
    if len(tables) == 1:
        return _groups(job, tables[0], group, "", schema)
    parts = {}
    for table in tables:
        with suppress(InputError):
            parts[table.name] = _groups(job, table, group, f"{table.name}/", schema)
    if not parts:
        raise InputError(f"No source, the target aside, has the column '{group}' of --group.")
    if len(parts) == 1:
        parts = {t.name: _groups(job, t, group, "", schema) for t in tables if t.name in parts}
    groups = {part.name: part for split in parts.values() for part in split}
    whole = [table for table in tables if table.name not in parts]
    return [
        *groups.values(),
        *(replace(t, name=t.origin) if t.name in groups else t for t in whole),
    ]


def _groups(job: Job, table: Source, group: str, prefix: str, schema: Schema) -> list[Source]:
    def allowed(name: str) -> bool:
        return not job.refusal(Source(prefix + name, within=table))

    read = partial(read_groups, table, group, label=job.label, schema=schema, allowed=allowed)
    found = job.shared.once(("groups", table.name), (prefix, repr(schema)), read, most=2)
    return [Source(prefix + name, data=part, within=table) for name, part in found.items()]
