"""The scikit-learn estimator."""

import warnings
from collections.abc import Hashable, Iterable, Mapping
from contextlib import suppress
from copy import copy
from datetime import date, time, timedelta
from numbers import Integral
from os import PathLike
from pathlib import Path
from typing import Any, Self
from uuid import uuid4

import numpy as np
import pandas as pd
from scipy.sparse import issparse
from sklearn.base import BaseEstimator, RegressorMixin
from sklearn.utils import (
    Tags,
    check_array,
    check_consistent_length,
    check_random_state,
    estimator_html_repr,
)
from sklearn.utils.validation import check_is_fitted, column_or_1d, validate_data

from sourcewise.core.collector import collector_paused
from sourcewise.core.errors import InputError
from sourcewise.core.moments import Array, Index
from sourcewise.core.paper_settings import PaperSettings
from sourcewise.core.settings import Settings
from sourcewise.prepare.arrays import NO_GROUPS, column_names, job_of
from sourcewise.prepare.schema import declared
from sourcewise.run import labels, pipeline
from sourcewise.run.records import Forecast
from sourcewise.run.result import Result
from sourcewise.sketch.scanner import Scanner
from sourcewise.tables.numbers import widened
from sourcewise.tables.words import spell

TEXTUAL = (str, date, time, timedelta)
"""Cells of an array that the reader must type."""


