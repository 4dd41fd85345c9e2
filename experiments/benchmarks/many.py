"""Eight targets in one run, beside one of them."""

from collections.abc import Iterator
from dataclasses import replace
from functools import partial
from pathlib import Path

import pandas as pd

from experiments.benchmarks.measure import Row, side_by_side
from experiments.benchmarks.targets import SMALL, versus
from experiments.benchmarks.trees import rugged
from experiments.benchmarks.workloads import LABEL, Size, Work, draw
from sourcewise import select, select_many

TARGETS = 8
WORKS = {
    "smooth": (SMALL, draw),
    "rugged": (Size(20, 1000, 20), lambda size: rugged(size)[0]),
    "rugged, large": (Size(100, 2000, 20), lambda size: rugged(size)[0]),
}


def against_one(folder: Path) -> Iterator[Row]:
    for name, (size, make) in WORKS.items():
        tables = _tables(make(replace(size, sources=size.sources + TARGETS)))
        sources, targets = tables[TARGETS:], [t.drop(columns=LABEL) for t in tables[:TARGETS]]
        calls = partial(select_many, sources, targets), partial(select, sources, targets[0])
        ours, one = side_by_side(*(partial(call, LABEL) for call in calls), most=3, least=2)
        yield versus(f"`select_many`, {name}, {size}", ours, "one target", one, most_ratio=1.5)


def _tables(work: Work) -> list[pd.DataFrame]:
    rows = pd.DataFrame(work.X).add_prefix("x").assign(**{LABEL: work.y})
    return [table for _, table in rows.groupby(work.groups)]
