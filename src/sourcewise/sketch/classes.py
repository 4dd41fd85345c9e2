"""Whether the label holds two classes, and which. It takes all the sources to tell."""

import re
from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from contextlib import suppress

import numpy as np

from sourcewise.core.errors import InputError, listing
from sourcewise.sketch.scan import Header, Reader
from sourcewise.tables import Schema, Source, column_key
from sourcewise.tables.evidence import NEARLY_ALL, together
from sourcewise.tables.words import MISSING, class_of

CODES = ({"1", "2"}, {"-1", "1"})
"""Pairs of numbers that name classes. Any other pair may well be two amounts."""


def with_classes(
    schema: Schema,
    label: str,
    headers: Sequence[Header],
    sources: Callable[[Schema], Iterable[Source]],
    asked: bool = False,
) -> Schema:
    """The schema with the label's classes, unless it has numbers or plain booleans.

    `headers` are from a first reading, `sources` makes the tables for another, and `asked` says
    that the user declared the label to be categorical.
    """
    key = column_key(label)
    headers = [header for header in headers if key in header.evidence]
    known = {header.meanings[key].classes if key in header.meanings else () for header in headers}
    classes = known.pop() if len(known) == 1 else ()
    if not classes and headers:
        held = together([header.evidence[key] for header in headers], [1] * len(headers))
        worded = bool(held.words) and 2 * max(held.number, held.duration) < held.filled
        if asked or worded or held.variety == 2:
            as_text = schema.with_column(key, kind="text")
            counts = _counts(Reader(source, label, as_text) for source in sources(as_text))
            classes = _two(counts, label, amounts=not (asked or worded))
    return schema.with_column(key, kind="boolean", classes=classes) if classes else schema


def _counts(readers: Iterable[Reader]) -> Counter[str]:
    """The rows of each spelling. The filter accounts for a source that cannot be read."""
    counts = Counter[str]()
    for reader in readers:
        with suppress(InputError):
            for table in reader.tables():
                words = table.column(reader.label).as_text()
                rows = np.bincount(words.values + 1, minlength=len(words.levels) + 1)[1:]
                counts.update({words.levels[at]: int(rows[at]) for at in np.flatnonzero(rows)})
    return counts


def _two(counts: Counter[str], label: str, amounts: bool) -> tuple[str, ...]:
    """Each class in its commonest spelling. One that says no comes first, and yes last."""
    rows, names = Counter[str](), dict[str, str]()
    for cell, count in counts.most_common():
        rows[class_of(cell)] += count
        names.setdefault(class_of(cell), cell)
    found = {each for each in rows if each not in MISSING}
    if not amounts and len(found) == 1:
        found = set(rows)  # as in + and -, for there is nothing else to tell it from
    elif not (amounts or {"0", "1"} <= found):
        found |= {"none"} & rows.keys()
    if amounts and found not in CODES:
        return ()
    if len(found) == 2:
        order = sorted(found, key=lambda each: _rank(each, found))
        return tuple(names[each] for each in order)
    yes_or_no = (rows["0"] + rows["1"]) * ({"0", "1"} < found)
    if not found or yes_or_no > NEARLY_ALL * sum(rows[each] for each in found):
        return ()  # the few other words then leave their rows without a label, as among numbers
    listed = listing([names[each] for each, _ in rows.most_common() if each in found])
    if len(found) == 1:
        raise InputError(
            f"The label '{label}' has only one class, {listed}, so there is nothing to learn."
        )
    raise InputError(
        f"The label '{label}' has {len(found):,} classes: {listed}. It must hold numbers or two "
        "classes. Merge some, or name with --missing those that are no class."
    )


def _rank(name: str, both: set[str]) -> tuple[float, str]:
    if all(each.removeprefix("-").isdecimal() for each in both):
        return float(name), ""
    denies = name == "0" or name in MISSING or re.match(r"no[tn]?\b", name) is not None
    return (name == "1") - denies, name
