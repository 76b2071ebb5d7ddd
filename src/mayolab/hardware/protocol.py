"""What the host and the accelerator say to each other, in little-endian words of 32 bits.

A request is a command word and then its fields, each padded to whole words. A response is its one
field, if any, padded with zeros, and then a status word, which `out_last` marks.
"""

from dataclasses import dataclass
from enum import IntEnum

WORD_BITS = 32
WORD_BYTES = WORD_BITS // 8


class Command(IntEnum):
    KEYGEN = 1
    SIGN = 2
    VERIFY = 3


class Status(IntEnum):
    """The low byte of the status word. The next byte counts the signing attempts but the last."""

    OK = 0
    FAILED = 1  # The signature is invalid, or all attempts to sign failed.
    UNKNOWN_COMMAND = 2


@dataclass(frozen=True)
class Response:
    """`cycles` runs from the request's first word being offered to the status word being taken."""

    data: bytes
    status: Status
    attempts: int
    cycles: int


def keygen_request(seed: bytes) -> bytes:
    return _request(Command.KEYGEN, seed)


def sign_request(seed: bytes, message: bytes, randomness: bytes) -> bytes:
    return _request(Command.SIGN, seed, randomness, word(len(message)), message)


def verify_request(public_key: bytes, message: bytes, signature: bytes) -> bytes:
    return _request(Command.VERIFY, signature, word(len(message)), message, public_key)


def word(value: int) -> bytes:
    return value.to_bytes(WORD_BYTES, "little")


def padded(field: bytes) -> bytes:
    return field + bytes(-len(field) % WORD_BYTES)


def _request(command: Command, *fields: bytes) -> bytes:
    return b"".join(map(padded, (word(command), *fields)))
