"""A sketch's moments give any linear model's exact unweighted risk, on a source or a mixture.

A row is z = (x, y), and the model's residual on it is rᵀz + c, with r = (β, −1).
"""

import sympy as sp

from theory.claim import Claim
from theory.identity import FEATURES, Identity, square, symmetric, vectors
from theory.kernel import Theorem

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


CLAIMS = [
    Claim(
        "Sketches are exact",
        "The mean and covariance of (x, y) give a linear model's exact risk, on any mixture",
        equation="1",
        hypotheses="the model is linear; shares sum to 1; the rows are weighted as they were "
        "when sketched",
        steps=[*identities(), Theorem("The risk, on any weighted rows", "sketch_is_exact")],
        assumed="Arithmetic is exact. A mixture is its sources' rows with their shares.",
    )
]
