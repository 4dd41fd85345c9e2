import numpy as np
import pytest
from scipy.optimize import minimize

from sourcewise.paper import simplex


def general_solver(objective, size):
    return minimize(
        objective,
        np.full(size, 1 / size),
        jac=True,
        bounds=[(0, 1)] * size,
        constraints={"type": "eq", "fun": lambda p: p.sum() - 1},
        tol=1e-14,
    ).x


@pytest.mark.parametrize("seed", range(5))
def test_projection_matches_a_general_solver(seed):
    point = np.random.default_rng(seed).normal(size=6)
    nearest = general_solver(lambda p: (((p - point) ** 2).sum(), 2 * (p - point)), 6)
    assert simplex.project(point) == pytest.approx(nearest, abs=1e-6)


def test_projection_survives_huge_entries():
    assert simplex.project(np.array([1e20, 1e20, -1e20])).tolist() == [0.5, 0.5, 0]


@pytest.mark.parametrize("scale", [1e-9, 1, 1e9])
def test_descent_finds_a_general_solvers_minimum_at_any_scale(scale):
    rng = np.random.default_rng(0)
    root, linear = rng.normal(size=(9, 6)), 3 * rng.normal(size=6)

    def objective(p, scale=1):
        return scale * (((root @ p) ** 2).sum() + linear @ p), scale * (
            2 * root.T @ root @ p + linear
        )

    path = simplex.descend(lambda p: objective(p, scale), np.full(6, 1 / 6))
    assert path.converged
    assert path.mixture == pytest.approx(general_solver(objective, 6), abs=1e-5)
    assert (np.diff(path.values) <= 0).all()
    assert path.iterates.min() >= 0
    assert path.iterates.sum(axis=1) == pytest.approx(1)


def test_descent_says_when_it_did_not_converge():
    start = np.array([0.9, 0.1])
    assert not simplex.descend(lambda p: ((p**4).sum(), 4 * p**3), start, steps=1).converged
    assert not simplex.descend(lambda p: (np.nan, p * np.nan), start).converged
