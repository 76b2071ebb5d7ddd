"""The child process: loads shared libraries and calls them as its parent asks.

It runs as a script, on the standard library alone, so that it starts quickly.
"""

import ctypes
import mmap
import os
import sys
import threading
from multiprocessing.connection import Connection
from typing import Any

# MAYO-C and pqov keep expanded keys on the stack. Untouched pages cost nothing.
_STACK_BYTES = 256 << 20
_ARGUMENTS = 8
_CANARY = 0xA7
_NO_ACCESS, _WRITABLE = 0, mmap.PROT_READ | mmap.PROT_WRITE

_libc = ctypes.CDLL(None)
_libc.mmap.restype = ctypes.c_void_p
_libc.mmap.argtypes = [ctypes.c_void_p, ctypes.c_size_t, *[ctypes.c_int] * 3, ctypes.c_long]
_libc.munmap.argtypes = [ctypes.c_void_p, ctypes.c_size_t]
_libc.mprotect.argtypes = [ctypes.c_void_p, ctypes.c_size_t, ctypes.c_int]


def _map(size: int, protection: int) -> int:
    address = _libc.mmap(None, size, protection, mmap.MAP_PRIVATE | mmap.MAP_ANONYMOUS, -1, 0)
    if address == ctypes.c_void_p(-1).value:
        raise MemoryError(f"cannot map {size} bytes")
    return int(address)


def _whole_pages(size: int) -> int:
    return -(-size // mmap.PAGESIZE) * mmap.PAGESIZE


class _Slot:
    """The pages of one argument, which end at `end`. Everything around them faults."""

    def __init__(self, end: int) -> None:
        self._end = self._first = self.address = end
        self._size = 0
        self._protection = _NO_ACCESS

    def fill(self, content: bytes, size: int, pattern: int, gap: int, writable: bool) -> None:
        """Hold `size` bytes that start with `content`, and end `gap` bytes before a guard page."""
        first = self._end - _whole_pages(size + gap)
        if first > self._first:
            _libc.mprotect(self._first, first - self._first, _NO_ACCESS)
        if first < self._first or self._protection != _WRITABLE:
            _libc.mprotect(first, self._end - first, _WRITABLE)
        self._first, self._size, self.address = first, size, self._end - gap - size
        ctypes.memset(first, _CANARY, self._end - first)
        ctypes.memmove(self.address, content, len(content))
        if size > len(content):
            ctypes.memset(self.address + len(content), pattern, size - len(content))
        self._protection = _WRITABLE if writable else mmap.PROT_READ
        if not writable:
            _libc.mprotect(first, self._end - first, mmap.PROT_READ)

    def content(self) -> bytes:
        return ctypes.string_at(self.address, self._size)

    def stray_write(self) -> str | None:
        """Say on which side of the buffer a byte was changed, if any was."""
        after = self.address + self._size
        sides = ("past the end", after, self._end), ("before the start", self._first, self.address)
        for side, start, end in sides if self._protection == _WRITABLE else ():
            if ctypes.string_at(start, end - start).count(_CANARY) != end - start:
                return side
        return None


class _Worker:
    def __init__(self, support: str) -> None:
        self._support = ctypes.CDLL(support, os.RTLD_GLOBAL)
        self._libraries = {support: self._support}
        self._arena = (0, 0)
        self._slots: list[_Slot] = []

    def load(self, path: str) -> str | None:
        """Return why the library cannot be loaded, if it cannot."""
        try:
            if path not in self._libraries:
                self._libraries[path] = ctypes.CDLL(path, os.RTLD_LOCAL)
        except OSError as error:
            return str(error)
        return None

    def address(self, path: str, symbol: str) -> int | None:
        try:
            return ctypes.cast(self._libraries[path][symbol], ctypes.c_void_p).value
        except AttributeError:
            return None

    def reserve(self, stride: int) -> None:
        """Lay out the slots in one block, so that their distances are the same on every run.

        A slot's pages end three quarters of the way through its `stride` bytes.
        """
        if self._slots:
            _libc.munmap(*self._arena)
        self._arena = _map(_ARGUMENTS * stride, _NO_ACCESS), _ARGUMENTS * stride
        self._slots = [_Slot(self._arena[0] + (4 * i + 3) * stride // 4) for i in range(_ARGUMENTS)]
        self._support.mayolab_watch(*map(ctypes.c_size_t, self._arena))

    def call(self, address: int, arguments: list[Any], mode: str) -> tuple[Any, ...]:
        """Return the result, the outputs, the stack used, and any (position, side) written outside.

        An argument is an integer, None for the buffer that was there in the last call, a position
        and an offset within it, or the arguments of `_Slot.fill` and whether it is an output.
        """
        for slot, value in zip(self._slots, arguments, strict=False):
            if isinstance(value, tuple):
                slot.fill(*value[:-1])
        call = (ctypes.c_uint64 * (_ARGUMENTS + 3))(address)
        for position, value in enumerate(arguments):
            if isinstance(value, list):
                value = self._slots[value[0]].address + value[1]
            call[1 + position] = value if isinstance(value, int) else self._slots[position].address
        if mode == "measured":
            self._support.mayolab_call_and_measure(call, ctypes.c_size_t(_STACK_BYTES))
        else:
            self._support.mayolab_call(call, mode == "painted")
        filled = [(i, value[-1]) for i, value in enumerate(arguments) if isinstance(value, tuple)]
        outputs = [self._slots[i].content() for i, is_output in filled if is_output]
        strays = [(i, side) for i, _ in filled if (side := self._slots[i].stray_write())]
        return call[-2], outputs, call[-1], strays

    def keep(self, content: bytes) -> int:
        size = _whole_pages(len(content)) + mmap.PAGESIZE
        address = _map(size + mmap.PAGESIZE, _WRITABLE)
        _libc.mprotect(address + size, mmap.PAGESIZE, _NO_ACCESS)
        ctypes.memmove(address, content, len(content))
        return address

    def read(self, address: int, size: int) -> bytes:
        return ctypes.string_at(address, size)


def _serve(connection: Connection, support: str) -> None:
    try:
        worker = _Worker(support)
        while True:
            name, *arguments = connection.recv()
            connection.send(getattr(worker, name)(*arguments))
    except BaseException:  # noqa: BLE001 - the parent reports the last line
        sys.excepthook(*sys.exc_info())
        os._exit(1)


if __name__ == "__main__":
    threading.stack_size(_STACK_BYTES)
    threading.Thread(target=_serve, args=[Connection(int(sys.argv[1])), sys.argv[2]]).start()
