"""`mayolab design`, its file, and the names that users give."""

import dataclasses

import pytest

import mayolab
from mayolab import InputError, parameter_set
from mayolab.params import named_sets

NEW_SETS = ("n=87,m=78,o=9,k=9,round=3,level=1", "n=107,m=64,o=22,k=3,round=3,digest_bytes=34")
TOY = "n=21,m=14,o=5,k=3,round=3"


@pytest.fixture
def toy(tmp_path):
    mayolab.design(TOY, name="My_Set", output=tmp_path / "toy.toml")
    return tmp_path / "toy.toml"


def test_the_json_has_the_fields_of_estimate_and_the_table(cli, tmp_path):
    path = tmp_path / "a=b, c.toml"
    found = cli("design", NEW_SETS[1], "--name", "Mine", "-o", path, "--format", "json").json()
    assert (found["name"], found["tail"], found["digest_bytes"]) == ("Mine", [8, 0, 2, 8], 34)
    assert found["whipping"] == [[4, 1, 2], [1, 5, 0], [2, 0, 3]]
    assert (found["whipping_origin"], found["mds"]) == ("reconstructed-rule", True)
    (estimated,) = cli("estimate", path, "--attacks", "spec", "--format", "json").json()
    shared = found.keys() & estimated.keys()
    assert shared >= {"name", "n", "tail", "sizes", "salt_bytes", "digest_bytes"}
    assert [key for key in shared if found[key] != estimated[key]] == []


@pytest.mark.parametrize(
    "description",
    [
        *NEW_SETS,
        *("MAYO1-r1n", "MAYO2-r3", "UOV-Is-pkc-aes4-r3", "MAYO2,name=Copy"),
        *("n=30,m=11,q=256,keys=pkc", "n=20,m=15,o=5,k=3", "n=20,m=14,o=5,k=3,q=31,round=3"),
        "n=40,m=136,o=9,k=16,round=3",
    ],
)
def test_the_file_and_the_texts_read_back(description, tmp_path):
    path = tmp_path / "set.toml"
    params = mayolab.design(description, output=path).params
    for again in (path, str(path), params.description):
        assert (parameter_set(again), parameter_set(again).name) == (params, params.name)
    assert parameter_set(params.definition) == params
    assert mayolab.design(path).to_toml() == path.read_text()
    assert params.sizes == parameter_set(description).sizes


@pytest.mark.parametrize(
    ("description", "words"),
    [
        ("MAYO2-r3", ["MAYO2-r3", "submitters' own", "It is MDS"]),
        (NEW_SETS[0], ["MAYO-87-78-9-9-r3", "not the submitters'", "It is MDS"]),
        ("n=40,m=136,o=9,k=16,round=3", ["repair search", "NOT proved MDS", "up to 3 rows"]),
        ("n=20,m=15,o=5,k=3", ["cannot sign: signing over GF(16) needs an even m"]),
    ],
)
@pytest.mark.parametrize("form", ["text", "markdown"])
def test_people_are_told_what_was_checked(cli, description, words, form):
    out = " ".join(cli("design", description, "--format", form).out.split())
    assert [each for each in words if each not in out] == []


def test_a_name_changes_no_byte_and_reaches_kat_files(cli, toy, tmp_path):
    named, plain = tmp_path / "named.rsp", tmp_path / "plain.rsp"
    for description, path in ((toy, named), (TOY, plain)):
        options = ("--backend", "portable")
        assert cli("kat", "generate", description, "--count", 2, "-o", path, *options).status == 0
        assert cli("kat", "check", path, *options).status == 0
        assert cli("kat", "check", path, "--set", description, *options).status == 0
    header, records = named.read_text().split("\n", 1)
    assert records == plain.read_text().split("\n", 1)[1]
    assert parameter_set(header[2:]) == parameter_set(toy)
    assert header.startswith("# name=My_Set,") and "whipping=4.1.2.5.0.3" in header


def test_a_name_reaches_tables(cli, toy):
    assert r"My\_Set" in cli("estimate", toy, "MAYO1", "--attacks", "spec", "--format", "latex").out
    assert "My_Set" in cli("profile", toy, "--target", "fpga").out


@pytest.mark.parametrize(
    "name",
    ["MAYO1", "mayo_2", "MAYO-2-r3", "MAYO2-r4", "MAY01", "MAYOl", "MAYO.one", "ov-Ip-pkc-r9"],
)
def test_no_name_passes_for_an_official_one(name):
    with pytest.raises(InputError, match="taken for an official"):
        parameter_set(f"{TOY},name={name}")
    with pytest.raises(InputError, match="taken for an official"):
        dataclasses.replace(parameter_set(TOY), own_name=name)


@pytest.mark.parametrize(
    "name", ["", "M\u0410YO1", "a b", 'x"*/', "$(x)", "1st", "x" * 65, "a.toml", 5]
)
def test_an_unfit_name_is_refused(name):
    with pytest.raises(InputError, match="the name"):
        mayolab.design(TOY, name=name)


def test_an_official_set_under_another_name_is_not_official():
    renamed = parameter_set("MAYO1, name = Mine")
    assert (renamed.name, renamed.official_name, renamed.n) == ("Mine", None, 86)
    assert renamed not in named_sets().values() and "MAYO" not in renamed.kat_title


def test_an_edited_official_file_is_refused(tmp_path):
    path = tmp_path / "set.toml"
    path.write_text(mayolab.design("MAYO2").to_toml().replace("\nn = 81", "\nn = 80"))
    with pytest.raises(InputError, match="taken for an official"):
        parameter_set(path)


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_a_file_saved_on_windows_is_the_same_set(toy, encoding):
    expected = parameter_set(toy)
    toy.write_bytes(toy.read_text().replace("\n", "\r\n").encode(encoding))
    assert parameter_set(toy) == expected


@pytest.mark.parametrize(
    ("old", "new", "cause"),
    [
        ("version = 1", "version = 2", "has version 2"),
        ("format =", "# format =", "not a set that `mayolab design` wrote"),
        ("digest_bytes =", "# digest_bytes =", "digest_bytes must be given"),
        ("digest_bytes =", "digest_byte =", "did you mean digest_bytes"),
        ('"mayo"', '"uov"', "the scheme is 'uov'"),
        ("[1, 5, 0]", "[1, 5, 0", "not valid TOML"),
        ("\ntail = [", "\ntail = [0, ", "reducible"),
    ],
)
def test_a_damaged_file_is_refused(refusal, toy, old, new, cause):
    toy.write_text(toy.read_text().replace(old, new))
    message = refusal("estimate", toy)
    assert cause in message and toy.name in message


def test_a_refused_design_writes_nothing(refusal, tmp_path):
    assert ".toml" in refusal("design", TOY, "-o", tmp_path / "set.txt")
    assert "reducible" in refusal("design", TOY + ",tail=0.1", "-o", tmp_path / "set.toml")
    assert "cannot read" in refusal("design", tmp_path / "set.toml")
    assert list(tmp_path.iterdir()) == []


def test_edge_vectors_carry_a_named_set(cli, toy, tmp_path):
    path, options = tmp_path / "edge.json", ("--backend", "portable")
    assert cli("kat", "generate", toy, "--edge", "-o", path, *options).status == 0
    assert cli("kat", "check", path, *options).status == 0
