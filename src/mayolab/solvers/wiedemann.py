"""Block Wiedemann (Coppersmith): the right kernel of a black box, in linear memory.

The matrix is first made square, as B, by a random compression of its rows. With a random block z of
n vectors and a random sparse projection x onto m values, there are three phases.

1. The sequence a_i = x B^(i+1) z, for N/m + N/n values of i. Each 64 columns are independent.
2. Its generator f, by Berlekamp-Massey. The vectors w = sum of B^j z f_j span the part of the
   kernel that z reaches.
3. Their evaluation. Phase 1 keeps B^j z at 16 values of j, so Horner's rule runs on the 16 pieces
   of f at once, and takes a sixteenth of a pass.

Every vector is checked. z reaches the whole of a kernel of dimension k, except with probability
about q^(k-n), so a kernel that is found to be much smaller than n is complete.
"""

from collections.abc import Iterator
from contextlib import closing
from dataclasses import dataclass, field
from math import ceil, log2
from typing import Any

import numpy as np

from mayolab._parallel import run_tasks
from mayolab._progress import Progress, tracked
from mayolab.solvers.berlekamp_massey import generator_of, initial_basis, raise_order
from mayolab.solvers.black_box import BlackBox, compression, kernel_within
from mayolab.solvers.checkpoint import Checkpoint
from mayolab.solvers.linear import Elements
from mayolab.solvers.native import WIDTH, aligned_zeros

# A kernel is called complete if the chance of having missed a vector is below 2^-40.
LOG2_DOUBT = 40
_KEPT_BLOCKS = 16
_SPARE_TERMS = 3
# The weights of the compression and of the projection, in each attempt.
_WEIGHTS = ((3, 1), (12, 3), (48, 8))
_MOST_STEPS_PER_TASK = 256


@dataclass(frozen=True)
class Supervision:
    """Where a long computation runs, shows its progress and saves its state."""

    progress: Progress | None = None
    checkpoint: Checkpoint = field(default_factory=Checkpoint)
    scheduler: str | None = None
    sequences: int = 1


@dataclass(frozen=True)
class FoundKernel:
    """Independent kernel vectors, as rows. Unless it is `complete`, the kernel may be larger."""

    basis: Elements
    complete: bool


