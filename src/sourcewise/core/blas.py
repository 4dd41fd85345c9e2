"""One BLAS thread while a job runs.

The matrices are small and the sources already share the cores, so further threads only wait for
each other. With one, sums also repeat exactly on any number of cores.
"""

from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from functools import cache
from threading import Lock

import scipy.linalg  # noqa: F401  SciPy has its own BLAS, which must be loaded to be found
from threadpoolctl import ThreadpoolController

_libraries = cache(ThreadpoolController)
_lock, _limit, _jobs = Lock(), ExitStack(), 0


@contextmanager
def one_blas_thread() -> Iterator[None]:
    """The limit is the whole process's, so the last of any overlapping jobs lifts it."""
    global _jobs
    with _lock:
        if not _jobs:
            _limit.enter_context(_libraries().limit(limits=1, user_api="blas"))
        _jobs += 1
    try:
        yield
    finally:
        with _lock:
            _jobs -= 1
            if not _jobs:
                _limit.close()
