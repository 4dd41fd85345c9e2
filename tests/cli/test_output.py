import errno
import itertools
import os
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest

from sourcewise.core.errors import InputError
from sourcewise.report.folder import check_folder, write_result
from sourcewise.tables.receipt import FILES, is_output

RENAMES = range(10)


def run_of(tag):
    return {name: f"{tag} {name}" for name in FILES}


def visible(folder):
    return {p.name: p.read_text() for p in folder.iterdir() if not p.name.startswith(".")}


def test_a_result_replaces_an_earlier_one_and_leaves_other_files(tmp_path):
    (tmp_path / "notes.txt").write_text("mine")
    write_result(tmp_path, run_of("old"))
    write_result(tmp_path, run_of("new"))
    assert visible(tmp_path) == {**run_of("new"), "notes.txt": "mine"}
    assert all(p.is_file() for p in tmp_path.iterdir())


@pytest.mark.parametrize("name", FILES)
@pytest.mark.parametrize("after_a_run", [False, True])
def test_a_file_that_the_user_made_or_edited_is_never_replaced(tmp_path, name, after_a_run):
    if after_a_run:
        write_result(tmp_path, run_of("old"))
    (tmp_path / name).write_text("mine")
    before = visible(tmp_path)
    with pytest.raises(InputError, match=name):
        write_result(tmp_path, run_of("new"))
    assert visible(tmp_path) == before
    assert not is_output(tmp_path / name)


def test_a_link_or_a_folder_in_the_way_is_refused(tmp_path):
    (tmp_path / "model.json").symlink_to(tmp_path / "nowhere")
    with pytest.raises(InputError, match=r"model\.json"):
        write_result(tmp_path, run_of("new"))
    (tmp_path / "predictions.csv").mkdir()
    with pytest.raises(InputError, match=r"predictions\.csv"):
        write_result(tmp_path, run_of("new"))


def test_an_earlier_output_that_is_now_an_input_is_refused(tmp_path):
    write_result(tmp_path, run_of("old"))
    with pytest.raises(InputError, match="is an input"):
        check_folder(tmp_path, inputs=[tmp_path / "sources.csv"])


@pytest.mark.parametrize("below", ["", "a/b"])
def test_a_file_is_not_a_folder(tmp_path, below):
    (tmp_path / "file").write_text("mine")
    with pytest.raises(InputError, match="not a folder"):
        check_folder(tmp_path / "file" / below)


@pytest.mark.parametrize("step", RENAMES)
@pytest.mark.parametrize("failure", [OSError(errno.ENOSPC, "No space"), KeyboardInterrupt()])
def test_a_failure_at_any_rename_restores_the_earlier_result(tmp_path, monkeypatch, step, failure):
    write_result(tmp_path, run_of("old"))
    calls, replace = itertools.count(), Path.replace

    def failing(origin, destination):
        if next(calls) == step:
            raise failure
        return replace(origin, destination)

    monkeypatch.setattr(Path, "replace", failing)
    with pytest.raises((InputError, KeyboardInterrupt)):
        write_result(tmp_path, run_of("new"))
    assert visible(tmp_path) == run_of("old")
    assert all(is_output(tmp_path / name) for name in FILES)


KILLED = """
import itertools, os, pathlib, sys
from sourcewise.report.folder import FILES, write_result
calls, replace = itertools.count(), pathlib.Path.replace
pathlib.Path.replace = lambda *a: os._exit(9) if next(calls) == int(sys.argv[2]) else replace(*a)
write_result(pathlib.Path(sys.argv[1]), {name: f"new {name}" for name in FILES})
"""


@pytest.mark.parametrize("step", RENAMES)
def test_sudden_death_never_mixes_two_runs_and_the_next_run_recovers(tmp_path, step):
    write_result(tmp_path, run_of("old"))
    assert subprocess.run([sys.executable, "-c", KILLED, tmp_path, str(step)]).returncode == 9
    left = visible(tmp_path)
    assert len({text.split()[0] for text in left.values()}) <= 1
    assert "model.json" not in left or len(left) == len(FILES)
    write_result(tmp_path, run_of("next"))
    assert visible(tmp_path) == run_of("next")


def test_a_full_disk_changes_nothing(tmp_path, monkeypatch):
    write_result(tmp_path, run_of("old"))
    before = sorted(tmp_path.iterdir())

    def full(_):
        raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC))

    monkeypatch.setattr(os, "fsync", full)
    with pytest.raises(InputError, match="No space left"):
        write_result(tmp_path, run_of("new"))
    assert visible(tmp_path) == run_of("old")
    assert sorted(tmp_path.iterdir()) == before


def test_runs_at_once_leave_one_whole_result(tmp_path):
    runs = [run_of(tag) for tag in "abcd"]
    with ThreadPoolExecutor(len(runs)) as threads:
        list(threads.map(lambda run: write_result(tmp_path, run), runs))
    assert visible(tmp_path) in runs
