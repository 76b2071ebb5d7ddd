"""Plan and run one benchmark: our builds and the peers, on the same inputs, interleaved."""

import platform
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import partial
from itertools import product
from pathlib import Path

from mayolab._errors import InputError, unknown
from mayolab._progress import Progress
from mayolab._signer import OPERATIONS
from mayolab.c_bridge.build import Build, build_library
from mayolab.c_bridge.foreign.child import Child
from mayolab.c_bridge.foreign.implementation import Implementation, implementations
from mayolab.c_bridge.foreign.symbols import LibraryFile
from mayolab.c_bridge.header import EXPANDED_PK, EXPANDED_SK, key_format, params_header
from mayolab.c_bridge.signer import NativeSigner
from mayolab.c_bridge.targets import Target, resolve_target
from mayolab.c_bridge.timing.harness import Harness, Job, Spread, kernel_shares
from mayolab.c_bridge.timing.peers import (
    PEER_OPERATIONS,
    has_sizes_of,
    implements,
    peer_job,
    read_peers,
)
from mayolab.c_bridge.timing.workload import MESSAGE_BYTES, Workload
from mayolab.params import ParameterSet, SetLike, parameter_set

_MAX_SECONDS = 60


@dataclass(frozen=True)
class PeerTiming:
    """`own_randomness` says that the figure includes the library's own random generator."""

    name: str
    library: Path
    spread: Spread
    own_randomness: bool


@dataclass(frozen=True)
class Measurement:
    """One operation of one build of ours, and the peers that were timed on the same work."""

    params: ParameterSet
    operation: str
    backend: str
    arithmetic: str
    compiler: str
    flags: tuple[str, ...]
    spread: Spread
    kernel_shares: Mapping[str, float]
    peers: tuple[PeerTiming, ...]

    @property
    def fastest_peer(self) -> PeerTiming | None:
        return min(self.peers, key=lambda peer: peer.spread.median, default=None)

    @property
    def speedup(self) -> float | None:
        """The fastest peer's median over ours, unless the counter was too coarse to tell."""
        peer = self.fastest_peer
        if peer is None or not peer.spread.median or not self.spread.median:
            return None
        return peer.spread.median / self.spread.median


@dataclass(frozen=True)
class Benchmark:
    """`disagreeing` names the peers that have the sizes of a set, but were not timed on any."""

    cpu: str
    counter: str
    ticks_per_second: int
    measurements: tuple[Measurement, ...]
    disagreeing: tuple[str, ...] = ()


@dataclass(frozen=True)
class _Variant:
    """A build of ours, and an instrumented copy of it if shares by kernel are wanted."""

    target: Target
    arithmetic: str
    build: Build
    profiled: Build | None


@dataclass(frozen=True)
class _Comparison:
    """Everything that is timed on one operation of one set."""

    params: ParameterSet
    operation: str
    ours: Sequence[tuple[_Variant, Job, Job | None]]
    peers: Sequence[tuple[Implementation, Job]]

    def jobs(self) -> list[Job]:
        ours = [job for _, *pair in self.ours for job in pair if job is not None]
        return ours + [job for _, job in self.peers]

    def measurements(self, empty_switches: Job) -> Iterator[Measurement]:
        draws = self.operation != "verify"
        peers = tuple(
            PeerTiming(
                peer.name,
                peer.file.path,
                Spread.of(job.ticks),
                draws and peer.randomness != "replaced",
            )
            for peer, job in self.peers
        )
        for variant, job, profiled in self.ours:
            yield Measurement(
                self.params,
                self.operation,
                variant.target.name,
                variant.arithmetic,
                variant.build.compiler.version,
                (*variant.build.compiler.command[1:], *variant.build.flags),
                Spread.of(job.ticks),
                kernel_shares(profiled, empty_switches) if profiled else {},
                peers,
            )


def run_benchmark(
    sets: Sequence[SetLike],
    backends: Sequence[str] = ("auto",),
    *,
    against: Sequence[Path] = (),
    arithmetics: Sequence[str] = ("nibble",),
    operations: Sequence[str] = OPERATIONS,
    by_kernel: bool = False,
    seconds: float = 0.1,
    progress: Progress | None = None,
) -> Benchmark:
    """Time each operation of each build and peer for about `seconds`."""
    if not 0 < seconds <= _MAX_SECONDS:
        raise InputError(f"--seconds must be above 0 and at most {_MAX_SECONDS}")
    for operation in operations:
        if operation not in OPERATIONS:
            raise unknown("operation", operation, OPERATIONS)
    chosen = list(dict.fromkeys(map(parameter_set, sets)))
    builds = list(dict.fromkeys(product(map(_native_target, backends), arithmetics)))
    plan = _builds_by_set(chosen, builds)
    files = read_peers(against)

    with Child(symbol for file in files for symbol in file.randomness_symbols) as child:
        largest = max((p.sizes.expanded_public_key for p in chosen), default=0)
        candidates = [peer for file in files for peer in _load_peers(child, file, largest)]
        comparisons: list[_Comparison] = []
        for params in chosen:
            variants = [_build(params, *build, by_kernel) for build in plan[params]]
            comparisons += _comparisons(child, params, variants, candidates, operations)
        if not comparisons:
            raise InputError("none of the operations applies: these keys are stored expanded")
        if files and not any(comparison.peers for comparison in comparisons):
            raise InputError(_nothing_to_compare(chosen, operations))
        harness = Harness(child)
        empty_switches = harness.empty_switches()
        groups = [comparison.jobs() for comparison in comparisons]
        harness.run(groups + [[empty_switches]] * by_kernel, seconds, progress)
        measurements = [
            m for comparison in comparisons for m in comparison.measurements(empty_switches)
        ]
    timed = {peer for comparison in comparisons for peer, _ in comparison.peers}
    fitting = (peer for peer in candidates if any(has_sizes_of(peer, params) for params in chosen))
    disagreeing = tuple(peer.name for peer in fitting if peer not in timed)
    return Benchmark(
        _cpu_name(), harness.counter, harness.ticks_per_second, tuple(measurements), disagreeing
    )


