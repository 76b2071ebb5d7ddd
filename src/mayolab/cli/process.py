"""What a run of the command line needs from its process: signals, encodings and scratch space."""

import io
import os
import shutil
import signal
import sys
import tempfile
import time
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path

from mayolab._files import RUN_FOLDERS, locked_folder

# A younger folder may belong to a run that has not locked it yet.
_ABANDONED_AFTER_SECONDS = 60


class Terminated(BaseException):
    """A signal asked the run to end. Like Ctrl-C, it passes through every `finally` on its way."""

    def __init__(self, number: int) -> None:
        super().__init__(number)
        self.signal = signal.Signals(number)


@contextmanager
def cleaning_up_on_signals() -> Iterator[None]:
    """Raise `Terminated` for SIGTERM and SIGHUP, unless they are ignored, as under nohup."""
    known = (each for each in signal.Signals if each.name in ("SIGTERM", "SIGHUP"))
    caught = [each for each in known if signal.getsignal(each) == signal.SIG_DFL]

    def handle_all(handler: signal.Handlers) -> None:
        for each in caught:
            signal.signal(each, handler)

    def stop(number: int, _frame: object) -> None:
        # Batch systems repeat the signal, which must not cut the clean-up short.
        handle_all(signal.SIG_IGN)
        raise Terminated(number)

    for each in caught:
        signal.signal(each, stop)
    if hasattr(os, "register_at_fork"):
        # Workers have nothing of their own to clean up, and their pool ends them by SIGTERM.
        os.register_at_fork(after_in_child=lambda: handle_all(signal.SIG_DFL))
    try:
        yield
    finally:
        handle_all(signal.SIG_DFL)


def escape_unprintable_output() -> None:
    """Write a character that the terminal's encoding lacks as an escape, such as \\u03b1."""
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="backslashreplace")


def drop_unwritten_output() -> None:
    """After a failed write, keep Python from trying again at exit and reporting it twice."""
    for stream in filter(None, (sys.stdout, sys.stderr)):
        try:
            stream.flush()
        except OSError:
            os.dup2(os.open(os.devnull, os.O_WRONLY), stream.fileno())


@contextmanager
def one_scratch_folder() -> Iterator[None]:
    """Keep the temporary files of this run, its workers and its compilers in one folder.

    Those processes are ended without a chance to tidy up, so this one does it for them. The folder
    of a run that was killed outright is removed by a later run.
    """
    with ExitStack() as stack:
        # Most commands need no temporary file, and the others will name the fault.
        with suppress(OSError):
            _remove_abandoned(Path(tempfile.gettempdir()))
            folder = tempfile.mkdtemp(prefix=RUN_FOLDERS.rstrip("*"))
            stack.callback(shutil.rmtree, folder, ignore_errors=True)
            stack.enter_context(locked_folder(Path(folder)))
            tempfile.tempdir = os.environ["TMPDIR"] = folder
        yield


def _remove_abandoned(parent: Path) -> None:
    for folder in parent.glob(RUN_FOLDERS):
        with suppress(OSError):
            if time.time() - folder.lstat().st_mtime > _ABANDONED_AFTER_SECONDS:
                with locked_folder(folder) as is_held:
                    if is_held and folder.lstat().st_uid == os.getuid():
                        shutil.rmtree(folder)
