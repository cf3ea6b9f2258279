"""The protocol: everything decided before judging. The digest of its text is the seal."""

import json
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from functools import cached_property, lru_cache
from typing import Annotated, Any, Literal

from pydantic import AfterValidator, BaseModel, ConfigDict, Field, JsonValue

from workbench.absent_text import NoTextError
from workbench.corrections import METHOD_VERSION
from workbench.digest import canonical, digest, digest_text, short
from workbench.errors import Notice, WorkbenchError
from workbench.providers import PROVIDERS, Provider
from workbench.question import Criterion, Layout, Part, Request
from workbench.stats.interval import alpha_of_look
from workbench.trial import Side, Trial

PROTOCOL_FORMAT = 1

RULES = 2
"""The version of the rules for blinding and redaction that new seals record. The first release recorded none."""

Parts = Annotated[tuple[Part, ...] | None, AfterValidator(lambda parts: parts or None)]
Unseen = Literal["failed", "tool-calls", "redaction", "cut"]
"""Why a pair cannot be judged: both sides failed, or all that differs is hidden, redacted or cut off."""

UNSEEN_CAUSES: Mapping[Unseen, str] = {
    "failed": "Both sides failed",
    "tool-calls": "The two sides differ only in hidden tool calls",
    "redaction": "The two sides differ only in names that are redacted by default",
    "cut": "The two sides differ only in text that was cut to fit",
}


class Frozen(BaseModel):
    """The base of sealed models: immutable, with no unknown fields and only finite numbers."""

    model_config = ConfigDict(frozen=True, extra="forbid", allow_inf_nan=False, defer_build=True)


_OWN_FIELDS = {"model", "messages", "system", "stream", "n", "truncate", "shift"}
_CAP_FIELDS = {"max_tokens", "max_completion_tokens", "num_predict"}


def _check_extra(fields: dict[str, JsonValue] | None) -> dict[str, JsonValue] | None:
    """Refuses extra fields that would replace the sealed question, or the output cap on which a budget relies."""
    options = (fields or {}).get("options", {})
    if not isinstance(options, dict):
        raise ValueError("options holds fields of its own, as in extra.options.seed=1")
    for name in (*(fields or ()), *options):
        if name in _CAP_FIELDS:
            raise ValueError(f"{name} is the output cap, which the option max_tokens sets")
        if name in _OWN_FIELDS:
            raise ValueError(f"{name} is a field that the workbench sets itself")
    json.dumps(fields, allow_nan=False)
    return fields or None


def merged(base: Mapping[str, Any], added: Mapping[str, Any]) -> dict[str, Any]:
    """Adds fields to a JSON object, and merges the objects that both have under one name."""
    result = dict(base)
    for name, value in added.items():
        both = isinstance(value, Mapping) and isinstance(result.get(name), Mapping)
        result[name] = merged(result[name], value) if both else value
    return result


class JudgeOptions(Frozen):
    """The sealed options of one judge."""

    placement: Literal["user", "system"] = "user"
    fence: bool = True
    max_tokens: int = Field(default=4096, ge=1)
    effort: str | None = None
    temperature: float | None = Field(default=None, ge=0)
    extra: Annotated[dict[str, JsonValue] | None, AfterValidator(_check_extra)] = None
    """Fields that are added to each request's body."""
    noise: float | None = Field(default=None, ge=0)
    """This and the next two are the simulated judge's, in percent of the range's width."""
    seat_bias: float | None = None
    strictness: float | None = None


