"""Whatever in a file could change a result is understood or refused, and never passed over."""

import csv
import io
import json
import re

import pytest

from mayolab.cli.own_fields import own_fields
from mayolab.params.set_files import read_sets

MAYO, UOV = "n=86,m=78,o=12,k=10,round=2", "n=112,m=44,q=256,round=2"

# File name -> content, and the sets in it.
UNDERSTOOD = {
    "two-headers.csv": (
        "n,m,o,k\n86,78,8,10\n81,64,17,4\n\nn,m,o,k,level\n118,108,10,11,3\n",
        "n=86,m=78,o=8,k=10,round=2 n=81,m=64,o=17,k=4,round=2 "
        "n=118,m=108,o=10,k=11,round=2,level=3",
    ),
    "second-header-swaps.csv": ("n,m,q\n112,44,256\nq,m,n\n256,44,112\n", f"{UOV} {UOV}"),
    "second-delimiter.csv": ("n,m,q\n112,44,256\nm;n;o;k\n78;86;12;10\n", f"{UOV} {MAYO}"),
    "comment-as-header.tsv": (
        "# Fields: owner, name, pk, sig\nowner\tname\tpk\tsig\nteam a\tMAYO1\t1420\t454\n",
        "MAYO1-r2",
    ),
    "comment-swaps-columns.csv": (
        "# swept over level, m, n, o, k, q\nlabel,n,m,o,k\nfirst,86,78,12,10\n",
        MAYO,
    ),
    "header-in-a-comment.txt": ("# m n o k\n78 86 12 10\n", MAYO),
    "numbered.csv": ("#,m,n,o,k\n1,78,86,12,10\n", MAYO),
    "title-is-a-heading.csv": ("Parameters\nfor the paper\nn,m,q\n112,44,256\n", UOV),
    "markdown.txt": ("| n | m | q |\n|--:|--:|---|\n| 112 | 44 | 256 |\n", UOV),
    "no-remark.csv": ("n,m,q,notes\n112,44,256\n", UOV),
    "name-alone.csv": ("name,n,m,o,k\nMAYO2\n", "MAYO2-r2"),
    "long-remark.csv": ('n,m,q,notes\n112,44,256,"one, two\nthree"\n112,44,256,\n', f"{UOV} {UOV}"),
    "measured.csv": ("id,n,m,q,hash time,year,ratio\n1,112,44,256,16,2025,0.5\n", UOV),
    "marked.csv": ("n,m,q,# salt\n112,44,256,4\n", UOV),
    "vinegar.csv": ("n,m,v,o,k\n86,78,74,12,10\n", MAYO),
    "name-with-some-numbers.csv": ("name,n,m\nMAYO1,86,78\nUOV-Ip,112,44\n", "MAYO1-r2 UOV-Ip-r2"),
    "name-holds-more.csv": (
        'name,n,m,level\n"n=30,m=12,salt_bytes=8",30,12,1\n',
        "n=30,m=12,q=16,round=2,level=1,salt_bytes=8",
    ),
    "tuple-and-field.csv": ('name,q\n"(112,44)",256\n', UOV),
    "name-under-scheme.csv": ("Scheme,pk\nMAYO1,1420\n", "MAYO1-r2"),
    "round-in-brackets.csv": ("name,pk\nMAYO-two (round 3),2928\n", "MAYO2-r3"),
    "rounded-sizes.csv": (
        'name,pk (kB),sig,sk size\nUOV-Ip,278.4,128 B,"237,896"\nUOV-Ip,272,1024 bits,237.896\n',
        "UOV-Ip-r2 UOV-Ip-r2",
    ),
    "half-byte-dropped.csv": ("n,m,o,k,sig\n85,76,9,9,406\n", "n=85,m=76,o=9,k=9,round=2"),
    "level-and-dimensions.csv": (
        "scheme,set\nMAYO,I-(86 78 8 10 16)\nUOV,III (30 12 16)\n",
        "MAYO1-r2 n=30,m=12,q=16,round=2,level=3",
    ),
    "qr-uov.csv": (
        "scheme,set,n,m,q,l,pk\nQR-UOV,I-(127 156 54 3),,,,,24255\n,,30,12,7,3,\n",
        "QR-UOV-1q127L3-r3 scheme=qr-uov,q=7,v=18,m=12,l=3,round=3",
    ),
    "pqov-titles.txt": ("OV(256,112,44)-pkc-skc\n", "UOV-Ip-pkc-skc-r2"),
    "name-and-remark.json": ('{"name": "MAYO1", "comment": "the first"}', "MAYO1-r2"),
    "remarks.json": ('{"version": 1, "year": 2025, "sets": ["MAYO1"]}', "MAYO1-r2"),
    "label-like-a-remark.json": ('{"their source": "MAYO3", "note": "new"}', "MAYO3-r2"),
    "tags.json": ('[{"name": "MAYO1", "tags": ["a"], "meta": {"by": "me"}}]', "MAYO1-r2"),
    "quoted-tail.json": (
        '[{"n":80,"m":64,"o":17,"k":4,"tail":"8.10"}]',
        "n=80,m=64,o=17,k=4,round=2,tail=8.10",
    ),
}
# File name -> content, and what the one refusal must say.
REFUSED = {
    "short-row.csv": ("name,n,m,o,k\nx,86,78\n", "fewer cells than the header"),
    "name-without-round.csv": ("name,round\nMAYO2\n", "fewer cells than the header"),
    "salt-heading.csv": ("name,n,m,o,k,salt\nx,94,86,8,11,4\n", "column 'salt'.*salt_bytes"),
    "q-heading.csv": ("name,n,m,q (field)\nx,112,44,256\n", r"column 'q \(field\)'"),
    "oil.csv": ("n,m,oil,whip\n86,78,8,10\n", "column 'oil'.*mean o"),
    "whip.csv": ("n,m,o,whip\n86,78,8,10\n", "column 'whip'.*mean k"),
    "oil-count.csv": ("n,m,No. of oil variables\n86,78,8\n", "column 'No. of oil"),
    "hash-sign.csv": ("n,m,#oil\n86,78,8\n", "column '#oil'"),
    "other-language.csv": ("n,m,K\xf6rper\n112,44,256\n", "value 256 could be one"),
    "no-heading.csv": ("n,,m\n112,256,44\n", "column ''"),
    "field-as-text.csv": ("n,m,over\n112,44,GF(256)\n", "mean q"),
    "variant.csv": ("name,variant\nUOV-Ip,pkc\n", "mean keys"),
    "version.csv": ("name,version\nMAYO2,3\n", "mean round"),
    "twice-from-pandas.csv": ("n,m,q,q.1\n112,44,16,256\n", "column 'q.1'"),
    "tail-as-float.json": ('[{"n":80,"m":64,"o":17,"k":4,"tail":8.10}]', "ambiguous"),
    "tail-as-float.toml": ("n=80\nm=64\no=17\nk=4\ntail=8.10\n", "ambiguous"),
    "sizes-of-round-3.csv": ("name,public_key,signature\nMAYO2,2928,239\n", "are MAYO2-r3's"),
    "sizes-of-pkc.csv": ("name,pk\nUOV-Ip,43576\n", "are UOV-Ip-pkc-r2's"),
    "sizes-in-kb.csv": ("name,pk (kB)\nMAYO2,2.9\n", "MAYO2-r3's"),
    "sizes-of-other-salt.csv": ("n,m,o,k,sig\n94,86,8,11,525\n", "signature = 541"),
    "one-byte-less-salt.csv": ("n,m,o,k,sig\n94,86,8,11,540\n", "signature = 541"),
    "nested-sizes.json": ('{"name": "MAYO2", "round": 2, "sizes": {"pk": 2928}}', "MAYO2-r3's"),
    "wrong-vinegar.csv": ("n,m,v\n86,78,78\n", "does not have v"),
    "half-whipped.csv": ("n,m,o,k\n86,78,8,\n", "k is missing"),
    "set-above-header.csv": ("MAYO2\nn,m\n30,12\n", "line 1.*above the header"),
    "row-above-header.csv": ("a,31,12\nname,n,m\nb,30,12\n", "line 1.*above the header"),
    "option-above-header.csv": ("q = 256\nn,m\n112,44\n", "line 1.*above the header"),
    "cell-above-header.csv": ("Round,3,\nname,n,m\nMAYO2,,\n", "line 1.*above the header"),
    "gap.csv": ("86,78,,8\n", "a cell is empty"),
    "spreadsheet-error.csv": ("n,m\n#REF!,12\n", "must be an integer"),
    "name-of-another-field.csv": ("name,n,m\nUOV-Ip,113,44\n", "give q too"),
    "name-of-another-round.csv": ("name,n,m,o,k\nMAYO2-r3,90,64,13,5\n", "give round too"),
    "name-of-a-whipped-set.csv": ("name,n,m\nMAYO1,90,78\n", "needs o and k"),
    "edited-numbers.csv": ('name,n,m\n"n=30,m=12",31,12\n', "does not have n = '31'"),
    "unconfirmed-remark.csv": ("name\nMAYO2 (modified)\n", "unknown parameter set"),
    "misspelt-scheme.csv": ("scheme,name\nMYAO,one\n", "did you mean mayo"),
    "only-other-schemes.csv": ("scheme,name\nOtherSig,small\n", "no parameter sets.*OtherSig"),
    "beside-the-sets.json": ('{"salt": 4, "sets": [[94,86,8,11]]}', "'salt', beside the sets"),
    "option-beside-sets.json": ('{"q": 256, "sets": [[112,44]]}', "field 'sets'"),
    "overrides.json": ('[{"name": "MAYO1", "with": {"salt_bytes": 4}}]', "holds salt_bytes"),
    "sets-within-a-set.json": ('{"name": "MAYO1", "round": 3, "more": ["MAYO2"]}', "holds MAYO2"),
    "by-columns.json": ('{"n": [86, 81], "m": [78, 64]}', "must be an integer"),
    "not-covered.txt": ("SNOVA_I_S\n", "SNOVA is not covered"),
    "block-size-of-mayo.csv": ("n,m,o,k,l\n86,78,8,10,2\n", "does not apply"),
    "path.txt": ("other.toml\n", "unknown parameter set"),
}


