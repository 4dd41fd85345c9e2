"""What a user of scikit-learn would fit to all the rows, with no selection."""

from typing import Any

import lightgbm
import numpy as np
from scipy.special import softmax
from sklearn.linear_model import LogisticRegression, Ridge
from sklearn.model_selection import GroupKFold
from sklearn.preprocessing import StandardScaler

from experiments.settings import Array


def converged_ratios(X: Array, X_target: Array) -> Array:
    """The odds of a converged logistic regression of target against source, with mean 1."""
    rows = StandardScaler().fit_transform(np.vstack([X, X_target]))
    is_target = np.arange(len(rows)) >= len(X)
    classifier = LogisticRegression(solver="newton-cholesky", tol=1e-8).fit(rows, is_target)
    return len(X) * softmax(classifier.decision_function(rows[: len(X)]))


def pooled_ridge(X: Array, y: Array, weights: Array | None = None) -> Ridge:
    """Ridge with an intercept and scikit-learn's default penalty."""
    return Ridge().fit(X, y, sample_weight=weights)


def tuned_lightgbm(X: Array, y: Array, groups: np.ndarray) -> lightgbm.Booster:
    """LightGBM as it is usually tuned: the rounds by five folds of sources, then a fit on all."""
    settings = {"learning_rate": 0.05, "feature_fraction": 0.8, "verbose": -1}
    settings |= {"deterministic": True, "force_col_wise": True}
    folds = list(GroupKFold(min(5, len(np.unique(groups)))).split(X, groups=groups))
    stop = lightgbm.early_stopping(50, verbose=False)
    errors: Any = lightgbm.cv(settings, lightgbm.Dataset(X, y), 2000, folds, callbacks=[stop])
    return lightgbm.train(settings, lightgbm.Dataset(X, y), len(errors["valid l2-mean"]))
