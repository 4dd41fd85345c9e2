"""A blend's risk is at most the blend of the risks."""

import sympy as sp

from theory.claim import Claim
from theory.identity import Identity
from theory.kernel import Theorem


def two_models() -> Identity:
    p, a, b = sp.symbols("p e_1 e_2")
    return Identity(
        "Blending two models saves p(1 − p) times their squared disagreement",
        p * a**2 + (1 - p) * b**2 - (p * a + (1 - p) * b) ** 2,
        p * (1 - p) * (a - b) ** 2,
    )


CLAIMS = [
    Claim(
        "The risk of a blend",
        "The risk of Σp_j·f_j is at most Σp_j·R(f_j), for any number of models",
        equation="1",
        hypotheses="squared loss; shares are non-negative and sum to 1",
        steps=[two_models(), Theorem("The bound, on any weighted rows", "blend_bound")],
        assumed="Nothing. A blend may still lose to its best member.",
    )
]
