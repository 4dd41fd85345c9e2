"""The proofs, errata and planted faults under pytest, which collects the audits by itself."""

import ast
from pathlib import Path

import pytest

from theory import algorithm, audits, kernel
from theory.audits.claims import AUDITS
from theory.errata import ERRATA
from theory.faults import FAULTS
from theory.proofs import PROOFS


@pytest.mark.parametrize("claim", PROOFS + ERRATA, ids=lambda claim: claim.name)
def test_claim_holds(claim):
    assert all(step.check() for step in claim.steps)


@pytest.mark.parametrize("fault", FAULTS, ids=lambda fault: fault.name)
def test_fault_is_caught(fault):
    fault.check()


def test_the_report_has_every_theorem_and_audit():
    steps = [step for claim in PROOFS + ERRATA for step in claim.steps]
    stated = kernel.stated("".join(kernel.sources(kernel.FOLDER).values()), "Theorem")
    assert {step.name for step in steps if step.method == "Coq"} == set(stated)
    assert len(AUDITS) == len(list(Path(audits.__file__).parent.glob("test_*.py")))


def test_the_second_algorithm_imports_nothing_of_ours():
    tree = ast.parse(Path(algorithm.__file__).read_text(encoding="utf-8"))
    imports = [ast.unparse(n) for n in ast.walk(tree) if isinstance(n, ast.Import | ast.ImportFrom)]
    assert imports
    assert not [line for line in imports if "sourcewise" in line or "theory" in line]
