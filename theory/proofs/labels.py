"""The rows' intervals, and the update from labels of the target."""

from theory.claim import Claim
from theory.kernel import Theorem

CLAIMS = [
    Claim(
        "Coverage of the rows' intervals",
        "Calibrated at rank q on K sources, they cover qK/(K + 1) of a new domain's rows or more",
        equation="none",
        hypotheses="the sources' scores and the new domain's are exchangeable",
        steps=[Theorem("The expected share that is covered", "rows_are_covered")],
        assumed="An expectation is additive and monotone. In a run, the sources' scores come from "
        "fits on fewer rows than the target's, so they are only nearly exchangeable.",
    ),
    Claim(
        "The update is a posterior mean",
        "Under a normal prior P, the coefficients' posterior mean is PXᵀ(XPXᵀ + I)⁻¹e",
        equation="none",
        hypotheses="normal errors, whose variance may be unknown; P may be singular",
        steps=[
            Theorem("Under one prior", "update_is_the_posterior_mean"),
            Theorem("Under a mixture of priors", "priors_are_averaged"),
        ],
        assumed="An integral is linear, and unchanged by a reflection. The product tempers the "
        "priors' evidence and draws in far labels, so for heavy tails it is not this mean.",
    ),
]
