"""Choose a back end by name."""

from pkgutil import resolve_name

from mayolab._errors import unknown
from mayolab._signer import Signer
from mayolab.c_bridge.targets import TARGETS, resolve_target
from mayolab.params import SetLike, parameter_set

# The back ends that are not C targets, each with the callable that makes its signer from a set.
HARDWARE_BACKENDS = {"rtl": "mayolab.hardware.simulator:rtl_signer"}
OTHER_BACKENDS = {"sage": "mayolab.scheme.signer:SageSigner", **HARDWARE_BACKENDS}
BACKENDS = ("auto", *OTHER_BACKENDS, *TARGETS)


def signer(params: SetLike, backend: str = "auto") -> Signer:
    """Return a signer for a parameter set. `auto` is the fastest C target that this CPU runs.

    >>> mayo = signer("MAYO1")
    >>> public_key, secret_key = mayo.keygen()
    >>> mayo.verify(public_key, b"hello", mayo.sign(secret_key, b"hello"))
    True
    """
    if backend not in (*BACKENDS, *TARGETS):
        raise unknown("back end", str(backend), BACKENDS)
    if backend in OTHER_BACKENDS:
        other: Signer = resolve_name(OTHER_BACKENDS[backend])(parameter_set(params))
        return other
    from mayolab.c_bridge.signer import c_signer

    return c_signer(parameter_set(params), resolve_target(backend))
