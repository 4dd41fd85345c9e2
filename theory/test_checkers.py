"""The checkers refuse what is false, stale or never run."""

import shutil
from dataclasses import replace

import numpy as np
import pytest
import sympy as sp

from sourcewise.paper.simplex import project
from theory import kernel, report
from theory.claim import CheckError, Claim, Computation, require
from theory.faults import Fault
from theory.identity import FEATURES, Identity, square, vectors
from theory.patching import watched, wrapped


def halves():
    """Project the origin."""
    require(project(np.zeros(2)).tolist() == [0.5, 0.5], "not the middle")
    return "It goes to the middle."


u, v = vectors("u v")
M, N = (sp.MatrixSymbol(name, FEATURES, FEATURES) for name in "MN")
TRUE, FALSE = Computation(halves), Identity("False", FEATURES, 2 * FEATURES)
FAULT = Fault("Shifted", "paper.simplex:project", lambda sound, point: sound(point) + 1, halves)


@pytest.mark.parametrize(
    ("left", "right"),
    [
        (square(u + v), square(u) + square(v)),
        (u.T * M * v, v.T * M * u),
        (u * v.T, v * u.T),
        (M * N, N * M),
        (FEATURES**2, FEATURES),
    ],
)
def test_false_identity_is_refused(left, right):
    with pytest.raises(CheckError):
        Identity("False", left, right).check()


def test_a_changed_proof_is_stale(tmp_path):
    theorem = kernel.Theorem("", "blend_bound", shutil.copytree(kernel.FOLDER, tmp_path / "coq"))
    assert "sig_forall_dec" in theorem.check()[-1]
    (theorem.folder / "Sums.v").write_text("")
    with pytest.raises(CheckError, match="make proofs"):
        theorem.check()


def test_wrappers_reach_earlier_imports_and_are_removed():
    with watched(FAULT.function) as calls, wrapped(FAULT.function, FAULT.wrapper):
        assert project(np.zeros(2)).tolist() == [1.5, 1.5]
    assert project(np.zeros(2)).tolist() == [0.5, 0.5]
    assert [result.tolist() for _, result in calls] == [[0.5, 0.5]]


@pytest.mark.parametrize(
    ("audit", "error"), [(lambda: None, CheckError), (lambda: 1 / 0, ZeroDivisionError)]
)
def test_surviving_or_crashing_fault_is_a_failure(audit, error):
    with pytest.raises(error):
        replace(FAULT, audit=audit).check()


@pytest.mark.parametrize(
    ("steps", "covers", "fault", "status"),
    [
        ([TRUE], "paper.simplex:project", FAULT, 0),
        ([TRUE, FALSE], "paper.simplex:project", FAULT, 1),
        ([TRUE], "paper.simplex:descend", FAULT, 1),
        ([TRUE], "paper.simplex:project", replace(FAULT, audit=lambda: None), 1),
    ],
)
def test_any_failure_shows_in_the_status_and_the_report(tmp_path, steps, covers, fault, status):
    claim = Claim("Claim", "x > 0", "1", "x > 1", steps, "Nothing.", [covers])
    assert report.run({"proof": [claim]}, [fault], tmp_path) == status
    assert ("| FAILED |" in (tmp_path / "report.md").read_text(encoding="utf-8")) == status
