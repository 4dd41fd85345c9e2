"""The regressor, which is also what `select` returns."""

from collections.abc import Hashable, Iterable
from typing import Any, Self

import numpy as np
from sklearn.base import RegressorMixin
from sklearn.utils.metaestimators import available_if
from sklearn.utils.validation import check_is_fitted

from sourcewise.core.moments import Array
from sourcewise.estimator.arguments import numbers, one_table
from sourcewise.estimator.base import SourceSelection
from sourcewise.run.labels import read_labels
from sourcewise.run.records import Forecast


class SourceSelectionRegressor(RegressorMixin, SourceSelection):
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
    comparison_ : its backtested error beside the mean's, pooled ridge's and pooled trees'.
    importances_ : the columns, by how much the held-out error needs them.
    row_weights_ : for `method="paper"`, each source row's importance weight.
    notes_, assumptions_ : what to know of this run, and which hypotheses held in it.
    result_ : all of the above and the model, as plain data.
    """

    predictions_: Array
    """Set by `select`: one for each row of the target."""
    forecast_: Forecast
    """Likewise, with their 90% intervals."""

    def fit(
        self,
        X: Any,
        y: Any = None,
        groups: Any = None,
        X_target: Any = None,
        trust: Iterable[Hashable] = (),
        sample_weight: Any = None,
    ) -> Self:
        """Fit on the rows of `X`, whose sources are `groups`, for the rows of `X_target`.

        Without `groups` all rows are one source, and without `X_target` they stand in for the
        target. The gate never rejects a group in `trust`. Rows without a label are left out, as
        are those whose `sample_weight` is 0.
        """
        one_table(X, y, type(self).__name__)
        self.__dict__.pop("classes_", None)
        label = getattr(y, "name", None)
        return self._fit(X, numbers(y), label, groups, X_target, trust, sample_weight)

    def predict(self, X: Any) -> Array:
        """A prediction for each row. Columns that have names are matched by them."""
        check_is_fitted(self)
        return self.result_.predict(self._like_training(X, "X"))

    def predict_interval(self, X: Any, level: float = 0.9) -> Array:
        """Where each row's label will lie with this probability: an array of (low, high)."""
        check_is_fitted(self)
        return self.result_.predict_interval(self._like_training(X, "X"), level)

    def update(self, X: Any, y: Any = None) -> Self:
        """A new estimator that has also learnt from these labelled rows of the target.

        Without `y`, the labels are a column of `X`. Give each row once: earlier ones still count.
        """
        check_is_fitted(self)
        return self._updated(X, None if y is None else self._numbers([y] if np.isscalar(y) else y))

    @available_if(lambda self: hasattr(self, "classes_"))
    def predict_proba(self, X: Any) -> Array:
        """Each row's probability of each of `classes_`, if `select` found two."""
        second = self.result_.predict(self._like_training(X, "X"))
        return np.column_stack([1 - second, second])

    def score(self, X: Any, y: Any, sample_weight: Any = None) -> float:
        """R², which for two classes is that of the probabilities."""
        check_is_fitted(self)
        return float(super().score(X, self._numbers(y), sample_weight))

    def _numbers(self, y: Any) -> Array:
        return read_labels(self.result_, y) if self.result_.classes else numbers(y, fewest=0)
