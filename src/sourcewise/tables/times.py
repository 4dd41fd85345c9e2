"""Dates in days since 1970 and durations in seconds, each under two conventions.

A date is read day first and month first, and `1:30` as hours and as minutes.
"""

import re
from contextlib import suppress
from datetime import datetime
from functools import lru_cache
from math import nan

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

EPOCH = datetime(1970, 1, 1)
DAY = 86_400
FIRST_COMPACT = 190_001

_NAMES = "january february march april may june july august september october november december"
_MONTHS = {n[:size]: at for at, n in enumerate(_NAMES.split(), 1) for size in (3, 4, 9)}
_MONTHS |= {f"q{quarter + 1}": 3 * quarter + 1 for quarter in range(4)}
_MONTH = rf"(?P<m>{'|'.join(_MONTHS)})\.?"
_DAY = r"(?P<d>\d\d?)(?:st|nd|rd|th|\.)?"
_YEAR = r"(?P<y>\d{4}|\d\d)"
_DAY_NAME = "mon|tue|wed|thu|fri|sat|sun"
FIRST_LETTERS = "|".join([_DAY_NAME, *(name[:3] for name in _NAMES.split()), r"pt|p\d"])
"""Those with which a date or a duration can begin."""
_WEEKDAY = re.compile(rf"^(?:{_DAY_NAME})[a-z]*,? ")
_EITHER_ORDER = re.compile(rf"(?P<d>\d\d?)([-/]|\.(?=\d\d\.|\d\.\d{{4}}))(?P<m>\d\d?)\2{_YEAR}")
_ONE_ORDER = [
    re.compile(form)
    for form in (
        r"(?P<y>\d{4})([-/.]?)(?P<m>\d\d?)\2(?P<d>\d\d?)",
        r"(?P<y>(?:19|20)\d\d)(?:[-/m]| ?(?=q))(?P<m>\d\d|q[1-4])",
        rf"{_DAY}[- /]?{_MONTH}[- /,]*{_YEAR}",
        rf"{_MONTH} {_DAY},? {_YEAR}",
        rf"{_MONTH}[- ](?P<y>\d{{4}})",
    )
]
_CLOCK = (
    r"^(?P<day>|-|[^:]*[t +])(?P<h>\d{1,4}):(?P<m>[0-5]\d)(?::(?P<s>\d\d))?(?:[.,](?P<f>\d+))?"
    r" ?(?P<half>[ap]m)? ?(?:z|[a-z]{3,4})? ?(?:(?P<sign>[-+])(?P<zh>\d\d):?(?P<zm>\d\d)?)?$"
)
_SPAN = re.compile(
    r"-?(?:\d+(?:\.\d+)? ?(?:days?|d|hours?|hr?|minutes?|min|m\B|(?<=\d)m|seconds?|sec|s) ?)+"
    r"|p(?=.*\d)(?:\d+d)?(?:t(?:\d+h)?(?:\d+m)?(?:[\d.]+s)?)?"
)


def iso_dates(cells: pa.Array) -> tuple[np.ndarray | None, np.ndarray | float]:
    """The local days and their offsets, if every cell is blank or in ISO 8601."""
    with suppress(ValueError, TypeError, IndexError):
        if not datetime.fromisoformat(cells[0].as_py()).tzinfo:  # A failed cast is slow.
            return timestamp_days(cells), 0.0
        local = timestamp_days(pc.replace_substring_regex(cells, r"(?:Z|[-+]\d\d(?::?\d\d)?)$", ""))
        return local, local - timestamp_days(cells.cast(pa.timestamp("us", "UTC")))
    return None, 0.0


