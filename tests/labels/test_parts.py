"""The parts of the errors' model, each against a value that can be worked out."""

import numpy as np
import pytest

from sourcewise.auto.errors import choice
from sourcewise.auto.errors.held import Held
from sourcewise.auto.errors.outline import Outline
from sourcewise.auto.errors.posterior import SIZES, Posterior
from sourcewise.auto.errors.prior import Prior
from sourcewise.auto.errors.rehearsal import Rehearsal
from sourcewise.auto.errors.robust import slips
from sourcewise.auto.errors.spread import Spread, widths

KINDS = np.array([0, 1, 2, 2, 2])
PRIOR = Prior(
    variances=[1e-6, 1e-6],
    patterns=[[0, 0]],
    leap=[0, 0],
    noise=4,
    noise_rows=10,
    row_worth=0.5,
    wild=8,
)


def test_each_row_chosen_takes_the_most_doubt_out_of_them_all():
    rng = np.random.default_rng(0)
    columns, noise = rng.normal(size=(60, 7)), rng.lognormal(size=60)
    blank, covariance = rng.choice([0, 0, 0, 0.1], 60), np.diag(rng.uniform(0.1, 1, 7))
    odd = np.sum(columns[:, 4:] ** 2, axis=1)
    own_noise = 0.25 + odd / odd.mean() + 10 * blank

    def doubt(rows):
        precision = np.linalg.inv(covariance) + columns[rows].T / own_noise[rows] @ columns[rows]
        return noise**2 @ np.diag(columns @ np.linalg.solve(precision, columns.T))

    chosen = []
    for _ in range(10):
        chosen.append(min(set(range(60)) - set(chosen), key=lambda row: doubt([*chosen, row])))
    assert choice.most_useful(columns, noise, blank, covariance, 10).tolist() == chosen


def held(terms, errors, stand_in):
    return Held(terms, np.zeros(len(errors)), errors, stand_in, stand_in, 1e-12)


def test_rows_are_centred_within_their_stand_in():
    rows = held(None, np.array([1.0, 3, 10, 20, 30]), np.array([0, 0, 1, 1, 1]))
    assert rows.centred(rows.errors).tolist() == [-1, 1, -10, 0, 10]


def test_the_errors_sizes_and_their_skew_are_learnt():
    rng = np.random.default_rng(0)
    terms, shape = rng.normal(size=(4000, 2)), rng.exponential(size=4000) - 1
    errors = shape / np.abs(shape).mean() * np.exp(1 + 0.5 * terms[:, 1])
    spread, _, _ = Spread.fit(held(terms, errors, np.repeat(np.arange(10), 400)), 0)
    np.testing.assert_allclose([spread.intercept, *spread.slopes], [1, 0, 0.5], atol=0.07)
    assert spread.below == pytest.approx(0.15 + 0.7 * 0.95 / (0.95 + 2), abs=0.02)


def sources(noises):
    rng = np.random.default_rng(0)
    tables = [(rng.normal(size=(40, 5)), noise) for noise in noises]
    return [(X, X @ rng.normal(0, 0.5, 5) + rng.normal(0, noise, 40)) for X, noise in tables]


def test_the_prior_follows_the_units_of_the_errors_and_of_each_kind_of_column():
    tables, units = sources(np.ones(12)), np.array([10, 0.1, 3])[KINDS]
    plain = Prior.fit(tables, KINDS, 12)
    scaled = Prior.fit([(X * units, 50 * errors) for X, errors in tables], KINDS, 12)
    assert plain.noise == pytest.approx(1, rel=0.15)
    assert scaled.noise == pytest.approx(50**2 * plain.noise)
    np.testing.assert_allclose(
        scaled.covariance * np.outer(units, units), plain.covariance, atol=1e-6
    )
    assert np.diag(plain.covariance).mean() == pytest.approx(0.5 * 0.5**2, rel=0.4)


def test_the_sources_noise_is_worth_fewer_labels_if_it_differs_between_them():
    even, uneven = (Prior.fit(sources(np.geomspace(1, most, 12)), KINDS, 12) for most in (1, 10))
    assert even.noise_rows > 12 and uneven.noise_rows < 4


@pytest.mark.parametrize(("error", "slip"), [(7.9, False), (8.1, True), (-8.1, True)])
def test_a_lone_label_is_a_slip_from_half_the_wild_limit(error, slip):
    assert slips(Posterior.before(PRIOR), np.ones((1, 2)), np.array([error])).tolist() == [slip]


def test_a_shift_that_all_share_does_not_hide_a_slip():
    shift = np.linspace(2, 4, 10)
    before = Posterior.before(PRIOR.model_copy(update={"leap": [1.0, 0.0]}))
    errors = 100 * shift + 60 * (np.arange(10) == 3)
    found = slips(before, np.column_stack([shift, np.zeros(10)]), errors)
    assert np.flatnonzero(found).tolist() == [3]


@pytest.mark.parametrize(("later", "drift"), [(False, 0.1), (True, 0.2)])
def test_more_labels_than_were_rehearsed_shrink_the_rehearsal_s_bias_and_variance(later, drift):
    rehearsal = Rehearsal(labels=10, gain=1, bias=0.4, variance=0.6, scores=[])
    posterior = Posterior.before(PRIOR).seeing(np.ones((30, 2)), np.tile([-2.0, 2], 15))
    middle, (low, high) = rehearsal.interval(posterior, 5.0, 100, later)
    factor = np.exp(1.7 * np.sqrt(0.6 / 2 + np.log(1 + 2 / 50) + drift**2))
    assert (middle, middle / low, high / middle) == pytest.approx((5 * np.exp(0.2), factor, factor))


def test_a_width_just_holds_its_error_on_its_own_side():
    assert widths(np.array([-1.0, 3]), np.full(2, 0.25)).tolist() == [4, 4]


def test_an_outline_has_the_rows_mean_and_about_their_mean_square():
    rng = np.random.default_rng(0)
    columns, noise = rng.normal(1, 2, (200, 40)), rng.uniform(1, 2, 200)
    rows, outline = columns * noise[:, None], Outline.of(columns, noise, 2 * noise)
    np.testing.assert_allclose(outline.probes[0], rows.mean(axis=0))
    assert np.sum(np.square(outline.probes)) == pytest.approx(np.sum(rows**2) / 200, rel=0.2)
    assert outline.noise == pytest.approx(np.mean(noise**2))


def test_before_any_label_the_expected_mse_adds_the_prior_s_doubt_to_the_noise():
    before = Posterior.before(Prior(**PRIOR.model_dump() | {"variances": [1.0, 2.0]}))
    typical = np.prod([(0.5 + 3 * size) ** chance for size, chance in SIZES.items()])
    assert before.mse(0.5, np.eye(2)) == pytest.approx(PRIOR.noise * typical)
