"""Where the passes over sources run: on this machine's cores, or on a Dask cluster."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from uuid import uuid4

from joblib import Parallel, cpu_count, delayed

from sourcewise.core.errors import InputError
from sourcewise.sketch.scan import Reader, Scan, scan
from sourcewise.tables import Source

Progress = Callable[[str, int, int], None]
"""Called with a stage's name, the steps done, and the steps in all."""

Task = Callable[[], list[Scan]]

BATCH = 50
"""The most sources in one task, which is enough to pay for sending it."""

PROCESS_FILES = 2_000
"""Threads share one interpreter. From this many files, on three cores or more, processes pay."""
THREAD_BYTES = 1_000_000
"""On files smaller than this on average, threads lose more in taking turns than they gain."""


@dataclass(frozen=True)
class Workers:
    scheduler: str | None = None
    progress: Progress | None = None
    parallel: bool = True
    """Small tables in memory are done sooner than threads start."""

    def report(self, stage: str, done: int, total: int) -> None:
        if self.progress is not None:
            self.progress(stage, done, total)

    def scan(
        self, stage: str, readers: Sequence[Reader], summary_only: bool = False, hold: bool = False
    ) -> Iterator[list[Scan]]:
        """The scan of each source, in order, a batch at a time."""
        if not readers:
            return
        size, done = max(1, min(BATCH, len(readers) // (4 * self._cores()))), 0
        batches = (readers[start : start + size] for start in range(0, len(readers), size))
        hold = hold and self.scheduler is None
        tasks: list[Task] = [partial(_scan_each, batch, summary_only, hold) for batch in batches]
        self.report(stage, done, len(readers))
        for scans in self._run(tasks, readers):
            done += len(scans)
            yield scans
            self.report(stage, done, len(readers))

    def _cores(self) -> int:
        return cpu_count() if self.parallel else 1

    def _run(self, tasks: list[Task], readers: Sequence[Reader]) -> Iterator[list[Scan]]:
        if self.scheduler is not None:
            return _on_cluster(self.scheduler, tasks)
        cores = min(self._cores(), len(tasks))
        backend = _backend([reader.source for reader in readers], cores)
        pool = Parallel(cores, backend=backend, return_as="generator", batch_size=1)
        return pool(delayed(task)() for task in tasks)


def _backend(sources: Sequence[Source], cores: int) -> str:
    """The quickest of joblib's backends for these sources."""
    if not all(source.location and "://" not in source.location for source in sources):
        return "threading"
    if cores > 2 and len(sources) >= PROCESS_FILES:
        return "loky"
    large = sum(source.size for source in sources) >= THREAD_BYTES * len(sources)
    return "threading" if large else "sequential"


def _scan_each(readers: Sequence[Reader], summary_only: bool, hold: bool) -> list[Scan]:
    return [scan(reader, summary_only, hold) for reader in readers]


def _on_cluster(scheduler: str, tasks: list[Task]) -> Iterator[list[Scan]]:
    """Dask gives the tasks of a lost worker to another."""
    try:
        from distributed import Client
        from distributed.comm import get_address_host_port
    except ImportError:
        raise InputError("--scheduler needs Dask: pip install 'dask[distributed]'.") from None
    try:
        get_address_host_port(scheduler)  # refuses a malformed address at once
        client = Client(scheduler, set_as_default=False, timeout=10)
    except (OSError, ValueError) as error:
        raise InputError(f"No Dask scheduler answers at {scheduler}. Check the address.") from error
    with client:
        pending = [client.submit(task, key=f"scan-{uuid4().hex}") for task in tasks][::-1]
        while pending:
            yield pending.pop().result()
