"""MAYO's signing and verification, for every round. Numbers are the round-2 specification's.

Algorithms 4 to 6 are in keys.py; Algorithms 9 and 10, the NIST API, are the `sign_attached` and
`open` of every signer.
"""

from itertools import combinations_with_replacement

from mayolab.params import MayoParameters
from mayolab.params.sets import SIGNING_ATTEMPTS
from mayolab.scheme.encoding import decode_matrix, decode_vec, split
from mayolab.scheme.keys import decode_epk, decode_esk
from mayolab.scheme.oil import attempts_exhausted, sample_solution
from mayolab.scheme.sagemath import Matrix, Vector, sage
from mayolab.scheme.signatures import Observer, decode_signature, encode_signature, unobserved
from mayolab.scheme.symmetric import aes_128_ctr, shake256
from mayolab.scheme.whipping import whipping_of


def sign(
    params: MayoParameters, esk: bytes, message: bytes, R: bytes, observe: Observer = unobserved
) -> bytes:
    """Algorithm 7, Sign. The lines on Lambda, the linear term, are round 3's addition."""
    m, v, o, k = params.m, params.v, params.o, params.k
    E = whipping_of(params).E  # E[i][j] is the specification's E^l at the pair (i, j).

    # Lines 2 to 5: decode esk.
    seed_sk, O, P1, L = decode_esk(params, esk)

    # Lines 8 to 11: hash the message, and derive the salt and t.
    digest = shake256(message, params.digest_bytes)
    salt = shake256(digest + R + seed_sk, params.salt_bytes)
    observe(digest=digest, R=R, salt=salt)
    t, Lambda = derive_target(params, digest, salt, observe)

    for ctr in range(SIGNING_ATTEMPTS):
        # Lines 16 to 19: derive r and the v_i, which are the rows of V.
        lengths = [params.vector_bytes(v)] * k
        hashed = digest + salt + seed_sk + bytes([ctr])
        *v_bytes, r_bytes = split(
            shake256(hashed, sum(lengths) + params.vector_bytes(k * o)), *lengths
        )
        V = sage.matrix([decode_vec(params, v, v_i) for v_i in v_bytes])
        r = decode_vec(params, k * o, r_bytes)

        # Lines 22 to 35: build Ax = y. A is kept as k blocks of o columns.
        field, V_L = V.base_ring(), [V * L_a for L_a in L]
        V_P1_V = [V * P1_a * V.transpose() for P1_a in P1]
        M = [sage.matrix(field, [V_L_a[i, :].list() for V_L_a in V_L]) for i in range(k)]
        blocks, y = [sage.matrix(field, m, o)] * k, t.column()
        for i, j in combinations_with_replacement(range(k), 2):
            u = [U[i, i] if i == j else U[i, j] + U[j, i] for U in V_P1_V]
            y -= E[i][j] * sage.matrix(field, m, 1, u)
            blocks[i] = blocks[i] + E[i][j] * M[j]
            if i != j:
                blocks[j] = blocks[j] + E[i][j] * M[i]
        if Lambda is not None:
            for i in range(k):
                y -= E[i][0] * (Lambda[:, :v] * V[i, :].transpose())
                blocks[i] = blocks[i] + E[i][0] * (Lambda[:, :v] * O + Lambda[:, v:])
        A, y = sage.block_matrix([blocks], subdivide=False), y.column(0)

        # Try to solve the system. Line 45: s_i is (v_i + O x_i) || x_i.
        x = sample_solution(A, y, r)
        observe(ctr=ctr, v=V.rows(), r=r, A_column=A.columns(), y=y, x=x)
        if x is not None:
            X = sage.matrix(field, k, o, x.list())
            return encode_signature(params, (V + X * O.transpose()).augment(X), salt)
    raise attempts_exhausted()


def verify(params: MayoParameters, epk: bytes, message: bytes, signature: bytes) -> bool:
    """Algorithm 8, Verify."""
    decoded = decode_signature(params, signature)
    if decoded is None:
        return False
    s, salt = decoded
    t, Lambda = derive_target(params, shake256(message, params.digest_bytes), salt)
    y = whipping_of(params).evaluate(decode_epk(params, epk), s, Lambda)
    return bool(y == t)


def derive_target(
    params: MayoParameters, digest: bytes, salt: bytes, observe: Observer = unobserved
) -> tuple[Vector, Matrix | None]:
    """Return t (Algorithm 7, line 11) and, in round 3, the m x n matrix of the linear term."""
    t_bytes = params.vector_bytes(params.m)
    encoded_t, key, iv = split(shake256(digest + salt, t_bytes + 32), t_bytes, 16)
    t = decode_vec(params, params.m, encoded_t)
    observe(t=t)
    if not params.revision.linear_term:
        return t, None
    lambdas = aes_128_ctr(key, params.n * t_bytes, iv)
    observe(aes_key_iv=key + iv, Lambda=lambdas)
    return t, decode_matrix(params, params.n, params.m, lambdas).transpose()
