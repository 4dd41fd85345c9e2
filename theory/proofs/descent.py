"""Theorem 4.3, as printed and for the projected step.

From the iterate π, g is the gradient, s the step taken and d = π* − π. z3 sees vectors only through
their inner products (`gs` is gᵀs), so nothing depends on the number of sources.
"""

import sympy as sp
import z3

from theory.claim import Claim
from theory.identity import Identity, square, vectors
from theory.implication import Case, Implication

L, mu, here, after, least = z3.Reals("L mu U U_next U_star")
gg, gs, gd, ss, dd = z3.Reals("gg gs gd ss dd")

SMOOTH = after <= here + gs + L / 2 * ss
STRONGLY_CONVEX = least >= here + gd + mu / 2 * dd
CONTRACTS = after - least <= (1 - mu / L) * (here - least)


def on_parabola(start: float, end: float, optimum: float) -> Case:
    """The values for U(p) = p², whose curvature is 2, on a step from `start` to `end`."""
    g, s, d = 2 * start, end - start, optimum - start
    values = {here: start**2, after: end**2, least: optimum**2}
    return values | {gg: g * g, gs: g * s, gd: g * d, ss: s * s, dd: d * d}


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


def plain_step() -> Implication:
    return Implication(
        "One step of eq 12 contracts the gap by 1 − μ/L",
        {
            "positive constants": z3.And(mu > 0, L > 0),
            "a square": gg + 2 * mu * gd + mu * mu * dd >= 0,
            "the step -g/L": z3.And(L * gs == -gg, L * L * ss == gg),
            "smoothness": SMOOTH,
            "strong convexity": STRONGLY_CONVEX,
        },
        CONTRACTS,
        witness={L: 4, mu: 2, **on_parabola(1, 0.5, 0)},
        without={
            "the step -g/L": on_parabola(1, 1.5, 0),
            "smoothness": {L: 0.5, mu: 0.25, **on_parabola(1, -3, 0)},
            "strong convexity": {mu: 4},
        },
    )


def distance_to_plain_step() -> Identity:
    g, s = vectors("g s")
    L = sp.Symbol("L")
    return Identity(
        "The point nearest to π − g/L is the one with the least gᵀs + L‖s‖²/2",
        L / 2 * square(s + g / L),
        g.T * s + L / 2 * square(s) + square(g) / (2 * L),
    )


def simplex_is_convex() -> Implication:
    q, now, best, total_now, total_best, total = z3.Reals("q pi_k star_k sum_pi sum_star sum_z")
    between = now + q * (best - now)
    return Implication(
        "Step over sources: z = π + q(π* − π) is non-negative, and its sum is the same blend",
        {
            "0 <= q <= 1": z3.And(q >= 0, q <= 1),
            "both non-negative": z3.And(now >= 0, best >= 0),
            "the sources so far": total == (1 - q) * total_now + q * total_best,
        },
        z3.And(
            between >= 0, total + between == (1 - q) * (total_now + now) + q * (total_best + best)
        ),
        witness={q: 0.5, now: 1, best: 0, total_now: 0, total_best: 0, total: 0},
        without={"0 <= q <= 1": {q: 2}},
    )


def projected_step() -> Implication:
    """Each case is U(p) = p² on an interval; in the witness it starts at 1, and that end binds."""
    q = mu / L
    return Implication(
        "A projected step contracts the gap by 1 − μ/L: compare it with z at q = μ/L",
        {
            "0 < mu <= L": z3.And(mu > 0, mu <= L),
            "projection": gs + L / 2 * ss <= q * gd + L / 2 * q * q * dd,
            "smoothness": SMOOTH,
            "strong convexity": STRONGLY_CONVEX,
        },
        CONTRACTS,
        witness={L: 4, mu: 2, **on_parabola(1.5, 1, 1)},
        without={
            "projection": on_parabola(2, 2, 1),
            "smoothness": {L: 0.5, mu: 0.25, **on_parabola(1, -3, 0)},
            "strong convexity": {mu: 4, **on_parabola(4, 2, 1)},
        },
    )


