"""The mixture objective of `auto`, Q(π) = cᵀπ + η‖Φπ − t‖² + ρ·Σπ_k²/ESS_k, is strongly convex."""

import sympy as sp

from theory.claim import Claim
from theory.identity import FEATURES, Identity, square, symmetric, vectors
from theory.kernel import Theorem


def expansion() -> Identity:
    sources = sp.Symbol("K", integer=True, positive=True)
    mixture, v, risks = vectors("pi v c", sources)
    embeddings, (target,) = sp.MatrixSymbol("Phi", FEATURES, sources), vectors("t")
    D, (eta, rho) = symmetric("D", sources), sp.symbols("eta rho")

    def objective(at: sp.MatrixExpr) -> sp.MatrixExpr:
        return risks.T * at + eta * square(embeddings * at - target) + rho * at.T * D * at

    gradient = risks + 2 * eta * embeddings.T * (embeddings * mixture - target)
    gradient += 2 * rho * D * mixture
    return Identity(
        "Q exceeds its tangent by exactly η‖Φv‖² + ρ·vᵀDv, with D = diag(1/ESS)",
        objective(mixture + v) - objective(mixture) - gradient.T * v,
        eta * square(embeddings * v) + rho * v.T * D * v,
    )


def best_multiple() -> Identity:
    s, q = sp.symbols("s q")
    return Identity(
        "For u = s·π, with q = πᵀQπ, the least value over s is q/(1 + q), at s = 1/(1 + q)",
        s**2 * q + (s - 1) ** 2,
        q / (1 + q) + (1 + q) * (s - 1 / (1 + q)) ** 2,
    )


CLAIMS = [
    Claim(
        "The quadratic mixture is strongly convex",
        "MMD² + ρ·Σπ²/ESS has μ ≥ 2ρ/max ESS, so Theorem 4.3 applies to it",
        equation="11, without its risk",
        hypotheses="ρ > 0; ESS > 0; MMD is a distance between mean embeddings",
        steps=[expansion(), Theorem("The modulus", "matching_is_strongly_convex")],
        assumed="Nothing.",
    ),
    Claim(
        "One least-squares problem solves it",
        "Over u ≥ 0, the minimiser of uᵀQu + (Σu − 1)² is a multiple of the best mixture",
        equation="in place of 12",
        hypotheses="Q is positive semidefinite",
        steps=[
            best_multiple(),
            Theorem("Scaled to sum to 1, it is the best", "least_squares_finds_the_mixture"),
        ],
        assumed="The product adds a trace of ridge to Q, whose effect is audited.",
    ),
]
