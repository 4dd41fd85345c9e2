import shutil
from pathlib import Path

import pytest
from typer.testing import CliRunner

from sourcewise.cli import app
from sourcewise.cli.demo import generate


@pytest.fixture(scope="session")
def run():
    """Runs the command in this process. An exception that it lets through fails the test."""
    return lambda *arguments: CliRunner().invoke(
        app, [*map(str, arguments)], catch_exceptions=False
    )


@pytest.fixture(scope="session")
def select(run):
    def select(*options, sources="towns", target="new.csv"):
        return run(
            "select", sources, "--target", target, "--label", "rent", "--out", "out", *options
        )

    return select


@pytest.fixture(scope="session")
def first_run(tmp_path_factory, select):
    folder = tmp_path_factory.mktemp("first")
    sources, target = generate(seed=0)
    (folder / "towns").mkdir()
    for name, table in list(sources.items())[:14]:
        table.head(150).to_csv(folder / "towns" / f"{name}.csv", index=False)
    target.drop(columns="rent").to_csv(folder / "new.csv", index=False)
    target.to_csv(folder / "labelled.csv", index=False)
    with pytest.MonkeyPatch.context() as patch:
        patch.chdir(folder)
        outcome = select()
    assert outcome.exit_code == 0, outcome.output
    return folder, outcome


@pytest.fixture
def project(first_run, tmp_path, monkeypatch):
    """The working folder: towns/, new.csv, labelled.csv, and a finished run in out/."""
    shutil.copytree(first_run[0], tmp_path, dirs_exist_ok=True)
    monkeypatch.chdir(tmp_path)
    return tmp_path


@pytest.fixture
def contents():
    return lambda folder: {p.name: p.read_bytes() for p in Path(folder).glob("[!.]*")}
