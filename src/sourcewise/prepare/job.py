"""What a run is asked to do, and the record of what it set aside on the way."""

from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from typing import Literal

from sourcewise.core.shared import ALONE, Shared
from sourcewise.tables import Manifest, Schema, Source, column_key, license_refusal

Stage = Literal["license", "filter", "shortlist", "gate", "mix"]
"""Where a source's way ended. One that reached "mix" was offered a weight."""


@dataclass(frozen=True)
class Job:
    sources: Sequence[Source]
    target: Source
    label: str
    features: Sequence[str] | None = None
    ignore: Sequence[str] = ()
    trust: Sequence[str] = ()
    manifest: Manifest | None = None
    allow_license: Sequence[str] | None = None
    inputs: Sequence[str] = ()
    """The order of an array's columns, if it is not the target's."""
    may_hold_target: bool = True
    """Whether to look for the target's rows among the sources. Without a target, they are it."""
    group: str | None = None
    """The column that splits a table into sources."""
    history: Sequence[str] = ()
    """The sources that are groups of the target itself."""
    notes: Sequence[str] = ()
    """What finding the sources gave the user to know."""
    retyped: Callable[[Schema], Sequence[Source]] | None = None
    """Makes the sources again under a schema, if they are parts of a table that is typed whole."""
    may_be_classes: bool = True
    """Whether the label is still to be judged. An estimator's has been made numbers."""
    weight: str | None = None
    """The column that says how much each source row counts."""
    shared: Shared = ALONE
    """With the other targets of these sources and options."""

    @property
    def weight_key(self) -> str | None:
        return None if self.weight is None else column_key(self.weight)

    def refusal(self, source: Source) -> str | None:
        """Why the source's licence rules it out, or None if it does not."""
        if self.manifest is None or self.allow_license is None:
            return None
        return license_refusal(self.manifest.terms(source).license, self.allow_license)


@dataclass
class Ledger:
    left_out: dict[str, tuple[Stage, str]] = field(default_factory=dict)
    """By source: the stage that left it out, and why."""
    dropped: dict[str, str] = field(default_factory=dict)
    """By column: why it is not a feature."""
    notes: list[str] = field(default_factory=list)
    own_rows: Counter[str] = field(default_factory=Counter)
    """By source: how many of the target's own rows were taken out of it."""
    target_columns: list[str] = field(default_factory=list)
