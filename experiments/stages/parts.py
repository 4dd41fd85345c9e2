"""The ablation of `auto`, on the development tasks and on the synthetic settings."""

from functools import partial

import pandas as pd

from experiments.params import Params
from experiments.real.development_tasks import DEVELOPMENT
from experiments.real.protocol import compare, tables_of
from experiments.real.summary import write_results
from experiments.results import Row, write_csv
from experiments.settings import jobs, task_of
from experiments.stage import Stage
from experiments.variants import VARIANTS, VariantRegressor


def on_synthetic(params: Params, stream: str, setting: str, seed: int) -> list[Row]:
    task = task_of(params, stream, setting, seed)
    X, y, groups = task.pooled()
    tables = pd.DataFrame(X), y, groups, pd.DataFrame(task.X_target)
    fits = {name: VariantRegressor(name).fit(*tables) for name in params.parts.methods}
    test = pd.DataFrame(task.X_test)
    return [{"method": name, "mse": task.test_mse(fit.predict(test))} for name, fit in fits.items()]


def main(stage: Stage) -> None:
    params = stage.params
    tasks = jobs("paper", params.settings, params.protocol.seeds)
    runs = pd.DataFrame(stage.map(partial(on_synthetic, params), tasks))
    means = runs.groupby(["method", "setting"], sort=False, as_index=False)[["mse"]].mean()
    write_csv(stage.out / "synthetic.csv", means)
    factories = {name: partial(VariantRegressor, name) for name in VARIANTS}
    write_results(stage.out, compare(stage, tables_of(DEVELOPMENT), factories, params.parts))


if __name__ == "__main__":
    Stage.run("parts", main)
