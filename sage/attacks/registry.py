"""The runnable attacks and their toy sets, by name."""

from collections.abc import Mapping
from types import MappingProxyType

from mayolab._errors import InputError, unknown
from mayolab.attacks import (
    claw,
    direct,
    intersection,
    kipnis_shamir,
    reconciliation,
    seed_reuse,
    wedge,
)
from mayolab.attacks.model import RunnableAttack
from mayolab.params import ParameterSet, SetLike, parameter_set

ATTACKS: Mapping[str, RunnableAttack] = MappingProxyType(
    {
        attack.name: attack
        for attack in (
            kipnis_shamir.ATTACK,
            reconciliation.ATTACK,
            intersection.ATTACK,
            wedge.ATTACK,
            direct.HASHIMOTO,
            direct.PLAIN,
            claw.ATTACK,
            seed_reuse.ATTACK,
        )
    }
)


def plain_name(name: object) -> str:
    return "-".join(str(name).lower().replace("_", " ").split())


def attack_named(name: str) -> RunnableAttack:
    if plain_name(name) not in ATTACKS:
        raise unknown("runnable attack", str(name), ATTACKS)
    return ATTACKS[plain_name(name)]


def toy_sets() -> dict[str, dict[str, ParameterSet]]:
    """For each attack, its toy sets by name.

    >>> toy_sets()["claw"]["mayo-tiny"].name
    'n=13,m=8,o=4,k=3,round=2'
    """
    return {
        attack.name: {name: parameter_set(numbers) for name, numbers in attack.toy_sets.items()}
        for attack in ATTACKS.values()
    }


def set_for(attack: RunnableAttack, description: SetLike) -> ParameterSet:
    """One of the attack's toy sets, or any other set."""
    name = plain_name(description) if isinstance(description, str) else ""
    if name in attack.toy_sets:
        return parameter_set(attack.toy_sets[name])
    if any(word in name for word in ("tiny", "small", "toy")):
        raise InputError(f"the toy sets of {attack.name} are {', '.join(attack.toy_sets)}")
    return parameter_set(description)