class Judge(Frozen):
    """One member of a jury, as it is sealed."""

    label: str
    """Unique in its jury; usually the spec, such as `openai:gpt-6-luna`."""
    provider: str = Field(pattern=f"^({'|'.join(PROVIDERS)})$")
    model: str | None = None
    base_url: str | None = None
    api_key_env: str | None = None
    """The name of a variable, never a key."""
    options: JudgeOptions = Field(default_factory=JudgeOptions)

    @property
    def layout(self) -> Layout:
        return Layout(self.options.placement, self.options.fence)

    @property
    def traits(self) -> Provider:
        """Its provider's row in the table of providers."""
        return PROVIDERS[self.provider]

    @property
    def remote(self) -> bool:
        """Whether it is asked on a server."""
        return self.traits.answers == "server"

    @property
    def local(self) -> bool:
        """Whether it is computed in this process, with no model."""
        return self.traits.answers == "local"

    @property
    def offline(self) -> bool:
        """Whether it is asked only through files of requests and replies."""
        return self.traits.answers == "files"

    @property
    def human(self) -> bool:
        return self.traits.answers == "people"

    @property
    def imported(self) -> bool:
        return self.traits.answers == "imported"

    @property
    def askable(self) -> bool:
        """Whether a run can put questions to it, which it cannot to people or to the source of imported verdicts."""
        return not (self.human or self.imported)

    @property
    def paid(self) -> bool:
        """Whether its calls may cost money."""
        return self.remote and not self.traits.free

    @property
    def identity(self) -> dict[str, Any]:
        """The fields that make it this judge, leaving out its label, address and key."""
        return self.model_dump(include={"provider", "model", "options"}, exclude_none=True)


def call_key(sitting_id: str, judge: Judge, request: Request, trial: Trial) -> str:
    """Derives a call's id, in a form that batch APIs accept.

    It covers the draw and the sitting, since repeats would otherwise replay old replies.
    """
    return short(digest([sitting_id, judge.identity, request, trial]), 40)


class Link(Frozen):
    """A reference to another sealed study."""

    name: str
    seal: str


class Amendment(Link):
    """The study that this one amends, and whether it or any study that it amends had verdicts by then."""

    had_verdicts: bool


class Bridged(Link):
    """The comparison whose questions a bridge asks again. Its gains are in the attachment `bridged`."""

    judges: tuple[str, ...]
    """The labels of its judges."""
    changes: tuple[str, ...]
    """What the bridge changes, in words, such as `another rubric`."""
    simulated: bool


class Anchor(Frozen):
    """A score to add the gain to: a given number, or where a chain of comparisons has got to."""

    value: float
    parent: Link | None = None
    links: int = 0
    se: float = 0
    below: float = 0
    """How far the chain's interval reaches under the value."""
    above: float = 0
    simulated: bool = False
    start: float | None = None
    """The chain's first score, where the parent is a direct duel whose gain was added to that."""
    replaces: Link | None = None
    """The link whose summed score this comparison replaces, as a direct duel against the chain's first release."""


class Prediction(Frozen):
    """A threshold for one figure, stated before judging."""

    arm: str
    operator: Literal[">=", "<=", ">", "<"]
    threshold: float

    def __str__(self) -> str:
        return f"{self.arm}{self.operator}{self.threshold:g}"


class Probe(Frozen):
    """A shell command that is run in each submitted project, and whose result the judge sees."""

    name: str
    command: str = Field(min_length=1)
    tasks: tuple[str, ...] | None = None
    """The task ids that it is for; None for all."""


class GateRule(Frozen):
    """What a comparison must show for the gate to pass."""

    require: Literal["not-worse", "better", "no-regression"] = "not-worse"
    tolerance: float | None = Field(default=None, ge=0)
    """How many points worse is acceptable. None stands for half of a slight margin."""
    max_decisive_losses: float | None = Field(default=None, ge=0, lt=1)
    """The largest share of the tasks that may be lost decisively."""
    min_self_agreement: float | None = Field(default=None, ge=0, le=1)
    audits: tuple[str, ...] = ()
    """Kinds of audit that must have run on the comparison and not be flagged."""

    @property
    def strict(self) -> bool:
        """Whether criteria, categories, decisive losses and earlier attempts count too."""
        return self.require == "no-regression"


