"""The target in the columns that may become features, with their units and codes."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass, replace
from typing import Self

from sourcewise.core.limits import TARGET_SAMPLE_ROWS
from sourcewise.core.rows import MARK, PART, Rows, column_of
from sourcewise.core.settings import Settings
from sourcewise.prepare import filter, notes
from sourcewise.prepare.codes import find_codes
from sourcewise.prepare.columns import choose_columns, no_features
from sourcewise.prepare.counters import idle_counters
from sourcewise.prepare.decoding import within_bounds, without_codes
from sourcewise.prepare.encoding import Encoding
from sourcewise.prepare.identifiers import IS_IDENTIFIER, recurs
from sourcewise.prepare.job import Ledger
from sourcewise.prepare.reading import Reading
from sourcewise.prepare.units import written_units
from sourcewise.sketch.rows import rows_of
from sourcewise.sketch.scan import Header, Scan
from sourcewise.sketch.sketch import Sketch
from sourcewise.sketch.summary import Summary
from sourcewise.tables import Schema, column_key

DECADES = 7_305
"""The days that dates get beyond their bounds, for a model of one week may be used for years."""


@dataclass(frozen=True)
class Features:
    rows: Rows
    sketch: Sketch
    names: dict[str, str]
    schema: Schema

    @classmethod
    def of(cls, rows: Rows, names: dict[str, str], schema: Schema) -> Self:
        keys = [key for key in rows.keys if column_of(key) in names]
        rows = rows.only(keys, [key for key in rows.texts if column_of(key) in names])
        return cls(rows, Sketch.of([rows], TARGET_SAMPLE_ROWS), names, schema)

    def without_counters(self, scans: Sequence[Scan], ledger: Ledger) -> Self:
        numbers = [key for key in self.names if self.schema.of(key).kind == "number"]
        idle = idle_counters(numbers, self.rows, scans)
        if not 0 < len(idle) < len(self.names):
            return self
        ledger.dropped.update({self.names[key]: IS_IDENTIFIER for key in idle})
        names = {key: name for key, name in self.names.items() if key not in idle}
        return self.of(self.rows, names, self.schema)

    def categories(self, scans: Sequence[Scan]) -> list[str]:
        """The text, and the marks among values, that these sources can teach."""
        return [
            key
            for key, text in self.rows.texts.items()
            if key.removesuffix(MARK) in self.names and recurs(key, text.levels, scans)
        ]

    def encoding(
        self, sources: Sequence[Summary], categories: Collection[str] | None, ledger: Ledger
    ) -> Encoding:
        encoding = Encoding.fit(sources, self.sketch.summary, self.names, self.schema, categories)
        if not encoding.columns:
            raise no_features("the target", ledger.dropped | self.unused(encoding))
        return encoding

    def unused(self, encoding: Encoding) -> dict[str, str]:
        return {n: self._why_unused(k) for k, n in self.names.items() if k not in encoding.columns}

    def _why_unused(self, key: str) -> str:
        if self.schema.of(key).kind != "text":
            return "it is constant in the sources"
        if len(self.rows.text(key).levels) > max(len(self.rows) / 2, 1):
            return IS_IDENTIFIER
        return "the sources have none of the target's levels, or no other"


def screen(
    read: Reading, scans: list[Scan], settings: Settings, ledger: Ledger
) -> tuple[list[Scan], Features]:
    """The sources that fit the target, and its features.

    A model is for its target, so its schema has the conventions and units that the target shows.
    """
    table, own = choose_columns(read.target, scans, read.job, settings, ledger), Header()
    own.add(table)
    label, rows = column_key(read.job.label), rows_of(table)
    names = own.names | {label: read.job.label}
    scans = filter.by_units(filter.by_schema(scans, own.names, ledger), rows, own, ledger)
    written = {key: held for key, held in written_units(scans).items() if key in names}
    units = {key: held[0] for key, held in written.items() if len(held) == 1} | own.units
    apart = find_codes(
        scans, rows, [key for key in rows.keys if PART not in key], label, read.job.shared
    )
    declared = set(map(column_key, settings.missing if isinstance(settings.missing, dict) else ()))
    meanings = {key: read.schema.of(key) for key in sorted(names)}
    for key, meaning in meanings.items():
        shown = own.meanings.get(key, meaning).conventions
        meaning = replace(meaning, conventions=meaning.conventions | shown, unit=units.get(key, ""))
        if key in apart and key not in declared:
            codes, bounds = {*meaning.codes, *apart[key].codes}, apart[key].bounds
            if bounds and meaning.kind == "date":
                bounds = bounds[0] - DECADES, bounds[1] + DECADES
            meaning = replace(meaning, codes=tuple(sorted(codes)), bounds=bounds)
        meanings[key] = meaning
    schema = replace(read.schema, columns=meanings)
    rows, wild = within_bounds(without_codes(rows, "", schema.codes), schema)
    ledger.notes += [
        *notes.wild_notes(wild, names),
        *notes.source_notes(scans),
        *notes.stray_notes([own, *(scanned.header for scanned in scans)], names, schema),
        *notes.code_notes(schema, names, label, () if label in declared else apart[label].doubtful),
        *notes.unit_notes(written, names),
    ]
    return scans, Features.of(rows, own.names, schema)
