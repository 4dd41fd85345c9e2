"""Set the blend's backtest beside its rivals', for a user to judge it by."""

import numpy as np

from sourcewise.auto.backtest import Backtest
from sourcewise.auto.learners.shuffling import columns_of
from sourcewise.auto.parts import Parts
from sourcewise.auto.splits import Splits
from sourcewise.auto.training import Trained
from sourcewise.core.moments import Array
from sourcewise.core.showing import MEAN, OURS, RIDGE, TREES, Bin, Score, Showing

BINS, BIN_ROWS = 10, 20
"""The most bins, and the fewest rows of one, whose means then give none of them away."""


def showing(splits: Splits, parts: Parts, trained: Trained) -> Showing:
    backtest, bounds = trained.backtest, trained.model.bounds
    rows = splits.allowed[:-1] * [weights.sum() for weights in parts.weights]
    predictions = {
        OURS: trained.held_out,
        MEAN: (rows @ parts.moments.mean[:, -1] / rows.sum(axis=1))[backtest.stand_in],
        RIDGE: backtest.predictions[:, 0],
        TREES: trained.rival,
    }
    risks = {
        name: backtest.risks(made.clip(*bounds))
        for name, made in predictions.items()
        if made is not None
    }
    scores = {
        name: Score(
            mse=np.exp(np.average(np.log(own), weights=backtest.importance)),
            beaten=int((risks[OURS] < own).sum()),
        )
        for name, own in risks.items()
    }
    rises = trained.rises / np.average(risks[OURS], weights=backtest.rows)
    return Showing(
        stand_ins=len(backtest.rows),
        sliced=splits.sliced,
        scores=scores,
        importances=dict(zip(columns_of(trained.model.layout), rises.tolist(), strict=True)),
        bins=bins(backtest, trained.held_out),
    )


def bins(backtest: Backtest, predictions: Array) -> list[Bin]:
    count = min(BINS, len(predictions) // BIN_ROWS)
    weights, found = backtest.weights * np.ones(len(predictions)), []
    for rows in np.array_split(np.argsort(predictions, kind="stable"), count) if count else []:
        share, y = weights[rows] / weights[rows].sum(), backtest.y[rows]
        deviation = np.sqrt(share @ (y - share @ y) ** 2)
        predicted, observed = share @ predictions[rows], share @ y
        found.append(Bin(rows=len(y), predicted=predicted, observed=observed, deviation=deviation))
    return found
