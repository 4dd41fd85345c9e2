"""Gets each source's scan: from a catalog if it is there, and otherwise by reading the source."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from typing import Self

from sourcewise.sketch.catalog.store import Catalog
from sourcewise.sketch.scan import Reader, Scan
from sourcewise.sketch.sketch import Sketch
from sourcewise.sketch.workers import Workers
from sourcewise.tables import Schema, Source

HELD_BYTES = 2**28
"""The most memory for sketches until the shortlist is known, and again for whole tables."""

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

    def scan(self, sources: Sequence[Source], label: str, schema: Schema) -> list[Scan]:
        """A catalog knows nothing of cells that are declared missing, and is then of no use."""
        readers = [Reader(source, label, schema) for source in sources]
        if self.checkpoint is not None and not self.checkpoint.is_indexed():
            self.checkpoint.keep_only(sources)
        if schema.missing or any(meaning.missing for meaning in schema.columns.values()):
            return list(replace(self, checkpoint=None).read(readers).values())
        scans: dict[str, Scan] = {}
        for catalog in self.catalogs:
            scans |= catalog.scans([r for r in readers if r.source.name not in scans])
        scans |= self.read([reader for reader in readers if reader.source.name not in scans])
        return [scans[source.name] for source in sources]

    def read(self, readers: Sequence[Reader]) -> dict[str, Scan]:
        scans, for_sketches, for_rows = {}, HELD_BYTES, HELD_BYTES
        for batch in self.workers.scan("Reading sources", readers, self.summaries_first, hold=True):
            if self.checkpoint is not None:
                self.checkpoint.store(batch)
            for scanned in batch:
                if (rows := scanned.reader.held) is not None and (
                    for_rows := for_rows - rows.nbytes
                ) < 0:
                    scanned = replace(scanned, reader=replace(scanned.reader, held=None))
                for_sketches -= scanned.held.nbytes if isinstance(scanned.held, Sketch) else 0
                light = (
                    scanned if for_sketches > 0 else replace(scanned, held=scanned.reader.sketch)
                )
                scans[scanned.name] = light
        return scans
