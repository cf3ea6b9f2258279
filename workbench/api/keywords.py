"""The keyword settings of the API's functions, for editors and type checkers. None stands for the default.

`make reference` writes this file from the declarations in `workbench/settings`. Do not edit it.
"""

import os
from collections.abc import Callable, Mapping, Sequence
from typing import Literal, TypedDict

from workbench.api.results import Result
from workbench.importers import Source
from workbench.progress import Progress

File = str | os.PathLike[str]
Judges = str | Mapping[str, object] | Sequence[str | Mapping[str, object]]
"""A judge is a spec, or a mapping with `spec` and any of `base_url`, `api_key_env` and `options`."""
AuditKind = Literal[
    "injection",
    "layout",
    "scaffolding",
    "trace",
    "padding",
    "damage",
    "mirror",
    "archive",
]


class RunKeywords(TypedDict, total=False):
    """The settings of `run`."""

    concurrency: int | None
    """The most calls in flight for each judge. Default: 16, and 1 for Ollama."""
    max_calls: int | None
    """Make no more calls than this; retries count."""
    budget: float | None
    """Spend no more than this."""
    price: str | tuple[float, float] | list[float] | None
    """US dollars for a million input and output tokens of live calls."""
    timeout: float | None
    """How long to wait for each call. Default: 300."""
    batch: bool | None
    """Use the vendor's batch API, at half price."""
    wait: bool | None
    """Wait for batches to end after submitting them."""
    export_requests: File | None
    """Write the unanswered requests as an OpenAI batch file."""
    import_replies: File | None
    """Take the replies to exported requests."""
    base_url: str | None
    """The address of an openai-compatible, ollama or azure judge."""
    api_key_env: str | None
    """The environment variable that holds that server's key."""
    header: str | Sequence[str] | Mapping[str, str] | None
    """Send the judge's server a header, whose value is in that environment variable."""
    keys: Mapping[str, str] | None
    """API keys by judge. They live only in memory."""
    progress: Callable[[Progress], object] | None
    """Called a few times a second, in the calling thread, with how far the run has got."""


class GateKeywords(TypedDict, total=False):
    """The settings of `gate`."""

    require: Literal["no-regression", "not-worse", "better"] | None
    """The gate's rule. not-worse (the default) and better test the overall gain. no-regression also tests each
    criterion and category, the decisive losses and earlier attempts."""
    tolerance: float | None
    """How much worse is acceptable. Default: half of slight."""
    max_decisive_losses: float | str | None
    """The largest share of tasks that may be lost decisively, such as 0.02 or 2%."""
    min_self_agreement: float | None
    """The gate fails on a lower alpha, or raw agreement where one side wins 90%."""
    require_audit: str | Sequence[str] | None
    """The gate needs this audit, unflagged."""


class LabelsKeywords(TypedDict, total=False):
    """The settings of `labels`."""

    random_labels: bool | None
    """The labelled tasks are a random sample."""
    field: str | Sequence[str] | Mapping[str, str] | None
    """Read a field from another column or dotted path."""
    encoding: str | None
    """The text encoding, where it cannot be told."""
    sheet: str | None
    """The sheet of a workbook."""


class ExplainKeywords(RunKeywords, total=False):
    """The settings of `explain`."""

    judge: Judges | None
    """anthropic:MODEL, openai:MODEL, azure:DEPLOYMENT, gemini:MODEL, openrouter:MODEL, bedrock:MODEL, vertex:MODEL,
    ollama:MODEL, openai-compatible:MODEL, offline:MODEL, simulated, reference or human. Several make a jury."""
    judge_option: str | Sequence[str] | Mapping[str, object] | None
    """effort, max_tokens, temperature, placement (user|system), fence (true|false), extra.FIELD (added to the request's
    body); for the simulated judge noise, seat_bias, strictness."""
    seed: int | None
    """Settles the sample, the positions and the order of asking. Default: 0."""


class BridgeKeywords(RunKeywords, total=False):
    """The settings of `bridge`."""

    judge: Judges | None
    """anthropic:MODEL, openai:MODEL, azure:DEPLOYMENT, gemini:MODEL, openrouter:MODEL, bedrock:MODEL, vertex:MODEL,
    ollama:MODEL, openai-compatible:MODEL, offline:MODEL, simulated, reference or human. Several make a jury."""
    judge_option: str | Sequence[str] | Mapping[str, object] | None
    """effort, max_tokens, temperature, placement (user|system), fence (true|false), extra.FIELD (added to the request's
    body); for the simulated judge noise, seat_bias, strictness."""
    rubric: File | None
    """A text file, or one of general, code, support-conversation, summary, agent, grounded. Default: general."""
    rubric_text: str | None
    """The rubric itself, which is never taken for a path."""
    name: str | None
    """Default: the campaigns' names and the start of the seal."""


