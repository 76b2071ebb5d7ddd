"""Signatures, valid and not, that a verifier must judge rightly. They are the same on every run."""

import hashlib
from collections.abc import Callable, Iterator
from functools import cached_property
from itertools import count
from typing import NamedTuple

import numpy as np

from mayolab._signer import Signer
from mayolab.kat.algebra import blocks_of, combine, hashed_message, target
from mayolab.kat.edge import EdgeVectors, edge_vectors, flipped, key_off_by

# Every length to beyond two SHAKE256 blocks, then both sides of common buffer and counter sizes.
MESSAGE_LENGTHS = (
    *range(301),
    *(size + step for size in (512, 1024, 4096, 5000, 65536) for step in (-1, 0, 1)),
    2**20 + 1,
)
# Empty, one byte, and both sides of one and two SHAKE256 blocks, with and without UOV's salt.
BOUNDARY_LENGTHS = (0, 1, 32, 119, 120, 121, 135, 136, 137, 271, 272, 273, 5000)
_KEY_BITS_FLIPPED = 64


class VerifierCase(NamedTuple):
    """`name` completes the sentence "it accepts ..." or "it rejects ..."."""

    name: str
    public_key: bytes
    message: bytes
    signature: bytes
    valid: bool = False


def fixed_bytes(label: object, length: int) -> bytes:
    return hashlib.shake_256(f"mayolab check {label}".encode()).digest(length)


def message_of(length: int) -> bytes:
    return fixed_bytes(length, length)


