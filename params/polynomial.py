"""Find and check MAYO's f(z): irreducible of degree m over GF(16), and not dividing det Z.

In round 3 it must divide no other minor of Z either.

A polynomial is an int that holds the coefficient of z^i in bits 4i to 4i + 3. Nothing here needs
SageMath, so the C back ends can sign with any set.
"""

import hashlib
from collections.abc import Iterator, Sequence
from functools import cache, reduce
from itertools import count
from operator import xor

from mayolab._errors import InputError
from mayolab._fields import MODULI
from mayolab._progress import Progress
from mayolab.params.mayo import MayoParameters
from mayolab.params.revisions import Revision
from mayolab.params.sets import ParameterSet
from mayolab.params.whipping import checkable_size, is_singular, vanishing_minor

_SHORTEST_TAIL = 4
_DRAWS_PER_LENGTH = 2048
# Most candidates have a factor of at most this degree, and cost only a few gcds.
_SMALL_FACTOR_DEGREE = 8
# Up to this k all minors take a tenth of a second. Above it, only `check_mds` goes through them.
_ALWAYS_CHECKED_K = 9
_Z = 0x10


@cache
def reduction_tail(params: ParameterSet) -> tuple[int, ...]:
    """Return the low coefficients of f(z) = z^m + ..., constant first.

    A tail that the set fixes is checked. Otherwise the first sound one is taken from the official
    tails for this m, and then from `_drawn_tails`.

    >>> reduction_tail(MayoParameters(n=86, m=78, o=8, k=10))
    (8, 1, 1, 0)
    """
    if params.q != 16:
        raise InputError(f"f(z) is found and checked for q = 16 only, not q = {params.q}")
    if params.tail is None:
        return next(
            tail
            for source in (_official_tails, _drawn_tails)
            for tail in source(params.m)
            if _fault(params, tail) is None
        )
    if fault := _fault(params, params.tail):
        raise InputError(f"the tail is unfit for m = {params.m}, k = {params.k}: f(z) {fault}")
    return params.tail


def check_mds(params: ParameterSet, progress: Progress | None = None) -> int:
    """Raise if a minor of round 3's whipping vanishes. Return the largest size that was checked.

    The table is proved MDS only if that size is k.
    """
    modulus = _binary_modulus(params.m, reduction_tail(params))
    largest = checkable_size(params.k)
    if rows := vanishing_minor(params.whipping_exponents, modulus, largest, progress):
        raise InputError(f"f(z) {_not_mds(rows)}; give another tail or whipping table")
    return largest


def _official_tails(m: int) -> Iterator[tuple[int, ...]]:
    for params in MayoParameters.catalogue():
        if params.m == m and params.tail:
            yield params.tail


