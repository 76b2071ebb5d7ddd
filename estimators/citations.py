"""BibTeX for the sources of attacks, and for mayolab itself."""

from importlib.metadata import metadata

from mayolab._errors import InputError, shorten, unknown
from mayolab.estimators.attack import Attack
from mayolab.estimators.bibliography import SEEN, Reference, references
from mayolab.estimators.registry import ATTACKS

_OWN_KEY = "mayolab"


def cite(*attacks: Attack | str) -> str:
    """Give BibTeX for the sources of attacks; with none, for mayolab and all of its sources.

    Args:
        attacks: attacks, their names, or the keys of single entries, such as "mayolab".

    >>> cite("wedge").splitlines()[:2]
    ['@misc{wedge,', '  author = {Ran, Lars},']
    """
    known = {_OWN_KEY: _own_reference(), **references()}
    keys = [key for subject in attacks for key in _keys(subject, known)] or known
    return "\n".join(_entry(known[key]) for key in dict.fromkeys(keys))


def _keys(subject: Attack | str, known: dict[str, Reference]) -> tuple[str, ...]:
    """A name is an attack's if there is one, and otherwise a key of the bibliography."""
    if isinstance(subject, Attack):
        if not subject.references:
            raise InputError(f"the attack {shorten(subject.name)} lists no references")
        if missing := [key for key in subject.references if key not in known]:
            raise unknown("source", str(missing[0]), known)
        return subject.references
    if not isinstance(subject, str):
        raise InputError(f"give an attack or its name, not {shorten(subject)}")
    name = subject.strip().lower().replace("_", "-")
    if name in ATTACKS:
        return ATTACKS[name].references
    if name not in known:
        raise unknown("attack or source", subject, dict.fromkeys([*ATTACKS, *known]))
    return (name,)


def _own_reference() -> Reference:
    package = metadata("mayolab")
    return Reference(
        key=_OWN_KEY,
        authors=("The mayolab project",),
        title=f"mayolab: {package['Summary'][0].lower()}{package['Summary'][1:]}",
        venue=f"Software, version {package['Version']}",
        seen="read",
    )


def _entry(reference: Reference) -> str:
    """Whoever cites a paper for one of mayolab's figures should know if it was not read."""
    caution = (
        "" if reference.seen == "read" else f"% Not read for mayolab: {SEEN[reference.seen]}.\n"
    )
    return caution + reference.bibtex()
