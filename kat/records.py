"""The records of a known-answer test, and how a signer answers them."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from itertools import count as counting
from itertools import islice

from mayolab._errors import InputError, whole_number
from mayolab._signer import Signer
from mayolab.kat.drbg import SEED_BYTES, Drbg
from mayolab.params import ParameterSet

NIST_RECORDS = 100
MAX_RECORDS = 10_000
FIELDS = ("count", "seed", "mlen", "msg", "pk", "sk", "smlen", "sm")

SignerFor = Callable[[ParameterSet], Signer]


@dataclass(frozen=True)
class Request:
    """The inputs of a record: what a .req file holds."""

    count: int
    seed: bytes
    msg: bytes

    def text(self) -> str:
        return _lines(self.count, self.seed, len(self.msg), self.msg, "", "", "", "")


@dataclass(frozen=True)
class Record:
    """The eight fields of a record in a .rsp file, whether or not they agree."""

    count: int
    seed: bytes
    mlen: int
    msg: bytes
    pk: bytes
    sk: bytes
    smlen: int
    sm: bytes

    @property
    def request(self) -> Request:
        return Request(self.count, self.seed, self.msg)

    def text(self) -> str:
        """The eight lines, as NIST's program prints them."""
        return _lines(*(getattr(self, name) for name in FIELDS))


def _lines(*values: int | bytes | str) -> str:
    # NIST's program prints an empty byte string as 00.
    shown = (v.hex().upper() or "00" if isinstance(v, bytes) else v for v in values)
    return "".join(
        f"{name} = {value}\n" if value != "" else f"{name} =\n"
        for name, value in zip(FIELDS, shown, strict=True)
    )


def nist_requests(count: int = NIST_RECORDS) -> Iterator[Request]:
    """Yield the inputs of NIST's first `count` records.

    >>> [len(request.msg) for request in nist_requests(3)]
    [33, 66, 99]
    """
    if not 1 <= whole_number("count", count) <= MAX_RECORDS:
        raise InputError(f"the number of records must be from 1 to {MAX_RECORDS:,}, not {count}")
    return islice(_endless_requests(), count)


def _endless_requests() -> Iterator[Request]:
    generator = Drbg(bytes(range(SEED_BYTES)))
    for number in counting():
        yield Request(number, generator.draw(SEED_BYTES), generator.draw(33 * (number + 1)))


def draws(params: ParameterSet, seed: bytes) -> tuple[bytes, bytes]:
    """Return what a record's seed yields: the secret seed, then MAYO's R or UOV's salt."""
    generator = Drbg(seed)
    return generator.draw(params.seed_bytes), generator.draw(params.salt_bytes)


def answer(signer: Signer, request: Request) -> Record:
    """Make the key pair and the signed message that a request calls for."""
    secret_seed, randomness = draws(signer.params, request.seed)
    pk, sk = signer.keygen(secret_seed)
    sm = signer.sign_attached(sk, request.msg, randomness)
    return Record(request.count, request.seed, len(request.msg), request.msg, pk, sk, len(sm), sm)
