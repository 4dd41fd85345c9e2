"""What the commands print. It is plain text: nothing in a name is read as markup."""

from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import TYPE_CHECKING, Any

import pydantic_core
from rich.cells import cell_len, set_cell_size

from sourcewise.cli.failures import printable
from sourcewise.core.errors import not_read
from sourcewise.report import words

if TYPE_CHECKING:
    import pandas as pd

    from sourcewise.run.records import Evaluation
    from sourcewise.run.result import Result
    from sourcewise.sketch.catalog.indexing import Indexed

RANKED, REASONS = 8, 5
"""How many lines the terminal gives to the sources used, and to those left out."""


def selection(result: "Result", folder: Path | None) -> str:
    sources = result.sources
    left_out = words.left_out(sources)["reason"].to_dict()
    return paragraphs(
        [words.recommendation(sources, result.label)],
        _ranking(words.used(sources)),
        _reasons("Left out:", left_out, "sources.csv"),
        _outlook(result),
        [words.labels_would_gain(result)] if result.errors else [],
        [f"Note: {note}" for note in result.notes],
        [f"Wrote {folder / 'report.html'}, with predictions.csv, sources.csv and model.json."]
        if folder
        else [],
    )


def selection_json(result: "Result") -> str:
    fields = (
        "label method expected_mse mse_interval relative_mse notes assumptions dropped licenses"
    )
    summary = {field: getattr(result, field) for field in fields.split()}
    sources = result.sources.reset_index().to_dict("records")
    gain = result.errors and result.errors.rehearsal.gain
    return to_json({**summary, "model": result.model_name, "labels_gain": gain, "sources": sources})


def update(result: "Result", folder: Path) -> str:
    return paragraphs(
        words.labels_changed(result),
        [_expected(result)],
        [f"Wrote {folder / 'report.html'}, with sources.csv and model.json."],
    )


def update_json(result: "Result") -> str:
    outlook = {"expected_mse": result.expected_mse, "mse_interval": result.mse_interval}
    return to_json(result.updates[-1].model_dump() | outlook)


def evaluation(measured: "Evaluation") -> str:
    verdict = "held" if measured.covered else "did not hold"
    lines = [
        f"Real MSE: {words.number(measured.mse)} over {words.count(measured.rows, 'row')} "
        f"(root mean square {words.number(measured.mse**0.5)}).",
        f"The 90% interval ({words.span(measured.low, measured.high)}) {verdict}.",
    ]
    if not measured.covered:
        lines[-1] += f" The error is {'above' if measured.mse > measured.high else 'below'} it."
    if measured.unlabelled:
        lines.append(f"Left out {words.count(measured.unlabelled, 'row')} without a label.")
    return paragraphs(lines)


def indexing(indexed: "Indexed", catalog: Path) -> str:
    counts = f"{indexed.read:,} read, {indexed.unchanged:,} unchanged, {indexed.removed:,} removed"
    return paragraphs(
        [f"Indexed {catalog}: {counts}."],
        _reasons("Not usable:", indexed.problems, "--json"),
        [f"Note: {note}" for note in not_read(indexed.passed_over)],
    )


def to_json(fields: Mapping[str, Any]) -> str:
    """Strict JSON, where a number that is infinite or unknown is null."""
    return pydantic_core.to_json(fields, inf_nan_mode="null", ensure_ascii=True).decode() + "\n"


def paragraphs(*blocks: Iterable[str]) -> str:
    texts = ["".join(f"{printable(line)}\n" for line in block) for block in blocks]
    return "\n".join(filter(None, texts))


def _ranking(used: "pd.DataFrame") -> list[str]:
    top, rest = used.iloc[:RANKED], used.iloc[RANKED:]
    names = ["source", *map(printable, top.index)]
    weights = ["weight", *map(words.percent, top["weight"])]
    rows = ["rows", *(f"{amount:,}" for amount in top["rows"])]
    if len(rest):
        names.append(f"({len(rest):,} more)")
        weights.append(words.percent(rest["weight"].sum()))
        rows.append(f"{rest['rows'].sum():,}")
    width = max(map(cell_len, names))
    return [
        f"  {set_cell_size(name, width)}  {weight:>6}  {amount:>9}"
        for name, weight, amount in zip(names, weights, rows, strict=True)
    ]


def _reasons(heading: str, reasons: Mapping[Any, str], where: str) -> list[str]:
    lines = [f"  {name}: {reason}" for name, reason in list(reasons.items())[:REASONS]]
    if len(reasons) > REASONS:
        lines.append(f"  and {len(reasons) - REASONS:,} more: see {where}")
    return [heading, *lines] if lines else []


def _expected(result: "Result") -> str:
    expected, interval = words.number(result.expected_mse), words.span(*result.mse_interval)
    return f"Expected MSE: {expected} (90% interval: {interval})."


def _outlook(result: "Result") -> list[str]:
    lines = [_expected(result)]
    if result.relative_mse is not None:
        lines.append(f"Backtested MSE against pooling: {words.comparison(result.relative_mse)}.")
    if failed := [assumption.name for assumption in result.assumptions if not assumption.held]:
        lines.append(f"Assumptions that did not hold: {', '.join(failed)}.")
    if result.licenses:
        lines.append(f"Licences that the model rests on: {words.licenses(result.licenses)}.")
    return lines
