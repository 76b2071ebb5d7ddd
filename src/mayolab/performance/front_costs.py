"""Implementation costs for a search: figures for the sets on its front, and a limit on RAM."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache
from typing import Any

from mayolab._errors import InputError, unknown
from mayolab._progress import Progress, tracked
from mayolab._signer import MAIN_OPERATIONS
from mayolab.c_bridge.targets import EMULATED_TARGETS, TARGETS
from mayolab.params import ParameterSet
from mayolab.performance.profile import Row, profile_rows, require_profilable


@dataclass(frozen=True)
class _Cost:
    """One kind of cost. Without a `target` to profile, it is timed on this machine."""

    target: str | None
    unit: str
    basis: str
    design: str | None = None

    @property
    def is_emulated(self) -> bool:
        return self.target in TARGETS


def _emulated(target: str) -> _Cost:
    core = TARGETS[target].emulated_core
    unit, basis = ("cycles", "modelled") if core.microcontroller else ("instructions", "emulated")
    return _Cost(target, unit, basis, "aes-instructions" if core.aes_flags else None)


COSTS = {
    "native": _Cost(None, "ticks", "measured"),
    **{target: _emulated(target) for target in EMULATED_TARGETS},
    "fpga": _Cost("fpga", "cycles", "modelled", "pipelined-aes"),
    "fpga-iterative": _Cost("fpga", "cycles", "modelled", "iterative-aes"),
}
RAM_TARGETS = tuple(name for name, cost in COSTS.items() if cost.target)


@dataclass(frozen=True)
class FrontCosts:
    """One kind of cost for each set of a front. `labels` names the figures among the values."""

    labels: dict[str, str]
    values: dict[ParameterSet, dict[str, Any]]
    notes: list[str]


@dataclass(frozen=True)
class RamLimit:
    """The most RAM that keygen, signing and verifying may each use on one of RAM_TARGETS."""

    name: str
    limit_bytes: int

    def __str__(self) -> str:
        return f"the RAM limit of {self.limit_bytes:,} bytes on {self.name}"

    @property
    def needs_signable(self) -> bool:
        """A set without a byte encoding has no code to emulate, and so no figure for its RAM."""
        return COSTS[self.name].is_emulated

    def admits(self, params: ParameterSet) -> bool:
        """Whether the set fits. One that the target cannot run does not."""
        from mayolab.c_bridge.arm.build import workspace_bytes

        if _obstacle(params, self.name):
            return False
        # The workspace is known without emulating, and often decides.
        target = TARGETS.get(self.name)
        if target and workspace_bytes(params, target) > self.limit_bytes:
            return False
        return _peak_ram(_rows(params, self.name)) <= self.limit_bytes


def require_tools(name: str) -> None:
    """Raise now, not after a long search, if a kind of cost cannot be had on this machine."""
    from mayolab.c_bridge.arm.toolchain import require_arm_tools
    from mayolab.c_bridge.build import find_compiler

    if name not in COSTS:
        raise unknown("cost", name, COSTS)
    if COSTS[name].target is None:
        find_compiler()
    elif COSTS[name].is_emulated:
        require_arm_tools()


def front_costs(
    sets: Sequence[ParameterSet], name: str, progress: Progress | None = None
) -> FrontCosts:
    """The cost of each main operation, and the peak RAM, for each of `sets` that has them."""
    from mayolab.c_bridge.timing.benchmark import run_benchmark

    cost, prefix = COSTS[name], name.replace("-", "_")
    keys = {operation: f"{prefix}_{operation}_{cost.unit}" for operation in MAIN_OPERATIONS}
    labels = {key: f"{name} {operation}" for operation, key in keys.items()}
    obstacles = {params: _obstacle(params, name) for params in sets}
    usable = [params for params in obstacles if not obstacles[params]]
    values: dict[ParameterSet, dict[str, Any]] = {params: {} for params in sets}
    basis, scope = f"{cost.basis} {cost.unit}", ""

    if cost.target:
        labels[f"{prefix}_ram_bytes"] = f"{name} RAM"
        ram_basis, ram = "modelled", f"the block RAM of the {cost.design} design"
        if cost.is_emulated:
            ram_basis, ram = "emulated", "the stack and the workspace, without keys"
        basis += f"; {ram_basis} bytes of RAM"
        scope = f" Signing is one attempt; RAM is {ram}."
        for params in tracked(progress, usable, name):
            rows = _rows(params, name)
            values[params] = {keys[row["operation"]]: row[cost.unit] for row in rows}
            values[params][f"{prefix}_ram_bytes"] = _peak_ram(rows)
    elif usable:
        benchmark = run_benchmark(
            usable,
            operations=MAIN_OPERATIONS,
            progress=lambda rounds: tracked(progress, rounds, name),
        )
        basis += f" (medians; {benchmark.measurements[0].backend} on {benchmark.cpu})"
        for each in benchmark.measurements:
            values[each.params][keys[each.operation]] = each.spread.median

    notes = [f"{name}: {basis}.{scope}"]
    if reason := next(filter(None, obstacles.values()), None):
        notes.append(f"{name} has no figures for {len(obstacles) - len(usable)} sets: {reason}.")
    blank = dict.fromkeys(labels) | {f"{prefix}_basis": basis}
    return FrontCosts(labels, {params: blank | values[params] for params in sets}, notes)


def _obstacle(params: ParameterSet, name: str) -> str | None:
    """Why the set has no such cost, if it has none."""
    try:
        if target := COSTS[name].target:
            require_profilable(params, target)
        else:
            params.require_signable()
    except InputError as error:
        return str(error)
    return None


@cache
def _rows(params: ParameterSet, name: str) -> list[Row]:
    cost = COSTS[name]
    assert cost.target
    return [row for row in profile_rows([params], [cost.target]) if row["design"] == cost.design]


def _peak_ram(rows: Sequence[Row]) -> int:
    return max(int(row["ram_bytes"] or 0) for row in rows)
