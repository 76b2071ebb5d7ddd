"""UOV's signing and verification, with the bytes of the NIST submission. Keys are in keys.py."""

from mayolab.params import UovParameters
from mayolab.params.sets import SIGNING_ATTEMPTS
from mayolab.scheme.encoding import decode_matrix, decode_vec
from mayolab.scheme.keys import decode_epk, decode_esk
from mayolab.scheme.oil import Trapdoor, attempts_exhausted, sample_solution
from mayolab.scheme.sagemath import Vector
from mayolab.scheme.signatures import Observer, decode_signature, encode_signature, unobserved
from mayolab.scheme.symmetric import shake256
from mayolab.scheme.whipping import whipping_of


def sign(
    params: UovParameters, esk: bytes, message: bytes, salt: bytes, observe: Observer = unobserved
) -> bytes:
    """UOV.Sign: fix the vinegar, and solve the square linear system that is left."""
    seed_sk, O, P1, L = decode_esk(params, esk)
    trapdoor = Trapdoor.from_secret_key(O, P1, L)
    t = derive_target(params, message, salt)
    observe(salt=salt, t=t)

    for ctr in range(SIGNING_ATTEMPTS):
        stream = shake256(message + salt + seed_sk + bytes([ctr]), params.vector_bytes(params.v))
        V = decode_matrix(params, 1, params.v, stream)
        A, y = trapdoor.linear_system(whipping_of(params), V, t)
        x = sample_solution(A, y, r=0 * y)  # A is square, so r has no choice to make.
        observe(ctr=ctr, v=V.rows(), A_column=A.columns(), y=y, x=x)
        if x is not None:
            return encode_signature(params, trapdoor.assemble(V, x), salt)
    raise attempts_exhausted()


def verify(params: UovParameters, epk: bytes, message: bytes, signature: bytes) -> bool:
    """UOV.Verify: check that P(s) = t."""
    decoded = decode_signature(params, signature)
    if decoded is None:
        return False
    s, salt = decoded
    return bool(decode_epk(params, epk)(s.row(0)) == derive_target(params, message, salt))


def derive_target(params: UovParameters, message: bytes, salt: bytes) -> Vector:
    """Return t, the hash of the message and the salt."""
    return decode_vec(params, params.m, shake256(message + salt, params.vector_bytes(params.m)))
