"""The saved state of a long run: one NumPy archive, replaced whole, with a header in JSON."""

import json
import time
import zipfile
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import numpy as np

from mayolab._errors import InputError, shorten
from mayolab._files import atomic_output

FORMAT, VERSION = "mayolab-solve", 1
FILE_NAME = "checkpoint.npz"
DEFAULT_SECONDS = 60.0
# However large the state is, saving takes at most this share of the time.
_MOST_SHARE = 0.05


class Checkpoint:
    """`state` is a tree of dicts, whose leaves are arrays or values of JSON.

    A computation keeps all that it needs in the tree, and calls `save_if_due` whenever that is
    consistent. Without a path, nothing is written.
    """

    def __init__(
        self,
        path: Path | None = None,
        identity: Mapping[str, Any] | None = None,
        seconds: float = DEFAULT_SECONDS,
    ) -> None:
        self._path, self._seconds = path, seconds
        self._header = {"format": FORMAT, "version": VERSION, **(identity or {})}
        self._due = time.monotonic() + seconds
        self.state: dict[str, Any] = self._load(path) if path and path.exists() else {}
        self.resumed = bool(self.state)
        self.before_saving: Callable[[], None] = lambda: None

    def save_if_due(self) -> None:
        if self._path and time.monotonic() >= self._due:
            self.save()

    def save(self) -> None:
        if self._path is None:
            return
        start = time.monotonic()
        self.before_saving()
        arrays: dict[str, Any] = {}

        def reference(array: np.ndarray[Any, Any]) -> dict[str, str]:
            arrays[name := f"array{len(arrays)}"] = array
            return {"array": name}

        header = json.dumps({**self._header, "state": self.state}, default=reference)
        with atomic_output(self._path) as file:
            np.savez(file, header=np.frombuffer(header.encode(), np.uint8), **arrays)
        now = time.monotonic()
        self._due = now + max(self._seconds, (now - start) / _MOST_SHARE)

    def _load(self, path: Path) -> dict[str, Any]:
        try:
            # The archive has a checksum for each array, which reading it verifies.
            with path.open("rb") as file, np.lib.npyio.NpzFile(file, allow_pickle=False) as archive:
                text = archive["header"].tobytes()
                self._check(json.loads(text), path)
                header = json.loads(
                    text, object_hook=lambda d: archive[d["array"]] if "array" in d else d
                )
                return dict(header["state"])
        except InputError:
            raise
        except (zipfile.BadZipFile, AttributeError, EOFError, KeyError, TypeError, ValueError):
            raise InputError(
                f"{path} is damaged, or is no checkpoint; delete it to start again"
            ) from None

    def _check(self, found: Mapping[str, Any], path: Path) -> None:
        for key, value in self._header.items():
            if found.get(key) != value:
                difference = f"{key} {shorten(found.get(key))}, not {shorten(value)}"
                raise InputError(
                    f"{path} was written for {'another system' if key == 'system' else difference}"
                    "; choose another folder"
                )


@contextmanager
def open_checkpoint(
    folder: Path | None, identity: Mapping[str, Any], seconds: float
) -> Iterator[Checkpoint]:
    """Resume the run with this `identity` in a folder, or start one. None saves nothing."""
    if folder is None:
        yield Checkpoint()
        return
    from filelock import FileLock, Timeout

    lock = FileLock(folder / "checkpoint.lock", timeout=0)
    try:
        folder.mkdir(parents=True, exist_ok=True)
        lock.acquire()
    except Timeout:
        raise InputError(f"another run is using the checkpoint in {folder}") from None
    except OSError as error:
        raise InputError(f"cannot keep a checkpoint in {folder}: {error.strerror}") from None
    try:
        yield Checkpoint(folder / FILE_NAME, identity, seconds)
    finally:
        lock.release()
