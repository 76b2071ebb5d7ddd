"""The parent's side of the child process.

A call that crashes, exits or writes past a buffer raises ChildProcessError; one that hangs raises
TimeoutError. The next call starts a new child.
"""

import os
import signal
import struct
import subprocess
import sys
import tempfile
from collections.abc import Iterable, Sequence
from multiprocessing.connection import Connection, Pipe
from pathlib import Path
from typing import Any, NamedTuple, Self

from mayolab._errors import InputError, MissingDependencyError
from mayolab.c_bridge.foreign.support import support_library

DEFAULT_TIMEOUT_SECONDS = 20.0
_START_SECONDS = 120.0
_LOGGED_DRAWS = 16
_SIGNAL_ADVICE = {
    signal.SIGILL: "it may be built for instructions that this CPU lacks",
    signal.SIGSEGV: "build it with -fsanitize=address and run its own tests to see where",
}


class OutputBuffer(NamedTuple):
    """A buffer for a function to write. With `trim`, trailing fill bytes are not returned."""

    size: int
    fill: int = 0xCC
    trim: bool = False


class Reply(NamedTuple):
    word: int
    outputs: list[bytes]

    @property
    def status(self) -> int:
        """The result as a C int."""
        return (self.word + 2**31) % 2**32 - 2**31


Argument = int | bytes | OutputBuffer


class Child:
    """A process in which mayolab's generator replaces `randombytes` and `randomness_symbols`."""

    def __init__(
        self,
        randomness_symbols: Iterable[str] = (),
        timeout_seconds: float = DEFAULT_TIMEOUT_SECONDS,
    ) -> None:
        if sys.platform == "win32" or sys.maxsize < 2**32:
            raise MissingDependencyError("calling a library in a child process needs 64-bit Unix")
        self.timeout_seconds = timeout_seconds
        self.support = support_library({"randombytes", *randomness_symbols})
        # Addresses in the child, by library and symbol. They are forgotten when the child ends.
        self.addresses: dict[tuple[Path, str], int | None] = {}
        self._process: subprocess.Popen[bytes] | None = None

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        if self._process is not None:
            with self._process, self._log, self._connection:
                self._process.kill()
            self._process = None
            self.addresses.clear()

    def find(self, library: Path, symbol: str) -> int | None:
        """Return the address of a symbol of the library or of its dependencies."""
        if (library, symbol) not in self.addresses:
            failure = self._ask(f"loading {library.name}", "load", str(library))
            if failure:
                raise InputError(f"cannot load {library}: {_explain_load_failure(failure)}")
            self.addresses[library, symbol] = self._ask(symbol, "address", str(library), symbol)
        return self.addresses[library, symbol]

    def address(self, library: Path, symbol: str) -> int:
        found = self.find(library, symbol)
        if found is None:
            raise InputError(f"{library} does not export {symbol}")
        return found

    def call(self, library: Path, symbol: str, *arguments: Argument, what: str = "") -> Reply:
        """Call a function whose arguments are all pointers and 64-bit integers."""
        plain = [tuple(value) if isinstance(value, OutputBuffer) else value for value in arguments]
        what = what or symbol
        word, outputs, overrun = self._ask(what, "call", self.address(library, symbol), plain)
        if overrun:
            raise ChildProcessError(f"{what} wrote past the end of argument {overrun[0] + 1}")
        return Reply(word, outputs)

    def keep(self, content: bytes) -> int:
        """Copy bytes into the child for as long as it lives, and return their address."""
        return int(self._ask("copying", "keep", content))

    def read(self, address: int, size: int = -1) -> bytes:
        """Read the child's memory: `size` bytes, or a C string."""
        return bytes(self._ask("reading memory", "read", address, size))

    def queue_randomness(self, content: bytes) -> None:
        """Make `content` the next bytes that randombytes returns."""
        self.call(self.support, "mayolab_queue_randomness", content, len(content))

    def take_draws(self) -> Sequence[int]:
        """The sizes of the draws from randombytes since this was last asked."""
        count, (sizes,) = self.call(
            self.support, "mayolab_take_draws", OutputBuffer(8 * _LOGGED_DRAWS)
        )
        return struct.unpack_from(f"{count}Q", sizes)

    def _start(self) -> None:
        self._connection: Connection
        self._connection, theirs = Pipe()
        # Whatever a library prints must stay out of our results.
        self._log = tempfile.TemporaryFile()  # noqa: SIM115 - closed with the process
        with theirs:
            worker = Path(__file__).with_name("worker.py")
            self._process = subprocess.Popen(
                [sys.executable, "-I", "-S", str(worker), str(theirs.fileno())],
                stdin=subprocess.PIPE,
                stdout=self._log,
                stderr=self._log,
                pass_fds=[theirs.fileno()],
            )
        request = ("load", str(self.support), True)
        if failure := self._exchange("starting the child process", request, _START_SECONDS):
            raise MissingDependencyError(f"cannot load compiled code: {failure}")

    def _ask(self, what: str, *request: object) -> Any:
        if self._process is None:
            self._start()
        return self._exchange(what, request, self.timeout_seconds)

    def _exchange(self, what: str, request: object, seconds: float) -> Any:
        try:
            self._connection.send(request)
            if self._connection.poll(seconds):
                return self._connection.recv()
            fault: OSError = TimeoutError(
                f"{what} hung: no answer in {seconds:g} s (--timeout allows a slow build longer)"
            )
        except (EOFError, ConnectionError):
            fault = ChildProcessError(f"{what} {self._cause_of_death()}")
        self.close()
        raise fault

    def _cause_of_death(self) -> str:
        assert self._process is not None
        try:
            status = self._process.wait(self.timeout_seconds)
        except subprocess.TimeoutExpired:
            return "closed the connection to its parent process"
        if status >= 0:
            cause = f"ended the process with exit status {status}"
        else:
            name = next((s.name for s in signal.Signals if s == -status), f"signal {-status}")
            advice = next((text for s, text in _SIGNAL_ADVICE.items() if s == -status), "")
            cause = f"crashed with {name}" + (f"; {advice}" if advice else "")
        self._log.seek(max(0, self._log.seek(0, os.SEEK_END) - 200))
        last_lines = self._log.read().decode(errors="replace").strip().splitlines()
        return cause + (f" (its last output: {last_lines[-1]!r})" if last_lines else "")


def _explain_load_failure(failure: str) -> str:
    if "undefined symbol" in failure:
        missing = failure.rpartition("undefined symbol: ")[2]
        return f"it needs {missing}; link that in (only randombytes may be left undefined)"
    if "cannot open shared object file" in failure:
        return f"{failure}; it is for another CPU, or needs a folder added to LD_LIBRARY_PATH"
    return failure
