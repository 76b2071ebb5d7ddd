import subprocess
from functools import cache
from itertools import count
from pathlib import Path

import pytest

from mayolab import parameter_set
from mayolab.c_bridge.build import find_compiler
from mayolab.c_bridge.export.nist import nist_files
from mayolab.c_bridge.export.sources import ExportRequest, write_folder
from support.toy_sets import TOY_MAYO

HERE = Path(__file__).parent
NIST_CALLS = {
    "keypair": "crypto_sign_keypair",
    "sign": "crypto_sign",
    "open": "crypto_sign_open",
    "signature": "crypto_sign_signature",
    "verify": "crypto_sign_verify",
}


@pytest.fixture(scope="session")
def link(tmp_path_factory):
    """Link a shared library around the exported kernels of a set, which are compiled once.

    `names` maps a role of NIST_CALLS to its symbol, as a pattern such as "sound_{}".
    """
    numbers = count()

    @cache
    def compiled(description):
        params, folder = parameter_set(description), tmp_path_factory.mktemp("exported")
        write_folder(folder, nist_files(ExportRequest(params)))
        kernels = f"kernels/{params.scheme}.o"
        subprocess.run(["make", "CFLAGS=-O1", kernels], cwd=folder, check=True, capture_output=True)
        return folder, folder / kernels

    def build(description, *sources, flags=(), names=None, hide=()):
        folder, kernels = compiled(description)
        output = folder / f"lib{next(numbers)}.so"
        common = ["-fPIC", f"-I{folder}", f"-I{folder / 'kernels'}"]
        renames = [
            f"-D{symbol}={'unseen_' + role if role in hide else names.format(role)}"
            for role, symbol in NIST_CALLS.items()
            if names or role in hide
        ]
        compiler, api = find_compiler(), output.with_suffix(".o")
        compiler.run([*common, *renames, "-c", folder / "api.c", "-o", api])
        paths = [HERE / name if (HERE / name).exists() else folder / name for name in sources]
        compiler.run([*common, "-shared", *flags, *paths, api, kernels, "-o", output])
        return output

    return build


@pytest.fixture(scope="session")
def faulty(link):
    def build(description, fault, *sources, flags=()):
        flags = [f'-DFAULT="{fault}"', *flags]
        return link(description, "faulty.c", *sources, flags=flags, names="sound_{}")

    return build


@pytest.fixture
def check(cli):
    """Check a library or a command, and return the rows by the name of their check."""

    def invoke(subject, *options, description=TOY_MAYO, quick=True):
        mode = "--library" if isinstance(subject, Path) else "--command"
        arguments = [mode, subject, "--count", 3, "--format", "json", *options]
        arguments += ["--set", description] * bool(description) + ["--quick"] * quick
        outcome = cli("kat", "check", *arguments)
        rows = {row["check"]: row for row in outcome.json()}
        assert outcome.status == any(row["result"] == "fail" for row in rows.values())
        return rows

    return invoke
