"""Clocks and memory gauges."""

import gc
import os
import platform
import subprocess
import sys
import time
import tracemalloc
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from importlib.metadata import version
from pathlib import Path
from statistics import median

from joblib import cpu_count
from threadpoolctl import threadpool_info

Call = Callable[[], object]
Row = dict[str, object]

ENOUGH_SECONDS = 4.0
"""A comparison is not repeated once it has taken this long."""

_LAUNCHER = """
import resource, subprocess, sys
subprocess.run(sys.argv[1:], check=True, stdout=subprocess.DEVNULL)
print(resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss)
"""


@dataclass(frozen=True)
class Timing:
    seconds: float
    cpu_seconds: float
    runs: int


def side_by_side(*calls: Call, most: int = 7, least: int = 1) -> list[Timing]:
    """The median times of calls that take turns, so that a slow spell falls on all of them."""
    rounds: list[list[tuple[float, float]]] = []
    deadline = time.perf_counter() + ENOUGH_SECONDS
    while len(rounds) < least or (len(rounds) < most and time.perf_counter() < deadline):
        rounds.append([_once(call) for call in calls])
    return [
        Timing(median(wall for wall, _ in runs), median(cpu for _, cpu in runs), len(runs))
        for runs in zip(*rounds, strict=True)
    ]


def _once(call: Call) -> tuple[float, float]:
    gc.collect()
    wall, cpu = time.perf_counter(), time.process_time()
    call()
    return time.perf_counter() - wall, time.process_time() - cpu


def allocated_mb(call: Call) -> float:
    """The most memory that Python and NumPy hold during a call, beyond what they held before."""
    tracemalloc.start()
    try:
        call()
        return tracemalloc.get_traced_memory()[1] / 1e6
    finally:
        tracemalloc.stop()


def command(*arguments: object) -> float:
    """Run `sourcewise` in a new process, and return its peak memory."""
    return peak_mb("-m", "sourcewise", *arguments)


def peak_mb(*arguments: object) -> float:
    """Run Python in a new process, and return its peak resident memory in MB.

    A small process starts it, because a child's peak counts its parent's.
    """
    line = [sys.executable, "-c", _LAUNCHER, sys.executable]
    peak = int(subprocess.check_output([*line, *map(str, arguments)]))
    return peak * (1 if sys.platform == "darwin" else 1024) / 1e6


def hardware() -> str:
    """The machine, its libraries, and how busy it is now."""
    processor = platform.machine()
    with suppress(OSError, IndexError):
        described = Path("/proc/cpuinfo").read_text("utf-8").split("model name")[1]
        processor = described.splitlines()[0].strip("\t :")
    libraries = [f"{name} {version(name)}" for name in ("numpy", "pandas", "scikit-learn", "skada")]
    system = [platform.system(), f"Python {platform.python_version()}"]
    threads = max(pool["num_threads"] for pool in threadpool_info())
    state = f"threads for a peer: {threads}; load average at the start: {os.getloadavg()[0]:.1f}"
    return ", ".join([processor, f"{cpu_count()} cores", *system, *libraries]) + f"; {state}"
