"""Every attack that is modelled, those that are known and are not, and a choice among them."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from os import PathLike
from types import MappingProxyType

from mayolab._errors import InputError, shorten, unknown
from mayolab.estimators import (
    claw,
    direct,
    geometric,
    intersection,
    just_guess,
    kipnis_shamir,
    reconciliation,
    rectangular_minrank,
    schur_macaulay,
    symmetric,
    truncated_ring,
    wedge,
)
from mayolab.estimators.attack import Attack
from mayolab.params import ParameterSet
from mayolab.params.revisions import Revision

# The firmer grades of evidence come first.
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
            direct.POLYNOMIAL_XL,
            schur_macaulay.ATTACK,
            geometric.ATTACK,
        )
    }
)
ATTACK_GROUPS = ("all", "spec")
Names = str | Iterable[str]
Plugins = str | PathLike[str] | Iterable[str | PathLike[str]]


def attack_named(name: str, extra: Iterable[Attack] = ()) -> Attack:
    known = [*ATTACKS.values(), *extra]
    for attack in known:
        if _spelling(attack.name) == _spelling(name):
            return attack
    raise unknown("attack", str(name), [attack.name for attack in known])


def _spelling(name: str) -> str:
    return str(name).strip().lower().replace("_", "-")


@dataclass(frozen=True)
class AttackChoice:
    """A group of attacks, "all" or "spec", then a user's own, less those that are `left_out`."""

    group: str = "all"
    extra: tuple[Attack, ...] = ()
    left_out: tuple[str, ...] = ()

    def attacks(self, revision: Revision) -> list[Attack]:
        in_group = [
            attack
            for attack in ATTACKS.values()
            if self.group == "all" or attack.evidence_in(revision) == "specification"
        ]
        return [attack for attack in (*in_group, *self.extra) if attack.name not in self.left_out]


EVERY_ATTACK = AttackChoice()


def choose_attacks(
    group: str = "all",
    extra_attacks: Sequence[Attack] = (),
    plugins: Plugins = (),
    only: Names = (),
    without: Names = (),
) -> AttackChoice:
    """Check a user's choice of attacks, and load the plugins.

    >>> choose_attacks(without="Wedge").left_out
    ('wedge',)
    """
    if group not in ATTACK_GROUPS:
        raise unknown("group of attacks", str(group), ATTACK_GROUPS)
    extra = list(extra_attacks)
    for path in dict.fromkeys([plugins] if isinstance(plugins, str | PathLike) else plugins):
        from mayolab.estimators.plugins import load_plugin

        extra += load_plugin(path)
    names = list(ATTACKS)
    for attack in extra:
        if not isinstance(attack, Attack):
            raise InputError(f"an extra attack must be an Attack, not {shorten(attack)}")
        if _spelling(attack.name) in map(_spelling, names):
            raise InputError(f"there is already an attack named {shorten(attack.name)}")
        names.append(attack.name)
    kept, dropped = (
        {attack_named(name, extra).name for name in ([given] if isinstance(given, str) else given)}
        for given in (only, without)
    )
    if both := kept & dropped:
        raise InputError(f"{min(both)} is both asked for and left out")
    if kept and group != "all":
        raise InputError("name the attacks to count, or their group, but not both")
    left_out = tuple(name for name in names if name in dropped or (kept and name not in kept))
    if len(left_out) == len(names):
        raise InputError("every attack is left out")
    return AttackChoice(group, tuple(extra), left_out)


def not_modelled(params: ParameterSet) -> tuple[str, ...]:
    """Published work that bears on this set, for which there is no formula here."""
    known = {
        "Asanuma et al.'s direct attack (ePrint 2026/1054), which takes MAYO1-r2's to 145": True,
        "the claw attack that prompted MAYO's round 3": params.is_whipped,
        "Schur-Macaulay on chosen rows, by which Saarinen puts UOV-V-r3 at 267.6": (
            params.q % 2 == 0
        ),
        "Schur-Macaulay in odd characteristic": params.q % 2 == 1,
        "the geometric forgery in odd characteristic": params.q % 2 == 1 and params.k > 1,
        "F5, and exhaustive search and Crossbred over every field, which can be cheaper on "
        "a system of up to 24 variables": min(params.v, params.m) <= 24,
        "singular points (Pebereau, ePrint 2024/219)": True,
        "Chou and Niederhagen's XL (ePrint 2026/1787), whose constant is near 2": True,
    }
    return tuple(description for description, bears in known.items() if bears)
