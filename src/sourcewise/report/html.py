"""The report as HTML. Its plots are inline SVG, so it needs no script and no other file."""

from functools import cache

from jinja2 import Environment, PackageLoader, StrictUndefined

from sourcewise.report import verdict, words
from sourcewise.report.bins import points
from sourcewise.report.shift import marks
from sourcewise.run.result import Result
from sourcewise.run.views import importances


def report_html(result: Result) -> str:
    """`report.html`."""
    return _render("page.html", result)


def notebook_html(result: Result) -> str:
    """The same report for a notebook's cell. Its styles reach nothing outside it."""
    return _render("report.html", result)


def _render(template: str, result: Result) -> str:
    return _templates().get_template(template).render(result=result)


@cache
def _templates() -> Environment:
    environment = Environment(
        loader=PackageLoader(__package__),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.filters |= {"number": words.number, "percent": words.percent}
    environment.globals |= {"words": words, "verdict": verdict, "marks": marks}
    environment.globals |= {"importances": importances, "points": points}
    return environment
