"""Ridge fits with curves, of mixtures that are matched to each stand-in and to the target."""

from collections.abc import Callable
from functools import partial

import numpy as np

from sourcewise.auto.learners import shuffling
from sourcewise.auto.learners.candidates import MEAN, Candidate, mixtures
from sourcewise.auto.learners.curved import Curved, curves_of
from sourcewise.auto.learners.learner import Learnt
from sourcewise.auto.model import Linear
from sourcewise.auto.panel import Panel
from sourcewise.auto.parts import Parts
from sourcewise.auto.splits import Splits
from sourcewise.core.model import Model
from sourcewise.core.moments import Array, Index

REGIME_GAP = 100.0
"""The squared distance that is put between the target's regime and the other sources."""

Predictor = Callable[[Array], Array]
"""From a line for each feature to a line of predictions for each candidate."""


def learn(panel: Panel, splits: Splits, parts: Parts, candidates: tuple[Candidate, ...]) -> Learnt:
    candidates = tuple(each for each in candidates if not (panel.grouped and each == MEAN))
    others = ~panel.of_rows("own")[[rows[0] for rows in splits.parts]] & (not panel.grouped)
    gram = parts.gram + REGIME_GAP * np.outer(*2 * [np.append(others, False)])
    kinds = mixtures(gram, parts.worth, splits.stand_ins, splits.allowed)
    wanted = kinds["pooled"][-1] + kinds["matched"][-1]

    def fit(cohort: Index) -> Curved:
        """Curves that were chosen with a stand-in's labels would flatter its predictions."""
        curves = curves_of(parts, wanted * splits.allowed[cohort].all(axis=0))
        return Curved.fit(parts, curves, {k: rows[cohort] for k, rows in kinds.items()}, candidates)

    cohorts = splits.cohorts
    *tested, final = map(fit, cohorts)
    predictors: dict[int, Predictor] = {
        stand_in: partial(curved.predict, row)
        for cohort, curved in zip(cohorts[:-1], tested, strict=True)
        for row, stand_in in enumerate(cohort)
    }
    held_out = [predictors[k](parts.tables[j][:, :-1].T) for k, j in enumerate(splits.stand_ins)]

    def finish(weights: Array) -> Linear:
        *slopes, intercept = (weights @ final.fits[0]).tolist()
        model = Model(
            intercept=intercept,
            coefficients=slopes[: len(parts.slopes)],
            centre=parts.centre.tolist(),
            scale=parts.scale.tolist(),
            curves=final.curves,
            curve_coefficients=slopes[len(parts.slopes) :],
        )
        return Linear(effects=parts.effects, model=model)

    prior = np.array([candidate.prior for candidate in candidates])
    shares = np.array([source_shares(panel, splits, kinds, each) for each in candidates])
    rises = partial(column_rises, panel, splits, parts, predictors)
    names = [candidate.name for candidate in candidates]
    return Learnt(names, np.hstack(held_out), prior / prior.sum(), shares, rises, finish)


def column_rises(
    panel: Panel, splits: Splits, parts: Parts, predictors: dict[int, Predictor]
) -> Array:
    layout, scored = panel.cells.layout, np.concatenate(splits.scored)
    table = np.concatenate([parts.tables[j] for j in splits.stand_ins])
    rows, lenders = shuffling.probes(np.arange(len(table)), layout)
    ends = rows.searchsorted(np.cumsum(list(map(len, splits.scored)))[:-1])
    own, lent, made = table[rows, :-1].T, table[lenders, :-1].T, []
    for block in shuffling.shuffled(layout, layout.linear_keys, own, lent):
        each = [
            predictors[k](part.reshape(len(part), -1)).reshape(-1, *part.shape[1:])
            for k, part in enumerate(np.split(block, ends, axis=2))
            if part.shape[2]
        ]
        made.append(np.concatenate(each, axis=2))
    return shuffling.rises(np.hstack(made), table[rows, -1], panel.weights[scored[rows]])


def source_shares(
    panel: Panel, splits: Splits, kinds: dict[str, Array], candidate: Candidate
) -> Array:
    """What the final fit owes to each source. An anchored one owes half to the shared fit."""
    own = kinds[candidate.mixture][-1].clip(0)
    shares = own / own.sum() + candidate.anchored * kinds["pooled"][-1]
    sizes = list(map(len, splits.parts))
    of_rows = np.repeat(shares / shares.sum() / sizes, sizes)
    return np.bincount(
        panel.source[np.concatenate(splits.parts)], of_rows, len(panel.sources)
    ).astype(float)
