"""An upstream repository, as liboqs's scripts/copy_from_upstream reads one."""

import json
from typing import Any

from mayolab._errors import InputError
from mayolab.c_bridge.export import sources
from mayolab.c_bridge.export.sources import ExportRequest, Files
from mayolab.c_bridge.targets import TARGETS, Target

# What liboqs can test for at run time, by our name: its name for a machine, and implied flags.
_ARCHITECTURES = {"x86_64": ("x86_64", []), "aarch64": ("arm_8", ["asimd"])}
_FLAGS = {"avx2": "avx2", "aes": "aes", "bmi": "bmi1", "bmi2": "bmi2", "popcnt": "popcnt"}
# The kernels are GNU C. Only liboqs's own functions are to be visible in its shared library.
_COMPILE_OPTIONS = "-Wno-pedantic -DMAYOLAB_API="


def liboqs_targets(request: ExportRequest) -> list[Target]:
    """liboqs falls back on the first, so that is one which runs anywhere. Refuses what it must."""
    possible = [target for target in TARGETS.values() if _is_supported(target)]
    for target in request.targets:
        if target not in possible:
            raise InputError(
                f"liboqs cannot tell whether a processor runs the {target.name} target; "
                f"choose from {', '.join(each.name for each in possible)}"
            )
    if request.params.level is None:
        raise InputError("liboqs needs the level that a set claims: add level=1, 3 or 5 to the set")
    able = [t for t in possible if t.bitsliced_arithmetic or request.arithmetic != "bitsliced"]
    return list(dict.fromkeys([possible[0], *(request.targets or able)]))


def _is_supported(target: Target) -> bool:
    return target.machine in (None, *_ARCHITECTURES) and set(target.features) <= _FLAGS.keys()


def liboqs_files(request: ExportRequest, single_digest: str, all_digest: str) -> Files:
    """The digests are those of the set's known-answer tests."""
    params, folder, title = request.params, request.folder_name, request.title
    fields, targets = sources.set_fields(params), liboqs_targets(request)
    files: Files = {}
    implementations = []
    for target in targets:
        # tests/test_binary.py allows symbols that start with oqs.
        prefix = sources.symbol_prefix(request.prefix or f"oqs_{folder}", target.name)
        own = sources.prefixed(sources.library_sources(request, target, "liboqs"), prefix)
        files |= sources.within(f"{folder}/{target.name}", own)
        implementations.append(
            {
                "name": target.name,
                "version": f"mayolab {fields['version']}",
                "folder_name": f"{folder}/{target.name}",
                "sources": " ".join(sorted(own)),
                "compile_opts": _COMPILE_OPTIONS,
                "signature_keypair": f"{prefix}crypto_sign_keypair",
                "signature_signature": f"{prefix}crypto_sign_signature",
                "signature_verify": f"{prefix}crypto_sign_verify",
            }
            | _platforms(target)
        )
    meta = {
        "name": title,
        "type": "signature",
        "claimed-nist-level": params.level,
        "length-public-key": params.sizes.public_key,
        "length-secret-key": params.sizes.secret_key,
        "length-signature": params.sizes.signature,
        "nistkat-sha256": single_digest,
        "principal-submitters": [],
        "implementations": implementations,
    }
    fields |= {
        "title": title,
        "folder": folder,
        "identifier": folder.replace("-", "_"),
        "default": targets[0].name,
        "targets": ", ".join(target.name for target in targets),
        "order": "sig_then_msg" if params.signature_first else "msg_then_sig",
    }
    digests = {title: {"all": all_digest, "single": single_digest}}
    return files | {
        f"META/{title}_META.yml": f"# {params.definition}\n" + "".join(_yaml_lines(meta)),
        f"{folder}/copy_from_upstream.yml": sources.filled("copy_from_upstream.yml", fields),
        f"{folder}/kats.json": json.dumps(digests, indent=2) + "\n",
        f"{folder}/README.md": sources.readme(params, "README.liboqs", fields),
    }


def _platforms(target: Target) -> dict[str, Any]:
    if target.machine is None:
        return {}
    architecture, implied = _ARCHITECTURES[target.machine]
    platform = {
        "architecture": architecture,
        "operating_systems": ["Darwin", "Linux"],
        "required_flags": [*implied, *(_FLAGS[feature] for feature in target.features)],
    }
    return {"supported_platforms": [platform]}


def _yaml_lines(mapping: dict[str, Any]) -> list[str]:
    """Block style for lists of mappings. Any other value is written as JSON, which is YAML too."""
    lines = []
    for key, value in mapping.items():
        if isinstance(value, list) and value and isinstance(value[0], dict):
            lines.append(f"{key}:\n")
            for first, *rest in map(_yaml_lines, value):
                lines += [f"  - {first}", *(f"    {line}" for line in rest)]
        else:
            lines.append(f"{key}: {json.dumps(value)}\n")
    return lines
