import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack

from distributed import LocalCluster

from made_up_class import FULL_MARKS, hand_in, solved

WORKER = "-m distributed.cli.dask_worker --host 127.0.0.1 --nthreads 1 --no-nanny --no-dashboard"


def test_a_class_is_marked_though_one_of_two_workers_is_lost(course, marked, tmp_path):
    nap = ["import time; time.sleep(0.3)"]
    counts = {f"s{number}": number % 4 for number in range(12)}
    files = {
        f"{name}/apples.ipynb": solved(course, first=nap, count=f"count = {count}")
        for name, count in counts.items()
    }
    submissions = hand_in(tmp_path / "in", files)
    with ExitStack() as stack:
        background = stack.enter_context(ThreadPoolExecutor(1))
        cluster = LocalCluster(n_workers=0, host="127.0.0.1", dashboard_address="127.0.0.1:0")
        address = stack.enter_context(cluster).scheduler_address
        assert "has no workers" in marked.refusal(submissions, "--scheduler", address)
        command = [sys.executable, *WORKER.split(), "--local-directory", tmp_path, address]
        workers = [stack.enter_context(subprocess.Popen(command)) for _ in range(2)]
        for worker in workers:
            stack.callback(worker.kill)
        cluster.wait_for_workers(2, timeout=120)

        run = background.submit(marked.grade, submissions, "--scheduler", address)
        while len(list(marked.root.glob("records/*"))) < 4 and not run.done():
            time.sleep(0.02)
        assert not run.done()
        workers[0].kill()
        run.result(timeout=300)
        assert len(cluster.scheduler.workers) == 1
    for name, count in counts.items():
        assert marked.scores(name) == FULL_MARKS | {"count": count == 3}
    assert "No Dask scheduler answers" in marked.refusal(submissions, "--scheduler", "nonsense://")
