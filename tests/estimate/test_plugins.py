"""--plugin, --only and --without, in every command that counts attacks, and from Python."""

import csv
import io
from dataclasses import replace

import pytest

import mayolab
from mayolab import InputError, parameter_set
from mayolab.estimators import ATTACKS
from mayolab.search import search, sensitivity
from mayolab.tables.index import TABLES

TOY = "n=27,m=20,o=7,k=3"
HEAD = "from mayolab.estimators import *\n"
PLUGIN = """
from dataclasses import dataclass

print("loading")

@dataclass
class Step:
    size: int

def strategies(params, optimiser):
    print("counting")
    system = solve_system(params.m // 3, params.m // 3, optimiser)
    yield Strategy(Work(parts=(system.work,), memory_bits=2**30), {"size": Step(params.m).size})

ATTACKS = [Attack(name="halving", strategies=strategies, kind="forgery")]
"""
COMMANDS = {
    "estimate": ("estimate", TOY),
    "search": ("search", "--bits", 30, "--max-m", 32),
    "search in two processes": ("search", "--bits", 30, "--max-m", 32, "--jobs", 2),
    "sensitivity": ("sensitivity", TOY, "--values", "27,28"),
    "table": ("table", "security-today"),
}


@pytest.fixture(autouse=True)
def _one_set_today(monkeypatch):
    today = replace(TABLES["security-today"], sets=lambda: [parameter_set(TOY + ",level=1")])
    monkeypatch.setitem(TABLES, "security-today", today)


@pytest.fixture
def plugin(tmp_path):
    def write(source=PLUGIN):
        path = tmp_path / "mine.py"
        path.write_text(HEAD + source)
        return path

    return write


@pytest.mark.parametrize("command", COMMANDS.values(), ids=COMMANDS)
def test_a_plugins_attack_enters_the_verdict(command, cli, plugin):
    rows = cli(*command, "--plugin", plugin(), "--format", "json").json()
    assert rows
    for row in rows:
        mine = row["attacks"][-1]
        assert (mine["attack"], mine["log2_memory_bits"]) == ("halving", 30)
        assert row["security"]["best_known"] == mine["log2_gates_best"] <= mine["log2_gates"]


@pytest.mark.parametrize("command", COMMANDS.values(), ids=COMMANDS)
@pytest.mark.parametrize(
    ("options", "kept"),
    [
        (("--only", "Direct", "--only", "just_guess"), {"direct", "just-guess"}),
        (("--without", "geometric", "--without", "claw"), set(ATTACKS) - {"geometric", "claw"}),
    ],
)
def test_a_choice_of_attacks_is_counted_and_never_hidden(command, options, kept, cli):
    for row in cli(*command, *options, "--format", "json").json():
        assert {each["attack"] for each in row["attacks"]} == kept
        assert set(row["left_out"]) == set(ATTACKS) - kept
    for output_format in ("text", "markdown", "latex"):
        assert "Left out at your request" in cli(*command, *options, "--format", output_format).out
    row = next(csv.DictReader(io.StringIO(cli(*command, *options, "--format", "csv").out)))
    assert set(row["left_out"].split()) == set(ATTACKS) - kept


def test_the_same_from_python(plugin):
    choice = {"plugins": plugin(), "only": ["halving", "direct"]}
    assert [each.attack for each in mayolab.estimate(TOY, **choice).attacks] == [
        "direct",
        "halving",
    ]
    for frame in (
        search(bits=30, **choice),
        sensitivity(TOY, **choice),
        mayolab.table("security-today", **choice).to_frame(),
    ):
        assert set(frame["cheapest_attack"]) == {"halving"} and "claw" not in frame
    assert "halving" in repr(mayolab.explain(TOY, "halving", plugins=[plugin()]))


def test_without_any_cost_there_is_no_verdict(cli):
    [row] = cli("estimate", "MAYO1", "--only", "wedge", "--format", "json").json()
    assert list(row["verdicts"].values()) == [None] * 3
    for output_format in ("text", "latex"):
        out = cli("estimate", "MAYO1", "MAYO2", "--only", "wedge", "--format", output_format).out
        assert "no verdict" in out and "meets" not in out