def _drawn_tails(m: int) -> Iterator[tuple[int, ...]]:
    """Yield 2048 tails of four coefficients, then 2048 of five, and so on up to m coefficients.

    Candidate j is the low nibbles of SHAKE256("f(z) m j"), with m and j in decimal. Counting
    through the tails would be slow: neighbours share factors, and some m have no short tail.
    Keys and signatures depend on this order, so it must never change.
    """
    for j in count():
        length = min(m, _SHORTEST_TAIL + j // _DRAWS_PER_LENGTH)
        yield tuple(byte & 15 for byte in hashlib.shake_256(b"f(z) %d %d" % (m, j)).digest(length))


def _fault(params: ParameterSet, tail: Sequence[int]) -> str | None:
    if not is_irreducible(params.m, tail):
        return "is reducible over GF(16)"
    singular = "divides det Z, so the whipping is singular"
    if not params.revision.tabulated_exponents:
        determinant = whipping_determinant(params.revision, params.k)
        return None if _divide(determinant, _monomial(params.m) ^ _pack(tail))[1] else singular
    table, modulus = params.whipping_exponents, _binary_modulus(params.m, tail)
    if is_singular(table, modulus):
        return singular
    if params.k <= _ALWAYS_CHECKED_K and (rows := vanishing_minor(table, modulus, params.k)):
        return _not_mds(rows)
    return None


def _not_mds(rows: Sequence[int]) -> str:
    return f"divides a minor of the rows {list(rows)} of Z, so the whipping is not MDS"


def _binary_modulus(m: int, tail: Sequence[int]) -> int:
    """The product of f's conjugates, which is z's minimal polynomial over GF(2), as bits."""
    conjugates, product = set(), 1
    for _ in range(4):
        conjugates.add(_monomial(m) ^ _pack(tail))
        tail = [_TIMES[c][c] for c in tail]
    for conjugate in conjugates:
        product = _multiply(product, conjugate)
    return int(f"{product:x}", 2)


def is_irreducible(m: int, tail: Sequence[int]) -> bool:
    """Say whether z^m + tail is irreducible over GF(16), by Rabin's test.

    >>> is_irreducible(64, (8, 0, 2, 8)), is_irreducible(64, (8, 0, 2, 9))
    (True, False)
    """
    low = _pack(tail)
    f = _monomial(m) ^ low
    z = power = _reduce(_Z, m, low)
    at_divisors = []
    for degree in range(1, m + 1):
        for _ in range(4):
            power = _reduce(_square(power), m, low)
        # power - z = z^(16^degree) - z: the product of the irreducibles whose degrees divide it.
        if degree <= min(_SMALL_FACTOR_DEGREE, m // 2):
            if not _coprime(f, power ^ z):
                return False
        elif degree < m and m % degree == 0:
            at_divisors.append(power ^ z)
    return power == z and all(_coprime(f, product) for product in at_divisors)


@cache
def whipping_determinant(revision: Revision, k: int) -> int:
    """Return det Z in rounds 1 and 2, where Z[i][j] is z to the power of the whipping exponent."""
    exponents = revision.whipping_exponents(k)
    # Rounds 1 and 2 have Z[i][j] = a[min(i, j)] b[max(i, j)], a Green's matrix, whose determinant
    # is a product of binomials.
    determinant = _monomial(exponents[0][k - 1])
    for i in range(k - 1):
        binomial = _monomial(exponents[i + 1][i + 1] + 1) ^ _monomial(exponents[i][i] - 1)
        determinant = _multiply(determinant, binomial)
    return determinant


def quotient_mod_f(params: ParameterSet, a: int, b: int) -> int:
    """Return a / b in the field GF(16)[z]/f(z), by the extended Euclidean algorithm."""
    low = _pack(reduction_tail(params))
    previous, remainder, previous_factor, factor = _monomial(params.m) ^ low, b, 0, a
    while _degree(remainder) > 0:
        quotient, rest = _divide(previous, remainder)
        previous, remainder = remainder, rest
        previous_factor, factor = factor, previous_factor ^ _multiply(factor, quotient)
    return _reduce(_multiply(factor, _INVERSE[remainder]), params.m, low)


def remainder_mod_f(params: ParameterSet, a: int) -> int:
    return _reduce(a, params.m, _pack(reduction_tail(params)))


def tail_of_factor(a: int, m: int, any_length: bool = False) -> tuple[int, ...] | None:
    """Return the tail of a monic factor of degree m of `a`, whose own degree is below 2m.

    One division finds a short tail, unless the cofactor is nearly as long as f. In that case, and
    with `any_length`, all small factors are divided out, which finds any irreducible f.

    >>> f = _monomial(64) ^ _pack((8, 0, 2, 8))
    >>> tail_of_factor(_multiply(f, 0x7031), 64), tail_of_factor(f << 8 ^ 1, 64)
    ((8, 0, 2, 8), None)
    >>> tail_of_factor(_multiply(f, _monomial(63) ^ 0x7031 << 200 ^ 5), 64)
    (8, 0, 2, 8)
    """
    high = a >> 4 * m
    if not high:
        return None
    low, rest = _divide(a ^ high << 4 * m, high)
    if rest:
        if not any_length and _degree(high) + 2 * _SHORTEST_TAIL < m:
            return None
        power = _Z
        for _ in range(min(_degree(high), m - 1)):
            for _ in range(4):
                power = _divide(_square(power), a)[1]
            while _degree(common := _gcd(a, power ^ _Z)) > 0:
                a = _divide(a, common)[0]
            if _degree(a) <= m:
                break
        if _degree(a) != m:
            return None
        low = _scale(_to_bytes(a), _INVERSE[a >> 4 * m]) ^ _monomial(m)
    return tuple(low >> 4 * degree & 15 for degree in range(max(1, _degree(low) + 1)))


def field_product(a: int, b: int) -> int:
    """Multiply two elements of GF(16)."""
    product = reduce(xor, (a << bit for bit in range(4) if b >> bit & 1), 0)
    for bit in (6, 5, 4):
        if product >> bit & 1:
            product ^= MODULI[16] << bit - 4
    return product


_TIMES = [[field_product(a, b) for b in range(16)] for a in range(16)]
_INVERSE = {a: _TIMES[a].index(1) for a in range(1, 16)}
# Tables for bytes.translate, which acts on two coefficients at once.
_SCALE = [bytes(low | high << 4 for high in row for low in row) for row in _TIMES]
_SQUARE_LOW = bytes(_TIMES[byte & 15][byte & 15] for byte in range(256))
_SQUARE_HIGH = bytes(_TIMES[byte >> 4][byte >> 4] for byte in range(256))


def _monomial(degree: int) -> int:
    return 1 << 4 * degree


def _pack(coefficients: Sequence[int]) -> int:
    return sum(c << 4 * degree for degree, c in enumerate(coefficients))


def _degree(a: int) -> int:
    return (a.bit_length() - 1) >> 2


def _to_bytes(a: int) -> bytes:
    return a.to_bytes((a.bit_length() + 7) >> 3, "little")


def _scale(a: bytes, scalar: int) -> int:
    return int.from_bytes(a.translate(_SCALE[scalar]), "little")


def _square(a: int) -> int:
    data = _to_bytes(a)
    spread = bytearray(2 * len(data))
    spread[0::2], spread[1::2] = data.translate(_SQUARE_LOW), data.translate(_SQUARE_HIGH)
    return int.from_bytes(spread, "little")


def _multiply(a: int, sparse: int) -> int:
    data, product = _to_bytes(a), 0
    while sparse:
        shift = 4 * _degree(sparse)
        leading = sparse >> shift
        product ^= (a if leading == 1 else _scale(data, leading)) << shift
        sparse ^= leading << shift
    return product


def _divide(a: int, b: int) -> tuple[int, int]:
    """Return the quotient and the remainder."""
    data, top, quotient = _to_bytes(b), 4 * _degree(b), 0
    over_leading = _TIMES[_INVERSE[b >> top]]
    while (shift := (a.bit_length() - 1 & ~3) - top) >= 0:
        scalar = over_leading[a >> top + shift]
        quotient |= scalar << shift
        a ^= _scale(data, scalar) << shift
    return quotient, a


def _reduce(a: int, m: int, low: int) -> int:
    """Return a mod (z^m + low)."""
    if 2 * _degree(low) > m:
        return _divide(a, _monomial(m) ^ low)[1]
    while high := a >> 4 * m:
        a ^= high << 4 * m ^ _multiply(high, low)
    return a


def _gcd(a: int, b: int) -> int:
    while b:
        a, b = b, _divide(a, b)[1]
    return a


def _coprime(a: int, b: int) -> bool:
    return _degree(_gcd(a, b)) == 0
