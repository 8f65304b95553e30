"""Work spread over processes and over a Dask cluster on loopback."""

import os
import signal
import subprocess
import sys
import time
from functools import partial
from itertools import count, islice
from types import SimpleNamespace

import pytest

import surgsdk
from surgsdk.batch import pool
from surgsdk.batch.discovery import discover, find_recordings
from surgsdk.batch.workers import ordered_map


def test_results_keep_the_order_of_the_items():
    assert list(ordered_map(abs, range(-3000, 0), jobs=2)) == list(range(3000, 0, -1))


def test_only_a_few_items_are_taken_ahead_of_the_results():
    items = count()
    assert list(islice(ordered_map(str, items, jobs=2), 5000))[-1] == "4999"
    assert next(items) < 7000


def test_a_worker_that_dies_is_an_error():
    with pytest.raises(surgsdk.Error, match="worker process was killed"):
        list(ordered_map(os._exit, [1, 1], jobs=2))


@pytest.fixture(scope="module")
def cluster():
    distributed = pytest.importorskip("distributed")
    settings = {"host": "127.0.0.1", "dashboard_address": "127.0.0.1:0", "processes": True}
    with distributed.LocalCluster(n_workers=2, threads_per_worker=1, **settings) as cluster:
        yield cluster


@pytest.mark.slow
def test_a_cluster_scores_as_this_machine_does(cluster, archive):
    (archive / "T3.csv").write_text("broken")
    command = [sys.executable, "-m", "surgsdk", "score", ".", "--model", "cut", "--format", "csv"]
    local, remote = (
        subprocess.run(command + where, cwd=archive, capture_output=True, text=True)
        for where in ([], ["--scheduler", cluster.scheduler_address])
    )
    assert (remote.returncode, remote.stdout) == (1, local.stdout) and local.stdout.count(",ok,") == 11


@pytest.mark.slow
def test_the_results_survive_a_worker_that_is_killed_midway(cluster, archive):
    scorer = surgsdk.Scorer.load("cut")
    files = find_recordings(archive) * 20

    def slow_score(scorer, file):
        time.sleep(0.005)
        return os.getpid(), scorer.score(file).score

    results = ordered_map(partial(slow_score, scorer), files, scheduler=cluster.scheduler_address)
    early = list(islice(results, 40))
    victim = early[-1][0]
    assert victim in [nanny.pid for nanny in cluster.workers.values()]
    os.kill(victim, getattr(signal, "SIGKILL", signal.SIGTERM))
    late = list(results)
    assert [score for _, score in early + late] == [scorer.score(file).score for file in files]
    assert late[-1][0] != victim


@pytest.mark.slow
def test_a_wait_for_workers_is_announced(caplog, monkeypatch):
    distributed = pytest.importorskip("distributed")
    monkeypatch.setattr("surgsdk.batch.cluster._WAIT", 2)
    settings = {"host": "127.0.0.1", "dashboard_address": "127.0.0.1:0", "protocol": "tcp://"}
    empty = distributed.LocalCluster(n_workers=0, **settings)
    with empty, pytest.raises(surgsdk.Error, match="no workers"):
        ordered_map(abs, [1], scheduler=empty.scheduler_address)
    assert "no workers yet. Waiting up to 2 s" in caplog.text


def test_no_recording_in_a_folder_is_taken_for_a_sheet_or_a_licence(save, tmp_path):
    save("trial,subject,clock,Xa,Ya,Za\n" + "T1,P1,0,1,2,3\n" * 20, "licensed_1.csv")
    save("trial,subject,score\n" + "".join(f"T{i},P1,3\n" for i in range(20)), "ratings.csv")
    save("MIT", "LICENSE.txt")
    assert find_recordings(tmp_path) == [str(tmp_path / "licensed_1.csv")]


@pytest.mark.parametrize("header", ["time,pos_x,pos_y,pos_z", "sep=,\nclock,X,Y,Z"])
def test_a_sheet_is_found_among_any_number_of_recordings_with_names_like_its_own(save, tmp_path, header):
    recordings = [str(save(f"{header}\n0,1,2,{i}\n", f"{i}.csv")) for i in range(30)]
    sheet = save("sep=,\nfile,participant,score\n1.csv,P1,3\n2.csv,P2,4\n", "2024.csv")
    assert discover(str(tmp_path)) == (recordings, [str(sheet)])
    assert find_recordings(tmp_path) == recordings


def test_a_pool_on_windows_keeps_within_its_limit(monkeypatch):
    monkeypatch.setattr("surgsdk.batch.pool.sys", SimpleNamespace(platform="win32"))
    with pool.workers(abs, 128) as (_, workers):
        assert workers == 61


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux forks")
def test_workers_are_forked_beside_numpys_threads_but_not_beside_those_of_polars():
    code = (
        "from surgsdk.batch.pool import can_fork; print(can_fork()); "
        "import polars; polars.DataFrame({'a': [2, 1]}).sort('a'); print(can_fork())"
    )
    threads = os.environ | {"OPENBLAS_NUM_THREADS": "2"}
    assert subprocess.check_output([sys.executable, "-c", code], env=threads).split() == [b"True", b"False"]