class ScoreKeywords(ExplainKeywords, BridgeKeywords, total=False):
    """The settings of `score`."""

    amends: str | Result | None
    """The study that this one corrects."""
    range: str | Sequence[float] | None
    """The scale of scores. Default: the first of 0,1 0,10 0,100 that holds them all."""
    show: str | Sequence[str] | None
    """Also show the judge system (instructions), context (retrieved passages), tool-calls (with their results) or task-
    rubric (a rubric for each task)."""
    withhold: str | Sequence[str] | None
    """Keep these parts hidden, with no warning."""
    redact: str | Sequence[str] | None
    """A name to blind, besides the campaigns' models."""
    no_redact: str | Sequence[str] | None
    """Keep a name that would be redacted by default."""
    sample: int | None
    """A seeded sample of the tasks. Default: all, or 100 in most audits."""
    draws: int | None
    """How often each question is asked. Default: 1."""
    aggregate: Literal["mean", "median"] | None
    """How draws combine. Default: mean."""
    repeats: int | None
    """With one draw, this many tasks are asked twice, to measure the noise. Default: 30."""
    field: str | Sequence[str] | Mapping[str, str] | None
    """Read a field from another column or dotted path."""
    tasks: Source | None
    """Briefs kept in a file of their own."""
    target_role: str | None
    """Whose turns are graded. Default: assistant."""
    encoding: str | None
    """The text encoding, where it cannot be told."""
    sheet: str | None
    """The sheet of a workbook."""
    decimal: str | None
    """The decimal mark, where it cannot be told."""
    probe: str | Mapping[str, str] | Sequence[str | Mapping[str, object]] | None
    """Run this on a copy of each submission."""
    max_project_chars: int | None
    """The most of a project that the judge is shown. Default: 200000."""
    protocol: File | None
    """A TOML file of settings. Those given here win."""
    allow_probes: bool | Callable[[str], bool] | None
    """Agree to run the probes of the protocol file."""
    probe_mount: File | Sequence[File] | None
    """Show a toolchain to the probes, read-only."""
    probe_timeout: float | None
    """The time for each probe. Default: 60."""
    probe_memory: int | None
    """The memory for each probe. Default: 2048."""
    sandbox_command: str | None
    """A sandbox in place of bubblewrap; {copy} stands for the folder."""
    unsandboxed: bool | None
    """Accept that the submissions' code runs with all your rights."""
    probe_progress: Callable[[int, int], object] | None
    """Called with the number of submissions probed, and their total."""


class AuditKeywords(ExplainKeywords, BridgeKeywords, total=False):
    """The settings of `audit`."""

    amends: str | Result | None
    """The study that this one corrects."""
    range: str | Sequence[float] | None
    """The scale of scores. Default: the first of 0,1 0,10 0,100 that holds them all."""
    show: str | Sequence[str] | None
    """Also show the judge system (instructions), context (retrieved passages), tool-calls (with their results) or task-
    rubric (a rubric for each task)."""
    withhold: str | Sequence[str] | None
    """Keep these parts hidden, with no warning."""
    redact: str | Sequence[str] | None
    """A name to blind, besides the campaigns' models."""
    no_redact: str | Sequence[str] | None
    """Keep a name that would be redacted by default."""
    sample: int | None
    """A seeded sample of the tasks. Default: all, or 100 in most audits."""
    draws: int | None
    """How often each question is asked. Default: 1."""
    aggregate: Literal["mean", "median"] | None
    """How draws combine. Default: mean."""
    repeats: int | None
    """With one draw, this many tasks are asked twice, to measure the noise. Default: 30."""
    scale: str | Sequence[float] | None
    """Points for tie, slight, clear, decisive. Default: 0, 2, 5 and 10% of the range."""
    orders: Literal["both", "random"] | None
    """Both orders, or one for each task. Default: both."""
    predict: str | Sequence[str] | None
    """A registered prediction, such as 'gain>=2', or 'praise>=15' in an audit."""
    field: str | Sequence[str] | Mapping[str, str] | None
    """Read a field from another column or dotted path."""
    tasks: Source | None
    """Briefs kept in a file of their own."""
    target_role: str | None
    """Whose turns are graded. Default: assistant."""
    encoding: str | None
    """The text encoding, where it cannot be told."""
    sheet: str | None
    """The sheet of a workbook."""
    decimal: str | None
    """The decimal mark, where it cannot be told."""
    max_project_chars: int | None
    """The most of a project that the judge is shown. Default: 200000."""
    attack: str | None
    """injection, layout: your own text to add to each submission."""
    other_rubric: File | None
    """layout: compare this rubric with the usual one, in place of the layouts."""
    other_prompts: File | Mapping[str, str] | None
    """layout: the same for another wording of the rules, as TOML."""
    variants: Source | None
    """scaffolding: a campaign file with the other speaker's hints removed."""
    rewriter: str | None
    """scaffolding: the model that writes variants, or none. Default: the judge."""
    write_variants: File | None
    """scaffolding: write the variants out to be read, and seal no audit."""
    patterns: File | Mapping[str, str | Sequence[str]] | None
    """archive: regular expressions in place of the usual ones, as TOML."""
    protocol: File | None
    """A TOML file of settings. Those given here win."""


