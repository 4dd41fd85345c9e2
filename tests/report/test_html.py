import json
import math
import os
import re
import shutil
import subprocess
from html import escape, unescape
from html.parser import HTMLParser

import numpy as np
import pandas as pd
import pytest

from sourcewise import SourceSelectionRegressor, select
from sourcewise.report import notebook_html, report_html, result_files, words
from sourcewise.run.records import Shift, StoredColumn
from sourcewise.run.result import Result

NAME = '<img src=x onerror="alert(1)"> {{7*7}} $x^2$ ' + "long" * 30


def table(seed, offset=0.0, rows=120):
    rng = np.random.default_rng(seed)
    X = pd.DataFrame(rng.normal(size=(rows, 3)), columns=["steady", "moved", f"{NAME} column"])
    X["moved"] += offset
    return X.assign(**{f"{NAME} label": X.sum(axis=1) + rng.normal(size=rows)})


@pytest.fixture(scope="module")
def tables():
    tables = {f"site {seed}": table(seed) for seed in range(14)} | {NAME: table(20)}
    return tables | {"tiny": table(21, rows=2)}


@pytest.fixture(scope="module")
def fitted(tables):
    manifest = pd.DataFrame({"source": list(tables), "license": "MIT", "provenance": NAME})
    return select(tables, table(99, offset=2), f"{NAME} label", manifest=manifest)


@pytest.fixture(scope="module")
def huge(fitted):
    """The result, stretched to 10,000 sources and 300 features."""
    result, rows = fitted.result_, np.arange(10_000) % len(fitted.sources_)
    columns = {
        name: StoredColumn(dtype=column.dtype, values=[column.values[row] for row in rows])
        for name, column in result.source_columns.items()
    }
    names = [f"source {number}" for number in range(len(rows))]
    shifts = [result.shifts[0].model_copy(update={"feature": f"f{n}"}) for n in range(300)]
    changes = {"source_names": names, "source_columns": columns, "licenses": {"MIT": names}}
    return changed(result, shifts=shifts, **changes)


def changed(result, **fields):
    return Result(**{name: getattr(result, name) for name in Result.model_fields} | fields)


def text(html):
    return " ".join(unescape(re.sub(r"(?s)<style>.*?</style>|<[^>]*>", " ", html)).split())


def section(html, heading):
    return next(part for part in html.split("<h2>") if part.startswith(heading))


def elements(html):
    found, parser = [], HTMLParser()
    parser.handle_starttag = lambda tag, attributes: found.append((tag, dict(attributes)))
    parser.feed(html)
    return found


def test_the_page_explains_the_choice(fitted):
    result = changed(fitted.result_, notes=["Mind the gap."])
    said = text(report_html(result))
    expected = [
        words.recommendation(result.sources, result.label),
        f"Expected error {words.number(result.expected_mse**0.5)}",
        words.span(*np.sqrt(result.mse_interval)),
        f"sourcewise {words.number(fitted.comparison_.rmse['sourcewise'])}",
        "won on {won:.0f} of {sources:.0f}".format(**fitted.comparison_.loc["pooled trees"]),
        f"moved +{words.percent(fitted.importances_['moved'])}",
        "Mind the gap.",
        f"tiny {result.sources.loc['tiny', 'reason']}",
        *(f"{s} {words.percent(w)}" for s, w in words.used(result.sources)["weight"].items()),
        *(f"{'✓ held' if a.held else 'did not hold'} {a.detail}" for a in result.assumptions),
        f"site 3 MIT {NAME}",
    ]
    assert [part for part in expected if part not in said] == []


def test_bars_are_in_proportion_to_the_weights(fitted):
    plot = section(report_html(fitted.result_), "What the model is trained on")
    bars = [a["width"] for tag, a in elements(plot) if tag == "rect"]
    weights = words.used(fitted.sources_)["weight"].to_numpy()
    assert [float(bar[:-1]) for bar in bars] == pytest.approx(100 * weights / weights[0], abs=0.1)


def test_the_feature_that_moved_comes_first_and_is_drawn_where_it_moved(fitted):
    plot = section(report_html(fitted.result_), "How the target differs").split("<ul>")[1]
    assert re.match(r"moved (1\.[89]|2\.[0-2]) SD higher", text(plot))
    reach = int(re.search(r"scale ends (\d) SD", report_html(fitted.result_))[1])
    dot = next(a["cx"] for tag, a in elements(plot) if tag == "circle")
    assert float(dot[:-1]) == pytest.approx(50 + 50 * 2 / reach, abs=4)


