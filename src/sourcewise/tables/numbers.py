"""Numbers as people write them, each read with a decimal point and with a decimal comma."""

import re
from contextlib import suppress
from functools import lru_cache
from math import nan

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from sourcewise.tables.evidence import MEASURED, NEARLY_ALL
from sourcewise.tables.words import like

CURRENCY = r"(?:us|[acr])?\$|[€£¥₹₩₽₺₪]|usd|eur|gbp|chf|jpy|cad|aud|cny|inr|sek|nok|dkk|pln|kr"
UNIT = (
    rf"{CURRENCY}|%|°[cf]?|[kmμ]g|[kcmμn]m[23]?|m[23]|[mcd]l|[km]wh?|[kmg]hz|[kmgt]b|[hkm]pa|ms"
    r"|km/h|m/s|mph|mpg|rpm|ppm|psi|bar|hp|oz|lbs?|ft2?|sq ?(?:ft|m)|kcal|pcs|ha|mi|min|sec|yrs?"
    r"|hrs?|(?:second|minute|hour|day|week|month|year|mile|unit|euro|dollar)s?"
    r"|(?<![\d.])(?:[gmlshtvw]|in)"
)
_NUMBER = re.compile(
    rf"(?P<open>\()?(?P<sign>[-+])? ?(?P<before>{CURRENCY})? ?(?P<inner>[-+(])?"
    r"(?P<digits>[.,]?[0-9](?:[0-9.,' ]*[0-9])?\.?)(?P<exponent>e[-+]?[0-9]+)?"
    rf"(?P<trailing>[-)])? ?(?P<after>{UNIT}|(?P<times>k|m|bn?))?(?P<close>\))?"
)
_WHOLE = r"[0-9]*|[1-9][0-9]{0,2}(?:[G' ][0-9]{3})+|[1-9][0-9]?(?:[G][0-9]{2})+[G][0-9]{3}"
_POINT = re.compile(rf"({_WHOLE.replace('G', ',')})(?:\.([0-9]*))?")
_COMMA = re.compile(rf"({_WHOLE.replace('G', '.')})(?:,([0-9]+))?")
_TIMES = {"k": 3, "m": 6, "b": 9, "bn": 9}
"""What multiplies an amount of money."""
_GROUPING = str.maketrans("", "", ".,' ")
_SPELLINGS = (
    "$,usd,us$,dollar €,eur,euro £,gbp ¥,jpy ₹,inr m2,sqm ft2,sqft "
    "s,sec,second min,minute h,hr,hour yr,year mi,mile pc,unit"
)
_SAME_UNIT = {name: same.split(",")[0] for same in _SPELLINGS.split() for name in same.split(",")}

_MARKED = re.compile(
    r"(?P<bound>[<>≤≥~≈]=?)? ?(?P<number>.+?)"
    r"(?P<note> ?(?:[*#†‡§+]+|± ?[\d.,]+|\[\w{1,3}\]|\(\w\))"
    r"|(?: |(?<=\.\d)|(?<=\.\d\d))(?![kmb])[a-z])?"
)
"""The letters k, m and b are no footnotes, for they may multiply the number."""
_SUFFIXED = re.compile(r"([-+]?[\d.,]*\d) ?([^\s\d.,:/+-]\S{0,11})")
_SIMPLE = r"^-?[0-9]+([.,][0-9]+)?(e[-+]?[0-9]+)?$"
TWO_WAYS = r"^[-+]?[1-9][0-9]{0,2}[.,][0-9]{3}$"
_DECIMAL = re.compile(rf"(?!{TWO_WAYS})[-+]?[0-9]*([.,])[0-9]+")


@lru_cache(maxsize=1 << 16)
def read_number(text: str) -> tuple[float, float, str] | None:
    """A folded cell's value with a decimal point and with a decimal comma, and its unit.

    A reading that is impossible is NaN: 1,5 gives (NaN, 1.5) and 1,500 gives (1500, 1.5).
    """
    parts = _NUMBER.fullmatch(text.removeprefix("'"))
    if not parts or text.count("(") != text.count(")"):
        return None
    if parts["times"] and not parts["before"]:
        return None
    unit = parts["before"] or parts["after"] or ""
    sign = "-" if "(" in text or "-" in parts.group("sign", "inner", "trailing") else ""
    power = int(parts["exponent"][1:8] if parts["exponent"] else 0) - 2 * (unit == "%")
    power += _TIMES.get(parts["after"], 0) * bool(parts["before"])

    def value(form: re.Pattern[str]) -> float:
        found = form.fullmatch(parts["digits"])
        if not found or (parts["exponent"] and not (found[1] or "0").isdigit()):
            return nan
        return float(f"{sign}{found[1].translate(_GROUPING)}.{found[2] or 0}e{power}")

    point, comma = value(_POINT), value(_COMMA)
    if point != point and comma != comma:
        return None
    if parts["exponent"]:  # Written by a program, so it says nothing of the file's habits.
        point = comma = point if point == point else comma
    unit = unit.removesuffix("s") if len(unit) > 2 else unit
    return point, comma, _SAME_UNIT.get(unit.replace(" ", ""), unit)


