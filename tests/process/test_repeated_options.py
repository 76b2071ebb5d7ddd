"""No command drops an option that is given twice."""

import click
import pytest

from release.interface import commands

SINGLE = [
    (name, option.opts, option.nargs)
    for name, command in commands().items()
    for option in command.params
    if isinstance(option, click.Option) and not (option.multiple or option.is_flag)
]


@pytest.mark.parametrize(("command", "spellings", "values"), SINGLE, ids=str)
def test_two_values_for_one_are_refused(command, spellings, values, refusal):
    twice = [spellings[0], *["1"] * values, spellings[-1], *["2"] * values]
    assert f"{max(spellings, key=len)} takes one value" in refusal(*command.split(), *twice)


def test_digests_of_two_sets_are_not_cut_to_one(refusal):
    message = refusal("kat", "check", "--digests", "--set", "MAYO1", "--set=MAYO2")
    assert "--set takes one value, but is given both 'MAYO1' and 'MAYO2'" in message


def test_a_repeat_that_changes_nothing_is_allowed(cli):
    line = "estimate 24,20,4,5 --attacks spec --format csv --polynomial"
    assert cli(*f"{line} --format csv --polynomial".split()) == cli(*line.split())


def test_an_option_that_takes_many_values_keeps_them_all(cli, tmp_path):
    arguments = []
    for n in (30, 31, 30):
        (tmp_path / f"{n}.txt").write_text(f"n={n},m=12")
        arguments += ["--from", tmp_path / f"{n}.txt"]
    found = cli("estimate", *arguments, "--attacks", "spec", "--format", "json").json()
    assert [each["n"] for each in found] == [30, 31, 30]
