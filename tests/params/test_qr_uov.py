"""QR-UOV's record, and the refusal of SNOVA."""

import pytest

import mayolab
from mayolab import InputError, parameter_set
from mayolab.params import named_sets
from mayolab.search import search, sensitivity

# Round 3's public keys and signatures, as M.-J. Saarinen's ngcc-harness lists them.
SIZES = {
    "1q127L3": (24256, 200),
    "1q127L10": (11041, 541),
    "1q31L3": (23641, 157),
    "1q31L10": (12266, 435),
    "1q7L10": (20641, 331),
    "3q127L3": (71884, 292),
    "3q127L10": (35454, 821),
    "3q31L3": (70976, 233),
    "3q31L10": (34391, 643),
    "3q7L10": (55141, 489),
    "5q127L3": (173660, 392),
    "5q127L10": (63541, 1039),
    "5q31L3": (158405, 306),
    "5q31L10": (58516, 807),
    "5q7L10": (135391, 662),
}


def test_the_fifteen_sets_have_their_published_sizes():
    sets = {name: params for name, params in named_sets().items() if params.scheme == "qr-uov"}
    assert {n: (p.sizes.public_key, p.sizes.signature) for n, p in sets.items()} == {
        f"QR-UOV-{name}-r3": sizes for name, sizes in SIZES.items()
    }
    assert {params.sizes.secret_key for params in sets.values()} == {32}
    assert max(params.n for params in sets.values()) == 1680


@pytest.mark.parametrize(
    "text",
    [
        "scheme=qr-uov,q=127,v=228,m=78,l=3",
        "Scheme=QR_UOV, q=127, n=306, m=78, l=3",
        "q=127,v=228,m=78,l=3,round=3",
    ],
)
def test_numbers(text):
    params = parameter_set(text)
    assert params.sizes == parameter_set("qruov_3q127L3").sizes
    assert parameter_set(params.description) == params


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("scheme=qr-uov,q=127,v=157,m=54,l=3", "l divides v and m"),
        ("scheme=qr-uov,q=16,v=156,m=54,l=3", "odd q"),
        ("scheme=qr-uov,q=127,v=156,m=54", "l is missing"),
        ("scheme=qr-uov,v=156,m=54,l=3", "q is missing"),
        ("scheme=qr-uov,q=127,v=156,n=200,m=54,l=3", "n must be v \\+ m"),
        ("scheme=qr-uov,q=127,v=0,m=54,l=3", "v must be at least 1"),
        ("scheme=qr-uov,q=127,v=3000,m=54,l=3", "limit of 2048"),
        ("scheme=uov,q=127,n=210,m=54,l=3", "l does not apply to UOV"),
        ("SNOVA_I_S", "SNOVA is not covered: its systems are not generic"),
        ("v=24,o=5,r=4,scheme=snova", "SNOVA is not covered"),
    ],
)
def test_refusals(text, cause):
    with pytest.raises(InputError, match=cause):
        parameter_set(text)


def test_it_does_not_sign():
    with pytest.raises(InputError, match="does not sign with QR-UOV"):
        mayolab.signer("QR-UOV-1q127L3")


def test_larger_blocks_break_the_same_dimensions():
    reports = [mayolab.estimate(f"q=127,v=156,m=54,l={l},level=1").to_dict() for l in (3, 6)]
    assert [report["verdicts"]["best_known"]["status"] for report in reports] == ["meets", "under"]


def test_the_search_finds_the_main_level_one_sets_or_smaller_ones():
    frame = search(1, scheme="qr-uov", q=127)
    assert set(frame["status"]) == {"meets"} and set(frame["l"]) == {3, 10}
    for name in ("1q127L3", "1q127L10"):
        key, signature = SIZES[name]
        assert any((frame["public_key"] <= key) & (frame["signature"] <= signature))


def test_a_sweep_moves_by_whole_blocks():
    frame = sensitivity("q=7,v=60,m=12,l=3", "n", attacks="spec")
    assert frame["n"].tolist() == list(range(48, 97, 3))
