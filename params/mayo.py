"""The record of MAYO: its options, validity, problems, named sets and search space."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from itertools import count
from math import comb
from typing import Any, ClassVar, Self

from mayolab._errors import InputError, whole_number
from mayolab.params.problems import Forgery, Problem, WhippingStructure
from mayolab.params.revisions import REVISIONS, Revision, load_data
from mayolab.params.sets import HASH_BYTES, MAX_HASH_BYTES, Family, ParameterSet
from mayolab.params.whipping import FIRST_TRIALS, Exponents, checked_table, default_table, triangle


@dataclass(frozen=True, kw_only=True)
class MayoParameters(ParameterSet):
    """A MAYO set. `tail` holds the low coefficients of f(z), constant first, if they are fixed.

    `whipping` holds round 3's table of exponents, unless that is the one that the rule gives.
    Salt and digest lengths left at 0 follow the level or, without one, the length of the target.

    >>> MayoParameters(n=85, m=76, o=9, k=9).sizes.signature
    407
    """

    scheme = "mayo"
    title = "MAYO"
    revisions: ClassVar[Mapping[str, Revision]] = REVISIONS
    dimensions = ("n", "m", "o", "k", "q")
    own_options = ("digest_bytes", "tail", "whipping")
    search_fields = (16,)
    is_whipped = True
    signature_first = True
    randomness_name = "R"

    digest_bytes: int = 0
    nibble_sliced: bool = False  # Matters in round 1 alone, where it selects revision 1n.
    tail: tuple[int, ...] | None = None
    whipping: Exponents | None = field(default=None, repr=False)

    def __post_init__(self) -> None:
        self._check_shape()
        m, o, k = self.m, self.o, self.k
        if k * o < m:
            raise InputError(f"the rule ko >= m is broken: ko = {k * o}, m = {m}")
        if comb(k + 1, 2) > m:
            raise InputError(
                f"the rule k(k+1)/2 <= m is broken: k(k+1)/2 = {comb(k + 1, 2)}, m = {m}"
            )
        if k >= self.v:
            raise InputError(f"the rule k < n - o is broken: k = {k}, n - o = {self.v}")
        for name, default in self._default_hash_bytes().items():
            self._set(name, getattr(self, name) or default)
            self._check_range(name, 1, MAX_HASH_BYTES)
        self._set("nibble_sliced", not self.revision.bitsliced)
        if self.tail is not None:
            self._set("tail", tuple(whole_number("a tail coefficient", c) for c in self.tail))
            if not 1 <= len(self.tail) <= m or not all(0 <= c < self.q for c in self.tail):
                raise InputError(f"tail must be 1 to {m} coefficients from 0 to {self.q - 1}")
        if self.whipping is not None:
            if not self.revision.tabulated_exponents:
                raise InputError(f"round {self.revision.label} has no choice of whipping table")
            table = checked_table(k, self.whipping)
            self._set(
                "whipping", None if k in FIRST_TRIALS and table == default_table(k) else table
            )

    def _is_described_by(self, revision: Revision) -> bool:
        encodings = {r.bitsliced for r in self.revisions.values() if r.round == self.round}
        is_chosen = len(encodings) < 2 or revision.bitsliced != self.nibble_sliced
        return revision.round == self.round and is_chosen

    @classmethod
    def revision_arguments(cls, revision: Revision) -> dict[str, Any]:
        return super().revision_arguments(revision) | {"nibble_sliced": not revision.bitsliced}

    def _default_hash_bytes(self) -> dict[str, int]:
        target_bytes = self.vector_bytes(self.m)
        fitting = [level for level, (_, digest) in HASH_BYTES.items() if digest <= target_bytes]
        salt, digest = HASH_BYTES[self.level or max(fitting, default=1)]
        return {"salt_bytes": salt, "digest_bytes": digest}

    def _problems(self) -> tuple[Problem, ...]:
        n, k, revision = self.n, self.k, self.revision
        whipping = WhippingStructure(k, n, not revision.tabulated_exponents) if k > 1 else None
        return self._plain_problems(Forgery(k * n, self.m, self.q, whipping, revision.linear_term))

    @property
    def seed_bytes(self) -> int:
        return self.salt_bytes

    @property
    def is_encoding_variant(self) -> bool:
        return self.revision.label != str(self.round)

    @property
    def kat_title(self) -> str:
        stem = (self.official_name or "").partition("-")[0]
        return stem.replace("MAYO", "MAYO_") or super().kat_title

    def require_signable(self) -> None:
        if self.q != 16:
            raise InputError(f"MAYO has a byte encoding for q = 16 only, not q = {self.q}")
        super().require_signable()
        if self.revision.bitsliced and self.m % 8:
            raise InputError(f"round 1's bitsliced encoding needs m divisible by 8, not {self.m}")

    def variants(self) -> list[Self]:
        return [self.with_revision(revision) for revision in self.revisions.values()]

    @classmethod
    def catalogue(cls) -> list[Self]:
        sets = [
            cls(
                **{key: entry[key] for key in ("n", "m", "o", "k", "level", "tail")},
                **cls.revision_arguments(cls.revisions[label]),
                official_name=f"{entry['name']}-r{label}",
            )
            for entry in load_data("sets.toml")["mayo"]
            for label in entry["rounds"]
        ]
        return sorted(sets, key=lambda params: (params.revision.label, params.name))

    @classmethod
    def search_families(cls, q: int, most_m: int) -> list[Family]:
        return [(("k", k), ("q", q)) for k in range(2, 64) if comb(k + 1, 2) <= most_m]

    @classmethod
    def search_candidates(
        cls, family: Family, revision: Revision, spare_oil: int, any_n: bool
    ) -> Iterator[dict[str, Any]]:
        (_, k), (_, q) = family
        step = 1 if q != 16 else 8 if revision.bitsliced else 2
        for m in count(-(-comb(k + 1, 2) // step) * step, step):
            o = -(-(m + spare_oil) // k)
            least_n = 0 if any_n else m + 1 if revision.allows_few_vinegar else m + o
            yield {"n": max(o + k + 1, least_n), "m": m, "o": o, "k": k, "q": q}

    def _options(self) -> dict[str, object]:
        options: dict[str, object] = {"n": self.n, "m": self.m, "o": self.o, "k": self.k}
        if self.q != 16:
            options["q"] = self.q
        options["round"] = self.revision.label
        if self.level:
            options["level"] = self.level
        if self.tail:
            options["tail"] = self.tail
        if self.whipping:
            options["whipping"] = triangle(self.whipping)
        for name, default in self._default_hash_bytes().items():
            if getattr(self, name) != default:
                options[name] = getattr(self, name)
        return options
