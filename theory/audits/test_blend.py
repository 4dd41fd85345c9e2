"""The blend is the optimum that it claims to be."""

import numpy as np
from hypothesis import strategies as st
from numpy.testing import assert_allclose
from scipy.optimize import minimize

from sourcewise.auto.backtest import Backtest
from sourcewise.auto.blend import SPREAD, blend
from theory.audits.cases import audit, generators, on_simplex
from theory.audits.runs import Tables
from theory.patching import watched


def optimum(backtest, prior, spread):
    """By a general solver, on the rows. The pull is set at the prior, and again at its optimum."""
    errors = [
        (backtest.predictions - backtest.y[:, None])[backtest.stand_in == k]
        for k in range(len(backtest.importance))
    ]
    units = np.array([np.mean((each @ prior) ** 2) for each in errors])
    errors = [
        each / np.sqrt(len(each) * (unit + units.mean() / 100))
        for each, unit in zip(errors, units, strict=True)
    ]
    share, weights = backtest.importance / backtest.importance.sum(), prior
    curvature = share @ [each.var(axis=1).sum() * len(prior) for each in errors]
    for _ in range(2):
        gradients = np.array([each.T @ each @ weights for each in errors])
        gradients -= gradients.mean(axis=1, keepdims=True)
        doubt = ((gradients - share @ gradients) ** 2).sum(axis=1) @ share**2 / (1 - share @ share)

        def objective(a, pull=doubt / (curvature * spread)):
            return share @ [np.sum((e @ a) ** 2) for e in errors] + pull * np.sum((a - prior) ** 2)

        limits = {"bounds": len(prior) * [(0, 1)], "tol": 1e-14, "options": {"maxiter": 500}}
        total = {"type": "eq", "fun": lambda a: a.sum() - 1}
        weights = minimize(objective, prior, constraints=total, **limits).x
    return weights


def drawn(rng, sources, models):
    stand_in = np.repeat(np.arange(sources), rng.integers(1, 30, sources))
    y = rng.normal(size=len(stand_in))
    predictions = y[:, None] + rng.normal(0, rng.uniform(0.3, 2, models), (len(y), models))
    importance = rng.uniform(0.1, 1, sources)
    return Backtest(models * [""], predictions, y, stand_in, np.arange(sources), importance)


@audit(15, rng=generators, sources=st.integers(2, 12), models=st.integers(2, 9))
def test_blend_is_the_optimum(rng, sources, models):
    """Its weights minimise the stand-ins' risk plus the pull towards the prior."""
    backtest, prior = drawn(rng, sources, models), rng.dirichlet(np.ones(models))
    spread = 10 ** rng.uniform(-3, 0)
    weights = blend(backtest.products, backtest.importance, prior, spread)
    assert_allclose(weights, optimum(backtest, prior, spread), atol=1e-4)


@audit(2, tables=generators.map(Tables.draw))
def test_a_run_ships_that_optimum(tables):
    """So do the weights of a whole run, from the prior of the docs, and its model has them."""
    with watched("auto.training:train") as calls:
        fitted = tables.select("auto")
    trained = calls[0][1]
    prior = np.append(0.4 * np.array([1, 1, 1, 2, 1, 2, 0]) / 8, np.ones(3)) / 3.4
    weights = optimum(trained.backtest, prior, SPREAD)
    assert_allclose(list(fitted.result_.blend.values()), weights, atol=1e-3)
    shipped = {trees.name: trees.weight for trees in trained.model.members[1:]}
    assert_allclose([shipped.get(n, 0) for n in trained.backtest.names[7:]], weights[7:], atol=1e-3)


@audit(rng=generators, sources=st.integers(2, 12), models=st.integers(2, 9))
def test_blend_risk_is_at_most_the_blend_of_risks(rng, sources, models):
    """The blend is a mixture, its risk from the error products is exact, and within the bound."""
    backtest = drawn(rng, sources, models)
    shares = blend(backtest.products, backtest.importance, np.full(models, 1 / models))

    assert on_simplex(shares)
    of_blend = backtest.risks(backtest.predictions @ shares)
    assert_allclose(backtest.products @ shares @ shares, of_blend, atol=1e-9)
    assert (of_blend <= shares @ list(map(backtest.risks, backtest.predictions.T)) + 1e-9).all()
