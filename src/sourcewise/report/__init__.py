"""A result, put into words, pictures and tables for people."""

from sourcewise.report.folder import predictions_csv
from sourcewise.report.html import notebook_html, report_html
from sourcewise.report.sheets import sources_csv
from sourcewise.run.records import Forecast
from sourcewise.run.result import Result

__all__ = ["notebook_html", "report_html", "result_files"]


def result_files(result: Result, forecast: Forecast | None = None) -> dict[str, str]:
    """The text of each file in the output folder."""
    predictions = {"predictions.csv": predictions_csv(forecast.values)} if forecast else {}
    return predictions | {
        "sources.csv": sources_csv(result.sources),
        "report.html": report_html(result),
        "model.json": result.to_json(),
    }
