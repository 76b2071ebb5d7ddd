"""Files of parameter sets, as people save them."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from mayolab import InputError
from mayolab.params.records import MAX_SETS
from mayolab.params.set_files import read_sets

FIRST, SECOND = "n=85,m=76,o=9,k=9,round=2", "n=112,m=44,q=256,round=2"
CLEAN = "n,m,o,k,q\n85,76,9,9,16\n112,44,,,256\n"
SAVED = {
    "clean.csv": CLEAN,
    "crlf.csv": CLEAN.replace("\n", "\r\n"),
    "cr.csv": CLEAN.replace("\n", "\r"),
    "bom.csv": "\ufeff" + CLEAN,
    "utf16.txt": CLEAN.replace(",", "\t").encode("utf-16"),
    "cp1252.csv": ("Param\xe8tres\n" + CLEAN).encode("cp1252"),
    "semicolons.csv": "sep=;\nN;M;O;K;Q\n85,0;76,00;9;9;16\n112;44;;;256\n",
    "title.csv": "Sets for m and n,,,,\n,,,,\n" + CLEAN.replace("\n1", "\n\n# UOV\n1") + ",,,,\n",
    "quoted.csv": '"n", "m", "o", "k", "q"\n"85", "76", "9", "9", "16"\n112,44,NA,-,256',
    "pandas.csv": ",n,m,o,k,q\n0,85,76,9.0,9.0,16\n1,112,44,,,256\n",
    "scientific.csv": "n,m,o,k,Field size\n8.5E+01,7.60E+01,9.0E+00,9,16\n1.12E+02,44,,,256\n",
    "headless.csv": "85,76,9,9\n112,44,256\n",
    "lines.txt": "n=85,m=76,o=9,k=9\n(112, 44, 256)\n",
    "objects.json": '[{"n":85,"m":76,"o":9,"k":9.0}, {"N":112,"M":"44","q":256,"o":null}]',
    "wrapped.json": '{"title": "Two sets", "sets": [[85,76,9,9], "112,44,256"]}',
    "lines.jsonl": '{"n":85,"m":76,"o":9,"k":9}\n\n{"n":112,"m":44,"q":256}\n',
    "json-without-ending": "[[85,76,9,9],\n[112,44,256]]",
    "array.toml": "[[set]]\nn=85\nm=76\no=9\nk=9\n\n[[set]]\nn=112\nm=44\nq=256\n",
    "tables.toml": "[sets.a]\nn=85\nm=76\no=9\nk=9\n[sets.b]\nn=112\nm=44\nq=256\n",
    "inline.toml": "sets = [{n=85, m=76, o=9, k=9}, [112, 44, 256]]\n",
}
# Each has a good entry, a bad one on the given line or with the given number, and another good one.
ONE_BAD_ROW = {
    "rule.csv": ("Title\n\nn,m,o,k\n85,76,9,9\n\n85,76,8,9\n86,78,8,10\n", 6, "ko >= m"),
    "quote.csv": ('n,m,o,k\n85,76,9,9\n"85,76,9,9\n86,78,8,10\n', 3, "never closed"),
    "long.csv": (
        "n,m,o,k\n85,76,9,9\n85,76,9,9,31\n86,78,8,10\n",
        3,
        "more cells than the header: 5",
    ),
    "no-n.csv": ("name,n,m,o,k\na,85,76,9,9\nb,,76,9,9\nc,86,78,8,10\n", 3, "n is missing"),
    "rounded.csv": ("n,m,o,k\n85,76,9,9\n1.2E+02,76,9,9\n86,78,8,10\n", 3, "integer"),
    "thousands.csv": ("n,m,o,k\n85,76,9,9\n85.000,76,9,9\n86,78,8,10\n", 3, "integer"),
    "contradiction.csv": ("name,q\nMAYO1,16\nMAYO1,31\nMAYO2,\n", 3, "does not have q"),
    "scheme.csv": ("scheme,n,m\nuov,9,4\nmayo,9,4\n,9,4\n", 3, "given as mayo"),
    "label.csv": (f"name,label\nMAYO1,a\nMAYO1,{'x' * 201}\nMAYO1,c\n", 3, "200 characters"),
    "name.txt": ("MAYO1\nMYAO2\nMAYO3\n", 2, "did you mean MAYO2"),
    "option.json": ('["MAYO1",\n\n {"n":9,"m":4,\n"levle":1},\n"MAYO2"]', 2, "did you mean level"),
    "twice.json": ('{"sets": [\n"MAYO1",\n{"n":9,"m":4,"n":10},\n"MAYO2"]}', 2, "twice"),
    "first.jsonl": ('{"n":9,\n{"n":9,"m":4}\n{"n":9,"m":4}\n', 1, "not valid JSON"),
    "array.toml": ("[[s]]\nn=9\nm=4\n\n[[s]]\nn=9.5\nm=4\n[[s]]\nn=9\nm=4\n", 2, "integer"),
    "inline.toml": ('sets = [\n"MAYO1", # a, b\n[9, 9],\n"MAYO2",\n]\n', 2, "m < n"),
}


@pytest.fixture(scope="module")
def read(tmp_path_factory):
    folder = tmp_path_factory.mktemp("sets")

    def write_and_read(name, content):
        path = folder / name
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
        return read_sets(path)

    return write_and_read


@pytest.mark.parametrize("name", SAVED)
def test_every_way_of_saving_gives_the_same_sets(read, name):
    rows = read(name, SAVED[name]).rows
    assert [row.error or row.params.name for row in rows] == [FIRST, SECOND]


@pytest.mark.parametrize("name", ONE_BAD_ROW)
def test_a_bad_row_costs_only_itself(read, name):
    content, line, cause = ONE_BAD_ROW[name]
    rows = read(name, content).rows
    [bad] = [row for row in rows if row.params is None]
    assert (len(rows), bad.place) == (
        3,
        f"{'entry' if name.endswith(('json', 'toml')) else 'line'} {line}",
    )
    assert cause in bad.error


def test_a_name_is_a_set_or_else_a_label(read):
    content = "name,round,n,m,o,k\nMAYO1,3,,,,\nMAYO1,,86,78,8,10\nMAYO1,,85,76,9,9\n"
    rows = read("names.csv", content).rows
    assert [(row.params.name, row.label) for row in rows] == [
        ("MAYO1-r3", None),
        ("MAYO1-r2", None),
        (FIRST, "MAYO1"),
    ]


def test_a_tail_keeps_its_zeros(read):
    [row] = read("tail.csv", "n,m,o,k,tail\n86,78,8,10,8.1.1.0\n").rows
    assert row.params.tail == (8, 1, 1, 0)


def test_columns_that_are_not_read_are_named(read):
    assert read("more.csv", "n,m,remark\n9,4,small\n").notes() == ["not read: 'remark'"]


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("empty.csv", "", "no parameter sets"),
        ("header.csv", "n,m,o,k\n", "no parameter sets"),
        ("book.xlsx", b"PK\3\4\0\0", "not a text file"),
        ("cut.json", '[\n{"n": 9,', "not valid JSON.*line 2"),
        ("cut.toml", "[[s]]\nn =\n", "not valid TOML.*line 2"),
        ("deep.json", "[" * 100_000, "nested too deeply"),
        ("many.csv", "n,m\n" + "9,4\n" * (MAX_SETS + 1), "limit of 10,000"),
    ],
    ids=lambda value: str(value)[:12],
)
def test_a_fault_of_the_whole_file_is_refused(read, name, content, cause):
    with pytest.raises(InputError, match=cause):
        read(name, content)


@settings(max_examples=500)
@given(st.sampled_from(sorted(SAVED)), st.data())
def test_a_damaged_file_gives_rows_or_a_refusal(read, name, data):
    content = SAVED[name] if isinstance(SAVED[name], bytes) else SAVED[name].encode()
    start = data.draw(st.integers(0, len(content)))
    end = start + data.draw(st.integers(0, 8))
    insertion = data.draw(st.text("[]{}\",;=#\n'nm0-.e ", max_size=3)).encode()
    try:
        rows = read(name, content[:start] + insertion + content[end:]).rows
    except InputError as error:
        assert name in str(error)
    else:
        assert all((row.params is None) != (row.error is None) for row in rows)
