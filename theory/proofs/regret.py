"""Theorem 4.1: the regret of ranking by J, with the misfit ξ of eq 5."""

from collections.abc import Sequence
from typing import Any

import sympy as sp
import z3

from theory.claim import Claim
from theory.identity import Identity
from theory.implication import Implication, Source, every_source, k, per_source, within

COEFFICIENTS = z3.Reals("alpha beta gamma")
ERRORS = z3.Reals("eps_A eps_B eps_C eps_D")
MISFIT = z3.Real("xi")


def composite(terms: Sequence[Any], coefficients: Sequence[Any] = COEFFICIENTS) -> Any:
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


def one_source(true: Sequence[Any], estimated: Sequence[Any], excess: Any) -> dict[str, z3.BoolRef]:
    """The theorem's hypotheses about one source."""
    terms = zip("ABCD", estimated, true, ERRORS, strict=True)
    return {
        **{f"the error of {name}": within(hat - t, error) for name, hat, t, error in terms},
        "eq 5 up to xi": within(excess - composite(true), MISFIT),
    }


def sandwich() -> Implication:
    true, estimated = z3.Reals("A B C D"), z3.Reals("Ahat Bhat Chat Dhat")
    excess = z3.Real("Delta")
    errors_off = zip("ABCD", estimated, strict=True)
    signs_off = zip(COEFFICIENTS, ERRORS[1:], strict=True)
    return Implication(
        "Any one source has |J − Δ| ≤ ε_tot + ξ",
        {f"{c} >= 0": c >= 0 for c in COEFFICIENTS} | one_source(true, estimated, excess),
        within(composite(estimated) - excess, composite(ERRORS) + MISFIT),
        witness=dict.fromkeys([*true, *estimated, excess], 0)
        | dict.fromkeys([*COEFFICIENTS, *ERRORS, MISFIT], 1),
        without={f"the error of {name}": {hat: 6} for name, hat in errors_off}
        | {f"{c} >= 0": {c: -1, error: 5} for c, error in signs_off}
        | {"eq 5 up to xi": {excess: 6}},
    )


def ordering() -> Implication:
    excess, score = per_source("Delta J")
    chosen, (bound, offset) = z3.Const("chosen", Source), z3.Reals("eps_tot_plus_xi offset")
    return Implication(
        "In a pool of any size, the least J has at most twice that regret, even if every J is "
        "offset by one constant",
        {
            "the sandwich": every_source(within(score(k) - excess(k) - offset, bound)),
            "the least score": every_source(score(chosen) <= score(k)),
        },
        every_source(excess(chosen) <= excess(k) + 2 * bound),
        witness={excess: (0, 2), score: (1, 1), bound: 1, offset: 0},
        without={
            "the sandwich": {excess: (3, 0), score: (0, 1)},
            "the least score": {excess: (0, 3), score: (0, 3)},
        },
    )


def tightness() -> Implication:
    """Two sources whose estimates tie, with every error at its bound."""
    factor, bound = z3.Real("factor"), composite(ERRORS) + MISFIT
    best, worst = [MISFIT, 0, 0, 0], [MISFIT + 2 * ERRORS[0], *(2 * e for e in ERRORS[1:])]
    estimated = [MISFIT + ERRORS[0], *ERRORS[1:]]
    least, most = composite(best) - MISFIT, composite(worst) + MISFIT
    return Implication(
        "Whatever the bounds, two sources with the same J meet the hypotheses with regret "
        "2(ε_tot + ξ)",
        {
            "non-negative bounds": z3.And(*(each >= 0 for each in [*ERRORS, MISFIT])),
            "some error": bound > 0,
            "a smaller factor": factor < 2,
        },
        z3.And(
            *one_source(best, estimated, least).values(),
            *one_source(worst, estimated, most).values(),
            most - least == 2 * bound,
            most - least > factor * bound,
        ),
        witness=dict.fromkeys([*COEFFICIENTS, *ERRORS, MISFIT, factor], 1),
        without={
            "some error": dict.fromkeys([*ERRORS, MISFIT], 0),
            "a smaller factor": {factor: 2},
        },
    )


CLAIMS = [
    Claim(
        "Theorem 4.1",
        "The source with the least J has regret at most 2(ε_tot + ξ); ξ = 0 gives eq 8",
        equation="5 to 8",
        hypotheses="α, β, γ ≥ 0; each term is within its ε; eq 5 holds within ξ",
        steps=[*sandwich_identities(), sandwich(), ordering()],
        assumed="The sandwich, proved for an arbitrary source, is the ordering's first "
        "hypothesis. An adaptive γ counts as part of D. Nothing is proved about the sizes of "
        "ε_tot and ξ.",
        covers=["paper.score:composite_score"],
    ),
    Claim(
        "Theorem 4.1 is tight",
        "No factor below 2 bounds the regret",
        equation="8",
        hypotheses="ε_tot + ξ > 0; a tie in J may go to either source",
        steps=[tightness()],
        assumed="Any values of the terms that meet the theorem's hypotheses count as a pool.",
        covers=["paper.score:composite_score"],
    ),
]
