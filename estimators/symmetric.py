"""Generic attacks on SHAKE256 and the secret seed."""

from collections.abc import Iterator

from mayolab.estimators.attack import Attack, NotApplicable, OnProblem
from mayolab.estimators.formulas import counted, whole
from mayolab.estimators.optimiser import Optimiser
from mayolab.estimators.solvers import SPECIFICATION_SOURCE
from mayolab.estimators.work import Strategy, Work
from mayolab.params.problems import SymmetricLengths

# Output past SHAKE256's capacity adds no security.
CAPACITY_BYTES = 64
_STATE_BITS = 1600
_ASSUMPTIONS = ("SHAKE256 is ideal up to its capacity of 512 bits, and one key is attacked.",)


def _collision(problem: SymmetricLengths, _optimiser: Optimiser) -> Iterator[Strategy]:
    """2^(4 digest_bytes) hashes find two messages with one digest, and so with one signature.

    >>> from mayolab.params import parameter_set
    >>> HASH_COLLISION.estimate(parameter_set("MAYO1")).log2_gates
    145.0
    """
    if not problem.digest_bytes:
        raise NotApplicable("the message is hashed with the signer's salt, and has no digest")
    digest_bits = 8 * min(problem.digest_bytes, CAPACITY_BYTES)
    work = Work(
        repeats=counted("2^(b / 2)", b=digest_bits),
        hashes=1,
        memory_bits=_STATE_BITS,
        label="A birthday search on digests of b bits",
    )
    yield Strategy(work, {"digest_bits": digest_bits})


def _seed(problem: SymmetricLengths, _optimiser: Optimiser) -> Iterator[Strategy]:
    """2^(8 seed_bytes - 1) guesses on average, each checked against the public seed by one hash.

    >>> from mayolab.params import parameter_set
    >>> SEED_GUESSING.estimate(parameter_set("MAYO1")).log2_gates
    208.0
    """
    seed_bits = 8 * min(problem.seed_bytes, CAPACITY_BYTES)
    work = Work(
        guesses=whole("2^(b - 1)", b=seed_bits),
        hashes=1,
        memory_bits=_STATE_BITS,
        label="Hashing half of the seeds of b bits",
    )
    yield Strategy(work, {"seed_bits": seed_bits})


HASH_COLLISION = Attack(
    name="hash-collision",
    strategies=OnProblem(SymmetricLengths, _collision),
    kind="symmetric",
    evidence="specification",
    source=SPECIFICATION_SOURCE,
    has_guessing=False,
    references=("mayo-r2",),
    assumptions=_ASSUMPTIONS,
)
SEED_GUESSING = Attack(
    name="seed-guessing",
    strategies=OnProblem(SymmetricLengths, _seed),
    kind="symmetric",
    evidence="specification",
    source=SPECIFICATION_SOURCE,
    references=("mayo-r2",),
    assumptions=_ASSUMPTIONS,
)
