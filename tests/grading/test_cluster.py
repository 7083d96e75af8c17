import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack

from distributed import LocalCluster

from made_up_class import FULL_MARKS, hand_in, solved

WORKER = "-m distributed.cli.dask_worker --host 127.0.0.1 --nthreads 1 --no-nanny --no-dashboard"
DIES_IN_ITS_FOURTH_JOB = """
import itertools, os
from distributed import WorkerPlugin

class Death(WorkerPlugin):
    jobs = itertools.count(1)

    def transition(self, key, start, finish, **_):
        if finish == "executing" and next(self.jobs) == 4:
            os._exit(7)

async def dask_setup(worker):
    await worker.plugin_add(Death())
"""


def test_a_class_is_marked_though_a_worker_is_lost_in_mid_job(course, marked, tmp_path):
    counts = {f"s{number}": number % 4 for number in range(8)}
    files = {
        f"{name}/apples.ipynb": solved(course, count=f"count = {count}")
        for name, count in counts.items()
    }
    submissions = hand_in(tmp_path / "in", files)
    with ExitStack() as stack:
        background = stack.enter_context(ThreadPoolExecutor(1))
        cluster = LocalCluster(n_workers=0, host="127.0.0.1", dashboard_address="127.0.0.1:0")
        address = stack.enter_context(cluster).scheduler_address
        assert "has no workers" in marked.refusal(submissions, "--scheduler", address)

        def start_worker(*options):
            command = [sys.executable, *WORKER.split(), "--local-directory", tmp_path, *options]
            worker = stack.enter_context(subprocess.Popen([*command, address]))
            stack.callback(worker.kill)
            return worker

        (tmp_path / "death.py").write_text(DIES_IN_ITS_FOURTH_JOB)
        doomed = start_worker("--preload", tmp_path / "death.py")
        cluster.wait_for_workers(1, timeout=120)
        run = background.submit(marked.grade, submissions, "--scheduler", address)
        assert doomed.wait(timeout=300) == 7
        assert not run.done()
        start_worker()
        run.result(timeout=300)
    for name, count in counts.items():
        assert marked.scores(name) == FULL_MARKS | {"count": count == 3}
    assert "No Dask scheduler answers" in marked.refusal(submissions, "--scheduler", "nonsense://")
