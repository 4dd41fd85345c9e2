"""Run the checks, and write what they established as Markdown and as CSV."""

import sys
from collections.abc import Callable, Mapping, Sequence
from contextlib import ExitStack
from functools import partial
from pathlib import Path
from typing import Any

import pandas as pd
from jinja2 import Environment, PackageLoader, StrictUndefined

from experiments.results import Row, write_csv
from theory.claim import Claim, require
from theory.faults import Fault
from theory.patching import watched

VERDICTS = {"proof": "proved", "audit": "passed", "erratum": "confirmed"}
FAILED = "FAILED"


def attempt(name: str, check: Callable[[], Any]) -> tuple[bool, Any]:
    """Whether the check held, and its result. A failure is told, and the other checks go on."""
    try:
        return True, check()
    except Exception as error:
        print(f"{FAILED} {name}: {error!r}", file=sys.stderr)
        return False, [f"{FAILED}: {type(error).__name__}"]


def claim_row(kind: str, claim: Claim) -> Row:
    with ExitStack() as stack:
        calls = {name: stack.enter_context(watched(name)) for name in claim.covers}
        outcomes = [attempt(f"{claim.name}, {step.title}", step.check) for step in claim.steps]
    covered = [
        attempt(claim.name, partial(require, made, f"no step ran {name}"))
        for name, made in calls.items()
    ]
    return {
        "claim": claim.name,
        "kind": kind,
        "statement": claim.statement,
        "equation": claim.equation,
        "hypotheses": claim.hypotheses,
        "method": ", ".join(dict.fromkeys(step.method for step in claim.steps)),
        "assumed": claim.assumed,
        "covers": " ".join(claim.covers),
        "verdict": VERDICTS[kind] if all(held for held, _ in outcomes + covered) else FAILED,
        "steps": [(step, *outcome) for step, outcome in zip(claim.steps, outcomes, strict=True)],
    }


def fault_row(fault: Fault, claims: list[Row]) -> Row:
    """An audit that also fails on the sound product has caught nothing."""
    failing = [
        getattr(s, "test", None) for row in claims for s, held, _ in row["steps"] if not held
    ]
    caught = fault.audit not in failing and attempt(fault.name, fault.check)[0]
    return {
        "fault": fault.name,
        "function": fault.function,
        "audit": fault.audit.__name__,
        "verdict": "caught" if caught else FAILED,
    }


def markdown(claims: list[Row], faults: list[Row], summary: str) -> str:
    pages = Environment(
        loader=PackageLoader("theory", "."),
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    pages.filters["prose"] = lambda text: text.replace("|", r"\|").replace("*", r"\*")
    return pages.get_template("report.md.j2").render(claims=claims, faults=faults, summary=summary)


def run(claims: Mapping[str, Sequence[Claim]], faults: Sequence[Fault], out: Path) -> int:
    """Write the report to `out`, failures included, and return the exit status."""
    claim_rows = [claim_row(kind, claim) for kind, group in claims.items() for claim in group]
    fault_rows = [fault_row(fault, claim_rows) for fault in faults]
    counts = pd.DataFrame(claim_rows + fault_rows)["verdict"].value_counts()
    summary = (
        f"{counts.get('proved', 0)} results proved, {counts.get('passed', 0)} groups of audits "
        f"passed, {counts.get('confirmed', 0)} errata confirmed, {counts.get('caught', 0)} of "
        f"{len(faults)} planted faults caught, {counts.get(FAILED, 0)} failures."
    )
    write_csv(out / "claims.csv", pd.DataFrame(claim_rows).drop(columns="steps"))
    write_csv(out / "faults.csv", pd.DataFrame(fault_rows))
    page = markdown(claim_rows, fault_rows, summary)
    (out / "report.md").write_text(page, encoding="utf-8", newline="\n")
    print(summary)
    return int(FAILED in counts)
