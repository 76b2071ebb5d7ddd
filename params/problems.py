"""The problems that a parameter set poses to an attacker. Attacks see these, and not the scheme."""

from dataclasses import dataclass
from typing import NamedTuple


@dataclass(frozen=True)
class KeyRecovery:
    """Find the o-dimensional space on which m quadratic forms in v + o variables vanish."""

    v: int
    o: int
    m: int
    q: int

    @property
    def n(self) -> int:
        return self.v + self.o

    @property
    def statement(self) -> str:
        return (
            f"find the oil space, of dimension o = {self.o}, on which m = {self.m} quadratic forms "
            f"in n = {self.n} variables over GF({self.q}) vanish; v = n - o = {self.v}"
        )


class WhippingStructure(NamedTuple):
    """The variables are k copies of n, mixed by powers of z."""

    k: int
    n: int
    consecutive_exponents: bool


@dataclass(frozen=True)
class Forgery:
    """Find any solution of a quadratic system. A linear term ties the system to one target."""

    variables: int
    equations: int
    q: int
    whipping: WhippingStructure | None = None
    linear_term: bool = False

    @property
    def statement(self) -> str:
        copies = (
            self.whipping
            and f", which are k = {self.whipping.k} whipped copies of {self.whipping.n}"
        )
        return (
            f"find any solution of m = {self.equations} quadratic equations over GF({self.q}) in "
            f"{self.variables} variables{copies or ''}"
        )


@dataclass(frozen=True)
class Collision:
    """Match a value of the public map with a hash: both are vectors of m elements of GF(q)."""

    m: int
    q: int
    linear_term: bool = False

    @property
    def statement(self) -> str:
        return (
            f"find a value of the public map that equals a salted message's hash, among the "
            f"vectors of m = {self.m} elements of GF({self.q})"
        )


@dataclass(frozen=True)
class SymmetricLengths:
    """Guess the secret seed, or find two messages with one digest (0 bytes if there is none)."""

    seed_bytes: int
    digest_bytes: int
    q: int

    @property
    def statement(self) -> str:
        digest = f", or find a collision on the digest of {self.digest_bytes} bytes"
        return f"guess the secret seed of {self.seed_bytes} bytes{digest * bool(self.digest_bytes)}"


Problem = KeyRecovery | Forgery | Collision | SymmetricLengths
