import pytest

import mayolab
from mayolab.attacks import Budget, run_attack, toy_sets


def test_work_is_shown_beside_the_prediction(cli):
    outcome = cli("attack", "Kipnis_Shamir", "MAYO-tiny", "--format", "json")
    found = outcome.json()
    assert (outcome.status, found["status"]) == (0, "forged")
    assert found["predicted"]["trials"] == 16**2 and found["measured"]["trials"] >= 1


@pytest.mark.parametrize("output_format", ["text", "csv", "markdown", "latex"])
def test_every_format_has_both_columns(cli, output_format):
    out = cli("attack", "wedge", "mayo-tiny", "--format", output_format).out.lower()
    assert "measured" in out and "predicted" in out and "multiplications" in out


def test_the_list_has_both_schemes_for_every_attack(cli):
    rows = cli("attack", "--list", "--format", "json").json()
    assert {(row["attack"], row["name"].split("-")[0]) for row in rows} == {
        (attack, scheme) for attack in toy_sets() for scheme in ("mayo", "uov")
    }


def test_the_list_of_one_attack(cli):
    rows = cli("attack", "wedge", "--list", "--format", "json").json()
    assert {row["attack"] for row in rows} == {"wedge"}


def test_the_saved_key_and_the_named_message_verify(cli, tmp_path):
    files = "--save-key", tmp_path / "pk", "-o", tmp_path / "sig"
    message = cli("attack", "wedge", "mayo-tiny", *files).err.strip().rpartition(": ")[2]
    key, signature = ((tmp_path / name).read_bytes() for name in ("pk", "sig"))
    assert mayolab.signer(toy_sets()["wedge"]["mayo-tiny"]).verify(key, message.encode(), signature)


@pytest.mark.parametrize("expanded", [False, True])
def test_a_key_and_a_message_from_files(cli, tmp_path, monkeypatch, expanded):
    monkeypatch.chdir(tmp_path)
    owner = mayolab.signer(toy_sets()["wedge"]["mayo-tiny"])
    key, _ = owner.keygen(bytes(24))
    (tmp_path / "pk").write_bytes(owner.expand_public_key(key) if expanded else key)
    (tmp_path / "msg").write_bytes(b"\xef\xbb\xbfraw\r\n")
    arguments = "--public-key", "pk", "--message", "msg", "-o", "sig"
    assert cli("attack", "wedge", "mayo-tiny", *arguments).status == 0
    assert owner.verify(key, b"\xef\xbb\xbfraw\r\n", (tmp_path / "sig").read_bytes())


def test_seed_reuse_from_files(cli, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for number in (2, 3):
        owner = mayolab.signer(f"n=22,m=16,o=6,k=5,round={number}")
        key, secret_key = owner.keygen(bytes(24))
        (tmp_path / f"r{number}").write_bytes(owner.sign(secret_key, b"hello", bytes(24)))
    (tmp_path / "pk").write_text(key.hex() + "\n")
    (tmp_path / "msg").write_bytes(b"")
    files = "--public-key", "pk", "--signatures", "r2", "r3", "--message", "msg", "-o", "sig"
    assert cli("attack", "seed-reuse", owner.params.name, *files).status == 0
    assert owner.verify(key, b"", (tmp_path / "sig").read_bytes())


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("reconciliation MAYO1", "2^197.3 gates"),
        ("wedge MAYO2", "2^112.6 gates"),
        ("direct MAYO5", "2^296.0 gates"),
        ("kipnis-shamir n=26,m=8", "past the time budget of 300 s"),
        ("wedge mayo-small --max-memory 1", "past the memory budget of 1 MiB"),
        ("wedge MAYO5 --setting a=12", "past the time budget"),
        ("wedge MAYO1", "does not apply"),
        ("claw n=12,m=16,o=4,k=5,round=3", "linear term"),
        ("direct n=9,m=8 --setting a=3,l=0", "too few for Hashimoto"),
        ("wedg mayo-tiny", "did you mean wedge?"),
        ("wedge toy", "mayo-tiny"),
        ("wedge", "name an attack and a set"),
        ("claw n=10,m=4,q=31", "q = 16 and 256"),
        ("claw mayo-tiny --solver groebner", "does not rest on a solver"),
        ("claw mayo-tiny --setting guesses=1", "it has hashes"),
        ("claw mayo-tiny --setting hashes", "looks like"),
        ("reconciliation mayo-tiny --setting guesses=0", "from 1 to 8"),
        ("claw mayo-tiny --seed -1", "the seed"),
        ("claw mayo-tiny --max-seconds nan", "time budget"),
        ("claw mayo-tiny --max-memory 0", "memory budget"),
        ("claw mayo-tiny --public-key absent", "cannot read absent"),
        ("claw mayo-tiny --public-key short", "56 bytes, but short holds 3 raw bytes"),
        ("claw mayo-tiny --public-key short -o short", "overwritten"),
        ("claw mayo-tiny -o absent/sig", "not a writable folder"),
        ("claw mayo-tiny --signatures sig sig", "seed-reuse alone"),
        ("seed-reuse n=13,m=8,o=4,k=3 --public-key pk", "two signatures"),
    ],
)
def test_refusals(refusal, tmp_path, monkeypatch, line, cause):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "short").write_bytes(b"abc")
    sizes = toy_sets()["claw"]["mayo-tiny"].sizes
    (tmp_path / "pk").write_bytes(bytes(sizes.public_key))
    (tmp_path / "sig").write_bytes(bytes(sizes.signature))
    assert cause in refusal("attack", *line.split())


def test_running_out_of_time_is_reported_as_such(cli, tmp_path):
    # Noise has no oil space, so the search cannot end early.
    params = toy_sets()["kipnis-shamir"]["mayo-tiny"]
    (tmp_path / "pk").write_bytes(bytes(i * 37 % 251 for i in range(params.sizes.public_key)))
    files = "--public-key", tmp_path / "pk", "-o", tmp_path / "sig"
    outcome = cli("attack", "kipnis-shamir", "mayo-tiny", *files, "--max-seconds", 0.2)
    assert outcome.status == 1 and "out-of-budget" in outcome.out
    assert "time budget of 0.2 s ran out" in outcome.err
    assert not (tmp_path / "sig").exists()


def test_a_tight_memory_budget_is_met_by_guessing_more():
    roomy = run_attack("direct-plain", "uov-tiny")
    tight = run_attack("direct-plain", "uov-tiny", budget=Budget(memory_bytes=200_000))
    assert tight.forged and tight.settings["guesses"] > roomy.settings["guesses"]
