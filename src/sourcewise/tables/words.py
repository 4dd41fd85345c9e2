"""One spelling for each header, category level, boolean and missing value."""

import re
import unicodedata
from collections.abc import Callable
from datetime import date, datetime
from functools import lru_cache
from numbers import Integral, Real

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

MISSING = frozenset(
    """na n/a n.a. n.a n\\a <na> nan -nan nat null (null) <null> \\n (blank) - -- --- . .. ... ?
    inf +inf -inf infinity +infinity -infinity ∞ -∞ 1.#inf -1.#inf 1.#ind -1.#ind 1.#qnan
    #n/a #na #div/0! #value! #ref! #name? #num! #null! #spill! #calc! #error! #nv #wert!""".split()  # noqa: SIM905
) | {"", "none", "nil", "missing", "unknown", "tbd", "n.d.", "not available"}
"""Among values these mean that there is none. Among words they are levels like any other."""
BOOLEANS = {
    **dict.fromkeys(("true", "t", "yes", "y", "wahr", "ja", "vrai", "oui", "verdadero"), 1.0),
    **dict.fromkeys(("false", "f", "no", "n", "falsch", "nein", "faux", "non", "falso"), 0.0),
}

_TYPOGRAPHY = str.maketrans("‘’“”−–—‐", "''\"\"----", "\ufeff\u200b\u00ad")
_CONTROL = re.compile(r"\x1b\[[0-9;]*m|[\x00-\x08\x0e-\x1b]")
_FOOTNOTE = re.compile(r"(?<=\d)[⁰¹²³⁴-⁹]+")
_SPACING = re.compile(r"(?:[\s_.()\[\]]|(?<=[^\W\d])-(?=[^\W\d]))+")
_UNNAMED = re.compile(r"|unnamed:[\d_]+(level\d+)?|indexlevel\d+")
_WHOLE = re.compile(r"0*(\d+)(?:\.0+)?")


def fold(text: str) -> str:
    """The text without its case, spare spaces and typography."""
    if not (text.isascii() and text.isprintable()):
        text = _FOOTNOTE.sub(r"[\g<0>]", _CONTROL.sub("", text))  # Or 12¹ would become 121.
        text = unicodedata.normalize("NFKC", text).translate(_TYPOGRAPHY)
    return " ".join(text.casefold().split())


def level(text: str) -> str:
    """The category level of a folded cell. A code is one level as 7, 007 and 7.0."""
    text = text.removesuffix(".") or text
    if whole := _WHOLE.fullmatch(text):
        return whole[1]
    return text.removesuffix("e0") if "." in text else text


def class_of(cell: str) -> str:
    """What the spellings of one class share. Yes, TRUE and 1 are all the same."""
    text = level(fold(cell))
    return f"{BOOLEANS[text]:.0f}" if text in BOOLEANS else text


def like(cells: pa.Array, pattern: str) -> np.ndarray:
    return pc.match_substring_regex(cells, pattern).to_numpy(zero_copy_only=False)


def folded(cells: pa.Array) -> pa.Array:
    return _mended(pc.ascii_lower(cells), r"[^ -~]|  |^ | $", fold)


def leveled(cells: pa.Array) -> pa.Array:
    return _mended(cells, r"(?:\.0*|e0|^0\d+)$", level)


def _mended(cells: pa.Array, odd: str, mend: Callable[[str], str]) -> pa.Array:
    """Python is slow, so it gets only the cells that it may change."""
    if not (chosen := like(cells, odd)).any():
        return cells
    mended = pa.array(map(mend, cells.filter(chosen).to_pylist()), pa.string())
    return pc.replace_with_mask(cells, chosen, mended)


@lru_cache(maxsize=1 << 14)
def _key(name: str) -> str:
    def joint(gap: re.Match[str]) -> str:
        around = name[gap.start() - 1 : gap.start()] + name[gap.end() : gap.end() + 1]
        return "_" if len(around) == 2 and around.isdigit() else ""

    name = fold(name)
    return _SPACING.sub(joint, name)


def column_key(name: object) -> str:
    """The key that "Floor Area", "floor_area" and "FloorArea" share. x_1_2 is not x_12."""
    return _key(str(name))


@lru_cache(maxsize=1 << 14)
def is_unnamed(key: str) -> bool:
    """Whether this is the header of a saved index, or of a margin."""
    return _UNNAMED.fullmatch(key) is not None


def spell(value: object) -> str | None:
    """A spreadsheet's or a frame's cell as text that has only one reading."""
    if value is None or isinstance(value, str):
        return value or None
    if isinstance(value, bytes):
        return value.decode(errors="replace")
    if isinstance(value, bool | Integral):
        return str(value)
    if isinstance(value, Real):
        text = str(value if isinstance(value, np.floating) else float(value)).removesuffix(".0")
        # With an exponent, the number 1.234 cannot be taken for a thousand and more.
        return text + "e0" if "." in text and "e" not in text else text
    return value.isoformat() if isinstance(value, date | datetime) else str(value)
