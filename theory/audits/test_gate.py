"""Theorem 4.4 and Lemma 4.5, on the product's gate."""

import numpy as np
from hypothesis import strategies as st

from sourcewise.core import assumptions
from sourcewise.paper.shift_gate import decide, feasible, gate_score
from theory.audits.cases import audit, generators


@audit(rng=generators, position=st.sampled_from([0, 0.5, 0.999]))
def test_gate_separates(rng, position):
    """Any τ of eq 16 keeps just the safe sources, those at the bounds too, and the run says so."""
    coefficients, upper = rng.permutation([1, *rng.integers(0, 5, 2)]), rng.integers(5, 10, 3)
    lower = upper + rng.integers(1, 3, 3)
    safe = [upper, *(upper - rng.integers(0, 5, (rng.integers(10), 3)))]
    harmful = [lower, *(lower + rng.integers(0, 5, (rng.integers(10), 3)))]
    scores = gate_score(np.array(safe + harmful, float), coefficients)
    g_safe, g_harm = coefficients @ upper, coefficients @ lower
    threshold, is_safe = g_safe + position * (g_harm - g_safe), np.arange(len(scores)) < len(safe)

    assert (feasible(scores, threshold) == is_safe).all()
    assert (decide(scores, threshold, np.zeros(len(scores), bool)) == is_safe).all()
    recorded = assumptions.gate_margin(scores, is_safe, threshold)
    assert (recorded.held, recorded.value) == (True, g_harm - g_safe)
    assert not assumptions.gate_margin(scores, is_safe, g_harm).held


@audit(scores=st.lists(st.integers(0, 9).map(float), min_size=1, max_size=20).map(np.array))
def test_feasible_sets_nest(scores):
    """Raising τ never drops a source, even from below the lowest score."""
    trusted = np.zeros(len(scores), bool)
    sets = np.array([[feasible(scores, t), decide(scores, t, trusted)] for t in range(-1, 10)])
    assert (sets[:-1] <= sets[1:]).all()
