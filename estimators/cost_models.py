"""What work costs, in gates."""

from collections.abc import Callable
from copy import copy
from dataclasses import dataclass, fields
from functools import lru_cache
from math import inf, log2
from numbers import Real
from typing import Any

from mayolab._errors import InputError, shorten, unknown
from mayolab.estimators.work import WIEDEMANN_PASSES, Work, log2_add, log2_count

# From log2 of the memory in bits to log2 of the factor on each gate that works in it.
MEMORY_ACCESS: dict[str, Callable[[float], float]] = {
    "free": lambda log2_bits: 0.0,
    "logarithmic": lambda log2_bits: log2(max(1.0, log2_bits)),
    "cube-root": lambda log2_bits: log2_bits / 3,
    "square-root": lambda log2_bits: log2_bits / 2,
}
SOLVERS = ("cheapest", "xl", "polynomial-xl")
_BASE_NAME, _AUTHORS_NAME = "specification", "authors"
_RANGES = {
    "gates_per_operation": (1, 2**32),
    "omega": (2, 3),
    "xl_constant": (1, 1024),
    "log2_hash_gates": (0, 64),
    "log2_memory_limit_bits": (20, 100_000),
    "log2_depth_limit": (0, 100_000),
}


# Models compare by identity, so that cached prices are never shared with a subclass's instance.
@dataclass(frozen=True, kw_only=True, eq=False)
class CostModel:
    """Prices for an attack's work. The defaults are those of MAYO's specification.

    For a model of your own, subclass this and override a `log2_` method. More work, or more
    memory, must never cost less: the optimiser's bounds rest on that.

    >>> CostModel().log2_operation(16) == log2(36)
    True
    >>> CostModel(omega=2.37, memory_access="cube-root").name
    'specification,omega=2.37,memory_access=cube-root'
    """

    gates_per_operation: float | None = None  # None: 2 log2(q)^2 + log2(q).
    omega: float | None = None  # None: the exponent in each attack's source.
    xl_constant: float = WIEDEMANN_PASSES
    log2_hash_gates: float = 17
    memory_access: str = "free"
    log2_memory_limit_bits: float | None = None
    log2_depth_limit: float | None = None
    # Sources count XL, and best costs the cheapest solver. "xl" keeps both to XL, and
    # "polynomial-xl" gives both the choice of those two.
    solver: str = "cheapest"
    authors: bool = False  # Whether an attack whose authors have their own prices is given those.

    def __post_init__(self) -> None:
        for name, (least, most) in _RANGES.items():
            value = getattr(self, name)
            if value is None and getattr(CostModel, name) is None:
                continue
            object.__setattr__(self, name, number_between(name, value, least, most))
        if self.memory_access not in MEMORY_ACCESS:
            raise unknown("memory access", str(self.memory_access), MEMORY_ACCESS)
        if not isinstance(self.authors, bool):
            raise InputError("for the authors' prices, name the cost model authors")
        if self.solver not in SOLVERS:
            raise unknown("solver", str(self.solver), SOLVERS)

    @property
    def name(self) -> str:
        """The base model, then each option that differs from it. `cost_model` reads it back."""
        names = [] if type(self) is CostModel else [type(self).__name__]
        names += [_AUTHORS_NAME] * self.authors
        changed = [
            f"{key}={value}".removesuffix(".0")
            for key, value in self.options().items()
            if value != getattr(CostModel, key, None) and key != "authors"
        ]
        return ",".join([*(names or [_BASE_NAME]), *changed])

    def options(self) -> dict[str, Any]:
        return {option.name: getattr(self, option.name) for option in fields(self)}

    def log2_operation(self, q: int) -> float:
        """log2 of the gates in one multiply-add in GF(q)."""
        return log2(self.gates_per_operation or 2 * log2(q) ** 2 + log2(q))

    def log2_access(self, log2_memory_bits: float) -> float:
        """log2 of the factor on every gate of a step that works in so much memory."""
        return MEMORY_ACCESS[self.memory_access](log2_memory_bits)

    def log2_step(self, work: Work, q: int) -> float:
        """log2 of the gates in one run of a node's own operations, without its parts."""
        log2_operation = self.log2_operation(q)
        total = -inf
        if work.sparse_multiplications:
            total = log2_count(work.sparse_multiplications) + log2(self.xl_constant)
        if work.multiplications:
            total = log2_add(total, log2_count(work.multiplications))
        total += log2_operation
        if work.elimination:
            unit = 0 if work.elimination.binary else log2_operation
            total = log2_add(total, work.elimination.log2_operations(self.omega) + unit)
        if work.hashes:
            total = log2_add(total, log2_count(work.hashes) + self.log2_hash_gates)
        if work.bit_operations:
            total = log2_add(total, log2_count(work.bit_operations))
        return total + self.log2_access(log2(work.memory_bits or 1))

    def describe(self, q: int | None = None) -> str:
        """The model in words, for a field of size q if one is given."""
        if q is not None or self.gates_per_operation:
            gates = f"{2 ** self.log2_operation(q or 2):.4g}"
        else:
            gates = "2 log2(q)^2 + log2(q)"
        limit, depth = self.log2_memory_limit_bits, self.log2_depth_limit
        own_access = type(self).log2_access is not CostModel.log2_access
        parts = [
            f"{gates} gates per field operation",
            f"2^{self.log2_hash_gates:g} per hash",
            f"omega {self.omega:g}" if self.omega else "each source's omega",
            f"XL constant {self.xl_constant:g}",
            f"{'its own' if own_access else self.memory_access} memory access",
            "no memory limit" if limit is None else f"at most 2^{limit:g} bits of memory",
        ]
        if depth is not None:
            parts.append(f"quantum depth at most 2^{depth:g}")
        if self.solver != "cheapest":
            parts.append(
                "only XL" + " or polynomial XL" * (self.solver != "xl") + " inside attacks"
            )
        if self.authors:
            parts.append("but their authors' own prices for the attacks that have them")
        return f"Cost model {self.name}: {', '.join(parts)}."


