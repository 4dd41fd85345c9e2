"""Each ratio estimator beside its twin in skada or densratio: CPU time and error.

Both sides fit once on all the rows and weight the source's rows. The error is the mean absolute
gap to the exact ratio of two normal distributions, with every set of weights scaled to mean 1.
"""

import time
import warnings
from collections.abc import Callable
from functools import partial

import numpy as np
import pandas as pd
import skada
from densratio import densratio
from scipy.stats import multivariate_normal
from threadpoolctl import threadpool_limits

from sourcewise.core.moments import Array
from sourcewise.paper import ratios

Weigher = Callable[[Array, Array], Array]

ROWS = 1200
CASES = ((2, False), (8, False), (8, True))
"""The number of features, and whether they are correlated."""
SHIFT = 1.0
"""The distance between the two means."""


def normal_pair(features: int, correlated: bool, seed: int) -> tuple[Array, Array, Array]:
    """Source rows, target rows, and the exact weights of the source rows."""
    rng = np.random.default_rng([features, seed])
    offset = rng.normal(size=features)
    source = multivariate_normal(np.zeros(features))
    target = multivariate_normal(
        SHIFT * offset / np.linalg.norm(offset), rng.uniform(0.6, 1.0, features)
    )
    X, X_target = source.rvs(ROWS, rng), target.rvs(ROWS, rng)
    mixing = np.eye(features) + 0.3 * correlated * rng.normal(size=(features, features))
    return X @ mixing, X_target @ mixing, ratios.normalise(target.logpdf(X) - source.logpdf(X))


def ours(name: str, source: Array, target: Array) -> Array:
    source, target = ratios.standardise(source, target)
    return ratios.normalise(ratios.ESTIMATORS[name](source, target)(source))


def with_skada(adapter: skada.base.BaseAdapter, source: Array, target: Array) -> Array:
    X, domains = np.vstack([source, target]), np.repeat([1, -1], [len(source), len(target)])
    adapter.fit(X, sample_domain=domains)
    return adapter.compute_weights(X, sample_domain=domains)[: len(source)]


def skada_logistic(source: Array, target: Array) -> Array:
    """skada 0.6.0 returns the inverse of the ratio, which is undone here."""
    return 1 / with_skada(skada.DiscriminatorReweightAdapter(), source, target)


def skada_gaussian(source: Array, target: Array) -> Array:
    return with_skada(skada.GaussianReweightAdapter(), source, target)


def skada_kliep(source: Array, target: Array) -> Array:
    """It has no default bandwidth, so it cross-validates three around the data's scale."""
    gammas = [factor / source.shape[1] for factor in (0.25, 1.0, 4.0)]
    return with_skada(skada.KLIEPReweightAdapter(gammas, random_state=0), source, target)


def densratio_ulsif(source: Array, target: Array) -> Array:
    """Its default grids of bandwidths and penalties."""
    np.random.seed(0)  # noqa: NPY002  densratio draws its centres from the global generator
    return densratio(target, source, method="uLSIF", verbose=False).compute_density_ratio(source)


TWINS: dict[str, tuple[str, Weigher]] = {
    "logistic": ("skada", skada_logistic),
    "gaussian": ("skada", skada_gaussian),
    "ulsif": ("densratio", densratio_ulsif),
    "kliep": ("skada", skada_kliep),
}


def trial(weigh: Weigher, source: Array, target: Array, exact: Array) -> tuple[float, float]:
    """The CPU seconds and the error of one fit."""
    start = time.process_time()
    weights = weigh(source, target)
    seconds = time.process_time() - start
    return seconds, float(np.abs(weights / weights.mean() - exact).mean())


def compare(seeds: int = 5) -> pd.DataFrame:
    """A row per estimator and case: median seconds and mean error over the seeds."""
    rows = []
    with threadpool_limits(1), warnings.catch_warnings(action="ignore"):
        for features, correlated in CASES:
            pairs = [normal_pair(features, correlated, seed) for seed in range(seeds)]
            for name, (library, twin) in TWINS.items():
                row = {"estimator": name, "twin": library, "features": features}
                row["correlated"] = correlated
                for prefix, weigh in (("", partial(ours, name)), ("twin_", twin)):
                    seconds, errors = np.array([trial(weigh, *pair) for pair in pairs]).T
                    row |= {f"{prefix}seconds": np.median(seconds), f"{prefix}error": errors.mean()}
                rows.append(row)
    return pd.DataFrame(rows).eval("speedup = twin_seconds / seconds")


if __name__ == "__main__":
    print(compare().to_string(index=False, float_format="{:.4g}".format))
