"""The mixture objective of `auto`, Q(π) = cᵀπ + η‖Φπ − t‖² + ρ·Σπ_k²/ESS_k, is strongly convex."""

import sympy as sp
import z3

from theory.claim import Claim
from theory.identity import FEATURES, Identity, square, symmetric, vectors
from theory.implication import Implication

spread, length, largest = z3.Reals("vDv vv ESS_max")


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


def one_more_source() -> Implication:
    move, ess = z3.Reals("v_k ESS_k")
    return Implication(
        "Step: vᵀDv ≥ ‖v‖²/max ESS, where both are zero with no source",
        {
            "the sources so far": spread >= length / largest,
            "ESS_k > 0": ess > 0,
            "ESS_k <= ESS_max": ess <= largest,
        },
        spread + move * move / ess >= (length + move * move) / largest,
        witness={spread: 0, length: 0, move: 1, ess: 1, largest: 2},
        without={"ESS_k > 0": {ess: -1}, "ESS_k <= ESS_max": {ess: 4}},
    )


def modulus() -> Implication:
    eta, rho, distance = z3.Reals("eta rho PhivPhiv")
    mu = 2 * rho / largest
    return Implication(
        "So the excess is at least μ‖v‖²/2, with μ = 2ρ/max ESS > 0",
        {
            "squares and sizes": z3.And(distance >= 0, largest > 0),
            "that bound": spread >= length / largest,
            "eta >= 0": eta >= 0,
            "rho > 0": rho > 0,
        },
        z3.And(eta * distance + rho * spread >= mu / 2 * length, mu > 0),
        witness=dict.fromkeys([eta, rho, distance, spread, length, largest], 1),
        without={"eta >= 0": {eta: -2}, "rho > 0": {rho: 0, distance: 0}},
    )


def best_multiple() -> Identity:
    s, q = sp.symbols("s q")
    return Identity(
        "For u = s·π, with q = πᵀQπ, the least value over s is q/(1 + q), at s = 1/(1 + q)",
        s**2 * q + (s - 1) ** 2,
        q / (1 + q) + (1 + q) * (s - 1 / (1 + q)) ** 2,
    )


def best_direction() -> Implication:
    best, other, s = z3.Reals("q_best q s")
    return Implication(
        "So no multiple of a worse mixture does as well as the best multiple of the best",
        {"Q semidefinite": best >= 0, "a worse mixture": other > best},
        s * s * other + (s - 1) * (s - 1) > best / (1 + best),
        witness={best: 1, other: 2, s: 0.5},
        without={"Q semidefinite": {best: -2}, "a worse mixture": {other: 1}},
    )


CLAIMS = [
    Claim(
        "The quadratic mixture is strongly convex",
        "cᵀπ + η·MMD² + ρ·Σπ²/ESS has μ ≥ 2ρ/max ESS, so Theorem 4.3 applies to it",
        equation="11, with a fixed risk per source",
        hypotheses="η ≥ 0; ρ > 0; ESS > 0; MMD is a distance between mean embeddings",
        steps=[expansion(), one_more_source(), modulus()],
        assumed="Induction over sources; a squared norm is non-negative. The product "
        "uses c = 0 and η = 1.",
        covers=["auto.quadratic:matching_objective"],
    ),
    Claim(
        "One least-squares problem solves it",
        "Over u ≥ 0, the minimiser of uᵀQu + (Σu − 1)² is a multiple of the best mixture",
        equation="in place of 12",
        hypotheses="Q is positive semidefinite",
        steps=[best_multiple(), best_direction()],
        assumed="Every u ≥ 0 is s·π for a mixture π and some s ≥ 0. The product adds a trace of "
        "ridge to Q, whose effect is audited.",
        covers=["auto.quadratic:minimise_on_simplex"],
    ),
]
