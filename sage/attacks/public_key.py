"""Everything that an attacker knows, as arrays. Attacks get their input here and nowhere else."""

from collections.abc import Sequence
from functools import cached_property

import numpy as np

from mayolab.params import ParameterSet
from mayolab.scheme import (
    QuadraticMap,
    decode_signature,
    encode_signature,
    message_target,
    public_map,
    sign_with_oil_space,
    whipping_of,
)
from mayolab.scheme.encoding import to_matrix, to_numbers
from mayolab.scheme.sagemath import Matrix, sage
from mayolab.solvers.linear import Elements


class PublicKey:
    """A public key, and any signatures that its owner has published."""

    def __init__(self, params: ParameterSet, key: bytes, signatures: Sequence[bytes] = ()) -> None:
        self.params, self.signatures = params, tuple(signatures)
        self._map = public_map(params, key)
        self.forms = _forms(self._map)

    @cached_property
    def whipped_forms(self) -> Elements:
        """The quadratic part of the map that a signature must invert, in kn variables."""
        return _forms(whipping_of(self.params).whip(self._map))

    def equations(self, message: bytes, salt: bytes) -> Elements:
        """The affine system whose solutions are the signatures with this salt."""
        target, linear = message_target(self.params, message, salt)
        system = np.pad(self.whipped_forms, ((0, 0), (0, 1), (0, 1)))
        system[:, -1, -1] = _array(target.row())[0]
        if linear is not None:
            system[:, -1, :-1] = _array(whipping_of(self.params).linear_part(linear))
        return system

    def encode(self, vector: Elements, salt: bytes) -> bytes:
        """The signature made of kn elements and a salt."""
        return encode_signature(self.params, self._matrix(vector.reshape(self.params.k, -1)), salt)

    def decode(self, signature: bytes) -> tuple[Elements, bytes] | None:
        """The k vectors and the salt of a signature, or None if it is malformed."""
        decoded = decode_signature(self.params, signature)
        return None if decoded is None else (_array(decoded[0]), decoded[1])

    def sign(self, oil: Elements, message: bytes, rng: np.random.Generator) -> bytes:
        """Sign with a recovered oil space."""
        salt = rng.bytes(self.params.salt_bytes)
        with sage.seed(int(rng.integers(2**62))):
            return sign_with_oil_space(self.params, self._map, self._matrix(oil), message, salt)

    def _matrix(self, rows: Elements) -> Matrix:
        return to_matrix(self.params.q, len(rows), rows.shape[1], bytes(rows.flat))


def _array(matrix: Matrix) -> Elements:
    return np.array(list(to_numbers(matrix.list())), np.uint8).reshape(matrix.dimensions())


def _forms(quadratic_map: QuadraticMap) -> Elements:
    return np.stack([_array(matrix) for matrix in quadratic_map.matrices])
