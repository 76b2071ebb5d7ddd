"""Write params.h, the only C that differs between parameter sets."""

from collections.abc import Iterable

from mayolab._errors import InputError, unknown
from mayolab.c_bridge.targets import TARGETS, Target
from mayolab.params import ParameterSet
from mayolab.params.polynomial import reduction_tail
from mayolab.params.sets import PUBLIC_SEED_BYTES

ARITHMETICS = ("nibble", "bitsliced")
# MAYOLAB_EXPANDED_* in kernels/mayolab.h.
EXPANDED_PK, EXPANDED_SK = 1, 2


def key_format(params: ParameterSet) -> int:
    """The `format` argument for the set's own keys. One build serves all formats."""
    return (
        EXPANDED_PK * params.stores_expanded_public_key
        + EXPANDED_SK * params.stores_expanded_secret_key
    )


def params_header(params: ParameterSet, target: Target, arithmetic: str = "nibble") -> str:
    """Return params.h. It holds numbers and the target's header name, and no text of a user's."""
    params.require_signable()
    if arithmetic not in ARITHMETICS:
        raise unknown("arithmetic", arithmetic, ARITHMETICS)
    if arithmetic == "bitsliced" and not (
        target.bitsliced_arithmetic and params.revision.bitsliced
    ):
        able = ", ".join(name for name, each in TARGETS.items() if each.bitsliced_arithmetic)
        raise InputError(
            "bitsliced arithmetic needs round 1's bitsliced keys, as in MAYO1-r1, "
            f"and one of the back ends {able}"
        )
    constants = {
        "MAYOLAB_TARGET": f'"{target.header}"',
        "BITSLICED_ARITHMETIC": int(arithmetic == "bitsliced"),
        **{f"PARAM_{name.upper()}": getattr(params, name) for name in "nmok"},
        "FIELD_BITS": params.q.bit_length() - 1,
        "PARAM_EXPONENTS": _braced(map(_braced, params.whipping_exponents)),
        "PARAM_TAIL": _braced(reduction_tail(params) if params.is_whipped else [0]),
        "BITSLICED_KEYS": int(params.revision.bitsliced),
        "LINEAR_TERM": int(params.revision.linear_term),
        "AES_ROUNDS": params.aes_rounds,
        "DIGEST_BYTES": params.digest_bytes,
        "SEED_BYTES": params.seed_bytes,
        "PUBLIC_SEED_BYTES": PUBLIC_SEED_BYTES,
        "SALT_BYTES": params.salt_bytes,
        "O_BYTES": params.o_bytes,
        "P1_BYTES": params.p1_bytes,
        "P2_BYTES": params.p2_bytes,
        "P3_BYTES": params.p3_bytes,
        "COMPACT_PK_BYTES": params.sizes.compact_public_key,
        "EXPANDED_PK_BYTES": params.sizes.expanded_public_key,
        "EXPANDED_SK_BYTES": params.sizes.expanded_secret_key,
        "SIGNATURE_BYTES": params.sizes.signature,
    }
    lines = ["/* Written by mayolab. */", "#ifndef MAYOLAB_PARAMS_H", "#define MAYOLAB_PARAMS_H"]
    lines += [f"#define {name} {value}" for name, value in constants.items()]
    return "\n".join([*lines, "#endif", ""])


def _braced(values: Iterable[object]) -> str:
    return "{" + ", ".join(map(str, values)) + "}"