@pytest.fixture
def save(tmp_path):
    def write(name, content):
        (tmp_path / name).write_text(content, encoding="utf-8")
        return tmp_path / name

    return write


@pytest.mark.parametrize("name", UNDERSTOOD)
def test_it_is_understood(name, save):
    content, sets = UNDERSTOOD[name]
    rows = read_sets(save(name, content), own_fields).rows
    assert [row.error or row.params.name for row in rows] == sets.split()


@pytest.mark.parametrize("name", REFUSED)
def test_it_is_refused(name, save, cli):
    content, cause = REFUSED[name]
    outcome = cli("estimate", "--from", save(name, content))
    assert (outcome.status, outcome.out, outcome.err.count("\n")) == (2, "", 1)
    assert re.search(cause, outcome.err), outcome.err


def test_stray_quotation_marks_swallow_no_row(save):
    rows = read_sets(save("a.csv", 'name,n,m\n"a,30,12\nb,31,12\n5",32,12\n"d",33,12\n')).rows
    assert [row.error or row.params.n for row in rows] == [
        "a quotation mark is never closed",
        *(31, 32, 33),
    ]


def test_rows_of_other_schemes_get_one_note(save, cli):
    content = (
        "Scheme,Parameterset,Security level,pk size,sig size\n"
        "OtherSig,small,1,900,700\nMAYO,one,1,1420,454\nUOV,Ip-pkc,1,43576,128\nOld,big,2,1,1\n"
    )
    path = save("scheme-and-set.csv", content)
    outcome = cli("estimate", "--from", path, "--attacks", "spec", "--format", "json")
    assert [found["name"] for found in outcome.json()] == ["MAYO1-r2", "UOV-Ip-pkc-r2"]
    note = f"mayolab: {path}: passed over 2 rows of other schemes: 'OtherSig', 'Old'\n"
    assert (outcome.status, outcome.err) == (0, note)


