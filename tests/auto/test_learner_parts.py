"""The learners' parts, each against a value that can be worked out."""

from types import SimpleNamespace

import numpy as np
import pytest
from sklearn.linear_model import Ridge

from sourcewise.auto.backtest import Backtest
from sourcewise.auto.bounds import widened
from sourcewise.auto.digits import also_levels
from sourcewise.auto.learners import rounds, shuffling
from sourcewise.auto.learners.additive import mixed_ridge
from sourcewise.auto.learners.candidates import FIXED, Candidate
from sourcewise.auto.learners.curved import Curved, between_weights, curves_of
from sourcewise.auto.learners.ridge import source_shares
from sourcewise.auto.quadratic import extrapolated
from sourcewise.core.moments import Moments
from sourcewise.core.rows import Rows


def test_a_candidate_s_penalty_is_in_rows():
    rng, sizes = np.random.default_rng(0), np.array([40, 90, 170])
    tables = [rng.normal(k, 1, (rows, 4)) @ np.triu(np.ones(4)) for k, rows in enumerate(sizes)]
    parts = SimpleNamespace(
        tables=tables,
        moments=Moments.stack(list(map(Moments.of, tables))),
        weights=list(map(np.ones, sizes)),
        worth=sizes,
        slopes=np.zeros(3),
    )
    candidate = Candidate("", "pooled", (300, FIXED), anchored=False, mixed=False)
    kinds = {"pooled": sizes[None] / sizes.sum()}
    fitted = Curved.fit(parts, curves_of(parts, sizes), kinds, (candidate,))
    X, y = np.vstack(tables)[:, :-1], np.vstack(tables)[:, -1]
    np.testing.assert_allclose(fitted.predict(0, X.T)[0], Ridge(300).fit(X, y).predict(X))


@pytest.mark.parametrize(("level", "weight"), [(0.1, 1), (2, 1 / (1 + (4 - 1 / 50) * 50 / 5))])
def test_parts_means_count_for_less_as_their_levels_differ_beyond_chance(level, weight):
    means = np.array([[0, level], [0, -level], [0, 1e3]])
    moments, worth = Moments(means, np.array(3 * [np.eye(2)])), np.array([[50.0, 50, 0]])
    found = between_weights(moments, moments.within(worth / 100), worth, np.zeros((1, 1)))
    assert found == pytest.approx([weight])


@pytest.mark.parametrize(("anchored", "shares"), [(False, [1, 0]), (True, [0.6, 0.4])])
def test_an_anchored_fit_owes_half_to_the_pooled_mixture(anchored, shares):
    panel = SimpleNamespace(source=np.array([0, 0, 1, 1, 1]), sources="ab")
    splits = SimpleNamespace(parts=np.split(np.arange(5), [2]))
    kinds = {"pooled": np.array([[0.2, 0.8]]), "far": np.array([[1.5, -0.5]])}
    found = source_shares(panel, splits, kinds, Candidate("", "far", (1, 1), anchored))
    np.testing.assert_allclose(found, shares)


@pytest.mark.parametrize("unit", [1e-8, 1, 1e8])
def test_extrapolation_reaches_a_target_beyond_the_sources_in_any_unit(unit):
    gaps = np.array([1.0, 2, 5])
    weights = extrapolated(unit * np.outer(gaps, gaps), np.array([True, True, False]))
    np.testing.assert_allclose(weights, [2, -1, 0], atol=1e-5)


def test_the_additive_fit_learns_from_sources_means_only_if_they_have_no_levels_of_their_own():
    rng, source = np.random.default_rng(0), np.repeat(np.arange(6), 300)
    noise, level = rng.normal(size=(2, len(source))), source - 2.5
    slopes, _ = mixed_ridge(level[:, None] / 2, 5 * level + noise[0], np.ones(len(source)), source)
    assert slopes == pytest.approx([10], rel=0.05)
    x = level + noise[1]
    y = x + noise[0] + np.array([-9, -20, 5, -8, 30, 12])[source]
    assert mixed_ridge(x[:, None], y, np.ones(len(y)), source)[0] == pytest.approx([1], abs=0.1)


class Booster:
    """Its held-out error is a function of its rounds, and it predicts those that it is given."""

    def __init__(self, error):
        self.error, self.rounds = error, 0

    def update(self):
        self.rounds += 1

    def eval_valid(self):
        return [("held", "l2", self.error(self.rounds))]

    def free_dataset(self):
        return self

    def predict(self, X, num_iteration, num_threads):
        return num_iteration


def test_each_fold_stops_where_the_others_do_best():
    boosters = [Booster(lambda t, best=best: 1 + (t - best) ** 2) for best in (20, 24, 28)]
    folds, together = rounds.grown(boosters, np.ones(3), 1000)
    assert ([fold(None) for fold in folds], together) == ([26, 24, 22], 24)
    assert boosters[0].rounds == 24 + rounds.PATIENCE


@pytest.mark.parametrize(("plain", "taken"), [(1e-3, rounds.TRIAL_ROUNDS), (0.1, 200)])
def test_trees_that_trail_the_additive_fit_are_given_up_after_a_trial(plain, taken):
    assert rounds.grown([Booster(lambda t: 1 / t)], np.ones(1), 200, plain)[1] == taken


def test_shuffled_copies_come_in_small_blocks_with_one_column_lent(monkeypatch):
    monkeypatch.setattr(shuffling, "BLOCK_CELLS", 30)
    keys, own = list("abc"), np.zeros((3, 5))
    blocks = list(shuffling.shuffled(SimpleNamespace(keys=keys), keys, own, own + 1))
    assert [block.size for block in blocks] == [30, 30]
    np.testing.assert_array_equal(np.hstack(blocks).mean(axis=2), np.eye(3, 4, 1))


def test_the_errors_products_are_weighted():
    predictions, weights, one = np.array([[1.0, 2], [3, 0]]), np.array([1.5, 0.5]), np.zeros(1, int)
    backtest = Backtest(["a", "b"], predictions, np.zeros(2), one.repeat(2), one, one + 1, weights)
    np.testing.assert_allclose(backtest.products, [[[3, 1.5], [1.5, 3]]])


@pytest.mark.parametrize(
    ("label", "bounds"),
    [(3, (2, 5)), (2, (2, 5)), (0.5, (0, 5)), (-0.5, (-np.inf, 5)), (5.5, (2, np.inf))],
)
def test_a_bound_gives_way_as_far_as_zero_or_altogether(label, bounds):
    assert widened((2, 5), np.array([label])) == bounds
    assert widened((-5, -2), np.array([-label])) == (-bounds[1], -bounds[0])


@pytest.mark.parametrize(("bumps", "found"), [(0, []), (1, ["code"])])
def test_a_number_is_also_levels_only_if_its_neighbours_do_not_foretell_it(bumps, found):
    rng = np.random.default_rng(0)
    code = rng.integers(0, 40, 4000)
    y = 3 * np.sin(code / 7) + bumps * rng.normal(size=40)[code] + rng.normal(size=4000)
    rows = Rows(("code",), np.array([code, y]), {})
    assert also_levels(rows, np.repeat(np.arange(4), 1000), rows) == found
