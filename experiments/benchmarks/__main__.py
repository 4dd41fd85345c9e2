"""Measure speed, and rewrite speed.csv and the tables of docs/speed.md."""

import argparse
from collections.abc import Callable, Iterator
from pathlib import Path
from tempfile import TemporaryDirectory

import pandas as pd

from experiments.benchmarks import costs, many, page, ratios, targets, trees
from experiments.benchmarks.measure import Row, hardware
from experiments.benchmarks.workloads import draw

MEASUREMENTS = Path(__file__).with_name("speed.csv")
PAGE = Path(__file__).parents[2] / "docs" / "speed.md"


def ratio_twins(folder: Path) -> Iterator[Row]:
    for row in ratios.compare(seeds=3).to_dict("records"):
        yield {
            "work": f"{row['estimator']}, {row['features']}" + " correlated" * row["correlated"],
            "seconds": row["seconds"],
            "against": row["twin"],
            "peer_seconds": row["twin_seconds"],
            "error": row["error"],
            "peer_error": row["twin_error"],
        }


PARTS: dict[str, Callable[[Path], Iterator[Row]]] = {
    "fits": targets.fits,
    "files": targets.files,
    "catalog": targets.catalog,
    "trees": trees.against_lightgbm,
    "many": many.against_one,
    "scaling": costs.scaling,
    "methods": costs.methods,
    "commands": costs.commands,
    "untidy": costs.untidy,
    "ratios": ratio_twins,
}
"""Each is given an empty folder."""


def run(name: str) -> pd.DataFrame:
    rows = []
    with TemporaryDirectory() as folder:
        for row in PARTS[name](Path(folder)):
            peer = f", {row['against']} {row['peer_seconds']:.3g} s" if "against" in row else ""
            print(f"{name}: {row['work']}: {row['seconds']:.3g} s{peer}", flush=True)
            rows.append({"part": name, **row})
    return pd.DataFrame(rows)


def record(fresh: pd.DataFrame) -> None:
    """Replace the rows of the parts just measured, and keep the others."""
    earlier = pd.read_csv(MEASUREMENTS) if MEASUREMENTS.exists() else fresh
    table = pd.concat([earlier[~earlier["part"].isin(fresh["part"])], fresh])
    table = table.sort_values("part", key=lambda p: p.map(list(PARTS).index), kind="stable")
    table.to_csv(MEASUREMENTS, index=False, float_format="%.5g", lineterminator="\n")
    PAGE.write_text(page.rewrite(PAGE.read_text("utf-8"), pd.read_csv(MEASUREMENTS)), "utf-8")


def main() -> None:
    parser = argparse.ArgumentParser("python -m experiments.benchmarks", description=__doc__)
    parser.add_argument("parts", nargs="*", help=f"any of {', '.join(PARTS)}; all by default")
    names = parser.parse_args().parts or list(PARTS)
    if unknown := [name for name in names if name not in PARTS]:
        parser.error(f"there is no part {unknown[0]!r}; choose from {', '.join(PARTS)}")
    machine = hardware()
    for settings in ({}, {"method": "paper"}, {"model": "auto"}):  # imports are not timed
        draw(targets.SMALL).fit(**settings)
    for name in names:
        record(run(name).assign(hardware=machine))


if __name__ == "__main__":
    main()
