"""Theorem 4.3, as printed and for the projected step."""

import sympy as sp

from theory.claim import Claim
from theory.identity import Identity, square, vectors
from theory.kernel import Theorem


def identities() -> list[Identity]:
    g, d = vectors("g d")
    L, mu, gap, next_gap, norm = sp.symbols("L mu gap next_gap gg")
    step = -g / L
    return [
        Identity(
            "The step −g/L lowers the quadratic upper model by ‖g‖²/2L",
            g.T * step + L / 2 * square(step),
            -square(g) / (2 * L),
        ),
        Identity(
            "Completing the square, which gives the Polyak–Łojasiewicz inequality",
            square(g + mu * d),
            square(g) + 2 * mu * g.T * d + mu**2 * square(d),
        ),
        Identity(
            "The contraction's slack is the descent's slack plus that inequality's over 2L",
            (1 - mu / L) * gap - next_gap,
            (gap - next_gap - norm / (2 * L)) + (norm - 2 * mu * gap) / (2 * L),
        ),
    ]


def distance_to_plain_step() -> Identity:
    g, s = vectors("g s")
    L = sp.Symbol("L")
    return Identity(
        "The point nearest to π − g/L is the one with the least gᵀs + L‖s‖²/2",
        L / 2 * square(s + g / L),
        g.T * s + L / 2 * square(s) + square(g) / (2 * L),
    )


CLAIMS = [
    Claim(
        "Theorem 4.3 as printed",
        "Unprojected steps give U(π_t) − U* ≤ (1 − μ/L)^t·(U(π_0) − U*)",
        equation="12, 13",
        hypotheses="on a convex set that holds the iterates and π*, U is μ-strongly convex and "
        "its gradient is L-Lipschitz",
        steps=[*identities(), Theorem("The rate, whatever the gap's sign", "plain_descent_rate")],
        assumed="Nothing. The iterates may leave the simplex, and the gap then turn negative.",
    ),
    Claim(
        "Theorem 4.3, projected",
        "Projected steps stay on the simplex and keep the rate of eq 13",
        equation="12, 13",
        hypotheses="U is μ-strongly convex on the simplex; each step meets the upper model at "
        "some L_t ≤ L",
        steps=[distance_to_plain_step(), Theorem("The rate", "projected_descent_rate")],
        assumed="That the product's projection is the nearest point of the simplex is audited.",
    ),
    Claim(
        "Descent without convexity",
        "A projected step never raises U",
        equation="12",
        hypotheses="π is on the simplex; the step meets the upper model at its L",
        steps=[Theorem("It does as well as staying at π", "projected_step_descends")],
        assumed="Nothing is proved about where the descent ends.",
    ),
]
