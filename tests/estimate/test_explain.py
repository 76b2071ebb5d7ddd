"""Every figure that `explain` prints follows from the numbers that it shows."""

import re
import shutil
import subprocess
from decimal import Decimal, getcontext
from math import comb, log2

import pytest

import mayolab
from mayolab.estimators import ATTACKS, Attack, CostModel, Strategy, Work

# The numbers in a formula are printed to 0.01 bit, and some are raised to a power.
TOLERANCE = 0.04
CASES = [
    ("MAYO2-r2", None),
    ("MAYO2-r1", "memory_access=square-root,xl_constant=2.5,omega=2.37"),
    ("MAYO2-r3", "authors"),
    ("UOV-Is", "log2_depth_limit=64,log2_hash_gates=15.5"),
    ("QR-UOV-1q127L10", None),
    ("n=60,m=50,o=6,k=9,q=2,round=3", None),
    ("n=62,m=46,o=16,k=3,q=3", "log2_memory_limit_bits=30"),
    ("n=40,m=32,o=6,k=6,q=256", "solver=polynomial-xl"),
]


def evaluate(expression):
    """log2 of a printed expression, by plain arithmetic on decimals."""
    getcontext().Emax = 10**6
    functions = {
        "C": lambda a, b: Decimal(comb(int(a), int(b))),
        "log2": lambda x: x.ln() / Decimal(2).ln(),
        "sqrt": Decimal.sqrt,
        "ceil": lambda x: x.to_integral_value("ROUND_CEILING"),
        "pi": Decimal("3.14159265"),
        "D": Decimal,
    }
    python = re.sub(r"(?<![\w.])(\d+\.?\d*)", r"D('\1')", expression).replace("^", "**")
    value = eval(python, functions)
    return float(functions["log2"](value)) if value > 0 else value


def chains(text):
    """Each chain of equal expressions in the plain text."""
    for chain in re.findall(r"^    (\w+ = .*(?:\n +=.*)*)", text, re.M):
        yield [part.strip() for part in chain.split("=")]


def check(text):
    """Recompute each step, and follow each T to where it is used. Return the totals."""
    totals, known = [], {}
    for symbol, *expressions in chains(text):
        value = evaluate(expressions[-1])
        for expression in expressions[:-1]:
            if not re.search(r"\b(?!C\b|log2|sqrt|ceil|min|max|pi\b)[A-Za-z]", expression):
                assert evaluate(expression) == pytest.approx(value, abs=TOLERANCE), expression
                break
        else:
            # Only a bare number, or another name for one, has nothing to recompute.
            assert len(expressions) == 1 or re.fullmatch(r"\w+", expressions[0]), expressions
        for name in re.findall(r"\bT\d+\b", expressions[0]):
            powers = re.findall(r"2\^\(-[\d.]+\)|2\^-?[\d.]+", expressions[1])
            assert pytest.approx(known[name]) in list(map(evaluate, powers)), expressions
        known[symbol] = value
        totals += [max(0, value)] * (symbol == "gates")
    claimed = re.findall(r"(?:cost|count|algorithm): 2\^([\d.]+) gates", text)
    assert totals == pytest.approx(list(map(float, claimed)), abs=0.006)
    return totals


@pytest.mark.parametrize(("name", "model"), CASES)
def test_every_figure_is_recomputed_and_is_the_one_that_estimate_gives(name, model):
    for estimate in mayolab.estimate(name, model=model).attacks:
        text = mayolab.explain(name, estimate.attack, model=model).render("text")
        figures = (estimate.log2_gates_best, estimate.log2_gates, estimate.log2_quantum_gates)
        expected = [
            f for i, f in enumerate(figures) if f is not None and (not i or f != figures[0])
        ]
        assert check(text) == pytest.approx(expected, abs=0.006), estimate.attack
        memories = [evaluate(chain[-1]) for chain in chains(text) if chain[0] == "memory"]
        assert memories[:1] == pytest.approx(
            [estimate.log2_memory_bits_best][: len(memories)], abs=0.006
        )
        assert not estimate.not_applicable or estimate.not_applicable in " ".join(text.split())


def test_the_check_notices_a_wrong_number():
    text = mayolab.explain("MAYO2", "wedge").render("text")
    with pytest.raises(AssertionError):
        check(text.replace("3 * 36 *", "3 * 40 *"))


def test_every_attack_states_its_problem_assumptions_evidence_and_source(cli):
    records = cli("explain", "MAYO2-r1", "--format", "json").json()
    assert {record["attack"] for record in records} == set(ATTACKS)
    for record in records:
        assert all(record[key] for key in ("problem", "assumptions", "references", "evidence"))
    costs = [record["log2_gates_best"] for record in records]
    assert costs == sorted(costs)
    assert len(check(cli("explain", "MAYO2-r1").out)) == len(ATTACKS)


def test_a_users_attack_and_model_are_explained_too():
    class Flat(CostModel):
        def log2_step(self, work, q):
            return log2(work.multiplications) + 1

    work = Work(guesses=3**40, multiplications=10**9, memory_bits=2**40, label="Trying $all_")
    mine = Attack(name="mine", strategies=lambda *_: [Strategy(work)])
    for model, gates in ((None, 36), (Flat(), 2)):
        result = mayolab.explain("MAYO2", "mine", model=model, extra_attacks=[mine])
        assert check(result.render("text"))[0] == pytest.approx(
            log2(gates * 3**40 * 10**9), abs=0.006
        )
        assert r"Trying \$all\_" in result.render("latex")


def test_jupyter_gets_typeset_formulas():
    markdown = mayolab.explain("MAYO2", "wedge")._repr_markdown_()
    assert r"$$W = {v + a \choose a} = {64 + 13 \choose 13} = 2^{47.38}$$" in markdown


@pytest.mark.skipif(not shutil.which("pdflatex"), reason="pdflatex is not installed")
def test_the_latex_compiles_and_fits_the_page(cli, tmp_path):
    body = "".join(
        cli("explain", name, "--format", "latex").out for name in ("MAYO2", "QR-UOV-1q127L3")
    )
    (tmp_path / "x.tex").write_text(
        rf"\documentclass{{article}}\begin{{document}}{body}\end{{document}}"
    )
    command = ["pdflatex", "-halt-on-error", "-interaction=nonstopmode", "x.tex"]
    log = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True)
    assert log.returncode == 0, log.stdout[-2000:]
    assert "Overfull" not in log.stdout


def test_refusals(refusal):
    assert "did you mean wedge" in refusal("explain", "MAYO2", "wedgy")
    assert "SNOVA is not covered" in refusal("explain", "SNOVA_24_5_4")
