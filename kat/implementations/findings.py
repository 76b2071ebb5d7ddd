"""The outcome of each check on an implementation."""

from collections.abc import Sequence
from dataclasses import dataclass

from mayolab.c_bridge.foreign.implementation import Implementation
from mayolab.c_bridge.foreign.program import Program

PASS, FAIL, WARNING, SKIPPED = "pass", "fail", "warning", "skipped"
# What a call raises when the code that it runs crashes, misbehaves or hangs.
CALL_FAULTS = (ChildProcessError, TimeoutError)

Foreign = Implementation | Program
# A check's result and its detail.
CheckOutcome = tuple[str, str]


class DisagreementError(Exception):
    """The implementation does not do what mayolab's does."""


@dataclass(frozen=True)
class Finding:
    """The outcome of one check. `cases` counts the comparisons that were made."""

    implementation: str
    set: str | None
    check: str
    result: str
    cases: int
    detail: str


@dataclass(frozen=True)
class Findings:
    """Every finding about a library or a program. It has passed unless a check failed."""

    subject: str
    findings: tuple[Finding, ...]

    @property
    def passed(self) -> bool:
        return all(finding.result != FAIL for finding in self.findings)


def summary(faults: Sequence[str], shown: int = 3) -> str:
    more = f"; and {len(faults) - shown:,} more" if len(faults) > shown else ""
    return "it " + "; ".join(faults[:shown]) + more
