"""The commands. Their docstrings are their help."""

from dataclasses import asdict
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

import typer

from sourcewise.cli import options
from sourcewise.cli.failures import emit, printable
from sourcewise.core.errors import InputError

if TYPE_CHECKING:
    from sourcewise.run.result import Result


def select(
    sources: options.Sources,
    target: options.Target,
    label: options.Label,
    out: options.Out,
    method: options.Method = "auto",
    model: options.Model = "auto",
    trust: options.Trust = None,
    group: options.Group = None,
    weight: options.Weight = None,
    keep: options.Keep = None,
    features: options.Features = None,
    ignore: options.Ignore = None,
    categorical: options.Categorical = None,
    missing: options.Missing = None,
    manifest: options.Manifest = None,
    allow_license: options.AllowLicense = None,
    ratio: options.Ratio = None,
    clip: options.Clip = None,
    shortlist: options.Shortlist = None,
    seed: options.Seed = 0,
    resume: options.Resume = None,
    scheduler: options.Scheduler = None,
    json: options.Json = False,
) -> None:
    """Choose sources, fit a model and predict the target.

    Writes predictions.csv, sources.csv, model.json and report.html. SOURCES may be a catalog.

    \b
    Examples:
      sourcewise select archive/ --target new.csv --label price --out result
      sourcewise select sales.xlsx --group city --target new.csv --label price --out result
      sourcewise select archive/ --target shops/ --keep id --label price --out results
      sourcewise select 'archive/20*.csv' --target new.csv --label price --out result \\
          --model ridge --manifest licences.csv --allow-license CC-BY-4.0,CC0-1.0
    """
    from sourcewise import api
    from sourcewise.cli import targets
    from sourcewise.cli.progress import progress_bar
    from sourcewise.report.folder import check_folder
    from sourcewise.report.predictions import kept_columns

    paper = {k: v for k, v in {"ratio": ratio, "clip_quantile": clip}.items() if v is not None}
    if paper and method != "paper":
        raise InputError("--ratio and --clip are settings of --method paper. Add it, or drop them.")
    folders, asked = targets.found(target, out), options.names(features)
    kept = partial(kept_columns, names=options.names(keep) or (), label=label, features=asked or ())
    inputs = list(filter(None, [*(each.location for each in folders.values()), manifest]))
    for folder in folders:
        check_folder(folder, inputs)
    with progress_bar() as progress:
        select_for = api.selector(
            sources,
            label,
            len(folders),
            group=group,
            weight=weight,
            features=asked,
            ignore=options.names(ignore) or (),
            categorical=options.names(categorical),
            missing=options.cells(missing),
            trust=trust or (),
            manifest=manifest,
            allow_license=options.names(allow_license),
            method=method,
            model=model,
            random_state=seed,
            shortlist=shortlist,
            paper=paper or None,
            scheduler=scheduler,
            resume=resume,
            progress=progress,
        )
        run = targets.one if out in folders else targets.several
        text, failure = run(select_for, folders, out, kept, json)
    emit(text)
    if failure:
        raise InputError(failure)


def predict(folder: options.Folder, file: options.Table, keep: options.Keep = None) -> None:
    """Predict a table with a saved model, as CSV on standard output.

    low and high are the ends of a 90% interval for each row's label.

    \b
    Example:
      sourcewise predict result more.csv > predicted.csv
    """
    from sourcewise.report.predictions import kept_columns, predictions_csv

    result = _load(folder)
    forecast = result.forecast(file)
    kept = kept_columns(file, options.names(keep) or (), result.label, result.encoding.columns)
    emit(predictions_csv(forecast.values, kept))
    for note in forecast.notes:
        typer.echo(printable(note), err=True)


def suggest(folder: options.Folder, file: options.Table, count: options.Count = 10) -> None:
    """Name the rows whose labels would help most, as CSV on standard output.

    Fill in its last column, and give it to update.

    \b
    Example:
      sourcewise suggest result new.csv -n 10 > labelled.csv
    """
    from sourcewise.report.sheets import suggestions_csv
    from sourcewise.run.labels import rows_to_label

    result = _load(folder)
    emit(suggestions_csv(result, file, rows_to_label(result, file, count)))


def update(
    folder: options.Folder, labelled: options.Labelled, out: options.Out, json: options.Json = False
) -> None:
    """Make a saved model the target's own, with a few of its labels.

    It needs no sources. Give each row once: an updated model remembers the earlier ones.

    \b
    Example:
      sourcewise update result labelled.csv --out better
      sourcewise predict better new.csv > predicted.csv
    """
    from sourcewise.cli import terminal
    from sourcewise.report import result_files
    from sourcewise.report.folder import check_folder, write_result
    from sourcewise.run.labels import updated

    check_folder(out, inputs=[labelled, _model_file(folder)])
    result = updated(_load(folder), labelled, None)
    write_result(out, result_files(result))
    emit(terminal.update_json(result) if json else terminal.update(result, out))


def evaluate(folder: options.Folder, file: options.Table, json: options.Json = False) -> None:
    """Measure a saved model's real error, once labels are known.

    Says whether the 90% interval held, and whether the model beat the sources' mean.

    \b
    Example:
      sourcewise evaluate result new_with_prices.csv
    """
    from sourcewise.cli import terminal

    result = _load(folder)
    measured = result.evaluate(file)
    emit(terminal.to_json(asdict(measured)) if json else terminal.evaluation(result, measured))


def index(
    sources: options.Sources,
    label: options.Label,
    out: options.Catalog,
    scheduler: options.Scheduler = None,
    json: options.Json = False,
) -> None:
    """Sketch sources into a catalog, for a faster select.

    Run it again to read just the new and changed files. A catalog holds sampled rows, so guard
    it as you do the sources.

    \b
    Example:
      sourcewise index archive/ --label price --out catalog
      sourcewise select catalog --target new.csv --label price --out result
    """
    from sourcewise import index as index_sources
    from sourcewise.cli import terminal
    from sourcewise.cli.progress import progress_bar

    with progress_bar() as progress:
        indexed = index_sources(sources, label, out, scheduler=scheduler, progress=progress)
    emit(terminal.to_json(asdict(indexed)) if json else terminal.indexing(indexed, out))


def demo(out: options.DemoOut = None, seed: options.Seed = 0) -> None:
    """Run the whole job on generated data. Nothing is downloaded.

    \b
    Example:
      sourcewise demo --out tour
    """
    from sourcewise.cli.demo import run

    run(out, seed)


def _load(folder: Path) -> "Result":
    from sourcewise.run.result import Result

    return Result.load(_model_file(folder))


def _model_file(folder: Path) -> Path:
    file = folder if folder.is_file() else folder / "model.json"
    if not file.exists():
        raise InputError(f"There is no {file}. Give the folder that `select --out` wrote.")
    return file


ALL = (select, predict, suggest, update, evaluate, index, demo)
