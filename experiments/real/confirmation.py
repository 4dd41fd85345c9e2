"""Stage `confirmation`: the tests of docs/confirmation-plan.md, on the second set of tasks."""

from collections.abc import Mapping

from experiments.real.confirmation_tasks import CONFIRMATION
from experiments.real.governance import audit
from experiments.real.hypotheses import primary_tests, task_ratios
from experiments.real.methods import factories
from experiments.real.protocol import Factory, Tables, compare, tables_of
from experiments.real.summary import write_results
from experiments.results import write_csv
from experiments.stage import Stage


def confirm(stage: Stage, tables: Tables, methods: Mapping[str, Factory]) -> None:
    rows = compare(stage, tables, methods, stage.params.confirmation)
    ratios = task_ratios(rows)
    write_results(stage.out, rows)
    write_csv(stage.out / "ratios.csv", ratios)
    write_csv(stage.out / "hypotheses.csv", primary_tests(ratios))


def main(stage: Stage) -> None:
    write_csv(stage.out / "datasets.csv", audit(CONFIRMATION))
    confirm(stage, tables_of(CONFIRMATION), factories(stage.params.published))


if __name__ == "__main__":
    Stage.run("confirmation", main)
