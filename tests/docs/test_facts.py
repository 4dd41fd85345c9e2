"""The docs and the help state what the code does."""

import inspect
from pathlib import Path

import pandas as pd
import pytest
import typer

import sourcewise
from sourcewise.cli import app, commands
from sourcewise.core import limits
from sourcewise.core.paper_settings import PaperSettings
from sourcewise.core.pool import SAMPLE_ROWS
from sourcewise.core.settings import SHORTLIST

DOCS = Path(__file__).parents[2] / "docs"
COMMANDS = typer.main.get_command(app).commands


def test_the_reference_has_every_option():
    page = (DOCS / "reference.md").read_text("utf-8")
    options = {name for c in COMMANDS.values() for p in c.params for name in p.opts}
    assert [name for name in options if name.startswith("--") and name not in page] == []


@pytest.mark.parametrize(
    "fact",
    [
        f"columns of a table | {limits.MAX_COLUMNS:,} |",
        f"text column | {limits.MAX_LEVELS:,} |",
        f"rows of a source | {limits.MIN_ROWS} |",
        f"{SAMPLE_ROWS:,} rows of a source and {limits.TARGET_SAMPLE_ROWS:,} of the target",
        f"Up to {limits.READ_ROWS:,} rows",
        f"The {SHORTLIST} nearest",
    ],
)
def test_the_limits_are_the_code_s(fact):
    assert fact in (DOCS / "limits.md").read_text("utf-8")


def test_the_command_has_the_library_s_defaults():
    ours, theirs = (inspect.signature(f).parameters for f in (commands.select, sourcewise.select))
    for name in ("method", "model", "shortlist"):
        assert ours[name].default == theirs[name].default
    helps, paper = {p.name: p.help for p in COMMANDS["select"].params}, PaperSettings()
    assert f"[default: {paper.ratio}]" in helps["ratio"]
    assert f"[default: {paper.clip_quantile}]" in helps["clip"]


@pytest.mark.parametrize("page", ["results.md", "../README.md"])
@pytest.mark.parametrize("method", ["auto_ridge", "auto_default"])
def test_the_headline_figures_are_the_confirmation_s(page, method):
    results = DOCS.parent / "experiments/results/confirmation"
    test = pd.read_csv(results / "hypotheses.csv").set_index("method").loc[method]
    summary = pd.read_csv(results / "summary.csv").set_index(["scope", "method", "spoiled"])
    clean = summary.loc["own", method, False]
    figures = [
        f"{test.mse_ratio:.3f}",
        f"{test.wins} of {test.tasks}",
        f"{clean.relative_mse:.3f}",
        f"{clean.covered:.1%}",
    ]
    text = (DOCS / page).read_text("utf-8")
    assert [figure for figure in figures if f"| {figure} " not in text] == []
