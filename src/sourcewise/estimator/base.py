"""What the regressor and the classifier share."""

import warnings
from collections.abc import Hashable, Iterable, Iterator, Mapping
from contextlib import suppress
from copy import copy
from numbers import Integral
from os import PathLike
from pathlib import Path
from typing import Any, Self
from uuid import uuid4

import numpy as np
import pandas as pd
from sklearn.base import BaseEstimator
from sklearn.utils import (
    Tags,
    check_consistent_length,
    check_random_state,
    estimator_html_repr,
)
from sklearn.utils.validation import check_is_fitted, validate_data

from sourcewise.core.collector import collector_paused
from sourcewise.core.errors import InputError
from sourcewise.core.moments import Array, Index
from sourcewise.core.paper_settings import PaperSettings
from sourcewise.core.settings import Settings
from sourcewise.estimator.arguments import (
    are_records,
    array,
    cells,
    is_frame,
    listed,
    row_weights,
    warn_of_absent_keys,
)
from sourcewise.prepare.arrays import NO_GROUPS, column_names, job_of
from sourcewise.prepare.schema import declared
from sourcewise.run import labels, pipeline
from sourcewise.run.result import Result
from sourcewise.run.views import comparison, importances
from sourcewise.sketch.scanner import Scanner
from sourcewise.tables import column_key
from sourcewise.tables.source import is_records


class SourceSelection(BaseEstimator):
    """Its settings and attributes are those of `SourceSelectionRegressor`."""

    classes_: np.ndarray
    """If the label has two. The regressor that `select` gives predicts the second's probability."""
    row_weights_: Any
    """From `method="paper"`."""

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

    @property
    def comparison_(self) -> pd.DataFrame:
        """The backtested error of this model and its rivals, and how often it beat each."""
        check_is_fitted(self)
        return comparison(self.result_)

    @property
    def importances_(self) -> pd.Series:
        """By column: the share by which the held-out MSE rises when it is shuffled."""
        check_is_fitted(self)
        given = {column_key(name): name for name in self._columns or ()}
        return importances(self.result_).rename(lambda name: given.get(column_key(name), name))

    def rows_to_label(self, X: Any, n: int = 10) -> Index:
        """Positions in `X` of the `n` rows whose labels would help most, the most useful first."""
        check_is_fitted(self)
        return labels.rows_to_label(self.result_, self._like_training(X, "X"), n)

    def save(self, path: str | PathLike[str]) -> None:
        """Write `model.json`, for `sourcewise.load`. A failure leaves an earlier file whole."""
        check_is_fitted(self)
        text, draft = self.result_.to_json(), Path(f"{path}.{uuid4().hex}")
        try:
            draft.write_text(text, encoding="utf-8")
            draft.replace(path)
        finally:
            draft.unlink(missing_ok=True)

    def _fit(
        self,
        X: Any,
        y: Array,
        label: object,
        groups: Any,
        X_target: Any,
        trust: Iterable[Hashable],
        sample_weight: Any,
    ) -> Self:
        """`y` has been made numbers, and `label` is the name that it had, if any."""
        X = pd.DataFrame(X) if is_records(X) else X
        settings = self._settings(by_position=not is_frame(X))
        validate_data(self, X, y, skip_check_array=True)
        X = X if is_frame(X) else array(X, ensure_min_samples=2)
        check_consistent_length(X, y)
        weights = None if sample_weight is None else row_weights(sample_weight, len(y))
        self._columns = column_names(X)
        self.n_features_in_ = X.shape[1]
        target = None if X_target is None else self._like_training(X_target, "X_target")
        trust = [trust] if isinstance(trust, str | int) else trust
        label = label if isinstance(label, str) else "y"
        if groups is None:
            warnings.warn(NO_GROUPS, stacklevel=3)
        with collector_paused(settings.model == "ridge"):
            job, names = job_of(X, y, groups, target, trust, label, declared(settings), weights)
            result = pipeline.run(
                job, settings, Scanner.in_memory(job.sources, settings.most_sources)
            )
        self._adopt(result, names)
        if result.row_weights is not None:
            rows = result.row_weights.index.get_level_values("row")
            self.row_weights_ = np.bincount(rows, result.row_weights, len(y))
        return self

    def _updated(self, X: Any, y: Array | None) -> Self:
        better = copy(self)
        better.result_ = result = labels.updated(self.result_, self._like_training(X, "X"), y)
        better.mse_interval_, better.expected_mse_ = result.mse_interval, result.expected_mse
        for stale in ("predictions_", "forecast_"):
            better.__dict__.pop(stale, None)
        for note in result.updates[-1].warnings:
            warnings.warn(note, stacklevel=3)
        return better

    def _settings(self, by_position: bool = False) -> Settings:
        """An array's columns are named by their positions."""

        def name(column: Hashable) -> str:
            return f"x{column}" if by_position and isinstance(column, Integral) else str(column)

        values = self.get_params(deep=False) | {"paper": self.paper or PaperSettings()}
        values["categorical"] = list(map(name, listed(self.categorical)))
        values["missing"] = (
            {name(column): cells(held) for column, held in self.missing.items()}
            if isinstance(self.missing, Mapping)
            else cells(self.missing)
        )
        if self.random_state is None or isinstance(self.random_state, np.random.RandomState):
            values["random_state"] = check_random_state(self.random_state).randint(2**31 - 1)
        plain = {k: v.item() if isinstance(v, np.generic) else v for k, v in values.items()}
        return Settings.checked(**plain)

    def _like_training(self, X: Any, name: str) -> Any:
        """Where either side has no column names, columns are matched by position."""
        if are_records(X := list(X) if isinstance(X, Iterator) else X, name):
            warn_of_absent_keys(X, self._columns or ())
            return X
        if isinstance(X, str | PathLike) or (is_frame(X) and self._columns is not None):
            return X
        X = array(X)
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
        self.row_weights_ = result.row_weights
        return self

    def _adopt_tables(self, result: Result, names: Mapping[str, Hashable]) -> Self:
        """Take on a result that was not fitted on an `X`: select's, or a saved one."""
        self._columns = list(result.inputs)
        self.feature_names_in_ = np.array(self._columns, dtype=object)
        self.n_features_in_ = len(result.inputs)
        if result.classes:
            self.classes_ = np.array(result.classes)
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
