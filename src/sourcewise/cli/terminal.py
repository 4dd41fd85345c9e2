"""What the commands print. It is plain text: nothing in a name is read as markup."""

from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any

import pydantic_core
from rich.cells import cell_len, set_cell_size

from sourcewise.cli.failures import printable
from sourcewise.core.errors import not_read
from sourcewise.report import verdict, words
from sourcewise.run import views

if TYPE_CHECKING:
    import pandas as pd

    from sourcewise.run.evaluation import Evaluation
    from sourcewise.run.result import Result
    from sourcewise.sketch.catalog.indexing import Indexed

RANKED, REASONS = 5, 5
"""How many lines the terminal gives to the sources used, and to those left out."""
LEAST_RISE = 0.005
"""Of the MSE, for a column to be named."""


def selection(result: "Result", folder: Path | None) -> str:
    sources, headline = result.sources, verdict.headline(result)
    left_out = words.left_out(sources)["reason"].to_dict()
    failed = [a.detail for a in result.assumptions if not (a.held or a.name in verdict.THEORY)]
    files = "predictions.csv, sources.csv" + ", row_weights.csv" * (result.row_weights is not None)
    return paragraphs(
        *([line] for line in headline),
        _ranking(words.used(sources)),
        _reasons("Left out:", left_out, "sources.csv"),
        _comparison(result),
        [verdict.expected(result), *_leading_columns(result)],
        [verdict.labels_would_gain(result)] if result.errors and len(headline) == 1 else [],
        [f"Licences that the model rests on: {words.licenses(result.licenses)}."]
        if result.licenses
        else [],
        [f"Note: {note}" for note in dict.fromkeys([*result.notes, *failed])],
        [f"Wrote {folder / 'report.html'}, with {files} and model.json."] if folder else [],
    )


def selection_fields(result: "Result") -> dict[str, Any]:
    """For `--json`."""
    fields = "label method expected_mse mse_interval relative_mse notes assumptions dropped"
    return {
        **{field: getattr(result, field) for field in f"{fields} licenses classes".split()},
        "model": result.model_name,
        "labels_gain": result.errors and result.errors.rehearsal.gain,
        "comparison": views.comparison(result).to_dict("index"),
        "importances": views.importances(result).to_dict(),
        "sources": result.sources.reset_index().to_dict("records"),
    }


def update(result: "Result", folder: Path) -> str:
    return paragraphs(
        verdict.labels_changed(result),
        [verdict.expected(result)],
        [f"Wrote {folder / 'report.html'}, with sources.csv and model.json."],
    )


def update_json(result: "Result") -> str:
    outlook = {"expected_mse": result.expected_mse, "mse_interval": result.mse_interval}
    return to_json(result.updates[-1].model_dump() | outlook)


def evaluation(result: "Result", measured: "Evaluation") -> str:
    return paragraphs(verdict.real_error(result, measured))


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


def columns(*lines: Sequence[str], words_last: bool = False) -> list[str]:
    """Side by side: names, then numbers, which are set to the right."""
    cells = [list(map(printable, line)) for line in lines]
    widths = [max(map(cell_len, line)) for line in cells]
    numbers = range(1, len(lines) - words_last)
    return [
        "".join(
            f"  {cell:>{width}}" if at in numbers else f"  {set_cell_size(cell, width)}"
            for at, (cell, width) in enumerate(zip(row, widths, strict=True))
        ).rstrip()
        for row in zip(*cells, strict=True)
    ]


def _comparison(result: "Result") -> list[str]:
    if not (found := verdict.contenders(result)):
        return []
    names, errors, ours = zip(*found, strict=True)
    errors = verdict.measure(result), *map(words.number, errors)
    return [verdict.backtest(result), *columns(["", *names], errors, ["", *ours], words_last=True)]


def _leading_columns(result: "Result") -> list[str]:
    rises = views.importances(result)
    names = rises.index[rises > LEAST_RISE][:REASONS].tolist()
    return [f"The model relies most on {words.listing(names)}."] if names else []


def _ranking(used: "pd.DataFrame") -> list[str]:
    top, rest = used.iloc[:RANKED], used.iloc[RANKED:]
    names = ["source", *map(str, top.index)]
    weights = ["weight", *map(words.percent, top["weight"])]
    rows = ["rows", *(f"{amount:,}" for amount in top["rows"])]
    if len(rest):
        names.append(f"({len(rest):,} more)")
        weights.append(words.percent(rest["weight"].sum()))
        rows.append(f"{rest['rows'].sum():,}")
    return columns(names, weights, rows)


def _reasons(heading: str, reasons: Mapping[Any, str], where: str) -> list[str]:
    lines = [f"  {name}: {reason}" for name, reason in list(reasons.items())[:REASONS]]
    if len(reasons) > REASONS:
        lines.append(f"  and {len(reasons) - REASONS:,} more: see {where}")
    return [heading, *lines] if lines else []
