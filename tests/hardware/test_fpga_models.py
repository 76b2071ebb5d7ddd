from dataclasses import fields, replace

import pytest
from hypothesis import given
from hypothesis import strategies as st

from mayolab._errors import InputError
from mayolab.hardware import compare_with_papers, fpga_costs, mayo_accelerator, uov_processor
from mayolab.hardware.mayo_accelerator import MayoAccelerator
from mayolab.hardware.uov_processor import UovProcessor
from mayolab.params import MayoParameters, UovParameters, named_sets, parameter_set, tradeoff_sets

COMPARISONS = compare_with_papers()
PUBLISHED = {(row.set, row.design, row.quantity): row.published for row in COMPARISONS}


def cycles(description):
    return {(cost.design, cost.operation): cost.cycles for cost in fpga_costs(description)}


def total(model, operation):
    return sum(model.operations()[operation].values())


@pytest.mark.parametrize("row", COMPARISONS, ids=lambda r: f"{r.set}-{r.design}-{r.quantity}")
def test_model_is_within_ten_percent_of_the_paper(row):
    assert row.modelled == pytest.approx(row.published, rel=0.10)


def test_every_published_figure_is_compared_once():
    assert len(COMPARISONS) == len(PUBLISHED) == 65


@pytest.mark.parametrize(
    ("model", "name", "design", "operation", "constant"),
    [
        (MayoAccelerator, "MAYO1-r1", "pipelined-aes", "verify", "row_cycles"),
        (MayoAccelerator, "MAYO1-r1", "pipelined-aes", "keygen", "accumulate_cycles"),
        (MayoAccelerator, "MAYO1-r1", "pipelined-aes", "sign", "row_operation_cycles"),
        (UovProcessor, "UOV-Ip-pkc-r2", "iterative-aes", "verify", "iterative_wait_cycles"),
        (UovProcessor, "UOV-Ip-pkc-r2", "pipelined-aes", "verify", "transfer_cycles"),
    ],
)
def test_constant_is_the_best_tenth_for_its_one_figure(model, name, design, operation, constant):
    params = parameter_set(name)
    fitted = model(params, True).fitted

    def miss(value):
        trial = model(params, design == "pipelined-aes", replace(fitted, **{constant: value}))
        return abs(total(trial, operation) - PUBLISHED[name, design, operation])

    assert min((tenths / 10 for tenths in range(150)), key=miss) == getattr(fitted, constant)


def test_passes_over_p1_follow_from_mayo1_alone():
    params = parameter_set("MAYO1-r1")
    gap = PUBLISHED[params.name, "iterative-aes", "sign"]
    gap -= PUBLISHED[params.name, "pipelined-aes", "sign"]

    def miss(passes):
        fitted = mayo_accelerator.Fitted(p1_passes_for_l=passes)
        slow, fast = (total(MayoAccelerator(params, p, fitted), "sign") for p in (False, True))
        return abs(slow - fast - gap)

    assert min(range(1, 5), key=miss) == mayo_accelerator.Fitted().p1_passes_for_l


@pytest.mark.parametrize(
    ("name", "blocks"),
    [
        ("Ip", (101, 68, 39)),
        ("Is", (149, 101, 56)),
        ("III", (441, 300, 165)),
        ("V", (1066, 724, 382)),
    ],
)
def test_key_storage_matches_table_16(name, blocks):
    for keys, published in zip(("", "-pkc", "-pkc-skc"), blocks, strict=True):
        modelled = UovProcessor(parameter_set(f"UOV-{name}{keys}"), False).key_block_rams()
        # For ov-V, two of the table's figures are 3% above what its own formula gives.
        assert abs(modelled - published) <= (1 if published < 700 else 0.035 * published)


def test_uov_steps_match_the_terms_that_section_7_4_works_out():
    steps = fpga_costs("UOV-Ip")[0].steps
    assert (steps["draw vinegar"], steps["build A"], steps["eliminate"]) == (24, 3564, 684)


def test_every_set_that_signs_has_a_model_in_which_pipelining_never_hurts():
    for params in (*named_sets().values(), *tradeoff_sets()):
        if params.scheme == "qr-uov":
            with pytest.raises(InputError, match="the FPGA designs are for"):
                cycles(params)
            continue
        for (_, operation), count in (found := cycles(params)).items():
            assert 0 < found["pipelined-aes", operation] <= count


@given(v=st.integers(14, 300), o=st.integers(9, 40), k=st.integers(8, 11))
def test_mayo_costs_grow_with_the_vinegar(v, o, k):
    small, large = (cycles(MayoParameters(n=o + w, m=66, o=o, k=k)) for w in (v, v + 1))
    assert all(small[key] < large[key] for key in small)


@given(v=st.integers(1, 300), m=st.integers(1, 150), q=st.sampled_from([16, 256]))
def test_compact_uov_keys_trade_block_ram_for_cycles(v, m, q):
    classic, pkc = (
        fpga_costs(UovParameters(n=v + m, m=m, q=q, keys=k)) for k in ("classic", "pkc")
    )
    for full, compact in zip(classic, pkc, strict=True):
        assert compact.cycles >= full.cycles
        assert compact.block_rams <= full.block_rams


def test_more_oil_columns_than_units_take_several_batches():
    def product_cycles(k):
        costs = fpga_costs(MayoParameters(n=80, m=32, o=8, k=k))
        return costs[0].steps["O^T (P1 O + P2)"]

    assert product_cycles(4) == 2 * 72 * 8
    assert product_cycles(7) == product_cycles(4)


def test_round_3_pays_for_its_linear_term():
    before, after = cycles("MAYO3-r2"), cycles("MAYO3-r3")
    assert after["iterative-aes", "keygen"] == before["iterative-aes", "keygen"]
    assert after["iterative-aes", "verify"] == before["iterative-aes", "verify"] + 13 * 118


@pytest.mark.parametrize("description", ["n=66,m=64,o=8,k=9,q=256", "n=112,m=44,q=31"])
def test_other_fields_are_refused(description):
    with pytest.raises(InputError, match="FPGA designs are for"):
        fpga_costs(description)


def test_the_manual_names_every_fitted_constant_with_its_value(request):
    page = (request.config.rootpath / "docs/reference/fpga.md").read_text(encoding="utf-8")
    for module in (mayo_accelerator, uov_processor):
        for constant in fields(module.Fitted):
            assert f"| `{constant.name}` | {constant.default} |" in page
