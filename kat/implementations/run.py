"""Run the checks on a shared library or on a program."""

import os
import shlex
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cache
from pathlib import Path

from mayolab._errors import InputError, shorten
from mayolab._progress import Progress
from mayolab.c_bridge.foreign.child import Child
from mayolab.c_bridge.foreign.implementation import Implementation, implementations
from mayolab.c_bridge.foreign.process import DEFAULT_TIMEOUT_SECONDS
from mayolab.c_bridge.foreign.program import Program
from mayolab.c_bridge.foreign.symbols import read_library
from mayolab.kat.implementations.cases import Cases
from mayolab.kat.implementations.checks import CommonChecks
from mayolab.kat.implementations.findings import (
    CALL_FAULTS,
    FAIL,
    PASS,
    SKIPPED,
    Finding,
    Findings,
    Foreign,
)
from mayolab.kat.implementations.identity import Identity, identify, take_sample, wrong_sizes
from mayolab.kat.implementations.memory_checks import GUARDED, MemoryChecks
from mayolab.kat.implementations.session import Session
from mayolab.kat.records import NIST_RECORDS, Request, SignerFor, nist_requests
from mayolab.kat.vectors import Vector
from mayolab.params import ParameterSet, SetLike, parameter_set

_MAX_TIMEOUT_SECONDS = 86_400
# Odd, so that a sample meets every bit of a byte.
_QUICK_STEP = 17


def check_library(
    path: str | os.PathLike[str],
    signer_for: SignerFor,
    params: SetLike | None = None,
    *,
    count: int = NIST_RECORDS,
    timeout_seconds: float = DEFAULT_TIMEOUT_SECONDS,
    quick: bool = False,
    progress: Progress = iter,
) -> Findings:
    """Check every MAYO and UOV implementation in a shared library, or those of the set `params`.

    `signer_for` maps a set to the signer to compare with, as `mayolab.signer` does. `count` is the
    number of NIST's records, and `timeout_seconds` the limit on one call. `quick` tries a sample
    of the longest runs of cases. A file that cannot be called raises InputError.
    """
    run = _Run.prepare(signer_for, params, count, timeout_seconds, quick, progress)
    file = read_library(Path(path))
    sizes = run.expected.sizes if run.expected else None
    largest_key_bytes = max(sizes.public_key, sizes.secret_key) if sizes else 0
    with Child(file.randomness_symbols, timeout_seconds) as child:
        try:
            found = implementations(child, file, largest_key_bytes)
        except CALL_FAULTS as fault:
            failure = Finding(Path(path).name, None, "load", FAIL, 1, str(fault))
            return Findings(str(path), (failure,))
        return Findings(str(path), tuple(run.check(found)))


def check_command(
    command: str | Sequence[str | os.PathLike[str]],
    signer_for: SignerFor,
    params: SetLike,
    *,
    count: int = NIST_RECORDS,
    timeout_seconds: float = DEFAULT_TIMEOUT_SECONDS,
    quick: bool = False,
    progress: Progress = iter,
) -> Findings:
    """Check a program that speaks the line protocol. The arguments are as for `check_library`.

    Text is split into words as a shell would split it, but no shell runs it.
    """
    run = _Run.prepare(signer_for, parameter_set(params), count, timeout_seconds, quick, progress)
    assert run.expected is not None
    words = _split(command) if isinstance(command, str) else [os.fspath(w) for w in command]
    with Program(words, run.expected, timeout_seconds) as program:
        return Findings(shlex.join(words), tuple(run.check([program])))


def _split(command: str) -> list[str]:
    lexer = shlex.shlex(command, posix=True)
    lexer.whitespace_split, lexer.commenters = True, ""
    # On Windows a backslash separates folders.
    lexer.escape = "\\" if os.name == "posix" else ""
    try:
        return list(lexer)
    except ValueError as error:
        raise InputError(f"cannot split the command {shorten(command)}: {error}") from None


@dataclass(frozen=True)
class _Run:
    signer_for: SignerFor
    expected: ParameterSet | None
    requests: Sequence[Request]
    is_quick: bool
    progress: Progress

    @classmethod
    def prepare(
        cls,
        signer_for: SignerFor,
        params: SetLike | None,
        count: int,
        timeout_seconds: float,
        quick: bool,
        progress: Progress,
    ) -> "_Run":
        if not 0 < timeout_seconds <= _MAX_TIMEOUT_SECONDS:
            raise InputError(
                f"--timeout must be above 0 and at most {_MAX_TIMEOUT_SECONDS} seconds"
            )
        expected = None if params is None else parameter_set(params)
        if expected is not None:
            expected.require_signable()
        return cls(cache(signer_for), expected, list(nist_requests(count)), quick, progress)

    def check(self, candidates: Sequence[Foreign]) -> Iterator[Finding]:
        identities = self._identify(candidates)
        for foreign, identity in identities.items():
            name = identity.params.name if identity.params else None
            cases = int(identity.result != SKIPPED)
            yield Finding(foreign.label, name, "identity", identity.result, cases, identity.detail)
            if identity.params is not None:
                yield from self._check_one(foreign, identity.params)

    def _identify(self, candidates: Sequence[Foreign]) -> dict[Foreign, Identity]:
        """If a set is expected, those of a library's implementations that have others drop out."""
        expected = self.expected
        samples: dict[Foreign, Vector] = {}
        failed: dict[Foreign, Identity] = {}
        for foreign in candidates:
            try:
                ours = (
                    self.signer_for(expected) if expected and isinstance(foreign, Program) else None
                )
                samples[foreign] = take_sample(foreign, ours)
            except CALL_FAULTS as fault:
                failed[foreign] = Identity(FAIL, str(fault))
        if expected is not None and len(samples) > 1:
            fitting = {f: s for f, s in samples.items() if s.lengths.fit(expected)}
            if not fitting:
                return failed | {f: wrong_sizes(sample, expected) for f, sample in samples.items()}
            samples = fitting
        found = {foreign: self._identity(foreign, sample) for foreign, sample in samples.items()}
        if expected is not None and any(each.result == PASS for each in found.values()):
            # One that is faulty, and not merely of another set, still has the set and is kept.
            found = {foreign: each for foreign, each in found.items() if each.params is not None}
        if not failed and all(each.result == SKIPPED for each in found.values()):
            foreign, identity = next(iter(found.items()))
            advice = "give its numbers with --set n=..,m=..,o=..,k=.."
            raise InputError(f"{foreign.label}: {identity.detail}; {advice}")
        return failed | found

    def _identity(self, foreign: Foreign, sample: Vector) -> Identity:
        try:
            identity = identify(foreign, sample, self.signer_for, self.expected)
        except CALL_FAULTS as fault:
            return Identity(FAIL, str(fault))
        return identity or Identity(SKIPPED, f"no set was found that has {sample.lengths}")

    def _check_one(self, foreign: Foreign, params: ParameterSet) -> Iterator[Finding]:
        ours = self.signer_for(params)
        cases = Cases(ours, _QUICK_STEP if self.is_quick else 1)
        session = Session(foreign, ours, cases, self.progress)
        if isinstance(foreign, Implementation):
            foreign.layout = GUARDED
        yield from CommonChecks(session, self.signer_for, self.requests, self.is_quick).run()
        if isinstance(foreign, Implementation):
            yield from MemoryChecks(session, foreign, self.is_quick).run()
