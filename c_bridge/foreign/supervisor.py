"""Runs one program, and ends every process that it started when it ends or its caller does.

    supervisor.py LIFELINE_FD PASSED_FDS PROGRAM ARGUMENT...

It runs as a script, on the standard library alone, and exits as the program did. On Linux it also
adopts processes that leave the program's process group, and limits their number.
"""

import ctypes
import os
import resource
import select
import signal
import sys
from contextlib import suppress

MAX_PROCESSES = 256
_PR_SET_CHILD_SUBREAPER = 36
_COUNT_EVERY_SECONDS = 0.2


def _children_by_parent() -> dict[int, list[int]]:
    children: dict[int, list[int]] = {}
    for name in os.listdir("/proc") if sys.platform == "linux" else ():  # noqa: PTH208
        if name.isdigit():
            with suppress(OSError, IndexError), open(f"/proc/{name}/stat", "rb") as file:  # noqa: PTH123
                parent = int(file.read().rpartition(b")")[2].split()[1])
                children.setdefault(parent, []).append(int(name))
    return children


def _count_descendants() -> int:
    children, found = _children_by_parent(), [os.getpid()]
    for process in found:
        found += children.pop(process, [])
    return len(found) - 1


def _wait(program: int, lifeline: int) -> int | None:
    """Return the program's exit code, or None if it has to be stopped."""
    woken, wake = os.pipe()
    os.set_blocking(wake, False)
    signal.set_wakeup_fd(wake, warn_on_full_buffer=False)
    signal.signal(signal.SIGCHLD, lambda *_: None)
    while True:
        while (ended := os.waitpid(-1, os.WNOHANG))[0]:
            if ended[0] == program:
                return os.waitstatus_to_exitcode(ended[1])
        ready = select.select([lifeline, woken], [], [], _COUNT_EVERY_SECONDS)[0]
        # Nothing is ever written to the lifeline: it is readable once the caller has closed it.
        if lifeline in ready:
            return None
        if ready:
            os.read(woken, 4096)
        if _count_descendants() > MAX_PROCESSES:
            os.write(2, b"\nmayolab-note: started more than %d processes\n" % MAX_PROCESSES)
            return None


def _end_all(program: int) -> None:
    with suppress(OSError):
        os.killpg(program, signal.SIGKILL)
    with suppress(ChildProcessError):
        while True:
            # Only our own children are signalled, as no other process can take their numbers.
            for child in _children_by_parent().get(os.getpid(), []):
                with suppress(OSError):
                    os.kill(child, signal.SIGKILL)
            os.waitpid(-1, 0)
            while os.waitpid(-1, os.WNOHANG)[0]:
                pass


def _main(lifeline: int, passed: list[int], command: list[str]) -> int:
    resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
    if sys.platform == "linux":
        ctypes.CDLL(None).prctl(_PR_SET_CHILD_SUBREAPER, 1, 0, 0, 0)
    os.set_inheritable(lifeline, False)
    defaults = (signal.SIGPIPE, signal.SIGXFSZ)
    try:
        program = os.posix_spawnp(command[0], command, os.environ, setpgroup=0, setsigdef=defaults)
    except OSError as error:
        os.write(2, f"\nmayolab-note: could not be started: {error.strerror}\n".encode())
        return 1
    # The caller must see the end of these when the program's copies close.
    for descriptor in (0, 1, *passed):
        os.close(descriptor)
    try:
        code = _wait(program, lifeline)
    finally:
        _end_all(program)
    if code is not None and code < 0:
        with suppress(OSError):
            signal.signal(-code, signal.SIG_DFL)
        os.kill(os.getpid(), -code)
    return 1 if code is None else code


if __name__ == "__main__":
    os._exit(_main(int(sys.argv[1]), [int(fd) for fd in sys.argv[2].split()], sys.argv[3:]))
