"""Algorithm 1 a second time, row by row from the paper's equations, to hold the product to.

It imports nothing of the product, and uses no moments, analytic gradients or solvers of its own
where rows, finite differences and libraries will do. Terms that the paper only names follow
docs/algorithm.md. Tables are small enough to be used whole, and their rows are in random order.
"""

from collections.abc import Callable
from dataclasses import dataclass
from itertools import permutations
from types import SimpleNamespace
from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy import linalg, optimize, stats
from scipy.spatial.distance import cdist, pdist
from sklearn.linear_model import LogisticRegression

Array = NDArray[np.float64]
Table = tuple[Array, Array]
FOLDS = 3


def fold(rows: Array, number: int) -> NDArray[np.bool_]:
    return np.arange(len(rows)) % FOLDS == number


def logistic(source: Array, target: Array, at: Array) -> Array:
    is_target = np.repeat([0, 1], [len(source), len(target)])
    model = LogisticRegression(solver="newton-cholesky", tol=1e-10)
    return np.exp(model.fit(np.vstack([source, target]), is_target).decision_function(at))


def gaussian(source: Array, target: Array, at: Array) -> Array:
    def density(rows: Array) -> Array:
        n, d = rows.shape
        covariance = (n * np.cov(rows.T, bias=True) + np.eye(d)) / (n + 1)
        deviations = np.sqrt(np.diag(covariance))
        correlations = (covariance / np.outer(deviations, deviations))[~np.eye(d, dtype=bool)]
        noise = min(1 / (n * np.mean(correlations**2)), 1)
        shrunk = np.where(np.eye(d), covariance, (1 - noise) * covariance)
        return stats.multivariate_normal(rows.mean(axis=0), shrunk).pdf(at)

    return density(target) / density(source)


def ratios(
    source: Array, target: Array, estimator: Callable[..., Array], clip: float | None
) -> tuple[Array, float]:
    """Eq 2's cross-fitted ŵ, and its jackknife variance."""

    def finished(w: Array) -> Array:
        w = np.minimum(w, np.quantile(w, clip or 1, method="lower"))
        w = w.clip(w.max() / np.exp(30))
        return w / w.mean()

    source, target = np.split(stats.zscore(np.vstack([source, target])), [len(source)])
    fits = [
        estimator(source[~fold(source, f)], target[~fold(target, f)], source) for f in range(FOLDS)
    ]
    crossed = np.array([fits[i % FOLDS][i] / fits[i % FOLDS].mean() for i in range(len(source))])
    return finished(crossed), (FOLDS - 1) * np.var(list(map(finished, fits)), axis=0).mean()


def ess(w: Array) -> float:
    return w.sum() ** 2 / (w**2).sum()


def kernel(left: Array, right: Array) -> Array:
    return np.exp(-cdist(left, right, "sqeuclidean") / 2)


def distances(source: Array, target: Array) -> list[float]:
    """MMD, sliced Wasserstein and CORAL."""
    rows = np.vstack([source, target])
    signs = np.repeat([1 / len(source), -1 / len(target)], [len(source), len(target)])
    centred = rows - rows.mean(axis=0)
    draws = np.random.default_rng(0).standard_normal((len(rows), 32))
    directions = linalg.solve(linalg.sqrtm(centred.T @ centred), centred.T @ draws)
    directions /= linalg.norm(directions, axis=0)
    ours, theirs = (np.sort(each @ directions, axis=0) for each in (source, target))
    gaps = ours.repeat(len(target), axis=0) - theirs.repeat(len(source), axis=0)
    return [
        np.sqrt(signs @ kernel(rows, rows) @ signs),
        np.sqrt(np.mean(gaps**2)),
        linalg.norm(np.cov(source.T, bias=True) - np.cov(target.T, bias=True)),
    ]


def ridge(X: Array, y: Array, shares: Array, penalty: float) -> Array:
    """Eq 9 as one least-squares problem. The intercept comes first, and has no penalty."""
    root, d = np.sqrt(shares), X.shape[1]
    design = np.vstack([root[:, None] * ones_and(X), np.sqrt(penalty) * np.eye(d + 1)[1:]])
    return np.linalg.lstsq(design, np.append(root * y, np.zeros(d)))[0]


def ones_and(X: Array) -> Array:
    return np.column_stack([np.ones(len(X)), X])