def test_leaving_out_the_attack_that_breaks_a_set_does_not_mend_it():
    report = mayolab.estimate("n=88,m=44,q=256,level=1", only="claw").to_dict()
    assert report["verdicts"]["best_known"]["status"] == "broken"


def attack(body, fields=""):
    return f"def f(p, o):\n    {body}\nATTACKS = [Attack(name='mine', strategies=f{fields})]"


@pytest.mark.parametrize(
    ("source", "cause"),
    [
        ("def f(:", "line 2: SyntaxError"),
        ("\0", "null bytes"),
        ("import nowhere", "line 2: ModuleNotFoundError"),
        ("raise SystemExit(0)", "line 2: SystemExit"),
        ("raise NotApplicable('x')", "line 2"),
        ("del ATTACKS", "must set ATTACKS"),
        ("", "must set ATTACKS"),
        ("ATTACKS = [print]", "no estimators.Attack"),
        ("ATTACKS = [Attack(name='x')]", "line 2: TypeError"),
        ("ATTACKS = [Attack(name='=1+1', strategies=print)]", "must be a letter"),
        ("ATTACKS = [Attack(name='Wedge', strategies=print)]", "already an attack named"),
        ("ATTACKS = [Attack(name='x', strategies=3)]", "not callable"),
        (attack("yield 1 // 0"), "line 3: ZeroDivisionError"),
        (attack("yield p.w"), "line 3: AttributeError"),
        (attack("return Strategy(Work(multiplications=1))"), "must yield its strategies"),
        (attack("yield Work(multiplications=1)"), "no Strategy"),
        (attack("yield Strategy(2**100)"), "where a Work belongs"),
        (attack("yield Strategy(Work(parts=(xl(5, 5, 16),)))"), "where a Work belongs"),
        (attack("yield Strategy(Work())"), "does no work"),
        (attack("yield Strategy(Work(multiplications=-1))"), "which is no count"),
        (attack("yield Strategy(Work(hashes=float('nan')))"), "which is no count"),
        (attack("yield Strategy(Work(hashes=1), {'a': object()})"), "the settings of mine"),
        (attack("yield solve_system(-1, 5, o)"), "line 3: variables must be"),
        (attack("yield", ", kind='forgry'"), "did you mean forgery"),
        (attack("yield", ", references=('mine',)"), "not in the bibliography"),
    ],
)
def test_a_mistake_in_a_plugin_gets_one_line(source, cause, refusal, plugin):
    line = refusal("estimate", TOY, "--plugin", plugin(source))
    assert cause in line and ("mine.py" in line or "already" in line)


def test_an_attack_cannot_overwrite_a_column(refusal, plugin):
    source = attack("yield Strategy(Work(hashes=1))").replace("'mine'", "'margin'")
    assert "cannot be named margin" in refusal(
        "estimate", TOY, "--plugin", plugin(source), "--format", "csv"
    )


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (("estimate", TOY, "--plugin", "nowhere.py"), "cannot read nowhere.py"),
        (("estimate", TOY, "--without", "wedgy"), "did you mean wedge"),
        (("estimate", TOY, "--only", "wedge", "--without", "wedge"), "both asked for and left out"),
        (("estimate", TOY, "--only", "wedge", "--attacks", "spec"), "not both"),
        (("search", "--level", 1, "--only", "seed-guessing"), "at least one algebraic attack"),
        (("search", "--rules", "mayo-r2", "--without", "claw"), "no choice of attacks"),
        (("table", "uov-security", "--without", "claw"), "choice of attacks"),
    ],
)
def test_bad_choices_are_refused(arguments, cause, refusal):
    assert cause in refusal(*arguments)


def test_from_python_a_plugins_mistake_keeps_its_cause(plugin):
    with pytest.raises(InputError) as caught:
        mayolab.estimate(TOY, plugins=plugin(attack("yield 1 // 0")))
    assert isinstance(caught.value.__cause__, ZeroDivisionError)
