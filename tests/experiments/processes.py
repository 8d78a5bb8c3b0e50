"""The product, and Dask, in processes of their own."""

import contextlib
import json
import os
import subprocess
import sys
import time
from pathlib import Path

# It saves far more often than usual, so that a kill is likely to fall inside a write.
# It heeds Ctrl-C even where the tests run in a shell's background, which would have it ignored.
EAGER = (
    "import signal, experiments.batches.playing as p, experiments.cli as c; p.SAVE_SECONDS = 0; "
    "import policies.bundled as b; b.DEFAULT = b.HEURISTIC; "
    "signal.signal(signal.SIGINT, signal.default_int_handler); c.main()"
)
DASK = Path(sys.executable).with_name("dask")
LOOPBACK = ["--host", "127.0.0.1", "--no-dashboard", "--dashboard-address", "127.0.0.1:0"]


@contextlib.contextmanager
def running(*command, **options):
    quiet = {"stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL}
    with subprocess.Popen(list(map(str, command)), **quiet | options) as process:
        try:
            yield process
        finally:
            process.kill()


def batch_process(*words):
    return running(sys.executable, "-c", EAGER, "batch", *words, stderr=subprocess.PIPE, text=True)


def until(condition, process):
    while not (found := condition()):
        assert process.poll() is None, process.stderr and process.stderr.read()
        time.sleep(0.01)
    return found


def parts(folder):
    return sorted(Path(folder, "games.parquet").glob("[0-9]*"))


@contextlib.contextmanager
def scheduler(folder):
    """Gives its address, and its process."""
    file = folder / "scheduler.json"
    with running(DASK, "scheduler", *LOOPBACK, "--port", 0, "--scheduler-file", file) as process:
        until(lambda: file.exists() and file.read_text().rstrip().endswith("}"), process)
        yield json.loads(file.read_text())["address"], process


def worker(address, folder, **settings):
    """It starts in a folder that has none of the user's files."""
    command = DASK, "worker", address, *LOOPBACK, "--nthreads", 1, "--no-nanny"
    return running(*command, cwd=folder, env=os.environ | settings)
