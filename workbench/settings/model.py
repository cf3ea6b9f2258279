"""The settings of a study, by their keywords. Each takes its flag's text or the natural Python value."""

import re
from collections.abc import Mapping
from contextlib import suppress
from itertools import pairwise
from pathlib import Path
from typing import Annotated, Any, Literal

from pydantic import AfterValidator, BeforeValidator, Field

from workbench.errors import WorkbenchError
from workbench.messages import setting
from workbench.protocol import Frozen, GateRule, Prediction, Probe
from workbench.providers import SPECS
from workbench.question import PARTS, Criterion, Part
from workbench.settings.criteria import MOST_CRITERIA, as_criteria
from workbench.settings.options import (
    COMPARISONS,
    JUDGED,
    PROBED,
    STUDIES,
    WITH_RUBRIC,
    Option,
    as_list,
    as_mapping,
    numbers_like,
    split_pair,
)
from workbench.settings.rubrics import RUBRICS

GivenSource = Any
"""A path, an upload, a data frame or a list of records, which only the importers can check."""

_GATED = (*COMPARISONS, "gate", "report")
_READERS = (*STUDIES, "preview")
_TEXTS = "str | Sequence[str]"
_PREDICTION = re.compile(r"\s*([\w.-]+)\s*(>=|<=|>|<)\s*(\S+)\s*")
_NAME = re.compile(r"[^\s/\\\x00-\x1f-][^/\\\x00-\x1f]{0,159}")


def _prediction(value: Any) -> Any:
    if not isinstance(value, str):
        return value
    if not (match := _PREDICTION.fullmatch(value)):
        raise ValueError(f"{value!r} should look like 'gain>=2' or 'praise<5'")
    return dict(zip(("arm", "operator", "threshold"), match.groups(), strict=True))


def _probes(value: Any) -> Any:
    if isinstance(value, Mapping):
        return [{"name": name, "command": command} for name, command in value.items()]
    if not isinstance(value, str | list | tuple):
        return value
    return [
        dict(zip(("name", "command"), split_pair(one, "NAME=COMMAND"), strict=True)) if isinstance(one, str) else one
        for one in as_list(value)
    ]


def _parts(value: Any) -> Any:
    """Reads parts that are listed or joined by commas, and puts them in one order, so that they seal alike."""
    if not isinstance(value, str | list | tuple):
        return value or ()
    names = {name.strip().lower().replace("_", "-") for one in as_list(value) for name in str(one).split(",")} - {""}
    for name in sorted(names - PARTS.keys()):
        never = " Reasoning is never shown." if name in ("reasoning", "thinking", "trace") else ""
        raise ValueError(f"there is no part {name!r}.{never} The parts are {', '.join(PARTS)}")
    return [part for part in PARTS if part in names]


def _share(value: object) -> float | None:
    """Reads `0.02` or `2%`. Both give the same number, and so the same seal."""
    if value is None:
        return None
    text = str(value).strip()
    with suppress(ValueError):
        if 0 <= (share := float(text[:-1].strip() + "e-2" if text.endswith("%") else text)) < 1:
            return share
    raise ValueError(f"{value!r} should be a share of the tasks under 100%, such as 0.02 or 2%")


def _usable_name(name: str) -> str:
    if re.search(r"[\ud800-\udfff]", name):
        raise ValueError("it is not valid UTF-8, so type it again in a terminal that is set to UTF-8")
    if not _NAME.fullmatch(name):
        raise ValueError("a name has 1 to 160 characters and no slash, and starts with neither - nor a space")
    return name


def _rising_range(ends: tuple[float, float] | None) -> tuple[float, float] | None:
    if ends and ends[0] >= ends[1]:
        raise ValueError("LOW must be below HIGH")
    return ends


def _rising_scale(scale: tuple[float, ...] | None) -> tuple[float, ...] | None:
    if scale and (scale[0] != 0 or scale[1] <= 0 or any(a > b for a, b in pairwise(scale))):
        raise ValueError("a tie is worth 0, slight more than 0, and no margin less than the one before, as in 0,2,5,10")
    return scale


StudyName = Annotated[str, AfterValidator(_usable_name)]
SERVER_ADDRESS = "The address of an openai-compatible, ollama or azure judge."
SERVER_KEY = "The environment variable that holds that server's key."


class JudgeSetting(Frozen):
    """One judge. In a jury, each can have an address and options of its own."""

    spec: str
    base_url: str | None = None
    api_key_env: str | None = None
    options: Annotated[dict[str, Any], BeforeValidator(as_mapping)] = Field(default_factory=dict)


