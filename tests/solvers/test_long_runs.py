"""A run that is stopped, killed or spread over workers gives the answer of a plain one."""

import json
import subprocess
import sys
import time

import pytest

import mayolab
from mayolab import InputError
from mayolab.solvers import QuadraticSystem, challenge_text, checkpoint, scheduling
from mayolab.solvers.checkpoint import Checkpoint, open_checkpoint


def answer(report):
    return report.status, report.solutions, report.to_dict()["multiplications"]


@pytest.mark.parametrize(
    ("shape", "options", "least_saves"),
    [
        ((31, 9, 18), {"method": "wiedemann", "guesses": 0}, 15),
        ((7, 6, 6), {"method": "polynomial-xl", "guesses": 1, "all_solutions": True}, 7),
        ((7, 9, 6), {"method": "elimination", "guesses": 1, "seed": 2}, 3),
    ],
)
def test_a_run_that_is_stopped_after_every_save(tmp_path, monkeypatch, shape, options, least_saves):
    monkeypatch.setattr(scheduling, "_TASK_NANOSECONDS", 1)
    monkeypatch.setattr(checkpoint, "_MOST_SHARE", float("inf"))
    system, stops = QuadraticSystem.random(*shape)[0], []
    expected = answer(mayolab.solve(system, jobs=1, **options))

    def save_and_stop(self):
        self.save()
        stops.append(self)
        raise KeyboardInterrupt

    monkeypatch.setattr(Checkpoint, "save_if_due", save_and_stop)
    found = None
    while found is None and len(stops) < 500:
        try:
            found = mayolab.solve(system, jobs=1, checkpoint=tmp_path, **options)
        except KeyboardInterrupt:
            continue
    assert len(stops) >= least_saves and found.to_dict()["resumed"]
    assert answer(found)[:2] == expected[:2]
    assert answer(mayolab.solve(system, jobs=1, checkpoint=tmp_path, **options)) == answer(found)


def test_a_killed_command_resumes_to_the_same_answer(tmp_path, cli):
    system, planted = QuadraticSystem.random(31, 16, 32)
    (path := tmp_path / "system").write_text(challenge_text(system))
    saved = tmp_path / "run" / "checkpoint.npz"
    line = ["solve", path, "--method", "wiedemann", "--jobs", "1", "--checkpoint", saved.parent]
    with subprocess.Popen(
        [sys.executable, "-m", "mayolab", *line, "--checkpoint-seconds", "0"]
    ) as run:
        try:
            while not saved.exists() or saved.stat().st_size < 10**5:
                assert run.poll() is None
                time.sleep(0.005)
        finally:
            run.kill()
    assert Checkpoint(saved).state["points"] == []
    resumed = cli(*line, "--format", "json")
    assert resumed.json()["solution"] == planted and "Resuming" in resumed.err


def test_another_runs_checkpoint_is_refused_and_left_alone(tmp_path, monkeypatch):
    system, saved = QuadraticSystem.random(16, 4, 6)[0], tmp_path / "checkpoint.npz"
    mayolab.solve(system, checkpoint=tmp_path)
    good = saved.read_bytes()

    def refused(cause, system=system, content=good, **options):
        saved.write_bytes(content)
        with pytest.raises(InputError, match=cause):
            mayolab.solve(system, checkpoint=tmp_path, **options)
        assert saved.read_bytes() == content

    refused("another system", QuadraticSystem.random(16, 4, 6, seed=1)[0])
    refused("seed 0, not 1", seed=1)
    for content in (
        b"",
        good[:-9],
        good.replace(b'"part": 0', b'"part": 1'),
        json.dumps({}).encode(),
    ):
        refused("damaged", content=content)
    with open_checkpoint(tmp_path / "busy", {}, 1), pytest.raises(InputError, match="another run"):
        mayolab.solve(system, checkpoint=tmp_path / "busy")
    monkeypatch.setattr(checkpoint, "VERSION", 2)
    refused("version 1, not 2")


def test_processes_give_the_answer_of_one(monkeypatch):
    monkeypatch.setattr(scheduling, "_TASK_NANOSECONDS", 10**6)
    system = QuadraticSystem.random(16, 7, 7)[0]
    assert answer(mayolab.solve(system, jobs=2)) == answer(mayolab.solve(system, jobs=1))


def test_a_cluster_that_loses_a_worker_gives_the_same_answers(monkeypatch):
    pytest.importorskip("distributed")
    from support.cluster import KillOneWorker, loopback_cluster

    monkeypatch.setattr(scheduling, "_TASK_NANOSECONDS", 1)
    square, (tall, planted) = (
        QuadraticSystem.random(31, 5, 5)[0],
        QuadraticSystem.random(16, 12, 24),
    )
    guessing = {"all_solutions": True, "method": "polynomial-xl", "guesses": 1}
    with loopback_cluster(workers=2) as cluster:
        for system, options, expected in (
            (tall, {"method": "wiedemann", "guesses": 0}, [planted]),
            (square, guessing, mayolab.solve(square, jobs=1, **guessing).solutions),
        ):
            cluster.scheduler.add_plugin(killer := KillOneWorker(cluster), name=options["method"])
            found = mayolab.solve(system, scheduler=cluster.scheduler_address, **options)
            assert found.solutions == expected
            assert killer.handed_out.count(killer.lost) >= 2