@dataclass(frozen=True)
class Blocking:
    """The block sizes for a matrix of `size` columns and of a given cost for each vector."""

    size: int
    product_multiplications: int
    sequences: int = 1

    @property
    def n(self) -> int:
        return WIDTH * self.sequences

    @property
    def m(self) -> int:
        """A larger m shortens the sequence, and makes Berlekamp-Massey more expensive."""
        return min(range(self.n, 4 * self.n + 1, WIDTH), key=self._first_two_phases)

    @property
    def length(self) -> int:
        return -(-self.size // self.m) - (-self.size // self.n) + _SPARE_TERMS

    @property
    def stride(self) -> int:
        """The steps between two blocks that are kept."""
        return -(-(self.size // self.n + 2 * _SPARE_TERMS) // _KEPT_BLOCKS)

    @property
    def multiplications(self) -> int:
        evaluation = WIDTH * ((self.stride + 1) * self.product_multiplications + self.size**2)
        return self._first_two_phases(self.m) + evaluation

    @property
    def memory_bytes(self) -> int:
        m, n, length = self.m, self.n, self.length
        basis = (m + n) * length * (m + 2 * n)
        return (_KEPT_BLOCKS + 8) * n * self.size + n * length * m + basis

    def _first_two_phases(self, m: int) -> int:
        n, size = self.n, self.size
        sequence = self.product_multiplications * size * (m + n) // m
        return sequence + size**2 * (m + n) * (m + 2 * n) // (2 * n)


def block_wiedemann(
    matrix: BlackBox,
    seed: int = 0,
    supervision: Supervision | None = None,
    state: dict[str, Any] | None = None,
) -> FoundKernel:
    """Find the kernel, or up to 64 dimensions of a large one.

    `state` is the part of the checkpoint that belongs to this matrix: empty, or as it was saved.
    """
    supervision, state = supervision or Supervision(), {} if state is None else state
    most = WIDTH - ceil(LOG2_DOUBT / log2(matrix.algebra.q))
    basis = np.zeros((0, matrix.columns), np.uint8)
    if matrix.columns == 0:
        return FoundKernel(basis, True)
    while "basis" not in state:
        attempt = state.get("attempt", 0)
        found = _Attempt(_Square(matrix, seed, attempt), supervision, state).kernel()
        state.clear()
        complete = found is not None and (len(found) <= most or len(found) == matrix.columns)
        if found is not None:
            basis = kernel_within(matrix, found)
        # Otherwise the projection missed something, or the compression lost too much rank.
        if complete or len(basis) > most or attempt + 1 == len(_WEIGHTS):
            state.update(basis=basis, complete=complete)
        state["attempt"] = attempt + 1
    return FoundKernel(state["basis"], state["complete"])


class _Square:
    """The square matrix B and the projections, which follow from the seed on any machine."""

    def __init__(self, matrix: BlackBox, seed: int, attempt: int) -> None:
        self.matrix, self.seed, self.attempt = matrix, seed, attempt
        sizes = matrix.rows, matrix.columns, _WEIGHTS[attempt][0]
        self._compression = compression(matrix.algebra, self.generator(0), *sizes)

    def __reduce__(self) -> tuple[Any, ...]:
        return _Square, (self.matrix, self.seed, self.attempt)

    def generator(self, purpose: int) -> np.random.Generator:
        return np.random.default_rng([self.seed, self.attempt, purpose])

    def projection(self, m: int) -> BlackBox:
        sizes = self.matrix.columns, m, _WEIGHTS[self.attempt][1]
        return compression(self.matrix.algebra, self.generator(1), *sizes)

    def apply(self, vectors: Elements) -> Elements:
        """Replace 64 vectors by their products with B."""
        return self._compression.times(self.matrix.times(vectors), vectors)


def _advance(task: tuple[_Square, int, Elements, int]) -> tuple[Elements, Elements, int]:
    """Continue a sequence on a worker: its new terms, its last block, and the multiplications."""
    square, m, start, steps = task
    meter, vectors = square.matrix.algebra.meter, start.copy()
    before, projection = meter.multiplications, square.projection(m)
    terms = [projection.times(square.apply(vectors)).T.copy() for _ in range(steps)]
    return np.stack(terms, axis=1), vectors, meter.multiplications - before


class _Attempt:
    """The three phases. All that they have computed so far is in `state`."""

    def __init__(self, square: _Square, supervision: Supervision, state: dict[str, Any]) -> None:
        self._square, self._supervision, self._state = square, supervision, state
        matrix, sequences = square.matrix, state.setdefault("sequences", supervision.sequences)
        self._algebra = matrix.algebra
        self._blocking = Blocking(matrix.columns, matrix.multiplications, sequences)

    def kernel(self) -> Elements | None:
        """A basis of the kernel of B within reach, or None if the generator proves wrong."""
        state, blocking = self._state, self._blocking
        self._algebra.meter.reserve(blocking.memory_bytes, "block Wiedemann")
        if "kept" not in state:
            self._start()
        if "terms" in state:
            self._follow(self._sequence(), "sequence", blocking.length - state["step"])
            state["generator"] = initial_basis(state.pop("terms"))
            del state["blocks"]
        if "generator" in state:
            left = blocking.length - state["generator"]["order"]
            self._follow(raise_order(self._algebra, state["generator"]), "generator", left)
            if not self._choose_polynomials(generator_of(state.pop("generator"))):
                return None
        self._follow(self._evaluation(), "evaluation", state["step"])
        vectors = state["sum"].T.copy()
        return None if self._square.apply(state["sum"]).any() else self._algebra.span(vectors)

    def _follow(self, steps: Iterator[None], caption: str, total: int) -> None:
        for _ in tracked(self._supervision.progress, steps, f"Wiedemann's {caption}", total):
            self._supervision.checkpoint.save_if_due()

    def _start(self) -> None:
        blocking = self._blocking
        blocks = aligned_zeros(blocking.sequences, blocking.size, WIDTH)
        blocks[:] = self._algebra.random(self._square.generator(2), *blocks.shape)
        self._state.update(
            step=0,
            blocks=blocks,
            kept=np.zeros((_KEPT_BLOCKS, blocking.sequences, WIDTH, blocking.size), np.uint8),
            terms=np.zeros((blocking.n, blocking.length, blocking.m), np.uint8),
        )

    def _sequence(self) -> Iterator[None]:
        state, square, scheduler = self._state, self._square, self._supervision.scheduler
        m, length, stride = self._blocking.m, self._blocking.length, self._blocking.stride
        blocks, projection = state["blocks"], square.projection(m)
        terms = state["terms"].reshape(len(blocks), WIDTH, length, m)
        while (step := state["step"]) < length:
            if step % stride == 0 and step // stride < _KEPT_BLOCKS:
                state["kept"][step // stride] = blocks.swapaxes(1, 2)
            if scheduler is None:
                steps = 1
                for i, block in enumerate(blocks):
                    terms[i, :, step] = projection.times(square.apply(block)).T
            else:
                steps = min(stride - step % stride, length - step, _MOST_STEPS_PER_TASK)
                tasks = [(square, m, block, steps) for block in blocks]
                with closing(run_tasks(_advance, tasks, scheduler=scheduler)) as arrivals:
                    results = dict(arrivals)
                for i, (new_terms, block, multiplications) in results.items():
                    terms[i, :, step : step + steps], blocks[i] = new_terms, block
                    self._algebra.meter.spend(multiplications)
            state["step"] += steps
            yield from [None] * steps

    def _choose_polynomials(self, generator: Elements) -> bool:
        """Keep 64 combinations of the generator's rows, cut into a piece for each kept block."""
        n, length, _ = generator.shape
        stride = self._blocking.stride
        if length > min(_KEPT_BLOCKS * stride, self._blocking.length):
            return False
        if n > WIDTH:
            mixing = self._algebra.random(self._square.generator(3), WIDTH, n)
            generator = self._algebra.product(mixing, generator.reshape(n, -1)).reshape(
                WIDTH, -1, n
            )
        pieces = np.pad(generator, ((0, 0), (0, -length % stride), (0, 0)))
        self._state.update(
            step=stride,
            polynomials=pieces.reshape(WIDTH, -1, stride, n),
            sum=aligned_zeros(self._blocking.size, WIDTH),
        )
        return True

    def _evaluation(self) -> Iterator[None]:
        state = self._state
        polynomials, total = state["polynomials"], state["sum"]
        kept = state["kept"][: polynomials.shape[1]].reshape(-1, self._blocking.size)
        for step in reversed(range(state["step"])):
            coefficients = polynomials[:, :, step].reshape(WIDTH, -1)
            total[:] = self._algebra.product(coefficients, kept, self._square.apply(total).T).T
            state["step"] = step
            yield
