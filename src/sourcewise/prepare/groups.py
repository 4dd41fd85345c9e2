"""Sources from the groups within tables."""

from contextlib import suppress
from dataclasses import replace

from sourcewise.core.errors import InputError
from sourcewise.prepare.job import Job
from sourcewise.tables import Source, read_groups, same_source


def split_by_group(job: Job, group: str) -> list[Source]:
    """A source for each value of `group`, named with its table too if several have that column.

    Any other table stays one source, which the filter accounts for.
    """
    tables = [table for table in job.sources if not same_source(table, job.target)]
    if len(tables) == 1:
        return _groups(job, tables[0], group, "")
    parts = {}
    for table in tables:
        with suppress(InputError):
            parts[table.name] = _groups(job, table, group, f"{table.name}/")
    if not parts:
        raise InputError(f"No source, the target aside, has the column '{group}' of --group.")
    if len(parts) == 1:
        parts = {t.name: _groups(job, t, group, "") for t in tables if t.name in parts}
    groups = {part.name: part for split in parts.values() for part in split}
    whole = [table for table in tables if table.name not in parts]
    return [
        *groups.values(),
        *(replace(t, name=t.origin) if t.name in groups else t for t in whole),
    ]


def _groups(job: Job, table: Source, group: str, prefix: str) -> list[Source]:
    def allowed(name: str) -> bool:
        return not job.refusal(Source(prefix + name, within=table))

    found = read_groups(table, group, expect=[job.label], allowed=allowed)
    return [Source(prefix + name, data=part, within=table) for name, part in found.items()]
