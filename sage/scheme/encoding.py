"""Bytes to vectors and matrices over GF(16) and GF(256), and back (section 2.1.4)."""

from collections.abc import Iterable, Sequence
from functools import cache
from itertools import accumulate, pairwise
from typing import Any

import numpy as np

from mayolab.params import ParameterSet
from mayolab.scheme.sagemath import Matrix, Vector, finite_field, sage


def split(data: bytes, *lengths: int) -> list[bytes]:
    """Cut off pieces of the given lengths; the last piece is what remains.

    >>> split(b"abcdef", 1, 2)
    [b'a', b'bc', b'def']
    """
    return [data[a:b] for a, b in pairwise([0, *accumulate(lengths), len(data)])]


def encode_vec(params: ParameterSet, elements: Iterable[Any]) -> bytes:
    """Encode_vec: over GF(16), two elements to a byte, low nibble first, padded with zero."""
    return _pack(params.q, to_numbers(elements))


def decode_vec(params: ParameterSet, length: int, data: bytes) -> Vector:
    """Decode_vec: the first `length` elements of the data."""
    numbers = _unpack(params.q, data)[:length]
    return sage.vector(finite_field(params.q), _to_elements(params.q, numbers))


def decode_matrix(params: ParameterSet, rows: int, columns: int, data: bytes) -> Matrix:
    """Decode a matrix stored row by row, with no padding between the rows."""
    return to_matrix(params.q, rows, columns, _unpack(params.q, data)[: rows * columns])


def encode_matrices(
    params: ParameterSet, matrices: Sequence[Matrix], triangular: bool = False
) -> bytes:
    """Algorithm 3: for each position, row by row, the m-vector of the matrices' entries there."""
    m, (rows, columns) = len(matrices), matrices[0].dimensions()
    numbers = bytearray(m * rows * columns)
    for a, A in enumerate(matrices):
        numbers[a::m] = to_numbers(A.list())
    if triangular:
        numbers = bytearray().join(
            numbers[m * (i * columns + i) : m * (i + 1) * columns] for i in range(rows)
        )
    data = bytes(numbers)
    return _bitslice(m, data) if params.revision.bitsliced else _pack(params.q, data)


def decode_matrices(
    params: ParameterSet, rows: int, columns: int, data: bytes, triangular: bool = False
) -> list[Matrix]:
    """The inverse of `encode_matrices`."""
    m = params.m
    numbers = _unbitslice(m, data) if params.revision.bitsliced else _unpack(params.q, data)
    if triangular:
        stored_rows = split(numbers, *(m * (columns - i) for i in range(rows - 1)))
        numbers = b"".join(row.rjust(m * columns, b"\0") for row in stored_rows)
    return [to_matrix(params.q, rows, columns, numbers[a::m]) for a in range(m)]


# Below, "numbers" are field elements at one byte each: bit i is the coefficient of x^i.


@cache
def _elements(q: int) -> list[Any]:
    return [finite_field(q).from_integer(number) for number in range(q)]


def _to_elements(q: int, numbers: bytes) -> list[Any]:
    elements = _elements(q)
    return [elements[number] for number in numbers]


def to_numbers(elements: Iterable[Any]) -> bytes:
    return bytes(element.to_integer() for element in elements)


def to_matrix(q: int, rows: int, columns: int, numbers: bytes) -> Matrix:
    return sage.matrix(finite_field(q), rows, columns, _to_elements(q, numbers))


def _pack(q: int, numbers: bytes) -> bytes:
    if q == 256:
        return numbers
    low, high = (int.from_bytes(numbers[start::2], "little") for start in (0, 1))
    return (low | high << 4).to_bytes((len(numbers) + 1) // 2, "little")


def _unpack(q: int, data: bytes) -> bytes:
    if q == 256:
        return data
    packed = np.frombuffer(data, np.uint8)
    return np.stack([packed & 15, packed >> 4], axis=1).tobytes()


def _bitslice(m: int, numbers: bytes) -> bytes:
    """Round 1 stores an m-vector as four planes of m bits; plane b has bit b of each element."""
    vectors = np.frombuffer(numbers, np.uint8).reshape(-1, 1, m)
    planes = np.unpackbits(vectors, axis=1, count=4, bitorder="little")
    return np.packbits(planes, bitorder="little").tobytes()


def _unbitslice(m: int, data: bytes) -> bytes:
    planes = np.unpackbits(np.frombuffer(data, np.uint8), bitorder="little").reshape(-1, 4, m)
    return np.packbits(planes, axis=1, bitorder="little").tobytes()
