"""The classifier: the regressor's prediction of a label of 0 or 1 is a probability."""

from collections.abc import Hashable, Iterable
from typing import Any, Self

import numpy as np
import pandas as pd
from sklearn.base import ClassifierMixin
from sklearn.utils import Tags
from sklearn.utils.validation import check_is_fitted, column_or_1d

from sourcewise.core.errors import InputError, listing
from sourcewise.core.moments import Array
from sourcewise.estimator.arguments import one_table
from sourcewise.estimator.base import SourceSelection
from sourcewise.run.labels import as_classifier


class SourceSelectionClassifier(ClassifierMixin, SourceSelection):
    """A classifier of two classes for one unlabelled target, trained on the sources that suit it.

    Its settings and attributes are those of `SourceSelectionRegressor`. Each MSE among them is
    the Brier score.
    """

    def fit(
        self,
        X: Any,
        y: Any = None,
        groups: Any = None,
        X_target: Any = None,
        trust: Iterable[Hashable] = (),
        sample_weight: Any = None,
    ) -> Self:
        """As the regressor's. `y` holds two classes, of any type."""
        one_table(X, y, type(self).__name__)
        label, y = getattr(y, "name", None), column_or_1d(_cells(y), warn=True)
        self.classes_ = _two_classes(y)
        self._fit(X, self._numbers(y), label, groups, X_target, trust, sample_weight)
        self.result_ = as_classifier(self.result_, self.classes_.tolist())
        return self

    def predict_proba(self, X: Any) -> Array:
        """Each row's probability of each of `classes_`."""
        check_is_fitted(self)
        second = self.result_.predict(self._like_training(X, "X"))
        return np.column_stack([1 - second, second])

    def predict(self, X: Any) -> np.ndarray:
        """Each row's likelier class."""
        likelier = self.predict_proba(X).argmax(axis=1)
        return self.classes_[likelier]

    def update(self, X: Any, y: Any = None) -> Self:
        """As the regressor's."""
        check_is_fitted(self)
        return self._updated(X, None if y is None else self._numbers(np.ravel(_cells(y))))

    def _numbers(self, y: np.ndarray) -> Array:
        places = pd.Index(self.classes_, dtype=object).get_indexer(pd.Index(y, dtype=object))
        if len(unknown := y[(places < 0) & ~pd.isna(y)]):
            known = listing(list(map(str, self.classes_)))
            raise InputError(f"y holds '{unknown[0]}', where the classes are {known}.")
        return np.where(places < 0, np.nan, places)

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.classifier_tags.multi_class = False
        return tags


def _cells(y: Any) -> np.ndarray:
    """NumPy would spell a blank among words as 'nan'."""
    return (
        pd.Series(y).to_numpy()
        if isinstance(y, list | tuple) and np.ndim(y) == 1
        else np.asarray(y)
    )


def _two_classes(y: np.ndarray) -> np.ndarray:
    classes = pd.Index(y[~pd.isna(y)]).infer_objects().unique()
    if len(classes) > 2:
        continuous = classes.dtype.kind == "f" and (classes % 1 != 0).any()
        raise InputError(
            f"Only binary classification is supported, and y has {len(classes):,} "
            + (
                "continuous values. Use SourceSelectionRegressor."
                if continuous
                else f"classes: {listing(list(map(str, classes)))}. Merge some."
            )
        )
    if len(classes) < 2:
        raise InputError(
            f"y has {len(classes)} class{'es' * (not len(classes))}, and two are needed."
        )
    return np.asarray(
        classes.sort_values(key=None if classes.dtype != object else lambda c: c.astype(str))
    )
