"""The one exception that bad input raises, and how a message lists names."""

from collections.abc import Sequence


class InputError(ValueError):
    """Input that cannot be used. The message names the file or column, and the remedy."""


def listing(names: Sequence[str], most: int = 5) -> str:
    """Names for a message."""
    shown = ", ".join(f"'{name}'" for name in names[:most])
    return shown if len(names) <= most else f"{shown} and {len(names) - most:,} more"


def not_read(names: Sequence[str]) -> list[str]:
    """The note, if any, on the files and folders that were met among the sources and not taken."""
    note = f"Not read, being hidden or in no format that sourcewise reads: {listing(names, 50)}."
    return [note] if names else []
