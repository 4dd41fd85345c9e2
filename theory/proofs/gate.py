"""Theorem 4.4 and Lemma 4.5: the gate separates, and its feasible sets nest."""

import operator
from collections.abc import Callable, Sequence
from functools import reduce
from typing import Any

import sympy as sp
import z3

from theory.claim import Claim
from theory.identity import Identity
from theory.implication import Implication, Source, every_source, k, per_source

(gate,) = per_source("G")
g_safe, g_harm, tau = z3.Reals("g_safe g_harm tau")


def dot(left: Sequence[Any], right: Sequence[Any]) -> Any:
    """Eq 14, with the coefficients on the left."""
    return reduce(operator.add, map(operator.mul, left, right))


def margin() -> Identity:
    a, terms, bounds = sp.symbols("a_1:4"), sp.symbols("V U T"), sp.symbols("V_b U_b T_b")
    return Identity(
        "A bound's margin over G, safe or harmful, is the weighted sum of the terms' margins",
        dot(a, bounds) - dot(a, terms),
        dot(a, [bound - term for bound, term in zip(bounds, terms, strict=True)]),
    )


def envelope(title: str, side: Callable[[Any, Any], z3.BoolRef], outside: int) -> Implication:
    """`outside` is a direction in which a term breaks its bound."""
    a, terms, bounds = z3.Reals("a_1 a_2 a_3"), z3.Reals("V U T"), z3.Reals("V_b U_b T_b")
    return Implication(
        title,
        {f"{c} >= 0": c >= 0 for c in a}
        | {f"the bound on {t}": side(t, b) for t, b in zip(terms, bounds, strict=True)},
        side(dot(a, terms), dot(a, bounds)),
        witness=dict.fromkeys([*a, *terms, *bounds], 1),
        without={f"{c} >= 0": {c: -1, t: 1 - outside} for c, t in zip(a, terms, strict=True)}
        | {f"the bound on {t}": {t: 1 + outside} for t in terms},
    )


def separation() -> Implication:
    safe, harmful = (z3.Function(name, Source, z3.BoolSort()) for name in ("safe", "harmful"))
    kept = gate(k) <= tau
    return Implication(
        "In a pool of any size, every safe source is kept and every harmful one rejected",
        {
            "the safe envelope": every_source(z3.Implies(safe(k), gate(k) <= g_safe)),
            "the harmful envelope": every_source(z3.Implies(harmful(k), gate(k) >= g_harm)),
            "g_safe <= tau": g_safe <= tau,
            "tau < g_harm": tau < g_harm,
        },
        every_source(z3.And(z3.Implies(safe(k), kept), z3.Implies(harmful(k), z3.Not(kept)))),
        witness={safe: (True, False), harmful: (False, True), gate: (1, 2)}
        | {g_safe: 1, g_harm: 2, tau: 1},
        without={
            "the safe envelope": {gate: (2, 2)},
            "the harmful envelope": {gate: (1, 1)},
            "g_safe <= tau": {tau: 0},
            "tau < g_harm": {tau: 2},
        },
    )


def threshold_exists() -> Implication:
    return Implication(
        "Some threshold satisfies eq 16",
        {"strict separation": g_safe < g_harm},
        z3.Exists(tau, z3.And(g_safe <= tau, tau < g_harm)),
        witness={g_safe: 1, g_harm: 2},
        without={"strict separation": {g_harm: 1}},
    )


def nesting() -> Implication:
    low, high = z3.Reals("tau_1 tau_2")
    return Implication(
        "A higher threshold keeps every source that a lower one keeps",
        {"tau_1 <= tau_2": low <= high},
        every_source(z3.Implies(gate(k) <= low, gate(k) <= high)),
        witness={gate: (1, 2), low: 1, high: 2},
        without={"tau_1 <= tau_2": {high: 0}},
    )


CLAIMS = [
    Claim(
        "Theorem 4.4",
        "Any τ in [g_safe, g_harm) keeps all safe sources and rejects all harmful ones",
        equation="14 to 16",
        hypotheses="a ≥ 0; safe terms lie below their bounds and harmful terms above theirs",
        steps=[
            margin(),
            envelope("A safe source has G ≤ g_safe", operator.le, outside=1),
            envelope("A harmful source has G ≥ g_harm", operator.ge, outside=-1),
            separation(),
        ],
        assumed="The envelopes, proved for an arbitrary source, are the separation's first two "
        "hypotheses. The paper also asks for non-negative terms; the proof does not need them.",
        covers=["paper.shift_gate:gate_score", "paper.shift_gate:feasible"],
    ),
    Claim(
        "Lemma 4.5",
        "A separating threshold exists, and the feasible sets grow with τ",
        equation="15, 16",
        hypotheses="g_safe < g_harm; τ_1 ≤ τ_2",
        steps=[threshold_exists(), nesting()],
        assumed="Nothing.",
        covers=["paper.shift_gate:feasible"],
    ),
]
