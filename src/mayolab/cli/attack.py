"""`mayolab attack`: run one attack on one key."""

import os
from pathlib import Path
from typing import Any

import click

from mayolab._errors import InputError
from mayolab._files import read_bytes, write_atomically
from mayolab.cli.attack_options import attack_options
from mayolab.cli.common import FILE, format_option, say, show


@click.command("attack")
@click.argument("name", required=False)
@click.argument("params", metavar="[SET]", required=False)
@click.option("--list", "list_sets", is_flag=True, help="List the attacks and their toy sets.")
@click.option("--public-key", type=FILE, help="Attack this key (raw, hex or Base64).")
@click.option("--message", type=FILE, help="Forge a signature on this file.")
@click.option("--signatures", type=FILE, nargs=2, help="For seed-reuse on a given key: the pair.")
@click.option("-o", "--output", type=FILE, help="Write the forged signature here.")
@click.option("--save-key", type=FILE, help="Write the attacked public key here.")
@attack_options
@format_option
def command(
    name: str | None,
    params: str | None,
    list_sets: bool,
    public_key: Path | None,
    message: Path | None,
    signatures: tuple[Path, Path] | None,
    output: Path | None,
    save_key: Path | None,
    max_seconds: float,
    max_memory: int,
    output_format: str,
    **options: Any,
) -> None:
    """Break a small key, forge a signature, and compare the work with the estimate.

    NAME is kipnis-shamir, reconciliation, intersection, wedge, direct, direct-plain, claw or
    seed-reuse. SET is any parameter set, or a toy set such as mayo-tiny or uov-tiny.
    """
    from mayolab.attacks import Budget, run_attack, toy_sets
    from mayolab.attacks.key_files import MAX_BYTES, read_public_key, read_signature
    from mayolab.attacks.registry import attack_named, set_for
    from mayolab.attacks.runner import DEFAULT_MESSAGE
    from mayolab.report.attack_runs import outcome_result, toy_set_table

    if list_sets:
        sets = toy_sets()
        names = list(sets) if name is None else [attack_named(name).name]
        show(toy_set_table({attack: sets[attack] for attack in names}), output_format)
        return
    if name is None or params is None:
        raise InputError("name an attack and a set, as in `mayolab attack wedge mayo-tiny`")
    _check_outputs([output, save_key], [public_key, message, *(signatures or ())])
    target = set_for(attack_named(name), params)
    outcome = run_attack(
        name,
        target,
        public_key=None if public_key is None else read_public_key(public_key, target),
        message=DEFAULT_MESSAGE if message is None else read_bytes(message, MAX_BYTES),
        signatures=[read_signature(path, target) for path in signatures or ()],
        budget=Budget(max_seconds, max_memory * 2**20),
        **options,
    )
    show(outcome_result(outcome), output_format)
    if save_key is not None:
        write_atomically(save_key, outcome.public_key)
    if not outcome.forged or outcome.signature is None:
        say(f"mayolab: no forgery: {outcome.reason}")
        raise click.exceptions.Exit(1)
    if output is not None:
        write_atomically(output, outcome.signature)
        if message is None:
            say(f"{output} signs this text, with no line ending: {DEFAULT_MESSAGE.decode()}")


def _check_outputs(outputs: list[Path | None], inputs: list[Path | None]) -> None:
    """Refuse now what would fail, or destroy a file, after a long attack."""
    taken = {path.resolve() for path in inputs if path is not None}
    for path in filter(None, outputs):
        if path.resolve() in taken:
            raise InputError(f"{path} is named twice, and would be overwritten")
        if not path.exists() and not (path.parent.is_dir() and os.access(path.parent, os.W_OK)):
            raise InputError(f"cannot write {path}: {path.parent} is not a writable folder")
        taken.add(path.resolve())
