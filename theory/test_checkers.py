"""The checkers refuse what is false, vacuous, undecided or stale."""

from dataclasses import replace

import numpy as np
import pytest
import sympy as sp
import z3

from sourcewise.paper.simplex import project
from theory import implication, report
from theory.claim import CheckError, Claim
from theory.faults import FAULTS
from theory.identity import FEATURES, Identity, square, vectors
from theory.implication import Implication
from theory.mutation import Fault
from theory.proofs import descent

x = z3.Real("x")
u, v = vectors("u v")
M, N = (sp.MatrixSymbol(name, FEATURES, FEATURES) for name in "MN")
TRUE = Implication("True", {"x > 1": x > 1}, x > 0, {x: 2}, {"x > 1": {x: 0}})
FAULT = Fault(
    "Shifted", "paper.simplex:project", "levels.max(), 0)", "levels.max(), 1)", lambda: None
)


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


@pytest.mark.parametrize(
    ("changes", "failure"),
    [
        ({"conclusion": x > 3}, "proof"),
        ({"hypotheses": {"x > 1": z3.And(x > 1, x < 1)}}, "witness"),
        ({"witness": {x: 0}}, "witness"),
        ({"without": {"x > 1": {x: 0.5}}}, "counterexample"),
    ],
)
def test_faulty_implication_is_refused(changes, failure):
    with pytest.raises(CheckError, match=failure):
        replace(TRUE, **changes).check()


def test_unknown_is_a_failure(monkeypatch):
    monkeypatch.setattr(implication, "EFFORT", 1)
    with pytest.raises(CheckError, match="unknown"):
        descent.plain_step().check()


def test_fault_reaches_earlier_imports_and_is_removed():
    with FAULT.planted():
        assert project(np.zeros(2)).tolist() == [1, 1]
    assert project(np.zeros(2)).tolist() == [0.5, 0.5]


@pytest.mark.parametrize(
    ("changes", "error", "message"),
    [
        ({}, CheckError, "passed with the fault"),
        ({"original": "not in the source"}, CheckError, "no longer applies"),
        ({"audit": lambda: 1 / 0}, ZeroDivisionError, "division"),
    ],
)
def test_surviving_stale_or_crashing_fault_is_a_failure(changes, error, message):
    with pytest.raises(error, match=message):
        replace(FAULT, **changes).check()


@pytest.mark.parametrize(
    ("step", "covers", "fault", "status"),
    [
        (TRUE, "paper.simplex:project", FAULTS[0], 0),
        (replace(TRUE, conclusion=x > 3), "paper.simplex:project", FAULTS[0], 1),
        (TRUE, "paper.simplex:missing", FAULTS[0], 1),
        (TRUE, "paper.simplex:project", FAULT, 1),
    ],
)
def test_any_failure_shows_in_the_status_and_the_report(tmp_path, step, covers, fault, status):
    claim = Claim("Claim", "x > 0", "1", "x > 1", [step], "Nothing.", [covers])
    assert report.run({"proof": [claim]}, [fault], tmp_path) == status
    assert ("| FAILED |" in (tmp_path / "report.md").read_text(encoding="utf-8")) == status
