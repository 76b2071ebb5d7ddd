"""Every attack that is modelled, and those that are known and are not."""

from collections.abc import Iterable
from types import MappingProxyType

from mayolab._errors import InputError, shorten, unknown
from mayolab.estimators import (
    claw,
    direct,
    geometric,
    intersection,
    just_guess,
    kipnis_shamir,
    polynomial_xl,
    reconciliation,
    rectangular_minrank,
    schur_macaulay,
    symmetric,
    truncated_ring,
    wedge,
)
from mayolab.estimators.attack import Attack
from mayolab.params import ParameterSet

ATTACKS = MappingProxyType(
    {
        attack.name: attack
        for attack in (
            kipnis_shamir.ATTACK,
            reconciliation.ATTACK,
            intersection.ATTACK,
            direct.ATTACK,
            claw.ATTACK,
            symmetric.HASH_COLLISION,
            symmetric.SEED_GUESSING,
            direct.HASHIMOTO,
            rectangular_minrank.ATTACK,
            wedge.ATTACK,
            truncated_ring.ATTACK,
            just_guess.ATTACK,
            polynomial_xl.ATTACK,
            schur_macaulay.ATTACK,
            geometric.ATTACK,
        )
    }
)
ATTACK_GROUPS = ("all", "spec")


def attack_named(name: str) -> Attack:
    spelling = str(name).strip().lower().replace("_", "-")
    if spelling not in ATTACKS:
        raise unknown("attack", str(name), ATTACKS)
    return ATTACKS[spelling]


def select_attacks(group: str = "all", extra: Iterable[Attack] = ()) -> tuple[Attack, ...]:
    """All attacks or the specification's, followed by a user's own."""
    if group not in ATTACK_GROUPS:
        raise unknown("group of attacks", str(group), ATTACK_GROUPS)
    chosen = [a for a in ATTACKS.values() if group == "all" or a.evidence == "specification"]
    for attack in extra:
        if not isinstance(attack, Attack):
            raise InputError(f"an extra attack must be an Attack, not {shorten(attack)}")
        if attack.name in ATTACKS or any(attack.name == other.name for other in chosen):
            raise InputError(f"there is already an attack named {shorten(attack.name)}")
        chosen.append(attack)
    return tuple(chosen)


def not_modelled(params: ParameterSet) -> tuple[str, ...]:
    """Published work that bears on this set, for which there is no formula here."""
    known = {
        "Asanuma et al.'s direct attack (ePrint 2026/1054), which takes MAYO1-r2's to 145": True,
        "the claw attack that prompted MAYO's round 3": params.is_whipped,
        "claw finding up to scalars, which saves up to log2(q - 1) / 2 bits": (
            params.revision.counts.claw == "plain"
        ),
        "Schur-Macaulay shapes of three or more columns": params.q % 2 == 0,
        "the wedge attack and its successors in odd characteristic": params.q % 2 == 1,
        "singular points (Pebereau, ePrint 2024/219)": True,
        "Chou and Niederhagen's XL (ePrint 2026/1787), whose constant is near 2": True,
    }
    return tuple(description for description, bears in known.items() if bears)
