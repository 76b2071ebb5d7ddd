"""The output folder: a run replaces only what an earlier run wrote, and all of it or nothing."""

import hashlib
import json
import os
import shutil
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path, PurePosixPath

from mayolab._errors import InputError
from mayolab._files import locked_folder, read_bytes, write_atomically, write_failure
from mayolab.reproduce.manifest import MANIFEST, listed_files, sha256

# Exists only while a run writes. It holds drafts, and the hashes of the old and the new files.
_UNFINISHED, _CLAIMS = ".mayolab-unfinished", "claims.json"
_MAX_CLAIMS_BYTES = 2**22


def inspect_folder(folder: Path, names: Iterable[str]) -> dict[str, str]:
    """Refuse unless the files `names` can be written without loss. Nothing is changed.

    Returns the hashes of the files that earlier runs wrote and nobody has edited since.
    """
    _require_writable(folder)
    manifest = folder / MANIFEST
    if os.path.lexists(manifest) and not _is_plain_file(manifest):
        raise _in_the_way(manifest)
    listed = [*(listed_files(manifest) if manifest.exists() else {}).items(), *_claimed(folder)]
    ours = {name: digest for name, digest in listed if _is_intact(folder, name, digest)}
    for name in names:
        path = folder / name
        _require_writable(path.parent)
        if name not in ours and os.path.lexists(path):
            raise _in_the_way(path)
    return ours


def publish(folder: Path, files: Mapping[str, bytes]) -> None:
    """Put the files in place, in their order. After an error or Ctrl-C, the old ones are back.

    After SIGKILL some may be old and some new. The next run knows both from the claims.
    """
    try:
        folder.mkdir(parents=True, exist_ok=True)
        with locked_folder(folder):
            _publish(folder, files)
    except BlockingIOError:
        raise InputError(f"another run of `mayolab reproduce` is writing to {folder}") from None
    except OSError as error:
        raise write_failure(f"to {folder}", error) from None


def _publish(folder: Path, files: Mapping[str, bytes]) -> None:
    # The folder may be a mount point, so it cannot be swapped whole, and drafts must be inside it.
    scratch = folder / _UNFINISHED
    is_consistent = not _claimed(folder)
    claims = [*inspect_folder(folder, []).items(), *_hashes(files)]
    moves = [
        (scratch / f"new-{index}", scratch / f"old-{index}", folder / name)
        for index, name in enumerate(files)
    ]
    try:
        scratch.mkdir(exist_ok=True)
        write_atomically(scratch / _CLAIMS, json.dumps({"version": 1, "files": claims}))
        for (draft, old, _), content in zip(moves, files.values(), strict=True):
            old.unlink(missing_ok=True)
            write_atomically(draft, content)
        _move_all(moves)
        is_consistent = True
    finally:
        if is_consistent:
            shutil.rmtree(scratch, ignore_errors=True)


def _hashes(files: Mapping[str, bytes]) -> list[tuple[str, str]]:
    return [(name, sha256(content)) for name, content in files.items() if name != MANIFEST]


def _move_all(moves: Sequence[tuple[Path, Path, Path]]) -> None:
    try:
        for draft, old, target in moves:
            target.parent.mkdir(exist_ok=True)
            if target.exists():
                target.replace(old)
            draft.replace(target)
    except BaseException:
        for draft, old, target in moves:
            if old.exists():
                old.replace(target)
            elif not draft.exists():
                target.unlink()
        raise


def _claimed(folder: Path) -> list[tuple[str, str]]:
    """The name and hash of each file that a run which was killed may have left in place."""
    try:
        claims = json.loads(read_bytes(folder / _UNFINISHED / _CLAIMS, _MAX_CLAIMS_BYTES))
        return [(str(name), str(digest)) for name, digest in claims["files"]]
    except (ValueError, KeyError, TypeError, RecursionError):
        return []


def _require_writable(folder: Path) -> None:
    nearest = next(path for path in (folder, *folder.absolute().parents) if os.path.lexists(path))
    if not nearest.is_dir():
        raise InputError(f"cannot write to {folder}: {nearest} is not a folder")
    if not os.access(nearest, os.W_OK | os.X_OK):
        raise InputError(f"cannot write to {folder}: no permission to write in {nearest}")


def _in_the_way(path: Path) -> InputError:
    return InputError(
        f"{path} was edited, or not written by `mayolab reproduce`, and may be overwritten; "
        "move it, or name another folder"
    )


def _is_plain_file(path: Path) -> bool:
    # os.path answers False where pathlib raises, as for a name that is too long.
    return os.path.isfile(path) and not path.is_symlink()  # noqa: PTH113


def _is_intact(folder: Path, name: str, digest: str) -> bool:
    relative = PurePosixPath(name)
    if relative.is_absolute() or ".." in relative.parts or not _is_plain_file(folder / name):
        return False
    with (folder / name).open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest() == digest
