"""The textbook algorithms behind the signer interface."""

from typing import Any

from mayolab._signer import Signer
from mayolab.params import MayoParameters, ParameterSet
from mayolab.scheme import keys, mayo, uov
from mayolab.scheme.encoding import encode_vec, split
from mayolab.scheme.whipping import whipping_of


class SageSigner(Signer):
    def __init__(self, params: ParameterSet) -> None:
        super().__init__(params, "sage")
        whipping_of(params)  # Refuses an unfit f(z) before any key is made.
        self._scheme: Any = mayo if isinstance(params, MayoParameters) else uov

    def trace(self, seed: bytes, message: bytes, randomness: bytes) -> list[tuple[str, str]]:
        """Make a key and a signature; return each intermediate value's name and its hex."""
        params = self.params
        steps: list[tuple[str, str]] = []

        def observe(**values: Any) -> None:
            for name, value in values.items():
                if isinstance(value, list):
                    observe(**{f"{name}{index}": item for index, item in enumerate(value)})
                elif value is None or isinstance(value, int):
                    steps.append((name, "none: A lacks full rank" if value is None else str(value)))
                else:
                    data = value if isinstance(value, bytes) else encode_vec(params, value)
                    steps.append((name, data.hex().upper()))

        cpk, csk = keys.compact_key_gen(params, self._sized("seed", seed, params.seed_bytes))
        seed_pk, O = keys.expand_seed_sk(params, csk)
        P1, P2, P3 = split(keys.expand_pk(params, cpk), params.p1_bytes, params.p2_bytes)
        esk = keys.expand_sk(params, csk)
        observe(seed_sk=csk, seed_pk=seed_pk, O=O, P1=P1, P2=P2, P3=P3, L=esk[-params.p2_bytes :])
        randomness = self._sized("randomness", randomness, params.salt_bytes)
        observe(signature=self._scheme.sign(params, esk, message, randomness, observe))
        return steps

    def _keygen(self, seed: bytes) -> tuple[bytes, bytes]:
        public_key, secret_key = keys.compact_key_gen(self.params, seed)
        if self.params.stores_expanded_public_key:
            public_key = self._expand_public_key(public_key)
        if self.params.stores_expanded_secret_key:
            secret_key = self._expand_secret_key(secret_key)
        return public_key, secret_key

    def _expand_secret_key(self, seed: bytes) -> bytes:
        return keys.expand_sk(self.params, seed)

    def _expand_public_key(self, compact_key: bytes) -> bytes:
        return keys.expand_pk(self.params, compact_key)

    def _sign(self, key: bytes, message: bytes, randomness: bytes, expanded: bool) -> bytes:
        esk = key if expanded else self._expand_secret_key(key)
        return bytes(self._scheme.sign(self.params, esk, message, randomness))

    def _verify(self, key: bytes, message: bytes, signature: bytes, expanded: bool) -> bool:
        epk = key if expanded else self._expand_public_key(key)
        return bool(self._scheme.verify(self.params, epk, message, signature))
