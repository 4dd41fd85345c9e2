"""The sizes that sourcewise works within."""

MIN_ROWS = 5
"""The fewest rows whose means do not give them away, and that `paper` needs of a source."""

MIN_CELLS = 3
"""The fewest source rows that give a level, or a column's missing cells, a feature."""

MAX_COLUMNS = 2_000
"""The most columns of a table, and the most features after encoding."""

MAX_LEVELS = 1_000
"""The most levels that a sketch counts, and that `paper` takes, of a text column."""

FEW_LEVELS = 32
"""The most levels that `auto` gives a feature each. A column with more gets one of effects."""

MAX_CHOSEN_ROWS = 1_000
"""The most rows that can be chosen for labelling at once."""

MAX_MAGNITUDE = 1e100
"""A larger number counts as missing, as an infinite one does: its square would overflow."""

TARGET_SAMPLE_ROWS = 2_048
"""The most target rows that ratios and distances see. Its moments cover every row."""

READ_ROWS = 65_536
"""The most rows of a source that `paper` fits."""

POOL_CELLS = 2**25
"""The most numbers in the pool's samples and moments, and again in its second passes (256 MB)."""
