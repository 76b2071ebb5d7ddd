"""A run that is stopped leaves nothing behind, and one that is killed can be run again."""

import json
import os
import signal
import time

import pytest

TOY = "n=20,m=16,o=4,k=4"
GENERATE = f"kat generate {TOY} --backend portable --count 3 --jobs 1 -o a.rsp"
REPRODUCE = "reproduce -o out --jobs 1 --only tables/uov-sizes"
POLITE = [signal.SIGINT, signal.SIGTERM, signal.SIGHUP]
# The test runner may itself have been started with some of them ignored.
DEFAULTS = """
import os, signal
signal.signal(signal.SIGINT, signal.default_int_handler)
signal.signal(signal.SIGHUP, signal.SIG_DFL)
"""
# As on a system without nameless files, where a draft has a name from the start.
NAMED_DRAFTS = "import mayolab._files as f; f._open_nameless = lambda folder: None\n"


def signal_after(function, calls, number):
    """Code that makes the process signal itself once `function` has returned so many times."""
    return f"""{DEFAULTS}
import itertools, pathlib, mayolab
def signalling(*arguments, real={function}, calls=itertools.count(1), **options):
    result = real(*arguments, **options)
    if next(calls) == {calls}:
        os.kill(os.getpid(), {int(number)})
    return result
{function} = signalling
"""


def left_in(places):
    files = (path.relative_to(places) for path in places.glob("*/**/*"))
    return sorted(path.as_posix() for path in files if path.suffix != ".lock")


def wait_for(condition):
    deadline = time.monotonic() + 120
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.02)


@pytest.mark.parametrize("number", POLITE, ids=lambda number: number.name)
def test_a_signal_during_output_keeps_the_old_file_and_no_draft(number, finish, places):
    (places / "work/a.rsp").write_text("old")
    before = NAMED_DRAFTS + signal_after("mayolab.Signer.keygen", 2, number)
    status, out, err = finish(GENERATE, before)
    assert (status, out, len(err.strip().splitlines())) == (128 + number, "", 1)
    assert left_in(places) == ["work/a.rsp"]
    assert (places / "work/a.rsp").read_text() == "old"


@pytest.mark.parametrize("number", POLITE[1:], ids=lambda number: number.name)
def test_signals_are_still_handled_once_sagemath_is_loaded(number, finish, places):
    pytest.importorskip("sage")
    before = NAMED_DRAFTS + signal_after("mayolab.Signer.keygen", 2, number)
    status, _, err = finish(GENERATE.replace("portable", "sage"), before)
    assert (status, err, left_in(places)) == (
        128 + number,
        f"mayolab: stopped by {number.name}\n",
        [],
    )


def test_a_hangup_that_is_ignored_stays_ignored(finish):
    before = signal_after("mayolab.Signer.keygen", 2, signal.SIGHUP)
    assert finish(GENERATE, before + "signal.signal(signal.SIGHUP, signal.SIG_IGN)")[0] == 0


def test_a_second_sigterm_does_not_cut_the_clean_up_short(finish, places):
    again = """
def unlink(path, real=pathlib.Path.unlink, **options):
    if path.suffix == ".part" and path.parent.name == "work":
        os.kill(os.getpid(), signal.SIGTERM)
    real(path, **options)
pathlib.Path.unlink = unlink
"""
    before = NAMED_DRAFTS + signal_after("mayolab.Signer.keygen", 2, signal.SIGTERM) + again
    assert (finish(GENERATE, before)[0], left_in(places)) == (143, [])


