"""An evaluation's verdicts, in words and side by side."""

from typing import Any

from mayolab.estimators.attack import Estimate
from mayolab.estimators.evaluation import Evaluation, log2_gates_of
from mayolab.estimators.quantum import LOG2_AES_128_SEARCH
from mayolab.params.catalogue import ACCEPTED_SHORTFALLS
from mayolab.params.sets import LEVEL_LOG2_GATES
from mayolab.report.result import Column, Table

_UNITS = ("bytes", "KiB", "MiB", "GiB", "TiB", "PiB", "EiB")
_NO_VERDICT = "no verdict"


def memory_text(log2_bits: float) -> str:
    """Memory in bits and, where a unit exists, in bytes.

    >>> memory_text(43.0), memory_text(120.0)
    ('2^43.0 bits (1 TiB)', '2^120.0 bits')
    """
    unit = max(0, int((log2_bits - 3) // 10))
    if unit >= len(_UNITS):
        return f"2^{log2_bits:.1f} bits"
    amount = 2 ** (log2_bits - 3 - 10 * unit)
    return f"2^{log2_bits:.1f} bits ({round(amount, 1 if amount < 10 else 0):g} {_UNITS[unit]})"


def _bits(margin: float) -> str:
    """A margin's size. A narrow miss must not read as 0.0.

    >>> _bits(-31.57), _bits(-0.0123), _bits(0)
    ('31.6', '0.01', '0.0')
    """
    return f"{abs(margin):.1g}" if 0 < abs(margin) < 0.05 else f"{abs(margin):.1f}"


def standing(evaluation: Evaluation, evidence: str | None = None) -> str:
    """A verdict in a few words; by default, the one that counts most attacks."""
    if evidence is None and _uncounted_break(evaluation):
        return f"{standing(evaluation, 'specification')} (UNDER by best costs)"
    evidence = evidence or evaluation.main_evidence
    verdict, level = evaluation.verdict(evidence), evaluation.judged_level(evidence)
    if verdict is None:
        return "BROKEN" if evaluation.is_broken else _NO_VERDICT
    words = _status_text(evaluation, verdict["status"], level)
    if verdict["status"] == "under" and evaluation.level is None:
        return "reaches no level"
    if verdict["rests_on_conjecture"] and not evaluation.is_broken:
        return f"{words} (conjectured)"
    return words


def _uncounted_break(evaluation: Evaluation) -> Estimate | None:
    """The attack whose best cost refutes a verdict that rests on the specification's counts."""
    verdict, cheapest = evaluation.verdict(evaluation.main_evidence), evaluation.cheapest()
    if verdict is None or cheapest is None or verdict["status"] != "meets":
        return None
    needed = LEVEL_LOG2_GATES[evaluation.judged_level(evaluation.main_evidence)]
    return cheapest if log2_gates_of(cheapest) < needed else None


def quantum_standing(evaluation: Evaluation) -> str:
    verdict = evaluation.quantum_verdict
    return _status_text(evaluation, verdict["status"], verdict["level"]) if verdict else _NO_VERDICT


def _status_text(evaluation: Evaluation, status: str, level: int) -> str:
    some = " (chosen attacks)" if evaluation.choice.left_out else ""
    return {
        "broken": "BROKEN",
        "under": f"UNDER level {level}",
        "disputed": f"DISPUTED at level {level}",
        "meets": f"{'meets' if evaluation.level else 'reaches'} level {level}{some}",
    }[status]


def verdict_table(evaluation: Evaluation) -> Table:
    headings = {"specification": "By the specification's counts"}
    if evaluation.main_evidence != "specification":
        is_all = evaluation.has_later_attacks and not evaluation.choice.left_out
        headings["conjectural"] = f"By {'all modelled' if is_all else 'the chosen'} attacks"
    rows: dict[str, dict[str, Any]] = {}
    for evidence in headings:
        for heading, text in _verdict_lines(evaluation, evidence).items():
            rows.setdefault(heading, {"heading": heading})[evidence] = text
    columns = [Column("heading", ""), *(Column(*pair) for pair in headings.items())]
    return Table(columns, sorted(rows.values(), key=lambda row: row["heading"] == "Verdict"))


def _verdict_lines(evaluation: Evaluation, evidence: str) -> dict[str, str]:
    verdict, level = evaluation.verdict(evidence), evaluation.judged_level(evidence)
    if verdict is None:
        return {"Verdict": standing(evaluation, evidence)}
    margin = verdict["log2_gates"] - LEVEL_LOG2_GATES[level]
    # A collision's cost depends on a length alone, and says nothing about n, m, o and k.
    algebraic = verdict["algebraic_attack"]
    return {
        "Cheapest algebraic attack": (
            f"{algebraic}, 2^{verdict['log2_algebraic_gates']:.1f} gates" if algebraic else "-"
        ),
        "Cheapest attack": f"{verdict['attack']}, 2^{verdict['log2_gates']:.1f} gates",
        "Its memory": memory_text(verdict["log2_memory_bits"]),
        "Margin": f"{'-' if margin < 0 else '+'}{_bits(margin)} bits on level {level}",
        "Verdict": standing(evaluation, evidence),
    }


def verdict_sentences(evaluation: Evaluation) -> list[str]:
    """What a reader must not miss."""
    if evaluation.is_broken:
        return ["This set is broken: with n <= 2o, Kipnis-Shamir finds the key in polynomial time."]
    verdict = evaluation.verdict(evaluation.main_evidence)
    if verdict is None:
        return ["None of the chosen attacks has a cost for this set, so there is no verdict."]
    level = evaluation.judged_level(evaluation.main_evidence)
    sentences = []
    if verdict["status"] == "under":
        sentences.append(
            f"This set is under level {level} by "
            f"{_bits(verdict['log2_gates'] - LEVEL_LOG2_GATES[level])} bits: {verdict['attack']} "
            f"costs 2^{verdict['log2_gates']:.1f} gates and needs "
            f"{memory_text(verdict['log2_memory_bits'])} of memory. {_grounds(evaluation, level)}"
        )
    if uncounted := _uncounted_break(evaluation):
        sentences.append(
            f"Only the specification's counts put this set at level {level}: {uncounted.attack}'s "
            f"best cost is 2^{log2_gates_of(uncounted):.1f} gates, which is under it."
        )
    if dispute := verdict["disputed_by"]:
        sentences.append(
            f"Whether this set meets level {level} is disputed: {dispute['attack']} costs "
            f"2^{log2_gates_of(evaluation[dispute['attack']]):.1f} gates here, but "
            f"2^{dispute['log2_gates']:.1f} at its authors' own prices (--cost-model authors)."
        )
    if verdict["second_hand"]:
        sentences.append(
            f"The verdict rests on a formula seen at second hand: {verdict['algebraic_attack']}'s "
            "best cost uses a paper that mayolab knows only from others' code or accounts. "
            "`mayolab explain` shows the formula, and names the paper."
        )
    accepted = ACCEPTED_SHORTFALLS.get(evaluation.params.name, {})
    sentences += [
        f"The specification accepts {each.attack}'s shortfall, as that count ignores memory access."
        for each in evaluation.ranked("specification")
        if 0
        < LEVEL_LOG2_GATES[level] - log2_gates_of(each, "specification")
        < accepted.get(each.attack, 0)
    ]
    return [*sentences, *_quantum_sentences(evaluation)]


def _grounds(evaluation: Evaluation, level: int) -> str:
    cheapest, firm = evaluation.cheapest(evaluation.main_evidence), evaluation.cheapest("paper")
    if cheapest and cheapest.evidence != "conjectural":
        return "That rests on no conjecture."
    if firm is None:
        return "That rests on a conjecture."
    at = f"{firm.attack}, at 2^{log2_gates_of(firm):.1f} gates"
    if log2_gates_of(firm) >= LEVEL_LOG2_GATES[level]:
        return f"That rests on a conjecture; without conjectures the cheapest attack is {at}."
    return f"That attack is conjectural, but the verdict is not: {at}, is under the level too."


def _quantum_sentences(evaluation: Evaluation) -> list[str]:
    verdict = evaluation.quantum_verdict
    if verdict is None:
        return []
    text = (
        f"Quantum verdict: {quantum_standing(evaluation)}, by {_bits(verdict['margin'])} bits. The "
        f"margin is least at MAXDEPTH 2^{verdict['log2_maxdepth']}, where {verdict['attack']} "
        f"costs 2^{verdict['log2_gates']:.1f} gates and NIST asks for "
        f"2^{verdict['log2_threshold']}."
    )
    if verdict["meets_level"] and verdict["below_aes_search"]:
        text += (
            f" But a deep circuit takes only 2^{evaluation.security['quantum']:.1f} gates: above "
            f"NIST's formula, yet below the search for an AES-128 key (about "
            f"2^{LOG2_AES_128_SEARCH}) that the formula stands for."
        )
    return [text]