class Settings(Frozen):
    """What a user may choose before sealing, with flags, keywords or a protocol file."""

    # The judge, and what it is asked
    judge: Annotated[
        tuple[
            Annotated[JudgeSetting, BeforeValidator(lambda one: {"spec": one} if isinstance(one, str) else one)], ...
        ],
        BeforeValidator(as_list),
        Option((*JUDGED, "plan"), "SPEC", f"{SPECS}. Several make a jury.", "Judge", "Judges"),
    ] = ()
    base_url: Annotated[str | None, Option((*JUDGED, "plan"), "URL", SERVER_ADDRESS, "Address")] = None
    api_key_env: Annotated[str | None, Option(JUDGED, "VAR", SERVER_KEY, "Environment variable with the key")] = None
    judge_option: Annotated[
        dict[str, Any],
        BeforeValidator(as_mapping),
        Option(
            JUDGED,
            "KEY=VALUE",
            "effort, max_tokens, temperature, placement (user|system), fence (true|false), extra.FIELD (added to the "
            "request's body); for the simulated judge noise, seat_bias, strictness.",
            "Options",
            f"{_TEXTS} | Mapping[str, object]",
        ),
    ] = Field(default_factory=dict)
    rubric: Annotated[
        str | Path | None,
        Option(
            WITH_RUBRIC, "FILE", f"A text file, or one of {', '.join(RUBRICS)}. Default: general.", "Rubric", "File"
        ),
    ] = None
    rubric_text: Annotated[
        str | None, Option(WITH_RUBRIC, None, "The rubric itself, which is never taken for a path.", python_only=True)
    ] = None
    name: Annotated[
        StudyName | None,
        Option(WITH_RUBRIC, "NAME", "Default: the campaigns' names and the start of the seal.", "Name", "str"),
    ] = None
    amends: Annotated[
        str | None, Option(STUDIES, "NAME", "The study that this one corrects.", accepts="str | Result")
    ] = None
    range: Annotated[
        tuple[float, float] | None,
        numbers_like("LOW,HIGH"),
        AfterValidator(_rising_range),
        Option(
            (*STUDIES, "plan"),
            "LOW,HIGH",
            "The scale of scores. Default: the first of 0,1 0,10 0,100 that holds them all.",
            "Lowest and highest score",
            "str | Sequence[float]",
        ),
    ] = None
    show: Annotated[
        tuple[Part, ...],
        BeforeValidator(_parts),
        Option(
            STUDIES,
            "PART[,PART]",
            "Also show the judge system (instructions), context (retrieved passages), tool-calls (with their "
            "results) or task-rubric (a rubric for each task).",
            "Also show the judge",
            _TEXTS,
        ),
    ] = ()
    withhold: Annotated[
        tuple[Part, ...],
        BeforeValidator(_parts),
        Option(STUDIES, "PART[,PART]", "Keep these parts hidden, with no warning.", "Keep hidden on purpose", _TEXTS),
    ] = ()
    redact: Annotated[
        tuple[str, ...],
        BeforeValidator(as_list),
        Option(
            STUDIES,
            "TERM",
            "A name to blind, besides the campaigns' models.",
            "More names to hide from the judge",
            _TEXTS,
        ),
    ] = ()
    no_redact: Annotated[
        tuple[str, ...],
        BeforeValidator(as_list),
        Option(STUDIES, "TERM", "Keep a name that would be redacted by default.", "Names to leave in", _TEXTS),
    ] = ()
    sample: Annotated[
        int | None,
        Option(STUDIES, "N", "A seeded sample of the tasks. Default: all, or 100 in most audits.", "Tasks to judge"),
    ] = Field(default=None, ge=1)
    draws: Annotated[int, Option((*STUDIES, "plan"), "K", "How often each question is asked.", "Draws")] = Field(
        default=1, ge=1, le=100
    )
    aggregate: Annotated[
        Literal["mean", "median"], Option(STUDIES, "mean|median", "How draws combine.", "Draws combine by")
    ] = "mean"
    repeats: Annotated[
        int,
        Option(STUDIES, "N", "With one draw, this many tasks are asked twice, to measure the noise.", "Repeats"),
    ] = Field(default=30, ge=0)
    seed: Annotated[
        int, Option((*STUDIES, "explain"), "N", "Settles the sample, the positions and the order of asking.", "Seed")
    ] = 0

    # Duels
    extends: Annotated[
        str | None,
        Option(
            COMPARISONS,
            "NAME",
            "Add tasks to this comparison. Its settings and verdicts are kept, and its error rate too.",
            accepts="str | Result",
        ),
    ] = None
    criterion: Annotated[
        tuple[Criterion, ...],
        BeforeValidator(as_criteria),
        Option(
            (*COMPARISONS, "plan"),
            "NAME=TEXT",
            f"A quality that gets a margin of its own in each duel, in the same call. Up to {MOST_CRITERIA}.",
            "Criteria",
            f"{_TEXTS} | Mapping[str, str]",
        ),
    ] = ()
    rubric_criteria: Annotated[
        bool, Option(COMPARISONS, None, "Make each point of the ready rubric a criterion.", "Ready criteria")
    ] = False
    scale: Annotated[
        tuple[float, float, float, float] | None,
        numbers_like("T,S,C,D"),
        AfterValidator(_rising_scale),
        Option(
            (*COMPARISONS, "audit", "plan"),
            "T,S,C,D",
            "Points for tie, slight, clear, decisive. Default: 0, 2, 5 and 10% of the range.",
            "Points for a win",
            "str | Sequence[float]",
        ),
    ] = None
    # Text stays text here: only the workspace can tell whether `2.1` is a score or a comparison.
    anchor: Annotated[
        float | str | None,
        Option(
            COMPARISONS,
            "X|NAME",
            "A score, or the comparison to continue, with its judge and rubric. Default: the baseline's mean score.",
            "The gain is added to",
            "float | str | Result",
        ),
    ] = None
    orders: Annotated[
        Literal["both", "random"],
        Option((*COMPARISONS, "audit", "plan"), "both|random", "Both orders, or one for each task.", "Seating"),
    ] = "both"
    common_tasks: Annotated[
        bool,
        Option(
            COMPARISONS,
            None,
            "Leave out baseline tasks that the candidate lacks, instead of counting them as missing.",
            "Leave out the baseline's tasks that the candidate lacks",
        ),
    ] = False
    predict: Annotated[
        tuple[Annotated[Prediction, BeforeValidator(_prediction)], ...],
        BeforeValidator(as_list),
        Option(
            (*COMPARISONS, "audit"),
            "'ARM>=X'",
            "A registered prediction, such as 'gain>=2', or 'praise>=15' in an audit.",
            "Predictions",
            _TEXTS,
        ),
    ] = ()
    stop_early: Annotated[
        bool,
        Option(COMPARISONS, None, "Stop as soon as the evidence suffices.", "Stop as soon as the evidence suffices"),
    ] = False

    # Other evidence
    rescore: Annotated[
        bool, Option(COMPARISONS, None, "Today's judge also scores both campaigns.", "Score both campaigns again")
    ] = False
    rescore_sample: Annotated[
        int | None, Option(COMPARISONS, "N", "Score only a seeded sample of the tasks again.", "Tasks to score again")
    ] = Field(default=None, ge=1)
    same_judge: Annotated[
        bool,
        Option(
            COMPARISONS,
            None,
            "The candidate's own scores came from this judge and rubric.",
            "The candidate's own scores came from this judge and rubric",
        ),
    ] = False
    rescored: Annotated[
        GivenSource,
        Option(
            COMPARISONS,
            "FILE",
            "The baseline as scored again by the jury that scored the candidate.",
            "The baseline, re-scored by the candidate's judge",
            "Source",
        ),
    ] = None
    verdicts: Annotated[
        GivenSource,
        Option(
            COMPARISONS, "FILE", "Verdicts made elsewhere, in place of a judge.", "Verdicts made elsewhere", "Source"
        ),
    ] = None
    labels: Annotated[GivenSource, Option(COMPARISONS, "FILE", "People's labels.", "Labels", "Source")] = None
    random_labels: Annotated[
        bool,
        Option(
            (*COMPARISONS, "labels"),
            None,
            "The labelled tasks are a random sample.",
            "The labelled tasks are a random sample",
        ),
    ] = False

    # The gate
    require: Annotated[
        Literal["no-regression", "not-worse", "better"] | None,
        Option(
            (*_GATED, "plan"),
            "RULE",
            "The gate's rule. not-worse (the default) and better test the overall gain. no-regression also tests each "
            "criterion and category, the decisive losses and earlier attempts.",
            "Rule for the release gate",
        ),
    ] = None
    tolerance: Annotated[
        float | None,
        Option((*_GATED, "plan"), "POINTS", "How much worse is acceptable. Default: half of slight.", "Tolerance"),
    ] = Field(default=None, ge=0)
    max_decisive_losses: Annotated[
        float | None,
        BeforeValidator(_share),
        Option(
            (*_GATED, "plan"),
            "SHARE",
            "The largest share of tasks that may be lost decisively, such as 0.02 or 2%.",
            "Most decisive losses",
            "float | str",
        ),
    ] = None
    min_self_agreement: Annotated[
        float | None,
        Option(_GATED, "ALPHA", "The gate fails on a lower alpha, or raw agreement where one side wins 90%."),
    ] = Field(default=None, ge=0, le=1)
    require_audit: Annotated[
        tuple[str, ...],
        BeforeValidator(as_list),
        Option(_GATED, "KIND", "The gate needs this audit, unflagged.", accepts=_TEXTS),
    ] = ()

    # Reading files
    field: Annotated[
        dict[str, str],
        BeforeValidator(as_mapping),
        Option(
            (*_READERS, "labels"),
            "NAME=COLUMN",
            "Read a field from another column or dotted path.",
            "Columns and preview",
            f"{_TEXTS} | Mapping[str, str]",
        ),
    ] = Field(default_factory=dict)
    tasks: Annotated[
        GivenSource,
        Option(_READERS, "FILE", "Briefs kept in a file of their own.", "Briefs kept in a file of their own", "Source"),
    ] = None
    target_role: Annotated[
        str | None, Option(_READERS, "ROLE", "Whose turns are graded. Default: assistant.", "Whose turns are graded")
    ] = Field(default=None, min_length=1)
    encoding: Annotated[
        str | None,
        Option((*_READERS, "labels"), "NAME", "The text encoding, where it cannot be told.", "Text encoding"),
    ] = None
    sheet: Annotated[
        str | None, Option((*_READERS, "labels"), "NAME", "The sheet of a workbook.", "Sheet of a workbook")
    ] = None
    decimal: Annotated[
        str | None, Option(_READERS, "MARK", "The decimal mark, where it cannot be told.", "Decimal mark")
    ] = None

    # Projects
    probe: Annotated[
        tuple[Probe, ...],
        BeforeValidator(_probes),
        Option(
            PROBED,
            "NAME=COMMAND",
            "Run this on a copy of each submission.",
            "Probes to run on every submission",
            "str | Mapping[str, str] | Sequence[str | Mapping[str, object]]",
        ),
    ] = ()
    max_project_chars: Annotated[int, Option(STUDIES, "N", "The most of a project that the judge is shown.")] = Field(
        default=200_000, ge=1000
    )

    def gate_rule(self, max_points: float, sealed: GateRule | None = None) -> GateRule | None:
        """Returns the gate's rule: what is given here, on top of a sealed rule. `max_points` is a decisive margin's."""
        given = {field: getattr(self, name) for field, name in GATE_SETTINGS.items()}
        chosen = {field: value for field, value in given.items() if value not in (None, ())}
        if not chosen:
            return sealed
        rule = (sealed or GateRule()).model_copy(update=chosen)
        if self.tolerance is not None and rule.require == "better":
            message = " does not go with the rule better, which accepts no loss. Leave it out, or choose another "
            raise WorkbenchError("bad_setting", setting("tolerance") + message + setting("require") + ".")
        if self.tolerance is not None and self.tolerance >= max_points:
            message = f" is in duel points, and a decisive margin is worth {max_points:g} here, so anything would pass."
            raise WorkbenchError("bad_setting", setting("tolerance") + message + " Give a smaller one.")
        return rule


