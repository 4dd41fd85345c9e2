"""The scikit-learn estimators."""

from sourcewise.estimator.classifier import SourceSelectionClassifier
from sourcewise.estimator.regressor import SourceSelectionRegressor

__all__ = ["SourceSelectionClassifier", "SourceSelectionRegressor"]
