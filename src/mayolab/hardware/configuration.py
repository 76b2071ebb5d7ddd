"""The choices from which one accelerator is generated."""

from dataclasses import dataclass
from functools import cached_property

from mayolab._errors import InputError, whole_number
from mayolab.params import ParameterSet, SetLike, parameter_set
from mayolab.params.polynomial import reduction_tail

MAX_LANES = 64
MAX_VECTOR_BITS = 2048
# With k = 1, signing and verifying keep one lane busy. A few more pay in key generation.
LEAST_DEFAULT_LANES = 4


@dataclass(frozen=True)
class Accelerator:
    """A parameter set, the number of arithmetic lanes, and the kind of AES core."""

    params: ParameterSet
    lanes: int
    pipelined_aes: bool

    @property
    def aes_name(self) -> str:
        return "pipelined-aes" if self.pipelined_aes else "iterative-aes"

    @property
    def element_bits(self) -> int:
        return (self.params.q - 1).bit_length()

    @property
    def vector_bits(self) -> int:
        return self.params.m * self.element_bits

    @cached_property
    def tail(self) -> tuple[int, ...]:
        """The low coefficients of f(z), or none if the scheme does not whip."""
        return reduction_tail(self.params) if self.params.is_whipped else ()


def accelerator(
    params: SetLike, lanes: int | None = None, iterative_aes: bool = False
) -> Accelerator:
    """Check the choices. By default there is a lane for each of the k blocks of a signature."""
    p = parameter_set(params)
    p.require_signable()
    if p.stores_expanded_public_key or p.stores_expanded_secret_key:
        raise InputError(
            f"the accelerator works from compact keys, and {p.name} stores an expanded one: "
            "use the set's pkc-skc variant"
        )
    # No matrix has more rows than this, so further lanes would never work.
    most = min(MAX_LANES, max(p.k, p.o))
    if lanes is None:
        lanes = min(most, max(p.k, LEAST_DEFAULT_LANES))
    if not 1 <= whole_number("lanes", lanes) <= most:
        raise InputError(f"{p.name} can use 1 to {most} lanes, not {lanes}")
    design = Accelerator(p, int(lanes), not iterative_aes)
    if design.vector_bits > MAX_VECTOR_BITS:
        raise InputError(
            f"the accelerator is limited to m-vectors of {MAX_VECTOR_BITS} bits, "
            f"and those of {p.name} have {design.vector_bits}"
        )
    return design
