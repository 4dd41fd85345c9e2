"""The speed targets, each measured beside its peer."""

import os
import shutil
from collections.abc import Iterator
from contextlib import redirect_stdout
from dataclasses import asdict
from functools import partial
from pathlib import Path

from experiments.benchmarks import peers
from experiments.benchmarks.measure import Row, Timing, command, side_by_side
from experiments.benchmarks.workloads import LABEL, Size, draw, write_files
from sourcewise import index, select
from sourcewise.cli import app

SMALL, MANY, LONG = Size(16, 1200, 10), Size(1000, 1200, 10), Size(100, 20_000, 30)
CATALOG = Size(10_000, 300, 10)
RIDGE = ("--model", "ridge")
select_ridge = partial(select, model="ridge")


def versus(work: str, ours: Timing, against: str, theirs: Timing, **limits: float) -> Row:
    """The limits are any of `least_speedup`, `most_ratio`, `most_seconds` and `most_mb`."""
    peer = {f"peer_{name}": value for name, value in asdict(theirs).items()}
    return {"work": work, **asdict(ours), "against": against, **peer, **limits}


def fits(folder: Path) -> Iterator[Row]:
    for size in (MANY, LONG):
        work = draw(size)
        ours, theirs = side_by_side(work.fit, partial(peers.pooled_iwls, work), least=3)
        yield versus(f"`fit`, {size}", ours, "pooled IWLS", theirs, least_speedup=2)
    work = draw(SMALL)
    ours, theirs = side_by_side(work.fit, partial(peers.skada_ranking, work), least=3)
    yield versus(
        f"`fit`, {SMALL}", ours, "skada's ranking", theirs, least_speedup=10, most_seconds=0.1
    )


def files(folder: Path) -> Iterator[Row]:
    """The library's call, and the command, which also writes the report and the other files."""
    sources, target = write_files(MANY, folder)
    line = [
        "select",
        sources,
        "--target",
        target,
        "--label",
        LABEL,
        "--out",
        folder / "out",
        *RIDGE,
    ]

    def run_command() -> None:
        with Path(os.devnull).open("w", encoding="utf-8") as nowhere, redirect_stdout(nowhere):
            app(list(map(str, line)), standalone_mode=False)

    call, reading = (
        partial(select_ridge, sources, target, LABEL),
        partial(peers.pandas_reading, sources),
    )
    *ours, theirs = side_by_side(call, run_command, reading, least=3)
    for name, timing in zip(("`select`", "`sourcewise select`"), ours, strict=True):
        work = f"{name} on CSV files, {MANY}"
        yield versus(work, timing, "pandas reading them", theirs, most_ratio=1.5)


def catalog(folder: Path) -> Iterator[Row]:
    sources, target = write_files(CATALOG, folder)
    out = folder / "catalog"
    (first,) = side_by_side(partial(index, sources, LABEL, out), most=1)
    ours, theirs = side_by_side(
        partial(select_ridge, out, target, LABEL),
        partial(select_ridge, sources, target, LABEL),
        least=3,
    )
    peak = command(
        "select", out, "--target", target, "--label", LABEL, "--out", folder / "out", *RIDGE
    )
    work = f"`select` on a catalog, {CATALOG}"
    row = versus(work, ours, "`select` on the files", theirs, least_speedup=10, most_mb=1000)
    yield row | {"mb": peak, "disk_mb": sum(file.stat().st_size for file in out.iterdir()) / 1e6}

    def change_one() -> None:
        shutil.copyfile(sources / "s00001.csv", sources / "s00000.csv")
        if index(sources, LABEL, out).read != 1:
            raise RuntimeError("The changed file, and no other, should have been read.")

    (again,) = side_by_side(change_one, most=5)
    work = f"`index` after one file changed, {CATALOG}"
    yield versus(work, again, "the first `index`", first, least_speedup=20)
