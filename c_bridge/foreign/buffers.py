"""The arguments of a call into a foreign library, and where in memory they are put."""

import mmap
from enum import Enum
from typing import NamedTuple

_ALIGNMENT = 64


class Placement(Enum):
    """Where a buffer lies within its pages, which have a guard page on either side."""

    PADDED = "at the start of a page, with a spare page after it"
    ALIGNED = "on a 64-byte boundary"
    AT_END = "directly before a guard page"
    AT_START = "directly after a guard page"
    ODD = "at an odd address"

    def gap(self, size: int) -> int:
        """The bytes between the end of a buffer of this size and the guard page."""
        if self in (Placement.PADDED, Placement.AT_START):
            return -size % mmap.PAGESIZE + mmap.PAGESIZE * (self is Placement.PADDED)
        return 0 if self is Placement.AT_END else (-size - (self is Placement.ODD)) % _ALIGNMENT


class InputBuffer(NamedTuple):
    """Bytes for a function to read. They are read-only unless they are padded."""

    content: bytes
    placement: Placement = Placement.PADDED
    name: str = ""

    @property
    def size(self) -> int:
        return len(self.content)


class OutputBuffer(NamedTuple):
    """A buffer for a function to write. It holds `content`, and then `fill` in every byte."""

    size: int
    fill: int = 0xCC
    placement: Placement = Placement.PADDED
    name: str = ""
    content: bytes = b""


class Inside(NamedTuple):
    """A pointer into the buffer that is the argument at `position`."""

    position: int
    offset: int = 0


Argument = int | bytes | InputBuffer | OutputBuffer | Inside
