"""Inspects the blind material before sealing, for what the judge will see and what the user should know first."""

import re
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from typing import NamedTuple

from workbench.blinding import Material, distinct
from workbench.campaign import Campaign, Submission, is_role
from workbench.errors import Notice, WorkbenchError, count, some
from workbench.importers.submissions import WITH_TARGET_ROLE
from workbench.messages import in_app, setting
from workbench.protocol import Item, Judge, Protocol
from workbench.question import Exhibit
from workbench.redaction import Tally, redactor_for, sealed_terms
from workbench.sealing.pairing import cluster_name, submissions_of
from workbench.studies.questions import blinder, probe_results
from workbench.trial import Side

_FAMILIES = (
    "claude|anthropic",
    r"gpt|openai|\bo\d",
    "gemini|gemma",
    "llama",
    "mistral|mixtral",
    "qwen",
    "deepseek",
    "grok",
    r"\bphi\b",
)

_WARNINGS = {
    "briefs_differ": ("The same id has different briefs in", ". The judge sees each answer beside its own."),
    "references_differ": ("The same id has different references in", ". The judge sees both."),
    "clusters_differ": ("A task has one cluster, so the `cluster` given for", " is set aside for another row's."),
    "no_brief": ("There is no brief for", ". The judge will have to guess the task."),
    "no_reference": ("There is no reference for", ", so the reference judge will give no verdict there."),
    "empty_outputs": ("An output is empty, or the system failed, in", ". It is judged as an empty answer."),
    "project_trimmed": (
        "A project is over " + setting("max_project_chars") + " in",
        ". Its longest files are cut, and the judge is told.",
    ),
}
"""By code, the words before and after the list of tasks."""


class Inspection(NamedTuple):
    items: list[Item]
    redactions: dict[str, Tally]
    """By campaign name."""
    notices: list[Notice]


def family_notices(judges: Sequence[Judge], campaigns: Sequence[Campaign]) -> Iterator[Notice]:
    """Warns of each judge that is of the same family as a model whose work it judges."""
    for judge in judges:
        name = judge.label if judge.imported else judge.model or ""
        families = [family for family in _FAMILIES if re.search(family, name, re.IGNORECASE)]
        kin = sorted(
            model
            for model in {model for campaign in campaigns for model in campaign.models}
            if model.casefold() == name.casefold()
            or any(re.search(family, model, re.IGNORECASE) for family in families)
        )
        if kin:
            message = f"The judge {judge.label} is of the same family as {some(kin)}. Judges tend to favour their own."
            yield Notice("same_family", message)


def inspect(
    items: Sequence[Item], campaigns: Mapping[Side, Campaign], protocol: Protocol, attachments: Mapping[str, object]
) -> Inspection:
    """Blinds every item, to add its lengths and whether its exhibits are identical, and to count the redactions."""
    terms = sealed_terms(protocol, attachments)
    blind = blinder(protocol, terms)
    found: dict[str, list[str]] = defaultdict(list)
    tallies = {side: Tally() for side in campaigns}
    inspected, speakers = [], set[str]()
    for item in items:
        submissions = submissions_of(item, campaigns)
        # The two erased sides of a forgotten task must not pass for a tie.
        if not submissions or not all(one.has_text for one in submissions):
            inspected.append(item)
            continue
        speakers.update(turn.role for submission in submissions for turn in submission.messages)
        probes = [probe_results(attachments, side, getattr(item, side)) for side in campaigns]
        redact, both = redactor_for(protocol, terms, submissions), Tally()
        material = replace(blind, redact=both.counting(redact)).material(submissions, probes)
        if both.examples:  # most tasks hold no name, and need no count by side
            for tally, submission, own in zip(tallies.values(), submissions, probes, strict=True):
                replace(blind, redact=tally.counting(redact)).material([submission], [own])
        for code in _warning_codes(submissions, material, protocol.target_role):
            found[code].append(item.key)
        if any(one.cluster and item.cluster != cluster_name(one.cluster) for one in submissions):
            found["clusters_differ"].append(item.key)
        *old, new = material.exhibits
        length = len(old[0].work) if old else 0
        inspected.append(replace(item, identical=old == [new], baseline_length=length, candidate_length=len(new.work)))
    alike = len({campaign.name for campaign in campaigns.values()}) < len(campaigns)
    redactions = {side if alike else campaigns[side].name: tally for side, tally in tallies.items()}
    providers: set[str] = {judge.provider for judge in protocol.judges}
    asked = sum(item.candidate is not None for item in items)
    return Inspection(inspected, redactions, _notices(found, asked, providers, protocol.target_role, speakers))


def _warning_codes(submissions: Sequence[Submission], material: Material, role: str) -> Iterator[str]:
    exhibits = material.exhibits
    holds = {
        "briefs_differ": len(distinct(submission.prompt for submission in submissions)) > 1,
        "references_differ": len(distinct(submission.reference for submission in submissions)) > 1,
        "no_brief": not material.brief and not any(exhibit.revised_brief or exhibit.turns for exhibit in exhibits),
        "no_reference": not material.reference,
        **_without_work(submissions, exhibits, role),
        "project_trimmed": any(file.cut for exhibit in exhibits for file in exhibit.files),
    }
    return (code for code, true in holds.items() if true)


def _without_work(submissions: Sequence[Submission], exhibits: Sequence[Exhibit], role: str) -> dict[str, bool]:
    """Says whether an exhibit is empty, and whether the scored role speaks in none."""
    # Work that is only tool calls, and a pair that failed on both sides, have warnings of their own.
    excused = [any(is_role(call, role) for call in one.tool_calls) for one in submissions]
    failed = len(submissions) > 1 and all(one.failed for one in submissions)
    empty = any(not (exhibit.work.strip() or called) for exhibit, called in zip(exhibits, excused, strict=True))
    unscored = all(exhibit.turns and not any(turn.scored for turn in exhibit.turns) for exhibit in exhibits)
    return {"empty_outputs": empty and not failed, "unscored": unscored and not (failed or any(excused))}


def _notices(
    found: dict[str, list[str]], asked: int, providers: set[str], role: str, speakers: set[str]
) -> list[Notice]:
    """Words what inspection found, and refuses where a fault that prevents judging is in every task."""
    if "reference" not in providers:
        found.pop("no_reference", None)
    if providers <= {"imported"}:  # no judge will read anything
        found = {code: keys for code, keys in found.items() if code in ("briefs_differ", "clusters_differ")}
    give = "Give " + setting("tasks", "FILE") + " or " + setting("field", "prompt=COLUMN") + "."
    refusals = {
        "no_brief": "The campaigns have no briefs, and a judge needs them. "
        + in_app(give, "Choose the Prompt column, or add a file of briefs in step 1.")
        + " For conversations typed into a cell, name the speaker to grade "
        + WITH_TARGET_ROLE,
        "no_reference": "The reference judge needs references. Add a `reference` column, or name another judge.",
        "unscored": f"The scored role, {role}, speaks in no conversation. The speakers are {some(sorted(speakers))}. "
        "Say whose turns are graded " + WITH_TARGET_ROLE,
    }
    for code, message in refusals.items():
        if len(found.get(code, ())) == asked:
            raise WorkbenchError(code, message)
    return [
        Notice(code, before + f" {count(len(found[code]), 'task')} ({some(sorted(found[code]))})" + after)
        for code, (before, after) in _WARNINGS.items()
        if found.get(code)
    ]