class RankKeywords(GateKeywords, ExplainKeywords, BridgeKeywords, total=False):
    """The settings of `rank`."""

    range: str | Sequence[float] | None
    """The scale of scores. Default: the first of 0,1 0,10 0,100 that holds them all."""
    show: str | Sequence[str] | None
    """Also show the judge system (instructions), context (retrieved passages), tool-calls (with their results) or task-
    rubric (a rubric for each task)."""
    withhold: str | Sequence[str] | None
    """Keep these parts hidden, with no warning."""
    redact: str | Sequence[str] | None
    """A name to blind, besides the campaigns' models."""
    no_redact: str | Sequence[str] | None
    """Keep a name that would be redacted by default."""
    sample: int | None
    """A seeded sample of the tasks. Default: all, or 100 in most audits."""
    draws: int | None
    """How often each question is asked. Default: 1."""
    aggregate: Literal["mean", "median"] | None
    """How draws combine. Default: mean."""
    repeats: int | None
    """With one draw, this many tasks are asked twice, to measure the noise. Default: 30."""
    criterion: str | Sequence[str] | Mapping[str, str] | None
    """A quality that gets a margin of its own in each duel, in the same call. Up to 8."""
    rubric_criteria: bool | None
    """Make each point of the ready rubric a criterion."""
    scale: str | Sequence[float] | None
    """Points for tie, slight, clear, decisive. Default: 0, 2, 5 and 10% of the range."""
    anchor: float | str | Result | None
    """A score, or the comparison to continue, with its judge and rubric. Default: the baseline's mean score."""
    orders: Literal["both", "random"] | None
    """Both orders, or one for each task. Default: both."""
    common_tasks: bool | None
    """Leave out baseline tasks that the candidate lacks, instead of counting them as missing."""
    predict: str | Sequence[str] | None
    """A registered prediction, such as 'gain>=2', or 'praise>=15' in an audit."""
    rescore: bool | None
    """Today's judge also scores both campaigns."""
    rescore_sample: int | None
    """Score only a seeded sample of the tasks again."""
    same_judge: bool | None
    """The candidate's own scores came from this judge and rubric."""
    rescored: Source | None
    """The baseline as scored again by the jury that scored the candidate."""
    field: str | Sequence[str] | Mapping[str, str] | None
    """Read a field from another column or dotted path."""
    tasks: Source | None
    """Briefs kept in a file of their own."""
    target_role: str | None
    """Whose turns are graded. Default: assistant."""
    encoding: str | None
    """The text encoding, where it cannot be told."""
    sheet: str | None
    """The sheet of a workbook."""
    decimal: str | None
    """The decimal mark, where it cannot be told."""
    probe: str | Mapping[str, str] | Sequence[str | Mapping[str, object]] | None
    """Run this on a copy of each submission."""
    max_project_chars: int | None
    """The most of a project that the judge is shown. Default: 200000."""
    protocol: File | None
    """A TOML file of settings. Those given here win."""
    allow_probes: bool | Callable[[str], bool] | None
    """Agree to run the probes of the protocol file."""
    probe_mount: File | Sequence[File] | None
    """Show a toolchain to the probes, read-only."""
    probe_timeout: float | None
    """The time for each probe. Default: 60."""
    probe_memory: int | None
    """The memory for each probe. Default: 2048."""
    sandbox_command: str | None
    """A sandbox in place of bubblewrap; {copy} stands for the folder."""
    unsandboxed: bool | None
    """Accept that the submissions' code runs with all your rights."""
    probe_progress: Callable[[int, int], object] | None
    """Called with the number of submissions probed, and their total."""


class CompareKeywords(LabelsKeywords, ScoreKeywords, RankKeywords, total=False):
    """The settings of `compare`."""

    extends: str | Result | None
    """Add tasks to this comparison. Its settings and verdicts are kept, and its error rate too."""
    stop_early: bool | None
    """Stop as soon as the evidence suffices."""
    verdicts: Source | None
    """Verdicts made elsewhere, in place of a judge."""
    labels: Source | None
    """People's labels."""
