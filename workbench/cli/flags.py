"""Flags that several commands share. A flag that is not given arrives as None, so that a protocol file can set it."""

import inspect
from collections.abc import Callable, Mapping
from functools import wraps
from typing import Annotated, Any, NamedTuple

import typer


class Flag(NamedTuple):
    kind: Any
    metavar: str | None
    help: str


Group = Mapping[str, Flag]
Command = Callable[..., int | None]


def switch(text: str) -> Flag:
    return Flag(bool, None, text)


def only(group: Group, *names: str) -> Group:
    return {name: group[name] for name in names}


COMMON: Group = {
    "workspace": Flag(str, "DIR", "Where all state is kept. Default: $WORKBENCH_HOME, else ./.workbench."),
    "json": switch("Print one JSON object, and nothing else, on stdout."),
}
READING: Group = {
    "field": Flag(list[str], "NAME=COLUMN", "Read a field from another column or dotted path. Repeatable."),
    "tasks": Flag(str, "FILE", "Briefs kept in a file of their own."),
    "target_role": Flag(str, "ROLE", "Whose turns are graded. Default: assistant."),
    "encoding": Flag(str, "NAME", "The text encoding, where it cannot be told."),
    "sheet": Flag(str, "NAME", "The sheet of a workbook."),
    "decimal": Flag(str, "MARK", "The decimal mark, where it cannot be told."),
}
SERVER: Group = {
    "base_url": Flag(str, "URL", "The address of an openai-compatible, ollama or azure judge."),
    "api_key_env": Flag(str, "VAR", "The variable that holds that server's key."),
}
JUDGING: Group = {
    "judge": Flag(
        list[str],
        "SPEC",
        "anthropic:MODEL, openai:MODEL, azure:DEPLOYMENT, ollama:MODEL, openai-compatible:MODEL, offline:MODEL, "
        "reference, simulated or human. Repeat for a jury.",
    ),
    **SERVER,
    "judge_option": Flag(
        list[str],
        "KEY=VALUE",
        "effort, max_tokens, temperature, placement (user|system), fence (true|false); for the simulated judge "
        "noise, seat_bias, strictness. Repeatable.",
    ),
    "rubric": Flag(str, "FILE", "A text file, or general (the default), code, support-conversation or summary."),
    "name": Flag(str, "NAME", "Default: the campaigns' names and the start of the seal."),
    "protocol": Flag(str, "FILE", "A TOML file of these settings. Flags win."),
    "amends": Flag(str, "NAME", "The study that this one corrects."),
    "range": Flag(str, "LOW,HIGH", "The scale of scores. Default: the first of 0,1 0,10 0,100 that holds them all."),
    "redact": Flag(list[str], "TERM", "A name to blind, besides the campaigns' models. Repeatable."),
    "sample": Flag(int, "N", "A seeded sample of the tasks."),
    "draws": Flag(int, "K", "Draws of each question. Default: 1."),
    "aggregate": Flag(str, "mean|median", "How draws combine. Default: mean."),
    "repeats": Flag(int, "N", "With one draw, this many tasks get a second, for the noise floor. Default: 30."),
    "seed": Flag(int, "N", "Default: 0."),
}
GATE: Group = {
    "require": Flag(str, "not-worse|better", "The gate's rule. Default: not-worse."),
    "min_self_agreement": Flag(float, "ALPHA", "The gate fails on a judge whose alpha is lower."),
    "require_audit": Flag(list[str], "KIND", "The gate needs this audit, unflagged. Repeatable."),
}
DUELS: Group = {
    "scale": Flag(str, "T,S,C,D", "Points for tie, slight, clear, decisive. Default: 0, 2, 5 and 10% of the range."),
    "anchor": Flag(str, "X|NAME", "A score, or the comparison to continue. Default: the baseline's mean score."),
    "orders": Flag(str, "both|random", "Both orders (the default), or one for each task."),
    "common_tasks": switch("Leave out baseline tasks that the candidate lacks, instead of counting them as missing."),
    "predict": Flag(list[str], "'ARM>=X'", "A registered prediction, such as 'gain>=2'. Repeatable."),
    "stop_early": switch("Stop as soon as the evidence suffices."),
    "rescore": switch("Today's judge also scores both campaigns."),
    "rescore_sample": Flag(int, "N", "The same, on a seeded sample of the tasks."),
    "same_judge": switch("The candidate's own scores came from this judge and rubric."),
    "rescored": Flag(str, "FILE", "The baseline as scored again by the jury that scored the candidate."),
    "verdicts": Flag(str, "FILE", "Verdicts made elsewhere, in place of a judge."),
    "labels": Flag(str, "FILE", "People's labels."),
    "random_labels": switch("The labelled tasks are a random sample."),
    **GATE,
    "seal_file": Flag(str, "FILE", "Write the seal and the protocol to a file that you can commit."),
}
PROBING: Group = {
    "probe": Flag(list[str], "NAME=COMMAND", "Run this on a copy of each submission. Repeatable."),
    "allow_probes": switch("Agree to run the probes of the --protocol file."),
    "probe_mount": Flag(list[str], "PATH", "Show a toolchain to the probes, read-only. Repeatable."),
    "probe_timeout": Flag(float, "SECONDS", "For each probe. Default: 60."),
    "probe_memory": Flag(int, "MB", "For each probe. Default: 2048."),
    "sandbox_command": Flag(str, "COMMAND", "A sandbox in place of bubblewrap; {copy} stands for the folder."),
    "unsandboxed": switch("Accept that the submissions' code runs with all your rights."),
    "max_project_chars": Flag(int, "N", "The most of a project that the judge is shown. Default: 200000."),
}
RUNNING: Group = {
    "yes": switch("Agree to paid calls."),
    "concurrency": Flag(int, "N", "The most calls in flight for each judge. Default: 16."),
    "max_calls": Flag(int, "N", "Make no more calls than this; retries count."),
    "budget": Flag(float, "USD", "Spend no more than this."),
    "price": Flag(str, "IN,OUT", "US dollars for a million input and output tokens."),
    "timeout": Flag(float, "SECONDS", "For each call. Default: 300."),
    "batch": switch("Use the vendor's batch API, at half price."),
    "no_wait": switch("Submit or collect batches, and do not wait for them."),
    "export_requests": Flag(str, "FILE", "Write the unanswered requests as an OpenAI batch file."),
    "import_replies": Flag(str, "FILE", "Take the replies to exported requests."),
}


