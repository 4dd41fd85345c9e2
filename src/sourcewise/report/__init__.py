"""A result, put into words, pictures and tables for people."""

from sourcewise.core.moments import Array
from sourcewise.report.folder import predictions_csv
from sourcewise.report.html import notebook_html, report_html
from sourcewise.report.sheets import sources_csv
from sourcewise.run.result import Result

__all__ = ["notebook_html", "report_html", "result_files"]


def result_files(result: Result, predictions: Array) -> dict[str, str]:
    """The text of each file in the output folder."""
    return {
        "predictions.csv": predictions_csv(predictions),
        "sources.csv": sources_csv(result.sources),
        "report.html": report_html(result),
        "model.json": result.to_json(),
    }
