"""What the shortlist costs: the ridge model with it and without it, on 1,000 sources.

The oracle source is the one whose own least-squares fit has the lowest error on the target's test
rows. Run `python -m experiments.benchmarks.shortlist` for the table.
"""

from dataclasses import replace

import numpy as np
import pandas as pd

from experiments.params import Params, load_params
from experiments.settings import Array, Task, draw, fresh_stream
from sourcewise import SourceSelectionRegressor
from sourcewise.core.moments import Moments
from sourcewise.core.ridge import ridge
from sourcewise.core.settings import SHORTLIST

SOURCES, ROWS = 1000, 300
SETTINGS = ("A", "D", "drift")
DRIFT = 0.1
"""How far a coefficient moves for each unit that the mean of its feature does."""


def many_sources(params: Params, name: str, seed: int) -> Task:
    """A setting with more sources, over the same range of noise and with the same share harmful.

    "drift" is A with coefficients that change with the domain, so that near sources are better.
    """
    setting, times = params.settings[name.replace("drift", "A")], SOURCES / params.generator.sources
    scaled = {"noise_growth": setting.noise_growth / times, "harmful": int(setting.harmful * times)}
    generator = params.generator.model_copy(update={"sources": SOURCES, "rows": ROWS})
    task = draw(generator, setting.model_copy(update=scaled), fresh_stream(name, seed, "shortlist"))
    if name != "drift":
        return task
    changes = DRIFT * np.array([source.mean - task.target.mean for source in task.sources])
    return replace(task, y=task.y + np.einsum("knd,kd->kn", task.X, changes))


def source_errors(task: Task) -> Array:
    """The test MSE of each source's own fit."""
    tables = (np.column_stack(table) for table in zip(task.X, task.y, strict=True))
    fits = ridge(Moments.stack([Moments.of(table) for table in tables]), 0.0)
    return Moments.of(np.column_stack([task.X_test, task.y_test])).risk(*fits)


def measure(task: Task) -> dict[str, float]:
    X, y, groups = task.pooled()
    short, full = (
        SourceSelectionRegressor(model="ridge", shortlist=size).fit(X, y, groups, task.X_target)
        for size in (SHORTLIST, SOURCES)
    )
    errors, listed = source_errors(task), short.sources_["shortlisted"].to_numpy()
    with_it, without = (task.test_mse(fitted.predict(task.X_test)) for fitted in (short, full))
    return {
        "oracle_kept": float(listed[errors.argmin()]),
        "best_listed_over_oracle": errors[listed].min() / errors.min(),
        "mse_over_no_shortlist": with_it / without,
    }


def compare(seeds: int = 20) -> pd.DataFrame:
    """A row for each setting: means over the seeds, and the worst seed's cost."""
    params = load_params()
    runs = pd.DataFrame(
        {"setting": name, **measure(many_sources(params, name, seed))}
        for name in SETTINGS
        for seed in range(seeds)
    ).groupby("setting")
    return runs.mean().assign(worst=runs["mse_over_no_shortlist"].max())


if __name__ == "__main__":
    print(compare().round(4).to_string())
