"""The gate's parts, each against a value that can be worked out."""

from types import SimpleNamespace

import numpy as np
import pytest

from sourcewise.auto.gate.consensus import Fits
from sourcewise.auto.gate.discount import discount
from sourcewise.auto.gate.screen import screen
from sourcewise.auto.gate.second_look import predicted_and_real, second_look
from sourcewise.auto.gate.verdict import judge, target_regime
from sourcewise.run.pipeline import pool_of


def table(seed, rows=400, centre=0.0, spread=1.0, slope=2.0, offset=0.0, noise=0.3):
    rng = np.random.default_rng(seed)
    X = rng.normal(centre, spread, (rows, 2))
    return X, offset + X @ [slope, -1] + rng.normal(0, noise, rows)


def pool(*odd, sound=11, target=0.0, label=lambda y: y):
    """The `odd` sources come first."""
    tables = [table(k, **changes) for k, changes in enumerate([*odd, *sound * [{}]])]
    X, y = map(np.concatenate, zip(*tables, strict=True))
    names = np.repeat([f"{k:02}" for k in range(len(tables))], [len(y) for _, y in tables])
    return pool_of(X, label(y), names, table(99, centre=target)[0])


def departure(*odd, **options):
    fits = Fits(pool(*odd, **options))
    return fits, fits.departure(np.ones(len(fits.noise), bool))


def test_noise_is_the_unbiased_residual_variance_unless_rows_are_too_few():
    fits = Fits(pool({"rows": 8, "slope": 1.0, "noise": 3}, {"rows": 5, "offset": 3}))
    X, y = table(0, rows=8, slope=1.0, noise=3)
    squares = np.linalg.lstsq(np.column_stack([np.ones(8), X]), y)[1][0]
    assert fits.noise[0] == pytest.approx(squares / (8 - 3), rel=0.01)
    assert fits.noise[1] == pytest.approx(3**2, rel=0.2)  # its error under the others' fit


def test_the_consensus_counts_sources_by_their_rows():
    _, found = departure({}, {"rows": 3600, "offset": 1}, sound=3)
    assert found.offset[0] == pytest.approx(-3600 / 4800, abs=0.05)


def test_twice_the_noise_scores_its_log_over_the_least_spread():
    fits, found = departure({"noise": 0.6})
    expected = np.log(2) / np.sqrt((0.1**2 + 1 / 400) * fits.remoteness[0])
    assert found.scores[2, 0] == pytest.approx(expected, rel=0.15)


def test_the_label_s_unit_changes_no_score():
    small, large = (judge(Fits(pool({"offset": 2}, label=lambda y, c=c: c * y))) for c in (1, 1e3))
    assert not small.passed[0]
    np.testing.assert_allclose(small.scores, large.scores, rtol=1e-5)


def second_score(odd, alike=False, first=1e4):
    """Of the one odd source, after the first look's high score."""
    fits = Fits(pool(odd))
    passed = np.arange(12) > 0
    return second_look(fits, np.ones(12), passed, alike)(passed, np.full(12, first))[0]


@pytest.mark.parametrize(("alike", "power"), [(True, 0.75), (False, 0.25)])
def test_the_second_look_says_less_where_one_line_suits_all(alike, power):
    ratio = second_score({}, alike, first=1e5) / second_score({}, alike, first=1e4)
    assert ratio == pytest.approx(10**power)


@pytest.mark.parametrize(
    ("odd", "cleared"),
    [
        ({"centre": 1.5}, True),
        ({"centre": 1.5, "offset": 0.25}, True),  # within a fifth of what its features foretell
        ({"centre": 1.5, "offset": -0.5}, False),
        ({"centre": -1.5, "offset": -0.25}, True),
        ({"spread": 0.002}, True),  # its slope is all noise
        ({"slope": 4}, False),
    ],
)
def test_the_second_look_allows_for_level_and_for_chance(odd, cleared):
    second = (second_score(odd) / 1e4**0.25) ** (4 / 3)
    assert second < 1.2 if cleared else second > 2


def test_the_second_look_takes_logarithms_of_skewed_labels_alone():
    everyone = np.ones(11, bool)
    assert not predicted_and_real(pool(), everyone, everyone)[2]
    assert predicted_and_real(pool(label=lambda y: np.exp(y / 2)), everyone, everyone)[2]


def test_a_discount_is_for_noise_beyond_chance_and_for_a_score_at_the_threshold():
    noise, scores = np.array([1, 1, 1, 4, 1, 1, 1.0]), np.array([0, 5, 0, 0, 0, 0, 0])
    sources = SimpleNamespace(moments=SimpleNamespace(mean=np.arange(7.0)[:, None]), rows=50)
    verdict = SimpleNamespace(
        passed=noise > 0, scores=scores, threshold=5, departure=SimpleNamespace(risk=noise)
    )
    factors = discount(SimpleNamespace(pool=sources, noise=noise), verdict)
    np.testing.assert_allclose(factors, [1, 11, 1, (4 / np.exp(0.2)) ** 1.5, 1, 1, 1])


def regime(target, dissenters, between_them=1.0, noisy=False, trusted=False):
    """Sources 0 to 4 passed, and lie a unit apart. Their fit has a risk of 3 on the others."""
    places = np.array([0, 1, 2, 3, 4, *dissenters, target], float)
    count = len(places) - 1
    passed, own = np.arange(count) < 5, np.eye(count, dtype=bool)
    cross = np.where(own, 1, np.where(np.outer(~passed, ~passed), between_them, 3))
    sources = SimpleNamespace(unrelated=~own, families=np.arange(count))
    fits = SimpleNamespace(cross=cross, noise=np.ones(count), floor=1e-9, pool=sources)
    found = SimpleNamespace(scores=np.full((4, count), 9.0 * noisy), risk=np.where(passed, 1.1, 3))
    verdict = SimpleNamespace(passed=passed, threshold=4, departure=found)
    between = np.abs(places[:, None] - places)
    return target_regime(fits, verdict, between, trusted & ~passed)[5:].tolist()


def test_a_regime_is_near_the_target_and_agrees_with_itself():
    assert regime(6, [6.5]) == [True]
    assert regime(6, [7.5]) == [False]
    assert regime(4.8, [4.8]) == [False]  # the target is no further out than any source
    assert regime(6, [6.5], noisy=True) == [False]
    assert regime(6, [8], noisy=True, trusted=True) == [True]
    assert regime(6, [6.5, 6.6], between_them=1.8) == [True, True]
    assert regime(6, [6.5, 6.6], between_them=2.2) == [True, False]


def test_no_regime_is_followed_against_the_target_s_own_history():
    sources = pool(*3 * [{"centre": 3, "slope": -2}], sound=9, target=3)
    assert screen(sources, np.zeros(12, bool)).sources["regime"].sum() == 3
    assert not screen(sources, np.arange(12) == 11).sources["regime"].any()


def test_noise_is_discounted_less_where_sources_miss_each_other_by_far_more():
    noise = np.array([1, 1, 1, 4, 1, 1, 1.0])
    sources = SimpleNamespace(moments=SimpleNamespace(mean=np.arange(7.0)[:, None]), rows=np.inf)
    verdict = SimpleNamespace(
        passed=noise > 0, scores=0 * noise, threshold=5, departure=SimpleNamespace(risk=9 * noise)
    )
    factors = discount(SimpleNamespace(pool=sources, noise=noise), verdict)
    np.testing.assert_allclose(factors, ((noise + 5) / (1 + 5)) ** 1.5)
