"""Errata 1 to 4: the paper's equations."""

import numpy as np
import sympy as sp

from sourcewise.core.moments import Array
from sourcewise.paper import bilevel, simplex
from theory.claim import Claim, Computation, require
from theory.identity import FEATURES, ROWS, Identity, symmetric, vectors
from theory.kernel import Theorem


def mirrored(label: float) -> Array:
    """The moments of the rows (1, label) and (−1, −label), whose intercept is zero."""
    x = np.array([1.0, -1.0])
    return bilevel.second_moments(x[:, None], label * x, np.ones(2))


def two_rows() -> str:
    """Solve eq 9 and eq 10 for two rows with x = y = ±1 and w = λ = 1."""
    beta, x = sp.Symbol("beta"), sp.Matrix([1, -1])
    (minimiser,) = sp.solve(((x - x * beta).dot(x - x * beta) / 2 + beta**2).diff(beta))
    printed = x.dot(x) / (x.dot(x) + 1)
    _, ours = bilevel.lower_level(mirrored(1)[None], np.ones(1), 1.0)
    require(minimiser != printed and np.isclose(ours, float(minimiser)), f"the product gave {ours}")
    return f"Eq 9 gives {minimiser}, eq 10 as printed {printed}, and the product {ours:g}."


def smaller_penalty() -> Identity:
    gram, (beta, cross), penalty = symmetric("XWX"), vectors("beta XWy"), sp.Symbol("lambda")
    unit = sp.Identity(FEATURES)
    return Identity(
        "For sources of n rows each, eq 10 as printed solves eq 9 with λ/n in place of λ",
        (gram + penalty * unit) * beta - cross,
        ROWS * ((gram / ROWS + penalty / ROWS * unit) * beta - cross / ROWS),
    )


def leaves_the_simplex() -> str:
    """Take one step on U = ‖π‖², with L = 2, from its minimiser on the simplex."""
    start = np.array([0.5, 0.5])
    gradient, smoothness = 2 * start, 2.0
    printed = start - gradient / smoothness
    ours = simplex.projected_step(start, gradient, smoothness)
    require(printed.sum() != 1 and np.allclose(ours, start), f"the product stepped to {ours}")
    return f"Eq 12 goes to {printed.tolist()}; the product stays at {ours.tolist()}."


def concave_objective() -> Identity:
    p, beta = sp.symbols("p beta")
    training_loss = p * (1 - beta) ** 2 + (1 - p) * beta**2
    (fit,) = sp.solve((training_loss + beta**2).diff(beta), beta)
    return Identity(
        "The one-row sources (1, 1) and (1, 0), with w = λ = 1, give a concave U",
        training_loss.subs(beta, fit),
        p - 3 * p**2 / 4,
    )


def concave_in_the_product() -> str:
    """Evaluate the product's proxy risk on those sources."""
    moments = np.stack([mirrored(1), mirrored(0)])
    left, middle, right = (
        bilevel.held_out_risk(moments, moments, np.array([p, 1 - p]), 1.0)[0] for p in (0, 0.5, 1)
    )
    require(middle > (left + right) / 2, "the midpoint is not above the chord")
    return f"U(1/2) = {middle:g}, above the chord's {(left + right) / 2:g}."


CLAIMS = [
    Claim(
        "Erratum 1",
        "Eq 10 drops the 1/n_k of eq 9",
        equation="9, 10",
        hypotheses="λ > 0; more than one row",
        steps=[Computation(two_rows), smaller_penalty()],
        assumed="Nothing.",
        covers=["paper.bilevel:second_moments"],
    ),
    Claim(
        "Erratum 2",
        "Eq 12 leaves the simplex",
        equation="12",
        hypotheses="a gradient whose entries do not sum to zero",
        steps=[Computation(leaves_the_simplex)],
        assumed="Nothing. The remedy is proved as Theorem 4.3, projected.",
        covers=["paper.simplex:projected_step"],
    ),
    Claim(
        "Erratum 3",
        "U need not be convex, so Theorem 4.3 need not apply to it",
        equation="11, 13",
        hypotheses="the proxy is the training loss; η = ρ = 0",
        steps=[concave_objective(), Computation(concave_in_the_product)],
        assumed="Nothing.",
        covers=["paper.bilevel:held_out_risk"],
    ),
    Claim(
        "Erratum 4",
        "Eq 5 is an assumption, and eq 8 is false without it",
        equation="5, 8",
        hypotheses="ε_tot = 0",
        steps=[
            Theorem("With exact estimates and a misfit ξ, the regret can be 2ξ", "regret_is_tight")
        ],
        assumed="Nothing. The remedy is proved as Theorem 4.1.",
    ),
]
