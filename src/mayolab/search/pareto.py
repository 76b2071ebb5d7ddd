"""The pruned search of a query's space, in order of public key size.

Three things keep it short. A set is tried only if its signature is shorter than that of every set
kept so far. More oil only lengthens the key and helps key recovery, so o is the least allowed. And
more variables only help a forger, so a forgery that wins at some n settles every larger n.
"""

import heapq
from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace
from functools import partial
from math import inf, log2
from typing import NamedTuple

from mayolab._errors import InputError
from mayolab._progress import Progress, quietly
from mayolab.estimators.attack import Attack, problem_of
from mayolab.estimators.kipnis_shamir import is_polynomial
from mayolab.params import ParameterSet
from mayolab.params.problems import KeyRecovery
from mayolab.params.proof import log2_restart_bound
from mayolab.params.sets import Family
from mayolab.search.query import Query, Requirement

Admit = Callable[[ParameterSet], bool]
TaskMap = Callable[[Callable[[Family], "Outcomes"], list[Family]], Iterable["Outcomes"]]

_RESTART = "the limit on the restart probability (--max-restart)"
_UNSIGNABLE = "the demand for a set that can sign (--signable)"
_SIGNATURE = "the length of the signature"


class Outcome(NamedTuple):
    """The least secure set for one (k, m), or what stands in the way of any."""

    found: ParameterSet | None
    obstacle: str = ""
    closes_family: bool = False


Outcomes = dict[ParameterSet, Outcome]


class ParetoSearch:
    """One run over a query. `last_obstacle` is what turned the latest candidate away."""

    def __init__(self, query: Query, admit: Admit | None = None) -> None:
        self._query, self._admit = query, admit
        self._longest_signature: float = query.max_signature or inf
        self._closed: set[Family] = set()
        self._outcomes: Outcomes = {}
        self._symmetric, self._key_recoveries, forgeries = (
            [each for each in query.requirements if each.attack.kind == kind]
            for kind in ("symmetric", "key-recovery", "forgery")
        )
        self._forgeries = [each for each in forgeries if not each.is_expensive]
        self._expensive_forgeries = [each for each in forgeries if each.is_expensive]
        self.last_obstacle = ""

    def front(
        self, progress: Progress = quietly, task_map: TaskMap | None = None
    ) -> list[ParameterSet]:
        """The Pareto front, by rising public key. `task_map` may spread families over workers."""
        kept: list[ParameterSet] = []
        families = self._query.families()
        for found in self._secure_sets(families, progress):
            if self._admit and not self._admit(found):
                self._closed.add(found.family)
                continue
            if kept and kept[-1].sizes.public_key == found.sizes.public_key:
                kept.pop()
            self._longest_signature = found.sizes.signature - 1
            # The first set bounds the signature, and so the work in each family.
            if task_map and not kept:
                bounded = replace(self._query, max_signature=int(self._longest_signature))
                for outcomes in task_map(partial(_explore, bounded), families):
                    self._outcomes |= outcomes
            kept.append(found)
        return kept

    def _secure_sets(self, families: list[Family], progress: Progress) -> Iterator[ParameterSet]:
        """Each secure set whose signature is within the bound, which the caller may tighten."""
        candidates = heapq.merge(
            *map(self._while_open, families), key=lambda params: params.sizes.public_key
        )
        for smallest in progress(candidates, "candidates"):
            if smallest.sizes.public_key > (self._query.max_public_key or inf):
                return
            if smallest not in self._outcomes:
                self._outcomes[smallest] = self._least_secure(smallest)
            found, obstacle, closes_family = self._outcomes[smallest]
            if closes_family:
                self._closed.add(smallest.family)
            if found is None:
                self.last_obstacle = obstacle
            elif found.sizes.signature <= self._longest_signature:
                yield found

    def _while_open(self, family: Family) -> Iterator[ParameterSet]:
        for smallest in self._query.smallest_sets(family):
            if family in self._closed or smallest.sizes.signature > self._longest_signature:
                return
            yield smallest

    def _least_secure(self, smallest: ParameterSet) -> Outcome:
        if self._query.signable and not _can_sign(smallest):
            return Outcome(None, _UNSIGNABLE)
        if winner := self._first_to_win(smallest, self._symmetric):
            return Outcome(None, winner.name, closes_family=True)
        if winner := self._first_to_win(smallest, self._forgeries):
            return Outcome(None, winner.name)
        obstacle = _SIGNATURE
        for n in range(smallest.n, smallest.max_dimension + 1, smallest.step):
            params = replace(smallest, n=n)
            if params.sizes.signature > self._longest_signature:
                break
            if log2_restart_bound(params) > log2(self._query.max_restart or 1):
                obstacle = _RESTART
                # Without whipping there is no spare oil, so the bound stays near 1/q.
                if not params.is_whipped and n > 2 * params.m + 64:
                    return Outcome(None, _RESTART, closes_family=True)
            elif is_polynomial(problem_of(params, KeyRecovery)):
                obstacle = "kipnis-shamir"
            elif winner := self._first_to_win(params, self._key_recoveries):
                obstacle = winner.name
            elif winner := (
                self._first_to_win(params, self._forgeries)
                or self._first_to_win(params, self._expensive_forgeries)
            ):
                return Outcome(None, winner.name)
            else:
                return Outcome(params, closes_family=self._query.allows_few_vinegar)
        # Where n need not grow with m, only this ends a family: more equations help key recovery.
        return Outcome(None, obstacle, closes_family=self._query.allows_few_vinegar)

    def _first_to_win(self, params: ParameterSet, requirements: list[Requirement]) -> Attack | None:
        """The first attack that is below its threshold. It is tried first next time."""
        for index, requirement in enumerate(requirements):
            if requirement.is_failed_by(params):
                requirements.insert(0, requirements.pop(index))
                return requirement.attack
        return None

    def explore(self, family: Family) -> Outcomes:
        """Search one family alone, and return everything that was learnt."""
        for found in self._secure_sets([family], quietly):
            self._longest_signature = found.sizes.signature - 1
        return self._outcomes


def _explore(query: Query, family: Family) -> Outcomes:
    return ParetoSearch(query).explore(family)


def _can_sign(params: ParameterSet) -> bool:
    try:
        params.require_signable()
    except InputError:
        return False
    return True
