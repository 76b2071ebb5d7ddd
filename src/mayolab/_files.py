"""Bounded reading and atomic writing of users' files."""

import atexit
import codecs
import errno
import os
import re
import secrets
import shutil
import sys
import tempfile
import unicodedata
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from functools import cache
from pathlib import Path
from typing import BinaryIO

from mayolab._errors import InputError, StorageError

# What to do about each fault of a disk.
_REMEDIES = {
    errno.ENOSPC: "free some space",
    errno.EDQUOT: "free some of your quota",
    errno.EFBIG: "raise the limit on a file's size",
    errno.EIO: "check the disk",
    errno.EROFS: "mount it for writing",
    errno.EACCES: "change its permissions",
    errno.ENOENT: "make its folder",
}
# Those that a write to an open file can meet, where the error names no file.
_OF_AN_OPEN_FILE = (errno.ENOSPC, errno.EDQUOT, errno.EFBIG, errno.EIO)
# Each run of the command line keeps its temporary files in one such folder.
RUN_FOLDERS = "mayolab-run-*"
# Text that looks guarded already is guarded again, so that the guard can be taken off.
_FORMULA = re.compile(r"'*[\t\r]|['\s\x00-\x1f\u200b\ufeff]*[=+@-]")
_OPEN_FILES = Path("/proc/self/fd")


def read_bytes(path: Path, limit_bytes: int) -> bytes:
    """Read a whole file, refusing one longer than `limit_bytes`."""
    try:
        with path.open("rb") as file:
            data = file.read(limit_bytes + 1)
    except OSError as error:
        raise InputError(f"cannot read {path}: {error.strerror}") from None
    if len(data) > limit_bytes:
        raise InputError(f"{path} is longer than the limit of {limit_bytes:,} bytes")
    return data


def text_encoding(start: bytes) -> str:
    """UTF-16 if the bytes start with its byte order mark, else UTF-8 with or without one."""
    wide = start.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE))
    return "utf-16" if wide else "utf-8-sig"


def guard_formula(text: str) -> str:
    """Put an apostrophe before a CSV cell that a spreadsheet would run as a formula.

    >>> guard_formula(" =1+1"), unguard_formula("' =1+1"), unguard_formula("'tis")
    ("' =1+1", ' =1+1', "'tis")
    """
    return "'" + text if _FORMULA.match(unicodedata.normalize("NFKC", text)) else text


def unguard_formula(cell: str) -> str:
    return cell[1:] if guard_formula(cell[1:]) == cell else cell


def write_failure(place: object, error: OSError, instead: str = "write elsewhere") -> StorageError:
    """Build the error that names the place, the cause and the remedy.

    >>> str(write_failure("a.rsp", OSError(errno.ENOSPC, "No space left on device")))
    'cannot write a.rsp: No space left on device; free some space, or write elsewhere'
    """
    remedies = ", or ".join(filter(None, (_REMEDIES.get(error.errno or 0), instead)))
    cause = os.strerror(error.errno) if error.errno else error
    failure = StorageError(f"cannot write {place}: {cause}; {remedies}")
    failure.errno = error.errno
    return failure


def scratch_failure(error: OSError) -> StorageError:
    folder = Path(tempfile.gettempdir())
    place = f"temporary files in {folder.parent if folder.match(RUN_FOLDERS) else folder}"
    return write_failure(place, error, "set TMPDIR to another folder")


def is_disk_fault(error: OSError) -> bool:
    """Whether a disk is full or failing, and no message has said yet where."""
    return error.errno in _OF_AN_OPEN_FILE and not isinstance(error, StorageError)


@contextmanager
def writing(place: object) -> Iterator[None]:
    """Name `place` if the disk fails within the block. The system's own error names no file."""
    try:
        yield
    except OSError as error:
        if is_disk_fault(error):
            raise write_failure(place, error) from None
        raise


@contextmanager
def atomic_output(path: Path) -> Iterator[BinaryIO]:
    """Open a file that takes the place of `path` only if the block ends without an error."""
    if path.is_dir():
        raise InputError(f"cannot write {path}: it is a folder")
    if path.exists() and not path.is_file():
        # A device or a pipe must be written to, never replaced.
        with writing(path), path.open("wb") as stream:
            yield stream
        return
    target = path.resolve()
    draft = target.with_name(f".mayolab-{secrets.token_hex(8)}.part")
    is_callers_turn = False
    try:
        nameless = _open_nameless(target.parent)
        with nameless or draft.open("xb") as file:
            is_callers_turn = True
            yield file
            is_callers_turn = False
            file.flush()
            os.fsync(file.fileno())
            if nameless:
                # Any src_dir_fd makes Python call linkat, which alone follows the link.
                os.link(_OPEN_FILES / str(file.fileno()), draft, src_dir_fd=file.fileno())
        if target.exists():
            shutil.copymode(target, draft)
        draft.replace(target)
    except OSError as error:
        if is_callers_turn and not is_disk_fault(error):
            raise
        raise write_failure(path, error) from None
    finally:
        with suppress(OSError):
            draft.unlink()


def _open_nameless(folder: Path) -> BinaryIO | None:
    """A file that vanishes with this process, even under SIGKILL, where the system offers one."""
    if sys.platform == "linux" and _OPEN_FILES.is_dir():
        with suppress(OSError):
            return os.fdopen(os.open(folder, os.O_TMPFILE | os.O_WRONLY, 0o666), "wb")
    return None


def write_atomically(path: Path, content: str | bytes) -> None:
    """Write a whole file or nothing. Text is written as UTF-8."""
    with atomic_output(path) as file:
        file.write(content.encode() if isinstance(content, str) else content)


@cache
def temporary_home() -> Path:
    """A folder that lasts until this process ends, for when the user's home cannot be written."""
    folder = tempfile.mkdtemp()
    atexit.register(shutil.rmtree, folder, ignore_errors=True)
    return Path(folder)


@contextmanager
def locked_folder(folder: Path) -> Iterator[bool]:
    """Hold a lock that ends with this process, and leaves no file. Yields False without locks.

    Raises BlockingIOError if another process holds it.
    """
    if sys.platform == "win32":
        yield False
        return
    import fcntl

    descriptor = os.open(folder, os.O_RDONLY | os.O_DIRECTORY)
    try:
        try:
            fcntl.flock(descriptor, fcntl.LOCK_EX | fcntl.LOCK_NB)
            is_held = True
        except BlockingIOError:
            raise
        except OSError:  # Some network file systems cannot lock a folder.
            is_held = False
        yield is_held
    finally:
        os.close(descriptor)
