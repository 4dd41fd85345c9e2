"""Whether two tables write a column in one unit."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

import numpy as np

from sourcewise.sketch.scan import Scan
from sourcewise.sketch.summary import Summary


class Measure(NamedTuple):
    unit: str
    """As the cells write it, or empty if they are plain numbers."""
    size: float
    """Their root mean square."""

    def __str__(self) -> str:
        return f"in {self.unit}" if self.unit else f"in plain numbers near {self.size:.2g}"


def measures(summary: Summary, units: Mapping[str, str]) -> dict[str, Measure]:
    counts, means, variances = summary.statistics[:, :-1]
    lines = zip(summary.keys, counts, np.hypot(means, np.sqrt(variances)).tolist(), strict=True)
    return {key: Measure(units.get(key, ""), size) for key, count, size in lines if count}


def mismatch(
    own: Mapping[str, Measure], other: Mapping[str, Measure], names: Mapping[str, str], whose: str
) -> str:
    """Why the two sets of columns cannot be compared, or nothing if they can."""
    for key in sorted(own.keys() & other.keys()):
        if _differ(own[key], other[key]):
            percent = "%" in (own[key].unit, other[key].unit)
            return (
                f"its column '{names[key]}' is {own[key]}, and {whose} is {other[key]}. "
                f"Write both in one unit{' (12% is read as 0.12)' * percent}"
            )
    return ""


def _differ(one: Measure, other: Measure) -> bool:
    """Plain numbers may be in any unit. Beside 12%, their size tells 0.12 from 12."""
    plain, written = sorted([one, other])
    if plain.unit:
        return plain.unit != written.unit
    return written.unit == "%" and plain.size > max(1, 3 * written.size)


def written_units(scans: Sequence[Scan]) -> dict[str, list[str]]:
    """By column, every unit that these sources write."""
    units: dict[str, list[str]] = {}
    for key, unit in sorted({item for scanned in scans for item in scanned.header.units.items()}):
        units.setdefault(key, []).append(unit)
    return units
