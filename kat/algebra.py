"""The public map in NumPy, for sets and rounds that have no signer, or not yet a known one."""

import hashlib
from functools import cache

import numpy as np
from Crypto.Cipher import AES
from numpy.typing import NDArray

from mayolab._fields import MODULI
from mayolab.kat.records import SignerFor
from mayolab.params import ParameterSet
from mayolab.params.sets import PUBLIC_SEED_BYTES

# Elements of GF(q), one to a byte. The last axis of a matrix runs over the m equations.
Elements = NDArray[np.uint8]
_FULL_AES_ROUNDS = 10


def decode(params: ParameterSet, data: bytes) -> Elements:
    array = np.frombuffer(data, np.uint8)
    return array if params.q == 256 else np.stack([array & 15, array >> 4], axis=1).ravel()


def encode(params: ParameterSet, elements: Elements) -> bytes:
    flat = elements.ravel()
    if params.q == 256:
        return flat.tobytes()
    flat = np.append(flat, np.zeros(len(flat) % 2, np.uint8))
    return (flat[0::2] | flat[1::2] << 4).tobytes()


def combine(q: int, scalars: Elements, terms: Elements) -> Elements:
    """Return the sum of scalars[i] * terms[i].

    >>> combine(16, np.array([2, 1], np.uint8), np.array([[8, 1], [1, 1]], np.uint8)).tolist()
    [2, 3]
    """
    total = np.zeros(terms.shape[1:], np.uint8)
    for bit in reversed(range(q.bit_length() - 1)):
        total = _doubles(q)[total] ^ np.bitwise_xor.reduce(terms[scalars >> bit & 1 == 1], axis=0)
    return total


def expand_public_seed(params: ParameterSet, seed: bytes, signer_for: SignerFor) -> bytes:
    """Return the encoding of P1 and P2. Only a reduced AES needs the set's signer."""
    if params.aes_rounds == _FULL_AES_ROUNDS:
        return AES.new(seed, AES.MODE_CTR, nonce=b"").encrypt(
            bytes(params.p1_bytes + params.p2_bytes)
        )
    compact = next(
        variant
        for variant in params.variants()
        if variant.aes_rounds == params.aes_rounds and not variant.stores_expanded_public_key
    )
    return signer_for(compact).expand_public_key(seed + bytes(params.p3_bytes))[: -params.p3_bytes]


def public_matrix(params: ParameterSet, public_key: bytes, signer_for: SignerFor) -> Elements:
    """Return the upper triangular n x n x m array of a public key in the set's own format."""
    if not params.stores_expanded_public_key:
        seed, P3 = public_key[:PUBLIC_SEED_BYTES], public_key[PUBLIC_SEED_BYTES:]
        public_key = expand_public_seed(params, seed, signer_for) + P3
    return decode_matrix(params, public_key)


def decode_matrix(params: ParameterSet, expanded_key: bytes) -> Elements:
    """Decode P1 || P2 || P3."""
    n, m, v, o = params.n, params.m, params.v, params.o
    if params.revision.bitsliced:
        bits = np.unpackbits(np.frombuffer(expanded_key, np.uint8), bitorder="little")
        vectors = np.packbits(bits.reshape(-1, 4, m), axis=1, bitorder="little")[:, 0]
    else:
        vectors = decode(params, expanded_key).reshape(-1, m)
    P1, P2, P3 = np.split(vectors, np.cumsum([v * (v + 1) // 2, v * o]))
    P = np.zeros((n, n, m), np.uint8)
    P[:v, :v][np.triu_indices(v)] = P1
    P[:v, v:] = P2.reshape(v, o, m)
    P[v:, v:][np.triu_indices(o)] = P3
    return P


def blocks_of(params: ParameterSet, signature: bytes) -> Elements:
    """Return the k vectors s_i of a signature, as rows."""
    return decode(params, signature)[: params.k * params.n].reshape(params.k, params.n)


def vinegar_of(params: ParameterSet, seed: bytes, signature: bytes) -> list[bytes]:
    """Return the encoding of each vinegar vector v_i = s_i - O x_i of a signature."""
    v, o = params.v, params.o
    stream = hashlib.shake_256(seed).digest(PUBLIC_SEED_BYTES + params.o_bytes)
    O = decode(params, stream[PUBLIC_SEED_BYTES:])[: v * o]
    columns = O.reshape(o, v) if params.oil_by_columns else O.reshape(v, o).T
    s = blocks_of(params, signature)
    return [encode(params, s_i[:v] ^ combine(params.q, s_i[v:], columns)) for s_i in s]


def pairings(q: int, P: Elements, s: Elements) -> Elements:
    """Return the k x k x m array of s_i^T P s_j."""
    rows = [combine(q, s_i, P) for s_i in s]
    return np.array([[combine(q, s_j, row) for s_j in s] for row in rows])


def hashed_message(params: ParameterSet, message: bytes) -> bytes:
    """Return what is hashed with the salt: the message's digest, or the message itself."""
    return (
        hashlib.shake_256(message).digest(params.digest_bytes) if params.digest_bytes else message
    )


def target(params: ParameterSet, message: bytes, salt: bytes) -> tuple[bytes, bytes]:
    """Return the encoding of t, and the AES key and IV of a linear term."""
    size = params.vector_bytes(params.m)
    stream = hashlib.shake_256(hashed_message(params, message) + salt).digest(size + 32)
    return stream[:size], stream[size:]


def residue(params: ParameterSet, u: Elements, message: bytes, signature: bytes) -> int:
    """Return P*(s) - t before it is reduced mod f(z), given the signature's pairings `u`.

    The signature is valid if f(z) divides this. It is packed with the constant term lowest.
    """
    width = params.q.bit_length() - 1
    t, key_and_iv = target(params, message, signature[-params.salt_bytes :])
    terms = [(0, t)]
    exponents = params.whipping_exponents
    terms += [(exponents[i][j], encode(params, u[i, j])) for i, j in np.ndindex(u.shape[:2])]
    if params.revision.linear_term:
        Lambda = _linear_term(params, key_and_iv)
        for row, s_i in zip(exponents, blocks_of(params, signature), strict=True):
            terms.append((row[0], encode(params, combine(params.q, s_i, Lambda))))
    total = 0
    for exponent, coefficients in terms:
        total ^= int.from_bytes(coefficients, "little") << width * exponent
    return total


def _linear_term(params: ParameterSet, key_and_iv: bytes) -> Elements:
    size, iv = params.n * params.vector_bytes(params.m), int.from_bytes(key_and_iv[16:])
    counters = b"".join((iv ^ block).to_bytes(16) for block in range(-(-size // 16)))
    stream = AES.new(key_and_iv[:16], AES.MODE_ECB).encrypt(counters)
    return decode(params, stream[:size]).reshape(params.n, params.m)


@cache
def _doubles(q: int) -> Elements:
    """Each element times x."""
    return np.array([a << 1 ^ (MODULI[q] if 2 * a >= q else 0) for a in range(q)], np.uint8)
