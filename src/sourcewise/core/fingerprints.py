"""Hashes by which equal rows are found."""

from functools import lru_cache

import numpy as np
from numpy.typing import NDArray

from sourcewise.core.moments import Array


def fingerprints(lines: Array) -> NDArray[np.uint64]:
    """A hash of each column of `lines`, blind to the last digits, which file formats change."""
    bits = ((lines + 0.0).view(np.uint64) + np.uint64(1 << 19)) >> np.uint64(20)
    bits *= _multipliers(len(lines))
    bits ^= bits >> np.uint64(32)
    mixed = bits.sum(axis=0) * np.uint64(0x9E3779B97F4A7C15)
    return mixed ^ (mixed >> np.uint64(29))


@lru_cache
def _multipliers(count: int) -> NDArray[np.uint64]:
    return np.random.PCG64(1).random_raw((count, 1)) | np.uint64(1)
