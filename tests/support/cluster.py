"""A Dask cluster that the tests start on loopback."""

from contextlib import contextmanager

import dask
import psutil
from distributed import LocalCluster, SchedulerPlugin

LOOPBACK = "127.0.0.1"


def own_worker(cluster, name):
    """The process of one worker, which must be a child of this process."""
    children = {child.pid: child for child in psutil.Process().children()}
    return children[cluster.workers[name].pid]


@contextmanager
def loopback_cluster(workers, threads=1):
    # Dask opens HTTP ports even without a dashboard, so they get loopback and no pages.
    no_pages = {f"distributed.{node}.http.routes": [] for node in ("scheduler", "worker")}
    # On a busy machine, a killed worker takes longer to come back than Dask waits by default.
    patience = {"distributed.deploy.lost-worker-timeout": "10 minutes"}
    with (
        dask.config.set(no_pages | patience),
        LocalCluster(
            n_workers=workers,
            threads_per_worker=threads,
            processes=True,
            protocol="tcp",
            host=LOOPBACK,
            scheduler_port=0,
            dashboard_address=None,
            worker_dashboard_address=None,
            scheduler_kwargs={"dashboard": False, "dashboard_address": f"{LOOPBACK}:0"},
        ) as cluster,
    ):
        processes = [psutil.Process(), *(own_worker(cluster, name) for name in cluster.workers)]
        sockets = [found for process in processes for found in process.net_connections()]
        assert {s.laddr.ip for s in sockets if s.status == psutil.CONN_LISTEN} == {LOOPBACK}
        yield cluster


class KillOneWorker(SchedulerPlugin):
    """Acts inside the scheduler, so that a task is lost however fast or slow the machine is."""

    def __init__(self, cluster):
        self.cluster, self.handed_out, self.lost = cluster, [], None

    def transition(self, key, start, finish, *args, **kwargs):
        if finish == "processing":
            self.handed_out.append(key)
            if len(self.handed_out) == 10:
                worker = self.cluster.scheduler.tasks[key].processing_on
                own_worker(self.cluster, worker.name).kill()
                self.lost = key
