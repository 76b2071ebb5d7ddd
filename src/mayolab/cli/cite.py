"""`mayolab cite`."""

import click


@click.command("cite")
@click.argument("attacks", nargs=-1, metavar="[ATTACK]...")
def command(attacks: tuple[str, ...]) -> None:
    """Print BibTeX for the sources of attacks.

    With no ATTACK, print every source and an entry for mayolab itself. An entry's key, such as
    mayo-r2 or mayolab, gives that entry alone.
    """
    from mayolab.estimators.citations import cite

    click.echo(cite(*attacks), nl=False)