class Protocol(Frozen):
    """Everything that is decided before judging.

    A field added after a release must default to None: those are left out of the text, so old seals hold.
    """

    format: int = PROTOCOL_FORMAT
    rules: int | None = None
    """The version of the rules that turn submissions into requests; see `RULES`. None is the first release's."""
    study: str
    """A key of the study registry."""
    baseline: str | None = None
    """Campaigns are named by digest. A study of one campaign has only a candidate."""
    candidate: str
    rescored: str | None = None
    attachments: dict[str, str]
    """Digests of the prepared material: `items`, and others such as `redactions`, `probes` and `verdicts`."""

    judges: tuple[Judge, ...]
    rubric: str
    prompts: dict[str, str]
    criteria: tuple[Criterion, ...] | None = None
    criteria_prompts: dict[str, str] | None = None
    """The wording that duels with criteria add or replace. It stands apart, since it changes no score."""
    target_role: str
    redact: tuple[str, ...]
    """The terms of a study that the first release sealed. Later ones keep theirs in the attachment `redactions`."""
    show: Parts = None
    withhold: Parts = None
    """The parts that the user means to stay hidden."""
    max_project_chars: int
    probes: tuple[Probe, ...] = ()

    range: tuple[float, float]
    scale: tuple[float, float, float, float]
    anchor: Anchor | None = None
    """None stands for the baseline's mean score, where it has scores."""
    simulated_scores: bool = False

    orders: Literal["both", "random", "fixed"]
    """`fixed`: imported verdicts in one order a task."""
    draws: int
    aggregate: Literal["mean", "median"]
    repeats: int
    seed: int
    sample: int | None = None
    common_tasks: bool = False
    rescore: bool = False
    rescore_sample: int | None = None
    same_scorer: bool = False
    """The candidate's own scores came from this protocol's judges and rubric."""
    stop_early: bool = False

    predictions: tuple[Prediction, ...] = ()
    gate: GateRule | None = None
    amends: Amendment | None = None
    preregistered: bool = True
    ranked_among: int | None = Field(default=None, ge=2)
    """How many candidates share one chance of error with this one, itself included, as in a ranking."""
    bridge: Bridged | None = None
    extends: Amendment | None = None
    """The comparison that this one goes on with, on more tasks."""
    look: int | None = Field(default=None, ge=2)
    """Which time this is that the gain is tested, on more tasks or others. None is the first."""

    target: Link | None = None
    """The comparison that an audit tests."""
    options: dict[str, Any] = Field(default_factory=dict)
    """The study's own settings, as plain JSON values."""

    @property
    def text(self) -> str:
        """The canonical JSON whose digest is the seal."""
        return canonical(self.model_dump(mode="json", exclude_none=True))

    @property
    def width(self) -> float:
        """The width of the range of scores."""
        return self.range[1] - self.range[0]

    @property
    def max_points(self) -> float:
        """The largest point value."""
        return self.scale[3]

    @property
    def parent(self) -> Amendment | None:
        """The study whose verdicts this one keeps: the one that it amends or extends."""
        return self.amends or self.extends

    @property
    def alpha(self) -> float:
        """The chance that an interval of the gain may miss, which is smaller at each later look and in a ranking."""
        return alpha_of_look(self.look or 1) / (self.ranked_among or 1)

    @property
    def confidence(self) -> str:
        """The level of the intervals of the gain, such as `95%`."""
        return f"{100 * (1 - self.alpha):.4g}%"

    @property
    def negligible(self) -> float:
        """The gain below which a difference does not matter: half of a slight margin."""
        return self.scale[1] / 2

    @property
    def criterion_names(self) -> list[str]:
        return [criterion.name for criterion in self.criteria or ()]

    @property
    def imported(self) -> bool:
        """Whether its verdicts were read from a file."""
        return "verdicts" in self.attachments

    @property
    def simulated(self) -> bool:
        """Whether any verdict, score or anchor behind it is simulated."""
        inherited = self.simulated_scores or any(one and one.simulated for one in (self.anchor, self.bridge))
        return inherited or any(judge.label.partition(":")[0] == "simulated" for judge in self.judges)

    @property
    def by_people(self) -> bool:
        return any(judge.human for judge in self.judges)

    @property
    def instrument(self) -> str:
        """Digests the judges, rubric, prompts, range and shown parts. Scores compare only where this is equal."""
        judges, ends = [judge.identity for judge in self.judges], [float(end) for end in self.range]
        return digest([judges, self.rubric, self.prompts, ends, *(self.show or ())])


