"""Theorem 4.1, on the product's score and ranking."""

import numpy as np
import pandas as pd
from hypothesis import strategies as st

from sourcewise.paper.diagnose import Diagnosis
from sourcewise.paper.mix import top_ranked
from sourcewise.paper.score import composite_score, rank
from theory.audits.cases import audit, generators


@audit(rng=generators, sources=st.integers(2, 50), error=st.sampled_from([0, 0.01, 0.3]))
def test_regret_is_within_the_bound(rng, sources, error):
    """With every error at its bound, J is in the sandwich and regret is at most 2(ε_tot + ξ)."""
    coefficients, terms = np.append(1, rng.exponential(size=3)), rng.uniform(size=(sources, 4))
    bounds, misfit = error * rng.uniform(size=4), error * rng.uniform()
    signs = rng.choice([-1, 1], sources)
    excess = terms @ coefficients - signs * misfit
    scores = composite_score(*(terms + signs[:, None] * bounds).T, *coefficients[1:])
    table = pd.DataFrame({"score": scores, "kept": True}).rename_axis("source")
    chosen = [*np.flatnonzero(rank(scores) == 1), *top_ranked(Diagnosis(table, 1, 1, 1), 1)]

    bound = bounds @ coefficients + misfit + 1e-12
    assert np.abs(scores - excess).max() <= bound
    assert excess[chosen].max() - excess.min() <= 2 * bound
