"""The instructions that the accelerator's fixed program is made of.

An instruction is up to three nested loops around one step. Its operands are entries of matrices,
indexed by the loops' counters. Row r of a matrix belongs to lane r mod `lanes`, so a batch of
`lanes` rows can be worked on at once.
"""

from dataclasses import dataclass, field
from enum import Enum


class Op(Enum):
    # The sequencer's own.
    AWAIT_COMMAND = 0
    RESPOND = 1  # End the response, with `argument` as its status.
    JUMP_IF_SOLVED = 2  # To `argument`, if the last elimination found full rank.
    JUMP_IF_VALID = 3  # If the held vector is zero, and so was the signature's spare nibble.
    RETRY = 4  # Count an attempt and jump, unless it was the last.
    # On bytes.
    MOVE = 5  # From `origin` to `sink`.
    ABSORB_MESSAGE = 6
    START_HASH = 7
    FINISH_HASH = 8
    SAVE_HASH = 9
    RESTORE_HASH = 10
    RESTART_AES = 11
    # On field elements.
    LOAD = 12  # From `origin` into `table`.
    ADD_OIL = 13  # target += the inner product of `factor` and `source`, over all lanes.
    SEND_ELEMENTS = 14
    # On m-vectors.
    ACCUMULATE = 15  # target += factor * z^exponent * (`source`, or the next from `origin`).
    CLEAR = 16
    ELIMINATE = 17  # The first inner step takes `source` as pivot column; the rest reduce `target`.
    HOLD = 18  # Give `source` to the pivot unit, as the right-hand side.
    SEND_VECTORS = 19


class Origin(Enum):
    MEMORY = 0  # The byte memory or the lanes' memories, as the instruction has it.
    HOST = 1
    SPONGE = 2
    ATTEMPT = 3  # The number of failed attempts, as a byte.
    AES = 4
    TARGET = 5  # t, once its bytes have been moved to Sink.TARGET.
    SOLUTION = 6  # Of the linear system, with the free variables zero.


class Sink(Enum):
    MEMORY = 0
    HOST = 1
    SPONGE = 2
    AES_KEY = 3
    TARGET = 4


class Table(Enum):
    """Where field elements are kept."""

    NONE = 0  # As a factor, this stands for 1.
    OIL = 1  # O transposed: o rows of v.
    BLOCKS = 2  # The signature: k rows of n. While signing, the first v of each are the vinegar.
    UNKNOWNS = 3  # r, and then x: o rows of k. A load also writes them to BLOCKS.


class Loop(Enum):
    NONE = 0
    OUTER = 1
    MIDDLE = 2
    INNER = 3


@dataclass(frozen=True)
class Operand:
    """The address is base + stride * batch + column.

    With `one_lane`, the `row` counter names a row, and so both a batch and a lane; without a
    counter, the lane is `lane`. Otherwise the counter names a batch, and every lane takes part.
    """

    base: int = 0
    stride: int = 0
    row: Loop = Loop.NONE
    column: Loop = Loop.NONE
    one_lane: bool = False
    lane: int = 0


@dataclass(frozen=True)
class Matrix:
    """A matrix in the lanes' memories, each of which holds `size` of its entries from `base` on."""

    rows: int
    columns: int
    lanes: int
    base: int = 0

    @property
    def batches(self) -> int:
        return -(-self.rows // self.lanes)

    @property
    def size(self) -> int:
        return self.batches * self.columns

    def entry(self, row: Loop | int, column: Loop = Loop.NONE, skip: int = 0) -> Operand:
        """The entry in a row, and in the column `skip` places after the counter's."""
        if isinstance(row, Loop):
            return Operand(self.base + skip, self.columns, row, column, one_lane=True)
        batch, lane = divmod(row, self.lanes)
        return Operand(self.base + batch * self.columns + skip, 0, Loop.NONE, column, True, lane)

    def batch(self, batch: Loop | int, column: Loop = Loop.NONE, skip: int = 0) -> Operand:
        """As `entry`, for all the rows of a batch."""
        if isinstance(batch, Loop):
            return Operand(self.base + skip, self.columns, batch, column)
        return Operand(self.base + batch * self.columns + skip, 0, Loop.NONE, column)


@dataclass(frozen=True)
class Instruction:
    op: Op
    # The last value of each counter. All start at 0 but, if `triangular`, the inner one, which
    # starts at the middle one.
    last_outer: int = 0
    last_middle: int = 0
    last_inner: int = 0
    triangular: bool = False
    skips_diagonal: bool = False  # Add nothing where the inner counter equals the middle one.
    whips: bool = False  # The exponent is Z[middle][inner], and not 0.
    adds: bool = False  # A load adds to what BLOCKS holds.
    ends_field: bool = False  # The rest of the host's word is padding.
    origin: Origin = Origin.MEMORY
    sink: Sink = Sink.MEMORY
    table: Table = Table.NONE
    source: Operand = field(default_factory=Operand)
    target: Operand = field(default_factory=Operand)
    factor: Operand = field(default_factory=Operand)
    argument: int = 0
