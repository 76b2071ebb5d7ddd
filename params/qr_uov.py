"""The record of QR-UOV: its options, sizes, problems, named sets and search space."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from itertools import count
from math import comb
from typing import Any, ClassVar, Self

from mayolab._errors import InputError
from mayolab.params.problems import Forgery, KeyRecovery, Problem
from mayolab.params.revisions import QR_UOV_REVISIONS, Revision, load_data
from mayolab.params.sets import MAX_HASH_BYTES, Family, ParameterSet

_MAX_BLOCK_SIZE = 32
_SALT_BYTES = {1: 16, 3: 24, 5: 32}
# The block sizes that its designers use.
_SEARCHED_BLOCK_SIZES = (3, 10)


@dataclass(frozen=True, kw_only=True)
class QrUovParameters(ParameterSet):
    """A QR-UOV set: UOV whose matrices are made of l by l blocks, each an element of GF(q^l).

    A salt length left at 0 follows the level or, without one, the named set of these dimensions.

    >>> QrUovParameters(q=127, n=156 + 54, m=54, l=3).sizes.public_key
    24256
    """

    scheme = "qr-uov"
    title = "QR-UOV"
    revisions: ClassVar[Mapping[str, Revision]] = QR_UOV_REVISIONS
    default_label = "3"
    dimensions = ("q", "v", "m", "l")
    own_options = ()
    search_fields = (7, 31, 127)
    max_dimension = 2048

    o: int = field(default=0, init=False)
    k: int = field(default=1, init=False)
    round: int = 3
    l: int

    def __post_init__(self) -> None:
        self._set("o", self.m)
        self._check_shape()
        self._check_range("l", 1, _MAX_BLOCK_SIZE)
        if self.q % 2 == 0:
            raise InputError(f"QR-UOV needs an odd q, not {self.q}")
        if self.v % self.l or self.m % self.l:
            raise InputError(
                f"the rule that l divides v and m is broken: l = {self.l}, v = {self.v}, "
                f"m = {self.m}"
            )
        self._set("salt_bytes", self.salt_bytes or self._default_salt_bytes())
        self._check_range("salt_bytes", 1, MAX_HASH_BYTES)

    @classmethod
    def from_options(cls, options: dict[str, Any]) -> Self:
        n = options["v"] + options["m"]
        if options.get("n", n) != n:
            raise InputError(f"n must be v + m = {n}, not {options['n']}")
        if options["v"] < 1:
            raise InputError(f"v must be at least 1, not {options['v']}")
        return cls(**{key: value for key, value in options.items() if key != "v"} | {"n": n})

    def _default_salt_bytes(self) -> int:
        shape = {key: getattr(self, key) for key in self.dimensions}
        named = (e["level"] for e in load_data("sets.toml")["qr-uov"] if shape.items() <= e.items())
        return _SALT_BYTES[self.level or next(named, 1)]

    def _problems(self) -> tuple[Problem, ...]:
        """The key is a UOV key over GF(q^l), with l times fewer variables and as many equations."""
        _, *others = self._plain_problems(Forgery(self.n, self.m, self.q))
        l = self.l
        return KeyRecovery(self.v // l, self.m // l, self.m, self.q**l), *others

    @property
    def step(self) -> int:
        return self.l

    @property
    def seed_bytes(self) -> int:
        return 32

    @property
    def o_bytes(self) -> int:
        return self.vector_bytes(self.v * self.m // self.l)

    @property
    def p1_bytes(self) -> int:
        return self.vector_bytes(self.m * self.l * comb(self.v // self.l + 1, 2))

    @property
    def p2_bytes(self) -> int:
        return self.vector_bytes(self.m * self.v * self.m // self.l)

    @property
    def p3_bytes(self) -> int:
        return self.vector_bytes(self.m * self.l * comb(self.m // self.l + 1, 2))

    def require_signable(self) -> None:
        raise InputError("mayolab does not sign with QR-UOV; its sets can only be estimated")

    def variants(self) -> list[Self]:
        return [self]

    @classmethod
    def catalogue(cls) -> list[Self]:
        return [
            cls.from_options(entry | {"official_name": "QR-UOV-{level}q{q}L{l}-r3".format(**entry)})
            for entry in load_data("sets.toml")["qr-uov"]
        ]

    @classmethod
    def search_families(cls, q: int, most_m: int) -> list[Family]:
        return [(("q", q), ("l", l)) for l in _SEARCHED_BLOCK_SIZES]

    @classmethod
    def search_candidates(
        cls, family: Family, revision: Revision, spare_oil: int, any_n: bool
    ) -> Iterator[dict[str, Any]]:
        if any_n:
            raise InputError("any_n does not apply to QR-UOV, which v <= m breaks")
        l = dict(family)["l"]
        return ({**dict(family), "n": 2 * m + l, "m": m} for m in count(l, l))

    def _options(self) -> dict[str, object]:
        options: dict[str, object] = {"scheme": self.scheme}
        options |= {key: getattr(self, key) for key in self.dimensions}
        options["round"] = self.revision.label
        if self.level:
            options["level"] = self.level
        if self.salt_bytes != self._default_salt_bytes():
            options["salt_bytes"] = self.salt_bytes
        return options
