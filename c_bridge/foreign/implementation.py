"""One implementation within a foreign library, behind NIST's calls."""

import re
from collections.abc import Iterator, Sequence
from functools import cached_property
from typing import NamedTuple, TypeVar

from mayolab._errors import InputError
from mayolab.c_bridge.foreign.buffers import Argument, InputBuffer, Inside, OutputBuffer, Placement
from mayolab.c_bridge.foreign.child import Child, Reply
from mayolab.c_bridge.foreign.symbols import LIBOQS, EntryPoints, LibraryFile

_Data = TypeVar("_Data", InputBuffer, int)

# Above the keys of every named set.
_DEFAULT_CAPACITY_BYTES = 4 << 20
_SIGNATURE_CAPACITY_BYTES = 1 << 20
_LIBOQS_SYMBOLS = {
    "keypair": "OQS_SIG_keypair",
    "signature": "OQS_SIG_sign",
    "verify": "OQS_SIG_verify",
}


class Layout(NamedTuple):
    """Where a call's buffers lie. The default forgives all that it can."""

    keys: Placement = Placement.PADDED
    # Messages and signatures, which no caller can be asked to align.
    data: Placement = Placement.PADDED


class Implementation:
    """NIST's calls on bytes. A failed key generation or signing raises ChildProcessError.

    `largest_key_bytes` bounds the keys that are expected, since no library exports its sizes.
    """

    def __init__(
        self, child: Child, file: LibraryFile, entry: EntryPoints, largest_key_bytes: int
    ) -> None:
        self.file = file
        self.label = entry.label
        self.family = entry.family
        self.has_attached = "sign" in entry.symbols
        self.has_detached = "signature" in entry.symbols
        self.layout = Layout()
        # While this is not None, it gathers the most stack that each function has used.
        self.stack_bytes: dict[str, int] | None = None
        self._child = child
        self._symbols = entry.symbols
        self._capacity = max(_DEFAULT_CAPACITY_BYTES, 2 * largest_key_bytes)

    @property
    def name(self) -> str:
        """The file's name, and the label too if the file holds several implementations."""
        is_alone = len(self.file.entry_points) == 1 and not self.file.is_liboqs
        return self.file.path.name + ("" if is_alone else f":{self.label}")

    @cached_property
    def sizes(self) -> tuple[int, int, int]:
        """The bytes in a public key, a secret key and a signature, from what the library writes."""
        # A key ends where the buffer's fill begins. One fill may match by chance, so try four.
        samples = []
        for fill in (0x00, 0xFF, 0x5A, 0xC3):
            room = OutputBuffer(self._capacity, fill)
            outputs = self._succeed("keypair", room, room).outputs
            samples.append([key.rstrip(bytes([fill])) for key in outputs])
        public_key, secret_key = (max(keys, key=len) for keys in zip(*samples, strict=True))
        role = "signature" if self.has_detached else "sign"
        short, long = (
            len(self._sign(role, secret_key, b"?" * length, _SIGNATURE_CAPACITY_BYTES))
            for length in (1, 33)
        )
        if self.has_detached and long - short == 32:
            raise ChildProcessError(
                f"{self._symbols[role]} appends the message to the signature, or puts it first: "
                f"it returns {short - 1} bytes more than the message has. A detached signature "
                "holds no message"
            )
        return len(public_key), len(secret_key), short - (not self.has_detached)

    @cached_property
    def randomness(self) -> str:
        """How the randomness is fixed: `replaced`, `seeded`, `ignores seed` or `free`."""
        self._child.queue_randomness(b"")
        self.keypair()
        if self._child.take_draws():
            return "replaced"
        if self._child.find(self.file.path, "randombytes_init") is None:
            return "free"
        runs = []
        for seed in (bytes(48), bytes(48), bytes(range(48))):
            self.seed_generator(seed)
            runs.append(self.keypair())
        return "seeded" if runs[0] == runs[1] != runs[2] else "ignores seed"

    def seed_generator(self, seed: bytes) -> None:
        """Seed the library's own copy of NIST's generator."""
        self._child.call(self.file.path, "randombytes_init", seed, 0, 256)

    def supply(self, random_bytes: bytes) -> None:
        """Give a library whose randomness is `replaced` the bytes of its next draws."""
        self._child.queue_randomness(random_bytes)

    def draws(self) -> Sequence[int]:
        """The sizes of its draws since `supply` or the last call of this."""
        return self._child.take_draws()

    def keypair(self) -> tuple[bytes, bytes]:
        rooms = zip(self.sizes, ("public key", "secret key"), strict=False)
        buffers = (
            OutputBuffer(size, placement=self.layout.keys, name=name) for size, name in rooms
        )
        public_key, secret_key = self._succeed("keypair", *buffers).outputs
        return public_key, secret_key

    def sign_detached(self, secret_key: bytes, message: bytes) -> bytes:
        return self._sign("signature", secret_key, message, self.sizes[2])

    def sign_attached(self, secret_key: bytes, message: bytes, within: int | None = None) -> bytes:
        """With `within`, the message lies at that offset of the buffer for the signed message."""
        return self._sign("sign", secret_key, message, self.sizes[2] + len(message), within)

    def verify(self, public_key: bytes, message: bytes, signature: bytes) -> bool:
        data = self.layout.data
        arguments = self.verify_order(
            InputBuffer(signature, data, "signature"),
            len(signature),
            InputBuffer(message, data, "message"),
            len(message),
        )
        key = InputBuffer(public_key, self.layout.keys, "public key")
        return self._call("verify", *arguments, key).status == 0

    def open(self, public_key: bytes, signed: bytes, in_place: bool = False) -> bytes | None:
        """Return the message, or None if it is rejected. `in_place` makes m and sm one buffer."""
        # NIST's API promises room for the whole signed message, and pqov clears all of it.
        room = OutputBuffer(len(signed), placement=self.layout.data, name="message")
        source: Argument = InputBuffer(signed, self.layout.data, "signed message")
        if in_place:
            room, source = room._replace(content=signed), Inside(0)
        key = InputBuffer(public_key, self.layout.keys, "public key")
        reply = self._call("open", room, self._length(), source, len(signed), key)
        return None if reply.status else self._cut("open", reply)

    def verify_order(
        self, signature: _Data, signature_bytes: int, message: _Data, message_bytes: int
    ) -> list[_Data | int]:
        """The first four arguments of a detached verification."""
        if self.family == LIBOQS:
            return [message, message_bytes, signature, signature_bytes]
        return [signature, signature_bytes, message, message_bytes]

    def function(self, role: str) -> tuple[int, list[int]]:
        """The address of one of NIST's calls in the child, and any arguments before NIST's own."""
        return self._child.address(self.file.path, self._symbols[role]), self._context()

    def _sign(
        self, role: str, secret_key: bytes, message: bytes, size: int, within: int | None = None
    ) -> bytes:
        name = "signature" if role == "signature" else "signed message"
        room = OutputBuffer(size, placement=self.layout.data, name=name)
        source: Argument = InputBuffer(message, self.layout.data, "message")
        if within is not None:
            room, source = room._replace(content=bytes(within) + message), Inside(0, within)
        key = InputBuffer(secret_key, self.layout.keys, "secret key")
        return self._cut(role, self._succeed(role, room, self._length(), source, len(message), key))

    def _length(self) -> OutputBuffer:
        if self.layout == Layout():
            return OutputBuffer(8, 0, name="length")
        return OutputBuffer(8, placement=Placement.AT_END, name="length")

    def _cut(self, role: str, reply: Reply) -> bytes:
        content, encoded_length = reply.outputs
        length = int.from_bytes(encoded_length, "little")
        if b"\xcc" * 4 in encoded_length:
            raise ChildProcessError(f"{self._symbols[role]} did not set all 8 bytes of the length")
        if length > len(content):
            raise ChildProcessError(
                f"{self._symbols[role]} reported {length} bytes, with room for {len(content)}"
            )
        return content[:length]

    def _succeed(self, role: str, *arguments: Argument) -> Reply:
        reply = self._call(role, *arguments)
        if reply.status:
            raise ChildProcessError(f"{self._symbols[role]} returned {reply.status}, not 0")
        return reply

    def _call(self, role: str, *arguments: Argument) -> Reply:
        symbol, mode = self._symbols[role], "plain" if self.layout == Layout() else "painted"
        mode = mode if self.stack_bytes is None else "measured"
        reply = self._child.call(self.file.path, symbol, *self._context(), *arguments, mode=mode)
        if self.stack_bytes is not None:
            self.stack_bytes[role] = max(self.stack_bytes.get(role, 0), self._child.stack_bytes)
        return reply

    def _context(self) -> list[int]:
        if self.family != LIBOQS:
            return []
        child, path = self._child, self.file.path
        if not child.addresses.get((path, self.label)):
            child.addresses[path, self.label] = _new_liboqs_object(child, self.file, self.label)
        return [child.addresses[path, self.label] or 0]


