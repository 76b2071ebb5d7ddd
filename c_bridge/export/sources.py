"""What all layouts share: one target's sources behind NIST's calls, and writing them."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from importlib.metadata import version
from pathlib import Path

from mayolab._errors import InputError, shorten
from mayolab._files import write_atomically
from mayolab.c_bridge.build import KERNELS, scheme_source
from mayolab.c_bridge.header import key_format, params_header
from mayolab.c_bridge.targets import Target
from mayolab.params import ParameterSet
from mayolab.params.completion import default_name
from mayolab.params.whipping import ORIGIN_SENTENCES, table_origin

# The text of each file, by its path within a folder.
Files = dict[str, str]

HERE = Path(__file__).parent
_MAX_PREFIX_LENGTH = 100
# Every name that two sets would share in one program, or in a file that includes both api.h.
_SHARED_NAMES = re.compile(
    r"\b(?!MAYOLAB_(?:API|PROFILE|DECLASSIFY)\b|mayolab_phase\b)"
    r"(?=crypto_sign|CRYPTO_|API_H\b|mayolab_|MAYOLAB_)"
)


@dataclass(frozen=True)
class ExportRequest:
    """What to export. Without `targets`, a layout takes its default ones."""

    params: ParameterSet
    targets: Sequence[Target] = ()
    arithmetic: str = "nibble"
    prefix: str | None = None

    def __post_init__(self) -> None:
        self.params.require_signable()
        pattern = rf"[A-Za-z]\w{{0,{_MAX_PREFIX_LENGTH - 1}}}"
        if self.prefix is not None and not re.fullmatch(pattern, str(self.prefix), re.ASCII):
            raise InputError(
                f"the prefix {shorten(self.prefix)} must be a letter, then up to "
                f"{_MAX_PREFIX_LENGTH - 1} letters, digits and underscores"
            )

    @property
    def title(self) -> str:
        """A name for the set that has no commas or equals signs."""
        return _plain(default_name(self.params))

    @property
    def folder_name(self) -> str:
        return re.sub(r"[^a-z0-9]+", "-", self.title.lower().replace("+", "plus")).strip("-")


def symbol_prefix(*parts: str) -> str:
    return "".join(part.replace("-", "_").removesuffix("_") + "_" for part in parts)


def set_fields(params: ParameterSet) -> dict[str, object]:
    """What the templates say of a set."""
    tabulated = params.revision.tabulated_exponents
    return {
        "name": _plain(params.name),
        "definition": params.definition,
        "whipping": ORIGIN_SENTENCES[table_origin(params.whipping_exponents)] if tabulated else "",
        "version": version("mayolab"),
        "public_key_bytes": params.sizes.public_key,
        "secret_key_bytes": params.sizes.secret_key,
        "signature_bytes": params.sizes.signature,
        "key_format": key_format(params),
        "signature_first": int(params.signature_first),
    }


def readme(params: ParameterSet, template: str, fields: Mapping[str, object]) -> str:
    fields = set_fields(params) | dict(fields)
    return re.sub(r"\n{3,}", "\n\n", filled("README.md", fields) + "\n" + filled(template, fields))


def target_sources(request: ExportRequest, target: Target, platform: str, length: str) -> Files:
    """The API and, under kernels/, the scheme. `length` is the C type of a message's length."""
    params = request.params
    kernels = _with_includes([scheme_source(params), KERNELS / target.header])
    return {
        "api.h": filled("api.h", set_fields(params) | {"length": length}),
        "api.c": read("api.c"),
        "platform.h": read(f"platforms/{platform}.h"),
        "params.h": params_header(params, target, request.arithmetic),
        **{path.relative_to(KERNELS.parent).as_posix(): read(path) for path in kernels},
    }


def library_sources(request: ExportRequest, target: Target, library: str) -> Files:
    """Sources for a library that supplies SHAKE and AES, and compiles all of one folder."""
    files = target_sources(request, target, library, "size_t")
    files["params.h"] = files["params.h"].replace(
        "#endif", '#define MAYOLAB_LIBRARY "library_units.h"\n#endif'
    )
    for name in ("library_units.h", "library_shake.h", "library_aes.h"):
        files[name] = read(f"platforms/{name}")
    files["library.h"] = read(f"platforms/{library}_primitives.h")

    def flat(text: str) -> str:
        # The assembly is included by C, and must not be assembled alone.
        return re.sub(r"\b(\w+)\.S\b", r"\1.i", re.sub(r"\b(kernels/|targets/)+", "", text))

    licence = "/* SPDX-License-Identifier: Apache-2.0 */\n"
    return {flat(name): licence + flat(text) for name, text in files.items()}


def prefixed(files: Files, prefix: str) -> Files:
    return {name: _SHARED_NAMES.sub(prefix, text) for name, text in files.items()}


def within(folder: str, files: Files) -> Files:
    return {f"{folder}/{name}": text for name, text in files.items()}


def write_folder(folder: Path, files: Mapping[str, str]) -> None:
    """Write the files, unless one of them would replace other content."""
    for name, text in files.items():
        path = folder / name
        if path.exists() and not (path.is_file() and path.read_bytes() == text.encode()):
            raise InputError(f"{path} exists with other content; export to a new folder")
    for parent in sorted({(folder / name).parent for name in files}):
        try:
            parent.mkdir(parents=True, exist_ok=True)
        except OSError as error:
            raise InputError(f"cannot make the folder {error.filename}: {error.strerror}") from None
    for name, text in files.items():
        write_atomically(folder / name, text)


def filled(template: str, fields: Mapping[str, object]) -> str:
    """Replace each @{field}. Make and C have their own uses for dollar signs and bare braces."""
    return re.sub(r"@\{(\w+)\}", lambda match: str(fields[match[1]]), read(f"{template}.in"))


def read(path: Path | str) -> str:
    return (HERE / path).read_text(encoding="utf-8")


def _plain(name: str) -> str:
    """A name must not be able to end a C string or a Makefile's comment."""
    return re.sub(r"[^\w=,.+-]", "_", name, flags=re.ASCII)


def _with_includes(roots: list[Path]) -> list[Path]:
    """The files, and every kernel file that they name, in an include or in a macro."""
    found = list(roots)
    for path in found:
        for name in re.findall(r'"([\w/.]+\.[hS])\\?"', read(path)):
            places = ((folder / name).resolve() for folder in (path.parent, KERNELS))
            header = next((place for place in places if place.is_file()), None)
            if header is not None and header not in found:
                found.append(header)
    return sorted(found)