@pytest.mark.parametrize("send", [os.kill, os.killpg], ids=["to the process", "to its group"])
@pytest.mark.parametrize(
    "line", [GENERATE, "experiment xl-degree 4,6 --trials 4 --jobs 2 -o ../trials.jsonl"]
)
def test_sigterm_during_a_build_leaves_no_draft(line, send, start, places):
    compiler = places / "compiler"
    compiler.write_text(
        '#!/bin/sh\n[ "$1" = --version ] && exit\n'
        f"mktemp; touch {places}/building; exec sleep 5 >&- 2>&-\n"
    )
    compiler.chmod(0o755)
    process = start(line, CC=str(compiler), MAYOLAB_CACHE=str(places / "cache"))
    wait_for((places / "building").exists)
    send(process.pid, signal.SIGTERM)
    assert process.communicate(timeout=120) == ("", "mayolab: stopped by SIGTERM\n")
    assert (process.returncode, left_in(places)) == (143, [])


def test_after_sigkill_a_later_run_succeeds_and_removes_the_scratch_folder(finish, places):
    assert finish(GENERATE, signal_after("mayolab.Signer.keygen", 2, signal.SIGKILL))[0] == -9
    (abandoned,) = (places / "scratch").iterdir()
    os.utime(abandoned, (0, 0))
    assert finish(GENERATE)[0] == 0
    assert [name for name in left_in(places) if not name.endswith(".part")] == ["work/a.rsp"]


@pytest.mark.skipif(not hasattr(os, "O_TMPFILE"), reason="only Linux has nameless files")
def test_sigkill_leaves_no_draft_of_the_output(finish, places):
    try:
        os.close(os.open(places, os.O_TMPFILE | os.O_WRONLY))
    except OSError:
        pytest.skip("this file system has no nameless files")
    finish(GENERATE, signal_after("mayolab.Signer.keygen", 2, signal.SIGKILL))
    assert list((places / "work").iterdir()) == []


def test_the_scratch_folder_of_a_live_run_is_left_alone(start, finish, places):
    waiting = start(GENERATE, signal_after("mayolab.Signer.keygen", 2, signal.SIGSTOP))
    os.waitpid(waiting.pid, os.WUNTRACED)
    (live,) = (places / "scratch").iterdir()
    os.utime(live, (0, 0))
    assert finish("--version")[0] == 0
    assert live.exists()


def test_sigterm_while_reproduce_moves_its_files_keeps_the_earlier_result(finish, places):
    assert finish(REPRODUCE)[0] == 0
    before = {name: (places / name).stat().st_ino for name in left_in(places)}
    stop = signal_after("pathlib.Path.replace", 10, signal.SIGTERM)
    assert finish(REPRODUCE, stop)[0] == 143
    assert {name: (places / name).stat().st_ino for name in left_in(places)} == before
    assert finish(REPRODUCE)[0] == 0


def test_reproduce_can_be_run_again_after_sigkill_at_any_move(cli, places, monkeypatch):
    monkeypatch.chdir(places / "work")
    first, second = REPRODUCE.split(), [*REPRODUCE.split(), "--only", "tables/sets"]
    stops = 0
    while True:
        assert cli(*first).status == 0
        # Twice, as a run may also be killed while it takes over from one that was.
        statuses = [run_until_killed(cli, second, stops + 1) for _ in range(2)]
        if statuses[0] == 0:
            break
        stops += 1
        assert statuses[0] == -signal.SIGKILL
        assert cli(*(first if stops % 2 else second)).status == 0
        manifest = json.loads((places / "work/out/manifest.json").read_text())
        listed = [name for key in manifest if key.endswith("_files") for name in manifest[key]]
        names = sorted(f"work/out/{name}" for name in (*listed, "manifest.json", "tables"))
        assert left_in(places) == ["work/out", *names]
        for path in (places / "work/out/tables").glob("sets.*"):
            path.unlink()
    # The claims and six drafts are written; four old files go out, and six new ones come in.
    assert stops == 17


def run_until_killed(cli, arguments, moves):
    """The status of a forked run that gets SIGKILL after so many renamings."""
    if not (child := os.fork()):
        try:
            exec(signal_after("pathlib.Path.replace", moves, signal.SIGKILL), {})
            os._exit(cli(*arguments).status)
        finally:
            os._exit(99)
    return os.waitstatus_to_exitcode(os.waitpid(child, 0)[1])
