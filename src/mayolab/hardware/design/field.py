"""Logic for GF(16) and GF(256). A vector of elements is one wide word, element 0 lowest."""

from collections.abc import Iterable
from functools import reduce
from operator import xor

from amaranth import Cat, Const, Module, Mux, Signal, Value

from mayolab._fields import MODULI


def wire(m: Module, value: Value, name: str = "wire") -> Value:
    """Name an expression, so that logic which uses it twice does not copy it."""
    signal = Signal(len(value), name=name)
    m.d.comb += signal.eq(value)
    return signal


def total(values: Iterable[Value]) -> Value:
    return reduce(xor, values)


def times_x(vector: Value, bits: int) -> Value:
    """Multiply every element by x, the generator of the field with `bits` bits."""
    width = len(vector)
    tops = sum(1 << at for at in range(bits - 1, width, bits))
    carries = vector & Const(tops, width)
    shifted = (vector ^ carries).shift_left(1)[:width]
    taps = [tap for tap in range(bits) if MODULI[1 << bits] >> tap & 1]
    return total([shifted, *(carries.shift_right(bits - 1 - tap) for tap in taps)])


def multiples(m: Module, vector: Value, bits: int) -> list[Value]:
    """The vector times 1, x, x^2 and so on. Its product with any scalar is a sum of these."""
    found = [wire(m, vector, "multiple")]
    while len(found) < bits:
        found.append(wire(m, times_x(found[-1], bits), "multiple"))
    return found


def scaled(of_vector: Iterable[Value], scalar: Value) -> Value:
    """The product of a scalar and the vector whose `multiples` are given."""
    return total(Mux(bit, multiple, 0) for bit, multiple in zip(scalar, of_vector, strict=True))


def product(m: Module, vector: Value, scalar: Value) -> Value:
    return scaled(multiples(m, vector, len(scalar)), scalar)


def inverses(bits: int) -> list[int]:
    """The inverse of each element, and 0 for 0.

    >>> inverses(4)[:4], hex(inverses(8)[0x53])
    ([0, 1, 9, 14], '0xca')
    """
    size = 1 << bits
    # x + 1 generates the multiplicative group of both fields.
    powers = [1]
    while len(powers) < size - 1:
        following = powers[-1] ^ powers[-1] << 1
        powers.append(following ^ MODULI[size] if following >= size else following)
    inverse = {power: powers[-exponent] for exponent, power in enumerate(powers)}
    return [inverse.get(element, 0) for element in range(size)]


def times_power_of_z(m: Module, vector: Value, exponent: int, tail: tuple[int, ...]) -> Value:
    """Multiply a polynomial over GF(16) by z^exponent, modulo z^m plus the given tail."""
    width = len(vector)
    terms = [(degree, coefficient) for degree, coefficient in enumerate(tail) if coefficient]
    result = vector.shift_left(4 * exponent)
    while len(result) > width:
        excess = multiples(m, result[width:], 4)
        folded = [
            excess[bit].shift_left(4 * degree)
            for degree, coefficient in terms
            for bit in range(4)
            if coefficient >> bit & 1
        ]
        result = wire(m, total([result[:width], *folded]), "folded")
    return result


def from_bit_planes(planes: Value) -> Value:
    """Decode round 1's encoding of an m-vector, in which plane b holds bit b of every element."""
    count = len(planes) // 4
    return Cat(planes[bit * count + element] for element in range(count) for bit in range(4))


def to_bit_planes(vector: Value) -> Value:
    return Cat(vector[bit::4] for bit in range(4))
