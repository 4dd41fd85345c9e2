"""The one exception that bad input raises, and how a message lists names."""

from collections.abc import Sequence


class InputError(ValueError):
    """Input that cannot be used. The message names the file or column, and the remedy."""


def listing(names: Sequence[str], most: int = 5) -> str:
    """Names for a message."""
    shown = ", ".join(f"'{name}'" for name in names[:most])
    return shown if len(names) <= most else f"{shown} and {len(names) - most:,} more"
