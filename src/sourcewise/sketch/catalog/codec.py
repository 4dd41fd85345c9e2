"""Scans and sketches as JSON and little-endian arrays."""

import json
from collections.abc import Callable
from dataclasses import replace
from functools import cache
from typing import Any

import numpy as np
from pydantic import TypeAdapter

from sourcewise.core.moments import Array
from sourcewise.core.rows import Rows, Text
from sourcewise.sketch.scan import Header, Scan
from sourcewise.sketch.sketch import Sketch
from sourcewise.sketch.summary import Summary
from sourcewise.tables.evidence import MEASURED, VALUES

_HEADER = TypeAdapter(Header)


def encode_summary(scanned: Scan) -> tuple[str, int, int, bytes]:
    """The description, the rows read, the rows with a label, and the statistics.

    Tables with the same numeric columns have the same description, which is then parsed once.
    """
    header, summary = _HEADER.dump_python(scanned.header, exclude_defaults=True), scanned.summary
    rows = header.pop("rows", 0)
    description = json.dumps([header, summary.keys, summary.levels, summary.crowded])
    return description, rows, summary.rows, _bytes(summary.statistics)


def summary_decoder() -> Callable[[str, int, int, bytes], tuple[Header, Summary]]:
    """Undoes `encode_summary`. Tables that are described alike share what is parsed."""

    @cache
    def parse(description: str) -> tuple[Any, ...]:
        header, keys, levels, crowded = json.loads(description)
        header = _HEADER.validate_python(_from_version_1(header) if "kinds" in header else header)
        return header, tuple(keys), levels, crowded

    @cache
    def shared(description: str, rows: int) -> tuple[Any, ...]:
        header, *rest = parse(description)
        return replace(header, rows=rows), *rest

    def decode(text: str, rows: int, labelled: int, statistics: bytes) -> tuple[Header, Summary]:
        header, keys, levels, crowded = shared(text, rows)
        return header, Summary(labelled, keys, _array(statistics, 3), levels, crowded)

    return decode


def _from_version_1(header: dict[str, Any]) -> dict[str, Any]:
    """It has each column's kind and no evidence for it, and its times are in UTC."""
    kinds, units, codes = (header.pop(name, {}) for name in ("kinds", "units", "codes"))
    return header | {
        "utc": True,
        "evidence": {
            key: [
                kind != "empty",
                *(kind == other for other in VALUES),
                MEASURED * (kind == "number"),
            ]
            for key, kind in kinds.items()
        },
        "meanings": {
            key: {"kind": kind, "unit": units.get(key, ""), "codes": codes.get(key, ())}
            for key, kind in kinds.items()
        },
    }


def encode_sketch(sketch: Sketch) -> tuple[bytes | str | None, ...]:
    if sketch.covariance is None:
        return *_encode_rows(sketch.sample), None, None, None
    return *_encode_rows(sketch.sample), *_encode_rows(sketch.witnesses), _bytes(sketch.covariance)


def decode_sketch(summary: Summary, stored: tuple[Any, ...]) -> Sketch:
    sample, covariance = _decode_rows(summary, *stored[:2]), stored[4]
    if covariance is None:
        return Sketch(summary, sample, sample, None)
    side = round((len(covariance) / 8) ** 0.5)
    return Sketch(summary, sample, _decode_rows(summary, *stored[2:4]), _array(covariance, side))


def _encode_rows(rows: Rows) -> tuple[bytes, str]:
    texts = {key: [text.codes.tolist(), text.levels] for key, text in rows.texts.items()}
    return _bytes(rows.numbers), json.dumps(texts)


def _decode_rows(summary: Summary, numbers: bytes, texts: str) -> Rows:
    columns = {
        key: Text(np.array(codes, dtype=np.int32), tuple(levels))
        for key, (codes, levels) in json.loads(texts).items()
    }
    return Rows(summary.keys, _array(numbers, len(summary.keys) + 1), columns)


def _bytes(array: Array) -> bytes:
    return array.astype("<f8", copy=False).tobytes()


def _array(stored: bytes, lines: int) -> Array:
    return np.ndarray((lines, len(stored) // (8 * lines)), "<f8", stored)
