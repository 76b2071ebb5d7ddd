"""Lets `mayolab kat check --command 'python adapter.py' --set SET` check a port in Python.

Fill in the three functions. One that you leave as it is answers "unsupported", and an exception
answers "error". Print your own messages to standard error.
"""

import sys

# --- Your code starts here.


def keygen(seed: bytes) -> tuple[bytes, bytes]:
    """Return the public key and the secret key."""
    raise NotImplementedError


def sign(secret_key: bytes, message: bytes, randomness: bytes) -> bytes:
    """Return the detached signature. `randomness` is R for MAYO, and the salt for UOV."""
    raise NotImplementedError


def verify(public_key: bytes, message: bytes, signature: bytes) -> bool:
    """Pass the signature on as it is, whatever its length."""
    raise NotImplementedError


# --- Your code ends here.


def answer(request: str, fields: list[bytes]) -> str:
    if request == "keygen":
        return " ".join(key.hex() or "-" for key in keygen(*fields))
    if request == "sign":
        return sign(*fields).hex() or "-"
    if request == "verify":
        return "1" if verify(*fields) else "0"
    raise NotImplementedError


if __name__ == "__main__":
    for line in sys.stdin:
        try:
            request, *words = line.split()
            reply = answer(request, [bytes.fromhex(word.strip("-")) for word in words])
        except NotImplementedError:
            reply = "unsupported"
        except Exception as error:  # noqa: BLE001 - the checker is told of every failure
            reply = f"error {error!r}".replace("\n", " ")
        print(reply, flush=True)
