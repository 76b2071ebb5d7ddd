"""Key generation and expansion: Algorithms 4 to 6 of MAYO's specification.

UOV's keys are made in the same way. It differs in the order of O's entries, and may use fewer
rounds of AES.
"""

from mayolab.params import ParameterSet
from mayolab.params.sets import PUBLIC_SEED_BYTES
from mayolab.scheme.encoding import decode_matrices, decode_matrix, encode_matrices, split
from mayolab.scheme.oil import compute_L, compute_P3
from mayolab.scheme.quadratic import QuadraticMap
from mayolab.scheme.sagemath import Matrix
from mayolab.scheme.symmetric import aes_128_ctr, shake256


def compact_key_gen(params: ParameterSet, seed_sk: bytes) -> tuple[bytes, bytes]:
    """Algorithm 4, CompactKeyGen: return (cpk, csk)."""
    seed_pk, O_bytes = expand_seed_sk(params, seed_sk)
    O = decode_O(params, O_bytes)
    P1, P2 = _decode_P1_P2(params, expand_seed_pk(params, seed_pk))
    P3 = compute_P3(P1, P2, O)
    return seed_pk + encode_matrices(params, P3, triangular=True), seed_sk


def expand_sk(params: ParameterSet, csk: bytes) -> bytes:
    """Algorithm 5, ExpandSK: return seed_sk || O || P1 || L."""
    seed_pk, O_bytes = expand_seed_sk(params, csk)
    P_bytes = expand_seed_pk(params, seed_pk)
    L = compute_L(*_decode_P1_P2(params, P_bytes), decode_O(params, O_bytes))
    return csk + O_bytes + P_bytes[: params.p1_bytes] + encode_matrices(params, L)


def expand_pk(params: ParameterSet, cpk: bytes) -> bytes:
    """Algorithm 6, ExpandPK: return P1 || P2 || P3."""
    seed_pk, P3_bytes = split(cpk, PUBLIC_SEED_BYTES)
    return expand_seed_pk(params, seed_pk) + P3_bytes


def expand_seed_sk(params: ParameterSet, seed_sk: bytes) -> tuple[bytes, bytes]:
    """Return seed_pk and the encoding of O."""
    S = shake256(seed_sk, PUBLIC_SEED_BYTES + params.o_bytes)
    return S[:PUBLIC_SEED_BYTES], S[PUBLIC_SEED_BYTES:]


def expand_seed_pk(params: ParameterSet, seed_pk: bytes) -> bytes:
    """Return the encoding of P1 and P2."""
    return aes_128_ctr(seed_pk, params.p1_bytes + params.p2_bytes, rounds=params.aes_rounds)


def decode_O(params: ParameterSet, data: bytes) -> Matrix:
    """Decode the v x o matrix O, which MAYO stores by rows and UOV by columns."""
    if params.oil_by_columns:
        return decode_matrix(params, params.o, params.v, data).transpose()
    return decode_matrix(params, params.v, params.o, data)


def decode_esk(
    params: ParameterSet, esk: bytes
) -> tuple[bytes, Matrix, list[Matrix], list[Matrix]]:
    """Return seed_sk, O, P1 and L (Algorithm 7, lines 2 to 5)."""
    seed_sk, O_bytes, matrices = split(esk, params.seed_bytes, params.o_bytes)
    P1, L = _decode_P1_P2(params, matrices)  # L has the shape of P2.
    return seed_sk, decode_O(params, O_bytes), P1, L


def decode_epk(params: ParameterSet, epk: bytes) -> QuadraticMap:
    """Return the public map (Algorithm 8, lines 2 to 7)."""
    P_bytes, P3_bytes = split(epk, params.p1_bytes + params.p2_bytes)
    P3 = decode_matrices(params, params.o, params.o, P3_bytes, triangular=True)
    return QuadraticMap.from_blocks(*_decode_P1_P2(params, P_bytes), P3)


def _decode_P1_P2(params: ParameterSet, data: bytes) -> tuple[list[Matrix], list[Matrix]]:
    P1_bytes, P2_bytes = split(data, params.p1_bytes)
    return (
        decode_matrices(params, params.v, params.v, P1_bytes, triangular=True),
        decode_matrices(params, params.v, params.o, P2_bytes),
    )
