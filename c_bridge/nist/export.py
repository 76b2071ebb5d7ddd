"""Collect the files of an exported folder, and write them."""

import re
from collections.abc import Mapping
from importlib.metadata import version
from pathlib import Path

from mayolab._errors import InputError
from mayolab._files import write_atomically
from mayolab.c_bridge.build import KERNELS, scheme_source
from mayolab.c_bridge.header import key_format, params_header
from mayolab.c_bridge.targets import Target
from mayolab.params import ParameterSet

_HERE = Path(__file__).parent
_COPIED = ("api.c", "randombytes.h", "randombytes.c", "example.c")
_FILLED = ("api.h", "Makefile", "README.md")


def exported_files(
    params: ParameterSet, target: Target, arithmetic: str = "nibble"
) -> dict[str, str]:
    """Return the text of each file, by its path within the folder."""
    header = params_header(params, target, arithmetic)
    kernels = _with_includes([scheme_source(params), KERNELS / target.header])
    fields = _fields(params, target)
    return {
        **{name: _fill(_read(_HERE / f"{name}.in"), fields) for name in _FILLED},
        **{name: _read(_HERE / name) for name in _COPIED},
        "params.h": header,
        **{path.relative_to(KERNELS.parent).as_posix(): _read(path) for path in kernels},
    }


def write_folder(folder: Path, files: Mapping[str, str]) -> None:
    """Write the files, unless one of them would replace other content."""
    for name, text in files.items():
        path = folder / name
        if path.exists() and not (path.is_file() and path.read_bytes() == text.encode()):
            raise InputError(f"{path} exists with other content; export to a new folder")
    for name, text in files.items():
        try:
            (folder / name).parent.mkdir(parents=True, exist_ok=True)
        except OSError as error:
            raise InputError(f"cannot make the folder {error.filename}: {error.strerror}") from None
        write_atomically(folder / name, text)


def _fields(params: ParameterSet, target: Target) -> dict[str, object]:
    bare_metal = target.core is not None and target.core.microcontroller
    if bare_metal:
        needs = "It needs arm-none-eabi-gcc; your firmware supplies randombytes and malloc."
    else:
        cpu = ", ".join(filter(None, (target.machine, *target.features))) or "any little-endian CPU"
        needs = f"It needs gcc or clang, and runs on {cpu}."
    return {
        # A name that the caller chose must not be able to end a C string or a Makefile comment.
        "name": re.sub(r"[^\w=,.-]", "_", params.name, flags=re.ASCII),
        "version": version("mayolab"),
        "target": target.name,
        "public_key_bytes": params.sizes.public_key,
        "secret_key_bytes": params.sizes.secret_key,
        "signature_bytes": params.sizes.signature,
        "key_format": key_format(params),
        "signature_first": int(params.signature_first),
        "tools": "CC = arm-none-eabi-gcc\nAR = arm-none-eabi-ar\n" * bare_metal,
        "optimisation": ("-O2" if bare_metal else "-O3") + " -Wall -Wextra",
        "target_flags": " ".join(target.flags if bare_metal else ("-fPIC", *target.flags)),
        "scheme": params.scheme,
        "products": "libsign.a" if bare_metal else "libsign.a libsign.so example",
        "needs": needs,
    }


def _fill(template: str, fields: Mapping[str, object]) -> str:
    """Replace each @{field}. Make and C have their own uses for dollar signs and bare braces."""
    return re.sub(r"@\{(\w+)\}", lambda match: str(fields[match[1]]), template)


def _with_includes(roots: list[Path]) -> list[Path]:
    """The files, and every kernel file that they name, in an include or in a macro."""
    found = list(roots)
    for path in found:
        for name in re.findall(r'"([\w/.]+\.[hS])\\?"', _read(path)):
            places = ((folder / name).resolve() for folder in (path.parent, KERNELS))
            header = next((place for place in places if place.is_file()), None)
            if header is not None and header not in found:
                found.append(header)
    return sorted(found)


def _read(path: Path) -> str:
    return path.read_text(encoding="utf-8")