def test_sizes_of_a_round_that_is_not_covered(save):
    rows = "Scheme,set,pk\nMAYO,one,1420\nQR-UOV,III-(127 228 78 3),71891\n"
    alone = read_sets(save("a.csv", rows))
    assert "not '71891'; an earlier round is not covered" in alone.rows[1].error
    survey = read_sets(save("b.csv", rows + "OtherSig,small,900\n"))
    assert [row.params.name for row in survey.rows] == ["MAYO1-r2"]
    assert survey.notes() == [
        "passed over 2 rows of other schemes: 'QR-UOV before round 3', 'OtherSig'"
    ]


def test_a_benchmarks_list_with_a_remark_after_a_name(save):
    content = (
        "# Columns: file, name, pk, sk, sig, iters, variant\n"
        "file\tname\tpk\tsk\tsig\titers\tvariant\n"
        "a\tMAYO-one\t1420\t24\t454\t0\tMAYO_1\nb\tMAYO-two (weak)\t4912\t24\t186\t100\tMAYO_2\n"
    )
    rows = read_sets(save("list.tsv", content)).rows
    assert [(row.params.name, row.label) for row in rows] == [
        ("MAYO1-r2", None),
        ("MAYO2-r2", "MAYO-two (weak)"),
    ]


@pytest.mark.parametrize("space", ["", " ", "  ", "\t", "\n", "\xa0", "\u3000", "\u200b"])
@pytest.mark.parametrize("sign", ["=", "+", "-", "@", "\uff1d"])
def test_a_formula_is_guarded_whatever_white_space_leads(space, sign, save, cli):
    entry = {"label": f"{space}{sign}1+1", "n": 30, "m": 12}
    path = save("formula-label.json", json.dumps([entry]))
    out = cli("estimate", "--from", path, "--attacks", "spec", "--format", "csv").out
    [row] = csv.DictReader(io.StringIO(out))
    assert row["label"].startswith("'") and row["label"].endswith(f"{sign}1+1")
