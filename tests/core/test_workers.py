"""Threads, processes and a cluster all give the serial result."""

import os
import signal
from unittest.mock import Mock
from uuid import uuid4

import fsspec
import pytest
from distributed import LocalCluster

from sourcewise import InputError, index, select
from tests.core import data


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    return data.write(tmp_path_factory.mktemp("all"), data.archive(80, 40))


@pytest.fixture(scope="module")
def serial(folder):
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr("sourcewise.sketch.workers.cpu_count", lambda: 1)
        return select(folder, data.target(), "y")


@pytest.mark.parametrize("process_files", [10**6, 1], ids=["threads", "processes"])
def test_cores(folder, serial, monkeypatch, process_files):
    monkeypatch.setattr("sourcewise.sketch.workers.cpu_count", lambda: 3)
    monkeypatch.setattr("sourcewise.sketch.workers.PROCESS_FILES", process_files)
    monkeypatch.setattr("sourcewise.sketch.workers.THREAD_BYTES", 0)
    data.assert_same(select(folder, data.target(), "y"), serial)


def test_sketches_past_the_memory_budget_are_made_again(folder, serial, monkeypatch):
    monkeypatch.setattr("sourcewise.sketch.scanner.HELD_BYTES", 10_000)
    data.assert_same(select(folder, data.target(), "y"), serial)


def test_progress_counts_up_to_every_source(folder):
    steps = []
    select(folder, data.target(), "y", progress=lambda *step: steps.append(step))
    read = [done for stage, done, _ in steps if stage == "Reading sources"]
    assert read == sorted(read)
    assert (read[0], read[-1], steps[-1]) == (0, 80, ("Fitting", 1, 1))


def test_sources_on_an_fsspec_path(folder, serial, tmp_path):
    place = f"memory://{uuid4().hex}"
    fsspec.filesystem("memory").put(f"{folder}/", place, recursive=True)
    index(place, "y", tmp_path)
    for sources in (place, tmp_path):
        data.assert_same(select(sources, data.target(), "y"), serial)


def test_a_cluster_that_loses_a_worker(folder, serial, tmp_path):
    options = {"host": "127.0.0.1", "dashboard_address": None, "local_directory": tmp_path}
    options["scheduler_kwargs"] = {"dashboard": False, "dashboard_address": "127.0.0.1:0"}
    with LocalCluster(n_workers=2, threads_per_worker=1, processes=True, **options) as cluster:
        doomed = [cluster.workers[0].pid]

        def kill_one(stage, done, total):
            if doomed and 0 < done < total:
                os.kill(doomed.pop(), signal.SIGKILL)

        address = cluster.scheduler_address
        fitted = select(
            f"file://{folder}", data.target(), "y", scheduler=address, progress=kill_one
        )
        assert index(folder, "y", tmp_path / "catalog", scheduler=address).read == 80
    assert not doomed
    data.assert_same(fitted, serial)
    data.assert_same(select(tmp_path / "catalog", data.target(), "y"), serial)


@pytest.mark.parametrize(
    ("address", "tries"),
    [("tcp://127.0.0.1:8786", 1), ("bad://127.0.0.1:8786", 0), ("127.0.0.1", 0)],
)
def test_a_wrong_address_gets_a_plain_error(folder, monkeypatch, address, tries):
    client = Mock(side_effect=OSError("timed out"))
    monkeypatch.setattr("distributed.Client", client)
    with pytest.raises(InputError, match="No Dask scheduler answers"):
        select(folder, data.target(), "y", scheduler=address)
    assert client.call_count == tries
