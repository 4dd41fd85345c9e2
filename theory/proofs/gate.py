"""Theorem 4.4 and Lemma 4.5: the gate separates, and its feasible sets nest."""

import operator
from collections.abc import Sequence
from functools import reduce
from typing import Any

import sympy as sp

from theory.claim import Claim
from theory.identity import Identity
from theory.kernel import Theorem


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


CLAIMS = [
    Claim(
        "Theorem 4.4",
        "Any τ in [g_safe, g_harm) keeps all safe sources and rejects all harmful ones",
        equation="14 to 16",
        hypotheses="a ≥ 0; safe terms lie below their bounds and harmful terms above theirs",
        steps=[margin(), Theorem("The separation, in a pool of any size", "gate_separates")],
        assumed="Nothing. The paper also asks for non-negative terms, which are not needed.",
    ),
    Claim(
        "Lemma 4.5",
        "A separating threshold exists, and the feasible sets grow with τ",
        equation="15, 16",
        hypotheses="g_safe < g_harm; τ_1 ≤ τ_2",
        steps=[
            Theorem("Some threshold satisfies eq 16", "threshold_exists"),
            Theorem("A higher threshold keeps all that a lower one does", "feasible_sets_nest"),
        ],
        assumed="Nothing.",
    ),
]
