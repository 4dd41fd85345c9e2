"""Learn the model of a blend's errors from its backtest."""

import numpy as np

from sourcewise.auto.backtest import Backtest
from sourcewise.auto.cells import Cells
from sourcewise.auto.errors.basis import BROAD, Basis
from sourcewise.auto.errors.held import Held
from sourcewise.auto.errors.model import Errors
from sourcewise.auto.errors.outline import Outline
from sourcewise.auto.errors.prior import Prior
from sourcewise.auto.errors.ranks import calibrate
from sourcewise.auto.errors.rehearsal import Rehearsal
from sourcewise.auto.errors.spread import Spread, widths
from sourcewise.auto.errors.stand_in import StandIn
from sourcewise.auto.errors.terms import Terms
from sourcewise.auto.model import Blend
from sourcewise.auto.panel import fair_share
from sourcewise.core.limits import MIN_ROWS
from sourcewise.core.moments import Array

ROWS, TARGET_ROWS = 4_000, 500
"""Of the backtest, and of the target: so small a model gains little from more."""
MARGIN = 0.02


def learn(
    model: Blend,
    backtest: Backtest,
    cells: Cells,
    held_out: Array,
    target: Cells,
    sources: int | None,
    later: bool,
) -> Errors:
    """`cells` and `held_out` are of the backtest's rows, and `sources` is as in `Errors`.

    A row of less than the usual weight is that much less likely to be learnt from.
    """
    places = np.arange(len(held_out)) - (backtest.rows.cumsum() - backtest.rows)[backtest.stand_in]
    likely = np.random.default_rng(0).random(len(places)) < backtest.weights
    rows = np.flatnonzero(
        (places < fair_share(backtest.rows, ROWS)) & (likely | (places < MIN_ROWS))
    )
    cells, predictions, stand_in = cells[rows], held_out[rows], backtest.stand_in[rows]
    # The means of a smaller target would give its rows away.
    target = (target if len(target) >= MIN_ROWS else cells)[:TARGET_ROWS]
    terms = Terms.of(cells, predictions, target)
    held = Held(
        terms.columns(cells, predictions),
        predictions,
        backtest.y[rows],
        stand_in,
        np.unique(backtest.families, return_inverse=True)[1][stand_in],
        backtest.resolution,
    )
    kinds = terms.kinds(cells)
    spread, sizes, below = Spread.fit(held, len(terms.knots) - 1)

    asked = model.of(target)
    wanted, origin = terms.columns(target, asked), model.lowest
    basis = Basis(unit=sizes.mean(), origin=predictions.mean() if origin is None else origin)
    stand_ins, basis = StandIn.each(held, basis, sizes, below), basis.about(wanted, asked)
    prior = Prior.fit(
        [(each.columns, each.errors) for each in stand_ins],
        np.r_[:BROAD, BROAD + kinds],
        sources or 1,
    )
    expected = spread.sizes(wanted)
    noise = basis.noise(expected)
    return Errors(
        terms=terms,
        spread=spread,
        scores=calibrate(widths(held.errors, below) / sizes, held.family),
        sources=sources,
        later=later,
        bounds=model.bounds,
        binary=bool(np.isin(backtest.y, model.bounds).all()),
        margin=0.0 if model.softness is None else MARGIN,
        basis=basis,
        outline=Outline.of(basis.columns(wanted, asked, noise), noise, expected),
        prior=prior,
        rehearsal=Rehearsal.of(stand_ins, prior, model.bounds, backtest.resolution),
    )