def number_between(name: str, value: Any, least: float, most: float) -> float:
    """Return `value` as a float, refusing text, NaN and anything out of range."""
    if isinstance(value, bool) or not isinstance(value, Real):
        raise InputError(f"{name} must be a number, not {shorten(value)}")
    if not (value >= least and value <= most):  # type: ignore[operator]
        raise InputError(f"{name} must be from {least} to {most}, not {shorten(value)}")
    return float(value)


SPECIFICATION = CostModel()


@lru_cache(maxsize=256)
def varied(model: CostModel, **changes: Any) -> CostModel:
    """The model with other options: the same object each time, so that its prices stay cached."""
    if all(getattr(model, name) == value for name, value in changes.items()):
        return model
    # A user's subclass may have a constructor of its own.
    changed = copy(model)
    for name, value in changes.items():
        object.__setattr__(changed, name, value)
    return changed


def cost_model(description: CostModel | str | None = None, **options: Any) -> CostModel:
    """Return the model of a printed name, with any further options.

    >>> cost_model("specification,omega=2.37", xl_constant=2).name
    'specification,omega=2.37,xl_constant=2'
    """
    if isinstance(description, CostModel) and not options:
        return description
    if not isinstance(description, str | None):
        raise InputError(f"{shorten(description)} is not a cost model's name")
    pairs: list[tuple[str, Any]] = list(options.items())
    for item in (description or "").lower().split(","):
        key, equals, text = (part.strip() for part in item.partition("="))
        if equals:
            pairs.append((key.replace("-", "_"), _number_or_word(text)))
        elif key == _AUTHORS_NAME:
            pairs.append((key, True))
        elif key not in ("", _BASE_NAME):
            raise unknown("cost model", key, [_BASE_NAME, _AUTHORS_NAME])
    chosen: dict[str, Any] = {}
    for key, value in pairs:
        if key not in SPECIFICATION.options():
            raise unknown("cost-model option", key, SPECIFICATION.options())
        if key in chosen:
            raise InputError(f"{key} is given twice")
        chosen[key] = value
    return CostModel(**chosen) if chosen else SPECIFICATION


def _number_or_word(text: str) -> float | str:
    try:
        return float(text)
    except ValueError:
        return text
