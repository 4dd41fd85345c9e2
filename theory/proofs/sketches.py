"""A sketch's moments give any linear model's exact unweighted risk, on a source or a mixture.

A row is z = (x, y), and the model's residual on it is rᵀz + c, with r = (β, −1).
"""

import sympy as sp
import z3

from theory.claim import Claim
from theory.identity import FEATURES, Identity, square, symmetric, vectors
from theory.implication import Implication

r, z, mean, total = vectors("r z m first")
intercept, mass, share = sp.symbols("c mass p")
second, covariance, ONE = symmetric("second"), symmetric("Sigma"), sp.Identity(1)


def squared_residual(row: sp.MatrixExpr) -> sp.MatrixExpr:
    return square(row.T * r + intercept * ONE)


def from_sums(mass: sp.Expr, first: sp.MatrixExpr, second: sp.MatrixExpr) -> sp.MatrixExpr:
    """Σp·(rᵀz + c)², from Σp, Σp·z and Σp·zzᵀ."""
    return r.T * second * r + 2 * intercept * r.T * first + mass * intercept**2 * ONE


def from_moments(mean: sp.MatrixExpr, covariance: sp.MatrixExpr) -> sp.MatrixExpr:
    """What `Moments.risk` computes."""
    return r.T * covariance * r + squared_residual(mean)


def identities() -> list[Identity]:
    so_far = from_sums(mass, total, second)
    return [
        Identity(
            "Base: with no rows, the sums give a loss of zero",
            from_sums(0, sp.ZeroMatrix(FEATURES, 1), sp.ZeroMatrix(FEATURES, FEATURES)),
            sp.ZeroMatrix(1, 1),
        ),
        Identity(
            "Step over rows: the sums gain exactly one more row's squared residual",
            so_far + share * squared_residual(z),
            from_sums(mass + share, total + share * z, second + share * z * z.T),
        ),
        Identity(
            "Step over sources: the sums gain exactly one more source's risk",
            so_far + share * from_moments(mean, covariance),
            from_sums(
                mass + share, total + share * mean, second + share * (covariance + mean * mean.T)
            ),
        ),
        Identity(
            "The centred moments give the same loss, but for (Σp − 1)·c²",
            so_far,
            from_moments(total, second - total * total.T) + (mass - 1) * intercept**2 * ONE,
        ),
    ]


def exact() -> Implication:
    loss, sketched, mass, c = z3.Reals("loss sketched mass c")
    return Implication(
        "So they give the loss itself when the shares sum to 1",
        {"that identity": loss == sketched + (mass - 1) * c * c, "shares sum to 1": mass == 1},
        loss == sketched,
        witness={mass: 1, c: 1, sketched: 1},
        without={"shares sum to 1": {mass: 2}},
    )


def only_for_the_same_weights() -> Implication:
    """Labels 0 and 2 in equal shares have mean 1 and variance 1; the model predicts zero."""
    low, high = z3.Reals("w_0 w_2")
    return Implication(
        "Other weights need other moments: on labels 0 and 2, the sketch gives a risk of 2",
        {"mean 1": low + high == 2, "equal weights": low == high},
        (low * 0**2 + high * 2**2) / 2 == 1 + 1**2,
        witness={low: 1, high: 1},
        without={"equal weights": {low: 0, high: 2}},
    )


CLAIMS = [
    Claim(
        "Sketches are exact",
        "The mean and covariance of (x, y) give a linear model's exact risk, on any mixture",
        equation="1",
        hypotheses="the model is linear; shares sum to 1; the rows are weighted as they were "
        "when sketched",
        steps=[*identities(), exact(), only_for_the_same_weights()],
        assumed="Induction over rows and over sources; arithmetic is exact.",
        covers=["core.moments:Moments.of", "core.moments:Moments.mix", "core.moments:Moments.risk"],
    )
]
