"""What has no target: growth with size, the other methods and commands, and untidy files."""

from collections.abc import Iterator
from dataclasses import asdict, replace
from functools import partial
from pathlib import Path

from experiments.benchmarks import peers
from experiments.benchmarks.measure import Call, Row, allocated_mb, command, side_by_side
from experiments.benchmarks.targets import MANY, SMALL, select_ridge, versus
from experiments.benchmarks.workloads import LABEL, STYLES, Size, draw, write_files
from sourcewise.report import result_files
from sourcewise.tables import find_sources, read_table

BASE = Size(100, 1200, 10)
GROWN = {
    "base": BASE,
    "10 × the sources": replace(BASE, sources=1000),
    "100 × the sources": replace(BASE, sources=10_000),
    "10 × the rows": replace(BASE, rows=12_000),
    "10 × the target's rows": replace(BASE, target_rows=12_000),
    "300 features": replace(BASE, features=300),
}


def scaling(folder: Path) -> Iterator[Row]:
    for name, size in GROWN.items():
        work = draw(size)
        (timing,) = side_by_side(work.fit, most=3)
        memory = {"mb": allocated_mb(work.fit), "input_mb": (work.X.nbytes + work.y.nbytes) / 1e6}
        yield {"work": name, "size": str(size), **asdict(timing), **memory}


def methods(folder: Path) -> Iterator[Row]:
    for size in (SMALL, MANY):
        work = draw(size)
        iwls, trees = partial(peers.pooled_iwls, work), partial(peers.pooled_trees, work)
        paper, default = partial(work.fit, method="paper"), partial(work.fit, model="auto")
        yield _compare(f'`method="paper"`, {size}', paper, "pooled IWLS", iwls)
        yield _compare(f"the default, {size}", default, "pooled trees", trees)
    small, rows = draw(SMALL), work.X[:200_000]
    for model, name, peer in (
        ("ridge", "pooled IWLS", peers.pooled_iwls),
        ("auto", "pooled trees", peers.pooled_trees),
    ):
        ours, theirs = (partial(m.predict, rows) for m in (small.fit(model=model), peer(small)))
        yield _compare(f"`predict`, {model}, {len(rows):,} rows", ours, name, theirs)
    default, few = small.fit(model="auto"), (small.X[:10], small.y[:10])
    ours, theirs = (partial(call, rows) for call in (default.predict_interval, default.predict))
    yield _compare(f"`predict_interval`, auto, {len(rows):,} rows", ours, "`predict`", theirs)
    record = {f"x{at}": cell for at, cell in enumerate(small.X[0].tolist())}
    ours, theirs = (
        partial(default.predict, [record]),
        partial(peers.pooled_trees(small).predict, small.X[:1]),
    )
    yield _compare("`predict`, auto, one record", ours, "pooled trees", theirs)
    refit = partial(peers.pooled_trees, small)
    update, choose = partial(default.update, *few), partial(default.rows_to_label, small.X_target)
    yield _compare("`update`, auto, 10 rows", update, "fitting pooled trees", refit)
    yield _compare("`rows_to_label`, auto, 1,200 rows", choose, "fitting pooled trees", refit)
    fitted = work.fit()
    report = partial(result_files, fitted.result_, fitted.result_.forecast(work.X_target))
    yield _compare(f"the report and the other files, {MANY}", report, "the `fit`", work.fit)


def commands(folder: Path) -> Iterator[Row]:
    """Whole processes, start-up included."""
    sources, target = write_files(SMALL, folder)
    out = folder / "out"
    lines: dict[str, list[object]] = {
        "`sourcewise --help`": ["--help"],
        f"`sourcewise select`, {SMALL}": [
            *("select", sources, "--target", target, "--label", LABEL, "--out", out)
        ],
        f"`sourcewise predict`, {SMALL.target_rows:,} rows": ["predict", out, target],
    }
    for work, line in lines.items():
        peak = command(*line)
        (timing,) = side_by_side(partial(command, *line), most=3)
        yield {"work": work, "seconds": timing.seconds, "runs": timing.runs, "mb": peak}


def untidy(folder: Path) -> Iterator[Row]:
    for style, options in STYLES.items():
        sources, target = write_files(BASE, folder / style, style)
        ours = partial(select_ridge, sources, target, LABEL)
        theirs = partial(peers.pandas_reading, sources, **options)
        yield _compare(f"reading, {BASE}: {style}", partial(_read, sources), "pandas", theirs)
        yield _compare(f"`select`, {BASE}: {style}", ours, "pandas reading them", theirs)


def _read(sources: Path) -> None:
    for source in find_sources(sources):
        read_table(source, label=LABEL)


def _compare(work: str, ours: Call, against: str, theirs: Call) -> Row:
    our_time, their_time = side_by_side(ours, theirs, most=3)
    return versus(work, our_time, against, their_time)
