"""Try a sample of mutants. Exit non-zero if too few die, or if a survivor is not explained."""

import argparse
import os
import sys
import tomllib
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pandas as pd

from experiments.results import Row, write_csv
from theory.mutants.edits import Mutant, mutants, sample
from theory.mutants.trials import PACKAGE, Baseline, killer

FOLDER = Path(__file__).parent
LEAST_KILLED = 0.9


def main(count: int, seed: int, seconds: float, out: Path) -> int:
    last = pd.read_csv(FOLDER / "outcomes.csv", dtype=str, keep_default_na=False)
    killers = dict(zip(last["mutant"], last["killed_by"], strict=True))
    reasons = tomllib.loads((FOLDER / "survivors.toml").read_text(encoding="utf-8"))
    everyone, baseline = list(mutants(PACKAGE)), Baseline.run()

    def tried(mutant: Mutant) -> Row:
        test = killer(mutant, baseline.tests_for(mutant, killers, seconds), timeout=5 * seconds)
        row = {
            "mutant": mutant.name,
            "place": f"{mutant.file}:{mutant.node.lineno}",
            "function": mutant.function,
            "before": mutant.before,
            "after": mutant.after,
            "killed_by": test,
            "why_it_survives": "" if test else reasons.get(mutant.name, ""),
        }
        print(mutant.name, row["place"], test or f"SURVIVED as {mutant.after}", flush=True)
        return row

    with ThreadPoolExecutor(os.cpu_count()) as threads:
        table = pd.DataFrame(threads.map(tried, sample(everyone, count, seed)))
    write_csv(out, table)
    killed = table["killed_by"] != ""
    unexplained = ~killed & (table["why_it_survives"] == "")
    print(
        f"{killed.sum()} killed of {len(table)}, drawn from {len(everyone):,}. "
        f"{unexplained.sum()} survivors need a test, or a reason in survivors.toml."
    )
    return int(killed.mean() < LEAST_KILLED or unexplained.any())


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--count", type=int, default=150)
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--seconds", type=float, default=45, help="of tests for each mutant")
    parser.add_argument("--out", type=Path, default=FOLDER / "outcomes.csv")
    sys.exit(main(**vars(parser.parse_args())))
