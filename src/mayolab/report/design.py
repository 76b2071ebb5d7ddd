"""What `design` says about the set that it completed."""

from collections.abc import Sequence
from dataclasses import asdict, dataclass
from typing import Any

from mayolab.params import ParameterSet
from mayolab.params.completion import Completion, polynomial_text
from mayolab.params.design_file import design_text
from mayolab.params.proof import log2_restart_bound
from mayolab.params.whipping import MAX_MDS_K, ORIGIN_SENTENCES, table_origin, triangle
from mayolab.report.result import Block, Column, Heading, Result, Table, flat_table


@dataclass(frozen=True, repr=False)
class Design(Result):
    """A set with nothing left to a default. Every call that takes a set takes `params`."""

    _completion: Completion

    @property
    def params(self) -> ParameterSet:
        return self._completion.params

    def to_toml(self) -> str:
        """The text of the file."""
        heading = f"{self.params.name}, a parameter set of {self.params.title}."
        return design_text(self.params, [heading, *self._facts()])

    def to_dict(self) -> dict[str, Any]:
        """The object that `mayolab design --format json` prints."""
        params, checked = self.params, self._completion.minors_checked
        table = params.whipping_exponents if params.revision.tabulated_exponents else None
        keys = ("name", "scheme", "round", "n", "m", "o", "k", "q", "level", "salt_bytes")
        return {key: getattr(params, key) for key in keys} | {
            "digest_bytes": params.digest_bytes or None,
            "tail": list(params.tail) if params.tail else None,
            "sizes": asdict(params.sizes),
            "log2_restart_bound": log2_restart_bound(params),
            "whipping": [list(row) for row in table] if table else None,
            "whipping_origin": table_origin(table) if table else None,
            "mds": True if checked == params.k else None,
            "minors_checked_up_to": checked,
            "definition": params.definition,
        }

    def records(self) -> Any:
        return self.to_dict()

    def flat(self) -> Table:
        row = self.to_dict()
        table = row["whipping"]
        for key, numbers in (("tail", row["tail"]), ("whipping", table and triangle(table))):
            row[key] = numbers and ".".join(map(str, numbers))
        return flat_table([row | row.pop("sizes")], self._whipping_sentences())

    def blocks(self) -> Sequence[Block]:
        params = self.params
        options = params.full_options()
        plain = (key for key in options if key not in ("name", "tail", "whipping"))
        numbers = ", ".join(f"{key}={options[key]}" for key in plain)
        blocks: list[Block] = [
            Heading(params.name),
            "\n".join([f"{params.title} with {numbers}.", *self._facts()]),
        ]
        if params.revision.tabulated_exponents:
            columns = [Column(str(j), f"j = {j}" if j == 0 else str(j)) for j in range(params.k)]
            rows = [{str(j): z for j, z in enumerate(row)} for row in params.whipping_exponents]
            title = "Whipping exponents, one row for each i"
            blocks.append(Table(columns, rows, title, label=f"design:{params.name}"))
        return blocks

    def _facts(self) -> list[str]:
        params, sizes = self.params, self.params.sizes
        lines = [
            f"Public key {sizes.public_key:,} bytes, secret key {sizes.secret_key:,} bytes, "
            f"signature {sizes.signature:,} bytes."
        ]
        if params.tail and params.q == 16:
            lines.append(f"f(z) = {polynomial_text(params)}.")
        lines += self._whipping_sentences()
        if reason := self._completion.cannot_sign:
            lines.append(f"The set can be estimated, but cannot sign: {reason}.")
        return [*lines, "This says nothing of its security, which `mayolab estimate` judges."]

    def _whipping_sentences(self) -> list[str]:
        params, checked = self.params, self._completion.minors_checked
        if not params.revision.tabulated_exponents:
            return []
        if checked == params.k:
            verdict = "It is MDS: no minor vanishes modulo f(z), and all were checked."
        elif checked:
            verdict = (
                f"It is NOT proved MDS, as the full check stops at k = {MAX_MDS_K}. Only the "
                f"determinant and the minors of up to {checked} rows were checked."
            )
        else:
            verdict = "It is NOT proved MDS, as that check needs q = 16."
        return [ORIGIN_SENTENCES[table_origin(params.whipping_exponents)], verdict]
