"""Ridge fits with curves, of mixtures that are matched to each stand-in and to the target."""

from functools import partial

import numpy as np

from sourcewise.auto.learners import shuffling
from sourcewise.auto.learners.candidates import MEAN, Candidate, mixtures
from sourcewise.auto.learners.learner import Learnt
from sourcewise.auto.model import Linear
from sourcewise.auto.panel import Panel
from sourcewise.auto.parts import Parts
from sourcewise.auto.splits import Splits
from sourcewise.core.curves import Curves
from sourcewise.core.model import Model
from sourcewise.core.moments import Array, Moments
from sourcewise.core.ridge import intercept_of, ridge_towards

SHARED = Candidate("shared", "pooled", (0.1, 100), anchored=False)
"""The slopes and curves within parts."""
MEAN_ROWS = 5.0
"""How many times the worth that a random level would give it a part's mean has."""
REGIME_GAP = 100.0
"""The squared distance that is put between the target's regime and the other sources."""


def learn(panel: Panel, splits: Splits, parts: Parts, candidates: tuple[Candidate, ...]) -> Learnt:
    candidates = tuple(each for each in candidates if not (panel.grouped and each == MEAN))
    others = ~panel.of_rows("own")[[rows[0] for rows in splits.parts]] & (not panel.grouped)
    gram = parts.gram + REGIME_GAP * np.outer(*2 * [np.append(others, False)])
    kinds = mixtures(gram, parts.worth, splits.stand_ins, splits.allowed)
    curves = curves_of(parts, (kinds["pooled"][-1] + kinds["matched"][-1]) / 2)
    tables = [
        np.vstack([t[:, :-1].T, curves.columns(t[:, :-1]).T, t[:, -1]]).T for t in parts.tables
    ]
    wide, features = Moments.stack(list(map(Moments.of, tables, parts.weights))), len(parts.slopes)
    columns = wide.mean.shape[1] - 1

    def solve(candidate: Candidate, moments: Moments, anchor: Array | float) -> Array:
        penalties = np.repeat(candidate.penalty, [features, columns - features])
        per_row = kinds[candidate.mixture] ** 2 @ (1 / parts.worth)
        return ridge_towards(
            moments, np.outer(per_row, penalties[: moments.mean.shape[1] - 1]), anchor
        )[0]

    shared = solve(SHARED, wide.within(kinds["pooled"]), 0.0)

    between = between_weight(wide, parts.worth, shared[-1])

    def fit(candidate: Candidate) -> Array:
        """The coefficients, then the intercept: a row for each stand-in and one for the target."""
        mixture, slopes = kinds[candidate.mixture], shared * candidate.anchored
        apart = between if candidate.mixed else 1.0
        if np.isfinite(candidate.penalty[1]):
            slopes = solve(candidate, wide.mix(mixture, apart), slopes)
        elif np.isfinite(candidate.penalty[0]):
            slopes[:, :features] = solve(candidate, parts.moments.mix(mixture, apart), 0.0)
        return np.column_stack([slopes, intercept_of(mixture @ wide.mean, slopes)])

    *tested, final = np.stack([fit(candidate) for candidate in candidates], axis=1)
    held_out = [
        fits[:, :-1] @ tables[j][:, :-1].T + fits[:, -1:]
        for j, fits in zip(splits.stand_ins, tested, strict=True)
    ]

    def finish(weights: Array) -> Linear:
        *slopes, intercept = (weights @ final).tolist()
        model = Model(
            intercept=intercept,
            coefficients=slopes[:features],
            centre=parts.centre.tolist(),
            scale=parts.scale.tolist(),
            curves=curves,
            curve_coefficients=slopes[features:],
        )
        return Linear(effects=parts.effects, model=model)

    prior = np.array([candidate.prior for candidate in candidates])
    shares = np.array([source_shares(panel, splits, kinds, each) for each in candidates])
    rises = partial(column_rises, panel, splits, parts, curves, np.array(tested))
    names = [candidate.name for candidate in candidates]
    return Learnt(names, np.hstack(held_out), prior / prior.sum(), shares, rises, finish)


def column_rises(
    panel: Panel, splits: Splits, parts: Parts, curves: Curves, tested: Array
) -> Array:
    """`tested` has, for each stand-in and candidate, the coefficients and then the intercept."""
    layout, scored = panel.cells.layout, np.concatenate(splits.scored)
    table = np.concatenate([parts.tables[j] for j in splits.stand_ins])
    rows, lenders = shuffling.probes(np.arange(len(table)), layout)
    fits = tested[np.repeat(np.arange(len(tested)), list(map(len, splits.scored)))[rows]]
    own, lent, made = table[rows, :-1].T, table[lenders, :-1].T, []
    for block in shuffling.shuffled(layout, layout.linear_keys, own, lent):
        X = block.reshape(len(block), -1)
        lines = np.vstack([X, curves.columns(X.T).T]).reshape(-1, *block.shape[1:])
        made.append(fits[..., :-1] @ lines.transpose(2, 0, 1) + fits[..., -1:])
    predictions = np.concatenate(made, axis=2).transpose(1, 2, 0)
    return shuffling.rises(predictions, table[rows, -1], panel.weights[scored[rows]])


def curves_of(parts: Parts, mixture: Array) -> Curves:
    """Chosen by what the shared slopes leave within each part, weighting parts by `mixture`."""
    X = np.concatenate(parts.tables)[:, :-1]
    left = [table @ np.append(-parts.slopes, 1) for table in parts.tables]
    shares = [weights / weights.sum() for weights in parts.weights]
    residuals = np.concatenate([each - own @ each for each, own in zip(left, shares, strict=True)])
    weights = np.concatenate([each * own for each, own in zip(mixture, shares, strict=True)])
    direction = parts.slopes / (np.std(X @ parts.slopes) or 1.0)
    return Curves.chosen(X, direction, residuals, weights * len(X))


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


def between_weight(moments: Moments, worth: Array, slopes: Array) -> float:
    """How much the differences between parts say of the slopes, beside those within them.

    Where each part has a level of its own, its mean is worth a few rows and not all of them.
    """
    share, levels = worth / worth.sum(), intercept_of(moments.mean, slopes)
    noise = moments.within(share).risk(slopes, share @ levels) + 1e-300
    spread = max(share @ (levels - share @ levels) ** 2 - noise / worth.mean(), 0)
    return float(noise / (noise + spread * worth.mean() / MEAN_ROWS))
