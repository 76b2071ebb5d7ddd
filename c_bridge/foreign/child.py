"""The parent's side of the child process.

A call that crashes, exits, forks or strays from a buffer raises ChildProcessError; one that hangs
raises TimeoutError. The next call starts a new child.
"""

import pickle
import struct
import sys
from collections.abc import Callable, Iterable, Sequence
from multiprocessing.connection import Pipe
from pathlib import Path
from typing import Any, NamedTuple, Self

from mayolab._errors import InputError, MissingDependencyError
from mayolab.c_bridge.foreign.buffers import Argument, InputBuffer, Inside, Placement
from mayolab.c_bridge.foreign.buffers import OutputBuffer as OutputBuffer
from mayolab.c_bridge.foreign.process import DEFAULT_TIMEOUT_SECONDS, SupervisedProcess
from mayolab.c_bridge.foreign.support import support_library

_START_SECONDS = 120.0
_LOGGED_DRAWS = 16
_LEAST_STRIDE_BYTES = 16 << 20


class Reply(NamedTuple):
    word: int
    outputs: list[bytes]

    @property
    def status(self) -> int:
        """The result as a C int."""
        return (self.word + 2**31) % 2**32 - 2**31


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
        # The stack that the last call with `mode="measured"` used.
        self.stack_bytes = 0
        self._process: SupervisedProcess | None = None
        self._stride = 0
        # The read-only buffer that the child holds at each position, which need not be sent again.
        self._held: dict[int, InputBuffer] = {}

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        if self._process is not None:
            self._process.close()
            self._connection.close()
            self._process, self._stride = None, 0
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

    def call(
        self, library: Path, symbol: str, *arguments: Argument, what: str = "", mode: str = "plain"
    ) -> Reply:
        """Call a function whose arguments are all pointers and 64-bit integers.

        In the mode `painted`, the stack and new heap memory hold a pattern; in the mode `measured`,
        the call sets `stack_bytes`.
        """
        what, address = what or symbol, self.address(library, symbol)
        given = [InputBuffer(value) if isinstance(value, bytes) else value for value in arguments]
        buffers = {i: b for i, b in enumerate(given) if isinstance(b, InputBuffer | OutputBuffer)}
        self._reserve(max((buffer.size for buffer in buffers.values()), default=0))
        request = ("call", address, [self._pack(*each) for each in enumerate(given)], mode)
        word, outputs, self.stack_bytes, strays = self._exchange(
            what, request, self.timeout_seconds, lambda note: self._locate(note, buffers)
        )
        for position, side in strays:
            raise ChildProcessError(f"{what} wrote {side} of {_named(position, buffers[position])}")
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

    def _reserve(self, largest_bytes: int) -> None:
        stride = max(_LEAST_STRIDE_BYTES, 2 << largest_bytes.bit_length())
        if stride > self._stride:
            self._exchange("making room for the arguments", ("reserve", stride), _START_SECONDS)
            self._stride, self._held = stride, {}

    def _pack(self, position: int, value: int | InputBuffer | OutputBuffer | Inside) -> Any:
        if isinstance(value, int):
            return value
        if isinstance(value, Inside):
            return list(value)
        held = self._held.pop(position, None)
        gap = value.placement.gap(value.size)
        if isinstance(value, OutputBuffer):
            return value.content, value.size, value.fill, gap, True, True
        is_writable = value.placement is Placement.PADDED
        if not is_writable:
            self._held[position] = value
        return None if held == value else (value.content, value.size, 0, gap, is_writable, False)

    def _locate(self, note: str, buffers: dict[int, InputBuffer | OutputBuffer]) -> str:
        """Turn the offset of a fault within the arena into the argument at which it fell."""
        if not note.startswith("fault at "):
            return note
        position, offset = divmod(int(note.removeprefix("fault at "), 16), self._stride)
        if (buffer := buffers.get(position)) is None:
            return "crashed on memory that none of its arguments points to"
        end = 3 * self._stride // 4 - buffer.placement.gap(buffer.size)
        if end - buffer.size <= offset < end:
            return f"wrote to {_named(position, buffer)}, which is read-only"
        side = "past the end" if offset >= end else "before the start"
        return f"ran {side} of {_named(position, buffer)}, into a guard page"

    def _start(self) -> None:
        self._connection, theirs = Pipe()
        worker = Path(__file__).with_name("worker.py")
        with theirs:
            arguments = [str(worker), str(theirs.fileno()), str(self.support)]
            command = [sys.executable, "-I", "-S", *arguments]
            self._process = SupervisedProcess(command, passed=[theirs.fileno()])
        try:
            self._reserve(0)
        except ChildProcessError as error:
            raise InputError(f"cannot load {self.support} in a child process: {error}") from None

    def _ask(self, what: str, *request: object) -> Any:
        if self._process is None:
            self._start()
        return self._exchange(what, request, self.timeout_seconds)

    def _exchange(
        self, what: str, request: object, seconds: float, reword: Callable[[str], str] = str
    ) -> Any:
        assert self._process is not None
        try:
            with self._process.exchange(what, seconds, reword):
                self._connection.send_bytes(pickle.dumps(request))
                return self._connection.recv()
        except (pickle.UnpicklingError, MemoryError):
            self.close()
            raise ChildProcessError(f"{what} wrote to a file that it did not open") from None
        except BaseException:
            self.close()
            raise


def _named(position: int, buffer: InputBuffer | OutputBuffer) -> str:
    return f"argument {position + 1}" + f" (the {buffer.name})" * bool(buffer.name)


def _explain_load_failure(failure: str) -> str:
    if "undefined symbol" in failure:
        missing = failure.rpartition("undefined symbol: ")[2]
        return f"it needs {missing}; link that in (only randombytes may be left undefined)"
    if "cannot open shared object file" in failure:
        return f"{failure}; it is for another CPU, or needs a folder added to LD_LIBRARY_PATH"
    return failure
