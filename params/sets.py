"""Parameter sets, their validity, and every size that follows from them."""

from abc import ABC, abstractmethod
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field, fields, replace
from functools import cache, cached_property
from math import comb, isqrt, log2
from typing import Any, ClassVar, Self, cast

from mayolab._errors import InputError, whole_number
from mayolab.params.problems import Collision, Forgery, KeyRecovery, Problem, SymmetricLengths
from mayolab.params.revisions import DEFAULT_LABEL, Revision
from mayolab.params.whipping import SUBMITTERS_K, Exponents, triangle

MAX_DIMENSION = 1024
MAX_FIELD_SIZE = 2**32
MAX_HASH_BYTES = 128
MAX_SIGNING_KEY_BYTES = 2**27
PUBLIC_SEED_BYTES = 16
SIGNING_ATTEMPTS = 256

# log2 of the gates that an attack must cost, for each NIST level.
LEVEL_LOG2_GATES = {1: 143, 3: 207, 5: 272}
# (salt_bytes, digest_bytes): Table 2.1 of MAYO's round-2 specification.
HASH_BYTES = {1: (24, 32), 3: (32, 48), 5: (40, 64)}
UOV_KEY_FORMATS = ("classic", "pkc", "pkc-skc")

# The options that a search holds fixed while m and n grow, with their values.
Family = tuple[tuple[str, int], ...]


@dataclass(frozen=True)
class Sizes:
    """Sizes in bytes. `public_key` and `secret_key` are in the set's own key format."""

    public_key: int
    secret_key: int
    signature: int
    compact_public_key: int
    compact_secret_key: int
    expanded_public_key: int
    expanded_secret_key: int


