"""The report that `estimate` gives on each set."""

from collections.abc import Mapping, Sequence
from dataclasses import asdict, dataclass
from typing import TYPE_CHECKING, Any

from mayolab.estimators.attack import Estimate
from mayolab.estimators.evaluation import Evaluation
from mayolab.estimators.work import Settings
from mayolab.params import ParameterSet, ProofLoss
from mayolab.params.catalogue import later_round
from mayolab.params.completion import polynomial_text
from mayolab.params.proof import log2_restart_bound
from mayolab.params.sets import LEVEL_LOG2_GATES
from mayolab.report.formats import html_block
from mayolab.report.result import (
    Block,
    Column,
    Heading,
    LatexTable,
    PageBreak,
    Result,
    Table,
    flat_table,
)
from mayolab.report.security_tables import latex_tables
from mayolab.report.summaries import caveats, sizes_for_latex, summary_tables
from mayolab.report.verdicts import verdict_sentences, verdict_table

if TYPE_CHECKING:
    import pandas as pd

_UNITS = "Costs are log2 gates, and memory is log2 bits."
_ATTACK_COLUMNS = (
    Column("attack", "Attack"),
    Column("log2_gates_best", "Best\ncost", ".1f"),
    Column("log2_gates", "Source's\ncount", ".1f"),
    Column("log2_memory_bits_best", "Memory", ".1f"),
    Column("evidence", "Evidence"),
    Column("settings_best", "Settings of the best cost"),
)
_QUANTUM_COLUMNS = (
    Column("attack", "With Grover"),
    Column("log2_quantum_gates", "Cost", ".1f"),
    Column("quantum_settings", "Settings"),
)


@dataclass(frozen=True, repr=False)
class Report(Result):
    """One set's sizes, attacks and verdicts. It prints well in a terminal and in Jupyter.

    `report["wedge"]` is one attack's `Estimate`.
    """

    _evaluation: Evaluation
    proof: ProofLoss | None = None
    label: str | None = None
    _tail_is_checked: bool = False

    @property
    def params(self) -> ParameterSet:
        return self._evaluation.params

    @property
    def attacks(self) -> tuple[Estimate, ...]:
        return self._evaluation.estimates

    @property
    def security(self) -> Mapping[str, float | None]:
        """log2 gates by "specification", "without_conjectures", "best_known" and "quantum".

        "algebraic" leaves out the attacks on digests and seeds.
        """
        return self._evaluation.security

    def __getitem__(self, attack: str) -> Estimate:
        return self._evaluation[attack]

    def to_dict(self) -> dict[str, Any]:
        """The object that `mayolab estimate --format json` prints."""
        proof = asdict(self.proof) if self.proof else None
        return self._evaluation.to_dict() | {"label": self.label, "proof": proof}

    def to_frame(self) -> "pd.DataFrame":
        """One row for each attack, those that do not apply included."""
        import pandas as pd

        frame = pd.DataFrame([estimate.to_dict() for estimate in self.attacks])
        frame.attrs |= {"name": self.params.name, "cost_model": self._evaluation.model.name}
        return frame

    def blocks(self) -> Sequence[Block]:
        return Reports([self]).blocks()

    def flat(self) -> Table:
        return Reports([self]).flat()

    def records(self) -> Any:
        return Reports([self]).records()

    def latex_blocks(self) -> Sequence[Block | LatexTable | PageBreak]:
        return Reports([self]).latex_blocks()

    def _repr_html_(self) -> str:
        return "\n".join(map(html_block, self.blocks()))


@dataclass(frozen=True, repr=False)
class Reports(Result):
    """The reports on any number of sets, with a summary if there are several."""

    reports: Sequence[Report]

    def blocks(self) -> Sequence[Block]:
        if not self.reports:
            return []
        evaluations = [report._evaluation for report in self.reports]
        blocks = [block for report in self.reports for block in _body(report)]
        if len(self.reports) > 1:
            labels = [report.label for report in self.reports]
            blocks += [Heading("Summary"), *summary_tables(evaluations, labels)]
        return [*blocks, "\n".join([_UNITS, *caveats(evaluations)])]

    def flat(self) -> Table:
        return flat_table([_flat_row(report) for report in self.reports])

    def records(self) -> Any:
        return [report.to_dict() for report in self.reports]

    def latex_blocks(self) -> Sequence[Block | LatexTable | PageBreak]:
        if not self.reports:
            return []
        evaluations = [report._evaluation for report in self.reports]
        labels = [report.label for report in self.reports]
        proofs = [f"{_title(r)}: {_proof_text(r.proof)}" for r in self.reports if r.proof]
        return [
            *latex_tables(evaluations, labels, "estimate"),
            sizes_for_latex(evaluations, labels, proofs),
        ]


def _flat_row(report: Report) -> dict[str, Any]:
    label = {"label": report.label} if report.label else {}
    proof = asdict(report.proof) if report.proof else {}
    return report._evaluation.to_row() | label | {f"proof_{k}": v for k, v in proof.items()}


