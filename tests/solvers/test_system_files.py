"""The formats of systems, and the command."""

import pytest

import mayolab
from mayolab.solvers import FiniteField, QuadraticSystem, challenge_text, read_system

HEADER = """Galois Field : GF(31)
Number of variables (n) : 2
Number of polynomials (m) : 3
Seed : 0
Order : graded reverse lex order

*********************
"""
# x^2 - 4, x y - 6 and y^2 + x - 11, whose solution is (2, 3).
BODY = "1 0 0 0 31 27 ;\n0 1 0 0 0 25 ;\n0 0 1 1 0 20 ;\n"
PLAIN = "field: GF(31)\nx^2 - 4\nx*y = 6\ny^2 + x - 11\n"


@pytest.fixture
def saved(tmp_path):
    def save(text):
        path = tmp_path / "system.txt"
        path.write_bytes(text if isinstance(text, bytes) else text.encode())
        return path

    return save


@pytest.mark.parametrize(
    "text",
    [
        HEADER + BODY,
        (HEADER + BODY).replace("\n", "\r\n").encode("utf-8-sig"),
        (HEADER + BODY).replace("\n", "\r").encode("utf-16"),
        "A toy instance\n\n" + HEADER.upper().replace("POLYNOMIALS", "EQUATIONS") + BODY,
        HEADER + BODY.replace(" ", "\t").replace(";", ""),
        HEADER + BODY.replace(" ", ",").replace("0,0,", "0,\n0,"),
        HEADER + BODY.replace("\n", " "),
        "field: 31\n" + BODY,
        PLAIN,
        "#\nField : F_31\nvariables: x y\n(x - 2)*(x + 2),\nx*y -\n 6, y**2 + x == 11  // Last\n",
        "field: 31\n[x\u00b2 \u2212 4, y*x - 37,\n y^2\n + x + -11]",
        "field: 31\nx2^2 - 4; x2*x10 - 6; x10^2 + x2 - 11",
        "x, y\n31\nx^2+27,\nx*y+25,\ny^2+x+20\n",
    ],
)
def test_one_system_however_it_is_written(saved, text):
    system = read_system(saved(text))
    assert system.field == FiniteField(31)
    assert system.coefficients.tolist() == [
        [1, 0, 0, 0, 0, 27],
        [0, 1, 0, 0, 0, 25],
        [0, 0, 1, 1, 0, 20],
    ]


@pytest.mark.parametrize(
    ("field", "value"),
    [("GF(2)[x] / x^8 + x^4 + x^3 + x^2 + 1", 0x8E), ("GF(2)[x] / x^8 + x^4 + x^3 + x + 1", 0x8D)],
)
def test_a_file_is_solved_in_its_own_field(saved, field, value):
    """The inverse of the generator is the modulus, shifted."""
    assert mayolab.solve(saved(f"Galois Field : {field}\n***\n00 02 01 ;\n")).solution == [value]
    for equation in ("x*y = 1", "0x02*y + x^255"):
        assert mayolab.solve([equation], field=field).solution == [value]


@pytest.mark.parametrize("field", [(2,), (16,), (31,), (256, 0x11D)])
def test_what_is_written_is_read_even_without_its_header(saved, field):
    system = QuadraticSystem.random(FiniteField(*field), 16, 32)[0]
    text = challenge_text(system)
    assert read_system(saved(text)).digest() == system.digest()
    bare = read_system(saved(text.partition("*\n")[2]))
    assert bare.digest() == system.digest() and "names no field" in bare.notes[0]


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        (HEADER + BODY.replace("25", "32"), "line 9: '32' is no element of GF(31)"),
        (HEADER + BODY.replace("0 25", "25"), "line 9: a polynomial has 5 coefficients"),
        (HEADER + BODY.replace("27 ;", "27"), "line 8: a polynomial has 12"),
        (HEADER + BODY[:-4], "line 10: the last polynomial has no ';'"),
        (HEADER + BODY[:16], "line 3: the header announces 3 equations, but the file has 1"),
        (HEADER.replace("graded reverse ", "") + BODY, "line 5: the order must be"),
        (HEADER.replace("31", "thirty") + BODY, "line 1: a field is written as"),
        (HEADER.replace("31", "33") + BODY, "line 1: the solvers work over"),
        (HEADER.replace(": 2", ": two") + BODY, "line 2: "),
        (HEADER + BODY + HEADER + BODY, "line 8: a line of the header"),
        (HEADER, "no polynomial"),
        (BODY, "--field"),
        ("", "no polynomial"),
        ("x^2 + 1", "the field is missing"),
        (PLAIN + "x*y*y", "line 5: the equations must be quadratic"),
        (PLAIN + "x^999999999", "line 5: the equations must be quadratic"),
        (PLAIN + "2x + 1", "line 5: a * is missing before 'x'"),
        (PLAIN + "x / 2", "line 5: cannot read '/'"),
        (PLAIN + "1.5*x", "line 5: cannot read '.'"),
        (PLAIN + "x +", "line 5: the polynomial is unfinished"),
        (PLAIN + "(" * 999, "line 5: brackets are nested"),
        (PLAIN + "+ y", "line 5: it is unclear"),
        ("field: 7\nx,\ny\n- 1", "line 4: it is unclear"),
        ("field: 7\nvariables: x\nx*y", "line 3: 'y' is not among the variables"),
        ("x - 1\nfield: 7\ny", "line 1: a line of the header"),
        ("field: GF(256)\n(a + 1)*x", "need its modulus"),
        ("field: GF(2)[a] / a^4 + a + 1\n3*x", "line 2: '3' is ambiguous"),
        ("field: GF(2)[a] / a^4 + 1\nx", "line 1: GF(2)[x] / x^4 + 1 is not a field"),
        (b"\x89PNG\r\n\x1a\n\0\0", "system.txt"),
    ],
)
def test_a_malformed_file_names_its_line(refusal, saved, text, cause):
    assert cause in refusal("solve", saved(text))


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ("--field 7", "over GF(31), not GF(7)"),
        ("--method wiedeman", "did you mean wiedemann?"),
        ("--guesses 3", "from 0 to 2"),
        ("--guesses 0 --method polynomial-xl", "at least one"),
        ("--jobs 0", "jobs"),
        ("--seed -1", "seed"),
        ("--backend sage", "back end"),
        ("--max-seconds 0", "time budget"),
        ("--checkpoint-seconds nan", "between checkpoints"),
        ("--scheduler nonsense", "tcp://HOST:PORT"),
    ],
)
def test_bad_options(refusal, saved, options, cause):
    assert cause in refusal("solve", saved(PLAIN), *options.split())


def test_the_command_forecasts_and_tells_its_three_endings_apart(cli, saved):
    solved = cli("solve", saved(HEADER + BODY), "--format", "json")
    assert (solved.status, solved.json()["solution"]) == (0, [2, 3])
    assert "a modelled" in solved.err
    assert "x = 2, y = 3" in cli("solve", saved(PLAIN)).out
    assert cli("solve", saved(PLAIN), "--format", "csv").out.splitlines()[1].startswith("2,3")
    none = cli("solve", saved(PLAIN + "x + y"), "--format", "json")
    assert (none.status, none.json()["status"], none.json()["solution"]) == (1, "no-solution", None)
    wide = "field: 7\nx0^2 - 3\n" + " + ".join(f"x{i}^2" for i in range(30))
    gave_up = cli("solve", saved(wide))
    assert gave_up.status == 3 and "gave up" in gave_up.out
