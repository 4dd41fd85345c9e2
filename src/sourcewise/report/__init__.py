"""A result, put into words, pictures and tables for people."""

from collections.abc import Sequence

from sourcewise.report.html import notebook_html, report_html
from sourcewise.report.predictions import predictions_csv
from sourcewise.report.sheets import row_weights_csv, sources_csv
from sourcewise.run.records import Forecast
from sourcewise.run.result import Result
from sourcewise.tables import Column

__all__ = ["notebook_html", "report_html", "result_files"]


def result_files(
    result: Result, forecast: Forecast | None = None, kept: Sequence[Column] = ()
) -> dict[str, str]:
    """The text of each file in the output folder."""
    files = {"predictions.csv": predictions_csv(forecast.values, kept)} if forecast else {}
    if result.row_weights is not None:
        files["row_weights.csv"] = row_weights_csv(result.row_weights)
    return files | {
        "sources.csv": sources_csv(result.sources),
        "report.html": report_html(result),
        "model.json": result.to_json(),
    }
