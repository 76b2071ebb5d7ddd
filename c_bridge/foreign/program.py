"""A program in any language that answers requests to make keys, sign and verify, one a line."""

import hashlib
import re
import shutil
from collections.abc import Sequence
from itertools import count
from typing import Self

from mayolab._errors import InputError, shorten
from mayolab.c_bridge.foreign.process import SupervisedProcess
from mayolab.params import ParameterSet

_EXIT_SECONDS = 2.0
# Room for the keys of any named set, so that a program of another set is told which it is.
_LEAST_ANSWER_BYTES = 16 << 20
_FIELD = re.compile(rb"-|[0-9A-Fa-f]+")


class UnsupportedRequestError(Exception):
    """The program answered `unsupported`."""


class Program:
    """The caller's side of the protocol, with the methods of a library's `Implementation`.

    A crash or a malformed answer raises ChildProcessError, and a hang TimeoutError. The next
    request then starts the program again.
    """

    family = "program"
    has_attached, has_detached = False, True
    randomness = "offered"

    def __init__(
        self, command: Sequence[str], params: ParameterSet, timeout_seconds: float
    ) -> None:
        if not command or any("\0" in word for word in command):
            raise InputError("the command is empty, or holds a zero byte")
        if shutil.which(command[0]) is None:
            raise InputError(
                f"cannot run {shorten(command[0], 200)}: there is no such executable file "
                "(one in this folder needs ./ before its name)"
            )
        self.label = command[0].replace("\\", "/").rpartition("/")[2]
        # The reason that came with the last answer, if that was `error`.
        self.last_error = ""
        self._command, self._params, self._timeout_seconds = command, params, timeout_seconds
        sizes = params.sizes
        self._longest = max(_LEAST_ANSWER_BYTES, 4 * (sizes.public_key + sizes.secret_key))
        self._supplied = b""
        self._draws = count()
        self._process: SupervisedProcess | None = None

    def __enter__(self) -> Self:
        return self

    def __exit__(self, kind: type[BaseException] | None, *_: object) -> None:
        self._close(_EXIT_SECONDS if kind is None else 0)

    def supply(self, random_bytes: bytes) -> None:
        """Give the next requests their seed or randomness. Others get fixed, distinct bytes."""
        self._supplied = random_bytes

    def keypair(self) -> tuple[bytes, bytes]:
        public_key, secret_key = self._fields("keygen", 2, self._draw(self._params.seed_bytes))
        return public_key, secret_key

    def sign_detached(self, secret_key: bytes, message: bytes) -> bytes:
        return self._fields("sign", 1, secret_key, message, self._draw(self._params.salt_bytes))[0]

    def verify(self, public_key: bytes, message: bytes, signature: bytes) -> bool:
        """`error` counts as rejection, as many ports throw on a malformed signature."""
        answer = self._ask("verify", public_key, message, signature)
        if answer not in (None, b"0", b"1"):
            raise self._malformed("verify", answer or b"", "1 or 0")
        return answer == b"1"

    def _draw(self, size: int) -> bytes:
        drawn, self._supplied = self._supplied[:size], self._supplied[size:]
        return drawn or hashlib.shake_256(b"request %d" % next(self._draws)).digest(size)

    def _fields(self, request: str, number: int, *arguments: bytes) -> list[bytes]:
        answer = self._ask(request, *arguments)
        if answer is None:
            raise ChildProcessError(f"{request} answered {self.last_error}")
        fields = answer.split()
        if len(fields) != number or not all(
            _FIELD.fullmatch(field) and (field == b"-" or len(field) % 2 == 0) for field in fields
        ):
            raise self._malformed(request, answer, f"{number} field{'s' * (number > 1)} of hex")
        return [bytes.fromhex(field.decode().strip("-")) for field in fields]

    def _ask(self, request: str, *arguments: bytes) -> bytes | None:
        """Return the answer, or None if it is `error`."""
        process = self._process or SupervisedProcess(self._command, has_pipes=True)
        self._process, stdin, stdout = process, process.popen.stdin, process.popen.stdout
        assert stdin is not None and stdout is not None
        line = " ".join([request, *(each.hex() or "-" for each in arguments)]) + "\n"
        try:
            with process.exchange(request, self._timeout_seconds):
                stdin.write(line.encode())
                stdin.flush()
                answer = stdout.readline(self._longest)
                if len(answer) < self._longest and not answer.endswith(b"\n"):
                    raise EOFError
        except TimeoutError as error:
            self._close()
            raise TimeoutError(f"{error}; the program must flush each answer") from None
        except BaseException:
            self._close()
            raise
        if not answer.endswith(b"\n"):
            self._close()
            raise ChildProcessError(f"{request} answered a line of over {self._longest:,} bytes")
        answer = answer.removeprefix(b"\xef\xbb\xbf").strip()
        first_word = answer[:12].partition(b" ")[0].rstrip(b":")
        if first_word == b"unsupported":
            raise UnsupportedRequestError(request)
        self.last_error = _quoted(answer) if first_word == b"error" else ""
        return None if self.last_error else answer

    def _malformed(self, request: str, answer: bytes, expected: str) -> ChildProcessError:
        # What follows would be taken for the next answer, so the program must start afresh.
        self._close()
        return ChildProcessError(
            f"{request} answered {_quoted(answer)}, not {expected}; "
            "anything but answers must go to standard error"
        )

    def _close(self, grace_seconds: float = 0) -> None:
        if self._process is not None:
            self._process.close(grace_seconds)
            self._process = None


def _quoted(answer: bytes) -> str:
    return shorten(answer[:200].decode(errors="replace"), 120)
