"""`table parameters` and `table security`, for any sets."""

import re

import pytest

import mayolab

NEW_SET = "n=107,m=64,o=22,k=3,round=3,level=1,digest_bytes=34"
PLUGIN = """
from mayolab.estimators import Attack
from mayolab.estimators.registry import ATTACKS as KNOWN
ATTACKS = [Attack(name="mine", strategies=KNOWN["wedge"].strategies)]
"""


def lines_of(text):
    return [" ".join(line.split()) for line in text.splitlines()]


def test_the_round_two_sets_give_table_2_1(cli):
    lines = lines_of(cli("table", "parameters", "MAYO1", "MAYO2", "MAYO3", "MAYO5").out)
    assert {
        *("security level 1 1 3 5", "n 86 81 118 154", "m 78 64 108 142", "o 8 17 10 12"),
        *("k 10 4 11 12", "q 16 16 16 16", "salt_bytes 24 24 32 40", "digest_bytes 32 32 48 64"),
        *("pk_seed_bytes 16 16 16 16", "f(z) f_78(z) f_64(z) f_108(z) f_142(z)"),
        "secret key size 24 B 24 B 32 B 40 B",
        "public key size 1420 B 4912 B 2986 B 5554 B",
        "signature size 454 B 186 B 681 B 964 B",
        "expanded pk size 142 KB 104 KB 370 KB 828 KB",
        "f_108(z) = z^108 + (x^2 + x + 1) z^3 + z^2 + x^3",
    } <= set(lines)


@pytest.mark.parametrize("form", ["text", "markdown", "latex"])
def test_round_three_has_its_whipping_table_and_says_whose_it_is(cli, tmp_path, form):
    design = mayolab.design(NEW_SET, name="Mine", output=tmp_path / "mine.toml")
    out = cli("table", "parameters", tmp_path / "mine.toml", "MAYO2-r3", "--format", form).out
    mine, official = out.split("Whipping table of")[1:]
    for i, row in enumerate(design.params.whipping_exponents):
        assert re.search(rf"i = {i}\W+" + r"\W+".join(map(str, row)), mine)
    assert "is not the submitters'" in mine and "submitters' own" in official


def test_two_polynomials_of_one_degree_get_two_names():
    text = repr(mayolab.table("parameters", "MAYO2", "n=81,m=64,o=17,k=4,tail=1.0.6.2"))
    assert "f(z) f_64,1(z) f_64,2(z)" in lines_of(text)


def test_the_records_hold_each_scheme_s_own_parameters(cli):
    sets = (NEW_SET, "UOV-Ip-pkc", "QR-UOV-1q127L3")
    mayo, uov, qr_uov = cli("table", "parameters", *sets, "--format", "json").json()
    assert mayo["polynomial"] == "z^64 + x^3 z^3 + x z^2 + x^3"
    assert (mayo["digest_bytes"], mayo["whipping_origin"]) == (34, "reconstructed-rule")
    assert (uov["keys"], qr_uov["l"], qr_uov["v"]) == ("pkc", 3, 156)
    frame = mayolab.table("parameters", *sets).to_frame()
    assert frame["signature"].tolist() == [185, 128, 200]


@pytest.mark.parametrize("form", ["text", "markdown", "latex"])
@pytest.mark.parametrize(
    ("name", "cost", "verdict", "quantum"),
    [
        ("MAYO1-r2", "130.2", "UNDER level 1", "UNDER"),
        ("MAYO2-r3", "143.8", "DISPUTED at level 1", "meets"),
        ("n=77,m=50,o=13,k=4,q=256,level=1", "136.0", "UNDER level 1", ""),
    ],
)
def test_the_counts_never_come_without_the_verdicts(name, cost, verdict, quantum, form):
    """By the specification's own counts, each of these sets meets its level."""
    first_table = re.split("The attacks' columns", mayolab.table("security", name).render(form))[0]
    assert cost in first_table and verdict in first_table
    assert re.search(f"uantum( verdict)?: {quantum}", first_table)


def test_a_cost_just_under_the_level_is_not_rounded_up_to_it(cli):
    options = ("--only", "hash-collision", "--hash-gates", "2^14.97")  # For 2^128 hashes.
    [found] = cli("table", "security", "MAYO2", *options, "--format", "json").json()
    assert 142.95 < found["security"]["best_known"] < 143
    out = cli("table", "security", "MAYO2", *options).out
    assert "142.9 !" in out and "143.0" not in out


def test_the_security_table_takes_the_options_of_estimate(cli, tmp_path):
    (tmp_path / "mine.py").write_text(PLUGIN)
    options = ("--plugin", tmp_path / "mine.py", "--only", "mine", "--only", "claw", "--omega", 2.5)
    [found] = cli("table", "security", "MAYO2", *options, "--format", "json").json()
    [expected] = cli("estimate", "MAYO2", *options, "--format", "json").json()
    assert found.items() <= expected.items() and len(found["attacks"]) == 2
    text = " ".join(cli("table", "security", "MAYO2", *options).out.split())
    assert re.search(r"mine \d+\.\d !", text) and "omega=2.5" in text
    assert "Left out at your request" in text


def test_a_verdict_on_some_attacks_says_so_in_the_table():
    latex = mayolab.table("security", "MAYO1", without="geometric").render("latex")
    assert "meets level 1 (chosen attacks)" in latex.partition(r"\par")[0]


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("security", "needs at least one parameter set"),
        ("uov-sizes MAYO1", "has its own sets"),
        ("parameters MAYO1 --omega 2.5", "takes no cost model"),
        ("parameters MAYO1 --without wedge", "choice of attacks"),
        ("parameters n=81,m=64,o=17,k=4,tail=1", "f(z)"),
        ("parameters missing.toml", "missing.toml"),
        ("paramters MAYO1", "did you mean parameters"),
    ],
)
def test_bad_requests_are_refused(refusal, line, cause):
    assert cause in refusal("table", *line.split())
