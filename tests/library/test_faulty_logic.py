"""Ports with one fault of logic each, in both schemes. They run in this process, to be quick."""

import hashlib
from functools import cache
from itertools import count

import numpy as np
import pytest

from mayolab.c_bridge.foreign.program import Program
from mayolab.kat import algebra
from mayolab.kat.attempts import AttemptCounter
from mayolab.kat.implementations import run
from mayolab.params.polynomial import remainder_mod_f
from support.backends import portable
from support.toy_sets import TOY_MAYO, TOY_UOV

signer_for = cache(portable)


class Sound(Program):
    """A right port. With `draws_its_own`, it ignores the seed and randomness of a request."""

    draws_its_own = False

    def __init__(self, _command, params, _timeout):
        super().__init__(["true"], params, 1)
        self.ours, self.params, self.memory, self._own = signer_for(params), params, {}, count()

    def draw(self, size):
        given = self._draw(size)
        own = hashlib.shake_256(b"%d" % next(self._own)).digest(size)
        return own if self.draws_its_own else given

    def keypair(self):
        return self.ours.keygen(self.draw(self.params.seed_bytes))

    def sign_detached(self, key, message):
        return self.ours.sign(key, message, self.draw(self.params.salt_bytes))

    def verify(self, key, message, signature):
        return self.ours.verify(key, message, signature)


class OwnComparison(Sound):
    """Computes P*(s) and t, and leaves their comparison to `is_equal`."""

    def verify(self, key, message, signature):
        params = self.params
        if len(signature) != params.sizes.signature or super().verify(key, message, signature):
            return len(signature) == params.sizes.signature
        s, P = algebra.blocks_of(params, signature), algebra.public_matrix(params, key, signer_for)
        miss = algebra.residue(params, algebra.pairings(params.q, P, s), message, signature)
        miss = remainder_mod_f(params, miss) if params.is_whipped else miss
        t = algebra.target(params, message, signature[-params.salt_bytes :])[0]
        y = (miss ^ int.from_bytes(t, "little")).to_bytes(len(t), "little")
        return miss != 0 and self.is_equal(y, t)


class SkipsOneBitOfOneEquation(OwnComparison):
    def is_equal(self, y, t):
        return y[:5] + y[6:] == t[:5] + t[6:] and y[5] & 127 == t[5] & 127


class ComparesAsStrings(OwnComparison):
    def is_equal(self, y, t):
        return y.partition(b"\0")[0] == t.partition(b"\0")[0]


class ComparesChecksums(OwnComparison):
    def is_equal(self, y, t):
        return not np.bitwise_xor.reduce(np.frombuffer(y + t, np.uint8))


class PadsShortSignatures(Sound):
    def verify(self, key, message, signature):
        return super().verify(key, message, signature.ljust(self.params.sizes.signature, b"\0"))


class ComparesLengthsAsBytes(Sound):
    def verify(self, key, message, signature):
        size = self.params.sizes.signature
        return (len(signature) - size) % 256 == 0 and super().verify(key, message, signature[:size])


class KeepsKeysByTheirEnds(Sound):
    def verify(self, key, message, signature):
        return super().verify(self.memory.setdefault(key[:32] + key[-32:], key), message, signature)


class RemembersValidSignatures(Sound):
    def verify(self, key, message, signature):
        if super().verify(key, message, signature):
            self.memory = {(key, signature): True}
        return self.memory.get((key, signature), False)


class RejectsAfterARejection(Sound):
    def verify(self, key, message, signature):
        is_stuck = self.memory.get("stuck")
        self.memory["stuck"] = not super().verify(key, message, signature)
        return not (is_stuck or self.memory["stuck"])


class AcceptsAtOneLength(Sound):
    def verify(self, key, message, signature):
        return len(message) == 203 or super().verify(key, message, signature)


class AcceptsHugeMessages(Sound):
    def verify(self, key, message, signature):
        return len(message) > 2**20 or super().verify(key, message, signature)


class AcceptsZeros(Sound):
    def verify(self, key, message, signature):
        is_blank = signature == bytes(self.params.sizes.signature)
        return is_blank or super().verify(key, message, signature)


class StripsALineFeed(Sound):
    """Tries again without the last byte, as one does who fears a stray newline."""

    def verify(self, key, message, signature):
        stripped = message.removesuffix(b"\n")
        return any(self.ours.verify(key, each, signature) for each in (message, stripped))


class AcceptsTheMessageAfterTheSignature(Sound):
    def verify(self, key, message, signature):
        stripped = signature.removesuffix(message)
        return any(self.ours.verify(key, message, each) for each in (signature, stripped))


class CountsBytesIn16Bits(Sound):
    def sign_detached(self, key, message):
        return super().sign_detached(key, message[: len(message) % 65536])


