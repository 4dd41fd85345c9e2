import numpy as np
import pytest

from sourcewise.core import assumptions
from sourcewise.paper import shift_gate

SCORES = np.array([1.0, 2.0, 3.0, np.inf])
NOBODY = np.zeros(4, dtype=bool)


def test_the_score_is_eq_14_and_a_failure_is_infinite():
    diagnostics = np.array([[1, 2, 3], [np.inf, 0, 0], [0, np.nan, 0]])
    assert shift_gate.gate_score(diagnostics, (0, 10, 100)).tolist() == [320, np.inf, np.inf]
    assert shift_gate.spread(np.array([[1, 3], [np.inf, 1]])).tolist() == [1, np.inf]


@pytest.mark.parametrize(
    ("threshold", "trusted", "kept"),
    [
        (2, NOBODY, [0, 1]),
        (np.inf, NOBODY, [0, 1, 2]),
        (0.5, NOBODY, [0]),
        (1, SCORES == 3, [0, 2]),
        (0.5, SCORES == 3, [2]),
    ],
)
def test_decisions(threshold, trusted, kept):
    assert np.flatnonzero(shift_gate.decide(SCORES, threshold, trusted)).tolist() == kept


def test_calibration_ignores_failures():
    assert shift_gate.calibrate(SCORES, 0.75) == 2.5
    assert shift_gate.calibrate(SCORES[3:], 0.75) == np.inf


def test_the_reason_names_the_largest_term():
    assert "a few of its rows" in shift_gate.reason(np.array([2, 1, 1]), (1, 1, 5), 1)


@pytest.mark.parametrize(
    ("kept", "threshold", "held", "value"),
    [
        (SCORES < 3, 2.5, True, 1),
        (SCORES < 4, 3.5, True, 0.5),
        (SCORES < 2, 0.5, False, 1),
        (SCORES == 3, 0.5, False, -2),
        (SCORES < 4, np.inf, False, None),
    ],
)
def test_gate_margin(kept, threshold, held, value):
    margin = assumptions.gate_margin(SCORES, kept, threshold)
    assert (margin.held, margin.value) == (held, value)


@pytest.mark.parametrize(
    ("check", "good", "bad"),
    [
        (assumptions.overlap, (0.9,), (0.1,)),
        (assumptions.sample_size, (90, 8), (89, 8)),
        (assumptions.conditioning, (10,), (1e6,)),
    ],
)
def test_each_assumption_can_hold_and_fail(check, good, bad):
    assert check(*good).held
    assert not check(*bad).held
