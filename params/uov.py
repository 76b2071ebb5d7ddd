"""The record of UOV: its options, validity, problems, named sets and search space."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field, replace
from itertools import count, product
from typing import Any, ClassVar, Self

from mayolab._errors import InputError, unknown, whole_number
from mayolab.params.problems import Forgery, Problem
from mayolab.params.revisions import UOV_REVISIONS, Revision, load_data
from mayolab.params.sets import MAX_HASH_BYTES, UOV_KEY_FORMATS, Family, ParameterSet

_AES_ROUNDS = (10, 4)


@dataclass(frozen=True, kw_only=True)
class UovParameters(ParameterSet):
    """A UOV set: MAYO's shape with o = m and k = 1.

    >>> UovParameters(n=112, m=44, q=256, keys="pkc").sizes.public_key
    43576
    """

    scheme = "uov"
    title = "UOV"
    revisions: ClassVar[Mapping[str, Revision]] = UOV_REVISIONS
    dimensions = ("n", "m", "q")
    own_options = ("keys", "aes_rounds")
    search_fields = (16, 256)
    oil_by_columns = True

    o: int = field(default=0, init=False)
    k: int = field(default=1, init=False)
    salt_bytes: int = 16
    keys: str = "classic"
    aes_rounds: int = 10

    def __post_init__(self) -> None:
        self._set("o", self.m)
        self._check_shape()
        self._check_range("salt_bytes", 1, MAX_HASH_BYTES)
        if self.keys not in UOV_KEY_FORMATS:
            raise unknown("key format", str(self.keys), UOV_KEY_FORMATS)
        self._set("aes_rounds", whole_number("aes_rounds", self.aes_rounds))
        if self.aes_rounds not in _AES_ROUNDS:
            raise InputError(f"aes_rounds must be 4 or 10, not {self.aes_rounds}")

    def _problems(self) -> tuple[Problem, ...]:
        return self._plain_problems(Forgery(self.n, self.m, self.q))

    @property
    def seed_bytes(self) -> int:
        return 32

    @property
    def stores_expanded_public_key(self) -> bool:
        return self.keys == "classic"

    @property
    def stores_expanded_secret_key(self) -> bool:
        return self.keys != "pkc-skc"

    @property
    def is_encoding_variant(self) -> bool:
        return (self.keys, self.aes_rounds) != ("classic", 10)

    @property
    def kat_title(self) -> str:
        official = f"OV({self.q},{self.n},{self.m})-{self.keys}"
        return official if self.official_name else super().kat_title

    def require_signable(self) -> None:
        if self.q not in (16, 256):
            raise InputError(f"UOV has a byte encoding for q = 16 and 256 only, not q = {self.q}")
        if not self.revision.signs:
            raise InputError("UOV signs in rounds 2 and 3; a round-1 set can only be estimated")
        super().require_signable()

    def variants(self) -> list[Self]:
        return [
            replace(self, keys=keys, aes_rounds=rounds, official_name=None)
            for keys, rounds in product(UOV_KEY_FORMATS, _AES_ROUNDS)
        ]

    @classmethod
    def catalogue(cls) -> list[Self]:
        sets = []
        for entry in load_data("sets.toml")["uov"]:
            shape = {key: entry[key] for key in ("n", "m", "q", "level")}
            for number, aes_rounds, keys in product(entry["rounds"], _AES_ROUNDS, UOV_KEY_FORMATS):
                suffix = f"-{keys}" * (keys != "classic") + "-aes4" * (aes_rounds == 4)
                name = f"{entry['name']}{suffix}-r{number}"
                sets.append(
                    cls(**shape, round=number, keys=keys, aes_rounds=aes_rounds, official_name=name)
                )
        return sorted(sets, key=lambda params: params.round)

    @classmethod
    def search_candidates(
        cls, family: Family, revision: Revision, spare_oil: int, any_n: bool
    ) -> Iterator[dict[str, Any]]:
        if any_n:
            raise InputError("any_n does not apply to UOV, which n <= 2m breaks")
        q = dict(family)["q"]
        step = 2 if q == 16 else 1
        return ({"n": max(m + 2, 2 * m), "m": m, "q": q, "keys": "pkc"} for m in count(step, step))

    def _options(self) -> dict[str, object]:
        options: dict[str, object] = {"n": self.n, "m": self.m, "q": self.q}
        options["round"] = self.revision.label
        for name in ("level", "salt_bytes", "keys", "aes_rounds"):
            if getattr(self, name) != getattr(UovParameters, name):
                options[name] = getattr(self, name)
        return options
