"""Every named set's dimensions and sizes, and the ways to name a set."""

import numpy as np
import pytest

from mayolab import InputError, parameter_set
from mayolab.params import named_sets, tradeoff_sets

# (n, m, o, k), then public key, secret key and signature. Rounds 1 and 2 are from the
# specifications; round 3 has the lengths in its known-answer files.
MAYO = {
    "MAYO1-r1": ((66, 64, 8, 9), 1168, 24, 321),
    "MAYO2-r1": ((78, 64, 18, 4), 5488, 24, 180),
    "MAYO3-r1": ((99, 96, 10, 11), 2656, 32, 577),
    "MAYO5-r1": ((133, 128, 12, 12), 5008, 40, 838),
    "MAYO1-r2": ((86, 78, 8, 10), 1420, 24, 454),
    "MAYO2-r2": ((81, 64, 17, 4), 4912, 24, 186),
    "MAYO3-r2": ((118, 108, 10, 11), 2986, 32, 681),
    "MAYO5-r2": ((154, 142, 12, 12), 5554, 40, 964),
    "MAYO1-r3": ((88, 80, 8, 10), 1456, 24, 464),
    "MAYO2-r3": ((86, 64, 13, 5), 2928, 24, 239),
    "MAYO3-r3": ((118, 108, 10, 11), 2986, 32, 681),
    "MAYO5-r3": ((154, 142, 12, 12), 5554, 40, 964),
}
MAYO |= {f"{name}n": row for name, row in MAYO.items() if name.endswith("r1")}
# (n, m, q), then full and compact public key, expanded secret key and signature. Round 2 is the
# paper's Table 1; round 3 is recomputed.
UOV = {
    ("Ip", 2): ((112, 44, 256), 278432, 43576, 237896, 128),
    ("Is", 2): ((160, 64, 16), 412160, 66576, 348704, 96),
    ("III", 2): ((184, 72, 256), 1225440, 189232, 1044320, 200),
    ("V", 2): ((244, 96, 256), 2869440, 446992, 2436704, 260),
    ("Ip", 3): ((119, 45, 256), 321300, 46591, 278087, 135),
    ("Is", 3): ((160, 64, 16), 412160, 66576, 348704, 96),
    ("III", 3): ((193, 72, 256), 1347912, 189232, 1167440, 209),
    ("V", 3): ((259, 96, 256), 3232320, 446992, 2801024, 275),
}


def expected_sets():
    yield from MAYO.items()
    for (stem, number), (shape, full, compact, expanded, signature) in UOV.items():
        formats = {"": (full, expanded), "-pkc": (compact, expanded), "-pkc-skc": (compact, 32)}
        for suffix, keys in formats.items():
            for aes in ("", "-aes4"):
                yield f"UOV-{stem}{suffix}{aes}-r{number}", (shape, *keys, signature)


def test_every_named_set_has_its_dimensions_and_sizes():
    found = {
        name: (
            tuple(getattr(params, key) for key in ("nmok" if params.scheme == "mayo" else "nmq")),
            params.sizes.public_key,
            params.sizes.secret_key,
            params.sizes.signature,
        )
        for name, params in named_sets().items()
        if params.scheme != "qr-uov"  # test_qr_uov.py has those.
    }
    assert found == dict(expected_sets())


def test_every_name_reads_back_to_its_own_set():
    assert [parameter_set(name).name for name in named_sets()] == list(named_sets())


def test_expanded_keys_follow_the_specification():
    sizes = parameter_set("MAYO2").sizes
    oil, p1, p2, p3 = 544, 66560, 34816, 4896
    assert sizes.expanded_secret_key == 24 + oil + p1 + p2
    assert sizes.expanded_public_key == p1 + p2 + p3


def test_other_fields_take_whole_bits_for_an_element():
    sizes = parameter_set("n=38,m=30,o=8,k=4,q=31").sizes
    assert (sizes.public_key, sizes.signature) == (16 + 30 * 36 * 5 // 8, 38 * 4 * 5 // 8 + 24)


def test_the_tradeoff_rows_hold_the_four_main_sets():
    rows = tradeoff_sets()
    assert [sum(row.level == level for row in rows) for level in (1, 3, 5)] == [9, 11, 13]
    assert [row.name for row in rows if row.official_name] == [f"MAYO{i}-r2" for i in "1235"]


@pytest.mark.parametrize(
    ("spelling", "name"),
    [
        ("MAYO1", "MAYO1-r2"),
        ("mayo_1", "MAYO1-r2"),
        ("MAYO-1", "MAYO1-r2"),
        (" Mayo 3 round 3 ", "MAYO3-r3"),
        ("MAYO_two", "MAYO2-r2"),
        ("MAYO\u2081", "MAYO1-r2"),
        ("MAYO5\u2013r1n", "MAYO5-r1n"),
        ("ov-Ip", "UOV-Ip-r2"),
        ("OV-Is-pkc-skc", "UOV-Is-pkc-skc-r2"),
        ("uov-III-classic", "UOV-III-r2"),
        ("uov_V_pkc+skc_aes4_r3", "UOV-V-pkc-skc-aes4-r3"),
    ],
)
def test_other_spellings(spelling, name):
    assert parameter_set(spelling).name == name


@pytest.mark.parametrize(
    "description",
    [
        "n=85,m=76,o=9,k=9",
        "K = 9; O = 9; M = 76; N = 85; q = 16; round = r2",
        "(85, 76, 9, 9, 16)",
        "[85 76 9 9]",
        (85, 76, 9, 9),
        {"n": np.int64(85), "m": 76, "o": 9, "k": 9},
    ],
)
def test_numbers_in_every_form(description):
    assert parameter_set(description).name == "n=85,m=76,o=9,k=9,round=2"


@pytest.mark.parametrize(
    ("description", "lengths"),
    [
        ("85,76,9,9", (24, 32)),
        ("115,96,25,4", (32, 48)),
        ("161,128,33,4", (40, 64)),
        ("n=85,m=76,o=9,k=9,level=5", (40, 64)),
        ("n=85,m=76,o=9,k=9,salt_bytes=16,digest_bytes=20", (16, 20)),
    ],
)
def test_salt_and_digest_follow_the_level_or_else_the_target(description, lengths):
    params = parameter_set(description)
    assert (params.salt_bytes, params.digest_bytes) == lengths


@pytest.mark.parametrize("q", [16.0, True, "2\u2075", None, 15, 1, -16])
def test_python_callers_are_refused_too(q):
    with pytest.raises(InputError, match="q must be"):
        parameter_set({"n": 85, "m": 76, "o": 9, "k": 9, "q": q})


@pytest.mark.parametrize(
    ("title", "name"),
    [
        ("OV(256,112,44)-pkc-skc", "UOV-Ip-pkc-skc-r2"),
        ("OV(16, 160, 64)-classic", "UOV-Is-r2"),
        ("ov(16,160,64)-pkc-r3", "UOV-Is-pkc-r3"),
        ("OV(256,244,96)", "UOV-V-r2"),
    ],
)
def test_the_titles_of_pqovs_files_are_names(title, name):
    assert parameter_set(title).name == name