def constants_are_ordered() -> Implication:
    return Implication(
        "A step that moves and meets the upper model has L ≥ μ, however backtracking found L",
        {
            "a move": ss > 0,
            "smoothness": SMOOTH,
            "strong convexity along the step": after >= here + gs + mu / 2 * ss,
        },
        mu <= L,
        witness={L: 4, mu: 2, **on_parabola(1.5, 1, 1)},
        without={"a move": {L: 1, **on_parabola(1, 1, 1)}, "smoothness": {L: 1}},
    )


def descends() -> Implication:
    return Implication(
        "A projected step does not raise U, convex or not: compare it with staying at π",
        {"projection": gs + L / 2 * ss <= 0, "smoothness": SMOOTH},
        after <= here,
        witness={L: 4, **on_parabola(1.5, 1, 1)},
        without={
            "projection": on_parabola(2, 3, 1),
            "smoothness": {L: 0.5, **on_parabola(1, -3, 0)},
        },
    )


def induction() -> list[Implication]:
    gap, power, local = (
        z3.Function(n, z3.IntSort(), z3.RealSort()) for n in ("gap", "power", "L_t")
    )
    t = z3.Int("t")
    return [
        Implication(
            "Base: eq 13 holds at t = 0, where power(t) is (1 − μ/L)^t",
            {"the empty power": power(0) == 1},
            gap(0) <= power(0) * gap(0),
            witness={gap(0): 1},
        ),
        Implication(
            "Step: eq 13 passes from t to t + 1, even if step t took its own L_t ≤ L",
            {
                "0 < mu <= L": z3.And(mu > 0, mu <= L),
                "0 < L_t <= L": z3.And(local(t) > 0, local(t) <= L),
                "the next power": power(t + 1) == (1 - mu / L) * power(t),
                "U_star is least": gap(t) >= 0,
                "one step contracts": gap(t + 1) <= (1 - mu / local(t)) * gap(t),
                "eq 13 at t": gap(t) <= power(t) * gap(0),
            },
            gap(t + 1) <= power(t + 1) * gap(0),
            witness={t: 1, mu: 1, L: 2, local(t): 2, power(t): 0.5}
            | {gap(0): 8, gap(t): 4, gap(t + 1): 2},
            without={
                "0 < L_t <= L": {local(t): 4, gap(t + 1): 3},
                "one step contracts": {gap(t + 1): 4},
            },
        ),
    ]


INNER_PRODUCTS = "The identities are carried into z3 by writing each inner product as a number. "

CLAIMS = [
    Claim(
        "Theorem 4.3 as printed",
        "Unprojected steps give U(π_t) − U* ≤ (1 − μ/L)^t·(U(π_0) − U*)",
        equation="12, 13",
        hypotheses="U is L-smooth and μ-strongly convex on a set that holds the iterates and π*",
        steps=[*identities(), plain_step(), *induction()],
        assumed=INNER_PRODUCTS + "Induction over t. The iterates may leave the simplex.",
        covers=["paper.simplex:projected_step"],
    ),
    Claim(
        "Theorem 4.3, projected",
        "Projected steps stay on the simplex and keep the rate of eq 13",
        equation="12, 13",
        hypotheses="U is μ-strongly convex on the simplex; each step meets the upper model at "
        "some L_t ≤ L",
        steps=[
            distance_to_plain_step(),
            constants_are_ordered(),
            simplex_is_convex(),
            projected_step(),
            *induction(),
        ],
        assumed=INNER_PRODUCTS + "Induction over t and over sources. That the product's "
        "projection is the nearest point of the simplex is audited, not proved.",
        covers=["paper.simplex:project", "paper.simplex:descend"],
    ),
    Claim(
        "Descent without convexity",
        "A projected step never raises U",
        equation="12",
        hypotheses="π is on the simplex; the step meets the upper model at its L",
        steps=[distance_to_plain_step(), descends()],
        assumed=INNER_PRODUCTS + "Nothing is proved about where the descent ends.",
        covers=["paper.simplex:descend"],
    ),
]
