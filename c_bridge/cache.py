"""The folder of finished builds, each named by a hash of all that went into it."""

import errno
import hashlib
import os
import re
import tempfile
from collections.abc import Callable, Iterable, Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path

from mayolab._errors import CompilationError, StorageError
from mayolab._files import (
    is_disk_fault,
    scratch_failure,
    temporary_home,
    write_atomically,
    write_failure,
)

_ELSEWHERE = "set MAYOLAB_CACHE to another folder"


def cache_folder() -> Path:
    if chosen := os.environ.get("MAYOLAB_CACHE"):
        return Path(chosen).absolute()
    if base := os.environ.get("XDG_CACHE_HOME"):
        return Path(base).absolute() / "mayolab"
    try:
        folder = Path.home().absolute() / ".cache" / "mayolab"
        folder.mkdir(parents=True, exist_ok=True, mode=0o700)
    except (OSError, RuntimeError) as error:
        if isinstance(error, OSError) and is_disk_fault(error):
            raise write_failure(f"to the build cache {folder}", error, _ELSEWHERE) from None
        # Containers often have no home to write in. Each run then compiles afresh.
        return temporary_home() / "cache"
    return folder


def cached_file(name: str, inputs: Iterable[str | bytes], make: Callable[[Path], None]) -> Path:
    """Return the file that `make(path)` writes, calling it only if these inputs are new.

    `make` may use the folder of its path as scratch space. The file is moved into place whole and
    with its checksum, so an interrupted or damaged build is made again, never loaded.
    """
    digest = hashlib.sha256()
    for part in inputs:
        digest.update(hashlib.sha256(part.encode() if isinstance(part, str) else part).digest())
    path = cache_folder() / f"{digest.hexdigest()[:32]}-{name}"
    checksum = path.with_name(path.name + ".sha256")
    if path.suffix in (".so", ""):  # A library or a program.
        _require_executable(path.parent)
    if _is_intact(path, checksum):
        return path

    from filelock import FileLock

    with ExitStack() as stack:
        with _writing_to(path.parent):
            path.parent.mkdir(parents=True, exist_ok=True, mode=0o700)
            stack.enter_context(FileLock(f"{path}.lock"))
        if not _is_intact(path, checksum):
            content = _made_in_scratch(name, make)
            with _writing_to(path.parent):
                checksum.unlink(missing_ok=True)
                write_atomically(path, content)
                path.chmod(0o755)
                write_atomically(checksum, _checksum(content))
    return path


def _made_in_scratch(name: str, make: Callable[[Path], None]) -> bytes:
    """Build outside the cache, so that a run that is killed leaves no draft there."""
    try:
        with tempfile.TemporaryDirectory() as scratch:
            make(Path(scratch, name))
            return Path(scratch, name).read_bytes()
    except CompilationError as error:
        said = "".join(getattr(error, "__notes__", ()))
        # Zig has its own names for the system's errors.
        if not re.search(r"No ?space ?left|Disk ?quota", said, re.IGNORECASE):
            raise
        fault = OSError(errno.ENOSPC, "")
    except OSError as error:
        if not is_disk_fault(error):
            raise
        fault = error
    raise scratch_failure(fault)


@contextmanager
def _writing_to(folder: Path) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise write_failure(f"to the build cache {folder}", error, _ELSEWHERE) from None


def _require_executable(folder: Path) -> None:
    """The loader's own message for a noexec mount is "failed to map segment"."""
    nearest = next(filter(os.path.exists, (folder, *folder.parents)))
    if hasattr(os, "ST_NOEXEC") and os.statvfs(nearest).f_flag & os.ST_NOEXEC:
        raise StorageError(
            f"cannot run code from the build cache {folder}: it is mounted noexec; {_ELSEWHERE}"
        )


def _checksum(content: bytes) -> bytes:
    return hashlib.sha256(content).hexdigest().encode()


def _is_intact(path: Path, checksum: Path) -> bool:
    try:
        return checksum.read_bytes() == _checksum(path.read_bytes())
    except OSError:
        return False
