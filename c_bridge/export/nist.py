"""A folder that builds alone, with NIST's api.h. Several targets get a subfolder each."""

from mayolab.c_bridge.export import sources
from mayolab.c_bridge.export.sources import ExportRequest, Files
from mayolab.c_bridge.targets import TARGETS, Target


def nist_files(request: ExportRequest) -> Files:
    targets = request.targets or [TARGETS["portable"]]
    if len(targets) == 1:
        return _folder(request, targets[0])
    names = " ".join(target.name for target in targets)
    files = {"Makefile": sources.filled("Makefile.all", {"targets": names})}
    for target in targets:
        files |= sources.within(target.name, _folder(request, target, target.name))
    return files


def _folder(request: ExportRequest, target: Target, *after_prefix: str) -> Files:
    bare_metal = target.core is not None and target.core.microcontroller
    platform = "bare_metal" if bare_metal else "hosted"
    fields = sources.set_fields(request.params) | {
        "target": target.name,
        "tools": "CC = arm-none-eabi-gcc\nAR = arm-none-eabi-ar\n" * bare_metal,
        "optimisation": ("-O2" if bare_metal else "-O3") + " -Wall -Wextra",
        "target_flags": " ".join(target.flags if bare_metal else ("-fPIC", *target.flags)),
        "scheme": request.params.scheme,
        "products": "libsign.a" if bare_metal else "libsign.a libsign.so example",
        "needs": _BARE_METAL_NEEDS if bare_metal else _needs(target),
        "random_length": "size_t" if bare_metal else "unsigned long long",
    }
    files = sources.target_sources(request, target, platform, "unsigned long long")
    files |= {name: sources.filled(name, fields) for name in ("Makefile", "randombytes.h")}
    files["example.c"] = sources.read("example.c")
    if not bare_metal:
        files["randombytes.c"] = sources.read("randombytes.c")
    if request.prefix:
        files = sources.prefixed(files, sources.symbol_prefix(request.prefix, *after_prefix))
    return files | {"README.md": sources.readme(request.params, "README.nist", fields)}


_BARE_METAL_NEEDS = (
    "It needs arm-none-eabi-gcc, and your firmware supplies randombytes. There is no heap: each "
    "call takes its whole workspace from the stack, and `mayolab profile` gives the RAM to allow."
)


def _needs(target: Target) -> str:
    processor = ", ".join(filter(None, (target.machine, *target.features))) or "any processor"
    if target.core and target.core.aes_flags and target.flags:
        processor += (
            " with the AES instructions. A Raspberry Pi 4 lacks them: there, build with "
            "`make TARGET_FLAGS=-fPIC`"
        )
    return f"It needs gcc or clang, and runs on {processor}."