def implementations(
    child: Child, file: LibraryFile, largest_key_bytes: int = 0
) -> list[Implementation]:
    """Every implementation in a library that may be MAYO or UOV."""
    entries = list(_liboqs_entries(child, file)) if file.is_liboqs else file.entry_points
    if not entries:
        raise InputError(
            f"{file.path} is a liboqs without MAYO or UOV; "
            "rebuild it with OQS_ENABLE_SIG_MAYO or OQS_ENABLE_SIG_UOV"
        )
    for entry in entries:
        child.address(file.path, entry.symbols["keypair"])
    return [Implementation(child, file, entry, largest_key_bytes) for entry in entries]


def _liboqs_entries(child: Child, file: LibraryFile) -> Iterator[EntryPoints]:
    for index in range(child.call(file.path, "OQS_SIG_alg_count").status):
        name = child.read(child.call(file.path, "OQS_SIG_alg_identifier", index).word)
        if (
            re.fullmatch(rb"(MAYO|U?OV)-[\w-]+", name)
            and child.call(file.path, "OQS_SIG_alg_is_enabled", name + b"\0").status
        ):
            yield EntryPoints(name.decode(), LIBOQS, _LIBOQS_SYMBOLS)


def _new_liboqs_object(child: Child, file: LibraryFile, name: str) -> int:
    # Without OQS_init, a build for many CPUs may not have chosen its fastest code.
    if child.find(file.path, "OQS_init"):
        child.call(file.path, "OQS_init")
    if child.find(file.path, "OQS_randombytes_custom_algorithm"):
        draw = child.address(child.support, "mayolab_draw")
        child.call(file.path, "OQS_randombytes_custom_algorithm", draw)
    pointer = child.call(file.path, "OQS_SIG_new", name.encode() + b"\0").word
    if not pointer:
        raise ChildProcessError(f"OQS_SIG_new returned no object for {name}")
    return pointer
