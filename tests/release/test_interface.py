"""What release 0.1.0 made public still works. Additions are allowed; nothing else is."""

import json
from pathlib import Path

import pytest

from mayolab import MissingDependencyError
from release import interface

RELEASED = json.loads((Path(__file__).parent / "stored" / "interface-0.1.0.json").read_text())
# Correcting a wrong result is no break. Keeping verdicts to XL called broken sets safe; the
# sources' counts still use XL by default.
CORRECTED = {"mayolab.estimators": ["CostModel: solver defaults to 'cheapest', not 'xl'"]}


def still_finding_sets(sample):
    """The sets that these small searches found are now known to fall short of 30 bits."""
    for old, new in (
        ("bits=30, max_m=16", "bits=30, max_m=20"),
        ("30 --max-m 16", "30 --max-m 20"),
    ):
        sample = sample.replace(old, new)
    return sample


@pytest.fixture(autouse=True)
def _empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def or_skip(function, *arguments):
    try:
        return function(*arguments)
    except MissingDependencyError as error:
        pytest.skip(str(error))


def broken_calls(old, new):
    """How a call that suited the parameters `old` could go wrong under `new`."""
    if new is None:
        return ["it cannot be called"]
    # A leading underscore only marks an argument as unused.
    old, new = ([word.lstrip("_") for word in words] for words in (old, new))

    def positional(words):
        end = next((i for i, word in enumerate(words) if word[0] == "*"), len(words))
        return [word.partition("=")[0] for word in words[:end]]

    def starred(words):
        return any(word[0] == "*" and word != "*" for word in words)

    was, now = (
        {w.partition("=")[0]: w.partition("=")[2] for w in ws if w[0] != "*"} for ws in (old, new)
    )
    faults = [f"{name} is gone" for name in was if name not in now]
    faults += [f"{name} is required" for name in now if not now[name] and was.get(name) != ""]
    faults += [
        f"{name} defaults to {now[name]}, not {default}"
        for name, default in was.items()
        if default not in ("", "...") and now.get(name) not in (None, "", default)
    ]
    kept = positional(new) if starred(old) else positional(new)[: len(positional(old))]
    if kept != positional(old) or (starred(old) and not starred(new)):
        faults.append("the positional arguments have moved")
    return faults


def broken_members(old, new):
    faults = [f"{name} is gone" for name in old if name not in new]
    for name in old.keys() & new.keys():
        if old[name] is not None:
            faults += [f"{name}: {fault}" for fault in broken_calls(old[name], new[name])]
    return faults


@pytest.mark.parametrize(
    ("new", "fault"),
    [
        (["a", "b=1", "d=0", "*", "c=2", "e=3"], None),
        (["a=0", "b=1", "c=2"], None),
        (["a", "b=1"], "c is gone"),
        (["a", "b=1", "*", "c=2", "d"], "d is required"),
        (["a", "b", "*", "c=2"], "b is required"),
        (["a", "b=5", "*", "c=2"], "b defaults to 5, not 1"),
        (["a", "*", "b=1", "c=2"], "the positional arguments have moved"),
    ],
)
def test_the_comparison_allows_additions_and_nothing_else(new, fault):
    assert broken_calls(["a", "b=1", "*", "c=2"], new) == ([fault] if fault else [])


@pytest.mark.parametrize("package", RELEASED["names"])
def test_names_and_arguments(package):
    today = or_skip(interface.package_names, package)
    assert broken_members(RELEASED["names"][package], today) == CORRECTED.get(package, [])


@pytest.mark.parametrize("expression", RELEASED["objects"])
def test_attributes_and_methods(expression):
    today = interface.members(or_skip(interface.evaluate, still_finding_sets(expression)))
    assert broken_members(RELEASED["objects"][expression], today) == []


@pytest.mark.parametrize("command", RELEASED["flags"])
def test_flags(command):
    old, new = RELEASED["flags"][command], interface.flags(interface.commands()[command])
    assert [name for name in old if name not in new] == []
    for name, now in new.items():
        was = old.get(name, {})
        assert was.get("required") or not now.get("required"), name
        if was:
            assert now["values"] in (was["values"], -1), name
            assert now.get("repeats") or not was.get("repeats"), name
            assert "choices" not in now or set(was.get("choices", ())) <= set(now["choices"]), name
            # An option without a default of its own leaves it to the call behind it.
            if "default" in was and "default" in now:
                assert now["default"] in (was["default"], [was["default"]]), name


@pytest.mark.parametrize("command_line", RELEASED["fields"])
def test_json_and_csv_fields(command_line):
    today = or_skip(interface.output_fields, still_finding_sets(command_line))
    for form, fields in RELEASED["fields"][command_line].items():
        assert [field for field in fields if field not in today[form]] == [], form


def test_the_errors_keep_their_bases():
    import mayolab

    assert issubclass(mayolab.InputError, ValueError)
    assert issubclass(mayolab.MissingDependencyError, RuntimeError)
    assert issubclass(mayolab.SigningError, RuntimeError)
