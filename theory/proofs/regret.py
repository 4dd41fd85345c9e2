"""Theorem 4.1: the regret of ranking by J, with the misfit ξ of eq 5."""

from collections.abc import Sequence
from typing import Any

import sympy as sp

from theory.claim import Claim
from theory.identity import Identity
from theory.kernel import Theorem


def composite(terms: Sequence[Any], coefficients: Sequence[Any]) -> Any:
    """A + αB + βC + γD, the form of eq 5, 6 and 7."""
    return sum((c * term for c, term in zip(coefficients, terms[1:], strict=True)), terms[0])


def sandwich_identities() -> list[Identity]:
    coefficients, true = sp.symbols("alpha beta gamma"), sp.symbols("A B C D")
    estimated = sp.symbols("Ahat Bhat Chat Dhat")
    errors, (xi, misfit) = sp.symbols("eps_A eps_B eps_C eps_D"), sp.symbols("xi misfit")
    gap = composite(estimated, coefficients) - (composite(true, coefficients) + misfit)

    def side(name: str, sign: int) -> Identity:
        slacks = [e - sign * (hat - t) for e, hat, t in zip(errors, estimated, true, strict=True)]
        return Identity(
            f"The {name} side of the sandwich is a weighted sum of the hypotheses' slacks",
            composite(errors, coefficients) + xi - sign * gap,
            composite(slacks, coefficients) + (xi + sign * misfit),
        )

    return [side("upper", 1), side("lower", -1)]


CLAIMS = [
    Claim(
        "Theorem 4.1",
        "The source with the least J has regret at most 2(ε_tot + ξ); ξ = 0 gives eq 8",
        equation="5 to 8",
        hypotheses="α, β, γ ≥ 0; each term is within its ε; eq 5 holds within ξ",
        steps=[*sandwich_identities(), Theorem("The bound, in a pool of any size", "regret_bound")],
        assumed="An adaptive γ counts as part of D. Nothing is proved about ε_tot or ξ.",
    ),
    Claim(
        "Theorem 4.1 is tight",
        "No factor below 2 bounds the regret",
        equation="8",
        hypotheses="ε_tot + ξ > 0; a tie in J may go to either source",
        steps=[Theorem("Two sources with the same J have that regret", "regret_is_tight")],
        assumed="Any values of the terms that meet the theorem's hypotheses count as a pool.",
    ),
]
