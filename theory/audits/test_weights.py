"""Eq 2 and assumption (iii), on each of the product's ratio estimators."""

import numpy as np
from hypothesis import strategies as st
from numpy.testing import assert_allclose

from sourcewise.paper import ratios
from theory.audits.cases import audit, generators


@audit(
    examples=12,
    rng=generators,
    shift=st.sampled_from([0, 1, 1000]),
    clip=st.sampled_from([None, 0.5, 0.99]),
)
def test_weights_are_non_negative_with_mean_one(rng, shift, clip):
    """Every estimator's weights are non-negative with mean 1, clipped or not, overlap or not."""
    features = rng.integers(1, 5)
    source = rng.normal(size=(rng.integers(5, 80), features))
    target = rng.normal(shift, 1, (rng.integers(5, 80), features))
    for estimator in ratios.ESTIMATORS.values():
        weights = ratios.estimate(source, target, estimator, clip).weights
        assert weights.min() >= 0
        assert_allclose(weights.mean(), 1)


@audit(examples=4, rng=generators)
def test_weights_carry_the_source_to_the_target(rng):
    """Each estimator's weights close most of the gap from the source's mean to the target's."""
    source, target = rng.normal(0, 1, (600, 2)), rng.normal(0.6, 1, (600, 2))
    for estimator in ratios.ESTIMATORS.values():
        weights = ratios.estimate(source, target, estimator).weights
        before, after = (np.average(source, 0, w) - target.mean(axis=0) for w in (None, weights))
        assert np.linalg.norm(after) < np.linalg.norm(before) / 2