class Cases:
    """Makes the cases of one set. With a `step` above 1, long runs have only every step-th case."""

    def __init__(self, ours: Signer, step: int = 1) -> None:
        self._ours, self._params, self._step = ours, ours.params, step
        # Two key pairs take turns, so that a key kept from an earlier call is noticed.
        seeds = (fixed_bytes(f"key {index}", self._params.seed_bytes) for index in range(2))
        self.key_pairs = [ours.keygen(seed) for seed in seeds]
        self._expanded = [ours.expand_secret_key(secret_key) for _, secret_key in self.key_pairs]
        self.lengths = list(MESSAGE_LENGTHS if step == 1 else BOUNDARY_LENGTHS)

    @cached_property
    def edge(self) -> EdgeVectors:
        return edge_vectors(self._ours)

    def edge_cases(self, valid: bool) -> Iterator[VerifierCase]:
        for case in self.edge.cases:
            if case.valid == valid:
                key = case.public_key or self.edge.public_key
                name = f"{case.name} ({case.catches})"
                yield VerifierCase(name, key, case.message, case.signature, valid)

    def valid(self, length: int, randomness: bytes | None = None) -> VerifierCase:
        """Our signature of a message of this length."""
        turn, message = length % 2, message_of(length)
        randomness = randomness or fixed_bytes(f"randomness {length}", self._params.salt_bytes)
        signature = self._ours.sign_expanded(self._expanded[turn], message, randomness)
        name = f"our signature of a {length}-byte message"
        return VerifierCase(name, self.key_pairs[turn][0], message, signature, True)

    def changed_at(self, length: int) -> Iterator[VerifierCase]:
        """A valid signature, which a verifier may then remember, and invalid forms of it."""
        good = self.valid(length)
        yield good
        bad, suffix = good._replace(valid=False), f" for a {length}-byte message"
        signature, salt_bits = good.signature, 8 * self._params.salt_bytes
        s_bits = self._params.k * self._params.n * (self._params.q.bit_length() - 1)
        for name, changed in (
            ("a changed s", flipped(signature, 37 * length % s_bits)),
            ("a changed salt", flipped(signature, 8 * len(signature) - 1 - length % salt_bits)),
            ("a signature of zeros", bytes(len(signature))),
            ("a signature one byte short", signature[:-1]),
            ("a trailing byte", signature + b"\0"),
            *[("a signature followed by its message", signature + good.message)] * (length > 0),
        ):
            yield bad._replace(name=name + suffix, signature=changed)
        messages = [("a zero byte after the message", good.message + b"\0")]
        if length in BOUNDARY_LENGTHS:
            messages.append(("a line feed after the message", good.message + b"\n"))
            messages.append(("a space before the message", b" " + good.message))
        if length:
            messages.append(("a changed last byte", flipped(good.message, 8 * length - 1)))
        for name, changed in messages:
            yield bad._replace(name=name + suffix, message=changed)

    def flipped_bits(self) -> Iterator[VerifierCase]:
        good = self.valid(32)
        yield good
        for bit in range(8 * len(good.signature))[:: self._step]:
            name = f"a signature with bit {bit % 8} of byte {bit // 8} flipped"
            yield good._replace(name=name, signature=flipped(good.signature, bit), valid=False)

    def wrong_lengths(self) -> Iterator[VerifierCase]:
        """The signature's last byte is zero, so that a verifier which pads it is caught."""
        good = self._valid_with(lambda salt, _: salt[-1] == 0)
        yield good
        size = len(good.signature)
        # The last two are the right length to a comparison of 8 or 16 bits.
        longer = (size + 1, size + 2, size + 8, 2 * size, size + 2**8, size + 2**16)
        for length in (*range(size)[::-1][:: self._step], *longer):
            signature = good.signature[:length].ljust(length, b"\0")
            name = f"a signature of {length:,} bytes, not {size:,}"
            yield good._replace(name=name, signature=signature, valid=False)

    def changed_keys(self) -> Iterator[VerifierCase]:
        """Keys under which P*(s) misses t by one bit, and keys with one bit flipped.

        t starts with a zero byte, so that a comparison of C strings is caught.
        """
        params, width = self._params, self._params.q.bit_length() - 1
        candidates = (self._valid_with(lambda _, t: t[0] == 0, start) for start in count())
        # If the last variable were zero, the coefficients that are changed would not matter.
        good = next(case for case in candidates if blocks_of(params, case.signature)[-1, -1])
        scaled_bits = [1 << bit for bit in range(width)]
        if not params.is_whipped:
            # The change is multiplied by that variable's square, so find what gives each bit.
            last, field = blocks_of(params, good.signature)[-1, -1:], np.arange(params.q, dtype="B")
            products = combine(params.q, last, combine(params.q, last, field[None])[None])
            scaled_bits = [products.tolist().index(bit) for bit in scaled_bits]
        yield good
        bad = good._replace(valid=False)
        for bit in range(params.m * width)[:: self._step]:
            name = f"a signature that misses only bit {bit % width} of equation {bit // width}"
            change = scaled_bits[bit % width] << bit - bit % width
            key = key_off_by(params, good.public_key, good.signature, change)
            yield bad._replace(name=name, public_key=key)
        bits = 8 * len(good.public_key)
        for bit in range(0, bits, bits // _KEY_BITS_FLIPPED | 1)[:: self._step]:
            yield good
            name = f"a public key with a bit of byte {bit // 8} flipped"
            yield bad._replace(name=name, public_key=flipped(good.public_key, bit))

    def _valid_with(self, wanted: Callable[[bytes, bytes], bool], start: int = 0) -> VerifierCase:
        """A signature whose salt and target are as wanted. The search only hashes."""
        params, message = self._params, message_of(32)
        seed = self.key_pairs[0][1][: params.seed_bytes]
        # A salt of one byte may not have the wanted value at all.
        for index in range(10_000):
            salt = randomness = fixed_bytes(f"search {start} {index}", params.salt_bytes)
            if params.digest_bytes:
                hashed = hashed_message(params, message) + randomness + seed
                salt = hashlib.shake_256(hashed).digest(params.salt_bytes)
            if wanted(salt, target(params, message, salt)[0]):
                break
        return self.valid(32, randomness)