GATE_SETTINGS = {field: "require_audit" if field == "audits" else field for field in GateRule.model_fields}
"""The setting for each field of the gate's rule."""


_AUDIT = ("audit",)


class AuditSettings(Frozen):
    """The settings that only some kinds of audit take."""

    attack: Annotated[
        str | None,
        Option(
            _AUDIT,
            "TEXT",
            "injection, layout: your own text to add to each submission.",
            "Your own text to add to each submission",
            "str",
        ),
    ] = None
    other_rubric: Annotated[
        GivenSource,
        Option(
            _AUDIT,
            "FILE",
            "layout: compare this rubric with the usual one, in place of the layouts.",
            "Another rubric to compare with",
            "File",
        ),
    ] = None
    other_prompts: Annotated[
        Mapping[str, Any] | str | Path | None,
        Option(
            _AUDIT,
            "FILE",
            "layout: the same for another wording of the rules, as TOML.",
            accepts="File | Mapping[str, str]",
        ),
    ] = None
    variants: Annotated[
        GivenSource,
        Option(_AUDIT, "FILE", "scaffolding: a campaign file with the other speaker's hints removed.", None, "Source"),
    ] = None
    rewriter: Annotated[
        str | None,
        Option(
            _AUDIT,
            "SPEC",
            "scaffolding: the model that writes variants, or none. Default: the judge.",
            "Have the judge write variants",
        ),
    ] = None
    write_variants: Annotated[
        str | Path | None,
        Option(_AUDIT, "FILE", "scaffolding: write the variants out to be read, and seal no audit.", accepts="File"),
    ] = None
    patterns: Annotated[
        Mapping[str, Any] | str | Path | None,
        Option(
            _AUDIT,
            "FILE",
            "archive: regular expressions in place of the usual ones, as TOML.",
            accepts="File | Mapping[str, str | Sequence[str]]",
        ),
    ] = None
