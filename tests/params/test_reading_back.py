"""A set survives every output that can be read back, and the reader says nothing of our fields."""

import json
from dataclasses import replace
from itertools import islice

import pytest
from hypothesis import HealthCheck, Phase, given, reject, settings
from hypothesis import strategies as st

from mayolab import InputError, parameter_set
from mayolab.cli.own_fields import own_fields
from mayolab.params import named_sets
from mayolab.params.catalogue import SCHEMES
from mayolab.params.parsing import options_of
from mayolab.params.set_files import read_sets
from mayolab.search import sensitivity

FORMATS = pytest.mark.parametrize("form", ["json", "csv"])
# A new option of any scheme must be given values here.
VALUES = {
    "level": st.sampled_from([1, 3, 5]),
    "salt_bytes": st.integers(1, 48),
    "digest_bytes": st.integers(1, 64),
    "tail": st.lists(st.integers(0, 15), min_size=1, max_size=4),
    "whipping": st.permutations([0, 1, 2]),
    "keys": st.sampled_from(["classic", "pkc", "pkc-skc"]),
    "aes_rounds": st.sampled_from([4, 10]),
}
OPTIONS = [
    ["--level 1", "--level 3", "--level 5"],
    ["--attacks spec", "--without claw", "--only direct"],
    ["--memory-access cube-root", "--omega 2.37", "--memory-limit 2^30"],
    ["--signatures 2^10"],
    ["--polynomial"],
]
LABELS = st.none() | st.text("ab1 =+-@'\",;#\xe9\u03b1", min_size=1, max_size=6).map("{}x".format)


@st.composite
def small_sets(draw, record):
    """One of the first sets of the scheme's search space, with any further options."""
    revision = draw(st.sampled_from(list(record.revisions.values())))
    q = draw(st.sampled_from([*record.search_fields, 7, 31]))
    family = draw(st.sampled_from(record.search_families(q, 12)))
    candidates = islice(record.search_candidates(family, revision, 0, False), 8)
    options = draw(st.sampled_from(list(candidates)))
    options |= {"scheme": record.scheme, "round": revision.label}
    try:
        parameter_set(options)
    except InputError:
        reject()
    for key in options_of(record):
        if key not in (*record.dimensions, "n", "round") and draw(st.booleans()):
            options = valid_or(options | {key: draw(VALUES[key])}, options)
    return parameter_set(options | draw(st.sampled_from([{}, {}, {"name": "Mine-1"}])))


def valid_or(options, otherwise):
    try:
        parameter_set(options)
    except InputError:
        return otherwise
    return options


@FORMATS
@pytest.mark.parametrize("scheme", SCHEMES)
# Shrinking a failure would take minutes.
@settings(max_examples=12, phases=[Phase.generate], suppress_health_check=list(HealthCheck))
@given(data=st.data())
def test_random_sets_under_random_options(scheme, form, data, cli, tmp_path):
    sets = data.draw(st.lists(small_sets(SCHEMES[scheme]), min_size=1, max_size=2))
    chosen = [data.draw(st.sampled_from(["", *each])) for each in OPTIONS]
    options, without_level = " ".join(chosen).split(), " ".join(chosen[1:]).split()
    source, saved = tmp_path / "source.json", tmp_path / f"saved.{form}"
    entries = [{"set": each.description, "label": data.draw(LABELS)} for each in sets]
    source.write_text(json.dumps(entries))
    first = cli("estimate", "--from", source, *options, "--format", "json")
    if first.status:  # Not every scheme has an f(z) or a proof, and not every tail is sound.
        assert {"--polynomial", "--signatures"} & set(options), first.err
        reject()
    saved.write_text(cli("estimate", "--from", source, *options, "--format", form).out, "utf-8")

    rows = read_sets(saved, own_fields).rows
    if "--polynomial" not in options:
        assert [row.params for row in rows] == sets
    for again in (options, without_level):
        second = cli("estimate", "--from", saved, *again, "--format", "json")
        assert (second.status, second.err) == (0, "")
        assert list(map(with_label_stripped, second.json())) == list(
            map(with_label_stripped, first.json())
        )


def with_label_stripped(found):
    """A CSV cell loses the spaces around it."""
    return found | {"label": found["label"] and found["label"].strip()}


