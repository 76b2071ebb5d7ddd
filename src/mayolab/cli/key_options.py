"""What `keygen`, `sign` and `verify` share."""

from collections.abc import Callable
from typing import Any

import click

from mayolab.cli.common import BACKEND, FILE, say, show
from mayolab.report.result import Result

backend_option = click.option(
    "--backend", type=BACKEND, default="auto", show_default=True, help="The signer to use."
)
set_option = click.option(
    "--set", "description", metavar="SET", help="The key's set, if its file does not say."
)


def file_option(*names: str, help: str) -> Callable[[Any], Any]:
    return click.option(*names, type=FILE, required=True, help=help)


def show_with_warning(result: Result, output_format: str, is_shown: bool = True) -> None:
    if is_shown:
        show(result, output_format)
    say("mayolab is for research only: do not use its keys or signatures to protect anything.")
