"""A native build must not use AES instructions on a core that lacks them."""

import pytest

from mayolab.c_bridge import targets


@pytest.mark.parametrize(
    ("machine", "features", "flags"),
    [
        ("aarch64", "fp asimd evtstrm crc32 cpuid", ()),
        ("aarch64", "", ()),
        ("aarch64", "fp asimd aes pmull sha1 sha2", ("-march=armv8-a+crypto",)),
        ("x86_64", "sse2", ("-march=armv8-a+crypto",)),
    ],
)
def test_flags_follow_the_cores_features(machine, features, flags, monkeypatch):
    monkeypatch.setattr(targets, "host_machine", lambda: machine)
    monkeypatch.setattr(targets, "cpu_features", lambda: frozenset(features.split()))
    assert targets._neon_flags() == flags
