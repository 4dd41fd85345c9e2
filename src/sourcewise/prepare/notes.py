"""What to tell the user of how the tables were read."""

from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from itertools import groupby

from sourcewise.core.errors import listing
from sourcewise.sketch.scan import Header, Scan
from sourcewise.tables import Schema
from sourcewise.tables.grid import Passed
from sourcewise.tables.table import spelled

SOURCES_NAMED = 20


def passed_over(passed: Passed) -> str:
    """Each line by its number and each sheet by its name, with the reason."""
    places = defaultdict(list)
    for why, place in passed:
        places[why].append(place)
    return "; ".join(f"{_places(held)} ({why})" for why, held in places.items())


def _places(places: list) -> str:
    if isinstance(places[0], str):
        return listing(places, most=len(places))
    runs = (
        [line for _, line in run] for _, run in groupby(enumerate(places), lambda p: p[1] - p[0])
    )
    spans = (
        ", ".join(map(str, run)) if len(run) < 10 else f"{run[0]} to {run[-1]}" for run in runs
    )
    return f"line{'s' * (len(places) > 1)} {', '.join(spans)}"


def target_notes(passed: Passed) -> list[str]:
    return [f"Not taken as data, and so not predicted: {passed_over(passed)}."] * bool(passed)


def source_notes(scans: Sequence[Scan]) -> list[str]:
    """Empty lines and those above the data cost a source nothing."""
    notes = []
    for scanned in (scanned for scanned in scans if scanned.header.passed):
        source, harmless = scanned.reader.source, ("empty", "above the header", "units")
        if passed := tuple(line for line in scanned.header.passed if line[0] not in harmless):
            notes.append(
                f"Not taken as data in '{(source.within or source).name}': {passed_over(passed)}."
            )
    if more := notes[SOURCES_NAMED:]:
        notes[SOURCES_NAMED:] = [f"{len(more):,} more sources have such lines or sheets."]
    return notes


def stray_notes(headers: Sequence[Header], names: Mapping[str, str], schema: Schema) -> list[str]:
    strays = Counter[str]()
    for header in (header for header in headers if header.strays):
        strays.update(header.strays)
    return [
        f"Cells of '{name}' that are no {schema.of(key).kind}, and so have no value: "
        f"{strays[key]:,}."
        for key, name in names.items()
        if strays[key]
    ]


def wild_notes(wild: Counter[str], names: Mapping[str, str]) -> list[str]:
    return [
        f"Cells of '{name}' that lie far beyond all that the model saw, and so are missing: "
        f"{wild[key]:,}."
        for key, name in names.items()
        if wild[key]
    ]


def code_notes(
    schema: Schema, names: Mapping[str, str], label: str, doubtful: Sequence[float]
) -> list[str]:
    def listed(key: str, values: Sequence[float]) -> str:
        return ", ".join(spelled(schema.of(key).kind, value) for value in values)

    notes = [
        f"Values of '{name}' that lie apart from the others, and so count as levels: "
        f"{listed(key, codes)}."
        for key, name in names.items()
        if key != label and (codes := schema.of(key).codes)
    ]
    if codes := schema.of(label).codes:
        notes.append(
            f"Taken as codes for a missing '{names[label]}', being far from its other cells: "
            f"{listed(label, codes)}. If they are real, say so with --missing '{names[label]}='."
        )
    if doubtful:
        notes.append(
            f"Labels that recur apart from the others were trained on: {listed(label, doubtful)}. "
            "If they stand for a missing label, name them with --missing."
        )
    return notes


def unit_notes(units: Mapping[str, Sequence[str]], names: Mapping[str, str]) -> list[str]:
    return [
        f"Sources write '{names[key]}' in {' and '.join(written)}, and nothing was converted. "
        "Convert it to one unit."
        for key, written in units.items()
        if len(written) > 1
    ]