@pytest.mark.parametrize(("mean", "verdict"), [(3, "the same"), (4, "far higher")])
def test_a_feature_that_is_constant_in_the_sources(fitted, mean, verdict):
    constant = Shift(**dict.fromkeys(Shift.model_fields, 0) | {"feature": "c"})
    shift = constant.model_copy(update={"sources_mean": 3, "mixture_mean": 3, "target_mean": mean})
    plot = section(report_html(changed(fitted.result_, shifts=[shift])), "How")
    assert f"c {verdict}" in text(plot)
    assert not re.search("nan|inf", plot)


def test_a_date_is_shown_as_a_date():
    X = pd.DataFrame({"sold": pd.date_range("2020-01-01", periods=31)})
    later = X.tail(11) + pd.Timedelta(minutes=9)
    fitted = SourceSelectionRegressor().fit(X, np.arange(31.0), X_target=later)
    assert "sold 1.1 SD higher 2020-01-26 against 2020-01-16" in text(fitted._repr_html_())


def test_no_more_is_claimed_than_is_known(fitted):
    unknown = {"relative_mse": None, "showing": None, "mse_interval": (0, math.inf)}
    said = text(report_html(changed(fitted.result_, **unknown)))
    assert "Against pooling Not measured" in said
    assert "from 0, with no upper limit" in said


def test_names_stay_text_and_nothing_is_fetched(fitted):
    html = report_html(fitted.result_)
    assert all(f"{NAME}{kind}" in text(html) for kind in (" label", " column", " MIT"))
    assert not {tag for tag, _ in elements(html)} & {"img", "script", "link", "iframe"}
    assert not {key for _, a in elements(html) for key in a} & {"src", "href", "onerror"}
    assert not re.search(r"url\(|@import", html)


def test_the_model_and_the_report_hold_no_row(fitted, tables):
    files = result_files(fitted.result_, fitted.forecast_)
    written = re.findall(r"-?\d+\.\d+", files["model.json"] + files["report.html"])
    cells = np.concatenate([t.to_numpy().ravel() for t in (*tables.values(), table(99, offset=2))])
    assert not set(np.round(np.array(written, float), 11)) & set(cells.round(11))


def test_a_target_of_one_row_is_not_given_away(tables):
    target = table(99, rows=1).assign(steady=765.4321)
    fitted = select(tables, target, f"{NAME} label")
    files = result_files(fitted.result_, fitted.forecast_)
    assert "765" not in text(section(files["report.html"], "How"))
    assert "765.43" not in files["model.json"]


def test_a_huge_run_makes_a_small_page_that_counts_what_it_omits(huge):
    html = report_html(huge)
    assert len(html) < 400_000
    assert "For the other 9,800 sources, see sources.csv" in section(html, "Licences")
    assert section(html, "How").count("sw-row") == 300


def test_a_notebook_shows_the_same_report_and_restyles_nothing_else(fitted):
    shown = fitted._repr_mimebundle_()["text/html"]
    assert shown == notebook_html(fitted.result_)
    assert shown.strip() in report_html(fitted.result_)
    selectors = re.findall(r"([^{}]+)\{", re.search(r"(?s)<style>(.*)</style>", shown)[1])
    assert all(selector.strip().startswith((".sourcewise", "@media")) for selector in selectors)


def test_a_notebook_shows_sources_that_are_numbers():
    X = np.random.default_rng(0).normal(size=(60, 2))
    fitted = SourceSelectionRegressor().fit(X, X[:, 0], groups=np.repeat([2023, 2024], 30))
    assert "2024" in text(fitted._repr_html_())


@pytest.mark.skipif(not shutil.which("chromium"), reason="needs chromium")
def test_in_a_browser_nothing_overflows_at_phone_or_desktop_width(fitted, huge, tmp_path):
    pages = [report_html(r).replace("<details", "<details open") for r in (fitted.result_, huge)]
    frames = [
        f'<iframe width={w} srcdoc="{escape(p)}"></iframe>' for p in pages for w in (320, 1280)
    ]
    measure = """onload = () => document.body.textContent = JSON.stringify(
        Array.from(document.querySelectorAll("iframe"), ({contentDocument: page}) => [
            page.documentElement.scrollWidth - page.documentElement.clientWidth,
            page.querySelector("svg").getBoundingClientRect().width]))"""
    (tmp_path / "frames.html").write_text(f"{''.join(frames)}<script>{measure}</script>", "utf-8")
    flags = ["--headless", "--disable-gpu", "--disable-quic", "--no-first-run", "--disable-sync"]
    flags += ["--disable-background-networking", "--disable-component-update", "--dump-dom"]
    flags += [f"--user-data-dir={tmp_path / 'profile'}"] + ["--no-sandbox"] * (os.geteuid() == 0)
    command = ["chromium", *flags, (tmp_path / "frames.html").as_uri()]
    measured = json.loads(text(subprocess.run(command, capture_output=True, text=True).stdout))
    assert [(overflow, bar > 200) for overflow, bar in measured] == [(0, True)] * len(frames)
