"""Algorithm 1."""

from importlib import import_module
from typing import Any, Protocol

from sourcewise.core.blas import one_blas_thread
from sourcewise.core.pool import Pool
from sourcewise.core.selection import Selection
from sourcewise.core.settings import SHORTLIST, Settings
from sourcewise.prepare.arrays import job_of
from sourcewise.prepare.job import Job
from sourcewise.prepare.steps import prepare
from sourcewise.run.outcome import result_of
from sourcewise.run.restart import Stages
from sourcewise.run.result import Result
from sourcewise.sketch.scanner import Scanner


class Method(Protocol):
    """Modules 2 to 4. `auto.method` and `paper.method` are two, and any such object will do."""

    def diagnose(self, pool: Pool, settings: Settings, /) -> Any: ...

    def mix(self, pool: Pool, diagnosis: Any, settings: Settings, /) -> Any: ...

    def fit(self, pool: Pool, diagnosis: Any, mixture: Any, settings: Settings, /) -> Selection: ...


@one_blas_thread()
def run(
    job: Job,
    settings: Settings,
    scanner: Scanner,
    stages: Stages | None = None,
    method: Method | None = None,
) -> Result:
    """Filter, sketch and shortlist the sources; then diagnose, mix and fit."""
    prepared = prepare(job, settings.shortlist, scanner)
    selection = run_method(prepared.pool, settings, method, stages)
    return result_of(job, settings, prepared, selection)


def run_method(
    pool: Pool, settings: Settings, method: Method | None = None, stages: Stages | None = None
) -> Selection:
    steps: Any = method or import_module(f"sourcewise.{settings.method}.method")
    stages = stages or Stages()
    diagnosis = stages.run("diagnose", steps.diagnose, settings, pool)
    mixture = stages.run("mix", steps.mix, settings, pool, diagnosis)
    return stages.run("fit", steps.fit, settings, pool, diagnosis, mixture)


def pool_of(X: Any, y: Any, groups: Any, X_target: Any, shortlist: int = SHORTLIST) -> Pool:
    """The pool that a method would see in `SourceSelectionRegressor.fit`."""
    job, _ = job_of(X, y, groups, X_target)
    return prepare(job, shortlist, Scanner.in_memory(job.sources, shortlist)).pool