def common_suffix(cells: list[str]) -> str:
    """The unit of any name that nearly all of these distinct measurements end in, if any."""
    found = [parts for cell in cells if (parts := _SUFFIXED.fullmatch(cell))]
    if not found or read_number(found[0][0]) or len({parts[2] for parts in found}) > 1:
        return ""
    measured = len(found) >= MEASURED or not all(parts[1].isdigit() for parts in found)
    return found[0][2] if measured and len(found) >= NEARLY_ALL * len(cells) else ""


def read_numbers(cells: pa.Array, suffix: str) -> tuple[np.ndarray, dict[int, str], dict[int, str]]:
    """`read_number` for many: the two readings, and the marks and units of those that have one."""
    values, marks, units = np.full((2, len(cells)), nan), {}, {}
    if (simple := like(cells, _SIMPLE)).any():
        values[:, simple] = _simple_numbers(cells.filter(simple))
    rest = np.flatnonzero(~simple & ~like(cells, r"\d[-/:]\d|.{40}"))
    for at, text in zip(rest.tolist(), cells.take(rest).to_pylist(), strict=True):
        if own := suffix and text.endswith(suffix) and not read_number(text):
            text = text.removesuffix(suffix).rstrip()
        number = read_number(text)
        parts = None if number else _MARKED.fullmatch(text)
        if parts and (number := read_number(parts["number"])):
            marks[at] = text if parts["bound"] else parts["note"].strip()
        if number:
            values[:, at] = number[:2]
            if (own or number[2]) and 0 not in number[:2]:
                units[at] = number[2] or suffix
    return values, marks, units


def _simple_numbers(cells: pa.Array) -> np.ndarray:
    """The two readings of cells like 12, 1.5 and 1,5."""
    values = pc.cast(pc.replace_substring(cells, ",", "."), pa.float64()).to_numpy()
    grouped = np.where(like(cells, TWO_WAYS), np.round(values * 1000), nan)
    return np.array([np.where(like(cells, rf"\{mark}[0-9]+$"), grouped, values) for mark in ",."])


def decimal_mark(cells: list[str]) -> str:
    """The mark, if one of these cells proves it to be the decimal one."""
    return next((found[1] for cell in cells if (found := _DECIMAL.fullmatch(cell or ""))), "")


def plain_numbers(cells: pa.Array) -> tuple[np.ndarray | None, str]:
    """The values and their decimal mark, if every cell is blank or as programs write numbers."""
    head = (cells.drop_null() if cells.null_count else cells)[:8].to_pylist()
    with suppress(ValueError):
        float(head[0].replace(",", ".") if head else 0)  # A cast that fails is slow.
        mark, text = decimal_mark(head), (cells.buffers()[2] or pa.py_buffer(b"")).to_pybytes()
        if mark == "." or b"." not in text:
            if mark == ",":
                buffers = [*cells.buffers()[:2], pa.py_buffer(text.replace(b",", b"."))]
                cells = pa.Array.from_buffers(cells.type, len(cells), buffers, offset=cells.offset)
            return finite(pc.cast(cells, pa.float64()).to_numpy(zero_copy_only=False)), mark
    return None, ""


def finite(values: np.ndarray) -> np.ndarray:
    """The values with NaN for infinity; the same array if there is none."""
    with np.errstate(all="ignore"):
        if np.isfinite(values.sum()) or not (infinite := np.isinf(values)).any():
            return values
    return np.where(infinite, nan, values)


def widened(values: np.ndarray) -> np.ndarray:
    """As float64. A float32 becomes the short decimal that it was made from, if there is one."""
    wide = values.astype(np.float64, copy=False)
    if values.dtype != np.float32:
        return wide
    with np.errstate(all="ignore"):
        places = 5 - np.floor(np.log10(np.abs(wide)))
        for scale in (10 ** (places + 1), 10**places):
            short = np.round(values * scale.clip(1)) / scale.clip(1)
            wide = np.where(short.astype(np.float32) == values, short, wide)
    return wide
