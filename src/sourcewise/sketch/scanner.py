"""Gets each source's scan: from a catalog if it is there, and otherwise by reading the source."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from typing import Self

from sourcewise.sketch.catalog.store import Catalog
from sourcewise.sketch.scan import Reader, Scan
from sourcewise.sketch.sketch import Sketch
from sourcewise.sketch.workers import Workers
from sourcewise.tables import Source

HELD_BYTES = 2**28
"""The most memory for sketches before the shortlist is known. The rest are made again if needed."""

THREAD_CELLS = 100_000
"""The size of table from which threads pay."""


@dataclass(frozen=True)
class Scanner:
    workers: Workers = field(default_factory=Workers)
    catalogs: Sequence[Catalog] = ()
    """Where to look first."""
    checkpoint: Catalog | None = None
    """Where to keep what is read, for a later run."""
    summaries_first: bool = False
    """For tables in memory, where it is cheaper to come back for the shortlist alone."""

    @classmethod
    def in_memory(cls, sources: Sequence[Source], shortlist: int) -> Self:
        cells = sum(source.data.rows * len(source.data.columns) for source in sources)
        workers = Workers(parallel=cells > THREAD_CELLS * len(sources))
        return cls(workers, summaries_first=len(sources) > 2 * shortlist)

    def scan(self, sources: Sequence[Source], label: str) -> list[Scan]:
        readers = [Reader(source, label) for source in sources]
        scans: dict[str, Scan] = {}
        for catalog in self.catalogs:
            scans |= catalog.scans(
                [reader for reader in readers if reader.source.name not in scans]
            )
        unread = [reader for reader in readers if reader.source.name not in scans]
        room = HELD_BYTES
        for batch in self.workers.scan("Reading sources", unread, self.summaries_first):
            if self.checkpoint is not None:
                self.checkpoint.store(batch)
            for scanned in batch:
                room -= scanned.held.nbytes if isinstance(scanned.held, Sketch) else 0
                light = scanned if room > 0 else replace(scanned, held=scanned.reader.sketch)
                scans[scanned.name] = light
        return [scans[source.name] for source in sources]
