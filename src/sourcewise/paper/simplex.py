"""Projected gradient descent on the simplex of mixtures (eq 12)."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from sourcewise.core.moments import Array

Objective = Callable[[Array], tuple[float, Array]]
"""From a mixture to the objective's value and gradient there."""


@dataclass(frozen=True)
class Descent:
    """The whole path of one descent."""

    iterates: Array
    """A row for the start, and one for each step."""
    values: Array
    smoothness: Array
    """The L of each step."""
    converged: bool

    @property
    def mixture(self) -> Array:
        return self.iterates[-1]


def project(point: Array) -> Array:
    """The nearest point whose entries are non-negative and sum to 1."""
    point = point - point.max()
    levels = (np.cumsum(np.sort(point)[::-1]) - 1) / np.arange(1, len(point) + 1)
    return np.maximum(point - levels.max(), 0)


def projected_step(mixture: Array, gradient: Array, smoothness: float) -> Array:
    """Eq 12, brought back to the simplex."""
    return project(mixture - gradient / smoothness)


def backtrack(
    objective: Objective,
    mixture: Array,
    value: float,
    gradient: Array,
    smoothness: float,
    tolerance: float,
) -> tuple[Array, float, Array, float] | None:
    """Double L until the step lands under the quadratic model that Theorem 4.3 relies on.

    Returns the new mixture, its value, its gradient and L; or None once the step is negligible.
    """
    while True:
        candidate = projected_step(mixture, gradient, smoothness)
        move = candidate - mixture
        if not np.abs(move).max() > tolerance:
            return None
        new_value, new_gradient = objective(candidate)
        if new_value <= value + min(float(move @ (gradient + smoothness / 2 * move)), 0):
            return candidate, new_value, new_gradient, smoothness
        smoothness *= 2


def descend(
    objective: Objective, start: Array, steps: int = 500, tolerance: float = 1e-8
) -> Descent:
    """Minimise from the mixture `start`, until no weight moves by more than `tolerance`."""
    value, gradient = objective(start)
    iterates, values, constants = [start], [value], []
    smoothness = float(np.ptp(gradient)) or 1.0
    for _ in range(steps):
        step = backtrack(objective, iterates[-1], value, gradient, smoothness / 2, tolerance)
        if step is None:
            break
        mixture, value, gradient, smoothness = step
        iterates.append(mixture)
        values.append(value)
        constants.append(smoothness)
    converged = len(constants) < steps and bool(np.isfinite(gradient).all())
    return Descent(np.array(iterates), np.array(values), np.array(constants), converged)
