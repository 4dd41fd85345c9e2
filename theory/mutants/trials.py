"""Run the tests that reach a mutant, on a copy of the product that has it."""

import os
import re
import shutil
import subprocess
import sys
import tempfile
from collections import defaultdict
from dataclasses import dataclass
from itertools import accumulate
from pathlib import Path
from typing import Self

from coverage import CoverageData

from theory.claim import require
from theory.mutants.edits import Mutant

PACKAGE = Path("src/sourcewise")
SUITE = (
    "theory/audits",
    *(f"tests/{name}" for name in ("auto", "daily", "diagnose", "evidence", "labels")),
    *(f"tests/{name}" for name in ("methods", "mix", "core/test_model_file.py")),
)
"""The tests of the methods. Others, and the rebuild of the results in CI, may kill more."""
HUNG = "(never ended)"


def pytest(*arguments: str, timeout: float | None = None, **variables: str) -> tuple[int, str]:
    command = [sys.executable, "-m", "pytest", "-q", "--tb=no", "-p", "no:cacheprovider"]
    threads = {"OMP_NUM_THREADS": "1", "OPENBLAS_NUM_THREADS": "1"}
    done = subprocess.run(
        [*command, *arguments],
        env=os.environ | threads | variables,
        capture_output=True,
        text=True,
        timeout=timeout,
        check=False,
    )
    return done.returncode, done.stdout


@dataclass(frozen=True)
class Baseline:
    """A run on the sound product."""

    seconds: dict[str, float]
    reach: dict[str, dict[int, list[str]]]
    """By file and line, the tests that ran it, as `test|phase`."""

    @classmethod
    def run(cls) -> Self:
        with tempfile.TemporaryDirectory() as folder:
            options = f"-n auto --cov={PACKAGE} --cov-context=test --cov-report= --durations=0"
            file = f"{folder}/coverage"
            status, out = pytest(*options.split(), "--durations-min=0", *SUITE, COVERAGE_FILE=file)
            require(status == 0, f"The tests fail on the sound product:\n{out[-2000:]}")
            (data := CoverageData(file)).read()
            reach = {name: data.contexts_by_lineno(name) for name in data.measured_files()}
        seconds: dict[str, float] = defaultdict(float)
        for duration, test in re.findall(r"(?m)^(\d+\.\d+)s \w+ +(.*)$", out):
            seconds[test] += float(duration)
        return cls(seconds, reach)

    def reaching(self, mutant: Mutant) -> set[str]:
        """A fixture may be shared, so a line that one ran counts for every test of that file."""
        lines = self.reach[str((PACKAGE / mutant.file).resolve())]
        span = range(mutant.node.lineno, mutant.node.end_lineno + 1)
        runs = {context.rpartition("|")[::2] for line in span for context in lines.get(line, [])}
        files = {test.partition("::")[0] for test, phase in runs if phase == "setup"}
        return {t for t in self.seconds if (t, "run") in runs or t.partition("::")[0] in files}

    def tests_for(self, mutant: Mutant, killers: dict[str, str], budget: float) -> list[str]:
        """Its last killer, and then the quickest tests, for so many seconds."""
        last = self.seconds.keys() & {killers.get(mutant.name, "")}
        tests = [*last, *sorted(self.reaching(mutant) - last, key=lambda t: (self.seconds[t], t))]
        spent = accumulate(map(self.seconds.__getitem__, tests), initial=0.0)
        tests = [test for test, before in zip(tests, spent, strict=False) if before < budget]
        files = [test.partition("::")[0] for test in tests]  # together, they share their fixtures
        return sorted(tests, key=lambda test: files.index(test.partition("::")[0]))


def killer(mutant: Mutant, tests: list[str], timeout: float) -> str:
    """The first of these tests to fail on the mutant, or "" if none does."""
    if not tests:
        return ""
    with tempfile.TemporaryDirectory() as folder:
        path = Path(shutil.copytree(PACKAGE, Path(folder, PACKAGE.name)), mutant.file)
        path.write_bytes(mutant.applied(path.read_bytes()))
        compile(path.read_bytes(), path, "exec")  # a syntax error must not count as a kill
        try:
            status, out = pytest("-x", *tests, timeout=timeout, PYTHONPATH=folder)
        except subprocess.TimeoutExpired:
            return HUNG
    failed = re.search(r"(?m)^(?:FAILED|ERROR) (.*?)(?: - .*)?$", out)
    require(status == 0 or failed, f"pytest could not run:\n{out[-2000:]}")
    return failed[1] if failed else ""
