import os
import subprocess
import sys

import pytest


@pytest.fixture
def places(tmp_path):
    """Empty folders for a run's results, build cache and temporary files."""
    for name in ("work", "cache", "scratch"):
        (tmp_path / name).mkdir()
    return tmp_path


@pytest.fixture
def start(places):
    """Start a command line in a process group of its own. `before` is Python code to run first."""
    started = []

    def popen(line, before="", wrapper=(), stdout=subprocess.PIPE, **environment):
        code = f"{before}\nfrom mayolab.cli.main import main\nmain()"
        process = subprocess.Popen(
            [*wrapper, sys.executable, "-c", code, *line.split()],
            cwd=places / "work",
            env=os.environ | {"TMPDIR": str(places / "scratch")} | environment,
            stdout=stdout,
            stderr=subprocess.PIPE,
            encoding="latin-1",
            start_new_session=True,
        )
        started.append(process)
        return process

    yield popen
    for process in started:
        process.kill()
        process.communicate()


@pytest.fixture
def finish(start):
    """Run a command line to its end, and return its status, output and errors."""

    def run(*arguments, **options):
        process = start(*arguments, **options)
        out, err = process.communicate(timeout=300)
        return process.returncode, out, err

    return run
