"""Work that the targets of one run have in common."""

from collections.abc import Callable, Hashable
from dataclasses import dataclass, replace
from typing import Any, Self, TypeVar

T = TypeVar("T")

KEPT = 8
"""The most outcomes of one kind, unless they are large."""


@dataclass(frozen=True, eq=False)
class Shared:
    """Keeps each outcome under a key that stands for all that the work reads.

    So a target gets what it would get alone.
    """

    kept: dict[Hashable, dict[Hashable, Any]] | None
    """By kind of work. None keeps nothing."""
    subject: str = ""

    def once(self, kind: Hashable, key: Hashable, work: Callable[[], T], most: int = KEPT) -> T:
        """Beyond the `most` outcomes of a kind, the one that was used longest ago is let go."""
        if self.kept is None:
            return work()
        kept, key = self.kept.setdefault(kind, {}), (self.subject, key)
        outcome = kept[key] = kept.pop(key) if key in kept else work()
        if len(kept) > most:
            del kept[next(iter(kept))]
        return outcome

    def about(self, *contents: Any) -> Self:
        """For work that reads these too, which may hold arrays."""
        if self.kept is None:
            return self
        import joblib  # slow to import, and `predict` does without it

        return replace(self, subject=joblib.hash((self.subject, contents), "sha1"))


ALONE = Shared(None)
