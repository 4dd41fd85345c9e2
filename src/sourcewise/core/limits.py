"""The sizes that sourcewise works within."""

MIN_ROWS = 5
"""The fewest labelled rows of a usable source."""

MAX_COLUMNS = 2_000
"""The most columns of a table, and the most features after encoding."""

MAX_LEVELS = 1_000
"""The most levels of a text column."""

MAX_MAGNITUDE = 1e100
"""A larger number counts as missing, as an infinite one does: its square would overflow."""

TARGET_SAMPLE_ROWS = 2_048
"""The most target rows that ratios and distances see. Its moments cover every row."""

READ_ROWS = 65_536
"""The most rows of a source that a second pass gives."""

POOL_CELLS = 2**25
"""The most numbers in the pool's samples and moments, and again in its second passes (256 MB)."""
