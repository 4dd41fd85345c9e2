"""What the cells of a column show. It adds up over the chunks of a table, and over tables."""

from collections.abc import Sequence
from functools import lru_cache
from math import isnan
from typing import Literal, NamedTuple

import numpy as np

from sourcewise.tables.times import FIRST_COMPACT, compact_dates

Kind = Literal["number", "boolean", "date", "duration", "text", "empty"]

VALUES: tuple[Kind, ...] = ("number", "boolean", "date", "duration")

MEASURED = 10
"""The distinct numbers that make a measurement, as a single fraction does too."""
FEW_WORDS = 3
NEARLY_ALL = 0.9


class Form(NamedTuple):
    """The cells with a mark that has two conventions: `1.234`, `1,234`, `1/2/2024` or `1:30`."""

    mark: str
    first: float
    second: float
    """The shares of rows that only the first convention can read, and only the second."""
    disputed: str = ""
    """A cell that they read differently."""


class Evidence(NamedTuple):
    """The shares of rows that are filled and that can be read as each kind, and their spelling."""

    filled: float = 0
    number: float = 0
    boolean: float = 0
    date: float = 0
    duration: float = 0
    variety: int = 0
    """Of the numbers: 1 for 0 and 1 alone, and otherwise how many differ, up to `MEASURED`."""
    words: tuple[str, ...] = ()
    """Some that are no value: one more than `FEW_WORDS` at most."""
    units: tuple[str, ...] = ()
    forms: tuple[Form, ...] = ()

    @lru_cache(maxsize=4096)  # noqa: B019
    def kind(self, is_label: bool = False) -> Kind:
        """Words among values are kept as marks, so a column is text only if they outweigh them."""
        if not self.filled:
            return "empty"
        if (
            self.boolean
            and self.variety < 2
            and self.boolean + self.number > NEARLY_ALL * self.filled
        ):
            return "boolean"
        spans = self.duration > self.number or (self.duration == self.number and self.units[1:])
        if is_label:
            return "duration" if spans else "number"
        kind: Kind = "duration" if spans else "number"
        kind = "date" if self.date > NEARLY_ALL * getattr(self, kind) else kind
        share = getattr(self, kind) / self.filled
        varied = share > 0 and (kind != "number" or self.variety == MEASURED)
        outweighs = varied and (share >= 0.5 or 0 < len(self.words) <= FEW_WORDS)
        return kind if share >= NEARLY_ALL or outweighs else "text"


def together(parts: Sequence[Evidence], weights: Sequence[float]) -> Evidence:
    if len(set(parts)) == 1:
        return parts[0]
    shares = np.array(weights) / max(sum(weights), 1)
    forms: dict[str, Form] = {}
    for part, share in zip(parts, shares.tolist(), strict=True):
        for mark, first, second, disputed in part.forms:
            held = forms.get(mark, Form(mark, 0, 0))
            votes = held.first + share * first, held.second + share * second
            forms[mark] = Form(mark, *votes, held.disputed or disputed)
    filled, number, boolean, date, duration = (shares @ [part[:5] for part in parts]).tolist()
    variety = max(part.variety for part in parts)
    words = tuple(sorted({word for part in parts for word in part.words})[: FEW_WORDS + 1])
    units = tuple(sorted({unit for part in parts for unit in part.units}))
    return Evidence(
        filled, number, boolean, date, duration, variety, words, units, tuple(forms.values())
    )


def of_values(kind: Kind, values: np.ndarray, mark: str = "") -> Evidence:
    """For a column that came with a type, or whose numbers all have this decimal `mark`."""
    if kind == "text":
        return Evidence(filled=float((values >= 0).any()))
    head = values[:64].tolist()
    if isnan(sum(head)):
        head = values[~np.isnan(values)][:64].tolist()
    if not head:
        return Evidence()
    if kind != "number":
        return Evidence._make([1.0, *(float(kind == other) for other in VALUES), 0, (), (), ()])
    dated = max(head) >= FIRST_COMPACT and np.isfinite(compact_dates(np.array(head))).mean()
    if all(map(float.is_integer, head)):
        return _of_numbers(float(dated), variety_of(head), "")
    return _of_numbers(float(dated), MEASURED, mark)


def variety_of(numbers: list[float]) -> int:
    distinct = set(numbers)
    if not all(map(float.is_integer, distinct)):
        return MEASURED
    return 1 if distinct <= {0, 1} else min(max(len(distinct), 2), MEASURED)


@lru_cache
def _of_numbers(dated: float, variety: int, mark: str) -> Evidence:
    forms = (Form(mark, float(mark == "."), float(mark == ",")),) if mark else ()
    return Evidence(1.0, 1.0, date=dated, variety=variety, units=("",), forms=forms)
