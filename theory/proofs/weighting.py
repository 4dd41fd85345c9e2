"""Eq 2: the target's risk is a weighted risk on a source."""

import sympy as sp
import z3

from theory.claim import Claim
from theory.identity import Identity
from theory.implication import Implication


def change_of_measure() -> Identity:
    x, y = sp.symbols("x y", real=True)
    source, target, f = (sp.Function(name)(x) for name in ("p_S", "p_T", "f"))
    conditional, loss = sp.Function("p")(y, x), (f - y) ** 2
    return Identity(
        "Weighting by p_T/p_S turns the source's risk into the target's, for any f",
        sp.Integral(sp.Mul(source, conditional, target / source, loss, evaluate=False), x, y),
        sp.Integral(target * conditional * loss, x, y),
    )


def integrands_agree() -> Implication:
    source, target, ratio, loss = z3.Reals("p_S p_T w loss")
    source_conditional, target_conditional = z3.Reals("q_S q_T")
    return Implication(
        "The integrands agree at every point, those where a density is zero included",
        {
            "densities": z3.And(source >= 0, target >= 0),
            "overlap": z3.Implies(target > 0, source > 0),
            "covariate shift": source_conditional == target_conditional,
            "the true ratio": z3.Implies(source > 0, ratio * source == target),
        },
        source * source_conditional * ratio * loss == target * target_conditional * loss,
        witness={source: 1, target: 2, ratio: 2, source_conditional: 1, target_conditional: 1},
        without={
            "overlap": {source: 0, loss: 1},
            "covariate shift": {target_conditional: 2, loss: 1},
            "the true ratio": {ratio: 0.5, loss: 1},
        },
    )


CLAIMS = [
    Claim(
        "Importance weighting",
        "R_T(f) = E_S[w·(f(X) − Y)²] with w = p_T/p_S",
        equation="2",
        hypotheses="overlap; the same law of y given x; w is the true ratio",
        steps=[change_of_measure(), integrands_agree()],
        assumed="Both laws have densities, the risk is finite, and equal integrands have equal "
        "integrals. Nothing is proved about how near an estimated ratio is to the true one.",
        covers=["paper.ratios:estimate"],
    )
]