def held_out_errors(X: Array, y: Array, w: Array, penalty: float) -> Array:
    errors = np.empty(len(y))
    for held in (fold(y, f) for f in range(FOLDS)):
        theta = ridge(X[~held], y[~held], w[~held] / w[~held].sum(), penalty)
        errors[held] = (y - ones_and(X) @ theta)[held] ** 2
    return errors


def projection(point: Array) -> Array:
    level = optimize.brentq(
        lambda c: (point - c).clip(0).sum() - 1, point.max() - 2, point.max(), xtol=1e-15
    )
    return (point - level).clip(0)


@dataclass(frozen=True)
class Algorithm:
    sources: list[Table]
    target: Array
    settings: Any
    """With the names of docs/algorithm.md."""
    pairs: list[tuple[int, int]]
    """The random pairs of sources on which τ is calibrated."""

    def weights(self, source: Array, target: Array) -> tuple[Array, float]:
        estimator = {"logistic": logistic, "gaussian": gaussian}[self.settings.ratio]
        return ratios(source, target, estimator, self.settings.clip_quantile)

    @property
    def bandwidth(self) -> float:
        tables = [self.target, *(X for X, _ in self.sources)]
        return float(np.median(pdist(np.vstack([X[: 256 // len(tables)] for X in tables]))))

    def scores(self) -> SimpleNamespace:
        """Steps 3 and 4: eq 6."""
        s, rows = self.settings, []
        for X, y in self.sources:
            w, B = self.weights(X, self.target)
            A = np.average(held_out_errors(X, y, w, s.ridge_penalty), weights=w)
            reach = np.quantile(np.sort(cdist(X, X, "sqeuclidean"))[:, 1], 0.95)
            covered = np.mean(cdist(self.target, X, "sqeuclidean").min(axis=1) <= reach)
            normal = np.cov(X.T, aweights=w, bias=True) + s.ridge_penalty * np.eye(X.shape[1])
            rows.append((A, B, 1 - covered * ess(w) / len(w), np.linalg.cond(normal), ess(w)))
        A, B, C, condition, size = np.transpose(rows)
        growth = 0.8 * (200 / size - 1).clip(0) + 0.25 * np.log(1 + condition / 120)
        gamma = s.conditioning_weight * (1 + s.adaptive * growth)
        J = A / np.median(A) + s.uncertainty_weight * B + s.ess_weight * C
        return SimpleNamespace(
            A=A, B=B, C=C, condition=condition, ess=size, J=J + gamma * np.log(condition)
        )

    def gate(self) -> SimpleNamespace:
        """Steps 4 and 6: eq 14 and 15."""
        s, h = self.settings, self.bandwidth

        def measured(source: Array, target: Array) -> list[float]:
            by_odds, by_normals = (ratios(source, target, e, None)[0] for e in (logistic, gaussian))
            w = by_odds if s.ratio == "logistic" else by_normals
            tail = np.sort(w)[-int(np.ceil(len(w) / 100)) :].sum() / w.sum()
            gap = np.mean(np.abs(np.log(by_odds) - np.log(by_normals)))
            return [*distances(source / h, target / h), gap, tail]

        X, everyone = [X for X, _ in self.sources], range(len(self.sources))
        real = np.array([measured(source, self.target) for source in X])
        pairs = self.pairs if s.retention_worth is None else permutations(everyone, 2)
        paired = {(k, j): measured(X[k], X[j][: len(self.target)]) for k, j in pairs}
        usual = np.median([paired[pair][:3] for pair in self.pairs], axis=0)

        def terms(row: Any) -> Array:
            return np.array([np.std(row[:3] / usual), *row[3:]])

        G = np.array([terms(row) @ s.gate_coefficients for row in real])
        tau = self.threshold(
            {pair: terms(row) @ s.gate_coefficients for pair, row in paired.items()}
        )
        kept, each = np.less_equal(G, max(tau, G.min())), list(map(terms, real))
        return SimpleNamespace(distances=real[:, :3], terms=each, G=G, tau=tau, kept=kept)

    def threshold(self, G: dict[tuple[int, int], float]) -> float:
        """From G by (source, stand-in): a quantile, or section 7.2's trade-off."""
        s = self.settings
        if s.retention_worth is None:
            return float(np.quantile(list(G.values()), s.gate_quantile))
        rows = len(self.target)
        w = {(k, j): self.weights(self.sources[k][0], self.sources[j][0][:rows])[0] for k, j in G}

        def cost(tau: float, j: int) -> float:
            scores = {k: score for (k, stand_in), score in G.items() if stand_in == j}
            kept = [k for k, score in scores.items() if score <= max(tau, min(scores.values()))]
            X, y = map(np.concatenate, zip(*(self.sources[k] for k in kept), strict=True))
            shares = np.concatenate([w[k, j] / len(w[k, j]) for k in kept]) / len(kept)
            own, labels = self.sources[j]
            mse = np.mean((labels - ones_and(own) @ ridge(X, y, shares, s.ridge_penalty)) ** 2)
            return np.log(mse) - s.retention_worth * len(kept) / len(scores)

        everyone = range(len(self.sources))
        return min(G.values(), key=lambda tau: (sum(cost(tau, j) for j in everyone), -tau))

    def mixture(self, J: Array, kept: NDArray[np.bool_], unit: float) -> SimpleNamespace:
        """Steps 6 to 12: eq 9 to 12, and the final fit. Risks are in the `unit` given."""
        s = self.settings
        chosen = [k for k in np.argsort(J) if kept[k]][: s.top_sources]
        tables = [self.sources[k] for k in chosen]
        each = [self.weights(X, self.target)[0] for X, _ in tables]
        X, y, w = (np.concatenate(parts) for parts in (*zip(*tables, strict=True), each))
        owner = np.repeat(np.arange(len(each)), list(map(len, each)))
        sizes, n = np.array(list(map(ess, each))), np.bincount(owner)
        held = [np.concatenate([fold(own, f) for own in each]) for f in range(FOLDS)]
        gram = kernel(*2 * [np.vstack([X, self.target]) / self.bandwidth])
        design, penalty = ones_and(X), np.diag([0] + [s.ridge_penalty] * X.shape[1])

        def shares(pi: Array, rows: NDArray[np.bool_]) -> Array:
            """π_k ŵ / n_k on these rows, with ŵ of mean 1 on each source's."""
            return rows * w * (pi / np.bincount(owner, rows * w))[owner]

        def U(pi: Array) -> float:
            risk, normal = 0.0, penalty
            for rows in held:
                part = design.T * shares(pi, ~rows)
                A = part @ design
                beta = np.linalg.solve(A + penalty, part @ y)  # eq 10
                risk += shares(pi, rows) @ (y - design @ beta) ** 2 / (FOLDS * unit)
                normal = normal + A / FOLDS
            signs = np.append((pi / n)[owner], np.full(len(self.target), -1 / len(self.target)))
            values = np.linalg.eigvalsh(normal)
            omega = (pi**2 / sizes).sum() + np.log(values.mean() / stats.gmean(values)) / 1000
            return risk + s.discrepancy_weight * signs @ gram @ signs + s.stability_weight * omega

        iterates = descend(U, min([sizes / sizes.sum(), *np.eye(len(n))], key=U), s.steps)
        final = (iterates[-1] / n)[owner] * w
        errors = held_out_errors(X, y, final, s.ridge_penalty)
        by_ess = w * (sizes / n * (iterates[-1] > 0))[owner]
        return SimpleNamespace(
            chosen=chosen,
            ratios=w,
            iterates=np.array(iterates),
            values=list(map(U, iterates)),
            theta=ridge(X, y, final, s.ridge_penalty),
            ess=ess(final),
            interval=interval(errors, by_ess / by_ess.sum(), len(self.target)),
        )


def descend(U: Callable[[Array], float], start: Array, steps: int) -> list[Array]:
    """Eq 12, projected. Each step tries half the last L, and doubles it until U's model holds."""

    def gradient(pi: Array) -> Array:
        return np.array([U(pi + h) - U(pi - h) for h in 1e-6 * np.eye(len(pi))]) / 2e-6

    path, L = [start], np.ptp(gradient(start)) or 1.0
    for _ in range(steps):
        pi, L = path[-1], L / 2
        g = gradient(pi)
        while np.abs(move := projection(pi - g / L) - pi).max() > 1e-8:
            if U(pi + move) <= U(pi) + g @ move + L / 2 * move @ move:
                path.append(pi + move)
                break
            L *= 2
        else:
            break
    return path


def interval(errors: Array, shares: Array, target_rows: int) -> list[float]:
    """The 90% interval's lower end, the expected MSE, and the upper end."""
    mean = shares @ errors
    variance = (shares**2 + shares / target_rows) @ (errors - mean) ** 2
    ends = stats.t(ess(shares) - 1).ppf([0.05, 0.5, 0.95])
    return list(mean * np.exp(ends * np.sqrt(variance) / mean))
