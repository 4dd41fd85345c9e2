"""Sketches give the moments and samples that the rows themselves would."""

import numpy as np
import pandas as pd
import pytest

from sourcewise.core.moments import Moments
from sourcewise.core.pool import SAMPLE_ROWS
from sourcewise.run.pipeline import pool_of
from sourcewise.sketch.rows import rows_of
from sourcewise.sketch.sketch import Sketch, moments
from sourcewise.sketch.terms import Terms
from sourcewise.tables import read_table
from tests.core import data

TERMS = Terms(
    values=("a", "absent", "c"),
    origins=(0.3, 7.0, 1e9 + 0.5),
    gaps=("a", "absent", "c"),
    levels=(("kind", "fancy"), ("kind", "rare1"), ("kind", "unseen")),
)


def by_pandas(frame):
    frame = frame.assign(absent=np.nan)
    values = (frame[list(TERMS.values)] - list(TERMS.origins)).fillna(0)
    levels = [frame[key] == level for key, level in TERMS.levels]
    return pd.concat([values, frame[list(TERMS.gaps)].isna(), *levels, frame["y"]], axis=1)


def sketch(frame, chunk):
    parts = (frame[start : start + chunk] for start in range(0, len(frame), chunk))
    return Sketch.of(rows_of(read_table(part), "y") for part in parts)


@pytest.mark.parametrize(("rows", "chunk"), [(200, 200), (200, 70), (3000, 3000), (3000, 700)])
def test_moments_can_be_restated_in_any_terms(rows, chunk):
    frame = data.messy(1, rows)
    frame.loc[:60, "c"] = np.nan
    found, expected = moments([sketch(frame, chunk)], TERMS)[0], by_pandas(frame).astype(float)
    np.testing.assert_allclose(found.mean, expected.mean(), atol=1e-6)
    np.testing.assert_allclose(found.covariance, expected.cov(ddof=0), atol=1e-6)


@pytest.mark.parametrize("chunk", [500, 1700])
def test_samples_do_not_depend_on_the_chunks(chunk):
    frame = data.messy(1, 5000)
    whole, chunked = sketch(frame, 5000), sketch(frame, chunk)
    np.testing.assert_array_equal(TERMS.design(whole.sample), TERMS.design(chunked.sample))
    assert set(whole.witnesses.y) == set(chunked.witnesses.y)


def test_a_chunk_without_labels_changes_nothing():
    frame = data.table(0, 2000)
    unlabelled = pd.concat([frame[:1000].assign(y=np.nan), frame])
    terms = Terms.of(sketch(frame, 1000).summary)
    both = moments([sketch(frame, 1000), sketch(unlabelled, 1000)], terms)
    np.testing.assert_allclose(both.covariance[0], both.covariance[1])


def test_the_pool_is_standardised_and_its_moments_are_those_of_its_rows():
    sources = {f"s{k}": data.messy(k, rows) for k, rows in enumerate([500, 1500, 3000])}
    pool = pool_of(*data.stacked(sources), data.messy(7, 2500).drop(columns="y"))
    for source in pool.sources:
        X, y = source.read()
        expected = Moments.of(np.column_stack([X, y]))
        assert len(y) == source.rows
        assert len(source.y) == min(source.rows, SAMPLE_ROWS)
        np.testing.assert_array_equal(X[: len(source.X)], source.X)
        np.testing.assert_allclose(source.moments.mean, expected.mean, atol=1e-6)
        np.testing.assert_allclose(source.moments.covariance, expected.covariance, atol=1e-6)
    pooled = pool.moments.mix(pool.rows / pool.rows.sum())
    np.testing.assert_allclose(pooled.mean[:-1], 0, atol=1e-9)
    np.testing.assert_allclose(pooled.covariance.diagonal()[:-1], 1, atol=1e-6)
    assert (pool.target.rows, len(pool.target.X)) == (2500, 2048)


def test_any_prefix_of_a_sample_is_spread_over_the_table():
    X = np.arange(20_000.0)[:, None]
    for rows in (1000, 20_000):
        (source,) = pool_of(X[:rows], X[:rows, 0], None, None).sources
        assert np.mean(source.y[:200]) / rows == pytest.approx(0.5, abs=0.07)


def test_a_second_pass_is_capped(monkeypatch):
    monkeypatch.setattr("sourcewise.prepare.assemble.READ_ROWS", 1500)
    (source,) = pool_of(*data.stacked(data.archive(1, 4000)), None).sources
    assert (source.rows, len(source.read()[1])) == (4000, 1500)
