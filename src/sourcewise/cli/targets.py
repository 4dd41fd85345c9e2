"""`select` for one target or for several: fit, write the folders, and say what was found."""

from collections import Counter, defaultdict
from collections.abc import Callable, Mapping, Sequence
from pathlib import Path
from typing import Any

import pandas as pd

from sourcewise.cli import terminal
from sourcewise.core.errors import InputError, listing
from sourcewise.core.showing import CONTENDERS
from sourcewise.estimator import SourceSelectionRegressor
from sourcewise.report import result_files, verdict, words
from sourcewise.report.folder import check_folder, write_result
from sourcewise.report.sheets import sheet
from sourcewise.run import views
from sourcewise.run.result import Result
from sourcewise.tables import Column, Source, as_source, find_sources
from sourcewise.tables.receipt import is_output

RANKING = "targets.csv"
SHOWN = 20
Select = Callable[[Source], SourceSelectionRegressor]
Keep = Callable[[Source], list[Column]]


def found(places: Sequence[str], out: Path) -> dict[Path, Source]:
    """Each target by its folder: `out` itself for one file, and otherwise one within it."""
    if len(places) == 1:
        try:
            return {out: as_source(places[0])}
        except InputError:
            pass  # a folder, a glob, or a fault that looking for those will name
    targets = find_sources(places)
    names = [target.name.strip("/").replace("/", "-") for target in targets]
    name, count = Counter(map(str.casefold, [RANKING, *names])).most_common(1)[0]
    if count > 1:
        raise InputError(f"Two results would be called '{name}' in {out}. Rename a target.")
    check_folder(out, filter(None, (target.location for target in targets)), [RANKING])
    return {out / name: target for name, target in zip(names, targets, strict=True)}


def one(
    select: Select, targets: Mapping[Path, Source], out: Path, keep: Keep, json: bool
) -> tuple[str, str]:
    """What to print, and no failure."""
    result = _written(select, targets[out], out, keep)
    if json:
        return terminal.to_json(terminal.selection_fields(result)), ""
    return terminal.selection(result, out), ""


def _written(select: Select, target: Source, folder: Path, keep: Keep) -> Result:
    kept = keep(target)
    fitted = select(target)
    write_result(folder, result_files(fitted.result_, fitted.forecast_, kept))
    return fitted.result_


def several(
    select: Select, targets: Mapping[Path, Source], out: Path, keep: Keep, json: bool
) -> tuple[str, str]:
    """What to print, and what failed. A target that cannot be used does not stop the others."""
    results, problems = {}, {}
    for folder, target in targets.items():
        try:
            results[folder.name] = _written(select, target, folder, keep)
        except InputError as error:
            stale = f" What is in {folder} is from an earlier run." * is_output(
                folder / "model.json"
            )
            problems[folder.name] = f"{error}{stale}"
    if not results:
        raise InputError(next(iter(problems.values())))
    results = dict(sorted(results.items(), key=lambda each: each[1].expected_mse))
    rows = [{"target": name, **_row(result)} for name, result in results.items()]
    rows += [{"target": name, "problem": why} for name, why in problems.items()]
    write_result(out, {RANKING: sheet(pd.DataFrame(rows).astype({"rows": "Int64"}))})
    fields = {name: terminal.selection_fields(result) for name, result in results.items() if json}
    text = (
        terminal.to_json({"targets": fields, "problems": problems})
        if json
        else _ranking(results, out)
    )
    failures = [f"The target '{name}' has no result: {why}" for name, why in problems.items()]
    more = f" Nor have {len(failures) - 1:,} more: see {RANKING}." * (len(failures) > 1)
    return text, "".join(failures[:1]) + more


def _ranking(results: Mapping[str, Result], out: Path) -> str:
    """What the terminal says of several targets."""
    shown, first = dict(list(results.items())[:SHOWN]), next(iter(results.values()))
    errors = (verdict.error(each, each.expected_mse) for each in shown.values())
    table = terminal.columns(
        ["target", *shown],
        ["rows", *(f"{each.target_rows:,}" for each in shown.values())],
        [f"expected {verdict.measure(first)}", *map(words.number, errors)],
        ["90% interval", *map(verdict.interval, shown.values())],
        ["in the backtest, ours is", *map(_standing, shown.values())],
        words_last=True,
    )
    little = [name for name, each in results.items() if verdict.tells_little(each)]
    whom = (
        "any of the targets" if len(little) == len(results) else words.count(len(little), "target")
    )
    return terminal.paragraphs(
        [
            f"The features tell little about {first.label} for {whom}. "
            "Each report says what labels would gain."
        ]
        * bool(little),
        [f"Predicted {verdict.wanted(first)} for {words.count(len(results), 'target')}."],
        table + [f"  and {len(results) - SHOWN:,} more"] * (len(results) > SHOWN),
        _notes(results),
        [f"Wrote {out / RANKING}, and a folder for each target."],
    )


def _notes(results: Mapping[str, Result]) -> list[str]:
    """Each once, with the targets that it is of unless those are all."""
    targets = defaultdict(list)
    for name, result in results.items():
        for note in result.notes:
            targets[note].append(name)
    lines = [
        f"Note{f' on {listing(names)}' * (len(names) < len(results))}: {note}"
        for note, names in targets.items()
    ]
    return lines[:SHOWN] + [f"{RANKING} has the other notes."] * (len(lines) > SHOWN)


def _standing(result: Result) -> str:
    if result.showing is None:
        return "not measured"
    rival, comparison = verdict.best_rival(result)
    return f"{comparison}, against {rival}"


def _row(result: Result) -> dict[str, Any]:
    (low, high), backtested = result.mse_interval, views.comparison(result)["mse"]
    return {
        "rows": result.target_rows,
        "expected_rmse": result.expected_mse**0.5,
        "expected_mse": result.expected_mse,
        "mse_low": low,
        "mse_high": high,
        **{f"{name.replace(' ', '_')}_mse": backtested[name] for name in CONTENDERS},
        "labels_gain": result.errors.rehearsal.gain if result.errors else float("nan"),
        "notes": " ".join(result.notes),
        "problem": "",
    }
