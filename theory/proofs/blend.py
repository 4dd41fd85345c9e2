"""A blend's risk is at most the blend of the risks.

On one row, model j has error e_j and share p_j. The sums are `mass` = Σp, `error` = Σp·e and
`loss` = Σp·e².
"""

import sympy as sp
import z3

from theory.claim import Claim
from theory.identity import Identity
from theory.implication import Implication

mass, error, loss = z3.Reals("mass error loss")


def invariant(mass: z3.ArithRef, error: z3.ArithRef, loss: z3.ArithRef) -> z3.BoolRef:
    return z3.And(mass >= 0, loss >= 0, error * error <= mass * loss)


def two_models() -> Identity:
    p, a, b = sp.symbols("p e_1 e_2")
    return Identity(
        "Blending two models saves p(1 − p) times their squared disagreement",
        p * a**2 + (1 - p) * b**2 - (p * a + (1 - p) * b) ** 2,
        p * (1 - p) * (a - b) ** 2,
    )


def over_models() -> list[Implication]:
    p, e = z3.Reals("p e")
    one_model = {mass: 1, error: 1, loss: 1}
    return [
        Implication(
            "Base: with no model, (Σp·e)² ≤ Σp·Σp·e²",
            {"empty sums": z3.And(mass == 0, error == 0, loss == 0)},
            invariant(mass, error, loss),
            witness={mass: 0},
        ),
        Implication(
            "Step: one more model keeps that so",
            {"the models so far": invariant(mass, error, loss), "p >= 0": p >= 0},
            invariant(mass + p, error + p * e, loss + p * e * e),
            witness={**one_model, p: 1, e: 0},
            without={"p >= 0": {p: -0.5}},
        ),
        Implication(
            "So on one row the blend's squared error is at most the blend of the squared errors",
            {"all the models": invariant(mass, error, loss), "shares sum to 1": mass == 1},
            error * error <= loss,
            witness=one_model,
            without={"shares sum to 1": {mass: 2, error: 2, loss: 2}},
        ),
    ]


def over_rows() -> Implication:
    of_blend, blended, weight = z3.Reals("risk_of_blend blend_of_risks w")
    return Implication(
        "Step over rows: the same then holds for the risks, which are zero with no rows",
        {
            "the rows so far": of_blend <= blended,
            "this row": error * error <= loss,
            "w >= 0": weight >= 0,
        },
        of_blend + weight * error * error <= blended + weight * loss,
        witness={of_blend: 0, blended: 0, error: 0, loss: 1, weight: 1},
        without={"w >= 0": {weight: -1}},
    )


CLAIMS = [
    Claim(
        "The risk of a blend",
        "The risk of Σp_j·f_j is at most Σp_j·R(f_j), for any number of models",
        equation="1",
        hypotheses="squared loss; shares are non-negative and sum to 1",
        steps=[two_models(), *over_models(), over_rows()],
        assumed="Induction over models and over rows. A blend may still lose to its best member.",
        covers=["auto.blend:blend", "auto.backtest:Backtest.risks"],
    )
]
