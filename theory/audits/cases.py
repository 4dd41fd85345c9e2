"""How an audit is declared, and the random data that several of them share."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
from hypothesis import HealthCheck, Phase, given, settings
from hypothesis import strategies as st

from sourcewise.core.moments import Array

generators = st.integers(0, 2**32 - 1).map(np.random.default_rng)
penalties = st.sampled_from([1e-3, 0.1, 10.0])


def audit(
    examples: int = 40, **arguments: st.SearchStrategy
) -> Callable[[Callable[..., None]], Callable[[], None]]:
    """A derandomised property test. It does not shrink, so a planted fault ends it at once."""
    repeatable = settings(
        max_examples=examples,
        derandomize=True,
        database=None,
        deadline=None,
        phases=[Phase.generate],
        report_multiple_bugs=False,
        suppress_health_check=[HealthCheck.too_slow],
    )
    return lambda test: repeatable(given(**arguments)(test))


@dataclass(frozen=True)
class Mixed:
    """Sources of unequal sizes and unlike laws, their weights of mean 1, and a mixture."""

    X: list[Array]
    y: list[Array]
    weights: list[Array]
    mixture: Array

    @classmethod
    def draw(cls, rng: np.random.Generator) -> "Mixed":
        """Some sources have fewer rows than features."""
        sizes, features = rng.integers(2, 30, rng.integers(2, 6)), rng.integers(1, 7)
        X = [rng.normal(rng.normal(size=features), 1, (n, features)) for n in sizes]
        y = [x @ rng.normal(size=features) + rng.normal(3, 1, len(x)) for x in X]
        weights = [rng.dirichlet(np.ones(n)) * n for n in sizes]
        return cls(X, y, weights, rng.dirichlet(np.ones(len(sizes))))

    @property
    def tables(self) -> list[tuple[Array, Array, Array]]:
        return list(zip(self.X, self.y, self.weights, strict=True))

    def risks(self, coefficients: Array, intercept: float | Array) -> Array:
        """Each source's weighted mean squared error, row by row, as eq 9 writes it."""
        return np.array(
            [np.mean(w * (y - X @ coefficients - intercept) ** 2) for X, y, w in self.tables]
        )


mixed_sources = generators.map(Mixed.draw)


def finite_differences(function: Callable[[Array], Array | float], at: Array) -> Array:
    """Central differences, a row a coordinate."""
    step = 1e-6
    moves = step * np.eye(len(at))
    return np.array([(function(at + move) - function(at - move)) / (2 * step) for move in moves])


def on_simplex(mixtures: Array) -> bool:
    return bool((mixtures >= 0).all() and np.allclose(mixtures.sum(axis=-1), 1, rtol=0, atol=1e-9))
