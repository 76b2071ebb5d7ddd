"""A Dask cluster that these tests start on loopback gives the results of a local run."""

import json
import socket
import time

import pytest

from mayolab import InputError, _parallel
from mayolab._parallel import WorkerError, parallel_map, run_tasks
from mayolab.experiments import run_experiment
from support.cluster import LOOPBACK, KillOneWorker, loopback_cluster


def counts(results):
    frame = results.to_frame()
    return frame[frame["quantity"] != "seconds"].to_csv(index=False)


def test_a_cluster_gives_the_local_results_though_a_worker_is_killed(tmp_path):
    path = tmp_path / "results.jsonl"
    arguments = {"name": "kipnis-shamir", "sizes": ["mayo-tiny", "uov-tiny"], "trials": 12}
    with loopback_cluster(workers=2) as cluster:
        cluster.scheduler.add_plugin(killer := KillOneWorker(cluster))
        remote = run_experiment(**arguments, scheduler=cluster.scheduler_address, output=path)
    assert killer.handed_out.count(killer.lost) >= 2
    records = [json.loads(line) for line in path.read_text().splitlines()[1:]]
    assert len(records) == len({(record["size"], record["trial"]) for record in records}) == 24
    assert counts(remote) == counts(run_experiment(**arguments, jobs=1))


def test_threaded_workers_refuse_sage_and_a_lost_scheduler_is_an_error():
    with loopback_cluster(workers=1, threads=2) as cluster:
        address = cluster.scheduler_address
        assert parallel_map(abs, [-1, -1, 2], scheduler=address) == [1, 1, 2]
        with pytest.raises(InputError, match="--nthreads 1"):
            run_experiment("claw", ["mayo-tiny"], scheduler=address)
        arrivals = run_tasks(time.sleep, [0.5] * 500, scheduler=address)
        next(arrivals)
    with pytest.raises(WorkerError, match="lost a task"):
        list(arrivals)


def test_a_scheduler_that_is_down_is_one_line(monkeypatch):
    monkeypatch.setattr(_parallel, "_CONNECT_SECONDS", 0.3)
    with socket.socket() as ours, pytest.raises(InputError, match="cannot reach"):
        ours.bind((LOOPBACK, 0))  # Held by this test, and not listening.
        parallel_map(abs, [1], scheduler=f"tcp://{LOOPBACK}:{ours.getsockname()[1]}")
