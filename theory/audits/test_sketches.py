"""Exact risks from moments, against the rows themselves."""

import numpy as np
from numpy.testing import assert_allclose

from sourcewise.core.moments import Moments
from sourcewise.core.pool import SAMPLE_ROWS
from sourcewise.run.pipeline import pool_of
from theory.audits.cases import audit, generators, mixed_sources


@audit(sources=mixed_sources, rng=generators)
def test_moments_give_exact_risks(sources, rng):
    """Any linear model's risk from moments is its risk on the rows, per source and mixed."""
    coefficients, intercept = rng.normal(size=sources.X[0].shape[1]), rng.normal()
    for X, y, _ in sources.tables:
        sketched = Moments.of(np.column_stack([X, y])).risk(coefficients, intercept)
        assert_allclose(sketched, np.mean((y - X @ coefficients - intercept) ** 2))

    stack = Moments.stack([Moments.of(np.column_stack([X, y]), w) for X, y, w in sources.tables])
    mixed = stack.mix(sources.mixture).risk(coefficients, intercept)
    assert_allclose(mixed, sources.mixture @ sources.risks(coefficients, intercept))


@audit(examples=4, rng=generators)
def test_sketches_give_exact_risks(rng):
    """So it is for real sketches, of tables that have missing cells and outrun their samples."""
    rows = 2 * (SAMPLE_ROWS + 200)
    X, groups = rng.normal(5, 2, (rows, 3)), np.arange(rows) % 2
    X[groups == 1] += 3
    y = X @ rng.normal(size=3) + rng.normal(size=rows)
    X[rng.random(X.shape) < 0.1] = np.nan
    pool = pool_of(X, y, groups, X[:50])
    coefficients = rng.normal(size=len(pool.features))
    for source in pool.sources:
        encoded, labels = source.read()
        assert len(labels) == source.rows > len(source.y)
        on_rows = np.mean((labels - encoded @ coefficients) ** 2)
        assert_allclose(source.moments.risk(coefficients, 0.0), on_rows)