def with_flags(*groups: Group) -> Callable[[Command], Command]:
    """Adds the groups and the common flags to a command, which receives them in its `**` parameter."""
    flags = {name: flag for group in (*groups, COMMON) for name, flag in group.items()}

    def decorate(command: Command) -> Command:
        @wraps(command)
        def wrapper(context: typer.Context, **values: Any) -> int | None:
            values["workspace"] = values["workspace"] or context.obj
            unset = {name for name in flags if values[name] is False or values[name] == []}
            return command(**values | dict.fromkeys(unset))

        own = [one for one in inspect.signature(command).parameters.values() if one.kind != one.VAR_KEYWORD]
        context = inspect.Parameter("context", inspect.Parameter.POSITIONAL_OR_KEYWORD, annotation=typer.Context)
        parameters = [context, *own, *(_parameter(name, flag) for name, flag in flags.items())]
        wrapper.__signature__ = inspect.Signature(parameters)  # type: ignore[attr-defined]
        wrapper.__annotations__ = {parameter.name: parameter.annotation for parameter in parameters}
        return wrapper

    return decorate


def _parameter(name: str, flag: Flag) -> inspect.Parameter:
    option = typer.Option("--" + name.replace("_", "-"), metavar=flag.metavar, help=flag.help, show_default=False)
    kind, default = (bool, False) if flag.kind is bool else (flag.kind | None, None)
    return inspect.Parameter(name, inspect.Parameter.KEYWORD_ONLY, default=default, annotation=Annotated[kind, option])