@FORMATS
@pytest.mark.parametrize("as_released", [False, True])
def test_a_short_salt_stays_under_its_level(form, as_released, cli, tmp_path):
    path = tmp_path / f"saved.{form}"
    line = f"estimate n=94,m=86,o=8,k=11,salt_bytes=8 --level 1 --attacks spec --format {form}"
    path.write_text(cli(*line.split()).out)
    if as_released:
        drop_fields(path, "description", "salt_bytes", "digest_bytes")
    again = cli("estimate", "--from", path, "--attacks", "spec", "--format", "json")
    verdict = again.json()[0]["verdicts"]["specification"]
    # A seed of 8 bytes takes 2^63 hashes of 2^17 gates.
    assert (verdict["log2_gates"], verdict["meets_level"], again.err) == (80, False, "")


def drop_fields(path, *names):
    import pandas as pd

    if path.suffix == ".csv":
        pd.read_csv(path, dtype=str).drop(columns=list(names)).to_csv(path, index=False)
    else:
        rows = json.loads(path.read_text())
        path.write_text(json.dumps([{k: row[k] for k in row if k not in names} for row in rows]))


@FORMATS
def test_named_sets_judged_against_another_level_come_back(form, cli, tmp_path):
    path = tmp_path / f"saved.{form}"
    options = ["--level", 3, "--attacks", "spec", "--format", form]
    path.write_text(cli("estimate", *named_sets(), *options).out)
    content = read_sets(path, own_fields)
    assert [row.params.name for row in content.rows] == list(named_sets())
    assert {row.judged_level or row.params.level for row in content.rows} == {3}
    assert content.notes() == []


@FORMATS
@pytest.mark.parametrize(
    ("line", "count"),
    [
        ("sets", len(named_sets())),
        ("search --bits 30 --max-m 16 --round 1n --cost fpga --polynomial", None),
        ("search --bits 30 --scheme uov --margin 3", None),
        ("sensitivity n=24,m=20,o=4,k=5,salt_bytes=9,name=Mine --values 24,25 --quantum", 2),
        ("search --bits 30 --scheme qr-uov", None),
        ("table uov-sizes", 16),
        ("profile MAYO1-r1n --target fpga --operation sign", 2),
        ("design n=24,m=20,o=4,k=5,round=3 --name Mine -o set.toml", 1),
        ("design MAYO2-r1n -o set.toml", 1),
        ("design n=30,m=12,keys=pkc-skc,aes_rounds=4 -o set.toml", 1),
    ],
)
def test_other_commands_output(line, count, form, cli, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    path = tmp_path / f"saved.{form}"
    path.write_text(cli(*line.split(), "--format", form).out)
    written = cli(*line.split(), "--format", "json").json()
    written = [written] if isinstance(written, dict) else written
    content = read_sets(path, own_fields)
    assert (content.notes(), len(content.rows)) == ([], count or len(written))
    for row, record in zip(content.rows, written, strict=True):
        whole = next(record[k] for k in ("description", "definition", "name", "set") if k in record)
        assert (row.error, row.label, row.params) == (None, None, parameter_set(whole))
    if line.startswith("design"):
        assert [row.params for row in read_sets(tmp_path / "set.toml").rows] == [row.params]


def test_a_name_changed_in_our_output_is_a_label(cli, tmp_path):
    saved = cli("estimate", "MAYO2-r1n", "--level", 3, "--attacks", "spec", "--format", "csv").out
    (tmp_path / "a.csv").write_text(saved.replace("MAYO2-r1n", "old one", 1))
    [row] = read_sets(tmp_path / "a.csv", own_fields).rows
    assert (row.params.name, row.label, row.judged_level) == ("MAYO2-r1n", "old one", 3)


def test_a_data_frame_saved_by_pandas(tmp_path):
    params = replace(parameter_set("n=24,m=20,o=4,k=5,round=1n"), salt_bytes=9)
    frame = sensitivity(params, "n", [24])
    frame.to_csv(tmp_path / "a.csv")
    frame.to_json(tmp_path / "a.json", orient="records")
    for name in ("a.csv", "a.json"):
        content = read_sets(tmp_path / name, own_fields)
        assert ([row.params for row in content.rows], content.notes()) == ([params], [])


@pytest.mark.parametrize(
    ("old", "new", "cause"),
    [(",24,20,", ",25,20,", "does not have n = '25'"), ("cost_model", "salt", "column 'salt'")],
)
def test_an_edit_to_our_output_is_not_passed_over(old, new, cause, cli, refusal, tmp_path):
    saved = cli("estimate", "n=24,m=20,o=4,k=5", "--attacks", "spec", "--format", "csv").out
    (tmp_path / "a.csv").write_text(saved.replace(old, new))
    assert cause in refusal("estimate", "--from", tmp_path / "a.csv")
