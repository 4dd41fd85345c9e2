"""A job from end to end: prepare the pool, run a method on it, and record the result."""

from collections.abc import Callable
from importlib import import_module
from typing import Any

from sourcewise.core.blas import one_blas_thread
from sourcewise.core.pool import Pool
from sourcewise.core.selection import Selection, Step, directly
from sourcewise.core.settings import Settings
from sourcewise.prepare.arrays import job_of
from sourcewise.prepare.job import Job
from sourcewise.prepare.steps import prepare
from sourcewise.run.outcome import result_of
from sourcewise.run.result import Result
from sourcewise.sketch.scanner import Scanner

Method = Callable[[Pool, Settings, Step], Selection]
"""`auto.method.run` and `paper.method.run` are two, and any such function will do."""


@one_blas_thread()
def run(
    job: Job,
    settings: Settings,
    scanner: Scanner,
    step: Step = directly,
    method: Method | None = None,
) -> Result:
    prepared = prepare(job, settings, scanner)
    method = method or import_module(f"sourcewise.{settings.method}.method").run
    return result_of(settings, prepared, method(prepared.pool, settings, step))


def pool_of(X: Any, y: Any, groups: Any, X_target: Any, **options: Any) -> Pool:
    """The pool that a method would see in `SourceSelectionRegressor(**options).fit`."""
    settings, (job, _) = Settings(**options), job_of(X, y, groups, X_target)
    return prepare(job, settings, Scanner.in_memory(job.sources, settings.most_sources)).pool