@lru_cache(maxsize=1024)  # listing a workspace reads every protocol
def parse_protocol(name: str, text: str) -> Protocol:
    """Reads a sealed protocol's text, and refuses a format newer than this release knows."""
    fields = json.loads(text)
    if fields["format"] > PROTOCOL_FORMAT or fields.get("rules", RULES) > RULES:
        raise WorkbenchError("protocol_newer", f"{name} was sealed by a newer Duel Workbench. Upgrade to open it.")
    return Protocol.model_validate_json(text)


@dataclass(frozen=True, slots=True, kw_only=True)
class Item:
    """One duel, or one submission of a study of one campaign, with the few facts that findings need."""

    key: str
    """The task id; with several samples of a task, `id#1`, `id#2` and so on."""
    task_id: str
    cluster: str
    """The sampling unit: the task's cluster, else its id."""
    category: str | None = None
    baseline: str | None = None
    """The submission's key in its campaign."""
    candidate: str | None = None
    """None where the candidate lacks the task, which is then missing."""
    baseline_score: float | None = None
    candidate_score: float | None = None
    rescored: float | None = None
    baseline_length: int = 0
    candidate_length: int = 0
    identical: bool = False
    """The work is the same on both sides, so it ties with no call."""
    unseen: Unseen | None = None
    """Set where the pair cannot be judged. It is then missing."""
    first: Side = "baseline"
    """Who sits in seat A in the order asked first."""
    rank: int = 0
    """Its place in a seeded order of the paired items; samples take the lowest."""
    repeated: bool = False

    @property
    def needs_duel(self) -> bool:
        """Whether a judge or a person has to see the pair."""
        return self.candidate is not None and not self.identical and not self.unseen

    def to_record(self) -> dict[str, Any]:
        return {name: value for name in self.__slots__ if (value := getattr(self, name)) is not None}


class Attachments(Mapping[str, Any]):
    """A study's attachments, each parsed on first use, since most readers need only the items.

    One whose text is None was left out with nothing in its place. Reading it is an error, never an empty value.
    """

    def __init__(self, texts: Mapping[str, str | None]) -> None:
        self._texts = texts
        self._values: dict[str, Any] = {}

    def __getitem__(self, name: str) -> Any:
        if name not in self._values:
            if (text := self._texts[name]) is None:
                raise NoTextError(f"the study's sealed {name}")
            self._values[name] = json.loads(text)
        return self._values[name]

    def __contains__(self, name: object) -> bool:
        return name in self._texts

    def __iter__(self) -> Iterator[str]:
        return iter(self._texts)

    def __len__(self) -> int:
        return len(self._texts)


@dataclass(frozen=True, kw_only=True)
class Sealed:
    """A named protocol with its prepared material: a comparison, a scoring or an audit."""

    name: str
    text: str
    """The protocol as it was sealed, byte for byte."""
    attachments: Mapping[str, Any]
    """The plain JSON values whose digests the protocol holds."""
    baseline_name: str | None
    candidate_name: str
    created: str
    notices: tuple[Notice, ...] = ()
    """What reading and pairing found."""
    unpaired: int = 0
    loaded: bool = False
    """It came from a bundle, so its judges' addresses and key variables are not to be trusted."""
    method_version: int = METHOD_VERSION
    """That of the release which stored it or wrote its bundle. `verify` names the figures corrected since."""
    stand_ins: Mapping[str, Any] = field(default_factory=dict)
    """The attachments that were left out with the text, each with what findings read in its place, or with None."""
    erased: frozenset[str] = frozenset()
    """Those of the stand-ins that lack only the text of forgotten tasks, and so serve for every other task."""

    @property
    def lacking(self) -> list[str]:
        """The attachments whose text a bundle left out."""
        return [part for part in self.stand_ins if part not in self.erased]

    def require_text(self) -> None:
        """Refuses to go on where an attachment was left out with the text."""
        if self.lacking:
            raise NoTextError(f"the sealed {' and '.join(self.lacking)} of {self.name}")

    @cached_property
    def seal(self) -> str:
        return digest_text(self.text)

    @cached_property
    def protocol(self) -> Protocol:
        return parse_protocol(self.name, self.text)

    @cached_property
    def items(self) -> dict[str, Item]:
        """By key, in the order of asking: a seeded shuffle of whole clusters."""
        return {record["key"]: Item(**record) for record in self.attachments["items"]}