@dataclass(frozen=True, kw_only=True)
class ParameterSet(ABC):
    """m equations in n variables over GF(q), with an oil space of dimension o, whipped k times.

    `level` is the NIST level that the set claims, if any. Only valid sets can be constructed.
    Each subclass is the record of one scheme: its options, sizes, named sets and search space.
    """

    scheme: ClassVar[str]
    title: ClassVar[str]
    revisions: ClassVar[Mapping[str, Revision]]
    dimensions: ClassVar[tuple[str, ...]]  # In the order of the scheme's own tables.
    own_options: ClassVar[tuple[str, ...]]  # Besides the dimensions, round, level and salt_bytes.
    search_fields: ClassVar[tuple[int, ...]]  # The values of q that a search tries by default.
    default_label: ClassVar[str] = DEFAULT_LABEL  # The round of a name or a set that gives none.
    max_dimension: ClassVar[int] = MAX_DIMENSION
    is_whipped: ClassVar[bool] = False
    signature_first: ClassVar[bool] = False  # In the signed message of NIST's API.
    oil_by_columns: ClassVar[bool] = False  # How O is read from the expanded seed.
    randomness_name: ClassVar[str] = "the salt"

    n: int
    m: int
    o: int
    k: int
    q: int = 16
    round: int = 2
    level: int | None = None
    salt_bytes: int = 0
    official_name: str | None = field(default=None, compare=False)
    own_name: str | None = field(default=None, repr=False)
    _revision: Revision | None = field(default=None, repr=False)

    # A scheme that offers a choice of these makes them fields. Without a digest, its length is 0.
    digest_bytes = 0
    tail = cast("tuple[int, ...] | None", None)
    whipping = cast("Exponents | None", None)
    aes_rounds = 10

    def _check_shape(self) -> None:
        for name in ("n", "m", "o", "k"):
            self._check_range(name, 1, self.max_dimension)
        self._set("q", checked_field_size(self.q))
        # `replace(params, round=3)` hands on the old revision, which must then give way.
        known = [*filter(None, [self._revision]), *self.revisions.values()]
        self._check_range("round", 1, max(revision.round for revision in known))
        fitting = [revision for revision in known if self._is_described_by(revision)]
        if not fitting:
            raise InputError(f"{self.title} has no round {self.round}")
        self._set("_revision", fitting[0])
        if self.level is not None:
            self._set("level", checked_level(self.level))
        if self.own_name is not None:
            from mayolab.params.names import check_own_name

            check_own_name(self.own_name)
            self._set("official_name", None)
        if self.o >= self.n:
            oil = "o" if "o" in self.dimensions else "m"
            raise InputError(f"the rule {oil} < n is broken: {oil} = {self.o}, n = {self.n}")

    def _is_described_by(self, revision: Revision) -> bool:
        return revision.round == self.round

    @classmethod
    def from_options(cls, options: dict[str, Any]) -> Self:
        """The set of a description's options, which are mostly the constructor's arguments."""
        return cls(**options)

    @classmethod
    def revision_arguments(cls, revision: Revision) -> dict[str, Any]:
        """The constructor's arguments that select a revision."""
        return {"round": revision.round, "_revision": revision}

    def with_revision(self, revision: Revision) -> Self:
        changes = self.revision_arguments(revision)
        if self.whipping and not revision.tabulated_exponents:
            changes["whipping"] = None
        return replace(self, official_name=None, **changes)

    @property
    def revision(self) -> Revision:
        assert self._revision is not None
        return self._revision

    @cached_property
    def problems(self) -> tuple[Problem, ...]:
        """What an attacker may solve. A variant of a scheme must state its own."""
        stating = next(cls for cls in type(self).__mro__ if "_problems" in vars(cls))
        added = {each.name for each in fields(self)} - {each.name for each in fields(stating)}
        if added or self.scheme != getattr(stating, "scheme", None):
            raise InputError(
                f"{type(self).__name__} is a variant of {stating.__name__} that does not state the "
                "problems it poses to an attacker, so it cannot be estimated"
            )
        return self._problems()

    def _plain_problems(self, forgery: Forgery) -> tuple[Problem, ...]:
        """The problems of a key that has no structure but its oil space."""
        return (
            KeyRecovery(self.v, self.o, self.m, self.q),
            forgery,
            Collision(self.m, self.q, self.revision.linear_term),
            SymmetricLengths(self.seed_bytes, self.digest_bytes, self.q),
        )

    def _check_range(self, name: str, least: int, most: int) -> None:
        value = whole_number(name, getattr(self, name))
        if value < least:
            raise InputError(f"{name} must be at least {least}, not {value}")
        if value > most:
            raise InputError(f"{name} is past the limit of {most}")
        self._set(name, value)

    def _set(self, name: str, value: object) -> None:
        object.__setattr__(self, name, value)

    @property
    def name(self) -> str:
        """The official name or the user's own. Without either, the description."""
        return self.own_name or self.description

    @property
    def description(self) -> str:
        """The shortest text that `parameter_set` reads back to this set."""
        own = {"name": self.own_name} if self.own_name else {}
        return self.official_name or _options_text(own | self._options())

    @property
    def definition(self) -> str:
        """Text that reads back to the set, with f(z), the table and the lengths spelt out."""
        return _options_text(self.full_options())

    def full_options(self) -> dict[str, object]:
        """Every option, also those at their default. This finds f(z), if it is not given."""
        from mayolab.params.polynomial import reduction_tail

        keys = (*self.dimensions, "round", "level", "salt_bytes", *self.own_options)
        options = {"name": self.own_name} | {key: getattr(self, key) for key in keys}
        options["round"] = self._options()["round"]
        if self.is_whipped and self.q == 16:
            options["tail"] = reduction_tail(self)
        if self.revision.tabulated_exponents:
            options["whipping"] = triangle(self.whipping_exponents)
        return {key: value for key, value in options.items() if value is not None}

    def __str__(self) -> str:
        return self.name

    @property
    def v(self) -> int:
        """The number of vinegar variables."""
        return self.n - self.o

    @property
    def step(self) -> int:
        """n and m are multiples of this."""
        return 1

    @property
    def whipping_exponents(self) -> Exponents:
        return self.whipping or self.revision.whipping_exponents(self.k)

    def vector_bytes(self, elements: int) -> int:
        """Bytes that hold so many field elements, at ceil(log2 q) bits each."""
        return -(-elements * (self.q - 1).bit_length() // 8)

    @property
    def o_bytes(self) -> int:
        return self.vector_bytes(self.v * self.o)

    @property
    def p1_bytes(self) -> int:
        return self.vector_bytes(self.m * comb(self.v + 1, 2))

    @property
    def p2_bytes(self) -> int:
        """The size of P2, and of L."""
        return self.vector_bytes(self.m * self.v * self.o)

    @property
    def p3_bytes(self) -> int:
        return self.vector_bytes(self.m * comb(self.o + 1, 2))

    @cached_property
    def sizes(self) -> Sizes:
        compact_public = PUBLIC_SEED_BYTES + self.p3_bytes
        expanded_public = self.p1_bytes + self.p2_bytes + self.p3_bytes
        expanded_secret = self.seed_bytes + self.o_bytes + self.p1_bytes + self.p2_bytes
        return Sizes(
            public_key=expanded_public if self.stores_expanded_public_key else compact_public,
            secret_key=expanded_secret if self.stores_expanded_secret_key else self.seed_bytes,
            signature=self.vector_bytes(self.n * self.k) + self.salt_bytes,
            compact_public_key=compact_public,
            compact_secret_key=self.seed_bytes,
            expanded_public_key=expanded_public,
            expanded_secret_key=expanded_secret,
        )

    @property
    def has_spare_nibble(self) -> bool:
        """Whether four bits before the signature's salt encode nothing."""
        return self.q == 16 and self.n * self.k % 2 == 1

    @property
    def stores_expanded_public_key(self) -> bool:
        return False

    @property
    def stores_expanded_secret_key(self) -> bool:
        return False

    def require_signable(self) -> None:
        """Raise unless the set has a byte encoding. Any valid set can be estimated."""
        if self.q == 16 and self.m % 2:
            raise InputError(f"signing over GF(16) needs an even m, not {self.m}")
        if self.sizes.expanded_public_key > MAX_SIGNING_KEY_BYTES:
            raise InputError(
                f"signing is limited to expanded keys of {MAX_SIGNING_KEY_BYTES >> 20} MiB"
            )

    @property
    @abstractmethod
    def seed_bytes(self) -> int:
        """The length of the secret seed."""

    @property
    def is_encoding_variant(self) -> bool:
        """Whether the set differs from its scheme's standard one in how keys are encoded alone."""
        return False

    @property
    def kat_title(self) -> str:
        """The title of a KAT file: the submitters' own for their sets, else what defines the set.

        A set's numbers are enough if it has no name, and its whipping is the submitters'.
        """
        has_new_table = self.revision.tabulated_exponents and self.k not in SUBMITTERS_K
        return self.definition if self.own_name or has_new_table else self.description

    def attach(self, message: bytes, signature: bytes) -> bytes:
        """Join a message and its signature into the `sm` of NIST's API."""
        return signature + message if self.signature_first else message + signature

    def detach(self, signed_message: bytes) -> tuple[bytes, bytes]:
        """Split `sm` into (message, signature). If it is too short, so is the signature."""
        length = self.sizes.signature
        if self.signature_first:
            return signed_message[length:], signed_message[:length]
        return signed_message[:-length], signed_message[-length:]

    @abstractmethod
    def variants(self) -> list[Self]:
        """The sets of these dimensions in the scheme's other encodings, and this one."""

    @classmethod
    @abstractmethod
    def catalogue(cls) -> list[Self]:
        """The scheme's named sets, by round."""

    @property
    def family(self) -> Family:
        return tuple((key, getattr(self, key)) for key in self.dimensions if key not in "nmov")

    @classmethod
    def search_families(cls, q: int, most_m: int) -> list[Family]:
        return [(("q", q),)]

    @classmethod
    @abstractmethod
    def search_candidates(
        cls, family: Family, revision: Revision, spare_oil: int, any_n: bool
    ) -> Iterator[dict[str, Any]]:
        """For each m in turn, the options of the set with the least o and n. Neither ever falls.

        `spare_oil` is the least ko - m, and `any_n` lifts the designers' lower limit on n.
        """

    @abstractmethod
    def _problems(self) -> tuple[Problem, ...]:
        """A key recovery, a forgery, a collision and the symmetric lengths."""

    @abstractmethod
    def _options(self) -> dict[str, object]:
        """The options that define this set, less those that are at their default."""


def _options_text(options: Mapping[str, object]) -> str:
    return ",".join(
        f"{key}={'.'.join(map(str, value)) if isinstance(value, tuple | list) else value}"
        for key, value in options.items()
    )


def checked_field_size(q: object) -> int:
    size = whole_number("q", q)
    if size > MAX_FIELD_SIZE:
        raise InputError(f"q is past the limit of {MAX_FIELD_SIZE}")
    if not is_prime_power(size):
        raise InputError(f"q must be a prime power, and {size} is not")
    return size


def checked_level(level: object) -> int:
    number = whole_number("level", level)
    if number not in LEVEL_LOG2_GATES:
        raise InputError(f"level must be 1, 3 or 5, not {number}")
    return number


@cache
def characteristic(q: int) -> int:
    """The prime p of a field size p^e, which may be that of a large extension.

    >>> characteristic(127**10), characteristic(256)
    (127, 2)
    """
    exponents = (e for e in range(q.bit_length(), 0, -1) if log2(q) / e < 33)
    return next(p for e in exponents if (p := round(2 ** (log2(q) / e))) ** e == q)


@cache
def is_prime_power(q: int) -> bool:
    """Say whether there is a field with q elements.

    >>> [q for q in range(1, 17) if not is_prime_power(q)]
    [1, 6, 10, 12, 14, 15]
    """
    if q < 2:
        return False
    prime = next((p for p in range(2, isqrt(q) + 1) if q % p == 0), q)
    while q % prime == 0:
        q //= prime
    return q == 1
