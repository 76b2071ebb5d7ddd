"""Signers for tests, on every back end."""

from functools import cache, partial

import pytest

import mayolab
from mayolab import MissingDependencyError
from mayolab._backends import OTHER_BACKENDS
from mayolab.c_bridge.targets import TARGETS

BACKENDS = (*OTHER_BACKENDS, *TARGETS)
# The targets that are never emulated. Tests skip those that this processor cannot run.
NATIVE = tuple(name for name, target in TARGETS.items() if not target.core)
# Sets that a back end documents it cannot run, as back end -> predicate on the set.
UNSUPPORTED = {"rtl": lambda params: params.stores_expanded_secret_key}
# Back ends that take most of a minute to build for a set of full size.
SLOW_TO_BUILD = ("rtl",)

_signer = cache(mayolab.signer)
# For tests in which the back end is beside the point: this one is the quickest to compile.
portable = partial(mayolab.signer, backend="portable")


def signer_or_skip(description, backend):
    """Skip only for a missing CPU feature, compiler or extra: any other error is a failure."""
    try:
        return _signer(mayolab.parameter_set(description), backend)
    except MissingDependencyError as error:
        pytest.skip(str(error))


def expanding_signer_or_skip(description, backend):
    signer = signer_or_skip(description, backend)
    if not signer.expands_keys:
        pytest.skip(f"the {backend} back end has no expanded keys")
    return signer


def matrix(sets, quick):
    """Parameters (backend, description); those for which `quick` is false are marked slow."""
    return pytest.mark.parametrize(
        ("backend", "description"),
        [
            pytest.param(backend, each, marks=() if quick(backend, each) else pytest.mark.slow)
            for each in sets
            for backend in BACKENDS
            if not UNSUPPORTED.get(backend, lambda _: False)(mayolab.parameter_set(each))
        ],
    )