def _builds_by_set(
    sets: Sequence[ParameterSet], builds: Sequence[tuple[Target, str]]
) -> dict[ParameterSet, list[tuple[Target, str]]]:
    """Pair each set with the builds that it allows, before anything is compiled.

    Only MAYO1-r1 can be bitsliced when it is timed beside MAYO1-r1n. A set with no build is
    refused, and so is a build with no set.
    """
    plan: dict[ParameterSet, list[tuple[Target, str]]] = {params: [] for params in sets}
    refusals = {}
    for params, build in product(sets, builds):
        try:
            params_header(params, *build)
            plan[params].append(build)
        except InputError as refusal:
            refusals[params, build] = refusal
    used = {build for possible in plan.values() for build in possible}
    for (params, build), reason in refusals.items():
        if not plan[params] or build not in used:
            raise reason
    return plan


def _native_target(backend: str) -> Target:
    target = resolve_target(backend)
    if target.core and target.lacking():
        raise InputError(
            f"{backend} is only emulated here, so it cannot be timed; "
            f"use `mayolab profile --target {backend}`"
        )
    target.require_native()
    return target


def _load_peers(child: Child, file: LibraryFile, largest_key_bytes: int) -> list[Implementation]:
    try:
        peers = implementations(child, file, largest_key_bytes)
        for peer in peers:
            _ = peer.sizes, peer.randomness
    except (ChildProcessError, TimeoutError) as fault:
        raise InputError(f"cannot time {file.path}: {fault}") from None
    return peers


def _build(params: ParameterSet, target: Target, arithmetic: str, by_kernel: bool) -> _Variant:
    def build(*flags: str) -> Build:
        return build_library(params, target, arithmetic=arithmetic, extra_flags=flags)

    return _Variant(target, arithmetic, build(), build("-DMAYOLAB_PROFILE") if by_kernel else None)


def _comparisons(
    child: Child,
    params: ParameterSet,
    variants: Sequence[_Variant],
    candidates: Sequence[Implementation],
    operations: Sequence[str],
) -> Iterator[_Comparison]:
    signers = [NativeSigner(params, variant.target, variant.arithmetic) for variant in variants]
    work = Workload(child, signers[0])
    for signer in signers:
        work.require_same_results(signer)
    peers = [peer for peer in candidates if implements(peer, signers[0], work)]
    # A key that is stored expanded has no expansion, and its plain call is the expanded one.
    absent = ("expand_secret_key", "sign_expanded") * params.stores_expanded_secret_key
    absent += ("expand_public_key", "verify_expanded") * params.stores_expanded_public_key
    for operation in OPERATIONS:
        if operation in operations and operation not in absent:
            job = partial(_our_job, child, operation, work)
            ours = [(v, job(v.build), job(v.profiled) if v.profiled else None) for v in variants]
            compared = peers if operation in PEER_OPERATIONS else []
            yield _Comparison(
                params, operation, ours, [(p, peer_job(p, operation, work)) for p in compared]
            )


def _our_job(child: Child, operation: str, work: Workload, build: Build) -> Job:
    """The arguments are those of kernels/mayolab.h."""
    output, formats = work.first_output, key_format(work.params)
    if operation == "keygen":
        name = "keygen"
        inputs = [[output, work.second_output, case.random_bytes, formats] for case in work.cases]
    elif operation == "expand_secret_key":
        name, inputs = "expand_sk", [[output, work.secret_key]]
    elif operation == "expand_public_key":
        name, inputs = "expand_pk", [[output, work.public_key]]
    elif operation in ("sign", "sign_expanded"):
        name, key = "sign", work.secret_key
        if operation == "sign_expanded":
            key, formats = work.expanded_secret_key, EXPANDED_SK
        inputs = [
            [output, case.message, MESSAGE_BYTES, key, case.random_bytes, formats]
            for case in work.cases
        ]
    else:
        name, key = "verify", work.public_key
        if operation == "verify_expanded":
            key, formats = work.expanded_public_key, EXPANDED_PK
        inputs = [[c.signature, c.message, MESSAGE_BYTES, key, formats] for c in work.cases]
    workspace = child.keep(bytes(child.call(build.path, "mayolab_workspace_bytes").word))
    return Job(
        f"our {operation} of {work.params}",
        child.address(build.path, f"mayolab_{name}"),
        [[*row, workspace] for row in inputs],
        returns_status=name in ("sign", "verify"),
    )


def _nothing_to_compare(sets: Sequence[ParameterSet], operations: Sequence[str]) -> str:
    if not set(operations) & set(PEER_OPERATIONS):
        return f"peers are timed on {', '.join(PEER_OPERATIONS)} only"
    return (
        f"no library given to --against implements {' or '.join(map(str, sets))}; "
        "`mayolab kat check --library PATH` tells what one implements"
    )


def _cpu_name() -> str:
    info = Path("/proc/cpuinfo")
    lines = info.read_text().splitlines() if info.exists() else []
    fields = {key.strip(): value.strip() for key, _, value in (l.partition(":") for l in lines)}
    name = fields.get("model name") or platform.processor() or platform.machine()
    # Virtual machines and Arm boards often give a vague name, or none.
    details = [
        f"{key} {fields[key]}" for key in ("cpu family", "model", "CPU part") if key in fields
    ]
    return f"{name} ({', '.join(details)})" if details else name
