"""Settle what each column means, from all the tables together."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Sequence
from itertools import groupby

from sourcewise.core.settings import Settings
from sourcewise.sketch.scan import Header
from sourcewise.tables import Meaning, Schema, column_key
from sourcewise.tables.evidence import Evidence, together
from sourcewise.tables.schema import shown, winner

FULL_SAY = 100
"""The rows from which a table has as much say as any other."""


def declared(settings: Settings, group: str | None = None, label: str = "") -> Schema:
    """What the user has said of the columns. A categorical `label` is for `with_classes`."""
    missing = settings.missing if isinstance(settings.missing, dict) else {"": settings.missing}
    cells = {column_key(name): tuple(values) for name, values in missing.items()}
    texts = set(map(column_key, filter(None, [*settings.categorical, group]))) - {column_key(label)}
    columns = {
        key: Meaning("text" if key in texts else "empty", missing=cells.get(key, ()))
        for key in sorted(texts.union(cells) - {""})
    }
    return Schema(columns, cells.get("", ()))


def settle(headers: Sequence[Header], keys: Iterable[str], label: str, given: Schema) -> Schema:
    """The kind that the cells have together, and the conventions that the tables agree on."""
    alike = [
        (group[0], sum(min(header.rows, FULL_SAY) for header in group))
        for _, same in groupby(headers, lambda header: (header.evidence, header.meanings))
        if (group := list(same))
    ]
    columns = {}
    for key in keys:
        holders = [(header, say) for header, say in alike if say and key in header.evidence]
        meaning, evidence = given.of(key), _evidence(key, holders)
        kind = evidence.kind(key == label) if meaning.kind == "empty" else meaning.kind
        read = [(h, say) for h, say in holders if key in h.meanings and h.kinds[key] == kind]
        proven = [(h, say) for h, say in read if shown(h.evidence[key], kind) is not None]
        codes = sorted({code for header, _ in read for code in header.meanings[key].codes})
        units = [unit for unit in evidence.units if unit and kind == "number"]
        conventions = _agreed(key, read) | _agreed(key, proven)
        unit = units[0] if len(units) == 1 else ""
        columns[key] = Meaning(
            kind, conventions, unit, meaning.missing, tuple(codes), classes=meaning.classes
        )
    return Schema(columns, given.missing, True, any(header.utc for header, _ in alike))


def _agreed(key: str, holders: Sequence[tuple[Header, int]]) -> dict[str, int]:
    """For each mark, the convention that nearly all of these tables were read by."""
    votes = defaultdict(list)
    for header, say in holders:
        for mark, side in header.meanings[key].conventions.items():
            votes[mark].append((say * (1 - side), say * side))
    return {mark: won for mark in sorted(votes) if (won := winner(votes[mark])) is not None}


def _evidence(key: str, holders: Sequence[tuple[Header, int]]) -> Evidence:
    says: dict[Evidence, int] = defaultdict(int)
    for header, say in holders:
        says[header.evidence[key]] += say
    return together(list(says), list(says.values())) if says else Evidence()


def misread(header: Header, schema: Schema, keys: Collection[str], offline: bool = False) -> bool:
    """Whether a table would give other values under the schema than it gave alone."""

    def differs(key: str) -> bool:
        own, agreed = header.meanings.get(key), schema.of(key)
        if agreed.classes != (own.classes if own else ()):
            return key in header.evidence and not offline
        if own is None or own.kind == "empty":  # In text, NA is a level.
            return not offline and (key in header.unclear or (bool(own) and agreed.kind == "text"))
        if own.kind != agreed.kind:
            return {own.kind, agreed.kind} != {"number", "boolean"}
        guessed = shown(header.evidence[key], own.kind) is None
        sides = own.conventions.items()
        overruled = guessed and any(agreed.conventions.get(m, side) != side for m, side in sides)
        return not offline and (overruled or (own.kind == "date" and header.utc != schema.utc))

    return any(map(differs, keys))
