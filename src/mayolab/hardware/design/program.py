"""Key generation, signing and verification, as the instructions that the accelerator runs.

Every product with P1, P2 or P3 is taken as the matrix streams past, so none is stored. Nor is
L = (P1 + P1^T) O + P2 ever formed: signing needs only v^T L = (v^T (P1 + P1^T)) O + v^T P2.
No loop's length depends on data, and the one jump that does is the retry.
"""

from dataclasses import replace
from typing import Any

from mayolab.hardware.configuration import Accelerator
from mayolab.hardware.design.instructions import (
    Instruction,
    Loop,
    Matrix,
    Op,
    Operand,
    Origin,
    Sink,
    Table,
)
from mayolab.hardware.protocol import Command, Status
from mayolab.params.sets import PUBLIC_SEED_BYTES

OUTER, MIDDLE, INNER = Loop.OUTER, Loop.MIDDLE, Loop.INNER


class Program:
    """`instructions`, the address at which each command `starts`, and the memory that they need."""

    def __init__(self, design: Accelerator) -> None:
        self.params = p = design.params
        self.lanes = design.lanes
        self.tables = {
            Table.OIL: Matrix(p.o, p.v, self.lanes),
            Table.BLOCKS: Matrix(p.k, p.n, self.lanes),
            Table.UNKNOWNS: Matrix(p.o, p.k, self.lanes),
        }
        self._oil, self._blocks, self._unknowns = self.tables.values()
        # With a linear term an IV follows each AES key. That of the public seed stays zero.
        self.key_bytes = PUBLIC_SEED_BYTES * (2 if p.revision.linear_term else 1)
        self.memory_bytes = self.memory_vectors = self._next_vector = 0
        # These three are hashed in this order.
        self._digest = self._bytes(p.digest_bytes)
        self._salt = self._bytes(p.salt_bytes)
        self._seed = self._bytes(p.seed_bytes)
        self._public_seed = self._bytes(self.key_bytes)
        self._linear_key = self._bytes(self.key_bytes * p.revision.linear_term)

        self.instructions = [Instruction(Op.AWAIT_COMMAND)]
        self._respond(Status.UNKNOWN_COMMAND)
        self.starts = {}
        routines = (self._keygen, self._sign, self._verify)
        for command, routine in zip(Command, routines, strict=True):
            self.starts[command], self._next_vector = len(self.instructions), 0
            routine()

    def _keygen(self) -> None:
        """P3 = Upper(O^T P1 O + O^T P2)."""
        p = self.params
        products, p3 = self._vectors(self.lanes, p.v), self._vectors(p.o, p.o)
        self._receive(self._seed)
        self._expand_seed()
        self._move(self._public_seed[:PUBLIC_SEED_BYTES], sink=Sink.HOST)
        self._clear(p3)
        for batch in range(self._oil.batches):
            self._times_p1_and_p2(Table.OIL, batch, products, p3.batch(batch, INNER))
            # This is the transpose of O^T P1 O, which has the same Upper.
            self._inner_products(p3, Table.OIL, batch, products, p.v)
        upper = p3.entry(MIDDLE, INNER)
        lower = p3.entry(INNER, MIDDLE)
        self._accumulate((p.o, p.o), upper, source=lower, triangular=True, skips_diagonal=True)
        self._emit(Op.SEND_VECTORS, (p.o, p.o), source=upper, triangular=True)
        self._respond(Status.OK)

    def _sign(self) -> None:
        p = self.params
        target = self._vectors(1, 1)
        self._receive(self._seed)
        self._receive(self._salt)
        self._expand_seed()
        self._absorb_message()
        if p.digest_bytes:
            # What was received is R, from which the salt is derived.
            self._start_hash(self._digest, self._salt, self._seed)
            self._emit(Op.FINISH_HASH)
            self._move(self._salt, origin=Origin.SPONGE)
        self._derive_target(target)

        attempt = len(self.instructions)
        self._draw_vinegar()
        self._solve(*self._build_system(target))
        solved = self._emit(Op.JUMP_IF_SOLVED)
        self._emit(Op.RETRY, argument=attempt)
        self._respond(Status.FAILED)

        self._land(solved)
        self._load_unknowns(Origin.SOLUTION, adds=p.is_whipped)
        self._emit(
            Op.ADD_OIL,
            (p.k, p.v, self._oil.batches),
            factor=self._oil.batch(INNER, MIDDLE),
            source=self._unknowns.batch(INNER, OUTER),
            target=self._blocks.entry(OUTER, MIDDLE),
        )
        self._emit(Op.SEND_ELEMENTS, (p.k, p.n), target=self._blocks.entry(MIDDLE, INNER))
        self._move(self._salt, sink=Sink.HOST)
        self._respond(Status.OK)

    def _verify(self) -> None:
        p = self.params
        difference = self._vectors(1, 1)
        products, forms = self._vectors(self.lanes, p.n), self._vectors(p.k, p.k)
        self._load(Table.BLOCKS, (p.k, p.n), Origin.HOST, target=self._blocks.entry(MIDDLE, INNER))
        self._receive(self._salt)
        self._absorb_message()
        self._derive_target(difference)
        self._receive(self._public_seed[:PUBLIC_SEED_BYTES])
        p3: dict[str, Any] = {"origin": Origin.HOST, "triangular": True}
        if self._blocks.batches > 1:
            # The host sends P3 once, and every batch needs it.
            stored = self._vectors(p.o, p.o)
            self._clear(stored)
            self._accumulate((p.o, p.o), stored.entry(MIDDLE, INNER), **p3)
            p3 = {"source": stored.entry(MIDDLE, INNER), "triangular": True}

        self._clear(forms)
        oil_columns = products.batch(0, INNER, p.v)
        for batch in range(self._blocks.batches):
            self._times_p1_and_p2(Table.BLOCKS, batch, products, oil_columns)
            factor = self._blocks.batch(batch, MIDDLE, p.v)
            self._accumulate((p.o, p.o), oil_columns, table=Table.BLOCKS, factor=factor, **p3)
            if batch == 0:
                self._add_linear_term(products.entry(0, INNER), products.entry(0, INNER, p.v))
            self._inner_products(forms, Table.BLOCKS, batch, products, p.n)
        self._whip(difference, forms)
        self._emit(Op.HOLD, source=difference.entry(0))
        valid = self._emit(Op.JUMP_IF_VALID)
        self._respond(Status.FAILED)
        self._land(valid)
        self._respond(Status.OK)

    # The steps of the three operations.

    def _expand_seed(self) -> None:
        p = self.params
        self._start_hash(self._seed)
        self._emit(Op.FINISH_HASH)
        self._move(self._public_seed[:PUBLIC_SEED_BYTES], origin=Origin.SPONGE)
        if p.oil_by_columns:
            self._load(Table.OIL, (p.o, p.v), Origin.SPONGE, source=self._oil.entry(MIDDLE, INNER))
        else:
            self._load(Table.OIL, (p.v, p.o), Origin.SPONGE, source=self._oil.entry(INNER, MIDDLE))

    def _absorb_message(self) -> None:
        """Leave the message's digest in memory or, if the scheme has none, the hash unfinished."""
        self._start_hash()
        self._emit(Op.ABSORB_MESSAGE)
        if self.params.digest_bytes:
            self._emit(Op.FINISH_HASH)
            self._move(self._digest, origin=Origin.SPONGE)

    def _derive_target(self, target: Matrix) -> None:
        p = self.params
        if p.digest_bytes:
            self._start_hash(self._digest, self._salt)
        else:
            self._move(self._salt, sink=Sink.SPONGE)
            self._emit(Op.SAVE_HASH)
        self._emit(Op.FINISH_HASH)
        self._emit(Op.MOVE, (p.vector_bytes(p.m),), origin=Origin.SPONGE, sink=Sink.TARGET)
        if p.revision.linear_term:
            self._move(self._linear_key, origin=Origin.SPONGE)
        self._clear(target)
        self._accumulate((), target.entry(0), origin=Origin.TARGET)

    def _draw_vinegar(self) -> None:
        p = self.params
        if p.digest_bytes:
            self._start_hash(self._digest, self._salt, self._seed)
        else:
            self._emit(Op.RESTORE_HASH)
            self._move(self._seed, sink=Sink.SPONGE)
        self._emit(Op.MOVE, origin=Origin.ATTEMPT, sink=Sink.SPONGE)
        self._emit(Op.FINISH_HASH)
        # Each vector fills whole bytes. A nibble too many lands where an unknown will replace it.
        length = p.v + p.v % 2 if p.q == 16 else p.v
        blocks = self._blocks.entry(MIDDLE, INNER)
        self._load(Table.BLOCKS, (p.k, length), Origin.SPONGE, target=blocks)
        if p.is_whipped:
            self._load_unknowns(Origin.SPONGE)

    def _build_system(self, target: Matrix) -> tuple[Matrix, Matrix]:
        """Return A, with column io + c as entry (c, i), and the right-hand side that follows it."""
        p = self.params
        products = self._vectors(self.lanes, p.v)
        forms = self._vectors(p.k, p.k)
        from_p2, maps = self._vectors(p.k, p.o), self._vectors(p.o, p.k)
        shares = self._vectors(self.lanes, 1)
        system, right = self._vectors(p.o, p.k), self._vectors(1, 1)
        self._clear(forms, right)
        for batch in range(self._blocks.batches):
            self._times_p1_and_p2(Table.BLOCKS, batch, products, from_p2.batch(batch, INNER))
            if batch == 0:
                self._add_linear_term(products.entry(0, INNER), from_p2.entry(0, INNER))
            self._inner_products(forms, Table.BLOCKS, batch, products, p.v)
            # A second pass adds P1 v to v^T P1.
            self._restart_aes(self._public_seed)
            self._accumulate(
                (p.v, p.v),
                products.batch(0, MIDDLE),
                table=Table.BLOCKS,
                factor=self._blocks.batch(batch, INNER),
                origin=Origin.AES,
                triangular=True,
            )
            self._inner_products(maps, Table.OIL, batch, products, p.v, rows=p.k)
        # Entry (c, i) of `maps` becomes column c of M_i = v_i^T L.
        self._accumulate((p.k, p.o), maps.entry(INNER, MIDDLE), source=from_p2.entry(MIDDLE, INNER))
        column = system.entry(OUTER, MIDDLE)
        self._accumulate((p.o, p.k, p.k), column, source=maps.entry(OUTER, INNER), whips=True)

        self._accumulate((), right.entry(0), source=target.entry(0))
        self._whip(right, forms)
        if p.is_whipped:
            # A r. Each lane sums the columns for which it holds r, and then the shares are added.
            self._accumulate(
                (p.o, p.k),
                replace(shares.entry(MIDDLE), stride=0),
                table=Table.UNKNOWNS,
                factor=self._unknowns.entry(MIDDLE, INNER),
                source=system.entry(MIDDLE, INNER),
            )
            self._accumulate((self.lanes,), right.entry(0), source=shares.entry(INNER))
        return system, right

    def _solve(self, system: Matrix, right: Matrix) -> None:
        p = self.params
        # For each column: one step to read it, and one for each address of A and of the right side.
        loops = (p.k, p.o, 1 + system.size + right.size)
        columns = system.batch(0, INNER, skip=-1)
        self._emit(Op.ELIMINATE, loops, source=system.entry(MIDDLE, OUTER), target=columns)
        self._emit(Op.HOLD, source=right.entry(0))

    def _times_p1_and_p2(self, table: Table, batch: int, with_p1: Matrix, with_p2: Operand) -> None:
        """For each row u of a batch, set `with_p1` to u^T P1 and add u^T P2 to `with_p2`."""
        p = self.params
        factor = self.tables[table].batch(batch, MIDDLE)
        common: dict[str, Any] = {"table": table, "factor": factor, "origin": Origin.AES}
        self._restart_aes(self._public_seed)
        self._clear(with_p1)
        self._accumulate((p.v, p.v), with_p1.batch(0, INNER), triangular=True, **common)
        self._accumulate((p.v, p.o), with_p2, **common)

    def _add_linear_term(self, vinegar_part: Operand, oil_part: Operand) -> None:
        """Round 3 adds lambda_r to entry r of the first block's product with the public matrix."""
        if self.params.revision.linear_term:
            self._restart_aes(self._linear_key)
            self._accumulate((self.params.v,), vinegar_part, origin=Origin.AES)
            self._accumulate((self.params.o,), oil_part, origin=Origin.AES)

    def _inner_products(
        self, out: Matrix, table: Table, batch: int, products: Matrix, length: int, rows: int = 0
    ) -> None:
        """Add to entry (a, b) the inner product of row a of the table and row b's `products`.

        b runs over a batch of `rows` rows, which are as many as the table's unless given.
        """
        factors, first = self.tables[table], batch * self.lanes
        self._accumulate(
            (factors.batches, min(self.lanes, (rows or factors.rows) - first), length),
            out.batch(OUTER, MIDDLE, first),
            table=table,
            factor=factors.batch(OUTER, INNER),
            source=products.entry(MIDDLE, INNER),
        )

    def _whip(self, out: Matrix, forms: Matrix) -> None:
        k = self.params.k
        self._accumulate((k, k), out.entry(0), source=forms.entry(MIDDLE, INNER), whips=True)

    def _load_unknowns(self, origin: Origin, adds: bool = False) -> None:
        p = self.params
        source, target = self._unknowns.entry(INNER, MIDDLE), self._blocks.entry(MIDDLE, INNER, p.v)
        self._load(Table.UNKNOWNS, (p.k, p.o), origin, source=source, target=target, adds=adds)

    # Single instructions, and the memory that they work on.

    def _bytes(self, count: int) -> range:
        self.memory_bytes += count
        return range(self.memory_bytes - count, self.memory_bytes)

    def _vectors(self, rows: int, columns: int) -> Matrix:
        matrix = Matrix(rows, columns, self.lanes, self._next_vector)
        self._next_vector += matrix.size
        self.memory_vectors = max(self.memory_vectors, self._next_vector)
        return matrix

    def _emit(self, op: Op, loops: tuple[int, ...] = (), **fields: Any) -> int:
        """Append an instruction, with the lengths of its innermost loops; return its address."""
        outer, middle, inner = (length - 1 for length in (1, 1, 1, *loops)[-3:])
        self.instructions.append(Instruction(op, outer, middle, inner, **fields))
        return len(self.instructions) - 1

    def _land(self, jump: int) -> None:
        """Make an earlier jump lead to the next instruction."""
        self.instructions[jump] = replace(self.instructions[jump], argument=len(self.instructions))

    def _respond(self, status: Status) -> None:
        self._emit(Op.RESPOND, argument=status)

    def _move(self, memory: range, **fields: Any) -> None:
        self._emit(Op.MOVE, (len(memory),), source=Operand(memory.start, column=INNER), **fields)

    def _receive(self, memory: range) -> None:
        self._move(memory, origin=Origin.HOST, ends_field=True)

    def _start_hash(self, *neighbours: range) -> None:
        self._emit(Op.START_HASH)
        if neighbours:
            self._move(range(neighbours[0].start, neighbours[-1].stop), sink=Sink.SPONGE)

    def _restart_aes(self, key: range) -> None:
        self._move(key, sink=Sink.AES_KEY)
        self._emit(Op.RESTART_AES)

    def _load(self, table: Table, loops: tuple[int, ...], origin: Origin, **fields: Any) -> None:
        self._emit(Op.LOAD, loops, table=table, origin=origin, **fields)

    def _accumulate(self, loops: tuple[int, ...], target: Operand, **fields: Any) -> None:
        self._emit(Op.ACCUMULATE, loops, target=target, **fields)

    def _clear(self, first: Matrix, last: Matrix | None = None) -> None:
        """Zero one matrix, or all from the first to the last."""
        last = last or first
        self._emit(Op.CLEAR, (last.base + last.size - first.base,), target=first.batch(0, INNER))
