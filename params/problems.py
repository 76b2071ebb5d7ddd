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


@dataclass(frozen=True)
class Collision:
    """Match a value of the public map with a hash: both are vectors of m elements of GF(q)."""

    m: int
    q: int
    linear_term: bool = False


@dataclass(frozen=True)
class SymmetricLengths:
    """Guess the secret seed, or find two messages with one digest (0 bytes if there is none)."""

    seed_bytes: int
    digest_bytes: int
    q: int


Problem = KeyRecovery | Forgery | Collision | SymmetricLengths
