"""A process that runs other people's code, with its time, output and child processes bounded."""

import math
import os
import re
import signal
import subprocess
import sys
import threading
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path

DEFAULT_TIMEOUT_SECONDS = 20.0
MAX_PRINTED_BYTES = 16 << 20
_KEPT_BYTES = 400
_WATCH_EVERY_SECONDS = 0.05
# How the supervisor and the fault handler of calls.c say why the process ended.
_NOTE = re.compile(r"\nmayolab-note: (.*)\n")
_SIGNAL_ADVICE = {
    "SIGILL": "it hit a trap, or is built for instructions that this CPU lacks",
    "SIGSEGV": "build it with -fsanitize=address and run its own tests to see where",
}


class SupervisedProcess:
    """With `has_pipes`, the caller talks to it through `popen.stdin` and `popen.stdout`.

    Anything else that it prints is dropped, but for its last line, which may explain a crash.
    """

    def __init__(
        self, command: Sequence[str], *, has_pipes: bool = False, passed: Sequence[int] = ()
    ) -> None:
        self._lock = threading.Lock()
        self._stopped = threading.Event()
        self._deadline = math.inf
        self._printed, self._tail = 0, b""
        self._limit_reached: str | None = None
        log, their_log = os.pipe()
        their_lifeline, self._lifeline = os.pipe()
        if os.name == "posix":
            supervisor = Path(__file__).with_name("supervisor.py")
            descriptors = str(their_lifeline), " ".join(map(str, passed))
            command = [sys.executable, "-I", "-S", str(supervisor), *descriptors, *command]
        try:
            self.popen = subprocess.Popen(
                command,
                stdin=subprocess.PIPE if has_pipes else subprocess.DEVNULL,
                stdout=subprocess.PIPE if has_pipes else their_log,
                stderr=their_log,
                pass_fds=[their_lifeline, *passed] if os.name == "posix" else (),
                start_new_session=True,
            )
        except BaseException:
            os.close(log)
            os.close(self._lifeline)
            raise
        finally:
            os.close(their_log)
            os.close(their_lifeline)
        self._drain = threading.Thread(target=self._read_log, args=[log], daemon=True)
        self._drain.start()
        threading.Thread(target=self._watch_clock, daemon=True).start()

    @contextmanager
    def exchange(
        self, what: str, seconds: float, reword: Callable[[str], str] = str
    ) -> Iterator[None]:
        """Bound one request and its answer. The block raises EOFError if no answer comes.

        A hang becomes TimeoutError, and any other end ChildProcessError; the process is then
        closed. `reword` explains a note that the process left.
        """
        self._printed, self._deadline = 0, time.monotonic() + seconds
        try:
            yield
        except (EOFError, OSError):
            # The clock still runs, in case it has only closed its output.
            self.popen.wait()
            self.close()
            if self._limit_reached == "time":
                advice = "--timeout allows a slow build longer"
                raise TimeoutError(f"{what} hung: no answer in {seconds:g} s ({advice})") from None
            raise ChildProcessError(f"{what} {self._cause_of_death(reword)}") from None
        finally:
            self._deadline = math.inf

    def close(self, grace_seconds: float = 0) -> None:
        """End the process and all that it started, after it has had time to end by itself."""
        if grace_seconds and self.popen.stdin:
            self._deadline = time.monotonic() + grace_seconds
            with suppress(OSError):
                self.popen.stdin.close()
            self.popen.wait()
        self._stop()
        self.popen.wait()
        for pipe in filter(None, (self.popen.stdin, self.popen.stdout)):
            with suppress(OSError):
                pipe.close()
        self._drain.join(timeout=5)

    def _stop(self, limit: str | None = None) -> None:
        with self._lock:
            if not self._stopped.is_set():
                self._limit_reached = limit
                self._stopped.set()
                os.close(self._lifeline)
                if os.name != "posix" and self.popen.poll() is None:
                    tree = ["taskkill", "/T", "/F", "/PID", str(self.popen.pid)]
                    subprocess.run(tree, capture_output=True, check=False)

    def _watch_clock(self) -> None:
        while not self._stopped.wait(_WATCH_EVERY_SECONDS):
            if time.monotonic() > self._deadline:
                self._stop("time")

    def _read_log(self, log: int) -> None:
        while chunk := os.read(log, 1 << 16):
            self._tail = (self._tail + chunk[-_KEPT_BYTES:])[-_KEPT_BYTES:]
            self._printed += len(chunk)
            if self._printed > MAX_PRINTED_BYTES:
                self._stop("output")
        os.close(log)

    def _cause_of_death(self, reword: Callable[[str], str]) -> str:
        if self._limit_reached == "output":
            return f"printed more than {MAX_PRINTED_BYTES >> 20} MiB in one call, and was stopped"
        tail, status = self._tail.decode(errors="replace"), self.popen.returncode
        if note := _NOTE.search(tail):
            return reword(note[1])
        if status >= 0:
            cause = f"ended the process with exit status {status}"
        else:
            name = next((s.name for s in signal.Signals if s == -status), f"signal {-status}")
            cause = "; ".join(filter(None, [f"crashed with {name}", _SIGNAL_ADVICE.get(name)]))
        last_lines = tail.strip().splitlines()
        return cause + (f" (its last output: {last_lines[-1][-200:]!r})" if last_lines else "")
