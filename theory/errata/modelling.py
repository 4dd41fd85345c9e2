"""Errata 10 to 12: what a gate can see, when weighting pays, and what bounds the error."""

import numpy as np
import sympy as sp
from scipy import stats
from scipy.special import logsumexp

from experiments.params import load_params
from experiments.settings import Gaussian, Task, task_of
from sourcewise import SourceSelectionRegressor
from sourcewise.core.moments import Array, Moments
from sourcewise.core.ridge import ridge
from sourcewise.paper.ratios import normalise
from theory.claim import Claim, Computation, require
from theory.errata import published
from theory.identity import FEATURES, ROWS, Identity, square, vectors
from theory.kernel import Theorem


def negated_labels() -> str:
    """Negate the labels of one source of A, and run both of the product's methods."""
    task = task_of(load_params(), "paper", "A", 11)
    X, y, groups = task.pooled()
    negated = np.where(groups == 0, -y, y)
    clean, blind, auto = (
        SourceSelectionRegressor(method).fit(X, labels, groups, task.X_target).sources_
        for method, labels in [("paper", y), ("paper", negated), ("auto", negated)]
    )
    require(clean["gate"].equals(blind["gate"]), "the paper's gate moved")
    require(not auto["kept"].iloc[0], "auto kept the negated source")
    return "No gate score of `paper` moves; `auto`, whose gate reads labels, rejects the source."


def gauss_markov() -> Identity:
    X, (x,) = sp.MatrixSymbol("X", ROWS, FEATURES), vectors("x")
    (extra,), inverse = vectors("e", ROWS), sp.MatrixSymbol("XXinverse", FEATURES, FEATURES)
    plain = X * inverse * x
    return Identity(
        "A prediction at x that adds e to the plain fit's row weights adds ‖e‖² to its variance, "
        "and a term in Xᵀe, which is zero if it is unbiased",
        square(plain + extra) - square(plain),
        square(extra) + 2 * (inverse * x).T * (X.T * extra),
    )


def weighting_loses_when_linear() -> str:
    """Fit the MMD-nearest source of A to C with and without weights."""
    mse = published.mse("setting")
    require((mse["unweighted"] < mse["mmd_nearest"]).all(), "weighting won")
    plain, weighted = published.listed(mse["unweighted"]), published.listed(mse["mmd_nearest"])
    return f"Without: {plain}. With: {weighted}."


def log_density(domain: Gaussian, X: Array) -> Array:
    return stats.norm.logpdf(X, domain.mean, np.sqrt(domain.variances)).sum(axis=1)


def pooled_mse(task: Task, power: int) -> float:
    """Of the pooled ridge, weighted by the true ratio to the given power."""
    X, y, _ = task.pooled()
    pool = logsumexp([log_density(source, X) for source in task.sources], axis=0)
    weights = normalise(power * (log_density(task.target, X) - pool))
    coefficients, intercept = ridge(Moments.of(np.column_stack([X, y]), weights), 1e-6)
    return task.test_mse(task.X_test @ coefficients + intercept)


def weighting_wins_when_curved() -> str:
    """Fit the pool of D, whose truth is curved, with and without the true ratios."""
    params = load_params()
    tasks = [task_of(params, "paper", "D", seed) for seed in params.protocol.seeds]
    plain, weighted = (np.mean([pooled_mse(task, power) for task in tasks]) for power in (0, 1))
    require(weighted < plain, "weighting lost")
    return f"Without: {plain:.3f}. With: {weighted:.3f}."


def pooling_is_not_strongest() -> str:
    """Compare the unweighted single source with pooled IWLS."""
    mse = published.mse("setting").loc[["A", "B"]]
    require((mse["unweighted"] < mse["pooled_iwls"]).all(), "pooling is the stronger")
    plain, pooled = published.listed(mse["unweighted"]), published.listed(mse["pooled_iwls"])
    return f"Unweighted: {plain}. Pooled IWLS: {pooled}."


def oracle_is_no_bound() -> str:
    """Mix two sources with slopes 1 and 3, for a target with slope 2."""
    x = np.array([-1.0, 1.0])
    low, target, high = (Moments.of(np.column_stack([x, slope * x])) for slope in (1, 2, 3))
    sources = Moments.stack([low, high])
    oracle = target.risk(*ridge(sources, 0.0)).min()
    mixed = target.risk(*ridge(sources.mix(np.full(2, 0.5)), 0.0))
    require(mixed < oracle, "the mixture did not beat the best source")
    return f"The best single source has risk {oracle:.3f}, and the even mixture {mixed:.3f}."


CLAIMS = [
    Claim(
        "Erratum 10",
        "A gate that sees only features cannot see a change in y given x",
        equation="14",
        hypotheses="V, U and T are functions of the features",
        steps=[
            Theorem(
                "No function of the features tells a source from its spoiled copy", "gate_is_blind"
            ),
            Computation(negated_labels),
        ],
        assumed="The gate of `auto` relies on most sources being safe.",
        covers=["paper.shift_gate:gate_score"],
    ),
    Claim(
        "Erratum 11",
        "Weighting only adds variance when the truth is linear, as in A to C",
        equation="2, 9",
        hypotheses="a linear truth; independent noise of one variance; λ negligible",
        steps=[
            gauss_markov(),
            Computation(weighting_loses_when_linear),
            Computation(weighting_wins_when_curved),
        ],
        assumed="A prediction aᵀy has variance σ²‖a‖², and is unbiased at x just when Xᵀa = x.",
    ),
    Claim(
        "Erratum 12",
        "Pooling is not the strongest baseline, and the oracle source does not bound a mixture",
        equation="Table 2",
        hypotheses="the published generator and seeds",
        steps=[Computation(pooling_is_not_strongest), Computation(oracle_is_no_bound)],
        assumed="The two meanings of α, β and γ, and Table 2's missing row, are matters of text.",
    ),
]
