"""What each column means. It is settled once from all the tables, and stored in the model."""

from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from functools import lru_cache
from typing import Any, NamedTuple, Self

from sourcewise.tables.evidence import FEW_WORDS, Evidence, Form, Kind

MARKS = {"number": ".,", "date": "/", "duration": ":"}
USUAL = ".:"
"""With nothing to go by, a point is a decimal one and `1:30` is in hours: the first convention."""
CONVENTIONS = {
    "number": ("a decimal point", "a decimal comma", "Write it as 1234.0, with no thousands mark"),
    "date": ("the day first", "the month first", "Write the dates as 2024-02-01"),
    "duration": ("hours first", "minutes first", "Write hours, minutes and seconds, as 0:01:30"),
}


class Unclear(Exception):
    """A column has no single reading. The message completes "column 'x' ..."."""


@dataclass(frozen=True)
class Meaning:
    kind: Kind = "empty"
    """Or "empty" while it is not settled."""
    conventions: dict[str, int] = field(default_factory=dict)
    """For each mark that the tables used, which of its two `CONVENTIONS` they follow."""
    unit: str = ""
    missing: tuple[str, ...] = ()
    """The cells that the user declared to be missing."""
    codes: tuple[float, ...] = ()
    """The values that lie apart from all the others, and are taken as levels."""
    bounds: tuple[float, float] | None = None
    """Far beyond all the others. A cell to be predicted that lies outside them is missing."""
    classes: tuple[str, ...] = ()
    """Of a label: the two cells that are read as 0 and as 1, unless they are plain booleans."""

    @property
    def has_thousands(self) -> bool:
        """Whether a mark is known to group digits, so that no short cut may take it as decimal."""
        return self.conventions.get(".") == 1 or self.conventions.get(",") == 0


UNSETTLED = Meaning()


@dataclass(frozen=True)
class Schema:
    columns: dict[str, Meaning] = field(default_factory=dict)
    missing: tuple[str, ...] = ()
    """Declared for every column."""
    settled: bool = False
    """Whether it has every column that counts, or just what the user declared."""
    utc: bool = False
    """Whether times are moved to UTC, as in models of format versions 1 and 2, or stay local."""

    def of(self, key: str) -> Meaning:
        return self.columns.get(key, UNSETTLED)

    @property
    def codes(self) -> dict[str, tuple[float, ...]]:
        return {key: meaning.codes for key, meaning in self.columns.items() if meaning.codes}

    def with_column(self, key: str, **changes: Any) -> Self:
        return replace(self, columns=self.columns | {key: replace(self.of(key), **changes)})

    def missing_in(self, key: str) -> tuple[str, ...]:
        return self.missing + self.of(key).missing


def forms_of(evidence: Evidence, kind: Kind) -> list[Form]:
    return [form for form in evidence.forms if form.mark in MARKS.get(kind, "")]


def winner(votes: Iterable[tuple[float, float]]) -> int | None:
    """The convention that has more than nine in ten of the votes."""
    first, second = map(sum, zip((0, 0), *votes, strict=True))
    return 0 if first > 9 * second else 1 if second > 9 * first else None


@lru_cache(maxsize=4096)
def shown(evidence: Evidence, kind: Kind) -> int | None:
    """The convention that a column's own cells prove."""
    return winner((form.first, form.second) for form in forms_of(evidence, kind))


class Context(NamedTuple):
    """What settles a column's convention when its own cells do not."""

    neighbours: tuple[int, int]
    """How many of the table's columns of the same kind prove each convention."""
    semicolons: bool
    """Files have them where the comma is the decimal mark."""
    learnt: tuple[tuple[str, int], ...]
    """The schema's conventions."""
    frozen: bool
    """Whether the schema is a model's, which no table may overrule."""


@lru_cache(maxsize=4096)
def interpret(evidence: Evidence, kind: Kind, context: Context) -> Meaning:
    """How to read a table's column as this kind."""
    held = getattr(evidence, kind, 1) + (evidence.number + evidence.boolean) * (kind != "date")
    if 2 * held < evidence.filled and evidence.words[FEW_WORDS:] and evidence.kind() != kind:
        raise Unclear(
            f"holds text, such as {evidence.words[0]!r}, where {kind}s are needed. "
            "Correct it or leave it out"
        )
    forms, unit = forms_of(evidence, kind), _unit(evidence) if kind == "number" else ""
    voted = any(form.first or form.second for form in forms)
    own = shown(evidence, kind) if voted else winner([context.neighbours])
    if doubt := next((form for form in forms if form.disputed), None):
        learnt, (*names, remedy) = dict(context.learnt).get(doubt.mark), CONVENTIONS[kind]
        if learnt is not None and own not in (None, learnt) and (context.frozen or not voted):
            raise Unclear(
                f"has {doubt.disputed!r}. The table has {names[1 - learnt]}, but "
                f"{'the model was fitted with' if context.frozen else 'the others have'} "
                f"{names[learnt]}. {remedy}"
            )
        if context.frozen and learnt is not None:
            own = learnt
        elif own is None and not voted:
            own = 0 if learnt is None and doubt.mark in USUAL else learnt
            if (doubt.mark, own) == (".", 0) and (context.semicolons or context.neighbours[1]):
                own = None
        if own is None:
            either = " or ".join(names)
            raise Unclear(f"has {doubt.disputed!r}, which may have {either}. {remedy}")
    return Meaning(kind, {} if own is None else {form.mark: own for form in forms}, unit)


def _unit(evidence: Evidence) -> str:
    units = [unit for unit in evidence.units if unit or "%" in evidence.units]
    if len(units) > 1:
        listed = " and ".join(repr(unit) if unit else "none" for unit in units)
        raise Unclear(f"mixes units: {listed}. Convert it to one unit")
    return "".join(units)