class KeepsTheLastSecretKey(Sound):
    def sign_detached(self, key, message):
        if len(message) > 200:
            key = self.memory.setdefault("key", key)
        return super().sign_detached(key, message)


class LeavesASeedByteZero(Sound):
    draws_its_own = True

    def keypair(self):
        return self.ours.keygen(self.draw(self.params.seed_bytes - 1) + b"\0")


class NeverRetries(Sound):
    draws_its_own = True

    def sign_detached(self, key, message):
        signature = super().sign_detached(key, message)
        counter = self.memory.get(key) or AttemptCounter(self.params, key[: self.params.seed_bytes])
        self.memory[key] = counter
        return signature if counter.count(message, signature) == 1 else bytes(len(signature))


class ReusesItsVinegar(Sound):
    """UOV with one fixed vinegar vector. It solves for x by Gauss-Jordan elimination."""

    draws_its_own = True

    def sign_detached(self, key, message):
        params, salt = self.params, self.draw(self.params.salt_bytes)
        v, m = params.v, params.m

        def times(scalars, terms):
            return algebra.combine(256, np.array(scalars, np.uint8), terms)

        O = algebra.decode(params, key[32 : 32 + params.o_bytes]).reshape(m, v)
        P = algebra.decode_matrix(params, key[32 + params.o_bytes :] + bytes(params.p3_bytes))
        w = np.arange(1, v + 1, dtype=np.uint8)
        wP, t = times(w, P[:v]), algebra.decode(params, algebra.target(params, message, salt)[0])
        rows = np.vstack([wP[v:], times(w, wP[:v]) ^ t]).T.copy()
        for c in range(m):
            rows[c:] = sorted(rows[c:].tolist(), key=lambda row: not row[c])
            inverse = times([rows[c, c]], np.arange(256, dtype=np.uint8)[None]).tolist().index(1)
            pivot = times([inverse], rows[c][None])
            rows = np.array([row ^ times([row[c]], pivot[None]) for row in rows])
            rows[c] = pivot
        return (w ^ times(rows[:, -1], O)).tobytes() + rows[:, -1].tobytes() + salt


# The port, a check that it fails, and what that check says.
PORTS = [
    (SkipsOneBitOfOneEquation, "changed keys", "misses only bit"),
    (ComparesAsStrings, "changed keys", "misses only bit"),
    (ComparesChecksums, "invalid at each length", "accepts"),
    (PadsShortSignatures, "signature lengths", "accepts a signature of"),
    (ComparesLengthsAsBytes, "signature lengths", "accepts a signature of"),
    (KeepsKeysByTheirEnds, "changed keys", "a public key with a bit of byte"),
    (RemembersValidSignatures, "invalid at each length", "a zero byte after the message"),
    (RejectsAfterARejection, "invalid at each length", "rejects our signature"),
    (AcceptsAtOneLength, "invalid at each length", "203-byte message"),
    (AcceptsHugeMessages, "invalid at each length", "1048577-byte message"),
    (AcceptsZeros, "invalid at each length", "a signature of zeros"),
    (StripsALineFeed, "invalid at each length", "a line feed after the message"),
    (AcceptsTheMessageAfterTheSignature, "invalid at each length", "followed by its message"),
    (CountsBytesIn16Bits, "it signs, we verify", "65536-byte message is invalid"),
    (KeepsTheLastSecretKey, "it signs, we verify", "202-byte message is invalid"),
    (LeavesASeedByteZero, "keys", "of its secret seed is always the same"),
    (NeverRetries, "it signs, we verify", "is invalid"),
]


def _cases():
    for index, (port, *expected) in enumerate(PORTS):
        for turn, description in enumerate((TOY_MAYO, TOY_UOV)):
            is_quick = turn == index % 2 and not issubclass(port, OwnComparison)
            name, marks = f"{port.__name__}-{description}", () if is_quick else pytest.mark.slow
            yield pytest.param(description, port, *expected, id=name, marks=marks)
    yield pytest.param(TOY_UOV, ReusesItsVinegar, "vinegar", "used twice", id="ReusesItsVinegar")


@pytest.fixture
def findings_of(monkeypatch):
    def invoke(port, description):
        monkeypatch.setattr(run, "Program", port)
        quick = port is ReusesItsVinegar
        return run.check_command("port", signer_for, description, count=3, quick=quick)

    return invoke


@pytest.mark.parametrize(("description", "port", "check", "words"), list(_cases()))
def test_each_fault_is_caught_and_named(findings_of, description, port, check, words):
    result = findings_of(port, description)
    failures = {each.check: each.detail for each in result.findings if each.result == "fail"}
    assert not result.passed
    assert words in failures[check]


@pytest.mark.parametrize("description", [TOY_MAYO, TOY_UOV, "n=4,m=2,o=2,k=1"])
def test_a_sound_port_passes(findings_of, description):
    assert {each.result for each in findings_of(Sound, description).findings} == {"pass"}
