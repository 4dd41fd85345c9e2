import errno
import io
import os
import resource
import signal
import subprocess
import sys
import threading
from pathlib import Path

import pandas as pd
import pytest

from sourcewise.cli import progress

pytestmark = pytest.mark.usefixtures("project")
SELECT = "select towns --target new.csv --label rent --out out"


def process(command, **options):
    arguments = [sys.executable, "-m", "sourcewise", *command.split()]
    return subprocess.Popen(arguments, stderr=subprocess.PIPE, text=True, **options)


def last_words(child):
    """The one line that a failed process wrote."""
    with child:
        (line,) = child.stderr.read().splitlines()
    assert child.returncode > 0
    return line


@pytest.mark.parametrize(
    ("command", "named"),
    [
        (SELECT.replace("towns", "nowhere"), "nowhere"),
        (f"{SELECT} --target absent.csv", "absent.csv"),
        (f"{SELECT} --label price", "price"),
        (f"{SELECT} --label heating", "heating"),
        (f"{SELECT} --features floors", "floors"),
        (f"{SELECT} --group county", "county"),
        (f"{SELECT} --trust Atlantis", "Atlantis"),
        (f"{SELECT} --manifest absent.csv", "absent.csv"),
        (f"{SELECT} --allow-license MIT", "manifest"),
        (f"{SELECT} --method best", "best"),
        (f"{SELECT} --ratio kliep", "--method paper"),
        (f"{SELECT} --method paper --clip 7", "clip"),
        (f"{SELECT} --out new.csv", "new.csv"),
        (f"{SELECT} --resume new.csv", "new.csv"),
        ("select towns --target new.csv --out out", "--label"),
        ("predict towns new.csv", "model.json"),
        ("predict new.csv new.csv", "new.csv"),
        ("predict out absent.csv", "absent.csv"),
        ("predict out narrow.csv", "area"),
        ("evaluate out new.csv", "rent"),
        ("index nowhere --label rent --out catalog", "nowhere"),
        ("index towns --label rent --out new.csv", "new.csv"),
        ("demo --out towns", "towns"),
        ("choose", "choose"),
        ("--fast", "--fast"),
    ],
)
def test_bad_input_gets_one_line_and_loses_nothing(run, contents, command, named):
    pd.read_csv("new.csv").drop(columns="area").to_csv("narrow.csv", index=False)
    before = contents("out"), contents("towns"), Path("new.csv").read_bytes()
    outcome = run(*command.split())
    (line,) = outcome.stderr.splitlines()
    assert outcome.exit_code > 0
    assert line.startswith("Error: ") and named in line
    assert outcome.stdout == ""
    assert (contents("out"), contents("towns"), Path("new.csv").read_bytes()) == before


@pytest.fixture
def interruptible():
    """A shell's background jobs ignore SIGINT."""
    inherited = signal.signal(signal.SIGINT, signal.default_int_handler)
    yield
    signal.signal(signal.SIGINT, inherited)


@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGTERM])
@pytest.mark.usefixtures("interruptible")
def test_an_interrupted_write_keeps_the_earlier_result(select, contents, monkeypatch, number):
    before = contents("out")
    monkeypatch.setattr(os, "fsync", lambda _: signal.raise_signal(number))
    outcome = select("--features", "area")
    assert (outcome.exit_code, outcome.stderr) == (130, "Error: Interrupted.\n")
    assert contents("out") == before


def test_running_out_of_memory_gets_one_line(select, monkeypatch):
    monkeypatch.setattr("sourcewise.api.select", lambda *_, **__: bytearray(2**62))
    assert select().stderr.startswith("Error: Out of memory.")


def test_a_disk_that_fills_keeps_the_earlier_result(contents):
    before = contents("out")
    child = process(
        f"{SELECT} --features area",
        preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (9000, 9000)),
        env={**os.environ, "PYTHONDONTWRITEBYTECODE": "1"},
    )
    assert os.strerror(errno.EFBIG) in last_words(child)
    assert contents("out") == before


def test_a_closed_pipe_gets_one_line():
    child = process("predict out new.csv", stdout=subprocess.PIPE)
    child.stdout.close()
    assert "Broken pipe" in last_words(child)


def test_a_closed_standard_output_gets_one_line():
    assert "closed" in last_words(process("predict out new.csv", preexec_fn=lambda: os.close(1)))


@pytest.mark.skipif(not Path("/dev/full").exists(), reason="needs a device that is always full")
def test_standard_output_on_a_full_disk_gets_one_line():
    with Path("/dev/full").open("w") as full:
        assert "No space left" in last_words(process("predict out new.csv", stdout=full))


@pytest.mark.parametrize("command", ["", "select", "predict", "evaluate", "index", "demo"])
def test_help_has_examples_and_imports_nothing_heavy(command):
    environment = {**os.environ, "PYTHONPROFILEIMPORTTIME": "1"}
    child = process(f"{command} --help", stdout=subprocess.PIPE, env=environment)
    text, imports = child.communicate()
    modules = {line.split("|")[-1].strip() for line in imports.splitlines()}
    assert "typer" in modules
    assert not modules & {"numpy", "pandas", "pydantic", "rich", "sklearn"}
    assert f"sourcewise {command or 'demo'}" in text.split("\n", 1)[1]


class Terminal(io.StringIO):
    def __init__(self):
        super().__init__()
        self.drawn = threading.Event()

    def isatty(self):
        return True

    def write(self, text):
        if "Reading" in text:
            self.drawn.set()
        return super().write(text)


@pytest.mark.parametrize("long", [False, True])
def test_only_long_work_draws_a_bar(monkeypatch, long):
    monkeypatch.setenv("TERM", "xterm")
    monkeypatch.setattr(sys, "stderr", terminal := Terminal())
    monkeypatch.setattr(progress, "PATIENCE_SECONDS", 0 if long else 60)
    with progress.progress_bar() as report:
        report("Reading", 1, 4)
        terminal.drawn.wait(30 if long else 0)
    assert "25%" in terminal.getvalue() if long else terminal.getvalue() == ""
