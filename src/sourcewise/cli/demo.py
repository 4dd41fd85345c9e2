"""`sourcewise demo`: rents in made-up towns, two of which keep bad records."""

from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
import pandas as pd
from sklearn.linear_model import Ridge
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

import sourcewise
from sourcewise.cli import terminal
from sourcewise.cli.failures import emit
from sourcewise.core.errors import InputError
from sourcewise.report import result_files, words
from sourcewise.report.folder import write_result

TOWNS = [
    start + end
    for start in ("Ash", "Birch", "Elm", "Fern", "Oak", "Thorn")
    for end in ("by", "ford", "ley", "wick")
]
DOUBLED, SHUFFLED = "Elmford", "Oakby"


def run(out: Path | None, seed: int) -> None:
    if out and out.exists() and (out.is_file() or any(out.iterdir())):
        raise InputError(f"{out} is in use. Give the demo a new or empty folder.")
    sources, target = generate(seed)
    story = [
        f"Rents are known in {len(sources)} made-up towns and wanted in a new one.",
        f"Two tables are spoiled: {DOUBLED}'s rents are doubled, and {SHUFFLED}'s are shuffled.",
    ]
    emit(terminal.paragraphs(story) + "\n")
    with TemporaryDirectory() as scratch:
        folder = out or Path(scratch)
        _save(folder, sources, target)
        fitted = sourcewise.select(folder / "towns", folder / "new.csv", "rent", random_state=seed)
        write_result(folder / "result", result_files(fitted.result_, fitted.forecast_))
        measured = fitted.result_.evaluate(folder / "new_with_rents.csv")
    sound = {town: table for town, table in sources.items() if town not in (DOUBLED, SHUFFLED)}
    emit(terminal.selection(fitted.result_, out and out / "result"))
    if not out:
        emit("\nAdd --out DIR to keep the tables and see the report.\n")
    emit(
        "\nNow the new town's rents are revealed.\n" + terminal.evaluation(fitted.result_, measured)
    )
    for name, tables in {"only the sound towns": sound, "every town": sources}.items():
        pooled = pooled_mse(tables, target) ** 0.5
        verdict = words.comparison(measured.mse**0.5 / pooled)
        emit(f"Ridge on {name}, pooled, has RMSE {words.number(pooled)}: ours is {verdict}.\n")


def generate(seed: int) -> tuple[dict[str, pd.DataFrame], pd.DataFrame]:
    """The towns, and the new one with its labels."""
    rng = np.random.default_rng(seed)
    sources = {name: _town(rng, urban=rng.uniform(-1, 1)) for name in TOWNS}
    sources[DOUBLED]["rent"] *= 2
    sources[SHUFFLED]["rent"] = rng.permutation(sources[SHUFFLED]["rent"])
    return sources, _town(rng, urban=0.6)


def pooled_mse(sources: dict[str, pd.DataFrame], target: pd.DataFrame) -> float:
    """The target's error under scikit-learn's ridge, fitted on all the sources' rows."""
    X = pd.get_dummies(pd.concat([target, *sources.values()]))
    y, n = X.pop("rent"), len(target)
    ridge = make_pipeline(StandardScaler(), Ridge()).fit(X.iloc[n:], y.iloc[n:])
    return float(np.mean((ridge.predict(X.iloc[:n]) - y.iloc[:n]) ** 2))


def _town(rng: np.random.Generator, urban: float) -> pd.DataFrame:
    """The more urban a town, the smaller and older its flats, and the dearer each square metre."""
    rows = rng.integers(250, 600)
    area = rng.lognormal(4.2 - 0.25 * urban, 0.25, rows).round()
    age = rng.gamma(6, 6 + 2.5 * urban, rows).round()
    distance = rng.gamma(4, 1.2 - 0.6 * urban, rows).round(1)
    heating = rng.choice(["gas", "electric", "district"], rows, p=[0.5, 0.3, 0.2])
    rent = (
        rng.normal(400, 20)
        + (10 + 3 * urban) * area
        - (1.5 - urban) * age
        - (20 + 10 * urban) * distance
        - 40 * (heating == "electric")
        + rng.normal(0, rng.uniform(60, 90), rows)
    )
    columns = {"area": area, "age": age, "km_to_centre": distance, "heating": heating}
    return pd.DataFrame({**columns, "rent": rent.round()})


def _save(folder: Path, sources: dict[str, pd.DataFrame], target: pd.DataFrame) -> None:
    (folder / "towns").mkdir(parents=True)
    for name, table in sources.items():
        table.to_csv(folder / "towns" / f"{name}.csv", index=False)
    target.drop(columns="rent").to_csv(folder / "new.csv", index=False)
    target.to_csv(folder / "new_with_rents.csv", index=False)
