"""The build cache under concurrent, stale, damaged and interrupted builds."""

import os
import shutil
import signal
import subprocess
import sys

import pytest

from mayolab import InputError, parameter_set
from mayolab.c_bridge import build
from mayolab.c_bridge.build import Compiler, build_library
from mayolab.c_bridge.cache import cached_file
from mayolab.c_bridge.targets import TARGETS

TOY = parameter_set("n=20,m=16,o=4,k=4")

# Writes half of its output, says so, and writes the rest when its standard input closes.
BUILDER = """
import sys
from mayolab.c_bridge.cache import cached_file

def make(path):
    with path.open("w") as file:
        print("first half,", file=file, end="", flush=True)
        print("building", flush=True)
        sys.stdin.read()
        print("second half", file=file, end="")

print("asking", flush=True)
print(cached_file("thing", ["input"], make).read_text())
"""


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.setenv("MAYOLAB_CACHE", str(tmp_path / "cache"))
    return tmp_path / "cache"


def start_builder():
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
    process = subprocess.Popen([sys.executable, "-c", BUILDER], text=True, **pipes)
    assert process.stdout.readline() == "asking\n"
    return process


def finish(process):
    with process:
        process.stdin.close()
        return process.stdout.read()


class RecordingCompiler(Compiler):
    """Writes a count of its runs in place of a library."""

    def run(self, arguments):
        RUNS.append(arguments)
        arguments[-1].write_text(str(len(RUNS)))


RUNS = []


def fake_build(params=TOY, target="portable", version="1", **options):
    compiler = RecordingCompiler(("fake",), version)
    return build_library(params, TARGETS[target], compiler=compiler, **options).path.read_text()


def test_concurrent_processes_build_once_and_never_see_half_a_file():
    first = start_builder()
    assert first.stdout.readline() == "building\n"
    others = [start_builder() for _ in range(3)]
    assert finish(first) == "first half,second half\n"
    assert [finish(other) for other in others] == ["first half,second half\n"] * 3


@pytest.mark.parametrize("interruption", [signal.SIGKILL, signal.SIGTERM])
def test_a_killed_build_leaves_no_lock_and_no_half_file(interruption):
    with start_builder() as doomed:
        assert doomed.stdout.readline() == "building\n"
        waiting = start_builder()
        doomed.send_signal(interruption)
        doomed.wait()
    assert finish(waiting) == "building\nfirst half,second half\n"


def test_ctrl_c_leaves_no_draft(folder):
    def make(path):
        path.write_text("half")
        raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        cached_file("thing", [], make)
    assert [path for path in folder.iterdir() if path.suffix != ".lock"] == []


@pytest.mark.parametrize(
    "damage",
    [
        lambda path: path.write_text(""),
        lambda path: path.write_text("whale"),
        lambda path: path.unlink(),
        lambda path: shutil.rmtree(path.parent),
    ],
)
def test_a_damaged_file_is_made_again(damage):
    def get():
        return cached_file("thing", [], lambda path: path.write_text("whole"))

    damage(get())
    assert get().read_text() == "whole"


def test_nothing_is_built_twice():
    assert fake_build() == fake_build()


@pytest.mark.parametrize(
    "change",
    [
        {"params": parameter_set("n=21,m=16,o=4,k=4")},
        {"params": parameter_set("n=20,m=16,o=4,k=4,round=1")},
        {"params": parameter_set("n=20,m=16,o=4,k=4,salt_bytes=25")},
        {"version": "2"},
        {"extra_flags": ["-O2"]},
    ],
    ids=str,
)
def test_other_inputs_give_another_build(change):
    assert fake_build() != fake_build(**change)


def test_a_change_to_any_kernel_file_gives_another_build(tmp_path, monkeypatch):
    kernels = shutil.copytree(build.KERNELS, tmp_path / "kernels")
    monkeypatch.setattr(build, "KERNELS", kernels)
    seen = {fake_build()}
    sources = [path for path in kernels.rglob("*") if path.is_file() and path.suffix != ".md"]
    for path in sources:
        before = path.stat()
        path.write_bytes(path.read_bytes()[:-1] + b" ")
        # The same size and date, as after some checkouts and copies.
        os.utime(path, ns=(before.st_atime_ns, before.st_mtime_ns))
        seen.add(fake_build())
    assert len(seen) == 1 + len(sources) > 10


def test_a_cache_that_cannot_be_made_is_named(folder):
    folder.write_text("a file in its place")
    with pytest.raises(InputError, match="MAYOLAB_CACHE"):
        fake_build()