class SourceSelectionRegressor(RegressorMixin, BaseEstimator):
    """A regressor for one unlabelled target, trained on the sources that suit it.

    Parameters
    ----------
    method : "auto" backtests on the sources; "paper" is Algorithm 1 with its fixed score.
    model : "auto", "ridge", "boosted", or a scikit-learn regressor that takes `sample_weight`.
        "auto" blends ridge and trees, and is ridge for `method="paper"`.
    random_state : seeds the method and the model.
    shortlist : the most sources that get full diagnostics: by default 2,000, or 200 for ridge.
    paper : a `PaperSettings`, or a dict of its fields, for `method="paper"`.
    categorical : columns to read as categories, whatever their cells.
    missing : cells that stand for a missing one: a list for every column, or a dict by column.

    Attributes
    ----------
    sources_ : a row for every source: weight, kept, reason, gate, score, ess and more.
    mse_interval_ : a 90% interval for the target's MSE, around `expected_mse_`.
    notes_, assumptions_ : what to know of this run, and which hypotheses held in it.
    result_ : all of the above and the model, as plain data.
    """

    predictions_: Array
    """Set by `select`: one for each row of the target."""
    forecast_: Forecast
    """Likewise, with their 90% intervals."""

    def __init__(
        self,
        method: str = "auto",
        model: Any = "auto",
        random_state: int | np.random.RandomState | None = 0,
        shortlist: int | None = None,
        paper: PaperSettings | dict[str, Any] | None = None,
        categorical: Iterable[Hashable] | None = None,
        missing: Any = None,
    ) -> None:
        self.method = method
        self.model = model
        self.random_state = random_state
        self.shortlist = shortlist
        self.paper = paper
        self.categorical = categorical
        self.missing = missing

    def fit(
        self,
        X: Any,
        y: Any,
        groups: Any = None,
        X_target: Any = None,
        trust: Iterable[Hashable] = (),
    ) -> Self:
        """Fit on the rows of `X`, whose sources are `groups`, for the rows of `X_target`.

        Without `groups` all rows are one source, and without `X_target` they stand in for the
        target. The gate never rejects a group in `trust`. Rows without a label are left out.
        """
        settings, label = self._settings(by_position=not _is_frame(X)), getattr(y, "name", None)
        validate_data(self, X, y, skip_check_array=True)
        X = X if _is_frame(X) else _array(X, ensure_min_samples=2)
        y = _labels(y)
        check_consistent_length(X, y)
        self._columns = column_names(X)
        self.n_features_in_ = X.shape[1]
        target = None if X_target is None else self._like_training(X_target, "X_target")
        trust = [trust] if isinstance(trust, str | int) else trust
        label = label if isinstance(label, str) else "y"
        if groups is None:
            warnings.warn(NO_GROUPS, stacklevel=2)
        with collector_paused(settings.model == "ridge"):
            job, names = job_of(X, y, groups, target, trust, label, declared(settings))
            result = pipeline.run(
                job, settings, Scanner.in_memory(job.sources, settings.most_sources)
            )
        return self._adopt(result, names)

    def predict(self, X: Any) -> Array:
        """A prediction for each row. The columns of a frame or file are matched by name."""
        check_is_fitted(self)
        return self.result_.predict(self._like_training(X, "X"))

    def predict_interval(self, X: Any, level: float = 0.9) -> Array:
        """Where each row's label will lie with this probability: an array of (low, high)."""
        check_is_fitted(self)
        return self.result_.predict_interval(self._like_training(X, "X"), level)

    def rows_to_label(self, X: Any, n: int = 10) -> Index:
        """Positions in `X` of the `n` rows whose labels would help most, the most useful first."""
        check_is_fitted(self)
        return labels.rows_to_label(self.result_, self._like_training(X, "X"), n)

    def update(self, X: Any, y: Any = None) -> Self:
        """A new estimator that has also learnt from these labelled rows of the target.

        Without `y`, the labels are a column of `X`. Give each row once: earlier ones still count.
        """
        check_is_fitted(self)
        y = None if y is None else _labels([y] if np.isscalar(y) else y, fewest=0)
        better = copy(self)
        better.result_ = result = labels.updated(self.result_, self._like_training(X, "X"), y)
        better.mse_interval_, better.expected_mse_ = result.mse_interval, result.expected_mse
        for stale in ("predictions_", "forecast_"):
            better.__dict__.pop(stale, None)
        for note in result.updates[-1].warnings:
            warnings.warn(note, stacklevel=2)
        return better

    def save(self, path: str | PathLike[str]) -> None:
        """Write `model.json`, for `sourcewise.load`. A failure leaves an earlier file whole."""
        check_is_fitted(self)
        text, draft = self.result_.to_json(), Path(f"{path}.{uuid4().hex}")
        try:
            draft.write_text(text, encoding="utf-8")
            draft.replace(path)
        finally:
            draft.unlink(missing_ok=True)

    def _settings(self, by_position: bool = False) -> Settings:
        """An array's columns are named by their positions."""

        def name(column: Hashable) -> str:
            return f"x{column}" if by_position and isinstance(column, Integral) else str(column)

        values = self.get_params(deep=False) | {"paper": self.paper or PaperSettings()}
        values["categorical"] = list(map(name, _listed(self.categorical)))
        values["missing"] = (
            {name(column): _cells(cells) for column, cells in self.missing.items()}
            if isinstance(self.missing, Mapping)
            else _cells(self.missing)
        )
        if self.random_state is None or isinstance(self.random_state, np.random.RandomState):
            values["random_state"] = check_random_state(self.random_state).randint(2**31 - 1)
        plain = {k: v.item() if isinstance(v, np.generic) else v for k, v in values.items()}
        return Settings.checked(**plain)

    def _like_training(self, X: Any, name: str) -> Any:
        """Where either side has no column names, columns are matched by position."""
        if isinstance(X, str | PathLike) or (_is_frame(X) and self._columns is not None):
            return X
        X = _array(X)
        if X.shape[1] != self.n_features_in_:
            raise InputError(
                f"{name} has {X.shape[1]} features, but {type(self).__name__} is expecting "
                f"{self.n_features_in_} features as input."
            )
        return X if self._columns is None else pd.DataFrame(X, columns=self._columns, copy=False)

    def _adopt(self, result: Result, names: Mapping[str, Hashable]) -> Self:
        """Take on a result, with its sources under the names that the user gave them."""
        given = [names.get(str(name), name) for name in result.source_names]
        if all(type(name) is int for name in given):
            result = result.model_copy(update={"source_names": given})
        self.result_ = result
        self.sources_ = result.sources.set_axis(pd.Index(given, name="source", tupleize_cols=False))
        if any(not isinstance(name, str) for name in given):
            with suppress(TypeError):  # names of mixed types have no order
                self.sources_ = self.sources_.sort_index()
        self.mse_interval_, self.expected_mse_ = result.mse_interval, result.expected_mse
        self.notes_, self.assumptions_ = result.notes, result.assumptions
        return self

    def _adopt_tables(self, result: Result, names: Mapping[str, Hashable]) -> Self:
        """Take on a result that was not fitted on an `X`: select's, or a saved one."""
        self._columns = list(result.inputs)
        self.feature_names_in_ = np.array(self._columns, dtype=object)
        self.n_features_in_ = len(result.inputs)
        return self._adopt(result, names)

    def __sklearn_is_fitted__(self) -> bool:
        return hasattr(self, "result_")

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.input_tags.allow_nan = tags.input_tags.sparse = True
        return tags

    def _repr_html_(self) -> str:
        """What a notebook shows: the report once fitted, and scikit-learn's diagram until then."""
        if not self.__sklearn_is_fitted__():
            return estimator_html_repr(self)
        from sourcewise.report import notebook_html

        return notebook_html(self.result_)

    def _repr_mimebundle_(self, **_: Any) -> dict[str, str]:
        return {"text/plain": repr(self), "text/html": self._repr_html_()}


def _listed(items: Any) -> list[Any]:
    return [] if items is None else list(items) if pd.api.types.is_list_like(items) else [items]


def _cells(values: Any) -> list[str]:
    return [spell(value) or "" for value in _listed(values)]


def _is_frame(X: Any) -> bool:
    return hasattr(X, "columns")


def _array(X: Any, **limits: int) -> np.ndarray:
    """An array of numbers, or of objects if some of its columns are text."""
    X = X.toarray() if issparse(X) else X
    kind = getattr(getattr(X, "dtype", None), "kind", "O")
    if kind in "OU" and any(isinstance(cell, TEXTUAL) for cell in np.asarray(X, dtype=object).flat):
        return check_array(X, dtype=object, ensure_all_finite=False, **limits)
    return check_array(X, dtype=[np.float64, np.float32], ensure_all_finite=False, **limits)


def _labels(y: Any, fewest: int = 1) -> Array:
    floats = [np.float64, np.float32]
    try:
        y = check_array(
            y,
            ensure_2d=False,
            dtype=floats,
            ensure_all_finite=False,
            ensure_min_samples=fewest,
            input_name="y",
        )
    except (TypeError, ValueError) as error:
        raise InputError(f"y must hold numbers: {error}") from error
    return column_or_1d(widened(y), warn=True)
