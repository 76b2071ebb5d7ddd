"""`mayolab kat check --library`: joins the foreign library, our signer and the checks."""

from functools import cache, partial
from pathlib import Path

from mayolab._errors import InputError
from mayolab._progress import on_terminal
from mayolab.cli.common import exit_unless, show
from mayolab.params import ParameterSet

_MAX_TIMEOUT_SECONDS = 86_400


def check_library(
    path: Path,
    params: ParameterSet | None,
    backend: str,
    output_format: str,
    count: int | None = None,
    timeout_seconds: float | None = None,
) -> None:
    """Print the findings, and exit with status 1 if a check failed."""
    from mayolab._backends import signer
    from mayolab.c_bridge.foreign.child import DEFAULT_TIMEOUT_SECONDS, Child
    from mayolab.c_bridge.foreign.implementation import implementations
    from mayolab.c_bridge.foreign.symbols import read_library
    from mayolab.kat.library_check import FAIL, Finding, check_implementations
    from mayolab.report.library import library_result

    timeout = DEFAULT_TIMEOUT_SECONDS if timeout_seconds is None else timeout_seconds
    if not 0 < timeout <= _MAX_TIMEOUT_SECONDS:
        raise InputError(f"--timeout must be above 0 and at most {_MAX_TIMEOUT_SECONDS} seconds")
    if params is not None:
        params.require_signable()
    file = read_library(path)
    largest_key_bytes = max(params.sizes.public_key, params.sizes.secret_key) if params else 0
    signer_for = cache(partial(signer, backend=backend))
    with Child(file.randomness_symbols, timeout) as child:
        try:
            found = implementations(child, file, largest_key_bytes)
        except (ChildProcessError, TimeoutError) as fault:
            findings = [Finding(path.name, None, "load", FAIL, 1, str(fault))]
        else:
            checks = check_implementations(
                found, signer_for, params, 100 if count is None else count
            )
            findings = list(on_terminal(checks, "checks"))
    show(library_result(path, findings), output_format)
    exit_unless(all(finding.result != FAIL for finding in findings))
