"""Lemma 4.2 and the gradient of β*(π), for any number of sources, rows and features."""

import sympy as sp

from theory.claim import Claim
from theory.identity import FEATURES, ROWS, Identity, square, symmetric, vectors
from theory.kernel import Theorem

beta, b, v = vectors("beta b v")
A, CONSTANT = symmetric("S"), sp.MatrixSymbol("c", 1, 1)
PENALTY, SHARE = sp.symbols("lambda pi_k")
H = A + PENALTY * sp.Identity(FEATURES)


def objective(
    gram: sp.MatrixExpr, cross: sp.MatrixExpr, constant: sp.MatrixExpr, at: sp.MatrixExpr = beta
) -> sp.MatrixExpr:
    """F(β) = βᵀAβ − 2bᵀβ + c + λ‖β‖²."""
    return at.T * gram * at - 2 * cross.T * at + constant + PENALTY * square(at)


def quadratic_form() -> list[Identity]:
    X, W = sp.MatrixSymbol("X", ROWS, FEATURES), symmetric("W", ROWS)
    (y,) = vectors("y", ROWS)
    nothing = sp.ZeroMatrix(FEATURES, FEATURES), sp.ZeroMatrix(FEATURES, 1), sp.ZeroMatrix(1, 1)
    scaled, residual = SHARE / ROWS * W, y - X * beta
    return [
        Identity(
            "Base: with no source, eq 9 is F with A, b and c zero",
            PENALTY * square(beta),
            objective(*nothing),
        ),
        Identity(
            "Step: one more source adds π_k·XᵀWX/n_k to A and π_k·XᵀWy/n_k to b",
            objective(A, b, CONSTANT) + residual.T * scaled * residual,
            objective(A + X.T * scaled * X, b + X.T * scaled * y, CONSTANT + y.T * scaled * y),
        ),
    ]


def derivatives() -> list[Identity]:
    gradient = 2 * (H * beta - b)
    invertible = sp.MatrixSymbol("H", FEATURES, FEATURES)
    return [
        Identity(
            "The gradient of F is 2(Hβ − b), with H = A + λI",
            objective(A, b, CONSTANT).diff(beta),
            gradient,
        ),
        Identity(
            "The Hessian is 2H: along any v, the gradient changes by 2Hv",
            (v.T * gradient).diff(beta),
            2 * H * v,
        ),
        Identity("Eq 10 solves Hβ = b", sp.MatMul(invertible, invertible.I * b), b),
        Identity(
            "Where Hβ = b, a move v raises F by exactly vᵀHv",
            objective(A, H * beta, CONSTANT, beta + v) - objective(A, H * beta, CONSTANT),
            v.T * H * v,
        ),
    ]


def curvature() -> Identity:
    (x,), weight = vectors("x"), sp.Symbol("w")
    return Identity(
        "One more row x, of weight w, adds π_k·w·(xᵀv)² to vᵀAv",
        v.T * (A + SHARE * weight * x * x.T) * v,
        v.T * A * v + SHARE * weight * square(x.T * v),
    )


def sensitivity() -> list[Identity]:
    t = sp.Symbol("t")
    hessian, moved, gram, cross, total, fit = sp.symbols("H H_t A_k b_k b beta", commutative=False)
    path = fit + t * hessian**-1 * (cross - gram * fit)
    stationarity = (hessian + t * gram) * path - (total + t * cross)
    return [
        Identity(
            "With π_k moved by t, H_t = H + t·A_k, the solution is β + t·H_t⁻¹(b_k − A_kβ)",
            moved * (fit + t * moved**-1 * (cross - gram * fit)),
            (moved - t * gram) * fit + t * cross,
        ),
        Identity(
            "H⁻¹(b_k − A_kβ) solves the differentiated stationarity equation",
            sp.Subs(sp.Derivative(stationarity, t), t, 0),
            sp.S.Zero,
        ),
    ]


CLAIMS = [
    Claim(
        "Lemma 4.2",
        "Eq 9 has Hessian 2(A + λI) and one minimiser, which is eq 10 with 1/n_k in A and b",
        equation="9, 10",
        hypotheses="λ > 0; π ≥ 0; weights ≥ 0",
        steps=[
            *quadratic_form(),
            *derivatives(),
            curvature(),
            Theorem("Eq 9 is strictly convex", "ridge_is_strictly_convex"),
            Theorem("H has an inverse, and eq 10 is the one minimiser", "ridge_has_one_minimiser"),
        ],
        assumed="The product's unpenalised intercept is removed by centring, which is audited.",
    ),
    Claim(
        "Gradient of β*(π)",
        "∂β*/∂π_k = H⁻¹(b_k − A_k·β*)",
        equation="10, 12",
        hypotheses="H = A(π) + λI is invertible, as Lemma 4.2 gives",
        steps=sensitivity(),
        assumed="The matrix inverse is continuous. The chain rule from β* to the whole of U is "
        "audited against finite differences, not proved.",
    ),
]
