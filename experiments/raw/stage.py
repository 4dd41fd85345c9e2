"""Stage `raw`: the real tasks' protocol on the benchmarks that `raw.manifest` lists, if any."""

import pandas as pd

from experiments.params import ROOT
from experiments.raw.manifest import read_manifest
from experiments.real.governance import label_leaks
from experiments.real.methods import factories
from experiments.real.protocol import Tables, compare
from experiments.real.summary import write_results
from experiments.real.task import shape_of
from experiments.results import write_csv, write_json
from experiments.stage import Stage
from sourcewise.core.errors import InputError

SKIPPED = "Skipped: raw.manifest in params.yaml names no data. See docs/datasets.md."


def main(stage: Stage) -> None:
    raw = stage.params.raw
    if raw.manifest is None:
        print(SKIPPED)
        write_json(stage.out / "status.json", {"ran": False, "reason": SKIPPED})
        return
    tables = {entry: entry.table(raw.lags) for entry in read_manifest(ROOT / raw.manifest)}
    datasets = pd.DataFrame(
        {"task": entry.name}
        | entry.model_dump(exclude={"name", "path"})
        | shape_of(table)._asdict()
        | {"no_leak": not label_leaks(table)}
        for entry, table in tables.items()
    )
    tasks: Tables = {entry.name: (table.copy, "random") for entry, table in tables.items()}
    write_results(stage.out, compare(stage, tasks, factories(stage.params.published), raw))
    write_csv(stage.out / "datasets.csv", datasets)
    write_json(stage.out / "status.json", {"ran": True})


if __name__ == "__main__":
    try:
        Stage.run("raw", main)
    except InputError as error:
        raise SystemExit(str(error)) from error
