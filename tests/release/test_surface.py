"""A program written against a release keeps working: later releases may add to its names, and never lose one."""

import inspect
import re
from pathlib import Path

import pytest

import workbench
from tests.release.support import by_command, differences, each
from workbench.notices import KINDS


@each(lambda release: {name or "workbench": flags for name, flags in release.surface["commands"].items()})
def test_a_command_takes_its_released_flags(cli, release, name, case):
    command = [] if name == "workbench" else [name]
    ran = cli(*command, "--help")
    assert ran.status == 0, ran.err
    # In the help, a flag that takes a value is followed by one space and the value's name.
    lines = re.findall(r"^  (-[\w-]+(?:, -[\w-]+)*)( \S)?", ran.out, re.MULTILINE)
    offered = {flag + ("=" if value else "") for flags, value in lines for flag in flags.split(", ")}
    assert set(case) - offered == set()


def test_every_command_prints_its_released_keys(release, stored, give):
    found = []
    for step in release.answers["other_commands"]:
        ran = give(step["command"])
        assert ran.status == step["status"], (step["command"], ran.out)
        found += differences(step["json"], ran.json, step["command"], values=False)
    assert found == []


def test_a_mistake_gives_its_released_code_and_exit_status(release, stored, server, give):
    released = by_command(release.answers["mistakes"])
    today = {command: give(command) for command in released}
    assert {command: (ran.status, ran.json["error"]["code"]) for command, ran in today.items()} == {
        command: (step["status"], step["json"]["error"]["code"]) for command, step in released.items()
    }
    assert all(ran.json["error"]["message"] for ran in today.values())


def test_the_package_offers_its_released_names(release):
    assert [name for name in release.surface["python"]["names"] if name not in workbench.__all__] == []
    assert all(callable(getattr(workbench, name)) for name in workbench.__all__ if name.islower())
    assert issubclass(workbench.Findings, workbench.Result)


@each(lambda release: release.surface["python"]["parameters"])
def test_a_function_takes_its_released_arguments(release, name, case):
    signature = inspect.signature(getattr(workbench, name))
    by_name = signature.bind(**{key: key for key in (*case["positional"], *case["keyword"])})
    by_place = signature.bind(*case["positional"], **{key: key for key in case["keyword"]})
    assert by_name.arguments == by_place.arguments


@each(lambda release: release.answers["keywords"])
def test_a_function_takes_its_released_settings(stored, server, name, case):
    """A call with a known setting gets as far as its input, which is absent. One with an unknown setting does not."""

    def refusal(arguments, settings):
        settings = {key: server.base_url if value == "BASE_URL" else value for key, value in settings.items()}
        with pytest.raises((workbench.WorkbenchError, TypeError)) as raised:
            getattr(workbench, name)(*arguments, **settings)
        return getattr(raised.value, "code", "TypeError")

    calls = case["calls"]
    assert {key: refusal(**call) for key, call in calls.items()} == dict.fromkeys(calls, case["error"])
    known = calls["workspace"]
    assert refusal(known["arguments"], known["settings"] | {"no_such_keyword": 1}) != case["error"]


def test_a_result_has_its_released_attributes(release, stored):
    for released in release.answers["results"]:
        result = getattr(workbench, released["function"])(*released["arguments"])
        assert isinstance(result, getattr(workbench, released["class"]))
        assert bool(result) is released["true"]
        assert [name for name in released["attributes"] if not hasattr(result, name)] == []
        assert list(absent_attributes(released["json"], result, released["function"])) == []
    assert set(release.surface["python"]["duels_frame"]) <= set(workbench.show("first").duels_frame().columns)


def absent_attributes(released, value, path):
    """Each key of the JSON, at any depth, is an attribute or the key of a dict."""
    if isinstance(released, list):
        for pair in zip(released, value, strict=False):
            yield from absent_attributes(*pair, f"{path}[]")
    elif isinstance(released, dict) and value is not None:
        for key, entry in released.items():
            if isinstance(value, dict) and key in value:
                yield from absent_attributes(entry, value[key], f"{path}[{key}]")
            elif hasattr(value, key):
                yield from absent_attributes(entry, getattr(value, key), f"{path}.{key}")
            else:
                yield f"{path}.{key}"


def test_no_warning_code_is_lost(release):
    assert set(release.surface["warning_codes"]) - KINDS.keys() == set()


def test_no_error_code_is_lost(release):
    source = "".join(path.read_text(encoding="utf-8") for path in Path(workbench.__file__).parent.rglob("*.py"))
    assert [code for code in release.surface["error_codes"] if f'"{code}"' not in source] == []
