"""Eq 2: the target's risk is a weighted risk on a source."""

import sympy as sp

from theory.claim import Claim
from theory.identity import Identity
from theory.kernel import Theorem


def change_of_measure() -> Identity:
    x, y = sp.symbols("x y", real=True)
    source, target, f = (sp.Function(name)(x) for name in ("p_S", "p_T", "f"))
    conditional, loss = sp.Function("p")(y, x), (f - y) ** 2
    return Identity(
        "Weighting by p_T/p_S turns the source's risk into the target's, for any f",
        sp.Integral(sp.Mul(source, conditional, target / source, loss, evaluate=False), x, y),
        sp.Integral(target * conditional * loss, x, y),
    )


CLAIMS = [
    Claim(
        "Importance weighting",
        "R_T(f) = E_S[w·(f(X) − Y)²] with w = p_T/p_S",
        equation="2",
        hypotheses="overlap; the same law of y given x; w is the true ratio",
        steps=[
            change_of_measure(),
            Theorem(
                "On finitely many points, with densities that may be zero", "weights_carry_the_risk"
            ),
        ],
        assumed="Both laws have densities, the risk is finite, and equal integrands have equal "
        "integrals. Nothing is proved about how near an estimated ratio is to the true one.",
    )
]
