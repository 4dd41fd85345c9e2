"""The whole job in one call, on files, frames or a catalog."""

from collections.abc import Callable, Hashable, Iterable, Iterator, Mapping, Sized
from functools import partial
from os import PathLike
from pathlib import Path
from typing import Any

from sourcewise.core.collector import collector_paused
from sourcewise.core.errors import InputError
from sourcewise.core.paper_settings import PaperSettings
from sourcewise.core.shared import ALONE, Shared
from sourcewise.estimator import SourceSelectionClassifier, SourceSelectionRegressor
from sourcewise.prepare.job import Job
from sourcewise.run import pipeline
from sourcewise.run.restart import Stages
from sourcewise.run.result import Result
from sourcewise.sketch.catalog.indexing import find_with_catalogs
from sourcewise.sketch.catalog.store import Catalog
from sourcewise.sketch.scanner import Scanner
from sourcewise.sketch.workers import Progress, Workers
from sourcewise.tables import (
    as_source,
    find_sources,
    read_manifest,
    same_source,
)


def select(
    sources: Any,
    target: Any,
    label: str,
    *,
    group: str | None = None,
    weight: str | None = None,
    features: Iterable[str] | None = None,
    ignore: Iterable[str] = (),
    trust: Iterable[Hashable] = (),
    manifest: Any = None,
    allow_license: Iterable[str] | None = None,
    method: str = "auto",
    model: Any = "auto",
    random_state: int = 0,
    shortlist: int | None = None,
    paper: PaperSettings | dict[str, Any] | None = None,
    categorical: Iterable[Hashable] | None = None,
    missing: Any = None,
    scheduler: str | None = None,
    resume: str | PathLike[str] | None = None,
    progress: Progress | None = None,
    _shared: Shared = ALONE,
) -> SourceSelectionRegressor:
    """Choose among `sources` for `target`, and fit. The result also has `predictions_`.

    Parameters
    ----------
    sources : a folder, glob, file or catalog, or a list or dict of files or frames.
    target : a file or frame. If it has the column `label`, that is dropped unread.
    group : a column that splits a table into sources.
    weight : a column that says how much each source row counts.
    features, ignore : the only columns to use, and columns not to use.
    trust : sources that are always shortlisted and that the gate never rejects.
    manifest, allow_license : a table of each source's licence, and the SPDX ids to allow.
    method, model, random_state, shortlist, paper : as in `SourceSelectionRegressor`.
    categorical, missing : likewise.
    scheduler : the address of a Dask scheduler, whose workers then read the sources.
    resume : a folder in which finished steps are kept for a later run.
    progress : called with a stage's name, its steps done, and its steps in all.
    """
    fitted = SourceSelectionRegressor(
        method, model, random_state, shortlist, paper, categorical, missing
    )
    settings, target = fitted._settings(), as_source(target, "the target")
    with collector_paused(True):
        found, catalogs, notes = _shared.once(
            "found", (), partial(find_with_catalogs, sources, label)
        )
    if isinstance(manifest, str | PathLike):
        listed = as_source(manifest)
        found = [source for source in found if not same_source(source, listed)]
    job = Job(
        sources=found,
        target=target,
        label=label,
        features=None if features is None else _names(features),
        ignore=_names(ignore),
        trust=_names(trust),
        manifest=None if manifest is None else read_manifest(manifest),
        allow_license=None if allow_license is None else _names(allow_license),
        group=group,
        notes=notes,
        weight=weight,
        shared=_shared,
    )
    folder = None if resume is None else Path(resume)
    checkpoint = None if folder is None else Catalog.create(folder)
    workers = Workers(scheduler, progress)
    scanner = Scanner(workers, [*catalogs, *filter(None, [checkpoint])], checkpoint)
    with collector_paused(bool(catalogs)):
        result = pipeline.run(job, settings, scanner, Stages(folder, workers).run)
    fitted.forecast_ = result.forecast(target)  # `notes_` has its notes
    fitted.predictions_ = fitted.forecast_.predictions
    names = {str(name): name for name in sources} if isinstance(sources, Mapping) else {}
    return fitted._adopt_tables(result, names)


def select_many(
    sources: Any, targets: Any, label: str, **options: Any
) -> dict[Hashable, SourceSelectionRegressor]:
    """What `select` returns for each target, by name. Work that they have in common is done once.

    `targets` is a dict or list of files or frames, a folder or a glob. The options are `select`'s.
    """
    if isinstance(targets, Sized) and not len(targets):
        raise InputError("There are no targets. Pass a dict or list of tables, or a folder.")
    if not isinstance(targets, Mapping):
        targets = {target.name: target for target in find_sources(targets)}
    select_for, fits = selector(sources, label, len(targets), **options), {}
    for name, target in targets.items():
        try:
            fits[name] = select_for(target)
        except InputError as error:
            raise InputError(f"For the target '{name}': {error}") from error
    return fits


def selector(
    sources: Any, label: str, targets: int, **options: Any
) -> Callable[[Any], SourceSelectionRegressor]:
    """`select` for so many targets, one after another."""
    options = {k: list(v) if isinstance(v, Iterator) else v for k, v in options.items()}
    return partial(
        select, sources, label=label, **options, _shared=Shared({}) if targets > 1 else ALONE
    )


def load(path: str | PathLike[str]) -> SourceSelectionRegressor | SourceSelectionClassifier:
    """The fitted estimator that a `model.json` holds. Loading runs no code from the file."""
    result = Result.load(Path(path, "model.json") if Path(path).is_dir() else path)
    kind = SourceSelectionClassifier if result.classifier else SourceSelectionRegressor
    return kind(**result.settings)._adopt_tables(result, {})


def _names(names: Iterable[Hashable]) -> list[str]:
    return [str(names)] if isinstance(names, str | int) else [str(name) for name in names]
