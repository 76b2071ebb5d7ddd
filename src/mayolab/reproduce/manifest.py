"""The record of a run: what made it, what it found, and the hash of each file."""

import hashlib
import json
import os
import platform
from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import asdict
from importlib.metadata import PackageNotFoundError, version
from pathlib import Path
from typing import Any

from mayolab._errors import InputError, MissingDependencyError
from mayolab._files import read_bytes
from mayolab.c_bridge.build import find_compiler
from mayolab.reproduce.parts import TIMINGS
from mayolab.reproduce.step import SEED, Section

MANIFEST, REPORT = "manifest.json", "report.html"
_FORMAT, _VERSION = "mayolab-reproduction", 1
_FILE_LISTS = ("data_files", "variable_files", "earlier_files")
_MAX_MANIFEST_BYTES = 2**20
_PACKAGES = (
    *("mayolab", "numpy", "pandas", "scipy", "matplotlib", "pycryptodome", "tabulate"),
    *("passagemath-singular", "sagemath", "sagemath-standard", "ziglang", "unicorn", "capstone"),
)
_SOURCE_SUFFIXES = (".py", ".toml", ".tsv", ".json", ".c", ".h", ".S", ".ld", ".in", ".html")


def sha256(content: bytes) -> str:
    return hashlib.sha256(content).hexdigest()


def new_manifest(
    sections: Sequence[Section],
    skipped: Mapping[str, str],
    earlier: Mapping[str, str],
    quick: bool,
    only: Sequence[str],
) -> dict[str, Any]:
    """The manifest without the report's hash, since the report is made from the manifest."""
    data: dict[str, str] = {}
    variable: dict[str, str] = {}
    for section in sections:
        hashes = variable if section.step.part == TIMINGS else data
        hashes |= {name: sha256(content) for name, content in section.files.items()}
    written = {*data, *variable, REPORT}
    return {
        "format": _FORMAT,
        "version": _VERSION,
        "mode": "quick" if quick else "full",
        "only": list(only),
        "passed": not any(section.checks.unexplained for section in sections),
        "finding": next((section.weak_sets for section in sections if section.weak_sets), None),
        "skipped": [{"step": name, "reason": reason} for name, reason in skipped.items()],
        "steps": [{"step": section.step.name} | asdict(section.checks) for section in sections],
        "versions": _versions(),
        "seeds": {"attacks": SEED, "experiments": SEED, "kat": bytes(range(48)).hex()},
        "source_sha256": _source_hash(),
        "data_sha256": _hash_of_hashes(data),
        "data_files": data,
        "variable_files": variable,
        "earlier_files": {name: h for name, h in earlier.items() if name not in written},
    }


def listed_files(path: Path) -> dict[str, str]:
    """The hash of each file that the manifest at `path` lists, by name."""
    content = read_bytes(path, _MAX_MANIFEST_BYTES)
    with suppress(ValueError, KeyError, TypeError, AttributeError, RecursionError):
        manifest = json.loads(content)
        if (manifest["format"], manifest["version"]) == (_FORMAT, _VERSION):
            return {name: h for key in _FILE_LISTS for name, h in manifest[key].items()}
    raise InputError(
        f"{path} is not a manifest of this version of `mayolab reproduce`, and would be "
        "overwritten; move it, or name another folder"
    )


def _versions() -> dict[str, str]:
    versions = {
        "system": f"{platform.system()} {platform.machine()}",
        "python": platform.python_version(),
    }
    with suppress(MissingDependencyError):
        versions["compiler"] = find_compiler().version
    for package in _PACKAGES:
        with suppress(PackageNotFoundError):
            versions[package] = version(package)
    return versions


def _source_hash() -> str:
    """A hash of the installed source, which tells apart edited copies of one version."""
    root = Path(__file__).parents[1]
    paths = (
        Path(folder, name) for folder, _, names in os.walk(root, followlinks=True) for name in names
    )
    return _hash_of_hashes(
        {
            path.relative_to(root).as_posix(): sha256(path.read_bytes())
            for path in paths
            if path.suffix in _SOURCE_SUFFIXES and not path.name.startswith(".")
        }
    )


def _hash_of_hashes(hashes: Mapping[str, str]) -> str:
    """SHA-256 of what `sha256sum` prints for these files, in the order of their names."""
    return sha256("".join(f"{hashes[name]}  {name}\n" for name in sorted(hashes)).encode())
