"""Verdicts as JUnit XML, which CI services show as test results."""

from collections.abc import Iterable
from typing import Any

from junitparser import Error, Failure, JUnitXml, Skipped, TestCase, TestSuite

from mayolab.report.kat import JUnitCase

# JUnit has no warning, so that passes, with its text as output.
_RESULTS = {"fail": Failure, "error": Error, "skipped": Skipped}


def junit_xml(cases: Iterable[JUnitCase]) -> bytes:
    suites: dict[str, TestSuite] = {}
    for given in cases:
        suite, name, result, detail = map(_legal, given)
        case = TestCase(name, classname=suite)
        if result in _RESULTS:
            outcome = _RESULTS[result](detail.partition("\n")[0])
            outcome.text = detail
            case.result = [outcome]
        elif detail:
            case.system_out = "warning: " * (result == "warning") + detail
        suites.setdefault(suite, TestSuite(suite)).add_testcase(case)
    document: Any = JUnitXml("mayolab kat check")
    for each in suites.values():
        document.add_testsuite(each)
    document.update_statistics()
    return b'<?xml version="1.0" encoding="utf-8"?>\n' + bytes(document.tostring()) + b"\n"


def _legal(text: str) -> str:
    """XML cannot hold control characters or lone surrogates, even escaped."""
    return "".join(c if c.isprintable() or c == "\n" else "\ufffd" for c in text)
