"""The tables of docs/speed.md, from the measurements."""

import re
from collections.abc import Callable, Iterator
from typing import Any

import pandas as pd

from experiments.benchmarks.targets import CATALOG

Line = dict[str, str]
MILLION = 1_000_000


def rewrite(page: str, measured: pd.DataFrame) -> str:
    """The page with each table that was measured put between its markers."""
    for name, (parts, lines) in TABLES.items():
        rows = measured[measured["part"].isin(parts)]
        if len(rows):
            table = _markdown(list(lines(rows)))
            setups = "; ".join(rows["hardware"].unique())
            before, _, after = re.split(
                rf"(?s)(?<=<!-- {name} -->\n)(.*)(?=<!-- /{name} -->)", page
            )
            caption = "" if name != "targets" and measured["hardware"].nunique() == 1 else setups
            page = before + table + f"\nMeasured on {caption}.\n" * bool(caption) + after
    return page


def verdicts(row: Any) -> dict[str, bool]:
    """Each target of a row, in words, and whether it is met."""
    limits, speedup = row.dropna(), row["peer_seconds"] / row["seconds"]
    checks = {
        "least_speedup": ("{:g} times faster", lambda limit: speedup >= limit),
        "most_ratio": ("at most {:g} times as long", lambda limit: 1 / speedup <= limit),
        "most_seconds": ("under {:g} s", lambda limit: row["seconds"] < limit),
        "most_mb": ("under {:,.0f} MB", lambda limit: row["mb"] < limit),
    }
    return {
        words.format(limits[name]): bool(check(limits[name]))
        for name, (words, check) in checks.items()
        if name in limits
    }


def _comparisons(rows: pd.DataFrame) -> Iterator[Line]:
    for _, row in rows.iterrows():
        memory = f", {row['mb']:,.0f} MB" if pd.notna(row.get("mb")) else ""
        line = {
            "work": row["work"],
            "sourcewise": _time(row["seconds"]) + memory,
            "against": row["against"],
            "its time": _time(row["peer_seconds"]),
            "result": _relative(row["seconds"], row["peer_seconds"]),
        }
        if met := verdicts(row):
            line["target"] = "; ".join(met)
            line["met"] = "; ".join("yes" if passed else "**no**" for passed in met.values())
        yield line


def _with_errors(rows: pd.DataFrame) -> Iterator[Line]:
    for line, row in zip(_comparisons(rows), rows.itertuples(), strict=True):
        yield line | {"MSE": f"{row.error:.3f}", "its MSE": f"{row.peer_error:.3f}"}


def _scaling(rows: pd.DataFrame) -> Iterator[Line]:
    base = rows.iloc[0]
    for _, row in rows.iterrows():
        yield {
            "work": row["work"],
            "size": row["size"],
            "time": _time(row["seconds"]),
            "over base": f"{row['seconds'] / base['seconds']:.1f}",
            "memory": f"{row['mb']:,.0f} MB",
            "memory over base": f"{row['mb'] / base['mb']:.1f}",
            "the sources' arrays": f"{row['input_mb']:,.0f} MB",
        }


def _commands(rows: pd.DataFrame) -> Iterator[Line]:
    for _, row in rows.iterrows():
        yield {"work": row["work"], "time": _time(row["seconds"]), "memory": f"{row['mb']:.0f} MB"}


def _ratios(rows: pd.DataFrame) -> Iterator[Line]:
    for _, row in rows.iterrows():
        yield {
            "estimator, features": row["work"],
            "time": _time(row["seconds"]),
            "twin": row["against"],
            "its time": _time(row["peer_seconds"]),
            "result": _relative(row["seconds"], row["peer_seconds"]),
            "error": f"{row['error']:.3f}",
            "its error": f"{row['peer_error']:.3f}",
        }


def _million(rows: pd.DataFrame) -> Iterator[Line]:
    """The catalog's costs, each multiplied as if all of it grew with the sources."""
    selecting, indexing, times = rows.iloc[0], rows.iloc[1], MILLION / CATALOG.sources
    costs = {
        "the first `index`": _time(times * indexing["peer_seconds"]),
        "`index` after one file changed": _time(times * indexing["seconds"]),
        "`select` on the catalog": _time(times * selecting["seconds"]),
        "its peak memory": f"{times * selecting['mb'] / 1000:.0f} GB",
        "the catalog on disk": f"{times * selecting['disk_mb'] / 1000:.0f} GB",
    }
    return ({"a million sources": name, "estimate": cost} for name, cost in costs.items())


def _time(seconds: float) -> str:
    if seconds >= 120:
        return f"{seconds / 60:.0f} min"
    return f"{seconds:.3g} s" if seconds >= 0.9995 else f"{1000 * seconds:.3g} ms"


def _relative(ours: float, theirs: float) -> str:
    if ours <= theirs:
        return f"{theirs / ours:.1f} times faster"
    return f"{ours / theirs:.2f} times as long"


def _markdown(lines: list[Line]) -> str:
    header = list(lines[0])
    cells = [header, ["---"] * len(header), *(line.values() for line in lines)]
    return "".join(f"| {' | '.join(row)} |\n" for row in cells)


TABLES: dict[str, tuple[list[str], Callable[[pd.DataFrame], Iterator[Line]]]] = {
    "targets": (["fits", "files", "catalog"], _comparisons),
    "trees": (["trees"], _with_errors),
    "many": (["many"], _comparisons),
    "scaling": (["scaling"], _scaling),
    "methods": (["methods"], _comparisons),
    "commands": (["commands"], _commands),
    "untidy": (["untidy"], _comparisons),
    "ratios": (["ratios"], _ratios),
    "million": (["catalog"], _million),
}
"""By marker: the parts that a table shows, and what makes its lines."""
