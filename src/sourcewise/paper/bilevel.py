"""The bilevel mixture objective (eq 9 to 11) and its gradient.

A source enters through S, its weighted mean of zzᵀ for z = (1, x, y). The blocks of S are the
paper's A_k and b_k, and θ = (intercept, β). Sources are stacked on the first axis.
"""

from dataclasses import dataclass

import numpy as np

from sourcewise.core.moments import Array

CONDITIONING_SHARE = 1e-3
"""The weight of conditioning beside Σπ²/ESS in Ω. It keeps the two of like size."""


def second_moments(X: Array, y: Array, weights: Array) -> Array:
    """S for one source. Dividing by the total weight is eq 9's 1/n_k, which eq 10 omits."""
    rows = np.column_stack([np.ones(len(y)), X, y])
    return (rows.T * weights) @ rows / weights.sum()


def normal_matrix(moments: Array, mixture: Array, ridge_penalty: float) -> Array:
    """H = A(π) + λI, without a penalty on the intercept."""
    penalty = np.full(moments.shape[-1] - 1, ridge_penalty)
    penalty[0] = 0
    return np.einsum("k,kij->ij", mixture, moments[:, :-1, :-1]) + np.diag(penalty)


def lower_level(moments: Array, mixture: Array, ridge_penalty: float) -> Array:
    """θ*(π) = H⁻¹b(π), the minimiser of eq 9 (eq 10)."""
    cross = mixture @ moments[:, :-1, -1]
    return np.asarray(np.linalg.solve(normal_matrix(moments, mixture, ridge_penalty), cross))


def sensitivity(moments: Array, mixture: Array, ridge_penalty: float) -> Array:
    """∂θ*/∂π_k = H⁻¹(b_k - A_k θ*), a row a source."""
    theta = lower_level(moments, mixture, ridge_penalty)
    pulls = moments[:, :-1, -1] - moments[:, :-1, :-1] @ theta
    return np.asarray(np.linalg.solve(normal_matrix(moments, mixture, ridge_penalty), pulls.T)).T


def held_out_risk(
    train: Array, held_out: Array, mixture: Array, ridge_penalty: float
) -> tuple[float, Array]:
    """The proxy risk of eq 11, and its gradient: θ*(π)'s error on the mixture's held-out rows."""
    residual = np.append(lower_level(train, mixture, ridge_penalty), -1)
    products = held_out @ residual
    risks = products @ residual
    slope = 2 * mixture @ products[:, :-1]
    return float(mixture @ risks), risks + sensitivity(train, mixture, ridge_penalty) @ slope


def conditioning(moments: Array, mixture: Array, ridge_penalty: float) -> tuple[float, Array]:
    """A smooth stand-in for the log condition number of H, and its gradient.

    It is the log of the arithmetic over the geometric mean of H's eigenvalues.
    """
    normal = normal_matrix(moments, mixture, ridge_penalty)
    size, trace = len(normal), np.trace(normal)
    value = np.log(trace / size) - np.linalg.slogdet(normal).logabsdet / size
    slope = np.eye(size) / trace - np.linalg.inv(normal) / size
    return float(value), np.einsum("kij,ij->k", moments[:, :-1, :-1], slope)


@dataclass(frozen=True)
class UpperLevel:
    """U(π) = held-out risk + η·MMD² + ρ·(Σπ²/ESS + conditioning) (eq 11). It need not be convex."""

    train: Array
    """S by fold and source."""
    held_out: Array
    discrepancy: Array
    """The Q for which MMD² = πᵀQπ."""
    ess: Array
    ridge_penalty: float
    discrepancy_weight: float
    stability_weight: float

    def __call__(self, mixture: Array) -> tuple[float, Array]:
        """U and its gradient."""
        quadratic = self.discrepancy_weight * self.discrepancy
        quadratic = quadratic + np.diag(self.stability_weight / self.ess)
        value, gradient = mixture @ quadratic @ mixture, 2 * quadratic @ mixture
        for train, held_out in zip(self.train, self.held_out, strict=True):
            risk, slope = held_out_risk(train, held_out, mixture, self.ridge_penalty)
            value, gradient = value + risk / len(self.train), gradient + slope / len(self.train)
        penalty, slope = conditioning(self.train.mean(axis=0), mixture, self.ridge_penalty)
        weight = self.stability_weight * CONDITIONING_SHARE
        return float(value + weight * penalty), gradient + weight * slope
