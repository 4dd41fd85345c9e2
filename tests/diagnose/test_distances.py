import tracemalloc
from types import SimpleNamespace

import numpy as np
import ot
import pytest
from scipy.spatial.distance import pdist
from sklearn.metrics.pairwise import rbf_kernel

from sourcewise.paper import distances
from sourcewise.paper.shift import pool_bandwidth

rng = np.random.default_rng(0)
SOURCE, TARGET = rng.normal(size=(300, 4)), rng.normal(0.5, 1.5, size=(270, 4))


def test_mmd_is_the_kernel_formula_across_blocks():
    pairs = (SOURCE, SOURCE), (TARGET, TARGET), (SOURCE, TARGET)
    within, other, between = (rbf_kernel(a, b, gamma=1 / 8).mean() for a, b in pairs)
    expected = np.sqrt(within + other - 2 * between)
    assert distances.mmd(SOURCE, TARGET, bandwidth=2) == pytest.approx(expected)


def test_the_gram_matrix_gives_a_mixtures_mmd():
    mixture = np.array([1 / 3, 2 / 3])
    gram = distances.mmd_gram([SOURCE[:100], SOURCE[100:]], TARGET)
    assert mixture @ gram @ mixture == pytest.approx(distances.mmd(SOURCE, TARGET) ** 2)


def test_sliced_wasserstein_matches_pot():
    directions = distances.random_directions(SOURCE)
    assert np.linalg.norm(directions, axis=0) == pytest.approx(1)
    expected = ot.sliced_wasserstein_distance(SOURCE, TARGET, projections=directions)
    assert distances.sliced_wasserstein(SOURCE, TARGET, directions) == pytest.approx(expected)


def test_coral_compares_covariances():
    gap = np.cov(SOURCE.T, bias=True) - np.cov(TARGET.T, bias=True)
    assert distances.coral(SOURCE, TARGET) == pytest.approx(np.sqrt((gap**2).sum()))


def test_the_bandwidth_ignores_repeated_rows():
    assert distances.median_distance(np.array([[0.0]] * 9 + [[3.0]])) == 3
    assert distances.median_distance(np.zeros((4, 2))) == 1


@pytest.mark.parametrize("distance", distances.DISTANCES.values())
class TestEveryDistance:
    def test_is_zero_from_a_table_to_itself(self, distance):
        assert distance(SOURCE, SOURCE) == 0
        assert distance(np.ones((3, 2)), np.ones((1, 2))) == 0

    def test_ignores_the_order_sign_and_origin_of_columns(self, distance):
        changed = (X[:, [2, 0, 3, 1]] * [1, -1, 1, 1] + 1e6 for X in (SOURCE, TARGET))
        assert distance(*changed) == pytest.approx(distance(SOURCE, TARGET))

    def test_is_infinite_when_it_fails(self, distance):
        assert distances.measure(distance, SOURCE * np.nan, TARGET) == np.inf

    def test_never_holds_all_pairs_of_rows(self, distance):
        source, target = np.random.default_rng(1).normal(size=(2, 3000, 2))
        tracemalloc.start()
        distance(source, target)
        _, peak = tracemalloc.get_traced_memory()
        tracemalloc.stop()
        assert peak < 3000**2 * 8 / 10


def test_the_bandwidth_of_many_sources_takes_a_row_of_each():
    X = np.random.default_rng(0).normal(size=(300, 3, 2))
    target, *sources = (SimpleNamespace(X=rows) for rows in X)
    bandwidth = pool_bandwidth(SimpleNamespace(target=target, sources=sources))
    assert bandwidth == pytest.approx(np.median(pdist(X[:, 0])))