def _title(report: Report) -> str:
    params = report.params
    name = f"{report.label}: {params.name}" if report.label else params.name
    if not (params.official_name or params.own_name):
        return f"{name} ({params.title})"
    shape = ", ".join(f"{key} = {getattr(params, key)}" for key in params.dimensions)
    if params.own_name:
        return f"{name} ({params.title} round {params.revision.label}, {shape})"
    return f"{name} ({shape})"


def _body(report: Report) -> list[Block]:
    """Everything that is particular to one set."""
    evaluation = report._evaluation
    blocks: list[Block] = [Heading(_title(report)), "\n".join(_facts(report))]
    return [
        *blocks,
        verdict_table(evaluation),
        *verdict_sentences(evaluation),
        _attack_table(evaluation),
        *_quantum_table(evaluation),
    ]


def _facts(report: Report) -> list[str]:
    params, level = report.params, report._evaluation.level
    sizes = params.sizes
    needs = ", ".join(f"2^{LEVEL_LOG2_GATES[each]}" for each in LEVEL_LOG2_GATES)
    lines = [
        f"Level {level} needs 2^{LEVEL_LOG2_GATES[level]} gates."
        if level
        else f"It claims no level; levels 1, 3 and 5 need {needs} gates.",
        f"Public key {sizes.public_key:,} B, signature {sizes.signature:,} B, "
        f"secret key {sizes.secret_key:,} B.",
        f"Expanded keys: public {sizes.expanded_public_key:,} B, "
        f"secret {sizes.expanded_secret_key:,} B. "
        f"Restart probability at most 2^{log2_restart_bound(params):.1f}.",
    ]
    if params.digest_bytes and params.official_name is None:
        # These are seldom given, yet they set the signature's size and cap the security.
        lines.append(f"Salt and seed {params.salt_bytes} B, digest {params.digest_bytes} B.")
    if later := later_round(params):
        shape = "the same" if (later.n, later.m) == (params.n, params.m) else "other"
        lines[0] += f" There is a later round, {later.name}, with {shape} dimensions."
    if params.tail and params.q == 16:
        doubt = "" if report._tail_is_checked else ", as given (--polynomial checks it)"
        lines.append(f"f(z) = {polynomial_text(params)}{doubt}.")
    if report.proof:
        lines.append(_proof_text(report.proof))
    return lines


def _proof_text(proof: ProofLoss) -> str:
    factor = (
        f"it loses a factor {proof.factor:.4g}"
        if proof.factor
        else "restarts void it (Qs B >= 1), though no attack is known to use that"
    )
    return (
        f"Round 2's security proof, for 2^{proof.log2_signatures:.4g} signatures and "
        f"2^{proof.log2_hashes:.4g} hashes: {factor}. It adds 2^{proof.log2_salt_term:.1f} (salt), "
        f"2^{proof.log2_seed_term:.1f} (seed) and 2^{proof.log2_digest_term:.1f} (digest)."
    )


def _attack_table(evaluation: Evaluation) -> Table:
    ranked = evaluation.ranked()
    rows = [
        each.to_dict()
        | {"settings_best": settings_text(each.settings_best)}
        | {"evidence": each.evidence + "*" * each.second_hand}
        for each in ranked
    ]
    remarks: dict[str, list[str]] = {}
    for each in ranked:
        if each.note:
            remarks.setdefault(each.note, []).append(each.attack)
    notes = [f"Note on {', '.join(names)}: {note}." for note, names in remarks.items()]
    if any(each.second_hand for each in ranked):
        notes.insert(0, "* The best cost uses a formula seen at second hand.")
    notes += [
        f"{'No formula is known' if each.no_formula else 'Does not apply'}: {each.attack} "
        f"({each.not_applicable})."
        for each in sorted(evaluation.estimates, key=lambda each: not each.no_formula)
        if each.not_applicable
    ]
    return Table(_ATTACK_COLUMNS, rows, notes=notes)


def _quantum_table(evaluation: Evaluation) -> list[Table]:
    rows = [
        each.to_dict() | {"quantum_settings": settings_text(each.quantum_settings)}
        for each in evaluation.ranked()
        if each.log2_quantum_gates not in (None, each.log2_gates_best)
    ]
    rows.sort(key=lambda row: row["log2_quantum_gates"])
    limit = evaluation.model.log2_depth_limit
    depth = "any depth" if limit is None else f"depth 2^{limit:g}"
    note = f"Grover's algorithm does the guessing, at {depth}. The other attacks gain nothing."
    return [Table(_QUANTUM_COLUMNS, rows, notes=[note])] if rows else []


def settings_text(settings: Settings) -> str:
    words = []
    for key, value in settings.items():
        if isinstance(value, bool):
            words += [key.replace("_", "-")] if value else []
        elif isinstance(value, list):
            runs = [f"{value.count(item)}x{item}" for item in dict.fromkeys(value)]
            words.append(f"{key}={'+'.join(runs)}")
        elif isinstance(value, float):
            words.append(f"{key}={value:.1f}")
        else:
            words.append(value if isinstance(value, str) else f"{key}={value}")
    return " ".join(words)
