"""The update's coefficients are a posterior mean."""

import numpy as np
from hypothesis import strategies as st
from numpy.testing import assert_allclose
from scipy import special, stats

from sourcewise.auto.errors import posterior
from sourcewise.auto.errors.prior import Prior
from theory.audits.cases import audit, generators


@audit(20, rng=generators, rows=st.integers(1, 30), columns=st.integers(2, 8))
def test_update_is_the_posterior_mean(rng, rows, columns):
    """In two batches or one, they average each prior's ridge by its tempered Student evidence."""
    prior = Prior(
        variances=rng.uniform(0.01, 1, columns).tolist(),
        patterns=rng.normal(0, 0.3, (2, columns)).tolist(),
        leap=rng.uniform(0.5, 2, 2).tolist(),
        noise=rng.uniform(0.5, 2),
        noise_rows=rng.uniform(2, 20),
        row_worth=rng.uniform(0.3, 1),
        wild=8,
    )
    X = rng.normal(size=(rows, columns))
    errors = X @ rng.normal(size=columns) + rng.normal(size=rows)
    usual = np.diag(prior.variances) + np.transpose(prior.patterns) @ prior.patterns
    means, logs = [], []
    for size, sized in posterior.SIZES.items():
        for leap, leapt in posterior.LEAPS.items():
            covariance = size * usual + leap * np.diag(np.pad(prior.leap, (0, columns - 2)))
            means.append(np.linalg.solve(X.T @ X + np.linalg.inv(covariance), X.T @ errors))
            law = stats.multivariate_t(
                shape=prior.noise * (X @ covariance @ X.T + np.eye(rows)),
                df=posterior.VAGUE if leap else prior.noise_rows,
            )
            logs.append(np.log(sized * leapt) + prior.row_worth * law.logpdf(errors))

    before, half = posterior.Posterior.before(prior), rows // 2
    batches = before.seeing(X[half:], errors[half:]).seeing(X[:half], errors[:half])
    for after in (before.seeing(X, errors), batches):
        assert_allclose(after.chances, special.softmax(logs), rtol=1e-4, atol=1e-9)
        assert_allclose(after.coefficients, special.softmax(logs) @ means, rtol=1e-4, atol=1e-7)
