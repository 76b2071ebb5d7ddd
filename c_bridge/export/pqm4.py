"""Folders to copy into a checkout of pqm4."""

from dataclasses import replace

from mayolab._errors import InputError, MissingDependencyError
from mayolab.c_bridge.export import sources
from mayolab.c_bridge.export.sources import ExportRequest, Files
from mayolab.c_bridge.targets import CORTEX_M4, TARGETS, Target
from mayolab.params import ParameterSet

# For each target, where pqm4 keeps such an implementation, and what it calls it.
_PLACES = {
    "m4": ("crypto_sign", "m4f"),
    "m4-small": ("crypto_sign", "m4fstack"),
    "portable": ("mupq/crypto_sign", "opt"),
}
# For the stack frames of the kernels and of pqm4's tests, their messages, and the C library's data.
_SPARE_RAM_BYTES = 16 * 1024


def pqm4_files(request: ExportRequest) -> Files:
    if request.prefix is not None:
        raise InputError("pqm4 calls NIST's functions by their plain names, so it takes no prefix")
    targets = request.targets or [TARGETS[name] for name in _PLACES]
    files: Files = {}
    folders, skiplist = [], []
    for target in targets:
        if target.name not in _PLACES:
            raise InputError(f"pqm4 cannot run {target.name}; choose from {', '.join(_PLACES)}")
        parent, name = _PLACES[target.name]
        folder = f"{parent}/{request.folder_name}/{name}"
        files |= sources.within(folder, sources.library_sources(request, target, "pqm4"))
        folders.append(folder)
        if needed := _ram_bytes(request.params, target):
            entry = {"scheme": request.folder_name, "implementation": name, "estmemory": needed}
            skiplist.append(f"    {entry},")
    rows = (f"| `{t.name}` | `{folder}` |" for t, folder in zip(targets, folders, strict=True))
    fields = {
        "folders": "\n".join(rows),
        "first_folder": folders[0],
        "first_program": folders[0].replace("/", "_"),
        "skiplist": "\n".join(skiplist) or "    # None: the estimate needs mayolab's arm extra.",
    }
    text = sources.readme(request.params, "README.pqm4", fields)
    return files | {f"crypto_sign/{request.folder_name}/README.md": text}


def _ram_bytes(params: ParameterSet, target: Target) -> int | None:
    """An allowance for pqm4's tests, in whole KiB. The workspace's size comes from the emulator."""
    from mayolab.c_bridge.arm.build import workspace_bytes

    on_cortex_m4 = replace(target, machine=CORTEX_M4.machine, core=CORTEX_M4)
    try:
        workspace = workspace_bytes(params, on_cortex_m4)
    except MissingDependencyError:
        return None
    # One test holds two public keys, and another prints a key or a signature in hexadecimal.
    sizes = params.sizes
    buffers = 2 * sizes.public_key + sizes.secret_key + 2 * sizes.signature
    printed = 2 * max(sizes.public_key, sizes.secret_key, sizes.signature)
    return -(-(max(workspace, printed) + buffers + _SPARE_RAM_BYTES) // 1024) * 1024