def read_times(cells: pa.Array) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Of folded cells: the local dates, the durations, and how many days ahead of UTC each is."""
    day, seconds, offset = cells, np.zeros((2, len(cells))), np.zeros(len(cells))
    if pc.any(pc.match_substring(cells, ":")).as_py():
        day, seconds, offset = _split_clock(cells)
    distinct = day.dictionary_encode()
    read = np.array([_read_day(text) for text in distinct.dictionary.to_pylist()])
    *days, span = read[distinct.indices.to_numpy()].T
    return (np.array(days) * DAY + seconds[0]) / DAY, span + seconds, offset / DAY


def _split_clock(cells: pa.Array) -> tuple[pa.Array, np.ndarray, np.ndarray]:
    """What comes before each cell's clock, the clock in seconds, and its offset."""
    parts = dict(
        zip(re.findall(r"<(\w+)>", _CLOCK), pc.extract_regex(cells, _CLOCK).flatten(), strict=True)
    )

    def number(name: str, prefix: str = "0") -> np.ndarray:
        digits = pc.binary_join_element_wise(prefix, parts[name].fill_null(""), "")
        return pc.cast(digits, pa.float64()).to_numpy()

    def holds(name: str, text: str) -> np.ndarray:
        return np.asarray(pc.equal(parts[name], text).fill_null(False))

    hours = np.where(holds("half", ""), number("h"), number("h") % 12 + 12 * holds("half", "pm"))
    short, minutes = holds("s", "") & holds("half", ""), 60 * hours + number("m")
    seconds = np.array([60 * minutes, np.where(short, 1, 60) * minutes]) + number("s")
    seconds += number("f", "0.")
    seconds[0, short & ~holds("f", "")] = nan  # Only seconds have a fraction.
    offset = (3600 * number("zh") + 60 * number("zm")) * (1 - 2 * holds("sign", "-"))
    return pc.coalesce(parts["day"], cells), seconds * (1 - 2 * holds("day", "-")), offset


@lru_cache(maxsize=1 << 16)
def _read_day(text: str) -> tuple[float, float, float]:
    """The date if its day comes first and if its month does, and the span in seconds."""
    text = _WEEKDAY.sub("", text.rstrip("t +,"))
    if text in ("", "-"):
        return nan, nan, 0
    if parts := _EITHER_ORDER.fullmatch(text):
        first, second = (_days(parts["y"], parts[m], parts[d]) for m, d in ("md", "dm"))
        dotted = parts[2] == "." and first == first  # Those who write dots put the day first.
        return first, nan if dotted else second, nan
    for form in _ONE_ORDER:
        if parts := form.fullmatch(text):
            days = _days(parts["y"], parts["m"], parts.groupdict().get("d", "1"))
            return days, days, nan
    with suppress(ValueError, OverflowError):
        if _SPAN.fullmatch(text):
            import pandas as pd  # slow to import, and `predict` does without it

            spelled = text.upper() if text[0] == "p" else re.sub(r"d(?!ay|s|\b(?<=nd))", "D", text)
            return nan, nan, pd.Timedelta(spelled).total_seconds()
    return nan, nan, nan


def _days(year: str, month: str, day: str) -> float:
    with suppress(ValueError):
        full = int(year) if len(year) == 4 else datetime.strptime(year, "%y").year
        return (datetime(full, _MONTHS.get(month) or int(month), int(day)) - EPOCH).days
    return nan


def compact_dates(numbers: np.ndarray) -> np.ndarray:
    """Whole numbers from 202402 to 20240201133000 as dates, in the years 1900 to 2099."""
    stamps = np.zeros(len(numbers), np.int64)
    for pad in (1e8, 1e6, 1e4, 1e2, 1):
        fits = (numbers >= 1900e10 / pad) & (numbers < 2100e10 / pad) & (numbers % 1 == 0)
        stamps[fits] = numbers[fits] * pad + 1e6 * (pad == 1e8)
    month, day, hour, minute, second = (stamps // 10**power % 100 for power in (8, 6, 4, 2, 0))
    months = (12 * (stamps // 10**10 - 1970) + month - 1).astype("datetime64[M]")
    days = months.astype("datetime64[D]") + (day - 1)
    real = (days.astype(months.dtype) == months) & (abs(month - 6.5) < 6) & (hour <= 24)
    seconds = days.astype(np.int64) * DAY + 3600 * hour + 60 * minute + second
    return np.where(real & (minute < 60) & (second < 60), seconds / DAY, nan)


def timestamp_days(stamps: pa.Array) -> np.ndarray:
    """Arrow dates, timestamps or ISO strings as days since 1970."""
    ticks = pc.cast(stamps, pa.timestamp("us"), safe=False).cast(pa.int64())
    return ticks.to_numpy(zero_copy_only=False) / (DAY * 1e6)
