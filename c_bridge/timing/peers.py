"""Find which of other people's libraries implement a set, and make jobs of their calls."""

from collections.abc import Iterable, Sequence
from pathlib import Path

from mayolab._errors import InputError
from mayolab._signer import Signer
from mayolab.c_bridge.foreign.implementation import Implementation
from mayolab.c_bridge.foreign.symbols import LibraryFile, read_library
from mayolab.c_bridge.timing.harness import Job
from mayolab.c_bridge.timing.workload import MESSAGE_BYTES, Workload
from mayolab.params import ParameterSet

PEER_OPERATIONS = ("keygen", "sign", "verify")
_MAX_LIBRARIES = 256


def read_peers(paths: Iterable[Path]) -> list[LibraryFile]:
    """Read each library once. A folder stands for the `.so` files in it."""
    found: dict[Path, Path] = {}
    for path in paths:
        members = sorted(path.glob("*.so")) if path.is_dir() else [path]
        if not members:
            raise InputError(f"there is no .so file in {path}")
        found |= {member.resolve(): member for member in members}
    if len(found) > _MAX_LIBRARIES:
        raise InputError(f"one run is limited to {_MAX_LIBRARIES} libraries")
    files = [read_library(path) for path in found.values()]
    _refuse_dependencies_of_one_name(files)
    return files


def _refuse_dependencies_of_one_name(files: Sequence[LibraryFile]) -> None:
    # A process loads one library of each name, so the second peer would run the first one's code.
    first_seen: dict[str, Path] = {}
    for file in files:
        for name in file.dependencies:
            beside = file.path.parent / name
            if beside.exists() and not first_seen.setdefault(name, beside).samefile(beside):
                raise InputError(
                    f"{first_seen[name]} and {beside} share a name, so one process cannot load "
                    "both; link each peer into a single file, or time them in separate runs"
                )


def has_sizes_of(peer: Implementation, params: ParameterSet) -> bool:
    return peer.sizes == (params.sizes.public_key, params.sizes.secret_key, params.sizes.signature)


def implements(peer: Implementation, ours: Signer, work: Workload) -> bool:
    """Whether the peer does the same work as we do. Sizes alone do not tell the round."""
    params = ours.params
    if not has_sizes_of(peer, params):
        return False
    public_key, secret_key = peer.keypair()
    if ours.keygen(secret_key[: params.seed_bytes]) != (public_key, secret_key):
        return False
    message, other_message = work.messages[:2]
    if peer.has_detached:
        signature = peer.sign_detached(secret_key, message)
        verdicts = [peer.verify(public_key, m, signature) for m in (message, other_message)]
    else:
        signature = params.detach(peer.sign_attached(secret_key, message))[1]
        verdicts = [
            peer.open(public_key, params.attach(m, signature)) is not None
            for m in (message, other_message)
        ]
    return verdicts == [True, False] and ours.verify(public_key, message, signature)


def peer_job(peer: Implementation, operation: str, work: Workload) -> Job:
    """The peer's call for one of PEER_OPERATIONS, on the buffers that our own call uses."""
    inputs: list[list[int]]
    sizes = work.params.sizes
    if operation == "keygen":
        role, inputs = "keypair", [[work.first_output, work.second_output]]
    elif operation == "sign":
        role = "signature" if peer.has_detached else "sign"
        inputs = [
            [work.first_output, work.second_output, case.message, MESSAGE_BYTES, work.secret_key]
            for case in work.cases
        ]
    elif peer.has_detached:
        role = "verify"
        inputs = [
            [
                *peer.verify_order(case.signature, sizes.signature, case.message, MESSAGE_BYTES),
                work.public_key,
            ]
            for case in work.cases
        ]
    else:
        role, length = "open", sizes.signature + MESSAGE_BYTES
        inputs = [
            [work.first_output, work.second_output, case.signed_message, length, work.public_key]
            for case in work.cases
        ]
    address, context = peer.function(role)
    label = f"{operation} of {peer.name}"
    return Job(label, address, [[*context, *row] for row in inputs])
