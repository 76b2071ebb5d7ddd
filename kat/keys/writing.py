"""Write a secret key: whole or not at all, for its owner alone, and never over another file."""

import errno
import os
import tempfile
from pathlib import Path

from mayolab._errors import InputError
from mayolab._files import write_failure

# What a file system without hard links answers.
_NO_LINKS = (errno.EPERM, errno.ENOTSUP, errno.ENOSYS)


def refuse_existing(path: Path) -> None:
    if os.path.lexists(path):
        raise InputError(f"{path} exists already, and a key is never overwritten")


def write_secret(path: Path, content: bytes) -> None:
    try:
        descriptor, name = tempfile.mkstemp(".part", ".mayolab-", path.parent)
        draft = Path(name)
        try:
            with os.fdopen(descriptor, "wb") as file:
                file.write(content)
                file.flush()
                os.fsync(descriptor)
            _publish(draft, path)
        finally:
            draft.unlink(missing_ok=True)
    except OSError as error:
        refuse_existing(path)
        raise write_failure(path, error) from None


def _publish(draft: Path, path: Path) -> None:
    """Unlike a rename, a link fails if the name was taken in the meantime."""
    try:
        os.link(draft, path)
    except OSError as error:
        if error.errno not in _NO_LINKS:
            raise
        path.touch(0o600, exist_ok=False)
        draft.replace(path)
