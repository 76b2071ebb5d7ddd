"""The keys of UOV's round 1, whose public seed was drawn apart from the secret seed.

O was then all of SHAKE256(seed), and a compact secret key held both seeds. Signing and verifying
have not changed, so a later round's signer does those. The source is pqov before commit 3550b1e.
"""

import hashlib

from mayolab.kat.records import SignerFor
from mayolab.kat.vectors import Lengths, Vector
from mayolab.params import ParameterSet
from mayolab.params.revisions import DEFAULT_LABEL
from mayolab.params.sets import PUBLIC_SEED_BYTES


def signing_set(params: ParameterSet) -> ParameterSet:
    """Return the set whose signer signs and verifies for this one: itself, in a later round."""
    if not params.revision.draws_public_seed:
        return params
    return params.with_revision(params.revisions[DEFAULT_LABEL])


def first_round_of(params: ParameterSet, vector: Vector) -> ParameterSet | None:
    """Return the set in round 1, if the vector's secret key has that round's form."""
    revision = next((each for each in params.revisions.values() if each.draws_public_seed), None)
    if revision is None or vector.sk is None or vector.lengths != lengths_in_first_round(params):
        return None
    if params.stores_expanded_secret_key:
        seed, rest = vector.sk[: params.seed_bytes], vector.sk[params.seed_bytes :]
        if not rest.startswith(hashlib.shake_256(seed).digest(params.o_bytes)):
            return None
    return params.with_revision(revision)


def lengths_in_first_round(params: ParameterSet) -> Lengths:
    extra = 0 if params.stores_expanded_secret_key else PUBLIC_SEED_BYTES
    return Lengths.of(params)._replace(secret_key=params.sizes.secret_key + extra)


def describe(params: ParameterSet) -> str:
    sign = (
        "O is hashed from the seed without a public seed before it"
        if params.stores_expanded_secret_key
        else f"a {lengths_in_first_round(params).secret_key}-byte secret key holds both seeds"
    )
    return f"{params.title}'s round {params.round}, in which {sign}"


def stored_seeds(params: ParameterSet, vector: Vector) -> tuple[bytes, bytes | None]:
    """Return the secret seed and, unless both keys are expanded, the public one.

    Programs differ on which seed a compact secret key has first, so the public key decides.
    """
    pk, sk = vector.pk or b"", vector.sk or b""
    if params.stores_expanded_secret_key:
        public_seed = None if params.stores_expanded_public_key else pk[:PUBLIC_SEED_BYTES]
        return sk[: params.seed_bytes], public_seed
    if sk[params.seed_bytes :] == pk[:PUBLIC_SEED_BYTES]:
        return sk[: params.seed_bytes], sk[params.seed_bytes :]
    return sk[PUBLIC_SEED_BYTES:], sk[:PUBLIC_SEED_BYTES]


def derive_keys(
    params: ParameterSet, seed: bytes, public_seed: bytes | None, pk: bytes, signer_for: SignerFor
) -> tuple[bytes, bytes]:
    """Return the public key and the expanded secret key. Without a seed, `pk` gives P1 and P2."""
    import numpy as np

    from mayolab.kat.algebra import combine, decode, decode_matrix, encode, expand_public_seed

    q, v, o = params.q, params.v, params.o
    if public_seed is None:
        P1_P2 = pk[: -params.p3_bytes]
    else:
        P1_P2 = expand_public_seed(signing_set(params), public_seed, signer_for)
    P = decode_matrix(params, P1_P2 + bytes(params.p3_bytes))
    O_bytes = hashlib.shake_256(seed).digest(params.o_bytes)
    columns = decode(params, O_bytes)[: v * o].reshape(o, v)
    P1, P1_transposed = P[:v, :v].copy(), P[:v, :v].swapaxes(0, 1).copy()
    # W = P1 O + P2, so that P3 = Upper(O^T W) and L = W + P1^T O.
    W = np.stack([combine(q, column, P1_transposed) for column in columns], axis=1) ^ P[:v, v:]
    L = np.stack([combine(q, column, P1) for column in columns], axis=1) ^ W
    M = np.array([combine(q, column, W) for column in columns])
    upper = M ^ M.swapaxes(0, 1)
    upper[np.diag_indices(o)] = M[np.diag_indices(o)]
    start = P1_P2 if params.stores_expanded_public_key else public_seed or b""
    public_key = start + encode(params, upper[np.triu_indices(o)])
    return public_key, seed + O_bytes + P1_P2[: params.p1_bytes] + encode(params, L)
